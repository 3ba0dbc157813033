#include "core/libraries.h"

static const char *const names[LIBRARY_COUNT][3] = {
#ifdef __APPLE__
    [LIBRARY_DUCKDB] = {"libduckdb.dylib"},       [LIBRARY_FONTCONFIG] = {"libfontconfig.1.dylib"},
    [LIBRARY_FREETYPE] = {"libfreetype.6.dylib"}, [LIBRARY_FRIBIDI] = {"libfribidi.0.dylib"},
    [LIBRARY_GLFW] = {"libglfw.3.dylib"},         [LIBRARY_HARFBUZZ] = {"libharfbuzz.0.dylib"},
    [LIBRARY_LAPACK] = {"libopenblas.0.dylib"},   [LIBRARY_LCMS] = {"liblcms2.2.dylib"},
    [LIBRARY_LZ4] = {"liblz4.1.dylib"},           [LIBRARY_SDL] = {"libSDL2-2.0.0.dylib"},
    [LIBRARY_SNDFILE] = {"libsndfile.1.dylib"},   [LIBRARY_TIFF] = {"libtiff.6.dylib"},
    [LIBRARY_UCHARDET] = {"libuchardet.0.dylib"}, [LIBRARY_WEBP] = {"libwebpmux.3.dylib"},
    [LIBRARY_ZIP] = {"libzip.5.dylib"},
#else
    [LIBRARY_CUDA] = {"libcuda.so.1"},
    [LIBRARY_DUCKDB] = {"libduckdb.so"},
    [LIBRARY_EGL] = {"libEGL.so.1"},
    [LIBRARY_FONTCONFIG] = {"libfontconfig.so.1"},
    [LIBRARY_FREETYPE] = {"libfreetype.so.6"},
    [LIBRARY_FRIBIDI] = {"libfribidi.so.0"},
    [LIBRARY_GLFW] = {"libglfw.so.3"},
    [LIBRARY_HARFBUZZ] = {"libharfbuzz.so.0"},
    [LIBRARY_LAPACK] = {"libopenblas.so.0", "liblapack.so.3"},
    [LIBRARY_LCMS] = {"liblcms2.so.2"},
    [LIBRARY_LZ4] = {"liblz4.so.1"},
    [LIBRARY_SDL] = {"libSDL2-2.0.so.0"},
    [LIBRARY_SNDFILE] = {"libsndfile.so.1"},
    [LIBRARY_TIFF] = {"libtiff.so.6"},
    [LIBRARY_UCHARDET] = {"libuchardet.so.0"},
    [LIBRARY_WEBP] = {"libwebpmux.so.3"},
    [LIBRARY_ZIP] = {"libzip.so.5", "libzip.so.4"},
#endif
};

const char *const *library_names(LibraryId library)
{
    return names[library];
}
