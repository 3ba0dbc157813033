# The language, the warnings, and what each system's compiler needs.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

if(MSVC)
  add_compile_options(/utf-8 /experimental:c11atomics /fp:precise)
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS _CRT_NONSTDC_NO_WARNINGS)
else()
  add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
                      -Wno-missing-field-initializers -Wno-overlength-strings -ffp-contract=off)
  # The interpreter has no vector instructions but those that the compiler finds for these loops.
  set_property(SOURCE src/jit/ssa/lanes.c PROPERTY COMPILE_OPTIONS
               $<$<NOT:$<BOOL:${CLAVE_SANITIZE}>>:-O3> -fno-math-errno -fno-trapping-math)
endif()
if(CLAVE_WARNINGS_AS_ERRORS)
  add_compile_options($<IF:$<BOOL:${MSVC}>,/WX,-Werror>)
endif()
if(CLAVE_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -O1 -g1)
  add_link_options(-fsanitize=address,undefined)
endif()

if(WIN32)
  add_compile_definitions(_WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN NOMINMAX _USE_MATH_DEFINES)
  set(system_libraries gdi32)
  set(other_system posix)
else()
  find_package(Threads REQUIRED)
  set(system_libraries ${CMAKE_THREAD_LIBS_INIT} ${CMAKE_DL_LIBS} m)
  set(other_system windows)
endif()
# In a search path for libraries, the folder of the file that has it.
set(origin "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>")
if(APPLE AND NOT CMAKE_HOST_APPLE)
  # CMake knows these only where it can ask macOS for its version.
  set(CMAKE_SHARED_LIBRARY_RUNTIME_C_FLAG -Wl,-rpath,)
  set(CMAKE_EXECUTABLE_RUNTIME_C_FLAG -Wl,-rpath,)
endif()
if(MINGW)
  # C99's printf, and no DLL of the compiler's to ship.
  add_compile_definitions(__USE_MINGW_ANSI_STDIO=1)
  add_link_options(-static-libgcc)
  if(CMAKE_SIZEOF_VOID_P EQUAL 4)
    # The x87 rounds twice, and callers align the stack to four bytes only.
    add_compile_options(-msse2 -mfpmath=sse -mstackrealign)
  endif()
endif()

# The files under some folders, less those in the other system's.
function(clave_sources variable)
  list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/")
  file(GLOB_RECURSE files RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS ${ARGN})
  list(FILTER files EXCLUDE REGEX "/${other_system}/")
  set(${variable} ${files} PARENT_SCOPE)
endfunction()
