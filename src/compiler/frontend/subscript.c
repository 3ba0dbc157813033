/* Indexing, by NumPy's rules. Any subscript is a single view, once its masks have become indices.
 */
#include "compiler/frontend/recipe.h"
#include "compiler/frontend/words.h"
#include "compiler/ir/builder/absence.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "core/integer.h"

#include <inttypes.h>

#define OUT_OF_RANGE                                                                               \
    " is out of range for axis %" PRId64 ", whose length is %" PRId64 "; indices count from 0"

typedef struct Range {
    int64_t start, step, count;
} Range;

typedef struct Subscript {
    Graph *graph;
    Node *operands[CLAVE_MAX_RANK + 1]; /* the source, then the index arrays */
    size_t operand_count;
    int64_t next_axis; /* of the source */
    Mapping mapping;
    Shape shape; /* without the axes of the index arrays, until they are inserted */
    /* Those axes go where the arrays and integers stand, or first if slices part them. */
    int64_t insert_at;
    bool has_picked, was_parted;
} Subscript;

static int64_t slice_end(Graph *graph, const Value *end, int64_t length, bool is_backward,
                         bool is_stop)
{
    int64_t lowest = is_backward ? -1 : 0, highest = lowest + length;
    if (!value_is_given(end))
        return is_stop == is_backward ? lowest : highest;
    int64_t index = value_integer(graph, end, "the end of a slice");
    return greater(lowest, lesser(highest, index < 0 ? index + length : index));
}

static Range slice_range(Graph *graph, const Value *slice, int64_t length)
{
    const Value *parts = slice->items;
    int64_t step = value_is_given(&parts[2]) ? value_integer(graph, &parts[2], "a step") : 1;
    if (step == 0)
        VALUE_FAIL(graph, &parts[2], "the step of a slice cannot be 0");
    int64_t start = slice_end(graph, &parts[0], length, step < 0, false);
    int64_t stop = slice_end(graph, &parts[1], length, step < 0, true);
    int64_t count = greater(0, divide_up(step < 0 ? start - stop : stop - start, magnitude(step)));
    return (Range){count ? start : 0, count > 1 ? step : 1, count};
}

static int64_t fixed_index(Graph *graph, const Value *value, int64_t axis, int64_t length)
{
    int64_t index = value_integer(graph, value, "an index");
    if (index < -length || index >= length)
        VALUE_FAIL(graph, value, "index %s" OUT_OF_RANGE, number_text(value->node->number).text,
                   axis, length);
    return index < 0 ? index + length : index;
}

static Node *checked_indices(Graph *graph, Node *indices, int64_t axis, int64_t length)
{
    if (length == 0 && shape_size(&indices->shape) > 0)
        GRAPH_FAIL(graph, "every index" OUT_OF_RANGE, axis, length);
    indices = absence_refuse(graph, indices);
    if (indices->type != CLAVE_U64 && (indices->type != CLAVE_I32 || length > INT32_MAX))
        indices = graph_cast(graph, indices,
                             type_info[indices->type].size < 4 && length <= INT32_MAX ? CLAVE_I32
                                                                                      : CLAVE_I64);
    const char *complaint = text_format(graph->arena, "index {}" OUT_OF_RANGE, axis, length);
    Node *size = graph_size(graph, length);
    Node *is_valid = graph_binary(graph, &operation_less, indices, size);
    if (indices->type == CLAVE_U64)
        return graph_require(graph, indices, is_valid, complaint);
    Node *reaches = graph_binary(graph, &operation_less_equal, graph_size(graph, -length), indices);
    indices = graph_require(graph, indices, graph_binary(graph, &operation_and, is_valid, reaches),
                            complaint);
    Node *zero = graph_literal(graph, number_integer(0));
    return graph_select(graph, graph_binary(graph, &operation_less, indices, zero),
                        graph_binary(graph, &operation_add, indices, size), indices);
}

