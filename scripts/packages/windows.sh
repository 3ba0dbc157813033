# The zips for Windows.

# Builds for 64 or 32 bits, in build/windows64 or build/windows32. Several packages may ask at once.
build_windows() (
    local folder=$root/build/windows$1 libraries=
    need_packages "${windows_packages[@]}" 'cmake=command -v cmake' 'ninja-build=command -v ninja' \
        'opencl-c-headers=has_header CL/cl_icd.h'
    mkdir -p "$folder"
    exec 8>"$folder/.lock"
    flock 8
    if [ "$1" = 64 ]; then
        need_windows_libraries
        libraries=$windows_libraries
    fi
    cmake -S "$root" -B "$folder" -GNinja -DCMAKE_TOOLCHAIN_FILE="$root/cmake/mingw.cmake" \
        -DCLAVE_WINDOWS_BITS="$1" -DCLAVE_WINDOWS_LIBRARIES="$libraries" \
        -DCLAVE_WARNINGS_AS_ERRORS="${CI:-OFF}" >&2
    cmake --build "$folder" >&2
)

make_windows64() {
    build_windows 64
    pack "$root/build/windows64"
}

make_windows32() {
    build_windows 32
    pack "$root/build/windows32"
}
