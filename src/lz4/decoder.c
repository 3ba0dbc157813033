/* A block's size is known only once it is decoded. So each gets room for the most that it could
 * make, and where one made less, the blocks after it are moved up. */
#include "lz4/decoder.h"

#include "core/integer.h"
#include "lz4/format.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MAX_STEPS = 1 << 17, CHECKED_AT_ONCE = 16 << 20, SPARE_BYTES = 4 << 20 };

static clave_status add_step(Decoder *decoder, const WalkStep *step, Lz4Block block)
{
    if (decoder->count == decoder->capacity) {
        size_t capacity = decoder->capacity ? 4 * decoder->capacity : 512;
        WalkStep *steps = realloc(decoder->steps, capacity * sizeof *steps);
        if (steps)
            decoder->steps = steps;
        Lz4Block *blocks = steps ? realloc(decoder->blocks, capacity * sizeof *blocks) : NULL;
        if (!blocks)
            return FAIL_NO_MEMORY();
        decoder->blocks = blocks;
        decoder->capacity = capacity;
    }
    decoder->steps[decoder->count] = *step;
    decoder->blocks[decoder->count++] = block;
    return CLAVE_OK;
}

static Lz4Block block_of(const WalkStep *step, uint64_t to)
{
    if (step->kind == STEP_END)
        return (Lz4Block){.to = to, .flags = BLOCK_IS_STORED};
    int64_t most = min_i64(step->frame.largest_block, MAX_EXPANSION * (int64_t)step->size);
    return (Lz4Block){0, to, step->size, step->is_stored ? step->size : (uint32_t)most,
                      (step->is_stored ? BLOCK_IS_STORED : 0) |
                          (step->frame.flags & FRAME_CHECKS_BLOCKS ? BLOCK_HAS_CHECKSUM : 0)};
}

/* A step that fails waits for a batch of its own, so that faults are met in the input's order. */
static clave_status gather_batch(Decoder *decoder, uint64_t wanted, bool *is_walked)
{
    Walker *walker = &decoder->walker;
    int64_t limit = min_i64((int64_t)wanted, (int64_t)lz4_batch_room(walker->executor));
    decoder->count = 0;
    for (uint64_t room = 0; decoder->count < MAX_STEPS;) {
        FramePosition before = walker->position;
        WalkStep step;
        clave_status status = walker_step(walker, &step);
        *is_walked = status == CLAVE_OK && step.kind == STEP_WAIT;
        if (*is_walked)
            break;
        Lz4Block block = block_of(&step, room);
        room += block.room;
        bool is_serial = frame_is_serial(&step.frame);
        if (decoder->count &&
            (status != CLAVE_OK || is_serial != frame_is_serial(&decoder->steps->frame) ||
             max_i64((int64_t)room, (int64_t)(step.place - decoder->steps->place)) >
                 (is_serial ? SERIAL_BATCH : limit))) {
            walker->position = before;
            break;
        }
        TRY(status);
        TRY(add_step(decoder, &step, block));
    }
    return CLAVE_OK;
}

static clave_status decode_on_host(Decoder *decoder, ByteRange *piece)
{
    TRY(serial_begin_batch(&decoder->serial));
    for (size_t i = 0; i < decoder->count; i++)
        if (decoder->steps[i].kind == STEP_BLOCK)
            TRY(serial_decode(&decoder->serial, &decoder->walker, &decoder->steps[i],
                              decoder->blocks[i].room, &decoder->blocks[i].result));
    *piece = serial_content(&decoder->serial);
    return CLAVE_OK;
}

static clave_status report_fault(WalkStep step, const Lz4Block *block)
{
    static const char *const causes[] = {
        [BLOCK_FAULT_CUT] = ": a sequence runs past its end",
        [BLOCK_FAULT_OFFSET] = ", or was made with a dictionary: a match reaches outside it",
        [BLOCK_FAULT_OVERFLOW] = ": it expands to more than its frame allows",
        [BLOCK_FAULT_CHECKSUM] = ": its checksum does not match"};
    step.place += block->fault == BLOCK_FAULT_CHECKSUM ? 0 : block->result;
    return FAIL_AT(&step, "the block is damaged%s", causes[block->fault]);
}

