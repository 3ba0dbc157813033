#include "compiler/frontend/value.h"

#include "compiler/frontend/words.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

const Value *value_items(const Value *value, size_t *count)
{
    *count = value_is_sequence(value) ? value->count : 1;
    return value_is_sequence(value) ? value->items : value;
}

typedef LIST(Node *) Nodes;

/* Gathers nested lists of numbers. False if they hold anything else, or are ragged. */
static bool gather_numbers(Graph *graph, const Value *value, const Shape *shape, int64_t axis,
                           Nodes *numbers)
{
    if (axis == shape->rank) {
        if (value->kind != VALUE_NODE || !node_is_number(value->node))
            return false;
        if (shape_size(shape) > INT32_MAX / 64)
            VALUE_FAIL(graph, value, "the list is past the limit of 2^25 numbers; use a file");
        LIST_PUSH(graph->arena, *numbers, value->node);
        return true;
    }
    if (!value_is_sequence(value) || (int64_t)value->count != shape->lengths[axis])
        return false;
    for (size_t i = 0; i < value->count; i++) {
        if (!gather_numbers(graph, &value->items[i], shape, axis + 1, numbers))
            return false;
    }
    return true;
}

static Node *table_of(Graph *graph, const Nodes *numbers, const Shape *shape)
{
    clave_type type = numbers->count ? graph_common_type(graph, numbers->items, numbers->count)
                                     : graph->default_float;
    for (size_t i = 0; i < numbers->count; i++) {
        if (type_is_integer(type) && !graph_fits(graph, numbers->items[i], type))
            type = graph->default_float;
    }
    return graph_add(
        graph, (Node){NODE_TABLE, type, *shape, numbers->items, .operand_count = numbers->count});
}

/* `depth` bounds the recursion, since assignments can nest lists without limit. */
static Node *array_of_sequence(Graph *graph, const Value *sequence, Shape depth)
{
    graph_add_axis(graph, &depth, 0);
    Shape shape = {0};
    for (const Value *first = sequence; value_is_sequence(first); first = first->items) {
        graph_add_axis(graph, &shape, (int64_t)first->count);
        if (first->count == 0)
            break;
    }
    Nodes numbers = {0};
    if (gather_numbers(graph, sequence, &shape, 0, &numbers))
        return table_of(graph, &numbers, &shape);
    Node **parts = ARENA_NEW(graph->arena, Node *, sequence->count);
    for (size_t i = 0; i < sequence->count; i++) {
        const Value *item = &sequence->items[i];
        parts[i] = value_is_sequence(item) ? array_of_sequence(graph, item, depth)
                                           : value_node(graph, item);
    }
    return graph_stack(graph, parts, sequence->count, 0);
}

Node *value_node(Graph *graph, const Value *value)
{
    if (value->kind == VALUE_NODE)
        return value->node;
    if (value_has_numerals(value))
        return numerals_as_numbers(graph, value);
    if (value->kind == VALUE_TEXT)
        VALUE_FAIL(graph, value, "expected numbers, but this is text because %s",
                   value->categories->origin);
    if (value->kind == VALUE_STRING)
        VALUE_FAIL(graph, value,
                   "expected a number or an array, not text; a name that has spaces goes in "
                   "`backticks`");
    if (value->kind == VALUE_TYPE)
        VALUE_FAIL(graph, value, "expected a number or an array, not a type; to cast, write %s(a)",
                   type_info[value->type].name);
    if (!value_is_sequence(value))
        VALUE_FAIL(graph, value, "expected a number or an array, not None");
    Place outer = graph->place;
    if (value->place.source)
        graph->place = value->place;
    Node *node = array_of_sequence(graph, value, (Shape){0});
    graph->place = outer;
    return node;
}

Node *value_array(Graph *graph, const Value *value)
{
    return graph_array(graph, value_node(graph, value));
}

Node *value_single(Graph *graph, const Value *given, const char *name, Node *otherwise)
{
    Node *node = value_is_given(given) ? value_node(graph, given) : otherwise;
    if (node->shape.rank > 0)
        VALUE_FAIL(graph, given, "%s must be a single number, but its shape is %s", name,
                   shape_text(&node->shape).text);
    return node;
}

