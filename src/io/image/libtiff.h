/* The part of libtiff that is used, over bytes in memory. It is loaded at run time, and needs no
 * header to build. */
#ifndef CLAVE_IO_IMAGE_LIBTIFF_H
#define CLAVE_IO_IMAGE_LIBTIFF_H

#include "core/system.h"
#include "io/image/codec.h"

#include <stdarg.h>

enum {
    TAG_KIND = 254,
    TAG_WIDTH = 256,
    TAG_HEIGHT = 257,
    TAG_BITS = 258,
    TAG_COMPRESSION = 259,
    TAG_PHOTOMETRIC = 262,
    TAG_ORIENTATION = 274,
    TAG_SAMPLES = 277,
    TAG_ROWS_IN_A_STRIP = 278,
    TAG_X_RESOLUTION = 282,
    TAG_Y_RESOLUTION = 283,
    TAG_PLANES = 284,
    TAG_RESOLUTION_UNIT = 296,
    TAG_PREDICTOR = 317,
    TAG_TILE_WIDTH = 322,
    TAG_TILE_HEIGHT = 323,
    TAG_EXTRA_SAMPLES = 338,
    TAG_SAMPLE_FORMAT = 339,
    TAG_PROFILE = 34675,
    TAG_DNG_VERSION = 50706,
};
enum { PHOTOMETRIC_WHITE, PHOTOMETRIC_BLACK, PHOTOMETRIC_RGB };
enum { FORMAT_UNSIGNED = 1, FORMAT_SIGNED, FORMAT_FLOAT };
enum { EXTRA_PREMULTIPLIED = 1, EXTRA_ALPHA };
enum { UNIT_NONE = 1, UNIT_INCH, UNIT_CENTIMETRE };

typedef struct Tiff Tiff;
typedef int TiffListener(Tiff *, void *state, const char *module, const char *format, va_list);
typedef ptrdiff_t TiffMover(void *state, void *bytes, ptrdiff_t count);

/* Each without its "TIFF". */
#define LIBTIFF_FUNCTIONS(F)                                                                       \
    F(void *, OpenOptionsAlloc, (void))                                                            \
    F(void, OpenOptionsFree, (void *))                                                             \
    F(void, OpenOptionsSetErrorHandlerExtR, (void *, TiffListener *, void *))                      \
    F(void, OpenOptionsSetWarningHandlerExtR, (void *, TiffListener *, void *))                    \
    F(Tiff *, ClientOpenExt,                                                                       \
      (const char *name, const char *mode, void *state, TiffMover *, TiffMover *,                  \
       uint64_t (*seek)(void *, uint64_t, int), int (*close)(void *), uint64_t (*size)(void *),    \
       void *map, void *unmap, void *options))                                                     \
    F(void, Close, (Tiff *))                                                                       \
    F(int, Flush, (Tiff *))                                                                        \
    F(int, ReadDirectory, (Tiff *))                                                                \
    F(int, GetField, (Tiff *, uint32_t tag, ...))                                                  \
    F(int, GetFieldDefaulted, (Tiff *, uint32_t tag, ...))                                         \
    F(int, SetField, (Tiff *, uint32_t tag, ...))                                                  \
    F(int, IsTiled, (Tiff *))                                                                      \
    F(uint32_t, ComputeStrip, (Tiff *, uint32_t row, uint16_t plane))                              \
    F(ptrdiff_t, ReadEncodedStrip, (Tiff *, uint32_t, void *, ptrdiff_t))                          \
    F(uint32_t, ComputeTile, (Tiff *, uint32_t x, uint32_t y, uint32_t z, uint16_t plane))         \
    F(ptrdiff_t, ReadEncodedTile, (Tiff *, uint32_t, void *, ptrdiff_t))                           \
    F(int, ReadRGBAImageOriented,                                                                  \
      (Tiff *, uint32_t, uint32_t, uint32_t *, int orientation, int stops))                        \
    F(ptrdiff_t, WriteEncodedStrip, (Tiff *, uint32_t, void *, ptrdiff_t))

typedef struct Libtiff {
    LIBTIFF_FUNCTIONS(SYSTEM_DECLARE_POINTER)
} Libtiff;

/* Once load_tiff has succeeded. */
extern Libtiff libtiff;

/* A file in memory. One that is written starts as all zeros, and its bytes are from malloc. */
typedef struct TiffFile {
    uint8_t *bytes;
    size_t size, capacity, place;
    char problem[200]; /* the first that libtiff has told of */
} TiffFile;

/* NULL on failure. The file must not move while it is open. */
Tiff *tiff_open(TiffFile *file, const char *mode);

#endif
