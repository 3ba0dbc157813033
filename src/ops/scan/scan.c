/* A row is cut into parts: long runs on a CPU, and tiles on a GPU. Each needs the total of those
 * before it. With inline PTX they pass that on as they go; otherwise a first launch counts. */
#include "ops/scan/scan.h"

#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/await.h"
#include "compiler/ir/builder/view.h"
#include "compiler/partition/cut.h"
#include "core/integer.h"

#include <inttypes.h>

enum {
    RUN_BYTES = 64,
    TILE_VECTOR_BYTES = 16,
    SHORTEST_RUN = 1 << 14,
    LONGEST_ROW_FOR_ONE_ITEM = 16,
    SMALLEST_GROUP = 32,
    SCAN_SPACE_PER_ITEM = 16,
    CARRY_BYTES = 128,
    LARGEST_OFFSET = 32,
    LONGEST_BLOCK = 4096, /* in chunks; less than SHORTEST_RUN */
};

/* Room for every value is fastest. Past this, the chosen ones are counted first. */
#define MAX_SPARE_BYTES (INT64_C(1) << 32)

typedef struct Parts {
    Job *job;
    clave_type sum_type;
    bool are_runs, is_single_pass;
    int64_t group, length, count;
} Parts;

static Parts start_runs(Job *job, clave_type sum_type, int64_t width)
{
    int64_t wanted = job->target->long_runs ? divide_up(job_busy_groups(job), job->rows) : 1;
    int64_t length =
        divide_up(max_i64(SHORTEST_RUN, divide_up(job->length, wanted)), width) * width;
    job_start(job, (int)width);
    return (Parts){job, sum_type, true, false, job->target->group_size, length};
}

static Parts start_tiles(Job *job, clave_type sum_type, int64_t size, int64_t most_vectors,
                         int64_t most_bytes)
{
    const Target *target = job->target;
    int64_t width = TILE_VECTOR_BYTES / max_i64(size, 4), group = target->group_size;
    int64_t vectors = max_i64(1, min_i64(most_vectors, most_bytes / (group * width * size)));
    if (job->rows > 1) {
        int64_t needed = INT64_C(1) << bits_to_count(divide_up(job->length, width));
        group = min_i64(group, max_i64(SMALLEST_GROUP, needed / 4));
        vectors = min_i64(vectors, divide_up(needed, group));
    }
    job_start(job, (int)width);
    job_define(job, "VECTORS", vectors);
    return (Parts){job, sum_type, false, target->inline_ptx, group, group * vectors * width};
}

static void include_kernels(Parts *parts, const char *name)
{
    Job *job = parts->job;
    parts->count = divide_up(job->length, parts->length);
    job_define(job, "GROUP", parts->group);
    job_define(job, "CARRY_BYTES", CARRY_BYTES);
    job_define_type(job, "Sum", parts->sum_type);
    job_include(job, parts->is_single_pass ? "ops/scan/carry_look_back.cl"
                                           : "ops/scan/carry_portable.cl");
    job_include(job, text_format(job->arena, "ops/scan/%s_%s.cl", name,
                                 parts->are_runs ? "runs" : "tiles"));
}

static PlanBuffer *make_carries(const Parts *parts)
{
    int64_t count = parts->count == 1 ? 1 : parts->job->rows * parts->count + 1;
    return job_scratch(parts->job, CLAVE_U8,
                       count * (parts->is_single_pass ? CARRY_BYTES : LARGEST_OFFSET));
}

/* `chosen` is a selection's, and has no name otherwise. */
static void launch(const Parts *parts, const char *kernel, LaunchArgument chosen)
{
    Job *job = parts->job;
    int64_t tasks = job->rows * parts->count;
    LaunchArgument carries = WITH_BUFFER("carries", make_carries(parts));
    LaunchArgument count = WITH_INDEX("parts", parts->count);
    LaunchArgument length = WITH_INDEX("part_length", parts->length);
    Step step = {kernel, parts->are_runs ? job_groups(job, tasks, 1) : tasks, parts->group,
                 "finds each part's total", .loads = true};
    if (parts->count > 1 && parts->is_single_pass) {
        Step clear = {"clear_carries", divide_up(tasks, parts->group), parts->group,
                      "clears what the tiles tell each other"};
        JOB_LAUNCH(job, clear, carries, count);
    } else if (parts->count > 1) {
        JOB_LAUNCH(job, step, carries, count, WITH_INDEX("is_counting", 1), length, chosen);
        JOB_LAUNCH(job, ((Step){"add_up", job->rows, parts->group, "adds up those totals"}),
                   carries, count);
    }
    step.stores = true;
    step.summary =
        text_format(job->arena, "%" PRId64 " elements, in %s of %" PRId64, job->rows * job->length,
                    parts->are_runs ? "runs" : "tiles", min_i64(parts->length, job->length));
    JOB_LAUNCH(job, step, carries, count, WITH_INDEX("is_counting", 0), length, chosen);
}

