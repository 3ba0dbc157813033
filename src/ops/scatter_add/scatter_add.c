/* The values are cut into parts. On a CPU each part adds to a table of its own, and a last kernel
 * merges those. On a GPU all parts add to one table, with atomics on integers. */
#include "ops/scatter_add/scatter_add.h"

#include "compiler/codegen/job.h"
#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "compiler/partition/cut.h"
#include "core/integer.h"

#include <inttypes.h>

typedef enum Variant { SUMS, PEAKS } Variant;

enum {
    MAX_NARROW_CELLS = 1 << 27, /* whose bytes can be counted in 32 bits */
    SHORTEST_PART = 1 << 13,
    LONGEST_PART = 1 << 30,
    LONGEST_WIDE_PART = 1 << 26, /* keeps the errors of runs/wide_sum.cl small */

    RUN_WIDTH = 16,
    NEAREST_CACHE_BYTES = 16 << 10,
    CORE_CACHE_BYTES = 256 << 10,
    MAX_SPARE_TABLE_BYTES = 4 << 20,
    RUN_COPIES = 4,

    TILE_WIDTH = 4,
    USUAL_NEAR_CELLS = 1024,
    MAX_TILE_COPIES = 32,
};

typedef struct ScatterAdd {
    Job *job;
    Variant variant;
    clave_type type;
    int64_t size; /* of one value */
    int64_t columns, cells;
    int64_t parts, part_length;
} ScatterAdd;

static void cut_into_parts(ScatterAdd *scatter, int64_t parts, int64_t multiple)
{
    int64_t length = max_i64(SHORTEST_PART, divide_up(scatter->job->length, parts));
    scatter->part_length = divide_up(min_i64(length, LONGEST_PART), multiple) * multiple;
    scatter->parts = divide_up(scatter->job->length, scatter->part_length);
}

static void start_program(const ScatterAdd *scatter, int width, int64_t group)
{
    Job *job = scatter->job;
    bool has_columns = scatter->columns > 1;
    job_start(job, width);
    job_define(job, "GROUP", group);
    job_define(job, "HAS_COLUMNS", has_columns);
    job_define_type(job, "Value", scatter->type);
    job_define_type(job, "Place", job->node->operands[1]->type);
    job_load_hook(job, 0, "load_values", HOOK_ALIGNED_VECTOR);
    job_load_hook(job, 1, "load_slots", has_columns ? HOOK_VECTOR : HOOK_ALIGNED_VECTOR);
    job_store_hook(job, "store", HOOK_ELEMENT);
}

static void include_kernels(const ScatterAdd *scatter, const char *folder, const char *float_cell)
{
    Job *job = scatter->job;
    const char *cell = scatter->variant == PEAKS      ? "peak"
                       : type_is_float(scatter->type) ? float_cell
                                                      : "integer_sum";
    job_include(job, text_format(job->arena, "ops/scatter_add/%s/%s.cl", folder, cell));
    job_include(job, text_format(job->arena, "ops/scatter_add/%s/scatter_add.cl", folder));
}

static const char *summary_of(const ScatterAdd *scatter)
{
    return text_format(scatter->job->arena, "%" PRId64 " elements into %" PRId64 " cells",
                       scatter->job->length, scatter->cells);
}

/* ---- A table for each run -------------------------------------------------------------------- */

