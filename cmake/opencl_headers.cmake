# Sets $opencl_headers to a folder with CL/ in it. Nothing links to OpenCL, so no SDK is needed.
find_path(OPENCL_INCLUDE_DIR CL/cl_icd.h PATHS /usr/include /usr/local/cuda/include ENV CUDA_PATH
          PATH_SUFFIXES include CMAKE_FIND_ROOT_PATH_BOTH)
set(opencl_headers ${OPENCL_INCLUDE_DIR})
if(NOT OPENCL_INCLUDE_DIR)
  set(problem "The OpenCL headers are missing: install opencl-c-headers, or set OPENCL_INCLUDE_DIR")
  if(NOT CLAVE_FETCH_HEADERS)
    message(FATAL_ERROR "${problem}")
  endif()
  message(NOTICE "${problem}. Trying to download them.")
  include(FetchContent)
  FetchContent_Declare(clave_opencl GIT_REPOSITORY https://github.com/KhronosGroup/OpenCL-Headers
                       GIT_TAG v2023.12.14 GIT_SHALLOW ON SOURCE_SUBDIR CL)
  FetchContent_MakeAvailable(clave_opencl)
  set(opencl_headers ${clave_opencl_SOURCE_DIR})
elseif(CMAKE_CROSSCOMPILING)
  # They suit any system, but the headers beside them do not.
  set(opencl_headers ${PROJECT_BINARY_DIR}/opencl)
  file(COPY ${OPENCL_INCLUDE_DIR}/CL DESTINATION ${opencl_headers})
endif()