/* ---- Running sums ---------------------------------------------------------------------------- */

static void plan_sums(Job *job)
{
    clave_type type = job->node->type;
    int64_t size = type_info[type].size;
    bool are_rows_tiny = job->rows > 1 && job->length <= LONGEST_ROW_FOR_ONE_ITEM;
    Parts parts = are_rows_tiny ? start_runs(job, type, TILE_VECTOR_BYTES / size)
                  : job->target->long_runs
                      ? start_runs(job, type, RUN_BYTES / size)
                      : start_tiles(job, type, size, job->target->scan_vectors, INT64_MAX);
    job_load_hook(job, 0, "load", HOOK_ALIGNED_VECTOR);
    job_store_hook(job, "store", HOOK_ALIGNED_VECTOR);
    include_kernels(&parts, "scan");
    launch(&parts, "scan", (LaunchArgument){0});
}

/* A stand-in works in blocks of `variant` values. After the values, it has these for each block. */
enum { BEFORE = 1, LOWEST, HIGHEST, STAND_IN_OPERANDS };

/* Each block is scanned as a row of its own, and there are never fewer than two, so that it rounds
 * in the same way in any chunk. */
static Node *cut_sums(Cutter *cutter, const Node *node, const Box *box)
{
    Builder *builder = cutter->builder;
    int64_t last = box->shape.rank - 1, block = node->variant;
    int64_t first = box->starts[last] / block, end = divide_up(box_end(box, last), block);
    Box held =
        box_along(*box, last, first * block, min_i64(end * block, shape_row_length(&node->shape)));
    Box blocks = box_along(*box, last, first, end);
    Node *values = cut(cutter, node->operands[0], &held), *each[STAND_IN_OPERANDS] = {0};
    for (size_t i = BEFORE; i < node->operand_count; i++)
        each[i] =
            DECOMPOSE(builder, "reshape(a, -1, 1)", {"a", cut(cutter, node->operands[i], &blocks)});
    Node *rows = DECOMPOSE(builder, "reshape(a, -1, shape(a)[-1])", {"a", values});
    int64_t lacking = (end - first) * block - shape_row_length(&held.shape);
    if (lacking)
        rows = DECOMPOSE(builder, "pad(a, [[0, 0], [0, n]])", {"a", rows},
                         {"n", builder_size(builder, lacking)});
    Shape padded = {2, {shape_size(&blocks.shape), block}}, two_or_more = padded;
    two_or_more.lengths[0] = max_i64(2, padded.lengths[0]);
    rows = builder_broadcast(builder, builder_reshape(builder, rows, &padded), &two_or_more);
    Node *sums = DECOMPOSE(builder, "sums[:size(before)] + before",
                           {"sums", scan_sums(builder, rows)}, {"before", each[BEFORE]});
    if (each[LOWEST])
        sums = DECOMPOSE(builder, "clip(sums, low, high)", {"sums", sums}, {"low", each[LOWEST]},
                         {"high", each[HIGHEST]});
    held = box_along(held, last, first * block, end * block);
    return builder_part(builder, builder_reshape(builder, sums, &held.shape), &held, box);
}

/* An earlier phase adds up blocks, so that no chunk waits for another. Its sums round differently,
 * so a block of floats that only rises or only falls is held within the sum at its end. */
