#include "compiler/frontend/value.h"

#include "compiler/frontend/categorical.h"
#include "compiler/frontend/complex_call.h"
#include "compiler/frontend/temporal.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/await.h"
#include "compiler/ir/builder/complex.h"
#include "compiler/ir/builder/view.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

const Value *value_items(const Value *value, size_t *count)
{
    *count = value_is_sequence(value) ? value->count : 1;
    return value_is_sequence(value) ? value->items : value;
}

Value value_bare(const Value *value)
{
    bool is_coded = value->kind == VALUE_CATEGORICAL || value->kind == VALUE_TIME;
    return is_coded ? (Value){VALUE_NODE, .node = value->node, .span = value->span} : *value;
}

Value value_like(Builder *builder, Node *node, const Value *model)
{
    return model->time.kind ? temporal_value(builder, node, model->time)
                            : categorical_value(builder, node, model->categories);
}

Value *value_first_result(Builder *builder, Value *result)
{
    if (result->kind != VALUE_TUPLE)
        return result;
    Value *items = ARENA_NEW(builder->arena, Value, result->count);
    result->items = memcpy(items, result->items, result->count * sizeof *items);
    return items;
}

void value_mark(const Value *value, bool *marks)
{
    for (size_t i = 0; i < value->count; i++)
        value_mark(&value->items[i], marks);
    if (value->node)
        marks[value->node->id] = true;
}

typedef LIST(Node *) Nodes;

/* Gathers nested lists of numbers. False if they hold anything else, or are ragged. */
static bool gather_numbers(Builder *builder, const Value *value, const Shape *shape, int64_t axis,
                           Nodes *numbers)
{
    if (axis == shape->rank) {
        if (value->kind != VALUE_NODE || !node_is_number(value->node))
            return false;
        if (shape_size(shape) > INT32_MAX / 64)
            VALUE_FAIL(builder, value, "the list is past the limit of 2^25 numbers; use a file");
        LIST_PUSH(builder->arena, *numbers, value->node);
        return true;
    }
    if (!value_is_sequence(value) || (int64_t)value->count != shape->lengths[axis])
        return false;
    for (size_t i = 0; i < value->count; i++) {
        if (!gather_numbers(builder, &value->items[i], shape, axis + 1, numbers))
            return false;
    }
    return true;
}

static Node *table_of(Builder *builder, const Nodes *numbers, const Shape *shape)
{
    clave_type type = numbers->count ? builder_common_type(builder, numbers->items, numbers->count)
                                     : builder->graph->default_float;
    for (size_t i = 0; i < numbers->count; i++) {
        if (type_is_integer(type) && !builder_fits(builder, numbers->items[i], type))
            type = builder->graph->default_float;
    }
    return builder_add(
        builder, (Node){NODE_TABLE, type, *shape, numbers->items, .operand_count = numbers->count});
}

/* `depth` bounds the recursion, since assignments can nest lists without limit. */
static Node *array_of_sequence(Builder *builder, const Value *sequence, Shape depth)
{
    builder_add_axis(builder, &depth, 0);
    Shape shape = {0};
    for (const Value *first = sequence; value_is_sequence(first); first = first->items) {
        builder_add_axis(builder, &shape, (int64_t)first->count);
        if (first->count == 0)
            break;
    }
    Nodes numbers = {0};
    if (gather_numbers(builder, sequence, &shape, 0, &numbers))
        return table_of(builder, &numbers, &shape);
    Node **parts = ARENA_NEW(builder->arena, Node *, sequence->count);
    for (size_t i = 0; i < sequence->count; i++) {
        const Value *item = &sequence->items[i];
        parts[i] = value_is_sequence(item) ? array_of_sequence(builder, item, depth)
                                           : value_node(builder, item);
    }
    return builder_stack(builder, parts, sequence->count, 0);
}

