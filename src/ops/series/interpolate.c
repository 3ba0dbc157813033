/* Linear interpolation: one launch makes the tables of interpolate.cl, and another uses them. */
#include "compiler/codegen/job.h"
#include "compiler/frontend/recipe.h"
#include "compiler/ir/builder/view.h"
#include "compiler/partition/cut.h"
#include "core/integer.h"
#include "ops/series/series.h"

#include <inttypes.h>

enum {
    RUN_VECTOR_BYTES = 64,
    RUN_VECTORS = 32, /* the bits in a lane */
    TILE_VECTOR_BYTES = 16,
    SEGMENT_VALUES = 4,
    RUN_CELLS = 4096,
    RUN_CELLS_PER_POINT = 8,
    TILE_CELLS_PER_POINT = 4,
    FEWEST_VALUES_PER_CELL = 4, /* or the guide costs more than it saves */
    MOST_CELLS = 1 << 24,       /* which a float counts exactly */
    TASKS_PER_RUN = 32,
    TASKS_PER_ITEM = 16, /* on a GPU, to share the cost of measuring the grid */
};

/* Returns how many values a task takes. */
static int64_t write_program(Job *job)
{
    bool has_runs = job->target->long_runs;
    int64_t bytes = has_runs ? RUN_VECTOR_BYTES : TILE_VECTOR_BYTES;
    int64_t width = bytes / type_info[job->node->type].size, vectors = has_runs ? RUN_VECTORS : 1;
    job_start(job, (int)width);
    job_define(job, "GROUP", job->target->group_size);
    job_define(job, "VECTORS", vectors);
    job_define_type(job, "Value", job->node->type);
    job_load_hook(job, 0, "load_x", HOOK_ALIGNED_VECTOR);
    job_load_hook(job, 1, "load_xp", HOOK_ELEMENT);
    job_load_hook(job, 2, "load_fp", HOOK_ELEMENT);
    job_load_hook(job, 3, "load_end", HOOK_ELEMENT);
    job_store_hook(job, "store", HOOK_ALIGNED_VECTOR);
    job_include(job,
                has_runs ? "ops/series/interpolate_runs.cl" : "ops/series/interpolate_items.cl");
    return vectors * width;
}

static void plan_interpolation(Job *job)
{
    int64_t tasks = divide_up(job->length, write_program(job));
    int64_t points = shape_size(&job->node->operands[1]->shape);
    int64_t wanted = job->target->long_runs ? RUN_CELLS + RUN_CELLS_PER_POINT * points
                                            : TILE_CELLS_PER_POINT * points;
    int64_t cells =
        lesser(lesser(wanted, MOST_CELLS), divide_up(job->length, FEWEST_VALUES_PER_CELL));
    PlanBuffer *segments = job_scratch(job, job->node->type, SEGMENT_VALUES * points);
    PlanBuffer *guide = job_scratch(job, job->index_type, cells + 1);
    int64_t bytes = plan_buffer_bytes(segments) + plan_buffer_bytes(guide);
    int64_t groups = job_groups(job, tasks, TASKS_PER_RUN), group = job->target->group_size;
    Step steps[] = {
        {"prepare", job_groups(job, greater(points, cells + 1), TASKS_PER_RUN), group,
         "finds the slopes, and a guide to them", .bytes_written = bytes},
        {"interpolate", greater(lesser(groups, job_busy_groups(job)), groups / TASKS_PER_ITEM),
         group,
         text_format(job->arena, "%" PRId64 " values among %" PRId64 " points", job->length,
                     points),
         true, true, bytes},
    };
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        JOB_LAUNCH(job, steps[i], WITH_BUFFER("segments", segments), WITH_BUFFER("guide", guide),
                   WITH_INDEX("points", points), WITH_INDEX("cells", cells));
}

static Node *cut_interpolation(Cutter *cutter, const Node *node, const Box *box)
{
    return cut_in_step(cutter, node, box, 0);
}

Node *interpolation(Graph *graph, Node *x, Node *xp, Node *fp, Node *ends)
{
    static const Algorithm interpolating = {plan_interpolation, .cut = cut_interpolation};
    if (shape_size(&x->shape) == 0)
        return x;
    /* As in NumPy, one point gives its value even to NaN. */
    if (shape_size(&xp->shape) == 1)
        return RECIPE(graph, "where(x < xp[0], ends[0], where(x > xp[0], ends[1], fp[0]))",
                      {"x", x}, {"xp", xp}, {"fp", fp}, {"ends", ends});
    Node *operands[] = {graph_flatten(graph, x), xp, fp, ends};
    Node *found = graph_algorithm(graph, &interpolating, 0, x->type, shape_size(&x->shape),
                                  operands, COUNT_OF(operands));
    return graph_reshape(graph, found, &x->shape);
}
