/* Indexing, by NumPy's rules. Any subscript is a single view, once its masks have become indices.
 */
#include "compiler/frontend/subscript.h"

#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/absence.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "core/integer.h"

#include <inttypes.h>

#define OUT_OF_RANGE                                                                               \
    " is out of range for axis %" PRId64 ", whose length is %" PRId64 "; indices count from 0"

typedef struct Range {
    int64_t start, step, count;
    Node *moving_start; /* a number to use in place of `start`, if a loop changes it */
} Range;

typedef struct Subscript {
    Builder *builder;
    Selection chosen;  /* without the axes of the index arrays, until they are inserted */
    int64_t next_axis; /* of the source */
    /* Those axes go where the arrays and integers stand, or first if slices part them. */
    int64_t insert_at;
    bool has_picked, was_parted;
} Subscript;

/* Of a number or an array. A negative index counts from the end. */
static Node *from_start(Builder *builder, Node *index, int64_t length)
{
    Node *zero = builder_literal(builder, number_integer(0));
    return builder_select(
        builder, builder_binary(builder, &operation_less, index, zero),
        builder_binary(builder, &operation_add, index, builder_size(builder, length)), index);
}

Node *slice_end(Builder *builder, const Value *end, int64_t length, bool is_backward, bool is_stop)
{
    int64_t first = is_backward ? -1 : 0;
    Node *lowest = builder_size(builder, first), *highest = builder_size(builder, first + length);
    if (!value_is_given(end))
        return is_stop == is_backward ? lowest : highest;
    Node *index =
        from_start(builder, value_awaited_integer(builder, end, "the end of a slice"), length);
    return builder_binary(builder, &operation_maximum, lowest,
                          builder_binary(builder, &operation_minimum, highest, index));
}

static int64_t guarded(Builder *builder, const Node *number)
{
    return (int64_t)number_bits(number_cast(builder_guard(builder, number), CLAVE_I64));
}

/* The plan depends on its length, but not on where a loop makes it start. */
static Range slice_range(Builder *builder, const Value *slice, int64_t length)
{
    const Value *parts = slice->items;
    int64_t step = value_is_given(&parts[2]) ? value_integer(builder, &parts[2], "a step") : 1;
    if (step == 0)
        VALUE_FAIL(builder, &parts[2], "the step of a slice cannot be 0");
    Node *start = slice_end(builder, &parts[0], length, step < 0, false);
    Node *stop = slice_end(builder, &parts[1], length, step < 0, true);
    int64_t span = guarded(builder, builder_binary(builder, &operation_subtract, stop, start));
    int64_t count = max_i64(0, divide_up(step < 0 ? -span : span, magnitude(step)));
    Range range = {0, count > 1 ? step : 1, count};
    if (count && start->follows_round)
        range.moving_start = start;
    else if (count)
        range.start = guarded(builder, start);
    return range;
}

static int64_t fixed_index(Builder *builder, const Value *value, int64_t axis, int64_t length)
{
    int64_t index = value_integer(builder, value, "an index");
    if (index < -length || index >= length)
        VALUE_FAIL(builder, value, "index %s" OUT_OF_RANGE, number_text(value->node->number).text,
                   axis, length);
    return index < 0 ? index + length : index;
}

static Node *checked_indices(Builder *builder, Node *indices, int64_t axis, int64_t length)
{
    if (length == 0 && shape_size(&indices->shape) > 0)
        BUILDER_FAIL(builder, "every index" OUT_OF_RANGE, axis, length);
    indices = absence_refuse(builder, indices);
    if (indices->type != CLAVE_U64 && (indices->type != CLAVE_I32 || length > INT32_MAX))
        indices = builder_cast(
            builder, indices,
            type_info[indices->type].size < 4 && length <= INT32_MAX ? CLAVE_I32 : CLAVE_I64);
    const char *deferred_error = text_format(builder->arena, "index {}" OUT_OF_RANGE, axis, length);
    Node *size = builder_size(builder, length);
    Node *is_valid = builder_binary(builder, &operation_less, indices, size);
    if (indices->type == CLAVE_U64)
        return builder_require(builder, indices, is_valid, deferred_error);
    Node *reaches =
        builder_binary(builder, &operation_less_equal, builder_size(builder, -length), indices);
    indices =
        builder_require(builder, indices,
                        builder_binary(builder, &operation_and, is_valid, reaches), deferred_error);
    return from_start(builder, indices, length);
}

