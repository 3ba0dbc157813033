#include "ops/series/tiling.h"

#include "core/integer.h"

enum {
    OWN_WIDTH = 8,
    MIN_OWN_TILES = 4,
    SHARED_VECTOR_BYTES = 16,
    SHARED_STRETCH_BYTES = 60, /* an odd number of values */
    SMALLEST_GROUP = 4,        /* whose tile is a whole number of vectors */
    LARGEST_GROUP = 128,
    MAX_LOCAL_BYTES_PER_ITEM = 256,
};

SeriesTiling tiling_start(Job *job, int64_t own_stretch, int64_t own_bytes, int64_t padding)
{
    const Target *target = job->target;
    int64_t size = type_info[job->node->type].size;
    SeriesTiling tiling = {job, true, OWN_WIDTH, 1, own_stretch, own_bytes / size};
    if (!target->long_runs && target->group_size >= SMALLEST_GROUP) {
        int64_t fits = power_of_two_within(target->tile_bytes / MAX_LOCAL_BYTES_PER_ITEM);
        int64_t group = min_i64(min_i64(LARGEST_GROUP, fits), target->group_size);
        int64_t stretch = SHARED_STRETCH_BYTES / size;
        tiling =
            (SeriesTiling){job, false, SHARED_VECTOR_BYTES / size, group, stretch, group * stretch};
    }
    tiling.count = divide_up(shape_row_length(&job->node->shape), tiling.length);
    job_start(job, (int)tiling.width);
    job_define(job, "HAS_OWN_TILE", tiling.has_own_tile);
    job_define(job, "GROUP", tiling.group);
    job_define(job, "STRETCH", tiling.stretch);
    job_define(job, "TILE", tiling.length);
    job_define(job, "PADDING", padding);
    job_define_type(job, "Value", job->node->type);
    job_load_hook(job, 0, "load", HOOK_ALIGNED_VECTOR);
    job_store_hook(job, "store", HOOK_ALIGNED_VECTOR);
    return tiling;
}

Step tiling_step(const SeriesTiling *tiling, const char *kernel, int64_t tiles, const char *summary)
{
    int64_t groups = tiling->has_own_tile
                         ? min_i64(job_busy_groups(tiling->job), divide_up(tiles, MIN_OWN_TILES))
                         : tiles;
    return (Step){kernel, groups, tiling->group, summary, .loads = true, .stores = true};
}