static Node *complex_array_of(Builder *builder, const Value *sequence)
{
    Node *parts[2];
    for (size_t part = REAL; part <= IMAGINARY; part++) {
        Value own = value_part(builder, sequence, part);
        parts[part] = array_of_sequence(builder, &own, (Shape){0});
    }
    return builder_complex(builder, parts[REAL], parts[IMAGINARY]);
}

static _Noreturn void fail_several_results(Builder *builder, const Value *value)
{
    Text names = {builder->arena};
    for (size_t i = 0; i < value->count; i++)
        text_add(&names, "%s%s", i ? ", " : "", value->fields[i]);
    VALUE_FAIL(builder, value,
               "this has %zu results; take one, as in (...)[0], or name them all, as in %s = ...",
               value->count, text_string(&names));
}

Node *value_node(Builder *builder, const Value *value)
{
    if (value->kind == VALUE_NODE)
        return value->node;
    if (value_has_numerals(value))
        return numerals_as_numbers(builder, value);
    if (value->kind == VALUE_CATEGORICAL)
        VALUE_FAIL(builder, value, "expected numbers, but this is text because %s",
                   value->categories->origin);
    if (value->kind == VALUE_TIME)
        VALUE_FAIL(builder, value, "expected numbers, but these are %s",
                   value->time.kind == DATETIME
                       ? "dates; write year(t), month(t) and so on, or days(t - min(t))"
                       : "timedeltas; write days(d) or seconds(d)");
    if (value->kind == VALUE_STRING)
        VALUE_FAIL(builder, value,
                   "expected a number or an array, not text; a name that has spaces goes in "
                   "`backticks`");
    if (value->kind == VALUE_TYPE)
        VALUE_FAIL(builder, value,
                   "expected a number or an array, not a type; to cast, write %s(a)",
                   type_info[value->type].name);
    if (value->kind == VALUE_GRADIENT)
        VALUE_FAIL(builder, value,
                   "a gradient is a colour to draw with; for its pixels, write canvas(width, "
                   "height, gradient)");
    if (!value_is_sequence(value))
        VALUE_FAIL(builder, value, "expected a number or an array, not None");
    if (value->fields)
        fail_several_results(builder, value);
    SourceSpan outer = builder->span;
    if (value->span.source)
        builder->span = value->span;
    Node *node = value_has_complex(builder, value) ? complex_array_of(builder, value)
                                                   : array_of_sequence(builder, value, (Shape){0});
    builder->span = outer;
    return node;
}

Node *value_array(Builder *builder, const Value *value)
{
    return builder_array(builder, value_node(builder, value));
}

Node *value_single(Builder *builder, const Value *given, const char *name, Node *otherwise)
{
    Node *node = value_is_given(given) ? value_node(builder, given) : otherwise;
    if (node->shape.rank > 0)
        VALUE_FAIL(builder, given, "%s must be a single number, but its shape is %s", name,
                   shape_text(&node->shape).text);
    return node;
}

Number value_number(Builder *builder, const Value *value, const char *what)
{
    Node *node = value_node(builder, value);
    if (node->kind == NODE_CONSTANT)
        return number_cast(builder_guard(builder, node->operands[0]), node->type);
    if (node_is_complex(node))
        VALUE_FAIL(builder, value, "%s must be real, not complex", what);
    if (!node_is_number(node))
        VALUE_FAIL(builder, value,
                   "%s must be a number that is known beforehand, such as 10 or size(a), and not "
                   "an array or a value computed from one",
                   what);
    return builder_guard(builder, node);
}

int64_t value_integer(Builder *builder, const Value *value, const char *what)
{
    Number number = value_number(builder, value, what);
    if (number.real != floor(number.real))
        VALUE_FAIL(builder, value, "%s must be a whole number, not %s; to round down, use //", what,
                   number_text(number).text);
    /* Beyond any size or index, and still safe to add to one. */
    if (fabs(number.real) > 2.0 * MAX_ELEMENTS)
        return number.real < 0 ? -2 * MAX_ELEMENTS : 2 * MAX_ELEMENTS;
    return (int64_t)number_bits(number_cast(number, CLAVE_I64));
}

