/* An array with some of its elements replaced. That is a `where` over the old array and the new
 * values, so it fuses and goes into chunks as any other node does. Its Update lets a plan write
 * just those elements, if nothing else will read the old array. */
#include "compiler/frontend/decomposition.h"
#include "compiler/frontend/subscript.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "core/integer.h"

/* How many times larger the array must be, for it to be worth sorting out repeated indices. */
enum { SPARSE_TIMES = 32 };

Node *selection_fit(Builder *builder, const Selection *selection, Node *values)
{
    Shape shape = values->shape, trailing = {0};
    for (int64_t axis = 0; axis < shape.rank; axis++) {
        if (trailing.rank || shape.lengths[axis] != 1)
            builder_add_axis(builder, &trailing, shape.lengths[axis]);
    }
    if (!shape_spreads_to(&trailing, &selection->shape))
        BUILDER_FAIL(builder, "values of shape %s do not fit the part, whose shape is %s",
                     shape_text(&shape).text, shape_text(&selection->shape).text);
    return builder_broadcast(builder, builder_reshape(builder, values, &trailing),
                             &selection->shape);
}

/* ---- Slices and single indices --------------------------------------------------------------- */

/* The old array stays where each `is_outside` holds, or each `is_inside` does not. One comparison
 * to a `where` is the form that codegen/interior.h sees through. */
typedef struct Inverse {
    Builder *builder;
    Selection values; /* a view of the new values, in the shape of the array */
    Node *is_outside[2 * CLAVE_MAX_RANK], *is_inside[CLAVE_MAX_RANK];
    size_t outside_count, inside_count;
} Inverse;

static Node *with_size(Builder *builder, const Operation *operation, Node *node, int64_t size)
{
    return builder_binary(builder, operation, node, builder_size(builder, size));
}

/* How far each coordinate on an axis lies past the first that is chosen, in the slice's direction.
 */
static Node *distance_along(Builder *builder, const Selection *selection, int64_t axis)
{
    const AxisMapping *from = &selection->mapping.axes[axis];
    Node *at = builder_coordinates(builder, &selection->operands[0]->shape, axis);
    Node *first = builder_size(builder, from->start);
    if (from->computed)
        first = builder_cast(
            builder, builder_reshape(builder, selection->operands[from->computed], &(Shape){0}),
            at->type);
    return from->step < 0 ? builder_binary(builder, &operation_subtract, first, at)
                          : builder_binary(builder, &operation_subtract, at, first);
}

static void invert_axis(Inverse *inverse, const Selection *selection, int64_t axis)
{
    Builder *builder = inverse->builder;
    Selection *values = &inverse->values;
    const AxisMapping *from = &selection->mapping.axes[axis];
    int64_t count = from->axis == NO_AXIS ? 1 : selection->shape.lengths[from->axis];
    /* An index is checked only if it is used, even where it has one place to choose. */
    bool is_computed_index = from->computed && from->axis == NO_AXIS;
    if (count == values->shape.lengths[axis] && from->step >= 0 && !is_computed_index) {
        if (count > 1)
            values->mapping.axes[from->axis] = (AxisMapping){.step = 1, .axis = (int32_t)axis};
        return;
    }
    Node *at = distance_along(builder, selection, axis);
    inverse->is_outside[inverse->outside_count++] = with_size(builder, &operation_less, at, 0);
    if (magnitude(from->step) > 1) {
        inverse->is_outside[inverse->outside_count++] =
            with_size(builder, &operation_remainder, at, magnitude(from->step));
        at = with_size(builder, &operation_floor_divide, at, magnitude(from->step));
    }
    inverse->is_inside[inverse->inside_count++] = with_size(builder, &operation_less, at, count);
    if (count == 1)
        return;
    values->mapping.axes[from->axis].computed = (int32_t)values->operand_count;
    values->operands[values->operand_count++] = with_size(
        builder, &operation_minimum, with_size(builder, &operation_maximum, at, 0), count - 1);
}

