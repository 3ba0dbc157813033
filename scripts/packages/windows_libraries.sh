# The other projects' libraries that Clave carries on 64-bit Windows. need_windows_libraries leaves
# the DLLs in $windows_libraries/bin and their licences in licenses, beside the include and lib that
# Clave is built with.

windows_libraries=$root/build/windows-libraries
windows_tools=x86_64-w64-mingw32

# ---- Built by conda-forge -------------------------------------------------------------------------

# Copies a DLL of the environment with all that it imports from there, and their packages' licences.
# The Universal C Runtime is part of Windows 10.
take_conda_library() {
    local environment=$1 name=$2 file record import
    file=$(find "$environment/Library/bin" -iname "$name" ! -name 'api-ms-*' ! -name ucrtbase.dll)
    [ -n "$file" ] && [ ! -e "$windows_libraries/bin/${file##*/}" ] || return 0
    install -m 644 "$file" "$windows_libraries/bin"
    record=$(grep -lF "\"Library/bin/${file##*/}\"" "$environment"/conda-meta/*.json)
    copy_conda_licences "$record" "$windows_libraries/licenses"
    for import in $("$windows_tools-objdump" -p "$file" | sed -n 's/^\tDLL Name: //p'); do
        take_conda_library "$environment" "$import"
    done
}

# An import library through which a DLL is loaded only when it is first called, so that clave.dll
# loads without it.
write_delayed_imports() {
    local file=$1 definitions=$windows_libraries/lib/$2.def
    {
        printf 'LIBRARY %s\nEXPORTS\n' "$file"
        "$windows_tools-objdump" -p "$windows_libraries/bin/$file" | sed -n "s/^\t\[ *[0-9]*\] \($2_\)/\1/p"
    } >"$definitions"
    (cd "$windows_libraries/lib" && "$windows_tools-dlltool" -d "$definitions" -y "lib$2.a")
}

fetch_conda_libraries() {
    local environment=$1/conda name
    need_conda_packages "$environment" win-64 lcms2 libjpeg-turbo libopenblas libpng libtiff libwebp-base lz4-c
    for name in jpeg8 lcms2 libpng16 libwebpmux lz4 openblas tiff; do
        take_conda_library "$environment" "$name.dll"
    done
    cp "$environment"/Library/include/{png,pngconf,pnglibconf,jpeglib,jconfig,jmorecfg,jerror}.h \
        "$windows_libraries/include"
    cp "/usr/$windows_tools/lib/libz.a" "$windows_libraries/lib"
    write_delayed_imports libpng16.dll png
    write_delayed_imports jpeg8.dll jpeg
}

# ---- Built here, from Debian's sources ------------------------------------------------------------

# Leaves the system's own lists of packages alone.
fetch_debian_sources() {
    local folder=$1 name
    shift
    mkdir -p "$folder"
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian' |
        sort -u >"$folder/sources.list"
    private_apt "$folder" update
    (cd "$folder" && private_apt "$folder" source --download-only "$@")
    for name in "$@"; do
        dpkg-source --no-copy -x "$folder/$name"_*.dsc "$folder/$name"
        install -D -m 644 -t "$windows_libraries/licenses/$(basename "$folder/$name"_*.dsc .dsc | tr _ -)" \
            "$folder/$name/debian/copyright" $(compgen -G "$folder/$name/@(COPYING|LICENSE*)")
    done
}

# The arguments are the source's folder, the target, its DLL's name in the zip, and CMake's options.
build_with_cmake() {
    local source=$1 target=$2 name=$3
    shift 3
    CFLAGS=-O1 CXXFLAGS=-O1 LDFLAGS='-s -static' cmake -S "$source" -B "$source/built" -GNinja \
        -DCMAKE_TOOLCHAIN_FILE="$root/cmake/mingw.cmake" -DCMAKE_BUILD_TYPE=None -DBUILD_SHARED_LIBS=ON "$@"
    cmake --build "$source/built" --target "$target"
    install -m 644 "$(find "$source/built" -name '*.dll')" "$windows_libraries/bin/$name"
}

# The arguments are the compiler, the DLL's name, and the compiler's own.
build_in_one_step() {
    "$windows_tools-$1" -shared -s -static -w -o "$windows_libraries/bin/$2" "${@:3}"
}

# Only as much as reads and writes BMP, which is a fifth of the time.
build_sdl() (
    cd "$1/src"
    build_in_one_step gcc clave_sdl.dll -O1 -I../include -DDLL_EXPORT -DHAVE_LIBC=1 -DSDL_dynapi_h_ \
        -DSDL_DISABLE_IMMINTRIN_H -DSDL_HAVE_{BLIT_AUTO,RLE,YUV}=0 SDL_{error,hints,list,log}.c \
        {atomic,cpuinfo,file,thread,timer/windows}/*.c core/windows/SDL_windows.c \
        stdlib/SDL_{getenv,iconv,malloc,stdlib,string}.c thread/windows/SDL_sys{mutex,thread,tls}.c \
        video/SDL_{blit,blit_[01AN],blit_copy,blit_slow,bmp,fillrect,pixels,rect,stretch,surface}.c \
        -lole32 -lwinmm
)

# What lacks parts that Clave does not use is called clave_*, lest a program take it for the whole.
build_debian_libraries() {
    local folder=$1/debian
    fetch_debian_sources "$folder" fribidi glfw3 harfbuzz libsdl2 libsndfile libzip uchardet
    build_with_cmake "$folder/glfw3" glfw glfw3.dll -DGLFW_BUILD_{DOCS,EXAMPLES,TESTS}=OFF
    build_with_cmake "$folder/uchardet" libuchardet uchardet.dll -DBUILD_{BINARY,STATIC}=OFF
    build_with_cmake "$folder/libzip" zip clave_zip.dll -DBUILD_{DOC,EXAMPLES,REGRESS,TOOLS}=OFF \
        -DENABLE_{BZIP2,LZMA,WINDOWS_CRYPTO,ZSTD}=OFF -DZLIB_LIBRARY="$windows_libraries/lib/libz.a"
    build_with_cmake "$folder/libsndfile" sndfile clave_sndfile.dll \
        -DBUILD_{EXAMPLES,PROGRAMS,TESTING}=OFF -DENABLE_{CPACK,EXTERNAL_LIBS,MPEG}=OFF
    build_sdl "$folder/libsdl2"
    build_in_one_step gcc clave_fribidi.dll -O2 -I"$folder/fribidi/lib" -DDONT_HAVE_FRIBIDI_CONFIG_H \
        -DHAVE_{STDLIB_H,STRING_H,STRINGIZE}=1 "$folder"/fribidi/lib/fribidi-{bidi,bidi-types,brackets,mirroring,run}.c
    build_in_one_step g++ clave_harfbuzz.dll -Os -fno-{exceptions,rtti,threadsafe-statics} \
        -D'HB_EXTERN=__declspec(dllexport) extern' \
        -DHB_NO_{BITMAP,BUFFER_SERIALIZE,BUFFER_VERIFY,CFF,COLOR,DRAW,MATH,META,NAME,STYLE} \
        "$folder/harfbuzz/src/harfbuzz.cc"
}

# ---- All of them ----------------------------------------------------------------------------------

# Does the work again only when this file has changed.
need_windows_libraries() {
    local recipe=${BASH_SOURCE[0]} work=$windows_libraries/work
    ! cmp -s "$recipe" "$windows_libraries/recipe" || return 0
    need_packages "g++-mingw-w64-x86-64-win32=command -v $windows_tools-g++" \
        "libz-mingw-w64-dev=has_file $windows_tools/lib/libz.a" 'dpkg-dev=command -v dpkg-source'
    echo "Fetching and building the libraries for Windows" >&2
    rm -rf "$windows_libraries"
    mkdir -p "$windows_libraries"/{bin,include,lib,licenses}
    fetch_conda_libraries "$work" >&2
    build_debian_libraries "$work" >&2
    rm -rf "$work"
    cp "$recipe" "$windows_libraries/recipe"
}
