# The examples, and the programs of the tests and the benchmark.

function(clave_example name)
  add_executable(${name} examples/${name}.c)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY examples)
  target_link_libraries(${name} PRIVATE ${ARGN} ${system_libraries})
endfunction()

foreach(example scores sum_in_place add_large operator_template range_3d clock every_device
                lazy_heat)
  clave_example(${example} clave)
endforeach()
if(WIN32)
  return()
endif()

if(TARGET clave_mpi)
  clave_example(ranks clave_mpi)
endif()

# This one has OpenGL code of its own.
find_package(glfw3 QUIET)
set(OpenGL_GL_PREFERENCE GLVND)
find_package(OpenGL QUIET)
if(glfw3_FOUND AND TARGET OpenGL::GL)
  clave_example(own_gl_loop clave_gl glfw OpenGL::GL)
endif()

add_executable(bench_small_calls bench/suites/small_calls.c)
add_executable(test_from_c tests/support/programs/from_c.c)
# These call OpenCL too, through the dispatch table of Clave's device, so they link to no loader.
add_executable(bench_launches bench/suites/launches.c)
add_executable(test_kernels_from_c tests/support/programs/kernels_from_c.c)
foreach(program bench_small_calls test_from_c bench_launches test_kernels_from_c)
  target_include_directories(${program} SYSTEM PRIVATE ${opencl_headers})
  target_link_libraries(${program} PRIVATE clave ${system_libraries})
endforeach()
