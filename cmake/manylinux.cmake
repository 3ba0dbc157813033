# A toolchain for the manylinux2014 wheel: conda-forge's GCC, glibc 2.17 and libraries, in $CLAVE_WHEEL_TOOLS.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER $ENV{CLAVE_WHEEL_TOOLS}/bin/x86_64-conda-linux-gnu-gcc)
# That glibc's macros for these functions hide the compiler's own, and take no compound literal.
set(CMAKE_C_FLAGS_INIT "-D__NO_STRING_INLINES -D__NO_MATH_INLINES")
set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,-rpath-link,$ENV{CLAVE_WHEEL_TOOLS}/lib)
set(CMAKE_FIND_ROOT_PATH $ENV{CLAVE_WHEEL_TOOLS})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
