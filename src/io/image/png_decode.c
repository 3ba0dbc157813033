#include "io/image/codec.h"

#include "core/error.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

/* Deflate can do no better than this. */
enum { BEST_COMPRESSION = 1032 };

/* libpng fails by jumping, so all that changes lives here and not in the frame that it jumps to. */
typedef struct Reading {
    png_structp png;
    png_infop info;
    const uint8_t *bytes;
    size_t size, taken;
    Metadata *metadata;
    bool is_chunk_damaged, has_exif, lacks_memory;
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
    if (strstr(message, "CRC error"))
        ((Reading *)png_get_error_ptr(png))->is_chunk_damaged = true;
}

static void take_bytes(png_structp png, png_bytep destination, size_t count)
{
    Reading *reading = png_get_io_ptr(png);
    if (png_get_io_state(png) & PNG_IO_CHUNK_HDR)
        reading->is_chunk_damaged = false;
    if (count > reading->size - reading->taken)
        png_error(png, "the file is cut short");
    memcpy(destination, reading->bytes + reading->taken, count);
    reading->taken += count;
}

/* ---- Metadata, which does no harm if it is broken ---------------------------------------------
 */

/* Its size is known only once it has been expanded, so this tries ever more room. */
static void take_profile(Reading *reading, const uint8_t *data, size_t size)
{
    Metadata *metadata = reading->metadata;
    const uint8_t *name_end = memchr(data, 0, size);
    if (!name_end || name_end + 2 > data + size || metadata->profile)
        return;
    size_t head = (size_t)(name_end + 2 - data);
    int result = Z_BUF_ERROR;
    uLong length = 0;
    for (uLong room = 4 << 10; result == Z_BUF_ERROR && room < 2UL * LARGEST_PROFILE; room *= 2) {
        free(metadata->profile);
        metadata->profile = malloc(length = room);
        result = metadata->profile
                     ? uncompress(metadata->profile, &length, data + head, (uLong)(size - head))
                     : Z_MEM_ERROR;
    }
    reading->lacks_memory = result == Z_MEM_ERROR;
    metadata->profile_size = result == Z_OK && length <= LARGEST_PROFILE ? length : 0;
}

static void take_resolution(Metadata *metadata, const uint8_t data[9])
{
    Resolution given = {big_endian_at(data), big_endian_at(data + 4), data[8] != 1};
    if (given.x > 0 && given.y > 0 && !(given.is_ratio && metadata->resolution.x > 0))
        metadata->resolution = given;
}

static int take_chunk(png_structp png, png_unknown_chunkp chunk)
{
    enum { IS_TAKEN = 1, ANCILLARY_BIT = 0x20 };
    Reading *reading = png_get_user_chunk_ptr(png);
    Metadata *metadata = reading->metadata;
    const char *name = (const char *)chunk->name;
    if (!(*name & ANCILLARY_BIT))
        png_chunk_error(png, "unhandled critical chunk");
    if (reading->is_chunk_damaged || !chunk->size)
        return IS_TAKEN;
    if (strcmp(name, "eXIf") == 0 && !reading->has_exif) {
        reading->has_exif = true;
        metadata_take_exif(metadata, chunk->data, chunk->size);
    }
    if (strcmp(name, "iCCP") == 0)
        take_profile(reading, chunk->data, chunk->size);
    if (strcmp(name, "pHYs") == 0 && chunk->size == 9)
        take_resolution(metadata, chunk->data);
    for (ColorChunk i = 0; i < COLOR_CHUNKS; i++) {
        if (strcmp(name, color_chunk_kinds[i].name) == 0 &&
            chunk->size == color_chunk_kinds[i].length) {
            metadata->has_chunk[i] = true;
            memcpy(metadata->chunks[i], chunk->data, chunk->size);
        }
    }
    return IS_TAKEN;
}

/* ---- The picture ----------------------------------------------------------------------------- */

static clave_status read_header(Reading *reading)
{
    png_structp png = reading->png;
    png_set_read_fn(png, reading, take_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_chunk_malloc_max(png, reading->size);
    /* All but the chunks of the pixels come to take_chunk, as they are. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_read_user_chunk_fn(png, reading, take_chunk);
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

static clave_status read_picture(Reading *reading, Picture *picture)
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
    return reading->lacks_memory ? FAIL_NO_MEMORY() : CLAVE_OK;
}

static clave_status attempt(Reading *reading, Picture *picture)
{
    if (setjmp(png_jmpbuf(reading->png)))
        return CLAVE_ERROR_FILE;
    return read_picture(reading, picture);
}

clave_status decode_png(const uint8_t *bytes, size_t size, Metadata *metadata, Picture *picture)
{
    Reading reading = {.bytes = bytes, .size = size, .metadata = metadata};
    reading.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &reading, on_error, on_warning);
    reading.info = png_create_info_struct(reading.png);
    clave_status status = reading.info ? attempt(&reading, picture) : FAIL_NO_MEMORY();
    png_destroy_read_struct(&reading.png, &reading.info, NULL);
    return status;
}
