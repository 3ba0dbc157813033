# The NuGet package, with the native libraries for Windows and for x86-64 Linux.

# The arguments are a build folder, .NET's name for its system, and the folder to gather in. A package
# cannot hold links, so each library has the name that DllImport asks for.
gather_for_nuget() {
    local tree=${3%/*}/$2 native=$3/runtimes/$2/native
    cmake --install "$1" --prefix "$tree" --component main --strip >/dev/null
    mkdir -p "$native" "$3/licenses"
    if [ "$2" = linux-x64 ]; then
        cp -L "$tree"/lib/libclave{,_io,_gl}.so "$native"
        gather_debian_codecs "$native" "$3/licenses"
    else
        cp "$tree"/bin/*.dll "$native"
        [ ! -d "$tree/share/doc/clave/licenses" ] || cp -r "$tree/share/doc/clave/licenses" "$3"
    fi
}

# Other distributions have another libjpeg, and .NET's own images have neither.
gather_debian_codecs() {
    local file package
    for file in $(ldd "$1/libclave_io.so" | grep -oE '/\S*/lib(png16|jpeg)\.so\S*'); do
        package=$(dpkg -S "*/${file##*/}" | cut -d: -f1)
        cp -L "$file" "$1"
        install -D -m 644 -t "$2/$package" "/usr/share/doc/$package/copyright"
    done
}

make_nuget() {
    local folder=$root/build/nuget drawing=lib/mono/4.5/System.Drawing.dll
    need_packages "libmono-system-drawing4.0-cil=has_file $drawing"
    need_conda_packages "$root/build/dotnet" linux-64 dotnet-sdk=10
    build "$root/build"
    build_windows 64
    build_windows 32
    rm -rf "$folder"
    gather_for_nuget "$root/build" linux-x64 "$folder/native"
    gather_for_nuget "$root/build/windows64" win-x64 "$folder/native"
    gather_for_nuget "$root/build/windows32" win-x86 "$folder/native"
    DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 DOTNET_CLI_HOME=$folder \
        DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=false \
        "$root/build/dotnet/lib/dotnet/dotnet" pack "$root/csharp/nuget" -o "$packages" --disable-build-servers \
        --artifacts-path "$folder" --source "$folder" -p:Native="$folder/native" -p:SystemDrawing="/usr/$drawing" \
        -p:Version="$(version_in "$root/build")" >&2
}
