/* Blocks are compressed into slots, and once their sizes are known, packed into the frame. */
#include "lz4/encoder.h"

#include "backend/transfer.h"
#include "core/error.h"
#include "core/integer.h"
#include "lz4/checksum.h"
#include "lz4/format.h"

#include <stdlib.h>

/* A slot has room for a CPU's copies to overshoot. */
enum { SLOT_BYTES = (GROWN_SIZE(SMALLEST_BLOCK) + 255) / 128 * 128, BLOCK_WORDS = 2 * WORD_BYTES };

uint64_t lz4_encoder_batch(const Executor *executor, uint64_t wanted)
{
    int64_t blocks = min_i64(divide_up((int64_t)wanted, SMALLEST_BLOCK),
                             (int64_t)lz4_batch_room(executor) / (SLOT_BYTES + SLOT_BYTES / 4));
    return (uint64_t)max_i64(blocks, 1) * SMALLEST_BLOCK;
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

clave_status encoding_start(Executor *executor, Encoding *encoding, ByteRange content,
                            FramePart part)
{
    size_t count = (size_t)divide_up((int64_t)content.size, SMALLEST_BLOCK);
    Lz4Block *blocks = calloc(count + 1, sizeof *blocks);
    if (!blocks)
        return FAIL_NO_MEMORY();
    *encoding = (Encoding){content, part, blocks, count};
    for (uint64_t i = 0, done = 0; i < count; i++, done += SMALLEST_BLOCK)
        blocks[i] = (Lz4Block){content.offset + done, i * SLOT_BYTES,
                               (uint32_t)min_i64((int64_t)(content.size - done), SMALLEST_BLOCK)};
    TRY(buffer_acquire(executor, count * SLOT_BYTES, &encoding->slots));
    Lz4Launch launch = {"compress_blocks", {content.buffer, encoding->slots}};
    return lz4_start((Lz4Device){executor, .compresses = true}, blocks, count, &launch, 1,
                     &encoding->table);
}

static clave_status pack(Executor *executor, const Encoding *encoding, ByteRange *piece)
{
    FramePart part = encoding->part;
    TRY(lz4_collect(encoding->table, encoding->blocks, encoding->count));
    uint8_t header[SIZED_HEADER], end_mark[WORD_BYTES] = {0};
    size_t header_size = part.begins ? write_header(header, part.content_size) : 0;
    uint64_t end = place_blocks(encoding->blocks, encoding->count, header_size);
    piece->size = end + (part.ends ? WORD_BYTES : 0);
    TRY(buffer_acquire(executor, piece->size, &piece->buffer));
    TRY(transfer_upload(piece->buffer, 0, header, header_size));
    TRY(transfer_upload(piece->buffer, end, end_mark, piece->size - end));
    Lz4Launch packing[] = {
        {"pack_blocks", {encoding->content.buffer, encoding->slots, piece->buffer}},
        {"seal_blocks", {piece->buffer}, TAKER_ITEM}};
    return lz4_launch((Lz4Device){executor, .compresses = true}, encoding->blocks, encoding->count,
                      packing, COUNT_OF(packing));
}

clave_status encoding_finish(Executor *executor, Encoding *encoding, ByteRange *piece)
{
    *piece = (ByteRange){0};
    clave_status status = pack(executor, encoding, piece);
    encoding_release(encoding);
    return status;
}

void encoding_release(Encoding *encoding)
{
    free(encoding->blocks);
    buffer_release(encoding->slots);
    buffer_release(encoding->table);
    *encoding = (Encoding){0};
}

clave_status lz4_encode(Executor *executor, ByteRange content, FramePart part, ByteRange *piece)
{
    *piece = (ByteRange){0};
    Encoding encoding = {0};
    clave_status status = encoding_start(executor, &encoding, content, part);
    if (status == CLAVE_OK)
        return encoding_finish(executor, &encoding, piece);
    encoding_release(&encoding);
    return status;
}
