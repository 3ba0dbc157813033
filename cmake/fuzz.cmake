# The targets for libFuzzer, which scripts/fuzz builds with Clang. They see the library's insides.
set(with_harness statements tape file)
foreach(target formula table date path npy exif lz4 ${with_harness})
  add_executable(fuzz_${target} tests/fuzz/${target}.c)
  target_include_directories(fuzz_${target} PRIVATE include src)
  target_include_directories(fuzz_${target} SYSTEM PRIVATE ${opencl_headers})
  target_link_libraries(fuzz_${target} PRIVATE clave_core_objects clave_objects clave_io_objects
                                               ${system_libraries})
  target_link_options(fuzz_${target} PRIVATE -fsanitize=fuzzer)
  if(target IN_LIST with_harness)
    target_sources(fuzz_${target} PRIVATE tests/fuzz/harness.c)
    target_link_options(fuzz_${target} PRIVATE
                        LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=posix_memalign)
  endif()
  set_target_properties(fuzz_${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  list(APPEND fuzzers fuzz_${target})
endforeach()
add_custom_target(fuzzers DEPENDS ${fuzzers})

# Only Clave's own kernels reach src/jit, and to follow its branches would take most of a run.
if(CMAKE_BUILD_TYPE STREQUAL Fuzz)
  clave_sources(sources src/jit/*.c)
  set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS -fno-sanitize=fuzzer-no-link)
endif()
