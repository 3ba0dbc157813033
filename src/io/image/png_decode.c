#include "io/image/codec.h"

#include "base/error.h"
#include "io/image/exif.h"

#include <png.h>
#include <string.h>

/* Deflate can do no better than this. */
enum { BEST_COMPRESSION = 1032 };

/* libpng fails by jumping, so all that changes lives here and not in the frame that it jumps to. */
typedef struct Reading {
    png_structp png;
    png_infop info;
    const uint8_t *bytes;
    size_t size, taken;
} Reading;

static void on_error(png_structp png, const char *message)
{
    error_format("is a damaged PNG: %s", message);
    png_longjmp(png, 1);
}

/* libpng would do without a damaged chunk of transparency, but the picture cannot. */
static void on_warning(png_structp png, const char *message)
{
    if (strcmp(message, "tRNS: CRC error") == 0)
        on_error(png, message);
}

static void take_bytes(png_structp png, png_bytep destination, size_t count)
{
    Reading *reading = png_get_io_ptr(png);
    if (count > reading->size - reading->taken)
        png_error(png, "the file is cut short");
    memcpy(destination, reading->bytes + reading->taken, count);
    reading->taken += count;
}

static clave_status read_header(Reading *reading)
{
    png_structp png = reading->png;
    png_set_read_fn(png, reading, take_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_chunk_malloc_max(png, reading->size);
    /* Gamma, profiles and comments are not even parsed. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, (png_const_bytep) "eXIf", 1);
    png_read_info(png, reading->info);

    size_t width = png_get_image_width(png, reading->info);
    size_t height = png_get_image_height(png, reading->info);
    TRY(picture_check_size(width, height));
    if ((uint64_t)png_get_rowbytes(png, reading->info) * height / BEST_COMPRESSION > reading->size)
        return FAIL(CLAVE_ERROR_FILE,
                    "is a damaged PNG: the file is cut short of its %zu x %zu pixels", width,
                    height);
    return CLAVE_OK;
}

static int find_orientation(const Reading *reading)
{
    png_unknown_chunkp chunks;
    int count = png_get_unknown_chunks(reading->png, reading->info, &chunks);
    return count ? exif_orientation(chunks[0].data, chunks[0].size) : 1;
}

static clave_status read_picture(Reading *reading, int *orientation, Picture *picture)
{
    png_structp png = reading->png;
    png_infop info = reading->info;
    TRY(read_header(reading));
    png_set_expand(png);
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
        png_set_swap(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    *picture = (Picture){png_get_image_width(png, info), png_get_image_height(png, info),
                         png_get_channels(png, info), png_get_bit_depth(png, info) / 8U};
    TRY(picture_allocate(picture));
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < picture->height; y++)
            png_read_row(png, picture->pixels + y * picture_row_bytes(picture), NULL);
    png_read_end(png, info);
    *orientation = find_orientation(reading);
    return CLAVE_OK;
}

static clave_status attempt(Reading *reading, int *orientation, Picture *picture)
{
    if (setjmp(png_jmpbuf(reading->png)))
        return CLAVE_ERROR_FILE;
    return read_picture(reading, orientation, picture);
}

clave_status decode_png(const uint8_t *bytes, size_t size, int *orientation, Picture *picture)
{
    Reading reading = {.bytes = bytes, .size = size};
    reading.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, on_error, on_warning);
    reading.info = png_create_info_struct(reading.png);
    clave_status status = reading.info ? attempt(&reading, orientation, picture) : FAIL_NO_MEMORY();
    png_destroy_read_struct(&reading.png, &reading.info, NULL);
    return status;
}
