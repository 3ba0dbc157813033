/* The nodes of recurrences, and how they are cut into chunks. */
#include "ops/recurrence/recurrence.h"

#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "compiler/partition/cut.h"
#include "core/integer.h"
#include "ops/recurrence/monoid.h"

enum {
    MAX_NODE_OPERANDS = 4,
    FEWEST_COLUMNS = 16, /* fewer would not fill a vector, and so are transposed */
    USUAL_CHUNK_STRETCH = 4096,
};

typedef struct Weights {
    Node *const *nodes;
    size_t count;
} Weights;

static Node *cut_recurrence(Cutter *cutter, const Node *node, const Box *box);
static Node *divide_recurrence(Partition *partition, Node *node);

/* `second` is NULL in the roles that have none. */
static Node *add_node(Builder *builder, Recurrence recurrence, const Shape *shape, Node *first,
                      Node *second, Weights weights)
{
    static const Algorithm whole = {plan_recurrence, .cut = cut_recurrence,
                                    .divide = divide_recurrence};
    static const Algorithm phased = {plan_recurrence, .cut = cut_recurrence};
    Node *operands[MAX_NODE_OPERANDS] = {first, second};
    size_t count = first_weight(&recurrence);
    for (size_t i = 0; i < weights.count; i++)
        operands[count++] = weights.nodes[i];
    bool gives_words = recurrence.role == ROLE_SUMMARIZE || recurrence.role == ROLE_JOIN;
    return builder_algorithm_with(
        builder, recurrence.stretch ? &phased : &whole, &recurrence, sizeof recurrence,
        gives_words ? CLAVE_U32 : (clave_type)recurrence.type, shape, operands, count);
}

static Node *swap_last_axes(Builder *builder, Node *node)
{
    return builder_move_axis(builder, node, node->shape.rank - 1, node->shape.rank - 2);
}

/* The first operand is only a shape, which tells a partition how long the series are. */
static Node *down_columns(Builder *builder, Recurrence recurrence, Node *values, Weights weights)
{
    Node *outline = builder_fill(builder, builder_literal(builder, number_bool(false)), CLAVE_BOOL,
                                 &swap_last_axes(builder, values)->shape);
    recurrence.role = ROLE_COLUMNS;
    return add_node(builder, recurrence, &values->shape, outline, values, weights);
}

static Node *recur(Builder *builder, Monoid monoid, int64_t order, Series series, Weights weights)
{
    const Shape *shape = &series.values->shape;
    if (shape_size(shape) == 0)
        return series.values;
    Recurrence recurrence = {monoid, ROLE_ROWS, series.values->type, order};
    int64_t columns = 1;
    for (int64_t axis = series.axis + 1; axis < shape->rank; axis++)
        columns *= shape->lengths[axis];
    if (columns >= FEWEST_COLUMNS) {
        Shape merged = {0};
        for (int64_t axis = 0; axis <= series.axis; axis++)
            builder_add_axis(builder, &merged, shape->lengths[axis]);
        builder_add_axis(builder, &merged, columns);
        Node *values = builder_reshape(builder, series.values, &merged);
        return builder_reshape(builder, down_columns(builder, recurrence, values, weights), shape);
    }
    Along along = along_series(builder, series);
    return along_restore(
        builder, &along,
        add_node(builder, recurrence, &along.rows->shape, along.rows, NULL, weights));
}

/* ---- Chunks ---------------------------------------------------------------------------------- */

static Node *cut_columns(Cutter *cutter, const Node *node, const Box *box, Weights weights)
{
    int64_t axis = box->shape.rank - 2;
    Box held = box_along(*box, axis, 0, node->shape.lengths[axis]);
    Node *found = down_columns(cutter->builder, *(const Recurrence *)node->settings,
                               cut(cutter, node->operands[1], &held), weights);
    return builder_part(cutter->builder, found, &held, box);
}

