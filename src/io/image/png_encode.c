/* Deflate takes far longer than the formula that made a picture, and libpng gives it one thread. So
 * bands of rows are compressed apart, on all cores, as pieces of one stream. Bands do not depend on
 * the number of cores, so neither does the file.
 *
 * Each row is filtered by the one above, for zlib's fastest level. On photos that is
 * several times as fast as the default level, for files that are up to a fifth larger. */
#include "io/image/codec.h"

#include "core/error.h"
#include "core/system.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { BAND_BYTES = 512 << 10, FILTER_UP = 2, RAW_DEFLATE = -15, MEMORY_LEVEL = 8 };
/* A chunk is its length and type, its data, and a checksum. */
enum { CHUNK_HEAD = 8, CHUNK_FRAME = 12, FLUSH_BYTES = 16, OUTSIDE_BANDS = 512 };

typedef struct Band {
    size_t chunk_bytes; /* 0 until it is compressed */
    size_t filtered_bytes;
    uLong adler;
} Band;

typedef struct Writing {
    const Picture *picture;
    const Metadata *metadata;
    size_t band_rows, band_count;
    Band *bands;
    uint8_t *slots; /* room for each band's chunk */
    size_t slot_bytes;
    atomic_size_t next_band;
} Writing;

static void put_number(uint8_t *at, uint64_t number)
{
    for (int i = 0; i < 4; i++)
        at[i] = (uint8_t)(number >> (24 - 8 * i));
}

/* Frames data that lies in place already, and returns the bytes of the whole chunk. */
static size_t frame_chunk(uint8_t *chunk, const char type[4], size_t length)
{
    put_number(chunk, length);
    memcpy(chunk + 4, type, 4);
    put_number(chunk + CHUNK_HEAD + length, crc32(0, chunk + 4, (uInt)length + 4));
    return length + CHUNK_FRAME;
}

static void add_chunk(Encoded *file, const char type[4], const uint8_t *data, size_t length)
{
    memcpy(file->bytes + file->size + CHUNK_HEAD, data, length);
    file->size += frame_chunk(file->bytes + file->size, type, length);
}

/* ---- Bands ----------------------------------------------------------------------------------- */

static void filter_row(const Picture *picture, size_t y, uint8_t *restrict out)
{
    size_t bytes = picture_row_bytes(picture);
    const uint8_t *row = picture->pixels + y * bytes, *above = y ? row - bytes : NULL;
    *out++ = FILTER_UP;
    memcpy(out, row, bytes);
    for (size_t i = 0; above && i < bytes; i++)
        out[i] -= above[i];
    if (picture->sample_bytes == 1 || __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)
        return;
    for (size_t i = 0; i < bytes; i += 2) {
        uint8_t low = out[i];
        out[i] = out[i + 1];
        out[i + 1] = low;
    }
}

static void compress_band(Writing *writing, size_t index, z_stream *stream, uint8_t *filtered)
{
    const Picture *picture = writing->picture;
    Band *band = &writing->bands[index];
    size_t first = index * writing->band_rows;
    for (size_t y = first; y < first + writing->band_rows && y < picture->height; y++) {
        filter_row(picture, y, filtered + band->filtered_bytes);
        band->filtered_bytes += picture_row_bytes(picture) + 1;
    }
    band->adler = adler32(1, filtered, (uInt)band->filtered_bytes);

    uint8_t *chunk = writing->slots + index * writing->slot_bytes;
    deflateReset(stream);
    stream->next_in = filtered;
    stream->avail_in = (uInt)band->filtered_bytes;
    stream->next_out = chunk + CHUNK_HEAD;
    stream->avail_out = (uInt)(writing->slot_bytes - CHUNK_FRAME);
    bool is_last = index + 1 == writing->band_count;
    /* A flush ends on a whole byte, where the next band can start. */
    if (deflate(stream, is_last ? Z_FINISH : Z_SYNC_FLUSH) >= Z_OK && stream->avail_out > 0)
        band->chunk_bytes = frame_chunk(chunk, "IDAT", stream->total_out);
}

static void compress_bands(void *state, size_t thread)
{
    (void)thread;
    Writing *writing = state;
    z_stream stream = {0};
    uint8_t *filtered = malloc(writing->band_rows * (picture_row_bytes(writing->picture) + 1));
    if (filtered && deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, RAW_DEFLATE, MEMORY_LEVEL,
                                 Z_DEFAULT_STRATEGY) == Z_OK) {
        for (size_t index; (index = writing->next_band++) < writing->band_count;)
            compress_band(writing, index, &stream, filtered);
        deflateEnd(&stream);
    }
    free(filtered);
}

