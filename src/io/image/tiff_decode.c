/* Grey and RGB samples of whole bytes are read as they are. libtiff makes 8-bit RGBA of the rest,
 * such as palettes, faxes, inks and YCbCr. */
#include "core/error.h"
#include "io/image/libtiff.h"

#include <stdlib.h>
#include <string.h>

enum { SEPARATE_PLANES = 2, REDUCED_OR_MASK = 5, MAX_DIRECTORIES = 64 };
/* Blank tiles may share their bytes, and YCbCr may keep a third of its samples. */
enum { MAX_UNPROVEN_BYTES = 256 << 20, BEST_SUBSAMPLING = 3 };

typedef struct Reading {
    Tiff *tiff;
    TiffFile file;
    uint32_t width, height;
    uint16_t bits, samples, format, photometric, planes, orientation, extra;
} Reading;

static clave_status refuse_damage(const Reading *reading)
{
    return FAIL(CLAVE_ERROR_FILE, "is a damaged or unusual TIFF: %s",
                *reading->file.problem ? reading->file.problem : "it is cut short");
}

static uint16_t short_field(Tiff *tiff, uint32_t tag, uint16_t otherwise)
{
    libtiff.GetFieldDefaulted(tiff, tag, &otherwise);
    return otherwise;
}

static clave_status read_fields(Reading *reading, Metadata *metadata)
{
    Tiff *tiff = reading->tiff;
    libtiff.GetField(tiff, TAG_WIDTH, &reading->width);
    libtiff.GetField(tiff, TAG_HEIGHT, &reading->height);
    reading->bits = short_field(tiff, TAG_BITS, 1);
    reading->samples = short_field(tiff, TAG_SAMPLES, 1);
    reading->format = short_field(tiff, TAG_SAMPLE_FORMAT, FORMAT_UNSIGNED);
    reading->photometric = short_field(tiff, TAG_PHOTOMETRIC,
                                       reading->samples < 3 ? PHOTOMETRIC_BLACK : PHOTOMETRIC_RGB);
    reading->planes = short_field(tiff, TAG_PLANES, 1);
    reading->orientation = short_field(tiff, TAG_ORIENTATION, 1);
    metadata->orientation =
        reading->orientation >= 1 && reading->orientation <= 8 ? reading->orientation : 1;
    uint16_t count = 0, *extras, unit = short_field(tiff, TAG_RESOLUTION_UNIT, UNIT_INCH);
    if (libtiff.GetField(tiff, TAG_EXTRA_SAMPLES, &count, &extras) && count)
        reading->extra = *extras;
    float x, y;
    double scale = unit == UNIT_INCH ? INCHES_PER_METRE : unit == UNIT_CENTIMETRE ? 100 : 1;
    if (libtiff.GetField(tiff, TAG_X_RESOLUTION, &x) &&
        libtiff.GetField(tiff, TAG_Y_RESOLUTION, &y) && x > 0 && y > 0 && (scale > 1 || x != y))
        metadata->resolution = (Resolution){x * scale, y * scale, scale == 1};
    uint32_t size;
    const uint8_t *bytes;
    if (libtiff.GetField(tiff, TAG_DNG_VERSION, &bytes) ||
        (reading->file.size > 10 && memcmp(reading->file.bytes + 8, "CR", 2) == 0))
        return FAIL(CLAVE_ERROR_FILE,
                    "is a camera raw image; develop it to a TIFF, PNG or JPEG first");
    return libtiff.GetField(tiff, TAG_PROFILE, &size, &bytes)
               ? metadata_take_profile(metadata, bytes, size)
               : CLAVE_OK;
}

/* ---- Samples as they are --------------------------------------------------------------------- */

/* Of a strip or a tile. */
typedef struct Block {
    uint32_t width, height, samples;
    uint8_t *bytes;
} Block;