static void add_range(Subscript *subscript, Range range)
{
    subscript->mapping.axes[subscript->next_axis++] =
        (AxisMapping){range.start, range.step, .axis = (int32_t)subscript->shape.rank};
    graph_add_axis(subscript->graph, &subscript->shape, range.count);
}

static void add_whole_axes(Subscript *subscript, int64_t count)
{
    const Shape *source = &subscript->operands[0]->shape;
    for (; count > 0; count--)
        add_range(subscript, (Range){0, 1, source->lengths[subscript->next_axis]});
}

static void add_pick(Subscript *subscript, const Value *index)
{
    Graph *graph = subscript->graph;
    int64_t axis = subscript->next_axis++, length = subscript->operands[0]->shape.lengths[axis];
    if (!subscript->has_picked || subscript->was_parted)
        subscript->insert_at = subscript->has_picked ? 0 : subscript->shape.rank;
    subscript->has_picked = true;

    AxisMapping *from = &subscript->mapping.axes[axis];
    *from = (AxisMapping){.axis = NO_AXIS};
    Node *node = value_node(graph, index);
    if (node->follows_round && type_is_integer(node->type))
        node = graph_array(graph, node);
    if (node_is_number(node)) {
        from->start = fixed_index(graph, index, axis, length);
        return;
    }
    if (type_is_float(node->type) && shape_size(&node->shape) > 0)
        VALUE_FAIL(graph, index, "indices must be integers, not %s; cast them with i64()",
                   type_info[node->type].name);
    from->computed = (int32_t)subscript->operand_count;
    subscript->operands[subscript->operand_count++] = checked_indices(graph, node, axis, length);
}

/* NULL unless the index is one. */
static Node *mask_of(Graph *graph, const Value *index)
{
    if (index->kind != VALUE_NODE && !value_is_sequence(index))
        return NULL;
    Node *node = value_node(graph, index);
    if (node->type == CLAVE_BOOL && node->shape.rank == 0)
        VALUE_FAIL(graph, index, "a mask needs a condition for each element, not a single one");
    return node->type == CLAVE_BOOL ? node : NULL;
}

/* A mask stands for the coordinates of its true elements, on as many axes as it has. */
static void add_mask(Subscript *subscript, const Value *index, Node *mask)
{
    Graph *graph = subscript->graph;
    const Shape *source = &subscript->operands[0]->shape;
    Shape covered = {mask->shape.rank};
    for (int64_t axis = 0; axis < covered.rank; axis++)
        covered.lengths[axis] = source->lengths[subscript->next_axis + axis];
    if (!shape_equal(&covered, &mask->shape))
        VALUE_FAIL(graph, index, "the mask has shape %s, but what it chooses from has %s",
                   shape_text(&mask->shape).text, shape_text(&covered).text);
    Node *flat = RECIPE(graph, "nonzero(mask)", {"mask", mask});
    for (int64_t axis = 0; axis < covered.rank; axis++) {
        covered.lengths[axis] = 1;
        Value coordinates = value_of(
            covered.rank == 1 ? flat
                              : RECIPE(graph, "flat // step % length", {"flat", flat},
                                       {"step", graph_size(graph, shape_size(&covered))},
                                       {"length", graph_size(graph, mask->shape.lengths[axis])}));
        add_pick(subscript, &coordinates);
    }
}

static void insert_index_axes(Subscript *subscript)
{
    Graph *graph = subscript->graph;
    Node **indices = subscript->operands + 1;
    size_t count = subscript->operand_count - 1;
    Shape block = graph_broadcast_together(graph, indices, count);
    Shape sliced = subscript->shape, whole = {0}, spread = {0};
    int64_t at = subscript->insert_at;
    for (int64_t axis = 0; axis < sliced.rank + block.rank; axis++) {
        bool is_in_block = axis >= at && axis < at + block.rank;
        int64_t length = is_in_block ? block.lengths[axis - at]
                                     : sliced.lengths[axis < at ? axis : axis - block.rank];
        graph_add_axis(graph, &whole, length);
        graph_add_axis(graph, &spread, is_in_block ? length : 1);
    }
    for (size_t i = 0; i < count; i++)
        indices[i] = graph_reshape(graph, indices[i], &spread);
    for (int64_t axis = 0; axis < subscript->next_axis; axis++) {
        if (subscript->mapping.axes[axis].axis >= at)
            subscript->mapping.axes[axis].axis += (int32_t)block.rank;
    }
    subscript->shape = whole;
}

