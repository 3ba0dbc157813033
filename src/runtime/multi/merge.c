/* Sorted runs are split at an exact rank, by bisecting the keys' values and then sharing out the
 * equal ones. So a piece of the merge has the size that was planned, however the keys are skewed.
 *
 * Among ranks this makes a sample sort. All hold the samples, and split those in the same way. That
 * brackets what each needs of every run, so it fetches just that, and splits it exactly at home. */
#include "runtime/multi/merge.h"

#include "core/integer.h"

#include <stdlib.h>
#include <string.h>

typedef struct Sorted {
    const Hosted *keys;
    uint64_t twin;
    const int64_t *starts;
    size_t count;
} Sorted;

static uint64_t key_at(const Sorted *sorted, int64_t index)
{
    const void *all = sorted->keys->first;
    clave_type type = sorted->keys->layout.type;
    uint64_t key = type == CLAVE_U8    ? ((const uint8_t *)all)[index]
                   : type == CLAVE_U16 ? ((const uint16_t *)all)[index]
                   : type == CLAVE_U32 ? ((const uint32_t *)all)[index]
                                       : ((const uint64_t *)all)[index];
    return key + (sorted->twin && key == sorted->twin);
}

/* For each run, the split lies from `low` to `high`. */
typedef struct Split {
    int64_t low, high, trial;
} Split;

static int64_t end_of_keys_up_to(const Sorted *sorted, Split split, uint64_t most)
{
    while (split.low < split.high) {
        int64_t middle = split.low + (split.high - split.low) / 2;
        if (key_at(sorted, middle) <= most)
            split.low = middle + 1;
        else
            split.high = middle;
    }
    return split.low;
}

/* Narrows each run's split down, and leaves it in its `low`. */
static void split_at(const Sorted *sorted, int64_t rank, Split *splits)
{
    int64_t below = 0;
    for (size_t i = 0; i < sorted->count; i++)
        below += splits[i].low - sorted->starts[i];
    uint64_t least = 0, most = UINT64_MAX >> (64 - 8 * clave_type_size(sorted->keys->layout.type));
    while (least < most) {
        uint64_t middle = least + (most - least) / 2;
        int64_t total = 0;
        for (size_t i = 0; i < sorted->count; i++) {
            splits[i].trial = end_of_keys_up_to(sorted, splits[i], middle);
            total += splits[i].trial - sorted->starts[i];
        }
        bool is_short = total < rank;
        for (size_t i = 0; i < sorted->count; i++)
            *(is_short ? &splits[i].low : &splits[i].high) = splits[i].trial;
        below = is_short ? total : below;
        least = is_short ? middle + 1 : least;
        most = is_short ? most : middle;
    }
    for (size_t i = 0; i < sorted->count; i++) {
        int64_t equal = lesser(rank - below, splits[i].high - splits[i].low);
        splits[i].low += equal;
        below += equal;
    }
}

/* Narrows each run's stretch to exactly the ranks from `first` up to `end`. */
static clave_status narrow(const Sorted *sorted, int64_t first, int64_t end, Stretch *stretches)
{
    Split *starts = calloc(2 * sorted->count, sizeof *starts);
    if (!starts)
        return FAIL_NO_MEMORY();
    Split *ends = starts + sorted->count;
    for (size_t i = 0; i < sorted->count; i++)
        starts[i] = ends[i] = (Split){stretches[i].low, stretches[i].high};
    split_at(sorted, first, starts);
    split_at(sorted, end, ends);
    for (size_t i = 0; i < sorted->count; i++)
        stretches[i] = (Stretch){starts[i].low, ends[i].low};
    free(starts);
    return CLAVE_OK;
}

/* With t samples before it, a sample has at most t steps of keys before it, and at least t less one
 * for each run. */
clave_status merge_bracket(const Hosted *keys, const Runs *runs, int64_t first, int64_t end,
                           Stretch *out)
{
    const Samples *samples = keys->samples;
    const int64_t *places = runs->sweep->starts.items, *starts = samples ? samples->starts : places;
    size_t count = sweep_piece_count(runs->sweep);
    for (size_t i = 0; i < count; i++)
        out[i] = (Stretch){starts[i], starts[i + 1]};
    if (!samples)
        return CLAVE_OK;
    int64_t step = samples->step;
    TRY(narrow(&(Sorted){&samples->keys, runs->twin, starts, count}, first / step,
               divide_up(end, step) + (int64_t)count, out));
    for (size_t i = 0; i < count; i++)
        out[i] = (Stretch){places[i] + greater(0, out[i].low - starts[i] - 1) * step,
                           lesser(places[i + 1], places[i] + (out[i].high - starts[i]) * step)};
    return CLAVE_OK;
}

clave_status merge_collect(const Hosted *to, const Hosted *values, const Hosted *keys,
                           const Runs *runs, int64_t first)
{
    Sorted sorted = {keys, runs->twin, runs->sweep->starts.items, sweep_piece_count(runs->sweep)};
    Stretch *stretches = calloc(sorted.count, sizeof *stretches);
    if (!stretches)
        return FAIL_NO_MEMORY();
    int64_t end = first + shape_size(&to->layout.shape);
    clave_status status = merge_bracket(keys, runs, first, end, stretches);
    if (status == CLAVE_OK)
        status = narrow(&sorted, first, end, stretches);
    char *next = to->first;
    size_t size = clave_type_size(to->layout.type);
    for (size_t i = 0; status == CLAVE_OK && i < sorted.count; i++) {
        size_t bytes = (size_t)(stretches[i].high - stretches[i].low) * size;
        memcpy(next, values->first + (size_t)stretches[i].low * size, bytes);
        next += bytes;
    }
    free(stretches);
    return status;
}
