#include "ops/group/segments.h"

#include "compiler/frontend/recipe.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "core/integer.h"
#include "ops/along.h"
#include "ops/order/key.h"
#include "ops/order/sort.h"

#include <inttypes.h>

enum { FAN = 32, FEWEST_PRODUCTS_PER_RUN = 256 };

/* Sorts each row of `columns` by slot, and then by value. */
static Node *sort_within_slots(Graph *graph, Node *columns, Node *slots)
{
    Node *keys = key_reversible(graph, columns, false);
    if (type_info[keys->type].size <= 4 && slots->type == CLAVE_I32) {
        Node *both =
            RECIPE(graph, "sort(u64(slots) << 32 | keys)", {"slots", slots}, {"keys", keys});
        return key_value(graph, graph_cast(graph, both, keys->type),
                         type_info[columns->type].computes_as, false);
    }
    Node *by_value = sort_positions(graph, columns, false);
    Node *moved = along_take(graph, graph_broadcast(graph, slots, &columns->shape), by_value);
    Node *order = along_take(graph, by_value, sort_positions(graph, moved, false));
    return along_take(graph, columns, order);
}

Segments segments_of(Grouping *grouping, Node *rows, bool are_sorted)
{
    Graph *graph = grouping->graph;
    Node *columns = along_axes(graph, rows, 1), *slots = grouping->slots;
    Node *counts = grouping_keep(grouping, grouping_counts(grouping), NULL);
    Segments segments = {.shape = rows->shape};
    segments.shape.lengths[0] = shape_size(&counts->shape);
    Node *ordered = are_sorted ? sort_within_slots(graph, columns, slots)
                               : along_take(graph, columns, sort_positions(graph, slots, false));
    segments.values = graph_flatten(graph, ordered);
    Node *starts = RECIPE(graph,
                          "count, length = shape(columns)\n"
                          "(cumsum(counts) - counts)[:, None] + arange(count) * length",
                          {"columns", columns}, {"counts", counts});
    segments.starts = graph_flatten(graph, starts);
    segments.counts = graph_flatten(
        graph, graph_broadcast(graph, grouping_column(grouping, counts, starts), &starts->shape));
    return segments;
}

/* ---- Products -------------------------------------------------------------------------------- */

static void plan_products(Job *job)
{
    int64_t group = job->target->group_size, count = shape_size(&job->node->shape);
    job_start(job, 2);
    job_define(job, "GROUP", group);
    job_define(job, "FAN", FAN);
    job_define_type(job, "Value", job->node->type);
    bool is_float = type_is_float(job->node->type);
    if (is_float)
        job_instantiate(job, "WIDE_PRODUCT", "ops/scaling/wide_product.cl", job->node->type, 1);
    job_load_hook(job, 0, "load_value", HOOK_ELEMENT);
    job_load_hook(job, 1, "load_start", HOOK_ELEMENT);
    job_load_hook(job, 2, "load_count", HOOK_ELEMENT);
    job_store_hook(job, "store", HOOK_ELEMENT);
    job_include(job, "ops/group/products.cl");

    int64_t words = (job->length / (FAN - 1) + 1) * (is_float ? 2 : 1);
    LaunchArgument tree = WITH_BUFFER("tree", job_scratch(job, CLAVE_U64, words));
    for (int64_t below = -job->length, size = job->length; size >= FAN; size /= FAN) {
        Step step = {"multiply_blocks", job_groups(job, size / FAN, FEWEST_PRODUCTS_PER_RUN), group,
                     "multiplies blocks", .loads = below < 0};
        JOB_LAUNCH(job, step, tree, WITH_INDEX("below", below), WITH_INDEX("size", size));
        below += size;
    }
    Step step = {"multiply_segments", job_groups(job, count, FEWEST_PRODUCTS_PER_RUN), group,
                 text_format(job->arena, "multiplies %" PRId64 " segments", count), .stores = true};
    JOB_LAUNCH(job, step, tree, WITH_INDEX("count", count));
}

Node *segments_multiply(Graph *graph, const Segments *segments)
{
    static const Algorithm multiplying = {plan_products};
    clave_type type = segments->values->type;
    int64_t count = shape_size(&segments->shape);
    if (shape_size(&segments->values->shape) == 0)
        return graph_fill(graph, graph_size(graph, 1), type, &segments->shape);
    Node *values = graph_cast(graph, segments->values, type_is_float(type) ? type : CLAVE_U64);
    Node *operands[] = {values, segments->starts, segments->counts};
    Node *products = graph_algorithm(graph, &multiplying, 0, values->type, count, operands, 3);
    return graph_reshape(graph, graph_cast(graph, products, type), &segments->shape);
}