static Node *update_slices(Builder *builder, const Selection *selection, Node *values)
{
    Node *old = selection->operands[0];
    Inverse inverse = {builder, {{values}, 1, old->shape}};
    for (int64_t axis = 0; axis < values->shape.rank; axis++)
        inverse.values.mapping.axes[axis].axis = NO_AXIS;
    for (int64_t axis = 0; axis < old->shape.rank; axis++)
        invert_axis(&inverse, selection, axis);
    Node *updated = selection_from(builder, inverse.values, values);
    for (size_t i = 0; i < inverse.inside_count; i++)
        updated = builder_select(builder, inverse.is_inside[i], updated, old);
    for (size_t i = 0; i < inverse.outside_count; i++)
        updated = builder_select(builder, inverse.is_outside[i], old, updated);
    return updated;
}

/* ---- Index arrays ---------------------------------------------------------------------------- */

Node *selection_slots(Builder *builder, const Selection *selection)
{
    Node *positions = builder_positions(builder, &selection->operands[0]->shape);
    return builder_flatten(builder, selection_from(builder, *selection, positions));
}

/* Each element learns the last turn that names it, counted from 1, by a scatter of maxima. */
static Node *update_slots(Builder *builder, const Selection *selection, Node *values)
{
    Node *old = selection->operands[0], *slots = selection_slots(builder, selection);
    clave_type type = shape_size(&slots->shape) < INT32_MAX ? CLAVE_U32 : CLAVE_U64;
    Node *turns = builder_cast(builder, builder_positions(builder, &slots->shape), type);
    Node *last = DECOMPOSE(builder, "max(turns + 1, by=slots, groups=size(old))", {"turns", turns},
                           {"slots", slots}, {"old", old});
    last = builder_reshape(builder, last, &old->shape);
    /* Signed, since Oclgrind gets the maximum of unsigned vectors wrong. */
    Node *at =
        DECOMPOSE(builder, "maximum(last - 1, 0)",
                  {"last", builder_cast(builder, last, type_signed_of_size(type_info[type].size))});
    Node *found = builder_view(builder, (Node *[]){builder_flatten(builder, values), at}, 2,
                               &old->shape, (Mapping){{{.axis = NO_AXIS, .computed = 1}}});
    return builder_select(builder, last, found, old);
}

/* Where an element is chosen twice, both turns get the later value. */
static Node *settle_repeats(Builder *builder, const Selection *selection, Node *values)
{
    Node *settled = DECOMPOSE(builder, "values[size(slots) - 1 - find(slots[::-1], slots)]",
                              {"values", builder_flatten(builder, values)},
                              {"slots", selection_slots(builder, selection)});
    return builder_reshape(builder, settled, &selection->shape);
}

/* ---- Either ---------------------------------------------------------------------------------- */

static bool has_index_arrays(const Selection *selection)
{
    return selection->operand_count > 1 && shape_size(&selection->operands[1]->shape) > 1;
}

static bool is_one_value(const Node *node)
{
    while (node->kind == NODE_VIEW || node->kind == NODE_RESHAPE)
        node = node->operands[0];
    return shape_size(&node->shape) == 1;
}

/* See Update. A patch must not read an array that it may be writing, and an input cannot be stored
 * in place of itself. */
static Node *values_to_patch(Builder *builder, const Selection *selection, Node *values)
{
    int64_t times = shape_size(&selection->operands[0]->shape) / shape_size(&selection->shape);
    if (has_index_arrays(selection) && !is_one_value(values))
        return times >= SPARSE_TIMES ? settle_repeats(builder, selection, values) : NULL;
    return values->kind == NODE_INPUT ? builder_stored(builder, values) : values;
}

Node *selection_update(Builder *builder, const Selection *selection, Node *values)
{
    Node *old = selection->operands[0];
    if (shape_size(&selection->shape) == 0)
        return old;
    Node *updated =
        (has_index_arrays(selection) ? update_slots : update_slices)(builder, selection, values);
    Node *part = selection_from(builder, *selection, old);
    if (part->kind == NODE_VIEW && part->operands[0] == old && updated->operation &&
        !updated->update && updated->id > old->id) {
        Update *update = ARENA_NEW(builder->arena, Update, 1);
        *update = (Update){part, values_to_patch(builder, selection, values)};
        updated->update = update;
    }
    return updated;
}
