# An archive for macOS on Apple's processors.

make_macos() (
    need_packages 'llvm=command -v llvm-ar'
    need_python ziglang
    PATH=$("$python" -c 'import ziglang; print(ziglang.__path__[0])'):$PATH
    pack_cross osx-arm64 macos-arm64 -DCMAKE_TOOLCHAIN_FILE="$root/cmake/macos/toolchain.cmake"
)
