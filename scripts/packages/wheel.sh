# The Python package, as wheels that hold the command and the libraries that it uses.

wheels=$root/build/wheels

# Python is the oldest that the wheels suit. SDL's later releases are a layer over SDL 3, which needs
# PulseAudio. fontconfig is only for its headers, since the system's own knows where the fonts are.
use_wheel_tools() {
    [ "$(uname -sm)" = "Linux x86_64" ] ||
        { echo "The wheels are built on x86-64 Linux; for this system use 'pip wheel .'" >&2 && return 1; }
    export CLAVE_WHEEL_TOOLS=$wheels/tools PATH=$wheels/tools/bin:$PATH
    mkdir -p "$wheels"
    {
        flock 7
        need_packages 'cmake=command -v cmake' 'ninja-build=command -v ninja'
        CONDA_OVERRIDE_GLIBC=2.17 need_conda_packages "$CLAVE_WHEEL_TOOLS" linux-64 \
            python=3.11 pip wheel scikit-build-core auditwheel \
            patchelf gcc_impl_linux-64=12 sysroot_linux-64=2.17 opencl-headers 'libopenblas=*=*pthreads*' \
            libpng zlib libjpeg-turbo libtiff libwebp-base lcms2 sdl2=2.30 freetype fontconfig libharfbuzz \
            fribidi font-ttf-dejavu-sans-mono uchardet libiconv libsndfile libzip lz4-c glfw
    } 7>"$wheels/.lock"
}

# The first argument is the platform's tag, and the rest are settings for scikit-build-core. The
# wheel is left alone in $wheels/TAG.
build_wheel() {
    local tag=$1
    shift
    rm -rf "${wheels:?}/$tag"
    set -- "$@" build-dir="$wheels/$tag-objects" cmake.define.CLAVE_WARNINGS_AS_ERRORS="${CI:-OFF}"
    _PYTHON_HOST_PLATFORM=$tag python -m pip wheel -q --disable-pip-version-check --no-deps \
        --no-build-isolation -w "$wheels/$tag" "${@/#/--config-settings=}" "$root" >&2
}

# libtiff needs LERC's library, which needs a newer libstdc++ than manylinux2014 has. With this in
# its place, a file of that rare compression fails to decode.
refuse_lerc() {
    printf 'int lerc_%s() { return 1; }\n' decode encodeForVersion getBlobInfo |
        x86_64-conda-linux-gnu-gcc -shared -s -x c - -o "$1/clave-libLerc.so.4"
}

make_wheel() (
    local tag=manylinux_2_17_x86_64
    use_wheel_tools
    build_wheel $tag cmake.define.CMAKE_TOOLCHAIN_FILE="$root/cmake/manylinux.cmake" \
        cmake.define.CLAVE_CARRIED_PREFIX=clave-
    cd "$wheels/$tag"
    wheel unpack ./*.whl >/dev/null
    refuse_lerc ./*/clave
    python "$root/scripts/carry_libraries.py" "$CLAVE_WHEEL_TOOLS" ./*/ --data fonts/DejaVuSans.ttf \
        --libraries libopenblas.so.0 libtiff.so.6 libwebpmux.so.3 liblcms2.so.2 libSDL2-2.0.so.0 \
        libfreetype.so.6 libharfbuzz.so.0 libfribidi.so.0 libuchardet.so.0 libsndfile.so.1 libzip.so.5 \
        liblz4.so.1 libglfw.so.3
    wheel pack ./*/ >/dev/null
    auditwheel show ./*.whl >audit
    grep -qF "\"$tag\"." audit || { cat audit >&2 && exit 1; }
    mv ./*.whl "$packages"
)

# It holds what the zip for 64 bits does, so only the extension is compiled for it.
make_wheel_windows() (
    local python=$wheels/windows-python tree=$wheels/windows-tree
    build_windows 64
    rm -rf "$tree"
    cmake --install "$root/build/windows64" --strip --prefix "$tree" >/dev/null
    use_wheel_tools
    need_conda_packages "$python" win-64 python=3.11
    build_wheel win_amd64 build.targets=clave_python cmake.define.CMAKE_TOOLCHAIN_FILE="$root/cmake/mingw.cmake" \
        cmake.define.CLAVE_WINDOWS_TREE="$tree" cmake.define.CLAVE_WINDOWS_PYTHON="$python"
    mv "$wheels"/win_amd64/*.whl "$packages"
)