/* Leaves the piece with its blocks side by side, in a buffer that is little larger. */
static clave_status close_gaps(Decoder *decoder, ByteRange *piece)
{
    uint64_t room = piece->size;
    bool has_gaps = false;
    piece->size = 0;
    for (size_t i = 0; i < decoder->count; i++) {
        Lz4Block *block = &decoder->blocks[i];
        if (block->fault)
            return report_fault(decoder->steps[i], block);
        has_gaps |= block->result && block->to != piece->size;
        *block = (Lz4Block){block->to, piece->size, block->result, .result = block->result};
        piece->size += block->result;
    }
    if (!has_gaps && room - piece->size < SPARE_BYTES)
        return CLAVE_OK;
    Executor *executor = decoder->walker.executor;
    Buffer *spread = piece->buffer, *closed;
    TRY(buffer_acquire(executor, piece->size, &closed));
    piece->buffer = closed;
    clave_status status = lz4_launch((Lz4Device){executor}, decoder->blocks, decoder->count,
                                     &(Lz4Launch){"move_blocks", {spread, closed}}, 1);
    buffer_release(spread);
    return status;
}

static uint64_t batch_room(const Decoder *decoder)
{
    const Lz4Block *last = &decoder->blocks[decoder->count - 1];
    return last->to + last->room;
}

/* `input` is on the device, and begins at the first step. */
static clave_status start_blocks(Decoder *decoder, ByteRange input)
{
    Executor *executor = decoder->walker.executor;
    for (size_t i = 0; i < decoder->count; i++)
        decoder->blocks[i].from = input.offset + decoder->steps[i].place - decoder->steps->place;
    TRY(buffer_acquire(executor, batch_room(decoder), &decoder->output));
    Lz4Launch usual[] = {{"decompress_blocks", {input.buffer, decoder->output}},
                         {"verify_blocks", {input.buffer}, TAKER_ITEM}};
    Lz4Launch large[] = {{"decompress_large_blocks", {input.buffer, decoder->output}, TAKER_GROUP},
                         {"verify_large_blocks", {input.buffer}, TAKER_GROUP}};
    bool are_large = lz4_needs_groups(executor, decoder->blocks, decoder->count);
    return lz4_start((Lz4Device){executor}, decoder->blocks, decoder->count,
                     are_large ? large : usual, COUNT_OF(usual), &decoder->table);
}

static clave_status start_on_device(Decoder *decoder)
{
    const Walker *walker = &decoder->walker;
    const WalkStep *first = decoder->steps, *last = first + decoder->count - 1;
    bool ends_checked = decoder->blocks[decoder->count - 1].flags & BLOCK_HAS_CHECKSUM;
    ByteRange input =
        byte_range_part(walker->input.range, first->place - walker->origin,
                        last->place + last->size + (ends_checked ? WORD_BYTES : 0) - first->place);
    if (input.buffer)
        return start_blocks(decoder, input);
    Buffer *uploaded;
    TRY(buffer_acquire(walker->executor, input.size, &uploaded));
    clave_status status = byte_range_copy((Lz4Device){walker->executor}, input, uploaded, 0);
    if (status == CLAVE_OK)
        status = start_blocks(decoder, (ByteRange){uploaded, .size = input.size});
    buffer_release(uploaded);
    return status;
}

static clave_status finish_on_device(Decoder *decoder, ByteRange *piece)
{
    *piece = (ByteRange){decoder->output, .size = batch_room(decoder)};
    decoder->output = NULL;
    TRY(lz4_collect(decoder->table, decoder->blocks, decoder->count));
    return close_gaps(decoder, piece);
}