Number value_number(Graph *graph, const Value *value, const char *what)
{
    Node *node = value_node(graph, value);
    if (node->kind == NODE_CONSTANT)
        return number_cast(graph_pin(graph, node->operands[0]), node->type);
    if (!node_is_number(node))
        VALUE_FAIL(graph, value,
                   "%s must be a number that is known beforehand, such as 10 or size(a), and not "
                   "an array or a value computed from one",
                   what);
    return graph_pin(graph, node);
}

int64_t value_integer(Graph *graph, const Value *value, const char *what)
{
    Number number = value_number(graph, value, what);
    if (number.real != floor(number.real))
        VALUE_FAIL(graph, value, "%s must be a whole number, not %s; to round down, use //", what,
                   number_text(number).text);
    /* Beyond any size or index, and still safe to add to one. */
    if (fabs(number.real) > 2.0 * MOST_ELEMENTS)
        return number.real < 0 ? -2 * MOST_ELEMENTS : 2 * MOST_ELEMENTS;
    return (int64_t)number_bits(number_cast(number, CLAVE_I64));
}

bool value_flag(Graph *graph, const Value *value, const char *what, bool otherwise)
{
    return value_is_given(value) ? value_number(graph, value, what).real != 0 : otherwise;
}

clave_type value_type(Graph *graph, const Value *value, clave_type otherwise)
{
    if (!value_is_given(value))
        return otherwise;
    clave_type type = value->kind == VALUE_TYPE     ? value->type
                      : value->kind == VALUE_STRING ? type_named(value->string)
                                                    : NO_TYPE;
    if (type == NO_TYPE)
        VALUE_FAIL(
            graph, value,
            "expected a type: bool i8 i16 i32 i64 u8 u16 u32 u64 f16 f32 f64 unorm8 unorm16");
    return type;
}

Shape value_shape(Graph *graph, const Value *value, bool may_infer)
{
    Shape shape = {0};
    size_t count;
    const Value *items = value_items(value, &count);
    for (size_t i = 0; i < count; i++) {
        int64_t length = value_integer(graph, &items[i], "a length");
        if (length < (may_infer ? -1 : 0))
            VALUE_FAIL(graph, &items[i], "a length in a shape cannot be negative");
        graph_add_axis(graph, &shape, length);
    }
    return shape;
}

int64_t value_axis(Graph *graph, const Value *value, int64_t rank)
{
    int64_t axis = value_integer(graph, value, "an axis");
    if (axis < -rank || axis >= rank)
        VALUE_FAIL(graph, value,
                   "axis %" PRId64 " is out of range for %" PRId64
                   " dimension%s; axes count from 0",
                   axis, rank, rank == 1 ? "" : "s");
    return axis < 0 ? axis + rank : axis;
}

int64_t value_axes(Graph *graph, const Value *given, int64_t rank)
{
    if (!value_is_given(given))
        return (INT64_C(1) << rank) - 1;
    size_t count;
    const Value *items = value_items(given, &count);
    int64_t axes = 0;
    for (size_t i = 0; i < count; i++) {
        int64_t bit = INT64_C(1) << (int)value_axis(graph, &items[i], rank);
        if (axes & bit)
            VALUE_FAIL(graph, &items[i], "this axis is named twice");
        axes |= bit;
    }
    return axes;
}

size_t value_choice(Graph *graph, const Value *value, const char *what, const char *const *choices)
{
    Text list = {.arena = graph->arena};
    for (size_t i = 0; choices[i]; i++) {
        if (!value_is_given(value) ||
            (value->kind == VALUE_STRING && strcmp(value->string, choices[i]) == 0))
            return i;
        text_add(&list, "%s\"%s\"", i == 0 ? "" : choices[i + 1] ? ", " : " or ", choices[i]);
    }
    VALUE_FAIL(graph, value, "%s must be %s", what, text_string(&list));
}
