#include "lz4/walker.h"

#include "lz4/checksum.h"
#include "lz4/format.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Beside the library's statuses: the input at hand ends too soon. */
enum { STARVED = -1 };

void step_locate_error(const WalkStep *step)
{
    char block[32] = "";
    if (step->block)
        snprintf(block, sizeof block, ", block %" PRIu64, step->block);
    error_format("frame %" PRIu64 "%s, byte %" PRIu64 ": %s", step->frame.number, block,
                 step->place, clave_last_error());
}

static uint64_t end_of_input(const Walker *walker)
{
    return walker->origin + walker->input.range.size;
}

clave_status walker_look(Walker *walker, uint64_t place, uint64_t size, const uint8_t **out)
{
    if (place + size > end_of_input(walker))
        return STARVED;
    return window_look(&walker->input, place - walker->origin, size, out);
}

static clave_status read_word(Walker *walker, uint64_t place, uint32_t *word)
{
    if (guesses_find(&walker->guesses, place - walker->origin, word))
        return CLAVE_OK;
    const uint8_t *bytes;
    TRY(walker_look(walker, place, WORD_BYTES, &bytes));
    *word = little_word(bytes);
    return CLAVE_OK;
}

static uint32_t block_overhead(const Frame *frame)
{
    return frame->flags & FRAME_CHECKS_BLOCKS ? 2 * WORD_BYTES : WORD_BYTES;
}

/* Fills in the step's frame, and gives the size of the header. */
static clave_status read_descriptor(Walker *walker, WalkStep *step, uint64_t *size)
{
    const uint8_t *header;
    TRY(walker_look(walker, step->place, SHORTEST_HEADER, &header));
    uint8_t flags = header[4], code = header[5] >> 4;
    if ((flags & FRAME_VERSION_BITS) != FRAME_VERSION)
        return FAIL_AT(step, "the frame has version %d, and only 1 is known", flags >> 6);
    *size = (flags & FRAME_HAS_SIZE ? SIZED_HEADER : SHORTEST_HEADER) +
            (flags & FRAME_HAS_DICTIONARY ? WORD_BYTES : 0);
    TRY(walker_look(walker, step->place, *size, &header));
    if (header[*size - 1] != (uint8_t)(checksum_of(header + 4, *size - 5) >> 8))
        return FAIL_AT(step, "the header is damaged: its checksum does not match");
    if (flags & FRAME_RESERVED || header[5] & 0x8F || code < SMALLEST_BLOCK_CODE)
        return FAIL_AT(step, "the header has a reserved flag or block size");
    if (flags & FRAME_HAS_DICTIONARY)
        return FAIL_AT(step, "the frame needs dictionary %" PRIu32 "; use lz4 -d -D DICTIONARY",
                       little_word(header + *size - 5));
    step->frame.flags = flags;
    step->frame.largest_block = SMALLEST_BLOCK << 2 * (code - SMALLEST_BLOCK_CODE);
    if (flags & FRAME_HAS_SIZE)
        step->frame.content_size = little_word(header + 6) | (uint64_t)little_word(header + 10)
                                                                 << 32;
    return CLAVE_OK;
}

static clave_status enter_frame(Walker *walker, WalkStep *step)
{
    *step =
        (WalkStep){.frame = {walker->position.frame.number + 1}, .place = walker->position.place};
    uint32_t magic, skipped;
    uint64_t size = WORD_BYTES;
    TRY(read_word(walker, step->place, &magic));
    if (magic == FRAME_MAGIC) {
        TRY(read_descriptor(walker, step, &size));
        TRY(guesses_make(walker->executor, &walker->guesses, walker->input.range,
                         step->place + size - walker->origin, step->frame.largest_block,
                         block_overhead(&step->frame)));
    } else if (magic == LEGACY_MAGIC) {
        step->frame.is_legacy = true;
        step->frame.largest_block = LEGACY_BLOCK;
    } else if (magic >> 4 == SKIPPABLE_MAGIC >> 4) {
        TRY(read_word(walker, step->place + WORD_BYTES, &skipped));
        size += WORD_BYTES + (uint64_t)skipped;
    } else {
        return FAIL_AT(step, "%s",
                       step->place ? "what follows the last frame is not LZ4 data"
                                   : "this is not LZ4 data");
    }
    walker->position =
        (FramePosition){step->frame, step->frame.largest_block > 0, 0, step->place + size};
    return CLAVE_OK;
}

static clave_status leave_frame(Walker *walker, WalkStep *step, uint64_t mark_size)
{
    step->block = 0;
    if (step->frame.flags & FRAME_CHECKS_CONTENT) {
        TRY(read_word(walker, step->place + mark_size, &step->content_checksum));
        mark_size += WORD_BYTES;
    }
    step->kind = STEP_END;
    walker->position.is_in_frame = false;
    walker->position.place += mark_size;
    return CLAVE_OK;
}

static clave_status find_block(Walker *walker, WalkStep *step)
{
    FramePosition *position = &walker->position;
    const Frame *frame = &position->frame;
    *step = (WalkStep){.frame = *frame, .block = position->blocks + 1, .place = position->place};
    /* A legacy frame has no end mark: it lasts until the input ends or another frame begins. */
    if (frame->is_legacy && walker->is_last && step->place == end_of_input(walker))
        return leave_frame(walker, step, 0);
    uint32_t word;
    TRY(read_word(walker, step->place, &word));
    if (frame->is_legacy ? word > GROWN_SIZE(LEGACY_BLOCK) : word == 0)
        return leave_frame(walker, step, frame->is_legacy ? 0 : WORD_BYTES);
    step->size = word & ~(UINT32_C(1) << STORED_BIT);
    step->is_stored = word >> STORED_BIT;
    if (!frame->is_legacy && step->size > frame->largest_block)
        return FAIL_AT(step, "the block claims %" PRIu32 " bytes, and its frame allows %" PRIu32,
                       step->size, frame->largest_block);
    uint64_t end = step->place + step->size + block_overhead(frame);
    if (end > end_of_input(walker))
        return STARVED;
    step->kind = STEP_BLOCK;
    step->place += WORD_BYTES;
    position->blocks++;
    position->place = end;
    return CLAVE_OK;
}

static clave_status find_step(Walker *walker, WalkStep *step)
{
    const FramePosition *position = &walker->position;
    while (!position->is_in_frame) {
        *step = (WalkStep){.frame = position->frame};
        if (position->place > end_of_input(walker))
            return STARVED;
        if (position->place && position->place == end_of_input(walker))
            return CLAVE_OK;
        TRY(enter_frame(walker, step));
    }
    return find_block(walker, step);
}

clave_status walker_step(Walker *walker, WalkStep *step)
{
    clave_status status = find_step(walker, step);
    if (status != STARVED)
        return status;
    if (!walker->is_last)
        return CLAVE_OK;
    uint64_t left = end_of_input(walker) - step->place;
    bool lacks_magic = step->frame.number > walker->position.frame.number && left < WORD_BYTES;
    step->place = end_of_input(walker);
    if (step->place == 0)
        return FAIL_AT(step, "the input is empty, and even an empty frame has a header");
    return FAIL_AT(step, "the input is cut short%s", lacks_magic ? ", or is not LZ4 data" : "");
}

void walker_release(Walker *walker)
{
    window_release(&walker->input);
    free(walker->guesses.steps);
}
