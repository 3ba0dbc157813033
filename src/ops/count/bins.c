/* Each row has some tables, with a cell for each bin. The parts of the row add to those, and a last
 * kernel adds the tables up. On a CPU each part has a table to itself; on a GPU most share. */
#include "ops/count/bins.h"

#include "base/integer.h"
#include "formula/algorithm.h"
#include "formula/arithmetic.h"

#include <inttypes.h>

enum {
    FEWEST_NEAR_CELLS = 1024,
    SHORTEST_PART = 1 << 13,
    LONGEST_PART = 1 << 30,
    WEIGHTED_CELL_BYTES = 16,
    MOST_SPARE_TABLE_BYTES = 16 << 20,
    ACCUMULATOR_BITS = 96,
};

typedef struct Tables {
    Job *job;
    bool has_weights;
    clave_type count_type;
    int64_t bins, cell_bytes, spare_cells, near_cells;
    int64_t parts, part_length, count; /* for each row */
} Tables;

static void shape_cells(Tables *tables, int64_t width)
{
    const Target *target = tables->job->target;
    int64_t sum_bytes = type_info[tables->job->node->type].size;
    tables->cell_bytes = !tables->has_weights ? type_info[tables->count_type].size
                         : target->long_runs  ? 2 * sum_bytes
                                              : WEIGHTED_CELL_BYTES;
    int64_t all = INT64_C(1) << bits_to_count(greater(tables->bins, FEWEST_NEAR_CELLS));
    if (target->long_runs)
        tables->spare_cells = width;
    else if (all <= target->tile_bytes / (tables->has_weights ? WEIGHTED_CELL_BYTES : 4))
        tables->near_cells = all;
    else if (!tables->has_weights)
        tables->near_cells = FEWEST_NEAR_CELLS;
}

static void share_out(Tables *tables, int64_t width)
{
    const Job *job = tables->job;
    const Target *target = job->target;
    bool is_table_each = target->long_runs || (tables->has_weights && tables->near_cells);
    int64_t affordable =
        greater(1, MOST_SPARE_TABLE_BYTES / tables->cell_bytes / tables->bins / job->rows);
    int64_t parts = divide_up(job_busy_groups(job), job->rows);
    if (is_table_each)
        parts = lesser(lesser(parts, greater(affordable, target->compute_units)),
                       divide_up(job->length, 4 * tables->bins));
    int64_t length = greater(SHORTEST_PART, divide_up(job->length, parts));
    tables->part_length = divide_up(lesser(length, LONGEST_PART), width) * width;
    tables->parts = divide_up(job->length, tables->part_length);
    /* Atomics on one cell take turns, so where none are near they get several tables. */
    tables->count = is_table_each        ? tables->parts
                    : tables->near_cells ? 1
                                         : lesser(tables->parts, affordable);
}

static void write_program(const Tables *tables, int64_t width)
{
    Job *job = tables->job;
    job_start(job, (int)width);
    job_define(job, "GROUP", job->target->group_size);
    job_define(job, "NEAR_CELLS", tables->near_cells);
    job_define(job, "ALL_ARE_NEAR", tables->bins <= tables->near_cells);
    job_define(job, "SPARE_CELLS", tables->spare_cells);
    job_define(job, "HAS_WEIGHTS", tables->has_weights);
    job_define(job, "TERM_BITS", lesser(62, ACCUMULATOR_BITS - 2 - bits_to_count(job->length)));
    job_define_type(job, "Bin", job->node->operands[0]->type);
    job_define_type(job, "Count", tables->count_type);
    job_define_type(job, "Sum", tables->has_weights ? job->node->type : tables->count_type);
    job_load_hook(job, 0, "load_bins", HOOK_ALIGNED_VECTOR);
    if (tables->has_weights)
        job_load_hook(job, 1, "load_weights", HOOK_ALIGNED_VECTOR);
    job_store_hook(job, "store", HOOK_ELEMENT);
    job_include(job, job->target->long_runs ? "ops/count/cell_private.cl"
                     : tables->has_weights  ? "ops/count/cell_weighted.cl"
                                            : "ops/count/cell_shared.cl");
    job_include(job, "ops/count/bins.cl");
}

static void plan_bins(Job *job)
{
    int64_t width = job->target->long_runs ? 16 : 4, group = job->target->group_size;
    Tables tables = {job, job->node->operand_count > 1,
                     job->length <= UINT32_MAX ? CLAVE_U32 : CLAVE_U64,
                     shape_row_length(&job->node->shape)};
    shape_cells(&tables, width);
    share_out(&tables, width);
    write_program(&tables, width);
    int64_t cells = job->rows * tables.count * (tables.bins + tables.spare_cells);
    int64_t bytes = cells * tables.cell_bytes;
    LaunchArgument buffer = WITH_BUFFER("cells", job_scratch(job, CLAVE_U8, bytes));
    LaunchArgument bins = WITH_INDEX("bins", tables.bins),
                   count = WITH_INDEX("tables", tables.count);

    Step clear = {"clear_cells", job_groups(job, cells, SHORTEST_PART), group, "clears the bins",
                  .bytes_written = bytes};
    JOB_LAUNCH(job, clear, buffer, bins, count);
    bool scales_first = tables.has_weights && !job->target->long_runs && !tables.near_cells;
    for (int round = scales_first ? 0 : 1; round < 2; round++) {
        const char *summary =
            round == 0 ? "finds each bin's largest weight"
                       : text_format(job->arena, "%" PRId64 " elements into %" PRId64 " bins",
                                     job->rows * job->length, tables.bins);
        JOB_LAUNCH(job, ((Step){"tally", job->rows * tables.parts, group, summary, .loads = true}),
                   buffer, bins, count, WITH_INDEX("parts", tables.parts),
                   WITH_INDEX("part_length", tables.part_length), WITH_INDEX("round", round));
    }
    Step finish = {
        "add_tables",   job_groups(job, job->rows * tables.bins, SHORTEST_PART / tables.count + 1),
        group,          "adds up the tables",
        .stores = true, .bytes_read = bytes};
    JOB_LAUNCH(job, finish, buffer, bins, count);
}

Node *bins_count(Graph *graph, Node *indices, Node *weights, int64_t count)
{
    static const Algorithm counting = {plan_bins};
    clave_type type = weights ? weights->type : CLAVE_I64;
    if (shape_size(&indices->shape) == 0 || count == 0) {
        Shape shape = indices->shape;
        shape.lengths[shape.rank - 1] = count;
        return graph_fill(graph, graph_size(graph, 0), type, &shape);
    }
    return graph_algorithm(graph, &counting, 0, type, count, (Node *[]){indices, weights},
                           weights ? 2 : 1);
}
