#include "lz4/span.h"

#include "backend/opencl/transfer.h"
#include "core/error.h"
#include "core/integer.h"

#include <stdlib.h>
#include <string.h>

enum { MOVED_AT_ONCE = 1 << 16, SMALLEST_WINDOW = 1 << 15 };

clave_status span_read(Queue *queue, Span span, void *destination)
{
    if (span.buffer)
        return transfer_download(queue, span.buffer, span.offset, destination, span.size);
    if (span.host)
        memcpy(destination, span.host + span.offset, span.size);
    return CLAVE_OK;
}

clave_status span_copy(Lz4Device device, Span span, Buffer *destination, uint64_t offset)
{
    if (span.size == 0)
        return CLAVE_OK;
    if (!span.buffer)
        return transfer_upload(device.queue, destination, offset, span.host + span.offset,
                               span.size);
    size_t count = (size_t)divide_up((int64_t)span.size, MOVED_AT_ONCE);
    Lz4Block *blocks = calloc(count, sizeof *blocks);
    if (!blocks)
        return FAIL_NO_MEMORY();
    for (uint64_t i = 0, done = 0; i < count; i++, done += MOVED_AT_ONCE)
        blocks[i] = (Lz4Block){span.offset + done, offset + done,
                               (uint32_t)lesser((int64_t)(span.size - done), MOVED_AT_ONCE)};
    Lz4Launch move = {"move_blocks", {span.buffer, destination}};
    clave_status status = lz4_launch(device, blocks, count, &move, 1);
    free(blocks);
    return status;
}

static clave_status fill_window(Queue *queue, Window *window, uint64_t start, uint64_t size)
{
    window->size = 0;
    if (window->capacity < size) {
        free(window->copy);
        window->copy = malloc(size);
        window->capacity = window->copy ? size : 0;
    }
    if (!window->copy)
        return FAIL_NO_MEMORY();
    TRY(span_read(queue, span_part(window->span, start, size), window->copy));
    window->start = start;
    window->size = size;
    return CLAVE_OK;
}

clave_status window_look(Queue *queue, Window *window, uint64_t start, uint64_t size,
                         const uint8_t **out)
{
    Span span = window->span;
    const uint8_t *host = span.buffer ? (const uint8_t *)span.buffer->host : span.host;
    if (host || size == 0) {
        *out = host ? host + span.offset + start : (const uint8_t *)"";
        return CLAVE_OK;
    }
    uint64_t wanted =
        (uint64_t)lesser(greater((int64_t)size, SMALLEST_WINDOW), (int64_t)(span.size - start));
    if (start < window->start || start + size > window->start + window->size)
        TRY(fill_window(queue, window, start, wanted));
    *out = window->copy + (start - window->start);
    return CLAVE_OK;
}

void window_release(Window *window)
{
    free(window->copy);
}

clave_status pieces_add(Lz4Device device, Pieces *pieces, Span piece)
{
    Span *items = realloc(pieces->items, (pieces->count + 1) * sizeof *items);
    if (!items) {
        buffer_release(device.queue, piece.buffer);
        return FAIL_NO_MEMORY();
    }
    pieces->items = items;
    pieces->size += piece.size;
    Span *added = &items[pieces->count++];
    *added = (Span){piece.buffer, .size = piece.size};
    if (piece.buffer)
        return CLAVE_OK;
    TRY(buffer_acquire(device.queue, piece.size, &added->buffer));
    return span_copy(device, piece, added->buffer, 0);
}

clave_status pieces_join(Lz4Device device, Pieces *pieces, Buffer **out)
{
    if (pieces->count == 1) {
        *out = pieces->items[0].buffer;
        pieces->count = 0;
        return CLAVE_OK;
    }
    TRY(buffer_acquire(device.queue, pieces->size, out));
    clave_status status = CLAVE_OK;
    for (uint64_t i = 0, at = 0; i < pieces->count && status == CLAVE_OK; i++) {
        status = span_copy(device, pieces->items[i], *out, at);
        at += pieces->items[i].size;
    }
    if (status != CLAVE_OK)
        buffer_release(device.queue, *out);
    return status;
}

void pieces_release(Queue *queue, Pieces *pieces)
{
    for (size_t i = 0; i < pieces->count; i++)
        buffer_release(queue, pieces->items[i].buffer);
    free(pieces->items);
}
