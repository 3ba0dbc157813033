/* Each row has some tables, with a cell for each bin. The parts of the row add to those, and a last
 * kernel adds the tables up. On a CPU each part has a table to itself; on a GPU all share one. */
#include "ops/scatter_add/bins.h"

#include "compiler/codegen/job.h"
#include "compiler/frontend/recipe.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/partition/partition.h"
#include "core/integer.h"

#include <inttypes.h>

enum {
    FEWEST_NEAR_CELLS = 1024,
    SHORTEST_PART = 1 << 13,
    LONGEST_PART = 1 << 30,
    MOST_SPARE_TABLE_BYTES = 16 << 20,
};

typedef struct Tables {
    Job *job;
    clave_type count_type;
    int64_t bins, cell_bytes, spare_cells, near_cells;
    int64_t parts, part_length, count; /* for each row */
} Tables;

static void shape_cells(Tables *tables, int64_t width)
{
    const Target *target = tables->job->target;
    tables->cell_bytes = type_info[tables->count_type].size;
    int64_t all = INT64_C(1) << bits_to_count(greater(tables->bins, FEWEST_NEAR_CELLS));
    if (target->long_runs)
        tables->spare_cells = width;
    else
        tables->near_cells = all <= target->tile_bytes / 4 ? all : FEWEST_NEAR_CELLS;
}

static void share_out(Tables *tables, int64_t width)
{
    const Job *job = tables->job;
    const Target *target = job->target;
    int64_t affordable =
        greater(1, MOST_SPARE_TABLE_BYTES / tables->cell_bytes / tables->bins / job->rows);
    int64_t parts = divide_up(job_busy_groups(job), job->rows);
    if (target->long_runs)
        parts = lesser(lesser(parts, greater(affordable, target->compute_units)),
                       divide_up(job->length, 4 * tables->bins));
    int64_t length = greater(SHORTEST_PART, divide_up(job->length, parts));
    tables->part_length = divide_up(lesser(length, LONGEST_PART), width) * width;
    tables->parts = divide_up(job->length, tables->part_length);
    tables->count = target->long_runs ? tables->parts : 1;
}

static void write_program(const Tables *tables, int64_t width)
{
    Job *job = tables->job;
    job_start(job, (int)width);
    job_define(job, "GROUP", job->target->group_size);
    job_define(job, "NEAR_CELLS", tables->near_cells);
    job_define(job, "ALL_ARE_NEAR", tables->bins <= tables->near_cells);
    job_define(job, "SPARE_CELLS", tables->spare_cells);
    job_define_type(job, "Bin", job->node->operands[0]->type);
    job_define_type(job, "Count", tables->count_type);
    job_load_hook(job, 0, "load_bins", HOOK_ALIGNED_VECTOR);
    job_store_hook(job, "store", HOOK_ELEMENT);
    job_include(job, job->target->long_runs ? "ops/scatter_add/cell_private.cl"
                                            : "ops/scatter_add/cell_shared.cl");
    job_include(job, "ops/scatter_add/bins.cl");
}

static void plan_bins(Job *job)
{
    int64_t width = job->target->long_runs ? 16 : 4, group = job->target->group_size;
    Tables tables = {job, job->length <= UINT32_MAX ? CLAVE_U32 : CLAVE_U64,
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
    const char *summary = text_format(job->arena, "%" PRId64 " elements into %" PRId64 " bins",
                                      job->rows * job->length, tables.bins);
    JOB_LAUNCH(job, ((Step){"tally", job->rows * tables.parts, group, summary, .loads = true}),
               buffer, bins, count, WITH_INDEX("parts", tables.parts),
               WITH_INDEX("part_length", tables.part_length));
    Step finish = {
        "add_tables",   job_groups(job, job->rows * tables.bins, SHORTEST_PART / tables.count + 1),
        group,          "adds up the tables",
        .stores = true, .bytes_read = bytes};
    JOB_LAUNCH(job, finish, buffer, bins, count);
}

static Node *add_pieces(Graph *graph, const Node *whole, Node *const *partials)
{
    return graph_cast(graph, RECIPE(graph, "sum(a, axis=0)", {"a", partials[0]}), whole->type);
}

Node *bins_count(Graph *graph, Node *indices, int64_t count)
{
    static const Combination adding = {add_pieces, 1};
    static const Algorithm counting = {plan_bins, .combination = &adding};
    if (shape_size(&indices->shape) == 0 || count == 0) {
        Shape shape = indices->shape;
        shape.lengths[shape.rank - 1] = count;
        return graph_fill(graph, graph_size(graph, 0), CLAVE_I64, &shape);
    }
    return graph_algorithm(graph, &counting, 0, CLAVE_I64, count, &indices, 1);
}