static clave_status read_block(const Reading *reading, const Block *block, uint32_t x, uint32_t y,
                               uint16_t plane, const Picture *picture)
{
    Tiff *tiff = reading->tiff;
    size_t size = picture->sample_bytes, step = block->samples * size,
           pixel = picture->channels * size;
    size_t wide = block->width < reading->width - x ? block->width : reading->width - x;
    size_t tall = block->height < reading->height - y ? block->height : reading->height - y;
    ptrdiff_t bytes = (ptrdiff_t)(tall * block->width * step);
    if (bytes != (libtiff.IsTiled(tiff)
                      ? libtiff.ReadEncodedTile(tiff, libtiff.ComputeTile(tiff, x, y, 0, plane),
                                                block->bytes, bytes)
                      : libtiff.ReadEncodedStrip(tiff, libtiff.ComputeStrip(tiff, y, plane),
                                                 block->bytes, bytes)))
        return refuse_damage(reading);
    for (size_t row = 0; row < tall; row++) {
        const uint8_t *from = block->bytes + row * block->width * step;
        uint8_t *to = picture->pixels + ((y + row) * picture->width + x) * pixel + plane * size;
        for (size_t i = 0; i < (step == pixel ? 1 : wide); i++)
            memcpy(to + i * pixel, from + i * step, step == pixel ? wide * pixel : step);
    }
    return CLAVE_OK;
}

static clave_status read_samples(const Reading *reading, Picture *picture)
{
    Block block = {reading->width, reading->height,
                   reading->planes == SEPARATE_PLANES ? 1 : reading->samples};
    bool is_tiled = libtiff.IsTiled(reading->tiff);
    libtiff.GetField(reading->tiff, is_tiled ? TAG_TILE_HEIGHT : TAG_ROWS_IN_A_STRIP,
                     &block.height);
    if (is_tiled)
        libtiff.GetField(reading->tiff, TAG_TILE_WIDTH, &block.width);
    block.height = block.height < reading->height ? block.height : reading->height;
    if (!block.width || !block.height || picture_check_size(block.width, block.height) != CLAVE_OK)
        return refuse_damage(reading);
    TRY(picture_allocate(picture));
    block.bytes =
        malloc((size_t)block.width * block.height * block.samples * picture->sample_bytes);
    clave_status status = block.bytes ? CLAVE_OK : FAIL_NO_MEMORY();
    uint16_t planes = (uint16_t)(reading->samples / block.samples);
    for (uint16_t plane = 0; plane < planes; plane++) {
        for (uint32_t y = 0; status == CLAVE_OK && y < reading->height; y += block.height) {
            for (uint32_t x = 0; status == CLAVE_OK && x < reading->width; x += block.width)
                status = read_block(reading, &block, x, y, plane, picture);
        }
    }
    free(block.bytes);
    return status;
}

/* CLAVE_BOOL if there is none. */
static clave_type type_of_samples(const Reading *reading)
{
    static const clave_type types[][4] = {
        [FORMAT_UNSIGNED] = {CLAVE_UNORM8, CLAVE_UNORM16, CLAVE_U32, CLAVE_U64},
        [FORMAT_SIGNED] = {CLAVE_I8, CLAVE_I16, CLAVE_I32, CLAVE_I64},
        [FORMAT_FLOAT] = {CLAVE_BOOL, CLAVE_F16, CLAVE_F32, CLAVE_F64}};
    for (int i = 0;
         i < 4 && reading->format < COUNT_OF(types) && reading->photometric <= PHOTOMETRIC_RGB;
         i++) {
        if (reading->bits == 8 << i)
            return types[reading->format][i];
    }
    return CLAVE_BOOL;
}

/* ---- Anything else --------------------------------------------------------------------------- */

/* It is asked for the file's own orientation, so that it turns nothing. */
static clave_status read_as_rgba(const Reading *reading, Picture *picture)
{
    *picture = (Picture){reading->width, reading->height, 4, 1};
    TRY(picture_allocate(picture));
    uint32_t *words = (uint32_t *)picture->pixels;
    if (!libtiff.ReadRGBAImageOriented(reading->tiff, reading->width, reading->height, words,
                                       reading->orientation, true))
        return refuse_damage(reading);
    picture->channels = reading->photometric < PHOTOMETRIC_RGB ? 1 : 3;
    uint8_t *to = picture->pixels;
    for (size_t i = 0; i < picture->width * picture->height; i++) {
        for (uint32_t c = 0, word = words[i]; c < picture->channels; c++)
            *to++ = (uint8_t)(word >> 8 * c);
    }
    return CLAVE_OK;
}