/* A chunk takes whole rows or, where a row has been divided, whole stretches. */
static Node *cut_recurrence(Cutter *cutter, const Node *node, const Box *box)
{
    const Recurrence *recurrence = node->settings;
    Node *nodes[MAX_NODE_OPERANDS];
    Weights weights = {nodes, 0};
    for (size_t i = first_weight(recurrence); i < node->operand_count; i++)
        nodes[weights.count++] = cut_whole(cutter, node->operands[i]);
    if (recurrence->role == ROLE_COLUMNS)
        return cut_columns(cutter, node, box, weights);
    int64_t last = box->shape.rank - 1, length = shape_row_length(&node->operands[0]->shape);
    Box values = box_along(*box, last, 0, length), summaries = values;
    bool summarizes = recurrence->role == ROLE_SUMMARIZE, resumes = recurrence->role == ROLE_RESUME;
    if (summarizes || resumes) {
        int64_t words = summary_words(recurrence, cutter->partition->target);
        int64_t stretch = recurrence->stretch, unit = summarizes ? words : stretch;
        int64_t first = box->starts[last] / unit, end = divide_up(box_end(box, last), unit);
        values = box_along(*box, last, first * stretch, min_i64(end * stretch, length));
        summaries = box_along(*box, last, first * words, end * words);
    }
    const Box *held = summarizes ? &summaries : &values;
    Node *first = cut(cutter, node->operands[0], &values);
    Node *before = resumes ? cut(cutter, node->operands[1], &summaries) : NULL;
    Node *found = add_node(cutter->builder, *recurrence, &held->shape, first, before, weights);
    return builder_part(cutter->builder, found, held, box);
}

/* Two earlier phases find what comes before each stretch, so that no chunk waits for another. */
static Node *divide_recurrence(Partition *partition, Node *node)
{
    Builder *builder = &partition->builder;
    Recurrence recurrence = *(const Recurrence *)node->settings;
    size_t first = first_weight(&recurrence);
    Weights weights = {node->operands + first, node->operand_count - first};
    bool has_columns = recurrence.role == ROLE_COLUMNS;
    Node *rows = has_columns ? swap_last_axes(builder, node->operands[1]) : node->operands[0];
    int64_t length = shape_row_length(&rows->shape), few = partition->few_elements;
    int64_t words = summary_words(&recurrence, partition->target);
    recurrence.shuns_double = !partition->target->has_double;
    recurrence.stretch = power_of_two_within(
        min_i64(few, max_i64(USUAL_CHUNK_STRETCH, divide_up(length, few) * words)));
    Shape shape = rows->shape;
    shape.lengths[shape.rank - 1] = divide_up(length, recurrence.stretch) * words;

    Node *summaries = rows;
    for (recurrence.role = ROLE_SUMMARIZE; recurrence.role < ROLE_RESUME; recurrence.role++) {
        summaries = add_node(builder, recurrence, &shape, summaries, NULL, weights);
        partition_store(partition, &summaries, 1);
    }
    Node *found = add_node(builder, recurrence, &rows->shape, rows, summaries, weights);
    return has_columns ? swap_last_axes(builder, found) : found;
}

/* ---- The recurrences ------------------------------------------------------------------------- */

static Node *recur_as(Builder *builder, Monoid monoid, Series series, clave_type working)
{
    clave_type type = series.values->type;
    series.values = builder_cast(builder, series.values, working);
    return builder_cast(builder, recur(builder, monoid, 0, series, (Weights){0}), type);
}

Node *running_sum(Builder *builder, Series series)
{
    clave_type type = series.values->type;
    if (type_is_float(type))
        return recur_as(builder, MONOID_FLOAT_SUM, series, type);
    return recur_as(builder, MONOID_WRAPPING_SUM, series,
                    type_info[type].size == 8 ? CLAVE_U64 : CLAVE_U32);
}

/* Unsigned products wrap, and their low bits are those of any narrower type. */
Node *running_product(Builder *builder, Series series)
{
    clave_type type = type_info[series.values->type].computes_as;
    if (type_is_float(type))
        return recur_as(builder, MONOID_FLOAT_PRODUCT, series, type);
    return recur_as(builder, MONOID_WRAPPING_PRODUCT, series,
                    type_info[type].size == 8 ? CLAVE_U64 : CLAVE_U32);
}

Node *running_extreme(Builder *builder, Series series, bool is_least)
{
    clave_type type = type_info[series.values->type].computes_as;
    return recur_as(builder, is_least ? MONOID_LEAST : MONOID_GREATEST, series,
                    type_info[type].size < 4 ? CLAVE_I32 : type);
}

Node *exponential_average(Builder *builder, Series series, Node *alpha)
{
    return recur(builder, MONOID_AVERAGE, 0, series, (Weights){&alpha, 1});
}

Node *recursive_filter(Builder *builder, Series series, Node *b, Node *a)
{
    int64_t order = max_i64(shape_size(&b->shape), shape_size(&a->shape)) - 1;
    return recur(builder, MONOID_FILTER, order, series, (Weights){(Node *[]){b, a}, 2});
}
