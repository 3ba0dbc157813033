/* Each row has some tables, with a cell for each bin. The parts of the row add to those, and a last
 * kernel adds the tables up. On a CPU each part has a table to itself; on a GPU they share. */
#include "ops/count/bins.h"

#include "base/integer.h"
#include "formula/algorithm.h"
#include "formula/arithmetic.h"

#include <inttypes.h>

enum {
    FEWEST_LOCAL_BINS = 1024,
    SHORTEST_PART = 1 << 13,
    LONGEST_PART = 1 << 30,
    MOST_SHARED_TABLES = 256,
    MOST_SPARE_TABLE_BYTES = 16 << 20,
    ACCUMULATOR_BITS = 96,
};

typedef struct Tables {
    Job *job;
    int64_t bins, spare_cells, cell_bytes;
    int64_t local_bins; /* the size of a group's own table, or 0 if it has none */
    int64_t parts, part_length, count;
    bool has_weights;
    clave_type count_type;
} Tables;

static Tables measure(Job *job, int64_t width)
{
    const Target *target = job->target;
    Tables tables = {job, shape_row_length(&job->node->shape), target->long_runs ? width : 0,
                     .has_weights = job->node->operand_count > 1,
                     .count_type = job->length <= UINT32_MAX ? CLAVE_U32 : CLAVE_U64};
    tables.cell_bytes = !tables.has_weights ? type_info[tables.count_type].size
                        : target->long_runs ? 2 * type_info[job->node->type].size
                                            : 16;
    int64_t local_bins = INT64_C(1) << bits_to_count(greater(tables.bins, FEWEST_LOCAL_BINS));
    if (!target->long_runs && !tables.has_weights && 4 * local_bins <= target->tile_bytes)
        tables.local_bins = local_bins;

    int64_t affordable =
        greater(1, MOST_SPARE_TABLE_BYTES / tables.cell_bytes / tables.bins / job->rows);
    int64_t parts = divide_up(job_busy_groups(job), job->rows);
    if (target->long_runs)
        parts = lesser(lesser(parts, greater(affordable, target->compute_units)),
                       divide_up(job->length, 4 * tables.bins));
    int64_t length = greater(SHORTEST_PART, divide_up(job->length, parts));
    tables.part_length = divide_up(lesser(length, LONGEST_PART), width) * width;
    tables.parts = divide_up(job->length, tables.part_length);
    /* Atomics on one cell take turns, so few bins get many tables. */
    tables.count = target->long_runs ? tables.parts
                   : tables.local_bins
                       ? 1
                       : lesser(lesser(tables.parts, MOST_SHARED_TABLES), affordable);
    return tables;
}

static void write_program(const Tables *tables, int64_t width)
{
    Job *job = tables->job;
    job_start(job, (int)width);
    job_define(job, "GROUP", job->target->group_size);
    job_define(job, "LOCAL_BINS", tables->local_bins);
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
    Tables tables = measure(job, width);
    write_program(&tables, width);
    int64_t cells = job->rows * tables.count * (tables.bins + tables.spare_cells);
    int64_t bytes = cells * tables.cell_bytes;
    LaunchArgument buffer = WITH_BUFFER("cells", job_scratch(job, CLAVE_U8, bytes));
    LaunchArgument bins = WITH_INDEX("bins", tables.bins),
                   count = WITH_INDEX("tables", tables.count);

    Step clear = {"clear_cells", job_groups(job, cells, SHORTEST_PART), group, "clears the bins",
                  .bytes_written = bytes};
    JOB_LAUNCH(job, clear, buffer, bins, count);
    for (int round = tables.has_weights && !job->target->long_runs ? 0 : 1; round < 2; round++) {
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