static void plan_runs(ScatterAdd *scatter)
{
    Job *job = scatter->job;
    bool is_float = type_is_float(scatter->type);
    bool is_wide = is_float && job->target->has_double &&
                   scatter->cells <= CORE_CACHE_BYTES / (4 * scatter->size);
    int64_t cell_bytes = scatter->size * (is_wide ? 4 : scatter->variant == SUMS ? 2 : 1);
    int64_t copies =
        scatter->cells <= NEAREST_CACHE_BYTES / RUN_COPIES / cell_bytes ? RUN_COPIES : 1;
    int64_t table = (scatter->cells + 1) * copies;
    int64_t parts = max_i64(MAX_SPARE_TABLE_BYTES / cell_bytes / table, job->target->compute_units);
    parts = min_i64(min_i64(parts, job_busy_groups(job)), divide_up(job->length, 2 * table));
    if (is_wide)
        parts = max_i64(parts, divide_up(job->length, LONGEST_WIDE_PART));
    cut_into_parts(scatter, parts, RUN_WIDTH);

    start_program(scatter, RUN_WIDTH, 1);
    job_define(job, "FETCHES_AHEAD",
               job->target->prefetch_bytes && table > CORE_CACHE_BYTES / cell_bytes);
    include_kernels(scatter, "runs", is_wide ? "wide_sum" : "float_sum");

    int64_t bytes = scatter->parts * table * cell_bytes;
    LaunchArgument tables = WITH_BUFFER("tables", job_scratch(job, CLAVE_U8, bytes));
    LaunchArgument totals =
        WITH_BUFFER("totals", job_scratch(job, CLAVE_U8, is_float && !is_wide ? bytes : 1));
    int64_t aside_values = is_float ? 2 * scatter->parts * (scatter->cells + 1) : 1;
    LaunchArgument aside = WITH_BUFFER("aside", job_scratch(job, scatter->type, aside_values));
    LaunchArgument cells = WITH_INDEX("cells", scatter->cells);
    Step add = {"scatter_add",       scatter->parts, 1,
                summary_of(scatter), .loads = true,  .bytes_written = bytes};
    JOB_LAUNCH(job, add, tables, totals, aside, cells, WITH_INDEX("copies", copies),
               WITH_INDEX("columns", scatter->columns),
               WITH_INDEX("part_length", scatter->part_length));
    int64_t groups = job_groups(job, scatter->cells, SHORTEST_PART / scatter->parts + 1);
    Step finish = {"finish", groups, 1, "merges the tables", .stores = true, .bytes_read = bytes};
    JOB_LAUNCH(job, finish, tables, totals, aside, cells, WITH_INDEX("copies", copies),
               WITH_INDEX("parts", scatter->parts));
}

/* ---- One table for all tiles ----------------------------------------------------------------- */

/* A group's cells in local memory: see tiles/scatter_add.cl. */
typedef struct Near {
    int64_t cells, copies;
    bool has_all;
} Near;

static Near measure_near(const ScatterAdd *scatter)
{
    int64_t words = scatter->variant == PEAKS ? 1 : type_is_float(scatter->type) ? 5 : 4;
    int64_t room = scatter->job->target->tile_bytes / 4;
    int64_t most = power_of_two_within(room / words);
    if (scatter->cells > most)
        return (Near){min_i64(USUAL_NEAR_CELLS, power_of_two_within(room / (words + 1))), 1};
    int64_t needed = INT64_C(1) << bits_to_count(scatter->cells);
    int64_t cells = max_i64(needed, min_i64(USUAL_NEAR_CELLS, most));
    return (Near){cells, min_i64(MAX_TILE_COPIES, cells / needed), true};
}

static void plan_tiles(ScatterAdd *scatter)
{
    Job *job = scatter->job;
    int64_t group = job->target->group_size, cells = scatter->cells;
    bool is_float = type_is_float(scatter->type), has_sums = scatter->variant == SUMS;
    int64_t rounds = (has_sums ? is_float : scatter->size == 8) ? 2 : 1;
    Near near = measure_near(scatter);
    /* Each group hands all its near cells over, so there are fewer than usual. */
    cut_into_parts(scatter, divide_up(job_busy_groups(job), 2), group * TILE_WIDTH);

    start_program(scatter, TILE_WIDTH, group);
    job_define(job, "NEAR_CELLS", near.cells);
    job_define(job, "ALL_ARE_NEAR", near.has_all);
    job_define(job, "ROUNDS", rounds);
    if (is_float)
        job_load_hook(job, 0, "load_value", HOOK_ELEMENT);
    include_kernels(scatter, "tiles", "float_sum");

    int64_t sums = has_sums ? 2 * cells : 0, peaks = has_sums && !is_float ? 0 : cells;
    int64_t bytes = 8 * sums + 4 * peaks;
    LaunchArgument *arguments = (LaunchArgument[]){
        WITH_BUFFER("sums", job_scratch(job, CLAVE_U64, max_i64(1, rounds * sums))),
        WITH_BUFFER("peaks", job_scratch(job, CLAVE_U32, max_i64(1, rounds * peaks))),
        WITH_BUFFER("notes", job_scratch(job, CLAVE_U32, 1 + scatter->parts)),
        WITH_INDEX("cells", cells),
        WITH_INDEX("columns", scatter->columns),
        WITH_INDEX("part_length", scatter->part_length),
        WITH_INDEX("copy_bits", bits_to_count(near.copies)),
        WITH_INDEX("count_bits", bits_to_count(job->length / scatter->columns + 1)),
        {0},
    };
    int64_t groups = divide_up(cells, group);
    job_launch(job, (Step){"prepare", groups, group, "clears the cells", .bytes_written = bytes},
               arguments);
    job_launch(job,
               (Step){"scatter_add", scatter->parts, group, summary_of(scatter), .loads = true},
               arguments);
    const char *again = has_sums ? "adds any values of unusual size" : "settles the lower halves";
    if (rounds == 2)
        job_launch(job,
                   (Step){"scatter_add_again", scatter->parts, group, again, .loads = !has_sums},
                   arguments);
    Step finish = {"finish", groups, group, "reads the cells", .stores = true, .bytes_read = bytes};
    job_launch(job, finish, arguments);
}

