/* The values are cut into parts. On a CPU each part adds to a table of its own, and a last kernel
 * merges those. On a GPU all parts add to one table, with atomics on integers. */
#include "ops/scatter_add/tally.h"

#include "compiler/codegen/job.h"
#include "compiler/frontend/recipe.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "compiler/partition/cut.h"
#include "core/integer.h"

#include <inttypes.h>

typedef enum Variant { SUMS, PEAKS } Variant;

enum {
    MOST_NARROW_CELLS = 1 << 27, /* whose bytes can be counted in 32 bits */
    SHORTEST_PART = 1 << 13,
    LONGEST_PART = 1 << 30,
    LONGEST_WIDE_PART = 1 << 26, /* keeps the errors of runs/wide_sum.cl small */

    RUN_WIDTH = 16,
    NEAREST_CACHE_BYTES = 16 << 10,
    CORE_CACHE_BYTES = 256 << 10,
    MOST_SPARE_TABLE_BYTES = 4 << 20,
    RUN_COPIES = 4,

    TILE_WIDTH = 4,
    USUAL_NEAR_CELLS = 1024,
    MOST_TILE_COPIES = 32,
};

typedef struct Tally {
    Job *job;
    Variant variant;
    clave_type type;
    int64_t size; /* of one value */
    int64_t columns, cells;
    int64_t parts, part_length;
} Tally;

static void cut_into_parts(Tally *tally, int64_t parts, int64_t multiple)
{
    int64_t length = greater(SHORTEST_PART, divide_up(tally->job->length, parts));
    tally->part_length = divide_up(lesser(length, LONGEST_PART), multiple) * multiple;
    tally->parts = divide_up(tally->job->length, tally->part_length);
}

static void start_program(const Tally *tally, int width, int64_t group)
{
    Job *job = tally->job;
    bool has_columns = tally->columns > 1;
    job_start(job, width);
    job_define(job, "GROUP", group);
    job_define(job, "HAS_COLUMNS", has_columns);
    job_define_type(job, "Value", tally->type);
    job_define_type(job, "Place", job->node->operands[1]->type);
    job_load_hook(job, 0, "load_values", HOOK_ALIGNED_VECTOR);
    job_load_hook(job, 1, "load_slots", has_columns ? HOOK_VECTOR : HOOK_ALIGNED_VECTOR);
    job_store_hook(job, "store", HOOK_ELEMENT);
}

static void include_kernels(const Tally *tally, const char *folder, const char *float_cell)
{
    Job *job = tally->job;
    const char *cell = tally->variant == PEAKS      ? "peak"
                       : type_is_float(tally->type) ? float_cell
                                                    : "integer_sum";
    job_include(job, text_format(job->arena, "ops/scatter_add/%s/%s.cl", folder, cell));
    job_include(job, text_format(job->arena, "ops/scatter_add/%s/tally.cl", folder));
}

static const char *summary_of(const Tally *tally)
{
    return text_format(tally->job->arena, "%" PRId64 " elements into %" PRId64 " cells",
                       tally->job->length, tally->cells);
}

/* ---- A table for each run -------------------------------------------------------------------- */

static void tally_in_runs(Tally *tally)
{
    Job *job = tally->job;
    bool is_float = type_is_float(tally->type);
    bool is_wide =
        is_float && job->target->has_double && tally->cells <= CORE_CACHE_BYTES / (4 * tally->size);
    int64_t cell_bytes = tally->size * (is_wide ? 4 : tally->variant == SUMS ? 2 : 1);
    int64_t copies = tally->cells <= NEAREST_CACHE_BYTES / RUN_COPIES / cell_bytes ? RUN_COPIES : 1;
    int64_t table = (tally->cells + 1) * copies;
    int64_t parts =
        greater(MOST_SPARE_TABLE_BYTES / cell_bytes / table, job->target->compute_units);
    parts = lesser(lesser(parts, job_busy_groups(job)), divide_up(job->length, 2 * table));
    if (is_wide)
        parts = greater(parts, divide_up(job->length, LONGEST_WIDE_PART));
    cut_into_parts(tally, parts, RUN_WIDTH);

    start_program(tally, RUN_WIDTH, 1);
    job_define(job, "FETCHES_AHEAD",
               job->target->prefetch_bytes && table > CORE_CACHE_BYTES / cell_bytes);
    include_kernels(tally, "runs", is_wide ? "wide_sum" : "float_sum");

    int64_t bytes = tally->parts * table * cell_bytes;
    LaunchArgument tables = WITH_BUFFER("tables", job_scratch(job, CLAVE_U8, bytes));
    LaunchArgument totals =
        WITH_BUFFER("totals", job_scratch(job, CLAVE_U8, is_float && !is_wide ? bytes : 1));
    int64_t aside_values = is_float ? 2 * tally->parts * (tally->cells + 1) : 1;
    LaunchArgument aside = WITH_BUFFER("aside", job_scratch(job, tally->type, aside_values));
    LaunchArgument cells = WITH_INDEX("cells", tally->cells);
    Step add = {"tally", tally->parts, 1, summary_of(tally), .loads = true, .bytes_written = bytes};
    JOB_LAUNCH(job, add, tables, totals, aside, cells, WITH_INDEX("copies", copies),
               WITH_INDEX("columns", tally->columns),
               WITH_INDEX("part_length", tally->part_length));
    int64_t groups = job_groups(job, tally->cells, SHORTEST_PART / tally->parts + 1);
    Step finish = {"finish", groups, 1, "merges the tables", .stores = true, .bytes_read = bytes};
    JOB_LAUNCH(job, finish, tables, totals, aside, cells, WITH_INDEX("copies", copies),
               WITH_INDEX("parts", tally->parts));
}

