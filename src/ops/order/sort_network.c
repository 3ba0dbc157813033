/* Sorting short rows on a GPU, several to a group, without leaving local memory. */
#include "core/integer.h"
#include "ops/order/sort.h"

#include <inttypes.h>

enum { ITEMS_EACH = 8, SLOTS_EACH = ITEMS_EACH + 1 };

bool sort_by_network(const Sort *sort)
{
    Job *job = sort->job;
    int64_t key_size = type_info[sort->key_type].size;
    int64_t item_size = max_i64(key_size, 4) * (sort->has_positions ? 2 : 1);
    int64_t group = min_i64(job->target->group_size,
                            power_of_two_within(job->target->tile_bytes / item_size / SLOTS_EACH));
    int64_t row_bits = bits_to_count(job->length), rows_each = group * ITEMS_EACH >> row_bits;
    if (rows_each == 0)
        return false;

    sort_start(sort, 2);
    job_define(job, "GROUP", group);
    job_load_hook(job, 0, "load_key", HOOK_ELEMENT);
    job_store_hook(job, "store", HOOK_ELEMENT);
    job_include(job, "ops/order/sort_network.cl");
    const char *summary = text_format(
        job->arena, "a bitonic network over %" PRId64 " rows of %" PRId64, job->rows, job->length);
    Step step = {"sort_rows", divide_up(job->rows, rows_each), group, summary, true, true};
    JOB_LAUNCH(job, step, WITH_INDEX("row_bits", row_bits));
    return true;
}
