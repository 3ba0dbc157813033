/* Runs of bytes, on the host or on the device. */
#ifndef CLAVE_LZ4_SPAN_H
#define CLAVE_LZ4_SPAN_H

#include "lz4/kernels.h"

/* It starts at `offset` in the buffer or, if that is NULL, in the host memory. */
typedef struct Span {
    Buffer *buffer;
    const uint8_t *host;
    uint64_t offset, size;
} Span;

static inline Span span_part(Span span, uint64_t start, uint64_t size)
{
    return (Span){span.buffer, span.host, span.offset + start, size};
}

clave_status span_read(Queue *queue, Span span, void *destination);
clave_status span_copy(Lz4Device device, Span span, Buffer *destination, uint64_t offset);

/* Lets the host look into a span, wherever it is. Starts as {span}; release it afterwards. */
typedef struct Window {
    Span span;
    uint8_t *copy;
    uint64_t start, size, capacity; /* of the copy */
} Window;

/* The bytes lie within the span, and last until the next call. No queued work may write them. */
clave_status window_look(Queue *queue, Window *window, uint64_t start, uint64_t size,
                         const uint8_t **out);
void window_release(Window *window);

/* Spans that own their buffers, to be joined. Starts as all zeros. */
typedef struct Pieces {
    Span *items;
    size_t count;
    uint64_t size;
} Pieces;

/* Takes over the piece's buffer, even on failure. Host memory is copied to the device. */
clave_status pieces_add(Lz4Device device, Pieces *pieces, Span piece);

/* The caller gets a buffer that starts with all the bytes. */
clave_status pieces_join(Lz4Device device, Pieces *pieces, Buffer **out);
void pieces_release(Queue *queue, Pieces *pieces);

#endif
