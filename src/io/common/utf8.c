#include "io/common/utf8.h"

#include "core/system.h"

#include <stdatomic.h>
#include <stdint.h>
#include <string.h>

/* Fixed blocks with no branches, which compilers vectorise. A lead byte reaches LOOK_BACK ahead. */
enum { BLOCK = 256, LOOK_BACK = 3, CHUNK_BYTES = 1 << 20 };

static bool is_valid_block(const uint8_t *bytes)
{
    uint8_t bits = bytes[-3] | bytes[-2] | bytes[-1], faults = 0;
    for (int i = 0; i < BLOCK; i++)
        bits |= bytes[i];
    if (bits < 0x80)
        return true;
    for (int i = 0; i < BLOCK; i++) {
        uint8_t continues =
            (bytes[i - 1] >= 0xC0) | (bytes[i - 2] >= 0xE0) | (bytes[i - 3] >= 0xF0);
        faults |= (continues ^ ((bytes[i] & 0xC0) == 0x80)) | ((bytes[i] & 0xFE) == 0xC0) |
                  (bytes[i] > 0xF4);
    }
    return !faults;
}

/* The blocks at either end are padded with zeros, so a character that is cut short shows. */
bool utf8_is_valid(const char *begin, const char *end)
{
    while (begin < end && (uint8_t)*begin < 0x80 && end - begin < BLOCK)
        begin++;
    size_t size = (size_t)(end - begin);
    for (size_t at = 0; size && at <= size; at += BLOCK) {
        const uint8_t *block = (const uint8_t *)begin + at;
        uint8_t padded[LOOK_BACK + BLOCK];
        if (at == 0 || size - at < BLOCK) {
            size_t before = at ? LOOK_BACK : 0;
            memset(padded, 0, sizeof padded);
            memcpy(padded + LOOK_BACK - before, block - before,
                   before + (size - at < BLOCK ? size - at : BLOCK));
            block = padded + LOOK_BACK;
        }
        if (!is_valid_block(block))
            return false;
    }
    return true;
}

typedef struct Check {
    const char *begin, *end;
    size_t chunk_count;
    atomic_size_t next_chunk;
    atomic_bool is_valid;
} Check;

static const char *start_of_chunk(const Check *check, size_t index)
{
    if (index == check->chunk_count)
        return check->end;
    const char *at = check->begin + index * CHUNK_BYTES;
    for (int i = 0; index > 0 && i < LOOK_BACK && utf8_is_continuation(*at); i++)
        at--;
    return at;
}

static void check_chunks(void *state, size_t thread)
{
    (void)thread;
    Check *check = state;
    for (size_t i; check->is_valid && (i = check->next_chunk++) < check->chunk_count;)
        if (!utf8_is_valid(start_of_chunk(check, i), start_of_chunk(check, i + 1)))
            check->is_valid = false;
}

bool utf8_is_all_valid(const char *begin, const char *end)
{
    Check check = {begin, end, (size_t)(end - begin) / CHUNK_BYTES, .is_valid = true};
    if (check.chunk_count < 2)
        return utf8_is_valid(begin, end);
    size_t threads = system_processor_count();
    system_run_parallel(threads < check.chunk_count ? threads : check.chunk_count, check_chunks,
                        &check);
    return check.is_valid;
}
