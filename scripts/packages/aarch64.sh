# An archive for Linux on 64-bit Arm.

make_aarch64() {
    need_packages 'gcc-aarch64-linux-gnu=command -v aarch64-linux-gnu-gcc' \
        'libc6-dev-arm64-cross=has_file aarch64-linux-gnu/include/stdio.h'
    pack_cross linux-aarch64 linux-aarch64 -DCMAKE_TOOLCHAIN_FILE="$root/cmake/aarch64.cmake"
}
