/* Cooley and Tukey's method, in place and by decimation in frequency, with a pass for each radix.
 * The radices and the twiddle factors are tables, so one program serves many lengths. */
#include "ops/fourier/lines.h"

#include "compiler/ir/builder/complex.h"
#include "compiler/partition/cut.h"
#include "core/integer.h"
#include "ops/fourier/roots.h"
#include "ops/product/stack.h"

#include <inttypes.h>

enum {
    LARGEST_UNROLLED_RADIX = 7,
    PORTABLE_BYTES = 16384,
    LONGEST_IN_LANES = 4096,
    SECTOR_BYTES = 32,
    USUAL_CELLS = 2048, /* that a group takes, if its lines are short */
};

/* As passes.cl has it. */
typedef struct Pass {
    int32_t radix, stride;
    int32_t twiddles, roots; /* where they start in the table */
} Pass;

typedef struct Tables {
    LIST(Pass) passes;
    RootTable roots;
    int64_t extra, fine_bits; /* where the roots of a real transform or a second step start */
} Tables;

int64_t largest_prime_factor(int64_t n)
{
    int64_t largest = 1;
    for (int64_t factor = 2; factor <= n / factor; factor++) {
        for (; n % factor == 0; n /= factor)
            largest = factor;
    }
    return max_i64(largest, n);
}

/* A GPU pads its cells against bank conflicts, and a large radix needs them twice. */
static int64_t cells_within(int64_t bytes, int64_t cell_bytes, int64_t largest_prime)
{
    return bytes / cell_bytes * 14 / 15 / (largest_prime > LARGEST_UNROLLED_RADIX ? 2 : 1);
}

int64_t lines_longest(const Builder *builder, clave_type complex, int64_t largest_prime,
                      bool is_strided)
{
    const Target *target = builder->target;
    int64_t size = type_info[complex].size;
    if (target && target->long_runs)
        return LONGEST_IN_LANES;
    int64_t cells = cells_within(target ? target->held_bytes : PORTABLE_BYTES, size, largest_prime);
    return max_i64(LARGEST_RADIX, is_strided ? cells * size / SECTOR_BYTES : cells);
}

/* ---- Tables ---------------------------------------------------------------------------------- */

/* The large ones come last, where a pass needs no twiddle factors. */
static int32_t next_radix(int64_t span)
{
    int32_t radix = span % 8 == 0 && span % 32 != 16 ? 8 : span % 4 == 0 ? 4 : 2;
    while (span % radix)
        radix++;
    return radix;
}

static void add_passes(Tables *tables, int64_t length)
{
    RootTable *roots = &tables->roots;
    for (int64_t span = length; span > 1;) {
        int32_t radix = next_radix(span), stride = (int32_t)(span / radix);
        LIST_PUSH(roots->arena, tables->passes,
                  (Pass){radix, stride, (int32_t)roots->count + radix, (int32_t)roots->count});
        for (int64_t k = 0; k < radix; k++)
            roots_add(roots, root_of_unity(k, radix));
        for (int64_t i = stride; i < span; i++)
            roots_add(roots, root_of_unity(i / stride * (i % stride), span));
        span = stride;
    }
}

/* Where each result ends up. */
static int32_t *find_places(const Tables *tables, int64_t length)
{
    int32_t *places = ARENA_NEW(tables->roots.arena, int32_t, (size_t)length + 1);
    for (int32_t k = 0; k < length; k++) {
        int32_t rest = k;
        for (size_t i = 0; i < tables->passes.count; rest /= tables->passes.items[i++].radix)
            places[k] += rest % tables->passes.items[i].radix * tables->passes.items[i].stride;
    }
    return places;
}

static void add_step_from_one(RootTable *roots, int64_t k, int64_t n)
{
    Root root = root_of_unity(k, n);
    roots_add(roots, (Root){root.real - 1, root.imaginary});
}

/* A twiddle factor is a coarse root, turned a little by a fine one and then by one for its lane. */
static void add_twiddles(Tables *tables, int64_t length, int64_t whole, int64_t lanes)
{
    tables->fine_bits = bits_to_count(whole) / 2;
    for (int64_t i = 0; i < length * lanes; i++)
        add_step_from_one(&tables->roots, i / lanes * (i % lanes), whole);
    for (int64_t k = 0; k < INT64_C(1) << tables->fine_bits; k++)
        add_step_from_one(&tables->roots, k, whole);
    for (int64_t k = 0; k < whole; k += INT64_C(1) << tables->fine_bits)
        roots_add(&tables->roots, root_of_unity(k, whole));
}