/* How many axes the indices leave for "...". */
static int64_t count_spare_axes(Graph *graph, const Node *source, const Value *indices,
                                size_t count)
{
    int64_t spare = source->shape.rank, ellipses = 0;
    for (size_t i = 0; i < count; i++) {
        if (indices[i].kind == VALUE_ELLIPSIS && ellipses++)
            VALUE_FAIL(graph, &indices[i], "a subscript can have only one '...'");
        const Node *mask = mask_of(graph, &indices[i]);
        if (indices[i].kind != VALUE_ELLIPSIS && value_is_given(&indices[i]))
            spare -= mask ? mask->shape.rank : 1;
        if (spare < 0)
            VALUE_FAIL(graph, &indices[i], "too many indices for an array of shape %s",
                       shape_text(&source->shape).text);
    }
    return spare;
}

static Node *subscript_array(Graph *graph, Node *source, const Value *indices, size_t count)
{
    Node *only_mask = count == 1 ? mask_of(graph, indices) : NULL;
    if (only_mask && shape_equal(&only_mask->shape, &source->shape))
        return RECIPE(graph, "extract(mask, a)", {"mask", only_mask}, {"a", source});
    Subscript subscript = {.graph = graph, .operands = {source}, .operand_count = 1};
    int64_t spare = count_spare_axes(graph, source, indices, count);
    for (const Value *index = indices; index < indices + count; index++) {
        if (index->kind == VALUE_NONE) {
            graph_add_axis(graph, &subscript.shape, 1);
        } else if (index->kind == VALUE_ELLIPSIS) {
            add_whole_axes(&subscript, spare);
        } else if (index->kind == VALUE_SLICE) {
            add_range(&subscript,
                      slice_range(graph, index, source->shape.lengths[subscript.next_axis]));
        } else {
            Node *mask = mask_of(graph, index);
            if (mask)
                add_mask(&subscript, index, mask);
            else
                add_pick(&subscript, index);
            continue;
        }
        subscript.was_parted = subscript.has_picked;
    }
    add_whole_axes(&subscript, source->shape.rank - subscript.next_axis);
    insert_index_axes(&subscript);
    return graph_view(graph, subscript.operands, subscript.operand_count, &subscript.shape,
                      subscript.mapping);
}

static Value slice_tuple(Graph *graph, const Value *tuple, const Value *slice)
{
    Range range = slice_range(graph, slice, (int64_t)tuple->count);
    Value *items = ARENA_NEW(graph->arena, Value, (size_t)range.count);
    for (int64_t i = 0; i < range.count; i++)
        items[i] = tuple->items[range.start + i * range.step];
    return (Value){.kind = VALUE_TUPLE, .items = items, .count = (size_t)range.count};
}

Value value_subscript(Graph *graph, const Value *target, const Value *indices, size_t count)
{
    /* A tuple's items stay as they are, so that shape(a)[0] can be a size. */
    if (target->kind == VALUE_TUPLE && count == 1) {
        if (indices->kind == VALUE_SLICE)
            return slice_tuple(graph, target, indices);
        if (indices->kind == VALUE_NODE && node_is_number(indices->node))
            return target->items[fixed_index(graph, indices, 0, (int64_t)target->count)];
    }
    if (count == 1 && indices->kind == VALUE_TUPLE)
        indices = value_items(indices, &count);
    Node *source = target->kind == VALUE_TEXT ? target->node : value_array(graph, target);
    return words_value(graph, subscript_array(graph, source, indices, count), target->categories);
}