int64_t value_count(Builder *builder, const Value *value, const char *what)
{
    int64_t count = value_integer(builder, value, what);
    if (count < 0)
        VALUE_FAIL(builder, value, "%s cannot be negative", what);
    return count;
}

Node *value_awaited_integer(Builder *builder, const Value *value, const char *what)
{
    Node *node = value_node(builder, value);
    if (node_is_number(node) && type_is_integer(node->type))
        return node;
    if (node_is_number(node) || node->kind == NODE_CONSTANT)
        return builder_size(builder, value_integer(builder, value, what));
    if (node->shape.rank > 0)
        VALUE_FAIL(builder, value, "%s must be a single number, but its shape is %s", what,
                   shape_text(&node->shape).text);
    if (type_info[node->type].kind >= KIND_FLOAT)
        VALUE_FAIL(builder, value, "%s must be an integer, not %s; cast it with i64()", what,
                   type_info[node->type].name);
    if (node->type == CLAVE_U64)
        node = builder_binary(builder, &operation_minimum, node, builder_size(builder, INT64_MAX));
    return builder_changing(builder,
                            builder_await_number(builder, builder_cast(builder, node, CLAVE_I64)));
}

bool value_flag(Builder *builder, const Value *value, const char *what, bool otherwise)
{
    return value_is_given(value) ? value_number(builder, value, what).real != 0 : otherwise;
}

clave_type value_type(Builder *builder, const Value *value, clave_type otherwise)
{
    if (!value_is_given(value))
        return otherwise;
    clave_type type = value->kind == VALUE_TYPE     ? value->type
                      : value->kind == VALUE_STRING ? type_named(value->string)
                                                    : NO_TYPE;
    if (type == NO_TYPE)
        VALUE_FAIL(builder, value,
                   "expected a type: bool i8 i16 i32 i64 u8 u16 u32 u64 f16 f32 f64 c64 c128 "
                   "unorm8 unorm16");
    return type;
}

Shape value_shape(Builder *builder, const Value *value, bool may_infer)
{
    Shape shape = {0};
    size_t count;
    const Value *items = value_items(value, &count);
    for (size_t i = 0; i < count; i++) {
        int64_t length = value_integer(builder, &items[i], "a length");
        if (length < (may_infer ? -1 : 0))
            VALUE_FAIL(builder, &items[i], "a length in a shape cannot be negative");
        builder_add_axis(builder, &shape, length);
    }
    return shape;
}

int64_t value_axis(Builder *builder, const Value *value, int64_t rank)
{
    int64_t axis = value_integer(builder, value, "an axis");
    if (axis < -rank || axis >= rank)
        VALUE_FAIL(builder, value,
                   "axis %" PRId64 " is out of range for %" PRId64
                   " dimension%s; axes count from 0",
                   axis, rank, rank == 1 ? "" : "s");
    return axis < 0 ? axis + rank : axis;
}

int64_t value_axes(Builder *builder, const Value *given, int64_t rank)
{
    if (!value_is_given(given))
        return (INT64_C(1) << rank) - 1;
    size_t count;
    const Value *items = value_items(given, &count);
    int64_t axes = 0;
    for (size_t i = 0; i < count; i++) {
        int64_t bit = INT64_C(1) << (int)value_axis(builder, &items[i], rank);
        if (axes & bit)
            VALUE_FAIL(builder, &items[i], "this axis is named twice");
        axes |= bit;
    }
    return axes;
}

size_t value_choice(Builder *builder, const Value *value, const char *what,
                    const char *const *choices)
{
    Text list = {.arena = builder->arena};
    for (size_t i = 0; choices[i]; i++) {
        if (!value_is_given(value) ||
            (value->kind == VALUE_STRING && strcmp(value->string, choices[i]) == 0))
            return i;
        text_add(&list, "%s\"%s\"", i == 0 ? "" : choices[i + 1] ? ", " : " or ", choices[i]);
    }
    VALUE_FAIL(builder, value, "%s must be %s", what, text_string(&list));
}