/* ---- The algorithm --------------------------------------------------------------------------- */

/* Sums are followed by as many counts, and those of floats by their shrunk twins. */
static int64_t results_per_cell(Variant variant, clave_type type)
{
    return variant == PEAKS ? 1 : type_is_float(type) ? 3 : 2;
}

/* Its operands are the flattened values and the slots. */
static void plan_scatter_add(Job *job)
{
    const Node *node = job->node;
    Variant variant = (Variant)node->variant;
    ScatterAdd scatter = {job,
                          variant,
                          node->type,
                          type_info[node->type].size,
                          job->length / shape_size(&node->operands[1]->shape),
                          shape_size(&node->shape) / results_per_cell(variant, node->type)};
    (job->target->long_runs ? plan_runs : plan_tiles)(&scatter);
}

static Node *merge_tables(Builder *builder, const Node *whole, Node *const *partials)
{
    return DECOMPOSE(builder, whole->variant == SUMS ? "sum(a, axis=0)" : "max(a, axis=0)",
                     {"a", partials[0]});
}

/* In the shape (results for each cell, cells). */
static Node *scatter_add(Builder *builder, Variant variant, Node *values, Node *slots,
                         const Shape *table)
{
    static const Combination merging = {merge_tables, 1};
    static const Algorithm algorithm = {plan_scatter_add, .combination = &merging};
    Shape shape = {2, {results_per_cell(variant, values->type), shape_size(table)}};
    if (shape_size(&values->shape) == 0 || shape_size(table) == 0)
        return builder_fill(builder, builder_size(builder, 0), values->type, &shape);
    clave_type place = shape_size(table) <= MAX_NARROW_CELLS ? CLAVE_U32 : CLAVE_U64;
    Node *operands[] = {builder_flatten(builder, values), builder_cast(builder, slots, place)};
    Node *results = builder_algorithm(builder, &algorithm, variant, values->type,
                                      shape_size(&shape), operands, 2);
    return builder_reshape(builder, results, &shape);
}

Sums scatter_add_sums(Builder *builder, Node *values, Node *slots, int64_t count)
{
    Shape table = values->shape;
    table.lengths[0] = count;
    Node *all = scatter_add(builder, SUMS, values, slots, &table), *rows[3] = {0};
    for (int64_t i = 0; i < all->shape.lengths[0]; i++)
        rows[i] = builder_reshape(
            builder, DECOMPOSE(builder, "all[i]", {"all", all}, {"i", builder_size(builder, i)}),
            &table);
    WideSum wide = {rows[0], rows[2]};
    return (Sums){wide_sum_total(builder, wide), rows[1], wide};
}

Node *scatter_add_peaks(Builder *builder, Node *values, Node *slots, int64_t count)
{
    Shape table = values->shape;
    table.lengths[0] = count;
    return builder_reshape(builder, scatter_add(builder, PEAKS, values, slots, &table), &table);
}
