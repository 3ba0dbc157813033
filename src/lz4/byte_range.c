#include "lz4/byte_range.h"

#include "backend/transfer.h"
#include "core/error.h"
#include "core/integer.h"

#include <stdlib.h>
#include <string.h>

enum { MOVED_AT_ONCE = 1 << 16, SMALLEST_WINDOW = 1 << 15 };

clave_status byte_range_read(ByteRange range, void *destination)
{
    if (range.buffer)
        return transfer_download(range.buffer, range.offset, destination, range.size);
    if (range.host)
        memcpy(destination, range.host + range.offset, range.size);
    return CLAVE_OK;
}

clave_status byte_range_copy(Lz4Device device, ByteRange range, Buffer *destination,
                             uint64_t offset)
{
    if (range.size == 0)
        return CLAVE_OK;
    if (!range.buffer)
        return transfer_upload(destination, offset, range.host + range.offset, range.size);
    if (range.buffer->executor != device.executor)
        return destination->host ? byte_range_read(range, destination->host + offset)
                                 : transfer_upload(destination, offset,
                                                   range.buffer->host + range.offset, range.size);
    size_t count = (size_t)divide_up((int64_t)range.size, MOVED_AT_ONCE);
    Lz4Block *blocks = calloc(count, sizeof *blocks);
    if (!blocks)
        return FAIL_NO_MEMORY();
    for (uint64_t i = 0, done = 0; i < count; i++, done += MOVED_AT_ONCE)
        blocks[i] = (Lz4Block){range.offset + done, offset + done,
                               (uint32_t)min_i64((int64_t)(range.size - done), MOVED_AT_ONCE)};
    Lz4Launch move = {"move_blocks", {range.buffer, destination}};
    clave_status status = lz4_launch(device, blocks, count, &move, 1);
    free(blocks);
    return status;
}

static clave_status fill_window(Window *window, uint64_t start, uint64_t size)
{
    window->size = 0;
    if (window->capacity < size) {
        free(window->copy);
        window->copy = malloc(size);
        window->capacity = window->copy ? size : 0;
    }
    if (!window->copy)
        return FAIL_NO_MEMORY();
    TRY(byte_range_read(byte_range_part(window->range, start, size), window->copy));
    window->start = start;
    window->size = size;
    return CLAVE_OK;
}

clave_status window_look(Window *window, uint64_t start, uint64_t size, const uint8_t **out)
{
    ByteRange range = window->range;
    const uint8_t *host = range.buffer ? (const uint8_t *)range.buffer->host : range.host;
    if (host || size == 0) {
        *out = host ? host + range.offset + start : (const uint8_t *)"";
        return CLAVE_OK;
    }
    uint64_t wanted =
        (uint64_t)min_i64(max_i64((int64_t)size, SMALLEST_WINDOW), (int64_t)(range.size - start));
    if (start < window->start || start + size > window->start + window->size)
        TRY(fill_window(window, start, wanted));
    *out = window->copy + (start - window->start);
    return CLAVE_OK;
}

void window_release(Window *window)
{
    free(window->copy);
}

clave_status pieces_add(Lz4Device device, Pieces *pieces, ByteRange piece)
{
    ByteRange *items = realloc(pieces->items, (pieces->count + 1) * sizeof *items);
    if (!items) {
        buffer_release(piece.buffer);
        return FAIL_NO_MEMORY();
    }
    pieces->items = items;
    pieces->size += piece.size;
    ByteRange *added = &items[pieces->count++];
    *added = (ByteRange){piece.buffer, .size = piece.size};
    if (piece.buffer)
        return CLAVE_OK;
    TRY(buffer_acquire(device.executor, piece.size, &added->buffer));
    return byte_range_copy(device, piece, added->buffer, 0);
}

clave_status pieces_join(Lz4Device device, Pieces *pieces, Buffer **out)
{
    if (pieces->count == 1) {
        *out = pieces->items[0].buffer;
        pieces->count = 0;
        return CLAVE_OK;
    }
    TRY(buffer_acquire(device.executor, pieces->size, out));
    clave_status status = CLAVE_OK;
    for (uint64_t i = 0, at = 0; i < pieces->count && status == CLAVE_OK; i++) {
        status = byte_range_copy(device, pieces->items[i], *out, at);
        at += pieces->items[i].size;
    }
    if (status != CLAVE_OK)
        buffer_release(*out);
    return status;
}

void pieces_release(Pieces *pieces)
{
    for (size_t i = 0; i < pieces->count; i++)
        buffer_release(pieces->items[i].buffer);
    free(pieces->items);
}
