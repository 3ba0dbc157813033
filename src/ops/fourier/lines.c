/* Cooley and Tukey's method, in place and by decimation in frequency, with a pass for each radix.
 */
#include "ops/fourier/lines.h"

#include "compiler/ir/builder/complex.h"
#include "compiler/partition/cut.h"
#include "core/integer.h"
#include "ops/fourier/tiles.h"
#include "ops/product/stack.h"

#include <inttypes.h>

enum {
    LONGEST_IN_LANES = 4096,
    TRANSPOSED_VECTOR_BYTES = 32, /* wider ones lose more in the transposes than they gain */
};

int64_t largest_prime_factor(int64_t n)
{
    int64_t largest = 1;
    for (int64_t factor = 2; factor <= n / factor; factor++) {
        for (; n % factor == 0; n /= factor)
            largest = factor;
    }
    return max_i64(largest, n);
}

int64_t lines_longest(const Builder *builder, clave_type complex, int64_t largest_prime,
                      bool is_strided)
{
    const Target *target = builder->target;
    return target && target->long_runs ? LONGEST_IN_LANES
                                       : tile_longest(target, complex, largest_prime, is_strided);
}

/* ---- The kernel ------------------------------------------------------------------------------ */

static const char *coordinates(const Job *job, const Transform *transform, bool is_result)
{
    Text text = {job->arena};
    for (int64_t axis = 0, other = 0; axis < job->node->shape.rank - 1; axis++) {
        if (axis == transform->axis - (is_result && transform->is_second_step))
            text_add(&text, "%sat", axis ? ", " : "");
        else
            text_add(&text, "%s(line).on[%d]", axis ? ", " : "", (int)other++);
    }
    return text_string(&text);
}

static void add_hooks(Job *job, const Transform *transform, bool is_last)
{
    HookKind pairs = {UNIT_ROW, .is_aligned = true, .row_width = 2};
    HookKind columns = {UNIT_COLUMNS, .is_aligned = true, .jumps_about = true};
    HookKind kind = job->target->long_runs ? columns : pairs;
    job_define(job, "OTHER_AXES", job->node->shape.rank - 2);
    job_define(job, "LOADS_ALONG", is_last);
    job_define(job, "STORES_ALONG", is_last && !transform->is_second_step);
    job_define(job, "FROM_REAL",
               transform->is_real && !transform->is_inverse && !transform->is_filtered);
    job_define(job, "IS_FILTERED", transform->is_filtered);
    job_define(job, "FILTERS_REALS", transform->is_real && transform->is_filtered);
    job_define(job, "TO_REAL", transform->is_real && transform->is_inverse);
    job_define(job, "IS_SECOND_STEP", transform->is_second_step);
    job_define(job, "FIRST_STEP_AXIS", max_i64(0, transform->axis - 1));
    job_define_text(job, "SOURCE(line, at)", coordinates(job, transform, false));
    job_define_text(job, "TARGET(line, at)", coordinates(job, transform, true));
    if (job->target->long_runs)
        job_prefetch_hook(job, 0, "prefetch_line", kind);
    job_load_hook(job, 0, "load", kind);
    if (transform->is_filtered)
        job_load_hook(job, 1, "load_filter", pairs);
    job_store_hook(job, "store", kind);
}

/* The lengths of the other axes. A CPU's lanes lie side by side on the last, unless they lie along
 * lines. */
static int64_t *other_lengths(const Job *job, const Transform *transform, int64_t step,
                              int64_t *lines)
{
    const Shape *shape = &job->node->operands[0]->shape;
    int64_t *lengths = ARENA_NEW(job->arena, int64_t, CLAVE_MAX_RANK), count = 0;
    for (int64_t axis = 0; axis < shape->rank - 1; axis++) {
        if (axis != transform->axis)
            lengths[count++] = shape->lengths[axis];
    }
    *lines = 1;
    for (int64_t i = 0; i < count; i++)
        *lines *= i == count - 1 ? round_up(lengths[i], step) : lengths[i];
    return lengths;
}

static void launch(Job *job, Step step, const Tables *tables, const int32_t *places,
                   const LaunchArgument *more)
{
    const Transform *transform = job->node->settings;
    clave_type type = job->node->type;
    /* Untangling doubles a real line's results. */
    bool halves = transform->is_real && !transform->is_inverse;
    Node *scale = ARENA_NEW(job->arena, Node, 1);
    *scale = (Node){NODE_NUMBER, .number = number_float(transform->scale / (halves ? 2 : 1))};
    Pass *passes = tables->passes.count ? tables->passes.items : ARENA_NEW(job->arena, Pass, 1);
    LaunchArgument arguments[] = {
        WITH_BUFFER("roots", job_table(job, type, 2 * (int64_t)tables->roots.list.count,
                                       roots_elements(&tables->roots))),
        WITH_BUFFER("passes", JOB_RECORDS(job, passes, max_i64(1, (int64_t)tables->passes.count))),
        WITH_BUFFER("places", job_table(job, CLAVE_I32, transform->length + 1, places)),
        WITH_INDEX("pass_count", (int64_t)tables->passes.count),
        WITH_INDEX("n", transform->length),
        WITH_INDEX("given", job->node->operands[0]->shape.lengths[transform->axis]),
        WITH_INDEX("kept", transform->kept),
        WITH_INDEX("extra", tables->extra),
        WITH_INDEX("fine_bits", tables->fine_bits),
        WITH_INDEX("turn", transform->is_inverse ? -1 : 1),
        WITH_NUMBER("scale", type, scale),
        {0}};
    step.kernel = "transform";
    step.summary = text_format(job->arena, "%" PRId64 " lines of %" PRId64 "%s",
                               shape_size(&job->node->shape) / 2 / transform->kept,
                               transform->length, transform->is_filtered ? ", filtered" : "");
    step.loads = step.stores = true;
    job_launch(job, step, job_join(job, arguments, more));
}

