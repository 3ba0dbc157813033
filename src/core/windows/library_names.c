#include "core/libraries.h"

/* First as the 64-bit zip has it, and then as other builds do. */
static const char *const names[LIBRARY_COUNT][3] = {
    [LIBRARY_DUCKDB] = {"duckdb.dll"},
    [LIBRARY_FRIBIDI] = {"clave_fribidi.dll", "libfribidi-0.dll"},
    [LIBRARY_GLFW] = {"glfw3.dll"},
    [LIBRARY_HARFBUZZ] = {"clave_harfbuzz.dll", "libharfbuzz-0.dll"},
    [LIBRARY_LAPACK] = {"openblas.dll", "libopenblas.dll"},
    [LIBRARY_LCMS] = {"lcms2.dll"},
    [LIBRARY_LZ4] = {"lz4.dll", "liblz4.dll"},
    [LIBRARY_SDL] = {"clave_sdl.dll", "SDL2.dll"},
    [LIBRARY_SNDFILE] = {"clave_sndfile.dll", "sndfile.dll"},
    [LIBRARY_TIFF] = {"tiff.dll", "libtiff-6.dll"},
    [LIBRARY_UCHARDET] = {"uchardet.dll", "libuchardet.dll"},
    [LIBRARY_WEBP] = {"libwebpmux.dll"},
    [LIBRARY_ZIP] = {"clave_zip.dll", "zip.dll"},
};

const char *const *library_names(LibraryId library)
{
    return names[library];
}
