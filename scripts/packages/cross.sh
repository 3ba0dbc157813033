# What the archives for other processors and systems share.

version_in() {
    sed -n 's/^CMAKE_PROJECT_VERSION:.*=//p' "$1/CMakeCache.txt"
}

# The arguments are a folder of conda-forge's packages, and an installed tree.
carry_codecs() {
    local record
    find "$1/lib" -regextype posix-extended -regex '.*/lib(png16|jpeg|z)\.(so\.[0-9]+|[0-9]+\.dylib)' \
        -exec cp -L -t "$2/lib" {} +
    for record in "$1"/conda-meta/lib{png,jpeg-turbo,zlib}-*.json; do
        copy_conda_licences "$record" "$2/share/doc/clave/licenses"
    done
}

# The arguments are conda-forge's name for the platform, the archive's name for it, and CMake's.
# CFLAGS takes the place of the optimiser's flags.
pack_cross() {
    local platform=$1 name=$2 folder=$root/build/$2 tree
    shift 2
    need_packages 'cmake=command -v cmake' 'ninja-build=command -v ninja' \
        'opencl-c-headers=has_file include/CL/cl_icd.h' \
        'libfreetype-dev=has_file include/freetype2/ft2build.h' \
        'libfontconfig-dev=has_file include/fontconfig/fontconfig.h'
    need_conda_packages "$folder/codecs" "$platform" libpng libjpeg-turbo zlib
    # These two are loaded at run time, and their headers suit any system.
    ln -sf /usr/include/{freetype2,fontconfig} "$folder/codecs/include"
    cmake -S "$root" -B "$folder" -GNinja "$@" -DCMAKE_FIND_ROOT_PATH="$folder/codecs" \
        -DCMAKE_PREFIX_PATH=/ -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS="${CFLAGS:--O3} -DNDEBUG" \
        -DCLAVE_PROGRAMS=OFF -DCLAVE_WITHOUT=MPI -DCLAVE_WARNINGS_AS_ERRORS="${CI:-OFF}" >&2
    cmake --build "$folder" >&2
    tree=clave-$(version_in "$folder")-$name
    rm -rf "${folder:?}/$tree"
    cmake --install "$folder" --prefix "$folder/$tree" >/dev/null
    carry_codecs "$folder/codecs" "$folder/$tree"
    tar --owner=0 --group=0 -C "$folder" -czf "$packages/$tree.tar.gz" "$tree"
}