/* Adds a number, or indices that are known to be in range, to the coordinate on an axis. */
static void add_computed(Subscript *subscript, int64_t axis, Node *node)
{
    if (node_is_number(node)) {
        bool is_short = subscript->chosen.operands[0]->shape.lengths[axis] <= INT32_MAX;
        node = builder_cast(subscript->builder, node, is_short ? CLAVE_I32 : CLAVE_I64);
    }
    subscript->chosen.mapping.axes[axis].computed = (int32_t)subscript->chosen.operand_count;
    subscript->chosen.operands[subscript->chosen.operand_count++] = node;
}

static void add_range(Subscript *subscript, Range range)
{
    int64_t axis = subscript->next_axis++;
    subscript->chosen.mapping.axes[axis] =
        (AxisMapping){range.start, range.step, .axis = (int32_t)subscript->chosen.shape.rank};
    if (range.moving_start)
        add_computed(subscript, axis, range.moving_start);
    builder_add_axis(subscript->builder, &subscript->chosen.shape, range.count);
}

static void add_whole_axes(Subscript *subscript, int64_t count)
{
    const Shape *source = &subscript->chosen.operands[0]->shape;
    for (; count > 0; count--)
        add_range(subscript, (Range){0, 1, source->lengths[subscript->next_axis]});
}

static void add_pick(Subscript *subscript, const Value *index)
{
    Builder *builder = subscript->builder;
    int64_t axis = subscript->next_axis++,
            length = subscript->chosen.operands[0]->shape.lengths[axis];
    if (!subscript->has_picked || subscript->was_parted)
        subscript->insert_at = subscript->has_picked ? 0 : subscript->chosen.shape.rank;
    subscript->has_picked = true;

    AxisMapping *from = &subscript->chosen.mapping.axes[axis];
    *from = (AxisMapping){.axis = NO_AXIS};
    Node *node = value_node(builder, index);
    if (node->follows_round && type_is_integer(node->type) &&
        builder_holds(builder, node, &operation_less, (double)length) &&
        !builder_holds(builder, node, &operation_less, (double)-length)) {
        add_computed(subscript, axis, from_start(builder, node, length));
        return;
    }
    if (node_is_number(node)) {
        from->start = fixed_index(builder, index, axis, length);
        return;
    }
    if (type_is_float(node->type) && shape_size(&node->shape) > 0)
        VALUE_FAIL(builder, index, "indices must be integers, not %s; cast them with i64()",
                   type_info[node->type].name);
    add_computed(subscript, axis, checked_indices(builder, node, axis, length));
}

Node *subscript_mask(Builder *builder, const Value *index)
{
    if (index->kind != VALUE_NODE && !value_is_sequence(index))
        return NULL;
    Node *node = value_node(builder, index);
    if (node->type == CLAVE_BOOL && node->shape.rank == 0)
        VALUE_FAIL(builder, index, "a mask needs a condition for each element, not a single one");
    return node->type == CLAVE_BOOL ? node : NULL;
}

/* A mask stands for the coordinates of its true elements, on as many axes as it has. */
static void add_mask(Subscript *subscript, const Value *index, Node *mask)
{
    Builder *builder = subscript->builder;
    const Shape *source = &subscript->chosen.operands[0]->shape;
    Shape covered = {mask->shape.rank};
    for (int64_t axis = 0; axis < covered.rank; axis++)
        covered.lengths[axis] = source->lengths[subscript->next_axis + axis];
    if (!shape_equal(&covered, &mask->shape))
        VALUE_FAIL(builder, index, "the mask has shape %s, but what it chooses from has %s",
                   shape_text(&mask->shape).text, shape_text(&covered).text);
    Node *flat = DECOMPOSE(builder, "nonzero(mask)", {"mask", mask});
    for (int64_t axis = 0; axis < covered.rank; axis++) {
        covered.lengths[axis] = 1;
        Value coordinates =
            value_of(covered.rank == 1
                         ? flat
                         : DECOMPOSE(builder, "flat // step % length", {"flat", flat},
                                     {"step", builder_size(builder, shape_size(&covered))},
                                     {"length", builder_size(builder, mask->shape.lengths[axis])}));
        add_pick(subscript, &coordinates);
    }
}

