#include "ops/image/regions/components.h"

#include "compiler/ir/builder/arithmetic.h"
#include "compiler/partition/cut.h"
#include "core/integer.h"

#include <inttypes.h>
#include <math.h>

enum { WORD_BITS = 64, RUNS_IN_A_WORD = WORD_BITS / 2, BAND_ROWS = 32, LOAD_WIDTH = 16 };

typedef struct Components {
    int64_t joins_corners, has_seeds;
} Components;

static void start_program(Job *job, int width)
{
    const Components *components = job->node->settings;
    job_start(job, width);
    job_define(job, "GROUP", job->target->group_size);
    job_define(job, "JOINS_CORNERS", components->joins_corners);
    job_define(job, "HAS_SEEDS", components->has_seeds);
}

static Step step_of(const Job *job, const char *kernel, int64_t tasks)
{
    int64_t group = job->target->group_size;
    return (Step){kernel,
                  job->target->long_runs ? job_groups(job, tasks, 1) : divide_up(tasks, group),
                  group};
}

static void plan_components(Job *job)
{
    const Components *components = job->node->settings;
    bool is_own = job->target->long_runs;
    int64_t across = divide_up(job->length, WORD_BITS), words = across * job->rows;
    int64_t span = is_own ? BAND_ROWS * across : 1, spans = divide_up(words, span);
    int shift = bits_to_count((int64_t)sqrt((double)words));
    int64_t sections = divide_up(words, INT64_C(1) << shift);
    const LaunchArgument arguments[] = {
        WITH_BUFFER("bits", job_scratch(job, CLAVE_U64, words * (1 + components->has_seeds))),
        WITH_BUFFER("parents", job_scratch(job, CLAVE_U32, words * RUNS_IN_A_WORD)),
        WITH_BUFFER("tallies", job_scratch(job, CLAVE_U32, 2 * words + sections)),
        WITH_INDEX("across", across),
        WITH_INDEX("words", words),
        WITH_INDEX("span", span),
        WITH_INDEX("shift", shift),
        {0}};
    start_program(job, LOAD_WIDTH);
    job_load_hook(job, 0, "load", HOOK_ALIGNED_VECTOR);
    job_include(job, "ops/image/regions/joining.cl");
    Step pack = step_of(job, "find_runs", spans);
    pack.summary = text_format(job->arena, "joins the runs of %" PRId64 " rows", job->rows);
    pack.loads = true;
    job_launch(job, pack, arguments);
    job_launch(job, step_of(job, "join_spans", spans), arguments);
    job_launch(job, step_of(job, "find_roots", spans), arguments);
    if (!components->has_seeds) {
        job_launch(job, step_of(job, "count_roots", sections), arguments);
        job_launch(job, step_of(job, "add_up_sections", 1), arguments);
    }

    int width = is_own ? LOAD_WIDTH : 4;
    start_program(job, width);
    job_store_hook(job, "store", HOOK_ALIGNED_VECTOR);
    job_include(job, "ops/image/regions/labelling.cl");
    Step paint = step_of(job, "paint_runs", is_own ? job->rows : words * (WORD_BITS / width));
    paint.summary = "gives each pixel its run's label";
    paint.stores = true;
    job_launch(job, paint, arguments);
}

static Node *add_components(Builder *builder, Node *mask, Components components)
{
    static const Algorithm labelling = {plan_components, .cut = cut_from_whole};
    const int64_t *lengths = mask->shape.lengths;
    if (lengths[AXIS_Y] * divide_up(lengths[AXIS_X], WORD_BITS) * WORD_BITS > INT32_MAX)
        BUILDER_FAIL(builder, "an image of shape %s is past this function's limit of 2^31 pixels",
                     shape_text(&mask->shape).text);
    return builder_algorithm_with(builder, &labelling, &components, sizeof components, CLAVE_I32,
                                  &mask->shape, &mask, 1);
}

Node *components_label(Builder *builder, Node *mask, bool joins_corners)
{
    return add_components(builder, mask, (Components){joins_corners});
}

Node *components_with_seeds(Builder *builder, Node *strengths)
{
    return builder_truth(builder, add_components(builder, strengths, (Components){true, true}));
}
