# libclave, and the libraries for files, display and MPI. $left_out gathers what is not built.

# MinGW's own maths is the x87's, whose sines are wrong near multiples of pi, and its fma rounds more
# than once. So these come from the Universal C Runtime, which is part of Windows 10.
if(MINGW)
  set(maths acos acosh asin asinh atan atan2 atanh cbrt cos cosh erf erfc exp exp2 expm1 fma fmaf log
            log10 log1p log2 pow sin sinh tan tanh)
  list(JOIN maths "\n" lines)
  file(CONFIGURE OUTPUT maths.def CONTENT "LIBRARY api-ms-win-crt-math-l1-1-0.dll\nEXPORTS\n${lines}\n")
  add_custom_command(OUTPUT libmaths.a COMMAND ${CMAKE_DLLTOOL} -d maths.def -l libmaths.a
                     DEPENDS ${PROJECT_BINARY_DIR}/maths.def)
  add_custom_target(clave_maths DEPENDS libmaths.a)
  add_library(clave_system_maths STATIC IMPORTED)
  set_target_properties(clave_system_maths PROPERTIES IMPORTED_LOCATION ${PROJECT_BINARY_DIR}/libmaths.a)
  add_dependencies(clave_system_maths clave_maths)
  # Or a sine and a cosine would become one call, to MinGW's sincos.
  add_compile_options(-fno-builtin-sin -fno-builtin-cos)
endif()

function(clave_objects name)
  add_library(${name}_objects OBJECT ${ARGN})
  target_include_directories(${name}_objects PRIVATE include src)
  target_compile_definitions(${name}_objects PRIVATE CLAVE_BUILDING)
endfunction()

function(clave_offer target alias)
  add_library(clave::${alias} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${alias})
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
endfunction()

