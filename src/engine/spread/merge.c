/* Sorted runs are split at an exact rank, by bisecting the keys' values and then sharing out the
 * equal ones. So a piece of the merge has the size that was planned, however the keys are skewed.
 */
#include "base/integer.h"
#include "engine/spread/hosted.h"

#include <stdlib.h>
#include <string.h>

static uint64_t key_at(const Hosted *keys, const Runs *runs, int64_t index)
{
    const void *all = keys->first;
    clave_type type = keys->layout.type;
    uint64_t key = type == CLAVE_U8    ? ((const uint8_t *)all)[index]
                   : type == CLAVE_U16 ? ((const uint16_t *)all)[index]
                   : type == CLAVE_U32 ? ((const uint32_t *)all)[index]
                                       : ((const uint64_t *)all)[index];
    return key + (runs->twin && key == runs->twin);
}

/* For each run, the split lies from `low` to `high`. */
typedef struct Split {
    int64_t low, high, trial;
} Split;

static int64_t end_of_keys_up_to(const Hosted *keys, const Runs *runs, Split split, uint64_t most)
{
    while (split.low < split.high) {
        int64_t middle = split.low + (split.high - split.low) / 2;
        if (key_at(keys, runs, middle) <= most)
            split.low = middle + 1;
        else
            split.high = middle;
    }
    return split.low;
}

/* Leaves each run's split in its `low`. */
static void split_at(const Hosted *keys, const Runs *runs, int64_t rank, Split *splits)
{
    const int64_t *starts = runs->sweep->starts.items;
    size_t count = sweep_piece_count(runs->sweep);
    for (size_t i = 0; i < count; i++)
        splits[i] = (Split){starts[i], starts[i + 1]};
    int64_t below = 0;
    uint64_t least = 0, most = UINT64_MAX >> (64 - 8 * clave_type_size(keys->layout.type));
    while (least < most) {
        uint64_t middle = least + (most - least) / 2;
        int64_t total = 0;
        for (size_t i = 0; i < count; i++) {
            splits[i].trial = end_of_keys_up_to(keys, runs, splits[i], middle);
            total += splits[i].trial - starts[i];
        }
        bool is_short = total < rank;
        for (size_t i = 0; i < count; i++)
            *(is_short ? &splits[i].low : &splits[i].high) = splits[i].trial;
        below = is_short ? total : below;
        least = is_short ? middle + 1 : least;
        most = is_short ? most : middle;
    }
    for (size_t i = 0; i < count; i++) {
        int64_t equal = lesser(rank - below, splits[i].high - splits[i].low);
        splits[i].low += equal;
        below += equal;
    }
}

clave_status hosted_merge(const Hosted *to, const Hosted *values, const Hosted *keys,
                          const Runs *runs, int64_t first)
{
    size_t count = sweep_piece_count(runs->sweep), size = clave_type_size(to->layout.type);
    Split *starts = calloc(2 * count, sizeof *starts);
    if (!starts)
        return FAIL_NO_MEMORY();
    Split *ends = starts + count;
    split_at(keys, runs, first, starts);
    split_at(keys, runs, first + shape_size(&to->layout.shape), ends);
    char *next = to->first;
    for (size_t i = 0; i < count; i++) {
        size_t bytes = (size_t)(ends[i].low - starts[i].low) * size;
        memcpy(next, values->first + (size_t)starts[i].low * size, bytes);
        next += bytes;
    }
    free(starts);
    return CLAVE_OK;
}
