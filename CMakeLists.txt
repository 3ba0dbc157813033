cmake_minimum_required(VERSION 3.18)
project(clave VERSION 0.1.0 LANGUAGES C)

option(CLAVE_WARNINGS_AS_ERRORS "Fail the build on a warning" OFF)
option(CLAVE_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
set(CLAVE_WITHOUT "" CACHE STRING "Libraries to do without, of PNG;JPEG;FREETYPE;FONTCONFIG;MPI")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
                    -Wno-missing-field-initializers -ffp-contract=off)
if(CLAVE_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()
if(CLAVE_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -g)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(Threads REQUIRED)
find_path(OPENCL_INCLUDE_DIR CL/cl_icd.h PATHS /usr/local/cuda/include)
if(NOT OPENCL_INCLUDE_DIR)
  message(FATAL_ERROR "The OpenCL headers are missing: install opencl-c-headers")
endif()

function(clave_sources variable)
  list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/")
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${files} PARENT_SCOPE)
endfunction()

# Each library gets a private copy of src/base, except for the one last error.
clave_sources(base_sources src/base/*.c)
list(FILTER base_sources EXCLUDE REGEX "last_error")
add_library(clave_base STATIC ${base_sources})
target_include_directories(clave_base PUBLIC include src)
target_link_libraries(clave_base PUBLIC Threads::Threads ${CMAKE_DL_LIBS} m)

clave_sources(kernel_sources src/*.cl)
add_custom_command(
  OUTPUT embedded_kernels.c
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/src -DOUTPUT=embedded_kernels.c
          -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${kernel_sources} cmake/embed.cmake)

clave_sources(core_sources src/formula/*.c src/opencl/*.c src/array/*.c src/ops/*.c
              src/kernel/*.c src/engine/*.c)
add_library(clave SHARED ${core_sources} src/base/last_error.c embedded_kernels.c)
target_include_directories(clave PUBLIC include)
target_include_directories(clave SYSTEM PRIVATE ${OPENCL_INCLUDE_DIR})
target_compile_definitions(clave PRIVATE CLAVE_BUILDING CLAVE_VERSION="${PROJECT_VERSION}")
target_link_libraries(clave PRIVATE clave_base)

# The core loads FreeType and fontconfig at run time, so it takes only their headers.
find_path(FREETYPE_INCLUDE_DIR ft2build.h PATH_SUFFIXES freetype2)
find_path(FONTCONFIG_INCLUDE_DIR fontconfig/fontconfig.h)
foreach(library FREETYPE FONTCONFIG)
  if(${library}_INCLUDE_DIR AND NOT library IN_LIST CLAVE_WITHOUT)
    set_property(SOURCE src/ops/draw/font_face.c src/ops/draw/font_search.c APPEND
                 PROPERTY COMPILE_DEFINITIONS CLAVE_HAS_${library})
    target_include_directories(clave SYSTEM PRIVATE ${${library}_INCLUDE_DIR})
  endif()
endforeach()

clave_sources(io_sources src/io/*.c)
list(FILTER io_sources EXCLUDE REGEX "src/io/image/(png|jpeg)_")
add_library(clave_io SHARED ${io_sources})
target_compile_definitions(clave_io PRIVATE CLAVE_BUILDING)
target_link_libraries(clave_io PRIVATE clave_base PUBLIC clave)
foreach(library PNG JPEG)
  find_package(${library} QUIET)
  if(${library}_FOUND AND NOT library IN_LIST CLAVE_WITHOUT)
    string(TOLOWER ${library} prefix)
    clave_sources(codec_sources src/io/image/${prefix}_*.c)
    target_sources(clave_io PRIVATE ${codec_sources})
    target_compile_definitions(clave_io PRIVATE CLAVE_HAS_${library})
    target_link_libraries(clave_io PRIVATE ${library}::${library})
  endif()
endforeach()

# It loads OpenGL, EGL and GLFW at run time, and needs none of their headers.
clave_sources(gl_sources src/gl/*.c)
add_library(clave_gl SHARED ${gl_sources})
target_compile_definitions(clave_gl PRIVATE CLAVE_BUILDING)
target_link_libraries(clave_gl PRIVATE clave_base PUBLIC clave)

clave_sources(command_sources cli/*.c)
add_executable(clave_command ${command_sources})
set_target_properties(clave_command PROPERTIES OUTPUT_NAME clave)
target_link_libraries(clave_command PRIVATE clave clave_io clave_gl Threads::Threads ${CMAKE_DL_LIBS} m)

# The command loads this one only for --mpi, so it starts where MPI is not installed.
if(NOT MPI IN_LIST CLAVE_WITHOUT)
  find_package(MPI QUIET COMPONENTS C)
endif()
if(MPI_C_FOUND)
  clave_sources(mpi_sources src/mpi/*.c)
  add_library(clave_mpi SHARED ${mpi_sources})
  target_compile_definitions(clave_mpi PRIVATE CLAVE_BUILDING)
  target_link_libraries(clave_mpi PRIVATE clave_base clave_io PUBLIC clave MPI::MPI_C)
  add_executable(ranks examples/ranks.c)
  set_target_properties(ranks PROPERTIES RUNTIME_OUTPUT_DIRECTORY examples)
  target_link_libraries(ranks PRIVATE clave_mpi)
endif()

add_executable(bench_small_calls bench/small_calls.c)
target_link_libraries(bench_small_calls PRIVATE clave)

add_executable(test_from_c tests/from_c.c)
target_link_libraries(test_from_c PRIVATE clave Threads::Threads)

# These call OpenCL too, through the dispatch table of Clave's device, so they link to no loader.
add_executable(bench_launches bench/launches.c)
add_executable(test_kernels_from_c tests/kernels_from_c.c)
foreach(program bench_launches test_kernels_from_c)
  target_include_directories(${program} SYSTEM PRIVATE ${OPENCL_INCLUDE_DIR})
  target_link_libraries(${program} PRIVATE clave Threads::Threads)
endforeach()

foreach(example sum_in_place add_large operator_template range_3d clock every_device)
  add_executable(${example} examples/${example}.c)
  set_target_properties(${example} PROPERTIES RUNTIME_OUTPUT_DIRECTORY examples)
  target_link_libraries(${example} PRIVATE clave m)
endforeach()

# This one has OpenGL code of its own.
find_package(glfw3 QUIET)
set(OpenGL_GL_PREFERENCE GLVND)
find_package(OpenGL QUIET)
if(glfw3_FOUND AND TARGET OpenGL::GL)
  add_executable(own_gl_loop examples/own_gl_loop.c)
  set_target_properties(own_gl_loop PROPERTIES RUNTIME_OUTPUT_DIRECTORY examples)
  target_link_libraries(own_gl_loop PRIVATE clave_gl glfw OpenGL::GL)
endif()
