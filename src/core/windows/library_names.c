#include "core/libraries.h"

static const char *const names[LIBRARY_COUNT][3] = {
    [LIBRARY_DUCKDB] = {"duckdb.dll"},
    [LIBRARY_FREETYPE] = {"freetype.dll"},
    [LIBRARY_FRIBIDI] = {"libfribidi-0.dll"},
    [LIBRARY_GLFW] = {"glfw3.dll"},
    [LIBRARY_HARFBUZZ] = {"libharfbuzz-0.dll"},
    [LIBRARY_LAPACK] = {"libopenblas.dll"},
    [LIBRARY_LCMS] = {"lcms2.dll"},
    [LIBRARY_LZ4] = {"liblz4.dll", "lz4.dll"},
    [LIBRARY_SDL] = {"SDL2.dll"},
    [LIBRARY_SNDFILE] = {"sndfile.dll"},
    [LIBRARY_TIFF] = {"libtiff-6.dll"},
    [LIBRARY_UCHARDET] = {"libuchardet.dll", "uchardet.dll"},
    [LIBRARY_ZIP] = {"zip.dll"},
};

const char *const *library_names(LibraryId library)
{
    return names[library];
}
