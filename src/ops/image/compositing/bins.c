#include "ops/image/compositing/bins.h"

#include "core/integer.h"
#include "ops/image/image.h"

#include <inttypes.h>

enum {
    MAX_STRIPS = 128, /* along each side, so an item takes at most 32 bytes of bits */
    BOX_BYTES = 16,
    /* On a CPU a tile's paint stays in the second cache, and bits go a cache line at a time. */
    RUN_TILE_WIDTH = 64,
    RUN_TILE_HEIGHT = 64,
    RUN_BLOCK = 512,
    /* On a GPU a work-item has 2 x 2 pixels, and a patch of 32 of them 16 x 8. */
    QUAD = 4,
    PATCH_ITEMS = 32,
    PATCH_WIDTH = 16,
    GROUP_BLOCK = 128,
    LARGEST_GROUP = 128, /* more would wait longer for each other, and run short of registers */
    LOCAL_BYTES_PER_ITEM = 96,
};

BinTiling bins_tiling(const Target *target)
{
    if (target->long_runs)
        return (BinTiling){RUN_TILE_WIDTH, RUN_TILE_HEIGHT, 1};
    int64_t group = min_i64(target->group_size, target->tile_bytes / LOCAL_BYTES_PER_ITEM);
    group = max_i64(PATCH_ITEMS, power_of_two_within(min_i64(group, LARGEST_GROUP)));
    int64_t patches_across = group / PATCH_ITEMS > 2 ? 2 : 1, width = patches_across * PATCH_WIDTH;
    return (BinTiling){width, QUAD * group / width, group};
}

static int64_t block_items(const Job *job)
{
    return job->target->long_runs ? RUN_BLOCK : GROUP_BLOCK;
}

Bins bins_start(Job *job, int64_t item_count, PlanBuffer *boxes, int run_lanes)
{
    const int64_t *lengths = job->node->shape.lengths;
    BinTiling tiling = bins_tiling(job->target);
    int64_t columns = divide_up(lengths[AXIS_X], tiling.width);
    int64_t rows = divide_up(lengths[AXIS_Y], tiling.height);
    Bins bins = {tiling,
                 columns * rows,
                 item_count,
                 lengths[AXIS_X],
                 lengths[AXIS_Y],
                 bits_to_count(divide_up(columns, MAX_STRIPS)),
                 bits_to_count(divide_up(rows, MAX_STRIPS)),
                 .boxes = boxes};
    bins.strips = ((columns - 1) >> bins.column_shift) + ((rows - 1) >> bins.row_shift) + 2;
    int64_t block = block_items(job);
    bins.bits = job_scratch(job, CLAVE_U8, bins.strips * divide_up(item_count, block) * block / 8);

    job_start(job, job->target->long_runs ? run_lanes : QUAD);
    job_define(job, "TILE_WIDTH", tiling.width);
    job_define(job, "TILE_HEIGHT", tiling.height);
    job_define(job, "GROUP", tiling.group_size);
    job_define(job, "MAX_STRIPS", MAX_STRIPS);
    job_define(job, "BLOCK", block);
    job_define_channels(job);
    return bins;
}

void bins_add_image_hooks(Job *job)
{
    HookKind kind = job->target->long_runs ? HOOK_PLANES : HOOK_PIXEL;
    job_load_hook(job, 0, "load_background", kind);
    job_store_hook(job, "store", kind);
}

void bins_mark(Job *job, const Bins *bins)
{
    int64_t blocks = divide_up(bins->item_count, block_items(job));
    int64_t group = bins->tiling.group_size;
    Step mark = {"mark_strips",
                 job->target->long_runs ? job_groups(job, blocks, 4)
                                        : divide_up(blocks * bins->strips, group),
                 group,
                 text_format(job->arena,
                             "bins %" PRId64 " boxes into tiles of %" PRId64 "x%" PRId64,
                             bins->item_count, bins->tiling.width, bins->tiling.height),
                 .bytes_read = bins->item_count * BOX_BYTES,
                 .bytes_written = plan_buffer_bytes(bins->bits)};
    JOB_LAUNCH(job, mark, WITH_BINS(bins));
}
