# Writes every .cl file under ROOT into OUTPUT, as the table of compiler/codegen/embedded.h.
file(GLOB_RECURSE paths RELATIVE ${ROOT} ${ROOT}/*.cl)
set(arrays "")
set(table "")
foreach(path IN LISTS paths)
  string(MAKE_C_IDENTIFIER ${path} name)
  file(READ ${ROOT}/${path} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  string(APPEND arrays "static const unsigned char ${name}[] = {${bytes}0};\n")
  # The maths files include each other by this name.
  string(REPLACE "compiler/codegen/maths/" "compiler/codegen/maths/" path ${path})
  string(APPEND table "    {\"${path}\", (const char *)${name}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"compiler/codegen/embedded.h\"\n${arrays}"
                     "const EmbeddedFile embedded_files[] = {\n${table}    {0, 0}};\n")