# Each library gets a private copy of src/core.
function(clave_shared name alias)
  add_library(${name} SHARED $<TARGET_OBJECTS:${name}_objects> $<TARGET_OBJECTS:clave_core_objects>)
  set_target_properties(${name} PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
  target_link_libraries(${name} PRIVATE ${system_libraries} ${ARGN})
  clave_offer(${name} ${alias})
endfunction()

# Linked into one object first, so that names other than clave_* can be local to it.
function(clave_static name alias)
  set(parts $<TARGET_OBJECTS:${name}_objects> $<TARGET_OBJECTS:clave_core_objects>)
  set(whole ${PROJECT_BINARY_DIR}/${name}_whole.o)
  if(NOT APPLE)
    set(hide COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${whole})
  endif()
  add_custom_command(OUTPUT ${whole} COMMAND ${CMAKE_LINKER} -r -o ${whole} ${parts} ${hide}
                     DEPENDS ${parts} ${name}_objects clave_core_objects COMMAND_EXPAND_LISTS)
  add_library(${name}_static STATIC ${whole})
  set_target_properties(${name}_static PROPERTIES OUTPUT_NAME ${name} LINKER_LANGUAGE C)
  target_link_libraries(${name}_static INTERFACE ${ARGN} ${system_libraries})
  clave_offer(${name}_static ${alias})
endfunction()

# ---- The core, which alone has the last error ----------------------------------------------------

clave_sources(sources src/core/*.c)
list(FILTER sources EXCLUDE REGEX "last_error")
clave_objects(clave_core ${sources})

clave_sources(kernels src/*.cl)
add_custom_command(
  OUTPUT embedded_kernels.c
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/src -DOUTPUT=embedded_kernels.c
          -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${kernels} cmake/embed.cmake VERBATIM)

clave_sources(sources src/compiler/*.c src/jit/*.c src/backend/*.c src/ops/*.c src/runtime/*.c
              src/user_kernel/*.c src/lz4/*.c src/draw/*.c src/tape/*.c src/conformance/*.c
              src/api/*.c)
clave_objects(clave ${sources} src/core/last_error.c embedded_kernels.c)
target_include_directories(clave_objects SYSTEM PRIVATE ${opencl_headers})
target_compile_definitions(clave_objects PRIVATE CLAVE_VERSION="${PROJECT_VERSION}")
clave_shared(clave clave)

# FreeType and fontconfig are loaded at run time, so the core takes only their headers.
if(NOT WIN32)
  find_path(FREETYPE_INCLUDE_DIR ft2build.h PATH_SUFFIXES freetype2)
  find_path(FONTCONFIG_INCLUDE_DIR fontconfig/fontconfig.h)
  set(use_of_FREETYPE "drawing text, which needs FreeType's headers")
  set(use_of_FONTCONFIG "fonts by name, which need fontconfig's headers")
  foreach(library FREETYPE FONTCONFIG)
    if(${library}_INCLUDE_DIR AND NOT library IN_LIST CLAVE_WITHOUT)
      set_property(SOURCE src/draw/font/posix/face.c src/draw/font/posix/search.c APPEND
                   PROPERTY COMPILE_DEFINITIONS CLAVE_HAS_${library})
      target_include_directories(clave_objects SYSTEM PRIVATE ${${library}_INCLUDE_DIR})
    else()
      list(APPEND left_out "${use_of_${library}}")
    endif()
  endforeach()
endif()

# ---- Files ---------------------------------------------------------------------------------------

clave_sources(sources src/io/*.c)
list(FILTER sources EXCLUDE REGEX "src/io/image/(png|jpeg)_")
clave_objects(clave_io ${sources})
set(CLAVE_WINDOWS_LIBRARIES "" CACHE PATH "Other projects' DLLs, from scripts/packages/windows.sh")
if(CLAVE_WINDOWS_LIBRARIES)
  set(PNG_LIBRARY ${CLAVE_WINDOWS_LIBRARIES}/lib/libpng.a)
  set(JPEG_LIBRARY ${CLAVE_WINDOWS_LIBRARIES}/lib/libjpeg.a)
  set(ZLIB_LIBRARY ${CLAVE_WINDOWS_LIBRARIES}/lib/libz.a)
  set(ZLIB_LIBRARY_RELEASE ${ZLIB_LIBRARY}) # over any that an earlier run has cached
  set(PNG_PNG_INCLUDE_DIR ${CLAVE_WINDOWS_LIBRARIES}/include)
  set(JPEG_INCLUDE_DIR ${CLAVE_WINDOWS_LIBRARIES}/include)
  target_compile_definitions(clave_io_objects PRIVATE CLAVE_DELAYS_CODECS)
endif()
set(files_of_PNG png z)
set(files_of_JPEG jpeg)
foreach(library PNG JPEG)
  string(TOLOWER ${library} prefix)
  find_package(${library} QUIET)
  if(${library}_FOUND AND NOT library IN_LIST CLAVE_WITHOUT)
    clave_sources(sources src/io/image/${prefix}_*.c)
    target_sources(clave_io_objects PRIVATE ${sources})
    target_compile_definitions(clave_io_objects PRIVATE CLAVE_HAS_${library})
    target_link_libraries(clave_io_objects PRIVATE ${library}::${library})
    list(APPEND codecs ${library}::${library})
    list(APPEND codec_files ${files_of_${library}})
  else()
    list(APPEND left_out "${library} files, which need lib${prefix}")
  endif()
endforeach()

# iconv is part of the C library, except on macOS. uchardet is loaded at run time.
if(APPLE)
  list(APPEND codecs iconv)
  list(APPEND codec_files iconv)
endif()

# ---- Display, which loads OpenGL, EGL and GLFW at run time and needs none of their headers -------

clave_sources(sources src/gl/*.c)
clave_objects(clave_gl ${sources})

if(WIN32)
  # One DLL holds all, since people copy it about by hand.
  target_sources(clave PRIVATE $<TARGET_OBJECTS:clave_io_objects> $<TARGET_OBJECTS:clave_gl_objects>)
  target_link_libraries(clave PRIVATE ${codecs} $<TARGET_NAME_IF_EXISTS:clave_system_maths>)
  set_target_properties(clave PROPERTIES PREFIX "")
  add_library(clave::io ALIAS clave)
  add_library(clave::gl ALIAS clave)
  list(APPEND left_out "MPI: --mpi and <clave/mpi.h>" "static libraries")
  return()
endif()
clave_shared(clave_io io ${codecs} PUBLIC clave)
clave_shared(clave_gl gl PUBLIC clave)

clave_static(clave static)
clave_static(clave_io io_static clave_static ${codec_files})
clave_static(clave_gl gl_static clave_static)

# ---- MPI, which the command loads only for --mpi -------------------------------------------------

if(NOT MPI IN_LIST CLAVE_WITHOUT AND NOT SKBUILD)
  find_package(MPI QUIET COMPONENTS C)
endif()
if(MPI_C_FOUND AND NOT MPI IN_LIST CLAVE_WITHOUT)
  clave_sources(sources src/mpi/*.c)
  clave_objects(clave_mpi ${sources})
  target_link_libraries(clave_mpi_objects PRIVATE MPI::MPI_C)
  clave_shared(clave_mpi mpi clave_io PUBLIC clave MPI::MPI_C)
else()
  list(APPEND left_out "--mpi and <clave/mpi.h>, which need MPI")
endif()