/* Other methods can make a blank page of any size from a few bytes. */
static clave_status check_length(const Reading *reading)
{
    enum { NONE = 1, LZW = 5, DEFLATE = 8, PACKBITS = 32773, OLD_DEFLATE = 32946 };
    static const int best_ratios[][2] = {
        {NONE, 1}, {LZW, 2731}, {DEFLATE, 1032}, {PACKBITS, 64}, {OLD_DEFLATE, 1032}};
    int method = short_field(reading->tiff, TAG_COMPRESSION, NONE);
    double bytes = (double)reading->width * reading->height * reading->samples * reading->bits / 8;
    for (size_t i = 0; i < COUNT_OF(best_ratios); i++) {
        if (method == best_ratios[i][0] && bytes > MAX_UNPROVEN_BYTES + (double)reading->file.size *
                                                                            best_ratios[i][1] *
                                                                            BEST_SUBSAMPLING)
            return FAIL(CLAVE_ERROR_FILE,
                        "is a damaged TIFF: the file is cut short of its %u x %u pixels",
                        (unsigned)reading->width, (unsigned)reading->height);
    }
    return CLAVE_OK;
}

static clave_status read_picture(Reading *reading, Metadata *metadata, Picture *picture)
{
    TRY(read_fields(reading, metadata));
    TRY(picture_check_size(reading->width, reading->height));
    TRY(check_length(reading));
    clave_type type = type_of_samples(reading);
    if (!reading->width || !reading->height || !reading->samples)
        return refuse_damage(reading);
    if (type == CLAVE_BOOL && reading->extra)
        return FAIL(CLAVE_ERROR_FILE,
                    "is a TIFF with alpha that is neither grey nor RGB; save it as RGBA");
    if (type == CLAVE_BOOL)
        return read_as_rgba(reading, picture);
    if (reading->samples > 4)
        return FAIL(CLAVE_ERROR_FILE,
                    "is a TIFF of %d channels, and an image has at most 4; save it as .npy",
                    reading->samples);
    *picture = (Picture){reading->width, reading->height, reading->samples, reading->bits / 8u,
                         .type = type};
    picture->is_premultiplied = reading->extra == EXTRA_PREMULTIPLIED && reading->samples % 2 == 0;
    picture->is_negative = reading->photometric == PHOTOMETRIC_WHITE &&
                           reading->format == FORMAT_UNSIGNED && reading->bits <= 16;
    return read_samples(reading, picture);
}

/* Thumbnails and masks are no pages. */
static bool is_page(Tiff *tiff)
{
    uint32_t kind = 0;
    libtiff.GetField(tiff, TAG_KIND, &kind);
    return !(kind & REDUCED_OR_MASK);
}

static clave_status read_only_page(Reading *reading, Metadata *metadata, Picture *picture)
{
    int pages = 0;
    for (int i = 0; i < MAX_DIRECTORIES && (i == 0 || libtiff.ReadDirectory(reading->tiff)); i++) {
        if (is_page(reading->tiff) && pages++)
            return FAIL(
                CLAVE_ERROR_FILE,
                "is a TIFF of several pages; split it into a file for each, as tiffsplit does");
        if (is_page(reading->tiff))
            TRY(read_picture(reading, metadata, picture));
    }
    return pages ? CLAVE_OK
                 : FAIL(CLAVE_ERROR_FILE,
                        "is a camera raw image, or a TIFF with only a thumbnail; convert it first");
}

clave_status decode_tiff(const uint8_t *bytes, size_t size, Metadata *metadata, Picture *picture)
{
    Reading reading = {.file = {(uint8_t *)bytes, size}};
    reading.tiff = tiff_open(&reading.file, "r");
    if (!reading.tiff)
        return refuse_damage(&reading);
    clave_status status = read_only_page(&reading, metadata, picture);
    libtiff.Close(reading.tiff);
    return status;
}
