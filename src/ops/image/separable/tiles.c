/* A GPU's plans: one for any weights, and one for a short blur. */
#include "core/integer.h"
#include "ops/image/separable/plan.h"

#include <string.h>

enum {
    LARGEST_BLOCK = 8,
    COLUMN_BYTES = LARGEST_BLOCK * 16, /* of a tile, which has one more than its group */
    BANDED_GROUP = 128,
    UNIFORM_GROUP = 256,
    REACH_STEP = 4, /* so many radii share a program */
    LONGEST_UNROLLED_HOOK = 32,
};

static void start(Job *job, int64_t group, int64_t block)
{
    separable_start(job, MAX_CHANNELS, HOOK_PIXEL);
    job_define(job, "GROUP", group);
    job_define(job, "BLOCK", block);
}

static void plan_banded(Job *job)
{
    const Separable *filter = job->node->settings;
    int64_t columns = job->target->tile_bytes / COLUMN_BYTES - 1;
    int64_t group =
        power_of_two_within(min_i64(min_i64(job->target->group_size, BANDED_GROUP), columns));
    /* Where an image shrinks, neighbours share fewer pixels. */
    int64_t block = min_i64(filter->down.step > 1 ? LARGEST_BLOCK / 2 : LARGEST_BLOCK, group);
    Tables tables = separable_tables(job, (int)block);
    /* A tile's inputs are taken a group's worth at a time, and its margins should be under half. */
    int64_t rounds = divide_up(2 * weights_widest(&tables.across, 1), group),
            blocks = group / block;
    while (blocks > 1 && weights_widest(&tables.across, blocks) > rounds * group)
        blocks--;
    start(job, group, block);
    job_define(job, "HAS_ROUNDS", rounds > 1);
    job_include(job, "ops/image/separable/tiles_banded.cl");

    int64_t across = divide_up(tables.across.support_count, blocks);
    JOB_LAUNCH(
        job,
        separable_step(job, across * tables.down.support_count, group, "tiles", blocks * block),
        WITH_SIZES(job), WITH_TABLES(job, tables), WITH_INDEX("tile_blocks", blocks),
        WITH_INDEX("tiles_across", across));
}

/* From the centre out, with zeros as far as `reach`. */
static PlanBuffer *half_of_weights(Job *job, AxisFilter blur, int64_t radius, int64_t reach)
{
    blur.origin = (double)radius;
    blur.outputs = 1;
    WeightTable table = weights_tabulate(job->arena, &blur, 2 * radius + 1, 1);
    float *weights = ARENA_NEW(job->arena, float, (size_t)reach + 1);
    memcpy(weights, table.weights.items + radius, (size_t)(radius + 1) * sizeof *weights);
    return job_table(job, CLAVE_F32, reach + 1, weights);
}

static void plan_uniform(Job *job, const AxisFilter *blur, int64_t radius)
{
    int64_t reach = REACH_STEP * divide_up(radius, REACH_STEP),
            tile_width = UNIFORM_GROUP - 2 * reach;
    start(job, UNIFORM_GROUP, LARGEST_BLOCK);
    job_define(job, "REACH", reach);
    job_define(job, "REACH_STEP", REACH_STEP);
    job_include(job, "ops/image/separable/tiles_uniform.cl");

    const int64_t *lengths = job->node->shape.lengths;
    int64_t across = divide_up(lengths[AXIS_X], tile_width),
            tiles = across * divide_up(lengths[AXIS_Y], LARGEST_BLOCK);
    JOB_LAUNCH(job, separable_step(job, tiles, UNIFORM_GROUP, "tiles", tile_width), WITH_SIZES(job),
               WITH_BUFFER("weights", half_of_weights(job, *blur, radius, reach)),
               WITH_INDEX("radius", radius), WITH_INDEX("tiles_across", across));
}

void separable_plan_tiles(Job *job)
{
    const AxisFilter *filter = &((const Separable *)job->node->settings)->down;
    const Target *target = job->target;
    int64_t radius = (int64_t)filter->reach;
    bool is_short_blur =
        filter->repeats_edge && filter->step == 1 && radius <= target->unrolled_radius;
    bool fits =
        target->group_size >= UNIFORM_GROUP && target->tile_bytes / COLUMN_BYTES > UNIFORM_GROUP;
    if (is_short_blur && fits && job_hook_length(job, 0) <= LONGEST_UNROLLED_HOOK)
        plan_uniform(job, filter, radius);
    else
        plan_banded(job);
}
