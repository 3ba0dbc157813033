#include "lz4/serial.h"

#include "core/libraries.h"
#include "core/remedy.h"
#include "lz4/checksum.h"
#include "lz4/format.h"

#include <stdlib.h>
#include <string.h>

enum { REACH = SMALLEST_BLOCK };

/* Declared here so that the build needs no header for it. */
static int (*decode_block)(const void *block, void *content, int size, int room,
                           const void *history, int history_size);

bool frame_is_serial(const Frame *frame)
{
    return !(frame->flags & FRAME_IS_INDEPENDENT);
}

clave_status serial_begin_batch(Serial *serial)
{
    if (!serial->memory)
        serial->memory = malloc(REACH + SERIAL_BATCH);
    if (!serial->memory)
        return FAIL_NO_MEMORY();
    uint8_t *kept = serial->memory + REACH - serial->history;
    memmove(kept, kept + serial->size, serial->history);
    serial->size = 0;
    return CLAVE_OK;
}

clave_status serial_decode(Serial *serial, Walker *walker, const WalkStep *step, uint32_t room,
                           uint32_t *size)
{
    static const Import imports[] = {{"LZ4_decompress_safe_usingDict", &decode_block}, {0}};
    if (!library_import(LIBRARY_LZ4, imports))
        return FAIL_AT(step, "%s needs liblz4: " REMEDY("liblz4-1", "lz4.dll"),
                       step->frame.is_legacy ? "the legacy format" : "a frame of linked blocks");
    bool is_checked = step->frame.flags & FRAME_CHECKS_BLOCKS;
    const uint8_t *block;
    TRY(walker_look(walker, step->place, step->size + (is_checked ? WORD_BYTES : 0), &block));
    if (is_checked && checksum_of(block, step->size) != little_word(block + step->size))
        return FAIL_AT(step, "the block is damaged: its checksum does not match");
    if (step->block == 1 || step->frame.is_legacy)
        serial->history = 0;
    uint8_t *content = serial->memory + REACH + serial->size;
    int made = (int)step->size;
    if (step->is_stored)
        memcpy(content, block, step->size);
    else
        made = decode_block(block, content, (int)step->size, (int)room, content - serial->history,
                            (int)serial->history);
    if (made < 0)
        return FAIL_AT(step, "the block is damaged, or was made with a dictionary");
    *size = (uint32_t)made;
    serial->size += *size;
    serial->history = serial->history + *size < REACH ? serial->history + *size : REACH;
    return CLAVE_OK;
}

ByteRange serial_content(const Serial *serial)
{
    return (ByteRange){.host = serial->memory, .offset = REACH, .size = serial->size};
}