/* On a CPU each lane has a line. Those that lie along memory are transposed on the way. */
static int count_lanes(const Job *job, bool is_transposed)
{
    const Shape *shape = &job->node->shape;
    if (!job->target->long_runs)
        return 2;
    if (is_transposed || shape->lengths[shape->rank - 2] < stack_width(job))
        return TRANSPOSED_VECTOR_BYTES / (int)type_info[job->node->type].size;
    return stack_width(job);
}

static void plan_lines(Job *job)
{
    const Transform *transform = job->node->settings;
    const Target *target = job->target;
    bool is_last = transform->axis == job->node->shape.rank - 2;
    int width = count_lanes(job, is_last);
    int64_t length = transform->length, prime = largest_prime_factor(length), lines, room = 1;
    int64_t *lengths = other_lengths(
        job, transform, target->long_runs && (!is_last || transform->is_second_step) ? width : 1,
        &lines);
    bool has_large = radix_is_large(target, length);
    Tables tables = tables_for(job, transform, target->long_runs && is_last ? width : 0);
    int32_t *places = tables_places(&tables, length);
    job_start(job, width);
    stack_define(job, width);
    job_define(job, "HAS_ODD_RADICES", prime > 2);
    job_define(job, "HAS_LARGE_RADICES", has_large);
    Step step = {.group_size = 1};
    if (target->long_runs) {
        step.groups = min_i64(4 * target->compute_units,
                              job_groups(job, divide_up(lines, width), divide_up(1024, length)));
        room = step.groups * (has_large ? 4 : 2) * width * (length + 1);
    } else {
        Tile tile = tile_define(job, &tables, lines, places);
        step = (Step){.groups = divide_up(lines, tile.together), .group_size = tile.group_size};
    }
    add_hooks(job, transform, is_last);
    stack_include(job);
    job_include(job, target->long_runs ? "ops/fourier/runs.cl" : "ops/fourier/tiles.cl");
    launch(job, step, &tables, places,
           (LaunchArgument[]){
               WITH_BUFFER("room", job_scratch(job, job->node->type, room)),
               WITH_BUFFER("lengths", job_table(job, CLAVE_I64, CLAVE_MAX_RANK, lengths)),
               WITH_INDEX("lines", lines),
               {0}});
}

/* ---- The node -------------------------------------------------------------------------------- */

static Node *cut_lines(Cutter *cutter, const Node *node, const Box *box)
{
    const Transform *transform = node->settings;
    const Shape *given = &node->operands[0]->shape;
    Box held = box_along(*box, box->shape.rank - 1, 0, 2), wanted = held;
    for (int64_t axis = transform->axis - transform->is_second_step; axis <= transform->axis;
         axis++) {
        held = box_along(held, axis, 0, node->shape.lengths[axis]);
        wanted = box_along(wanted, axis, 0, given->lengths[axis]);
    }
    Node *operands[2] = {cut(cutter, node->operands[0], &wanted)};
    if (transform->is_filtered)
        operands[1] = cut(cutter, node->operands[1], &(Box){node->operands[1]->shape});
    return builder_part(cutter->builder, cut_copy(cutter, node, &held.shape, operands), &held, box);
}

static double count_operations(const Node *node)
{
    const Transform *transform = node->settings;
    return (double)shape_size(&node->shape) * (transform->is_filtered ? 2 : 1) *
           (double)(2 * (int64_t)bits_to_count(transform->length) +
                    largest_prime_factor(transform->length));
}

static Node *add_node(Builder *builder, Node **operands, Transform transform)
{
    static const Algorithm transforming = {plan_lines, .stores_rows = true,
                                           .operations = count_operations, .cut = cut_lines};
    Shape shape = operands[0]->shape;
    int64_t axis = transform.axis;
    if (transform.is_second_step)
        shape.lengths[axis] = shape.lengths[axis - 1];
    shape.lengths[axis - transform.is_second_step] = transform.kept;
    return complex_from_interleaved(
        builder,
        builder_algorithm_with(builder, &transforming, &transform, sizeof transform,
                               operands[0]->type, &shape, operands, transform.is_filtered ? 2 : 1));
}

Node *lines_transform(Builder *builder, Node *z, Transform transform)
{
    return add_node(builder, (Node *[]){complex_interleaved(builder, z)}, transform);
}

Node *lines_filter(Builder *builder, Node *z, Node *filter, Transform transform)
{
    transform.is_filtered = true;
    return add_node(
        builder, (Node *[]){complex_interleaved(builder, z), complex_interleaved(builder, filter)},
        transform);
}