static clave_status check_end(const Decoder *decoder, const WalkStep *step)
{
    if (step->frame.flags & FRAME_HAS_SIZE && step->frame.content_size != decoder->content_size)
        return FAIL_AT(step, "the header promises %" PRIu64 " bytes, but the frame holds %" PRIu64,
                       step->frame.content_size, decoder->content_size);
    if (step->frame.flags & FRAME_CHECKS_CONTENT &&
        step->content_checksum != checksum_end(&decoder->checksum))
        return FAIL_AT(step, "the frame is damaged: the checksum of its content does not match");
    return CLAVE_OK;
}

/* Looks well ahead, since a large transfer is much faster than many small ones. */
static clave_status add_to_checksum(Decoder *decoder, Window *content, uint64_t at, uint32_t size)
{
    Executor *executor = decoder->walker.executor;
    const uint8_t *bytes;
    if (at + size > content->start + content->size) {
        TRY(executor_finish(executor));
        TRY(window_look(content, at,
                        (uint64_t)min_i64(CHECKED_AT_ONCE, (int64_t)(content->range.size - at)),
                        &bytes));
    }
    TRY(window_look(content, at, size, &bytes));
    checksum_add(&decoder->checksum, bytes, size);
    return CLAVE_OK;
}

static clave_status check_content(Decoder *decoder, Window *content)
{
    for (uint64_t i = 0, at = 0; i < decoder->count; at += decoder->blocks[i++].result) {
        const WalkStep *step = &decoder->steps[i];
        if (decoder->content_size == 0)
            decoder->checksum = checksum_begin();
        decoder->content_size += decoder->blocks[i].result;
        if (step->kind == STEP_END) {
            TRY(check_end(decoder, step));
            decoder->content_size = 0;
        } else if (step->frame.flags & FRAME_CHECKS_CONTENT) {
            TRY(add_to_checksum(decoder, content, at, decoder->blocks[i].result));
        }
    }
    return CLAVE_OK;
}

static void drop_batch(Decoder *decoder)
{
    buffer_release(decoder->table);
    buffer_release(decoder->output);
    decoder->table = decoder->output = NULL;
    decoder->count = 0;
}

clave_status decoder_start(Decoder *decoder, uint64_t wanted, bool *needs_input)
{
    FramePosition before = decoder->walker.position;
    bool is_walked = false;
    clave_status status = gather_batch(decoder, wanted, &is_walked);
    bool is_serial = decoder->count && frame_is_serial(&decoder->steps->frame);
    if (status == CLAVE_OK && decoder->count && !is_serial)
        status = start_on_device(decoder);
    *needs_input = !is_walked || is_serial;
    if (status != CLAVE_OK) {
        decoder->walker.position = before;
        drop_batch(decoder);
    }
    return status;
}

clave_status decoder_finish(Decoder *decoder, ByteRange *piece)
{
    *piece = (ByteRange){0};
    if (decoder->count == 0)
        return CLAVE_OK;
    clave_status status = frame_is_serial(&decoder->steps->frame)
                              ? decode_on_host(decoder, piece)
                              : finish_on_device(decoder, piece);
    Window content = {*piece};
    if (status == CLAVE_OK)
        status = check_content(decoder, &content);
    window_release(&content);
    drop_batch(decoder);
    return status;
}

clave_status decoder_next(Decoder *decoder, uint64_t wanted, ByteRange *piece, bool *has_more)
{
    *piece = (ByteRange){0};
    bool needs_input;
    TRY(decoder_start(decoder, wanted, &needs_input));
    *has_more = decoder->count > 0;
    return decoder_finish(decoder, piece);
}

void decoder_release(Decoder *decoder)
{
    drop_batch(decoder);
    walker_release(&decoder->walker);
    free(decoder->serial.memory);
    free(decoder->steps);
    free(decoder->blocks);
}
