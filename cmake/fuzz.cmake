# The targets for libFuzzer, which scripts/fuzz builds with Clang. They see the library's insides.
foreach(target formula table npy exif lz4)
  add_executable(fuzz_${target} tests/fuzz/${target}.c)
  target_include_directories(fuzz_${target} PRIVATE include src)
  target_include_directories(fuzz_${target} SYSTEM PRIVATE ${opencl_headers})
  target_link_libraries(fuzz_${target} PRIVATE clave_core_objects clave_objects clave_io_objects
                                               ${system_libraries})
  target_link_options(fuzz_${target} PRIVATE -fsanitize=fuzzer)
  set_target_properties(fuzz_${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  list(APPEND fuzzers fuzz_${target})
endforeach()
add_custom_target(fuzzers DEPENDS ${fuzzers})