static void insert_index_axes(Subscript *subscript)
{
    Builder *builder = subscript->builder;
    Node **indices = subscript->chosen.operands + 1;
    size_t count = subscript->chosen.operand_count - 1;
    Shape block = builder_broadcast_together(builder, indices, count);
    Shape sliced = subscript->chosen.shape, whole = {0}, spread = {0};
    int64_t at = subscript->insert_at;
    for (int64_t axis = 0; axis < sliced.rank + block.rank; axis++) {
        bool is_in_block = axis >= at && axis < at + block.rank;
        int64_t length = is_in_block ? block.lengths[axis - at]
                                     : sliced.lengths[axis < at ? axis : axis - block.rank];
        builder_add_axis(builder, &whole, length);
        builder_add_axis(builder, &spread, is_in_block ? length : 1);
    }
    for (size_t i = 0; i < count; i++)
        indices[i] = builder_reshape(builder, indices[i], &spread);
    for (int64_t axis = 0; axis < subscript->next_axis; axis++) {
        if (subscript->chosen.mapping.axes[axis].axis >= at)
            subscript->chosen.mapping.axes[axis].axis += (int32_t)block.rank;
    }
    subscript->chosen.shape = whole;
}

/* How many axes the indices leave for "...". */
static int64_t count_spare_axes(Builder *builder, const Node *source, const Value *indices,
                                size_t count)
{
    int64_t spare = source->shape.rank, ellipses = 0;
    for (size_t i = 0; i < count; i++) {
        if (indices[i].kind == VALUE_ELLIPSIS && ellipses++)
            VALUE_FAIL(builder, &indices[i], "a subscript can have only one '...'");
        const Node *mask = subscript_mask(builder, &indices[i]);
        if (indices[i].kind != VALUE_ELLIPSIS && value_is_given(&indices[i]))
            spare -= mask ? mask->shape.rank : 1;
        if (spare < 0)
            VALUE_FAIL(builder, &indices[i], "too many indices for an array of shape %s",
                       shape_text(&source->shape).text);
    }
    return spare;
}

Selection subscript_select(Builder *builder, Node *source, const Value *indices, size_t count)
{
    Subscript subscript = {builder, {{source}, 1}};
    int64_t spare = count_spare_axes(builder, source, indices, count);
    for (const Value *index = indices; index < indices + count; index++) {
        if (index->kind == VALUE_NONE) {
            builder_add_axis(builder, &subscript.chosen.shape, 1);
        } else if (index->kind == VALUE_ELLIPSIS) {
            add_whole_axes(&subscript, spare);
        } else if (index->kind == VALUE_SLICE) {
            add_range(&subscript,
                      slice_range(builder, index, source->shape.lengths[subscript.next_axis]));
        } else {
            Node *mask = subscript_mask(builder, index);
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
    return subscript.chosen;
}

Node *selection_from(Builder *builder, Selection selection, Node *source)
{
    selection.operands[0] = source;
    return builder_view(builder, selection.operands, selection.operand_count, &selection.shape,
                        selection.mapping);
}

static Node *subscript_array(Builder *builder, Node *source, const Value *indices, size_t count)
{
    Node *only_mask = count == 1 ? subscript_mask(builder, indices) : NULL;
    if (only_mask && shape_equal(&only_mask->shape, &source->shape))
        return DECOMPOSE(builder, "extract(mask, a)", {"mask", only_mask}, {"a", source});
    return selection_from(builder, subscript_select(builder, source, indices, count), source);
}

static Value slice_tuple(Builder *builder, const Value *tuple, const Value *slice)
{
    Range range = slice_range(builder, slice, (int64_t)tuple->count);
    if (range.moving_start)
        range.start = guarded(builder, range.moving_start);
    Value *items = ARENA_NEW(builder->arena, Value, (size_t)range.count);
    for (int64_t i = 0; i < range.count; i++)
        items[i] = tuple->items[range.start + i * range.step];
    return (Value){.kind = VALUE_TUPLE, .items = items, .count = (size_t)range.count};
}

Value value_subscript(Builder *builder, const Value *target, const Value *indices, size_t count)
{
    /* A tuple's items stay as they are, so that shape(a)[0] can be a size. */
    if (target->kind == VALUE_TUPLE && count == 1) {
        if (indices->kind == VALUE_SLICE)
            return slice_tuple(builder, target, indices);
        if (indices->kind == VALUE_NODE && node_is_number(indices->node))
            return target->items[fixed_index(builder, indices, 0, (int64_t)target->count)];
    }
    if (count == 1 && indices->kind == VALUE_TUPLE)
        indices = value_items(indices, &count);
    Value bare = value_bare(target);
    Node *source = value_array(builder, &bare);
    return value_like(builder, subscript_array(builder, source, indices, count), target);
}
