/* Runs of bytes, on the host or on the device. */
#ifndef CLAVE_LZ4_BYTE_RANGE_H
#define CLAVE_LZ4_BYTE_RANGE_H

#include "lz4/kernels.h"

/* It starts at `offset` in the buffer or, if that is NULL, in the host memory. */
typedef struct ByteRange {
    Buffer *buffer;
    const uint8_t *host;
    uint64_t offset, size;
} ByteRange;

static inline ByteRange byte_range_part(ByteRange range, uint64_t start, uint64_t size)
{
    return (ByteRange){range.buffer, range.host, range.offset + start, size};
}

clave_status byte_range_read(ByteRange range, void *destination);
clave_status byte_range_copy(Lz4Device device, ByteRange range, Buffer *destination,
                             uint64_t offset);

/* Lets the host look into a range, wherever it is. Starts as {range}; release it afterwards. */
typedef struct Window {
    ByteRange range;
    uint8_t *copy;
    uint64_t start, size, capacity; /* of the copy */
} Window;

/* The bytes lie within the range, and last until the next call. No queued work may write them. */
clave_status window_look(Window *window, uint64_t start, uint64_t size, const uint8_t **out);
void window_release(Window *window);

/* Ranges that own their buffers, to be joined. Starts as all zeros. */
typedef struct Pieces {
    ByteRange *items;
    size_t count;
    uint64_t size;
} Pieces;

/* Takes over the piece's buffer, even on failure. Host memory is copied to the device. */
clave_status pieces_add(Lz4Device device, Pieces *pieces, ByteRange piece);

/* The caller gets a buffer that starts with all the bytes. */
clave_status pieces_join(Lz4Device device, Pieces *pieces, Buffer **out);
void pieces_release(Pieces *pieces);

#endif
