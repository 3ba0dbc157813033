#include "ops/scatter_add/scatter_add.h"

#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "compiler/partition/cut.h"
#include "ops/scan/segmented.h"
#include "ops/scatter_add/plan.h"

enum { MAX_NARROW_CELLS = 1 << 27 }; /* whose bytes can be counted in 32 bits */

/* Sums are followed by as many counts, and those of floats by their shrunk twins. */
static int64_t results_per_cell(ScatterKind kind, clave_type type)
{
    return kind != SCATTER_SUMS ? 1 : type_is_float(type) ? 3 : 2;
}

/* Its operands are the flattened values and the slots, or for counts only the slots. */
static void plan_scatter_add(Job *job)
{
    const Node *node = job->node, *slots = node->operands[node->operand_count - 1];
    ScatterKind kind = (ScatterKind)node->variant;
    ScatterAdd scatter = {job,
                          kind,
                          node->type,
                          type_info[node->type].size,
                          job->length / shape_row_length(&slots->shape),
                          shape_row_length(&node->shape) / results_per_cell(kind, node->type)};
    if (kind == SCATTER_COUNTS)
        scatter_plan_counts(&scatter);
    else if (job->target->long_runs)
        scatter_plan_runs(&scatter);
    else
        scatter_plan_tiles(&scatter);
}

static Node *merge_tables(Builder *builder, const Node *whole, Node *const *partials)
{
    return DECOMPOSE(builder, whole->variant == SCATTER_PEAKS ? "max(a, axis=0)" : "sum(a, axis=0)",
                     {"a", partials[0]});
}

static const Combination merging = {merge_tables, 1};

/* Sorted by slot, the rows of each cell are a segment, whose scan ends in its result. */
static Node *divide_by_sorting(Partition *partition, Node *node)
{
    Builder *builder = &partition->builder;
    Node *slots = node->operands[node->operand_count - 1];
    if (slots->shape.rank > 1 || !partition_lacks_room_for(partition, node))
        return node;
    ScatterKind kind = (ScatterKind)node->variant;
    int64_t rows = shape_size(&slots->shape),
            columns = shape_size(&node->operands[0]->shape) / rows;
    int64_t results = results_per_cell(kind, node->type);
    Node *sorted = builder_stored_whole(builder, DECOMPOSE(builder, "sort(a)", {"a", slots}));
    Node *bounds = builder_stored_whole(
        builder,
        DECOMPOSE(builder, "searchsorted(sorted, arange(count + 1))", {"sorted", sorted},
                  {"count", builder_size(builder, shape_size(&node->shape) / results / columns)}));
    Node *starts = DECOMPOSE(builder, "bounds[:-1]", {"bounds", bounds});
    Node *ends = DECOMPOSE(builder, "bounds[1:]", {"bounds", bounds});
    Node *counts = builder_cast(builder, builder_binary(builder, &operation_subtract, ends, starts),
                                node->type);
    if (kind == SCATTER_COUNTS)
        return counts;
    Node *values = DECOMPOSE(builder, "transpose(reshape(a, size(slots), -1)[argsort(slots)])",
                             {"a", node->operands[0]}, {"slots", slots});
    const Operation *operation = kind == SCATTER_PEAKS ? &operation_maximum : &operation_add;
    Node *places = segmented_places(builder, sorted);
    Node *empty = builder_literal(builder, number_float(-0.0));
    Node *tables[3] = {segmented_totals(builder, operation, values, places, starts, ends, empty)};
    tables[1] = builder_broadcast(builder, counts, &tables[0]->shape);
    if (results == 3)
        tables[2] = segmented_totals(builder, operation, wide_sum_shrink(builder, values), places,
                                     starts, ends, empty);
    return DECOMPOSE(builder, "ravel(matrix_transpose(tables))",
                     {"tables", builder_stack(builder, tables, (size_t)results, 0)});
}

static Node *cut_cells(Cutter *cutter, const Node *node, const Box *box);

