/* A CPU's plan: strips that are narrow enough for their rings to stay in the cache. */
#include "core/integer.h"
#include "ops/image/separable/plan.h"

enum {
    PLANE_WIDTH = 8,
    LINE_PIXELS = 16, /* of four channels: 8 of AVX's 16 registers */
    STRIP_BYTES = 192 << 10,
    WIDEST_STRIP = 1024,
    TASKS_PER_UNIT = 4,
    LONG_BOX_REACH = 16,
};

/* Room for what `count` outputs take, and for inputs that arrive so many at a time. */
static int64_t ring_length(const WeightTable *table, int64_t count)
{
    return INT64_C(1) << bits_to_count(weights_widest(table, count) + count);
}

/* In lines' sides. As narrow as the cache wants, unless the margins would be most of the work. */
static int64_t strip_width(const AxisFilter *across, int64_t side, int64_t ring_bytes)
{
    int64_t margin = (int64_t)(2 * across->reach / across->step),
            whole = divide_up(across->outputs, side);
    int64_t widest =
        max_i64(1 + 3 * margin / side, min_i64(WIDEST_STRIP / side, STRIP_BYTES / ring_bytes));
    return divide_up(whole, divide_up(whole, widest));
}

void separable_plan_strips(Job *job)
{
    const Separable *filter = job->node->settings;
    const int64_t *outputs = job->node->shape.lengths;
    int64_t channels = outputs[AXIS_CHANNEL], side = LINE_PIXELS * (MAX_CHANNELS / channels);
    separable_start(job, PLANE_WIDTH, HOOK_STRIP_PLANES);
    job_define(job, "SIDE", side);
    bool is_box = filter->down.curve == CURVE_BOX;
    bool has_block_means = is_box && filter->down.reach > LONG_BOX_REACH;
    job_define(job, "IS_BOX", is_box);
    job_define(job, "HAS_BLOCK_MEANS", has_block_means);
    job_include(job, "ops/image/separable/strips.cl");

    Tables tables = separable_tables(job, 1);
    int64_t columns = ring_length(&tables.across, PLANE_WIDTH),
            rows = ring_length(&tables.down, side);
    int64_t line_floats = side * channels;
    int64_t strip = strip_width(&filter->across, side, rows * line_floats * (int64_t)sizeof(float));
    int64_t strips = divide_up(outputs[AXIS_X], strip * side);
    /* Bands repeat some of their neighbours' work, so there are no more than the cores need. */
    int64_t bands = divide_up(job->target->compute_units * TASKS_PER_UNIT, strips);
    int64_t band = side * divide_up(outputs[AXIS_Y], side * bands);
    int64_t groups = job_groups(job, strips * divide_up(outputs[AXIS_Y], band), 1);
    int64_t lines = columns + strip * rows;
    lines += has_block_means ? lines / PLANE_WIDTH : 0;
    JOB_LAUNCH(job, separable_step(job, groups, 1, "strips", strip * side), WITH_SIZES(job),
               WITH_SOURCE_SIZES(job), WITH_TABLES(job, tables), WITH_INDEX("strip", strip * side),
               WITH_INDEX("band", band), WITH_INDEX("ring_columns", columns),
               WITH_INDEX("ring_rows", rows),
               WITH_BUFFER("rings", job_scratch(job, CLAVE_F32, groups * lines * line_floats)));
}
