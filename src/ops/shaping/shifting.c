/* roll and pad: arithmetic on coordinates, never a copy. */
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "ops/groups.h"

#include <math.h>

static Node *with_size(Graph *graph, const Operation *operation, Node *node, int64_t size)
{
    return graph_binary(graph, operation, node, graph_size(graph, size));
}

static Node *is_negative(Graph *graph, Node *node)
{
    return graph_binary(graph, &operation_less, node, graph_literal(graph, number_integer(0)));
}

/* at % period. A division is spared if `at` is known to lie within one period of the range. */
static Node *wrapped(Graph *graph, Node *at, int64_t period, bool is_near)
{
    if (!is_near)
        return with_size(graph, &operation_remainder, at, period);
    Node *lowered = graph_select(graph, with_size(graph, &operation_less, at, period), at,
                                 with_size(graph, &operation_subtract, at, period));
    return graph_select(graph, is_negative(graph, at), with_size(graph, &operation_add, at, period),
                        lowered);
}

static Node *roll_axis(Graph *graph, Node *a, int64_t axis, const Value *shift)
{
    int64_t distance = value_integer(graph, shift, "the shift"), length = a->shape.lengths[axis];
    if (length <= 1)
        return a;
    Node *at = with_size(graph, &operation_subtract, graph_coordinates(graph, &a->shape, axis),
                         distance % length);
    return graph_take(graph, a, axis, wrapped(graph, at, length, true));
}

static Value build_roll(const Call *call)
{
    Graph *graph = call->graph;
    Node *a = value_array(graph, &call->arguments[0]);
    bool is_flat = !value_is_given(&call->arguments[2]);
    size_t shift_count, axis_count;
    const Value *shifts = value_items(&call->arguments[1], &shift_count);
    const Value *axes = value_items(&call->arguments[2], &axis_count);
    if (shift_count != axis_count && shift_count != 1 && axis_count != 1)
        GRAPH_FAIL(graph, "give one shift, or one for each axis");
    Node *rolled = is_flat ? graph_flatten(graph, a) : a;
    for (size_t i = 0; i < (shift_count == 1 ? axis_count : shift_count); i++)
        rolled = roll_axis(graph, rolled,
                           is_flat ? 0 : value_axis(graph, &axes[i % axis_count], a->shape.rank),
                           &shifts[i % shift_count]);
    return value_of(graph_reshape(graph, rolled, &a->shape));
}

/* ---- pad ------------------------------------------------------------------------------------- */

typedef enum Mode { MODE_CONSTANT, MODE_EDGE, MODE_WRAP, MODE_REFLECT, MODE_SYMMETRIC } Mode;

static const char *const modes[] = {"constant", "edge", "wrap", "reflect", "symmetric", NULL};

/* From one value, a pair (before, after), or a pair for each axis. */
static const Value *for_side(Graph *graph, const Value *given, int64_t rank, int64_t axis,
                             size_t side)
{
    const Value *pair = given;
    bool is_valid = true;
    if (value_is_sequence(given) && given->count && value_is_sequence(&given->items[0])) {
        is_valid = given->count == 1 || (int64_t)given->count == rank;
        pair = &given->items[(size_t)axis % given->count];
    }
    size_t count;
    const Value *sides = value_items(pair, &count);
    if (!is_valid || count < 1 || count > 2)
        VALUE_FAIL(graph, given,
                   "expected one value, [before, after], or such a pair for each axis");
    return &sides[side % count];
}

static Node *source_coordinates(Graph *graph, Node *at, int64_t length, Mode mode, bool is_near)
{
    if (mode == MODE_WRAP)
        return wrapped(graph, at, length, is_near);
    if (mode == MODE_CONSTANT || mode == MODE_EDGE || length == 1)
        return with_size(graph, &operation_minimum, with_size(graph, &operation_maximum, at, 0),
                         length - 1);
    /* There and back again; "symmetric" repeats each end. */
    int64_t period = mode == MODE_SYMMETRIC ? 2 * length : 2 * length - 2;
    Node *phase = wrapped(graph, at, period, is_near);
    Node *mirrored = graph_binary(graph, &operation_subtract,
                                  graph_size(graph, period - (mode == MODE_SYMMETRIC)), phase);
    return graph_binary(graph, &operation_minimum, phase, mirrored);
}

static Node *border_value(Graph *graph, const Value *value, clave_type type)
{
    Node *node =
        value_is_given(value) ? value_node(graph, value) : graph_literal(graph, number_integer(0));
    if (node->shape.rank > 0)
        VALUE_FAIL(graph, value, "expected a single value to pad with");
    if (node_is_number(node) && !type_is_float(type) && !isfinite(graph_pin(graph, node).real))
        VALUE_FAIL(graph, value, "%s values cannot be %s; cast the array with f64()",
                   type_info[type].name, number_text(node->number).text);
    return graph_convert(graph, node, type);
}

static Node *pad_axis(const Call *call, Node *a, int64_t axis, Mode mode)
{
    Graph *graph = call->graph;
    int64_t widths[2], length = a->shape.lengths[axis];
    Node *borders[2];
    for (size_t side = 0; side < 2; side++) {
        const Value *width = for_side(graph, &call->arguments[1], a->shape.rank, axis, side);
        widths[side] = value_integer(graph, width, "a width");
        if (widths[side] < 0)
            VALUE_FAIL(graph, width, "a width cannot be negative; to cut, use a slice");
        borders[side] = border_value(
            graph, for_side(graph, &call->arguments[3], a->shape.rank, axis, side), a->type);
    }
    if (widths[0] == 0 && widths[1] == 0)
        return a;
    if (length == 0 && mode != MODE_CONSTANT)
        GRAPH_FAIL(graph, "an empty axis can be padded only with a constant");
    Shape shape = a->shape;
    shape.lengths[axis] += widths[0] + widths[1];
    Node *at =
        with_size(graph, &operation_subtract, graph_coordinates(graph, &shape, axis), widths[0]);
    Node *padded = graph_broadcast(graph, borders[1], &shape);
    if (length > 0) {
        bool is_near = widths[0] < length && widths[1] < length;
        Node *inside =
            graph_take(graph, a, axis, source_coordinates(graph, at, length, mode, is_near));
        if (mode != MODE_CONSTANT)
            return inside;
        padded = graph_select(graph, with_size(graph, &operation_less, at, length), inside, padded);
    }
    return graph_select(graph, is_negative(graph, at), borders[0], padded);
}

static Value build_pad(const Call *call)
{
    Node *a = value_array(call->graph, &call->arguments[0]);
    Mode mode = (Mode)value_choice(call->graph, &call->arguments[2], "the mode", modes);
    if (mode != MODE_CONSTANT && value_is_given(&call->arguments[3]))
        VALUE_FAIL(call->graph, &call->arguments[3], "constant_values needs mode=\"constant\"");
    for (int64_t axis = 0; axis < a->shape.rank; axis++)
        a = pad_axis(call, a, axis, mode);
    return value_of(a);
}

static const Function functions[] = {
    {"roll", "a, shift, *, axis=None",
     "Moves elements along, and those that fall off to the start.", "roll([1, 2, 3], 1)", "3 1 2",
     build_roll, .text = TEXT_KEPT},
    {"pad", "a, pad_width, mode=\"constant\", *, constant_values=0",
     "Adds a border; the other modes are \"edge\", \"wrap\", \"reflect\" and \"symmetric\".",
     "pad([1, 2], [1, 2], \"edge\")", "1 1 2 2 2", build_pad},
};

const FunctionGroup shifting_functions = {"Shifting", functions, COUNT_OF(functions)};
