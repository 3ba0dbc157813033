/* Blocks are compressed into slots, and once their sizes are known, packed into the frame. */
#include "ops/lz4/encoder.h"

#include "base/error.h"
#include "base/integer.h"
#include "opencl/transfer.h"
#include "ops/lz4/checksum.h"
#include "ops/lz4/format.h"

#include <stdlib.h>

/* A slot has room for a CPU's copies to overshoot. */
enum { SLOT_BYTES = (GROWN_SIZE(SMALLEST_BLOCK) + 255) / 128 * 128, BLOCK_WORDS = 2 * WORD_BYTES };

uint64_t lz4_encoder_batch(const Queue *queue, uint64_t wanted)
{
    int64_t blocks = lesser(divide_up((int64_t)wanted, SMALLEST_BLOCK),
                            (int64_t)lz4_batch_room(queue) / (SLOT_BYTES + SLOT_BYTES / 4));
    return (uint64_t)greater(blocks, 1) * SMALLEST_BLOCK;
}

uint64_t lz4_frame_bound(uint64_t content_size)
{
    uint64_t blocks = content_size / SMALLEST_BLOCK + (content_size % SMALLEST_BLOCK > 0);
    uint64_t framing = SIZED_HEADER + blocks * BLOCK_WORDS + WORD_BYTES;
    return content_size > UINT64_MAX - framing ? UINT64_MAX : content_size + framing;
}

static size_t write_header(uint8_t header[SIZED_HEADER], int64_t content_size)
{
    size_t size = 0;
    for (int shift = 0; shift < 32; shift += 8)
        header[size++] = (uint8_t)(FRAME_MAGIC >> shift);
    header[size++] = FRAME_VERSION | FRAME_IS_INDEPENDENT | FRAME_CHECKS_BLOCKS |
                     (content_size < 0 ? 0 : FRAME_HAS_SIZE);
    header[size++] = SMALLEST_BLOCK_CODE << 4;
    for (int shift = 0; content_size >= 0 && shift < 64; shift += 8)
        header[size++] = (uint8_t)(content_size >> shift);
    header[size] = (uint8_t)(checksum_of(header + WORD_BYTES, size - WORD_BYTES) >> 8);
    return size + 1;
}

/* Turns compressed blocks into moves to their places after `at`, and returns where they end. */
static uint64_t place_blocks(Lz4Block *blocks, size_t count, uint64_t at)
{
    for (Lz4Block *block = blocks; block < blocks + count; block++) {
        *block = block->result < block->size ? (Lz4Block){block->to, at + WORD_BYTES, block->result}
                                             : (Lz4Block){block->from, at + WORD_BYTES, block->size,
                                                          .flags = BLOCK_IS_STORED};
        at += block->size + BLOCK_WORDS;
    }
    return at;
}

static clave_status encode(Queue *queue, Span content, FramePart part, Lz4Block *blocks,
                           size_t count, Buffer *slots, Span *piece)
{
    Lz4Device device = {queue, .compresses = true};
    for (uint64_t i = 0, done = 0; i < count; i++, done += SMALLEST_BLOCK)
        blocks[i] = (Lz4Block){content.offset + done, i * SLOT_BYTES,
                               (uint32_t)lesser((int64_t)(content.size - done), SMALLEST_BLOCK)};
    TRY(lz4_launch(device, blocks, count, &(Lz4Launch){"compress_blocks", {content.buffer, slots}},
                   1, true));
    uint8_t header[SIZED_HEADER], end_mark[WORD_BYTES] = {0};
    size_t header_size = part.begins ? write_header(header, part.content_size) : 0;
    uint64_t end = place_blocks(blocks, count, header_size);
    piece->size = end + (part.ends ? WORD_BYTES : 0);
    TRY(buffer_acquire(queue, piece->size, &piece->buffer));
    TRY(transfer_upload(queue, piece->buffer, 0, header, header_size));
    TRY(transfer_upload(queue, piece->buffer, end, end_mark, piece->size - end));
    Lz4Launch packing[] = {{"pack_blocks", {content.buffer, slots, piece->buffer}},
                           {"seal_blocks", {piece->buffer}, .is_serial_a_block = true}};
    return lz4_launch(device, blocks, count, packing, COUNT_OF(packing), false);
}

clave_status lz4_encode(Queue *queue, Span content, FramePart part, Span *piece)
{
    *piece = (Span){0};
    size_t count = (size_t)divide_up((int64_t)content.size, SMALLEST_BLOCK);
    Buffer *slots;
    TRY(buffer_acquire(queue, count * SLOT_BYTES, &slots));
    Lz4Block *blocks = calloc(count + 1, sizeof *blocks);
    clave_status status =
        blocks ? encode(queue, content, part, blocks, count, slots, piece) : FAIL_NO_MEMORY();
    free(blocks);
    buffer_release(queue, slots);
    return status;
}
