/* NumPy's shorthands for concat, which first give the arrays enough axes. */
#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/view.h"
#include "ops/groups.h"

typedef enum Direction { AS_ROWS, END_TO_END, AS_COLUMNS } Direction;

static Node *with_enough_axes(Builder *builder, Node *part, Direction direction)
{
    int64_t size = shape_size(&part->shape);
    const Shape shapes[] = {{2, {1, size}}, {1, {size}}, {2, {size, 1}}};
    return part->shape.rank < 2 ? builder_reshape(builder, part, &shapes[direction]) : part;
}

static Value build_join(const Call *call)
{
    Builder *builder = call->builder;
    Direction direction = *(const Direction *)call->function->detail;
    const Value *given = &call->arguments[0];
    if (!value_is_sequence(given) || given->count == 0)
        VALUE_FAIL(builder, given, "expected arrays to join, as in %s([a, b])",
                   call->function->name);
    Node **parts = ARENA_NEW(builder->arena, Node *, given->count);
    for (size_t i = 0; i < given->count; i++)
        parts[i] = with_enough_axes(builder, value_array(builder, &given->items[i]), direction);
    int64_t axis = direction != AS_ROWS && parts[0]->shape.rank > 1;
    return value_of(builder_concat(builder, parts, given->count, axis));
}

#define JOIN(direction) build_join, &(const Direction){direction}, .text = TEXT_KEPT

static const Function functions[] = {
    {"vstack", "arrays...", "Joins arrays along the first axis. A vector is a row.",
     "vstack([[1, 2], [3, 4]])", "1,2 3,4", JOIN(AS_ROWS)},
    {"hstack", "arrays...", "Joins vectors end to end, and other arrays along the second axis.",
     "hstack([[1, 2], [3]])", "1 2 3", JOIN(END_TO_END)},
    {"column_stack", "arrays...", "Joins arrays along the second axis. A vector is a column.",
     "column_stack([[1, 2], [3, 4]])", "1,3 2,4", JOIN(AS_COLUMNS)},
    {"append", "a, values, axis=None", "The array and then the values; flattened, with no axis.",
     "append([1, 2], [3])", "1 2 3", DECOMPOSED("concat(a, values, axis=axis)")},
};

const FunctionGroup joining_functions = {"Shaping", functions, COUNT_OF(functions)};
