# The zips for Windows.

pack_windows() {
    local folder=$root/build/windows$1
    need_packages "${windows_packages[@]}"
    build "$root/build"
    cmake -S "$root" -B "$folder" -GNinja -DCMAKE_TOOLCHAIN_FILE="$root/cmake/mingw.cmake" \
        -DCLAVE_WINDOWS_BITS="$1" -DCLAVE_WARNINGS_AS_ERRORS="${CI:-OFF}" >&2
    cmake --build "$folder" >&2
    pack "$folder"
}

make_windows64() {
    pack_windows 64
}

make_windows32() {
    pack_windows 32
}