static Tables make_tables(const Job *job, const Transform *transform, int64_t lanes)
{
    Tables tables = {.roots = {job->arena, job->node->type}};
    roots_add(&tables.roots, (Root){1, 0});
    add_passes(&tables, transform->length);
    tables.extra = tables.roots.count;
    for (int64_t k = 0; transform->is_real && k <= transform->length; k++)
        roots_add(&tables.roots, root_of_unity(k, 2 * transform->length));
    if (transform->is_second_step)
        add_twiddles(&tables, transform->length,
                     transform->length * job->node->shape.lengths[transform->axis], lanes);
    return tables;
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
    HookKind kind = job->target->long_runs
                        ? (HookKind){UNIT_COLUMNS, .is_aligned = true, .jumps_about = true}
                        : (HookKind){UNIT_ROW, .is_aligned = true, .row_width = 2};
    job_define(job, "OTHER_AXES", job->node->shape.rank - 2);
    job_define(job, "LOADS_ALONG", is_last);
    job_define(job, "STORES_ALONG", is_last && !transform->is_second_step);
    job_define(job, "FROM_REAL", transform->is_real && !transform->is_inverse);
    job_define(job, "TO_REAL", transform->is_real && transform->is_inverse);
    job_define(job, "IS_SECOND_STEP", transform->is_second_step);
    job_define(job, "FIRST_STEP_AXIS", max_i64(0, transform->axis - 1));
    job_define_text(job, "SOURCE(line, at)", coordinates(job, transform, false));
    job_define_text(job, "TARGET(line, at)", coordinates(job, transform, true));
    if (job->target->long_runs)
        job_prefetch_hook(job, 0, "prefetch_line", kind);
    job_load_hook(job, 0, "load", kind);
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

/* Returns the lines for each group. */
static int64_t size_group(Job *job, const Transform *transform, int64_t prime, int64_t lines)
{
    int64_t size = 2 * type_info[job->node->type].size;
    int64_t most = cells_within(job->target->held_bytes, size, prime);
    if (transform->length > most)
        source_span_fail(job->arena, job->node->span,
                         "the device has too little local memory for this transform");
    int64_t wanted =
        max_i64(USUAL_CELLS, transform->length * (transform->axis == job->node->shape.rank - 2 &&
                                                          !transform->is_second_step
                                                      ? 1
                                                      : SECTOR_BYTES / size));
    int64_t cells = min_i64(most, INT64_C(1) << bits_to_count(wanted));
    job_define(job, "CELLS", cells);
    return power_of_two_within(
        min_i64(cells / transform->length,
                divide_up(lines, job->target->compute_units) + SECTOR_BYTES / size - 1));
}

static void plan_lines(Job *job)
{
    const Transform *transform = job->node->settings;
    const Target *target = job->target;
    clave_type type = job->node->type;
    bool is_last = transform->axis == job->node->shape.rank - 2;
    int width = target->long_runs ? stack_width(job) : 2;
    int64_t length = transform->length, prime = largest_prime_factor(length), lines;
    int64_t *lengths = other_lengths(
        job, transform, target->long_runs && (!is_last || transform->is_second_step) ? width : 1,
        &lines);
    Tables tables = make_tables(job, transform, target->long_runs && is_last ? width : 0);
    job_start(job, width);
    stack_define(job, width);
    job_define(job, "HAS_ODD_RADICES", prime > 2);
    job_define(job, "HAS_LARGE_RADICES", prime > LARGEST_UNROLLED_RADIX);
    int64_t together = target->long_runs ? width : size_group(job, transform, prime, lines);
    add_hooks(job, transform, is_last);
    stack_include(job);
    job_include(job, target->long_runs ? "ops/fourier/runs.cl" : "ops/fourier/tiles.cl");
    int64_t tasks = divide_up(lines, together);
    Step step = {"transform",
                 target->long_runs ? min_i64(4 * target->compute_units,
                                             job_groups(job, tasks, divide_up(1024, length)))
                                   : tasks,
                 target->group_size,
                 text_format(job->arena, "%" PRId64 " lines of %" PRId64,
                             shape_size(&job->node->shape) / 2 / transform->kept, length),
                 .loads = true,
                 .stores = true};
    Node *scale = ARENA_NEW(job->arena, Node, 1);
    *scale = (Node){NODE_NUMBER, .number = number_float(transform->scale)};
    int64_t room = target->long_runs ? step.groups * (prime > LARGEST_UNROLLED_RADIX ? 4 : 2) *
                                           width * (length + 1)
                                     : 1;
    JOB_LAUNCH(
        job, step, WITH_BUFFER("room", job_scratch(job, type, room)),
        WITH_BUFFER("roots",
                    job_table(job, type, 2 * tables.roots.count, roots_elements(&tables.roots))),
        WITH_BUFFER("passes", JOB_RECORDS(job,
                                          tables.passes.count ? tables.passes.items
                                                              : ARENA_NEW(job->arena, Pass, 1),
                                          max_i64(1, (int64_t)tables.passes.count))),
        WITH_BUFFER("places", job_table(job, CLAVE_I32, length + 1, find_places(&tables, length))),
        WITH_BUFFER("lengths", job_table(job, CLAVE_I64, CLAVE_MAX_RANK, lengths)),
        WITH_INDEX("pass_count", (int64_t)tables.passes.count), WITH_INDEX("n", length),
        WITH_INDEX("given", job->node->operands[0]->shape.lengths[transform->axis]),
        WITH_INDEX("kept", transform->kept), WITH_INDEX("lines", lines),
        WITH_INDEX("together", together), WITH_INDEX("extra", tables.extra),
        WITH_INDEX("fine_bits", tables.fine_bits),
        WITH_INDEX("turn", transform->is_inverse ? -1 : 1), WITH_NUMBER("scale", type, scale));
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
    Node *operand = cut(cutter, node->operands[0], &wanted);
    return builder_part(cutter->builder, cut_copy(cutter, node, &held.shape, &operand), &held, box);
}

static double count_operations(const Node *node)
{
    const Transform *transform = node->settings;
    return (double)shape_size(&node->shape) *
           (double)(2 * (int64_t)bits_to_count(transform->length) +
                    largest_prime_factor(transform->length));
}

Node *lines_transform(Builder *builder, Node *z, Transform transform)
{
    static const Algorithm transforming = {plan_lines, .stores_rows = true,
                                           .operations = count_operations, .cut = cut_lines};
    Node *pairs = complex_interleaved(builder, z);
    Shape shape = pairs->shape;
    int64_t axis = transform.axis;
    if (transform.is_second_step)
        shape.lengths[axis] = shape.lengths[axis - 1];
    shape.lengths[axis - transform.is_second_step] = transform.kept;
    return complex_from_interleaved(
        builder, builder_algorithm_with(builder, &transforming, &transform, sizeof transform,
                                        pairs->type, &shape, &pairs, 1));
}
