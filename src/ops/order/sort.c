#include "ops/order/sort.h"

#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "ops/order/key.h"

enum { SMALLEST_SORTING_GROUP = 32 };

void sort_start(const Sort *sort, int width)
{
    Job *job = sort->job;
    job_start(job, width);
    job_define_type(job, "Key", sort->key_type);
    job_define_type(job, "Position", sort->has_positions ? job->node->type : CLAVE_I32);
    job_define(job, "HAS_POSITIONS", sort->has_positions);
    job_define(job, "HAS_TWINS", job->node->variant == SORT_KEYS_WITH_TWINS);
}

static void plan_sort(Job *job)
{
    Sort sort = {job, job->node->operands[0]->type, job->node->variant == SORT_POSITIONS};
    if (job->target->group_size < SMALLEST_SORTING_GROUP)
        sort_in_runs(&sort);
    else if (!sort_by_network(&sort))
        sort_by_digits(&sort);
}

static clave_type position_type(int64_t length)
{
    return length <= INT32_MAX ? CLAVE_I32 : CLAVE_I64;
}

Node *sort_keys(Graph *graph, Node *keys, SortVariant variant)
{
    static const Algorithm sorting = {plan_sort, .divide = sort_divide};
    int64_t length = shape_row_length(&keys->shape);
    clave_type type = variant == SORT_POSITIONS ? position_type(length) : keys->type;
    if (shape_size(&keys->shape) > 0 && length > 1)
        return graph_algorithm(graph, &sorting, variant, type, length, &keys, 1);
    return variant == SORT_POSITIONS
               ? graph_fill(graph, graph_literal(graph, number_integer(0)), type, &keys->shape)
               : keys;
}

Node *sort_values(Graph *graph, Node *values, bool descends)
{
    int64_t length = shape_row_length(&values->shape);
    if (shape_size(&values->shape) == 0 || length == 1)
        return values;
    Node *keys = key_reversible(graph, values, descends);
    SortVariant variant = type_is_float(values->type) ? SORT_KEYS_WITH_TWINS : SORT_KEYS;
    return key_value(graph, sort_keys(graph, keys, variant), values->type, descends);
}

Node *sort_positions(Graph *graph, Node *values, bool descends)
{
    return sort_keys(graph, key_of(graph, values, descends), SORT_POSITIONS);
}