/* ---- The file -------------------------------------------------------------------------------- */

static void add_header(Encoded *file, const Picture *picture)
{
    static const uint8_t color_types[] = {0, 4, 2, 6};
    uint8_t header[13] = {
        [8] = (uint8_t)(8 * picture->sample_bytes), [9] = color_types[picture->channels - 1]};
    put_number(header, picture->width);
    put_number(header + 4, picture->height);
    file->size = strlen(PNG_SIGNATURE);
    memcpy(file->bytes, PNG_SIGNATURE, file->size);
    add_chunk(file, "IHDR", header, sizeof header);
}

static clave_status add_profile(Encoded *file, const Metadata *metadata)
{
    static const char head[] = "ICC profile\0"; /* its name, and the method of compression */
    uint8_t *chunk = file->bytes + file->size, *data = chunk + CHUNK_HEAD;
    uLong size = (uLong)metadata->profile_size, packed = compressBound(size);
    memcpy(data, head, sizeof head);
    if (compress2(data + sizeof head, &packed, metadata->profile, size, Z_BEST_SPEED) != Z_OK)
        return FAIL_NO_MEMORY();
    file->size += frame_chunk(chunk, "iCCP", sizeof head + packed);
    return CLAVE_OK;
}

static clave_status add_metadata(Encoded *file, const Metadata *metadata)
{
    for (ColorChunk i = 0; i < COLOR_CHUNKS; i++)
        if (metadata->has_chunk[i])
            add_chunk(file, color_chunk_kinds[i].name, metadata->chunks[i],
                      color_chunk_kinds[i].length);
    double x = round(metadata->resolution.x), y = round(metadata->resolution.y);
    if (fmin(x, y) >= 1 && fmax(x, y) <= INT32_MAX) {
        uint8_t density[9] = {[8] = !metadata->resolution.is_ratio};
        put_number(density, (uint64_t)x);
        put_number(density + 4, (uint64_t)y);
        add_chunk(file, "pHYs", density, sizeof density);
    }
    return metadata->profile_size ? add_profile(file, metadata) : CLAVE_OK;
}

/* The slots lie further on in the file's own memory, so each band moves back to its place. */
static clave_status assemble(const Writing *writing, Encoded *file)
{
    static const uint8_t zlib_header[] = {0x78, 0x01};
    add_header(file, writing->picture);
    TRY(add_metadata(file, writing->metadata));
    add_chunk(file, "IDAT", zlib_header, sizeof zlib_header);
    uLong adler = 1;
    for (size_t i = 0; i < writing->band_count; i++) {
        const Band *band = &writing->bands[i];
        if (!band->chunk_bytes)
            return FAIL_NO_MEMORY();
        memmove(file->bytes + file->size, writing->slots + i * writing->slot_bytes,
                band->chunk_bytes);
        file->size += band->chunk_bytes;
        adler = adler32_combine(adler, band->adler, (z_off_t)band->filtered_bytes);
    }
    uint8_t checksum[4];
    put_number(checksum, adler);
    add_chunk(file, "IDAT", checksum, sizeof checksum);
    add_chunk(file, "IEND", checksum, 0);
    return CLAVE_OK;
}

clave_status encode_png(const Picture *picture, const Metadata *metadata, int quality,
                        Encoded *encoded)
{
    (void)quality;
    size_t row_bytes = picture_row_bytes(picture) + 1;
    Writing writing = {picture, metadata, .band_rows = BAND_BYTES / row_bytes + 1};
    writing.band_count = (picture->height - 1) / writing.band_rows + 1;
    writing.slot_bytes = compressBound(writing.band_rows * row_bytes) + FLUSH_BYTES + CHUNK_FRAME;
    writing.bands = calloc(writing.band_count, sizeof *writing.bands);
    size_t outside = OUTSIDE_BANDS + compressBound((uLong)metadata->profile_size);
    encoded->bytes = malloc(outside + writing.band_count * writing.slot_bytes);
    if (!writing.bands || !encoded->bytes) {
        free(writing.bands);
        return FAIL_NO_MEMORY();
    }
    writing.slots = encoded->bytes + outside;
    size_t cores = system_processor_count();
    system_run_parallel(cores < writing.band_count ? cores : writing.band_count, compress_bands,
                        &writing);
    clave_status status = assemble(&writing, encoded);
    free(writing.bands);
    return status;
}