static Node *divide_sums(Partition *partition, Node *node)
{
    static const Algorithm continuing = {.cut = cut_sums};
    Builder *builder = &partition->builder;
    bool is_float = type_is_float(node->type);
    int64_t block = min_i64(LONGEST_BLOCK, power_of_two_within(partition->few_elements));
    Node *blocks = DECOMPOSE(builder,
                             "length = shape(a)[-1]; rows = reshape(a, -1, length)\n"
                             "reshape(rows[:, :length // n * n], shape(rows)[0], -1, n)",
                             {"a", node->operands[0]}, {"n", builder_size(builder, block)});
    Node *found[] = {
        builder_cast(builder, DECOMPOSE(builder, "sum(a, axis=2)", {"a", blocks}), node->type),
        DECOMPOSE(builder, "all(a <= 0, axis=2)", {"a", blocks}),
        DECOMPOSE(builder, "all(a >= 0, axis=2)", {"a", blocks})};
    size_t count = is_float ? COUNT_OF(found) : 1;
    partition_store(partition, found, count);
    Node *ends = scan_sums(builder, found[0]);
    partition_store(partition, &ends, 1);
    const char *decompositions[] = {
        is_float ? "pad(ends, [[0, 0], [1, 0]], constant_values=-0.0)"
                 : "pad(ends, [[0, 0], [1, 0]])",
        "pad(where(a, ends, -inf), [[0, 0], [0, 1]], constant_values=-inf)",
        "pad(where(a, ends, inf), [[0, 0], [0, 1]], constant_values=inf)"};
    Shape shape = node->shape;
    shape.lengths[shape.rank - 1] = shape_row_length(&shape) / block + 1;
    Node *operands[STAND_IN_OPERANDS] = {node->operands[0]};
    for (size_t i = 0; i < count; i++)
        operands[BEFORE + i] = builder_reshape(
            builder, DECOMPOSE(builder, decompositions[i], {"ends", ends}, {"a", found[i]}),
            &shape);
    return builder_algorithm(builder, &continuing, block, node->type,
                             shape_row_length(&node->shape), operands, BEFORE + count);
}

Node *scan_sums(Builder *builder, Node *values)
{
    static const Algorithm summing = {plan_sums, .divide = divide_sums};
    clave_type type = values->type;
    if (type_info[type].kind == KIND_SIGNED)
        values = builder_cast(builder, values, type == CLAVE_I32 ? CLAVE_U32 : CLAVE_U64);
    Node *sums = builder_algorithm(builder, &summing, 0, values->type,
                                   shape_row_length(&values->shape), &values, 1);
    return builder_cast(builder, sums, type);
}

/* ---- Selection ------------------------------------------------------------------------------- */

static void plan_selection(Job *job)
{
    const Target *target = job->target;
    clave_type type = type_info[job->node->type].computes_as;
    clave_type sum_type = job->index_type == CLAVE_I32 ? CLAVE_U32 : CLAVE_U64;
    int64_t size = type_info[type].size;
    Parts parts = target->long_runs
                      ? start_runs(job, sum_type, RUN_BYTES / max_i64(size, 4))
                      : start_tiles(job, sum_type, size, target->select_vectors,
                                    target->tile_bytes - SCAN_SPACE_PER_ITEM * target->group_size);
    job_define_type(job, "Value", type);
    job_load_hook(job, 0, "load_values", HOOK_ALIGNED_VECTOR);
    job_load_hook(job, 1, "load_mask", HOOK_ALIGNED_VECTOR);
    job_store_hook(job, "store", parts.are_runs ? HOOK_VECTOR : HOOK_ELEMENT);
    include_kernels(&parts, "select");
    launch(&parts, "choose", WITH_BUFFER("count", job_byproduct(job, 0)));
}

/* Its result has room to spare, and its byproduct is the number chosen. */
static const Algorithm selecting = {plan_selection};

Node *scan_select(Builder *builder, Node *values, Node *mask, clave_type type, Node **other)
{
    values = builder_flatten(builder, values);
    mask = builder_flatten(builder, mask);
    int64_t capacity = shape_size(&values->shape);
    if (capacity * type_info[type].size > MAX_SPARE_BYTES)
        capacity = builder_await(builder, DECOMPOSE(builder, "count_nonzero(mask)", {"mask", mask}),
                                 NULL, 0);
    if (capacity == 0)
        return builder_fill(builder, builder_literal(builder, number_bool(false)), type,
                            &(Shape){1});
    Node *selected = builder_algorithm(builder, &selecting, 0, values->type, capacity,
                                       (Node *[]){values, mask}, 2);
    Node *handed_on[] = {builder_cast(builder, selected, type), other ? *other : NULL};
    Node *count = builder_byproduct(builder, selected, 0, CLAVE_I64, &(Shape){1, {1}});
    builder_await(builder, count, handed_on, other ? 2 : 1);
    if (other)
        *other = handed_on[1];
    return handed_on[0];
}

Node *scan_nonzero(Builder *builder, Node *mask, Node **other)
{
    Shape flat = {1, {shape_size(&mask->shape)}};
    return scan_select(builder, builder_coordinates(builder, &flat, 0), mask, CLAVE_I64, other);
}
