#include "core/error.h"
#include "io/image/libtiff.h"

#include <stdlib.h>
#include <string.h>

/* LZW is what every reader has. A predictor of floats is not, so those get none. */
enum { LZW = 5, NO_PREDICTOR = 1, DIFFERENCES = 2, STRIP_BYTES = 1 << 18 };

static void describe(Tiff *tiff, const Picture *picture, const Metadata *metadata,
                     size_t strip_rows)
{
    clave_type type = picture->type;
    bool is_float = type == CLAVE_F32 || type == CLAVE_F64,
         is_signed = type >= CLAVE_I8 && type <= CLAVE_I64;
    const uint32_t fields[][2] = {
        {TAG_WIDTH, (uint32_t)picture->width},
        {TAG_HEIGHT, (uint32_t)picture->height},
        {TAG_SAMPLES, (uint32_t)picture->channels},
        {TAG_BITS, 8 * (uint32_t)picture->sample_bytes},
        {TAG_SAMPLE_FORMAT, is_float    ? FORMAT_FLOAT
                            : is_signed ? FORMAT_SIGNED
                                        : FORMAT_UNSIGNED},
        {TAG_PHOTOMETRIC, picture->channels < 3 ? PHOTOMETRIC_BLACK : PHOTOMETRIC_RGB},
        {TAG_PLANES, 1},
        {TAG_ROWS_IN_A_STRIP, (uint32_t)strip_rows},
        {TAG_COMPRESSION, LZW},
        {TAG_PREDICTOR, picture->sample_bytes > 2 ? NO_PREDICTOR : DIFFERENCES},
    };
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        libtiff.SetField(tiff, fields[i][0], fields[i][1]);
    if (picture->channels % 2 == 0)
        libtiff.SetField(tiff, TAG_EXTRA_SAMPLES, 1, &(uint16_t){EXTRA_ALPHA});
    if (metadata->profile_size)
        libtiff.SetField(tiff, TAG_PROFILE, (uint32_t)metadata->profile_size, metadata->profile);
    Resolution resolution = metadata->resolution;
    if (resolution.x > 0) {
        double unit = resolution.is_ratio ? 1 : INCHES_PER_METRE;
        libtiff.SetField(tiff, TAG_RESOLUTION_UNIT, resolution.is_ratio ? UNIT_NONE : UNIT_INCH);
        libtiff.SetField(tiff, TAG_X_RESOLUTION, resolution.x / unit);
        libtiff.SetField(tiff, TAG_Y_RESOLUTION, resolution.y / unit);
    }
}

/* libtiff may work in the strip that it is given, so that is a copy. A file that might pass 4 GiB
 * is a BigTIFF. */
clave_status encode_tiff(const Picture *picture, const Metadata *metadata, int quality,
                         Encoded *encoded)
{
    (void)quality;
    size_t row_bytes = picture_row_bytes(picture), rows = STRIP_BYTES / row_bytes + 1;
    TiffFile file = {0};
    uint8_t *strip = malloc(rows * row_bytes);
    Tiff *tiff =
        strip ? tiff_open(&file, row_bytes * picture->height > INT32_MAX ? "w8" : "w") : NULL;
    bool is_written = tiff;
    if (tiff)
        describe(tiff, picture, metadata, rows);
    for (size_t y = 0; is_written && y < picture->height; y += rows) {
        size_t bytes = (rows < picture->height - y ? rows : picture->height - y) * row_bytes;
        memcpy(strip, picture->pixels + y * row_bytes, bytes);
        is_written =
            libtiff.WriteEncodedStrip(tiff, (uint32_t)(y / rows), strip, (ptrdiff_t)bytes) >= 0;
    }
    is_written = is_written && libtiff.Flush(tiff) && !*file.problem;
    if (tiff)
        libtiff.Close(tiff);
    free(strip);
    *encoded = (Encoded){file.bytes, file.size};
    return is_written ? CLAVE_OK
                      : FAIL(CLAVE_ERROR_MEMORY, "libtiff cannot write the picture: %s",
                             *file.problem ? file.problem : "out of memory");
}