/* In the shape (results for each cell, cells). */
static Node *scatter_add(Builder *builder, ScatterKind kind, Node *values, Node *slots,
                         const Shape *table)
{
    Shape shape = {2, {results_per_cell(kind, values->type), shape_size(table)}};
    if (shape_size(&values->shape) == 0 || shape_size(table) == 0)
        return builder_fill(builder, builder_size(builder, 0), values->type, &shape);
    static const Algorithm algorithm = {plan_scatter_add, .cut = cut_cells, .combination = &merging,
                                        .divide = divide_by_sorting};
    clave_type place = shape_size(table) <= MAX_NARROW_CELLS ? CLAVE_U32 : CLAVE_U64;
    Node *operands[] = {builder_flatten(builder, values), builder_cast(builder, slots, place)};
    Node *results =
        builder_algorithm(builder, &algorithm, kind, values->type, shape_size(&shape), operands, 2);
    return builder_reshape(builder, results, &shape);
}

/* Where the table is too large, a chunk reads all the rows and keeps those of its own cells. */
static Node *cut_cells(Cutter *cutter, const Node *node, const Box *box)
{
    Builder *builder = cutter->builder;
    ScatterKind kind = (ScatterKind)node->variant;
    int64_t cells = shape_size(&node->shape) / results_per_cell(kind, node->type);
    int64_t first = box->starts[0] % cells, count = box->shape.lengths[0];
    if (first + count > cells || !shape_equal(&node->operands[0]->shape, &node->operands[1]->shape))
        return cut_from_whole(cutter, node, box);
    Node *slots = DECOMPOSE(
        builder, "minimum(slots - first, count)", {"slots", cut_whole(cutter, node->operands[1])},
        {"first", builder_size(builder, first)}, {"count", builder_size(builder, count)});
    Node *all =
        scatter_add(builder, kind, cut_whole(cutter, node->operands[0]), slots, &box->shape);
    return DECOMPOSE(builder, "all[i]", {"all", all},
                     {"i", builder_size(builder, box->starts[0] / cells)});
}

Sums scatter_add_sums(Builder *builder, Node *values, Node *slots, int64_t count)
{
    Shape table = values->shape;
    table.lengths[0] = count;
    Node *all = scatter_add(builder, SCATTER_SUMS, values, slots, &table), *rows[3] = {0};
    for (int64_t i = 0; i < all->shape.lengths[0]; i++)
        rows[i] = builder_reshape(
            builder, DECOMPOSE(builder, "all[i]", {"all", all}, {"i", builder_size(builder, i)}),
            &table);
    WideSum wide = {rows[0], rows[2]};
    return (Sums){wide_sum_total(builder, wide), rows[1], wide};
}

static Node *one_table(Builder *builder, ScatterKind kind, Node *values, Node *slots, int64_t count)
{
    Shape table = values->shape;
    table.lengths[0] = count;
    return builder_reshape(builder, scatter_add(builder, kind, values, slots, &table), &table);
}

Node *scatter_add_totals(Builder *builder, Node *values, Node *slots, int64_t count)
{
    return one_table(builder, SCATTER_TOTALS, values, slots, count);
}

Node *scatter_add_peaks(Builder *builder, Node *values, Node *slots, int64_t count)
{
    return one_table(builder, SCATTER_PEAKS, values, slots, count);
}

Node *scatter_add_counts(Builder *builder, Node *slots, int64_t count)
{
    static const Algorithm algorithm = {plan_scatter_add, .combination = &merging,
                                        .divide = divide_by_sorting};
    if (shape_size(&slots->shape) == 0 || count == 0) {
        Shape shape = slots->shape;
        shape.lengths[shape.rank - 1] = count;
        return builder_fill(builder, builder_size(builder, 0), CLAVE_I64, &shape);
    }
    return builder_algorithm(builder, &algorithm, SCATTER_COUNTS, CLAVE_I64, count, &slots, 1);
}