/* ---- One table for all tiles ----------------------------------------------------------------- */

/* A group's cells in local memory: see tiles/tally.cl. */
typedef struct Near {
    int64_t cells, copies;
    bool has_all;
} Near;

static Near measure_near(const Tally *tally)
{
    int64_t words = tally->variant == PEAKS ? 1 : type_is_float(tally->type) ? 5 : 4;
    int64_t room = tally->job->target->tile_bytes / 4;
    int64_t most = power_of_two_within(room / words);
    if (tally->cells > most)
        return (Near){lesser(USUAL_NEAR_CELLS, power_of_two_within(room / (words + 1))), 1};
    int64_t needed = INT64_C(1) << bits_to_count(tally->cells);
    int64_t cells = greater(needed, lesser(USUAL_NEAR_CELLS, most));
    return (Near){cells, lesser(MOST_TILE_COPIES, cells / needed), true};
}

static void tally_in_tiles(Tally *tally)
{
    Job *job = tally->job;
    int64_t group = job->target->group_size, cells = tally->cells;
    bool is_float = type_is_float(tally->type), has_sums = tally->variant == SUMS;
    int64_t rounds = (has_sums ? is_float : tally->size == 8) ? 2 : 1;
    Near near = measure_near(tally);
    /* Each group hands all its near cells over, so there are fewer than usual. */
    cut_into_parts(tally, divide_up(job_busy_groups(job), 2), group * TILE_WIDTH);

    start_program(tally, TILE_WIDTH, group);
    job_define(job, "NEAR_CELLS", near.cells);
    job_define(job, "ALL_ARE_NEAR", near.has_all);
    job_define(job, "ROUNDS", rounds);
    if (is_float)
        job_load_hook(job, 0, "load_value", HOOK_ELEMENT);
    include_kernels(tally, "tiles", "float_sum");

    int64_t sums = has_sums ? 2 * cells : 0, peaks = has_sums && !is_float ? 0 : cells;
    int64_t bytes = 8 * sums + 4 * peaks;
    LaunchArgument *arguments = (LaunchArgument[]){
        WITH_BUFFER("sums", job_scratch(job, CLAVE_U64, greater(1, rounds * sums))),
        WITH_BUFFER("peaks", job_scratch(job, CLAVE_U32, greater(1, rounds * peaks))),
        WITH_BUFFER("notes", job_scratch(job, CLAVE_U32, 1 + tally->parts)),
        WITH_INDEX("cells", cells),
        WITH_INDEX("columns", tally->columns),
        WITH_INDEX("part_length", tally->part_length),
        WITH_INDEX("copy_bits", bits_to_count(near.copies)),
        WITH_INDEX("count_bits", bits_to_count(job->length / tally->columns + 1)),
        {0},
    };
    int64_t groups = divide_up(cells, group);
    job_launch(job, (Step){"prepare", groups, group, "clears the cells", .bytes_written = bytes},
               arguments);
    job_launch(job, (Step){"tally", tally->parts, group, summary_of(tally), .loads = true},
               arguments);
    const char *again = has_sums ? "adds any values of unusual size" : "settles the lower halves";
    if (rounds == 2)
        job_launch(job, (Step){"retally", tally->parts, group, again, .loads = !has_sums},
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
static void plan_tally(Job *job)
{
    const Node *node = job->node;
    Variant variant = (Variant)node->variant;
    Tally tally = {job,
                   variant,
                   node->type,
                   type_info[node->type].size,
                   job->length / shape_size(&node->operands[1]->shape),
                   shape_size(&node->shape) / results_per_cell(variant, node->type)};
    (job->target->long_runs ? tally_in_runs : tally_in_tiles)(&tally);
}

static Node *merge_tables(Graph *graph, const Node *whole, Node *const *partials)
{
    return RECIPE(graph, whole->variant == SUMS ? "sum(a, axis=0)" : "max(a, axis=0)",
                  {"a", partials[0]});
}

/* In the shape (results for each cell, cells). */
static Node *add_tally(Graph *graph, Variant variant, Node *values, Node *slots, const Shape *table)
{
    static const Combination merging = {merge_tables, 1};
    static const Algorithm tallying = {plan_tally, .combination = &merging};
    Shape shape = {2, {results_per_cell(variant, values->type), shape_size(table)}};
    if (shape_size(&values->shape) == 0 || shape_size(table) == 0)
        return graph_fill(graph, graph_size(graph, 0), values->type, &shape);
    clave_type place = shape_size(table) <= MOST_NARROW_CELLS ? CLAVE_U32 : CLAVE_U64;
    Node *operands[] = {graph_flatten(graph, values), graph_cast(graph, slots, place)};
    Node *results =
        graph_algorithm(graph, &tallying, variant, values->type, shape_size(&shape), operands, 2);
    return graph_reshape(graph, results, &shape);
}

Sums tally_sums(Graph *graph, Node *values, Node *slots, int64_t count)
{
    Shape table = values->shape;
    table.lengths[0] = count;
    Node *all = add_tally(graph, SUMS, values, slots, &table), *rows[3] = {0};
    for (int64_t i = 0; i < all->shape.lengths[0]; i++)
        rows[i] = graph_reshape(
            graph, RECIPE(graph, "all[i]", {"all", all}, {"i", graph_size(graph, i)}), &table);
    WideSum wide = {rows[0], rows[2]};
    return (Sums){wide_sum_total(graph, wide), rows[1], wide};
}

Node *tally_peaks(Graph *graph, Node *values, Node *slots, int64_t count)
{
    Shape table = values->shape;
    table.lengths[0] = count;
    return graph_reshape(graph, add_tally(graph, PEAKS, values, slots, &table), &table);
}
