/* Assignment statements. Each rebinds a name, to a new array if it assigns to a part. */
#include "compiler/frontend/checker.h"
#include "compiler/frontend/subscript.h"
#include "compiler/frontend/temporal.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"

/* What stands on the right of a target. */
typedef struct Given {
    Value value;
    TokenKind compound; /* the + of +=, say; or else TOKEN_END */
    SourceSpan sign;
} Given;

static Value combine(Builder *builder, const Value *old, const Given *given)
{
    SourceSpan outer = builder->span;
    builder->span = given->sign;
    Value result = value_binary(builder, given->compound, old, &given->value);
    builder->span = outer;
    return result;
}

/* As NumPy's "same_kind" casting allows. */
static bool narrows_to(clave_type from, clave_type to)
{
    return type_info[from].kind <= type_info[to].kind ||
           (type_is_integer(to) && type_is_integer(from));
}

/* An array keeps its type if it can, as it would if it changed in place. */
static Value combine_whole(Builder *builder, const Value *old, const Given *given)
{
    Value result = combine(builder, old, given);
    const Node *array = old->kind == VALUE_NODE && old->node->shape.rank ? old->node : NULL;
    if (array && result.kind == VALUE_NODE && narrows_to(result.node->type, array->type))
        result.node = builder_cast(builder, result.node, array->type);
    return result;
}

/* ---- Parts ----------------------------------------------------------------------------------- */

/* In the type of the elements that they replace. */
static Node *new_values(Builder *builder, Node *old, const Given *given)
{
    Value before = value_of(old);
    Value after = given->compound ? combine(builder, &before, given) : given->value;
    Node *values = value_node(builder, &after);
    if (given->compound && !narrows_to(values->type, old->type))
        source_span_fail(builder->arena, given->sign,
                         "this gives %s, but the array holds %s; cast the array first, as in "
                         "a = %s(a)",
                         type_info[values->type].name, type_info[old->type].name,
                         type_info[values->type].name);
    return (type_is_float(values->type) ? builder_cast : builder_convert)(builder, values,
                                                                          old->type);
}

/* A mask needs no indices, and so no wait, if all that it chooses get the same. NULL otherwise. */
static Node *update_by_mask(Builder *builder, Node *old, const Value *index, const Given *given)
{
    Node *mask = subscript_mask(builder, index);
    if (!mask || mask->shape.rank > old->shape.rank)
        return NULL;
    Shape leading = {mask->shape.rank}, column = old->shape, each = {0};
    for (int64_t axis = 0; axis < old->shape.rank; axis++) {
        if (axis < leading.rank) {
            leading.lengths[axis] = old->shape.lengths[axis];
        } else {
            each.lengths[each.rank++] = old->shape.lengths[axis];
            column.lengths[axis] = 1;
        }
    }
    if (!shape_equal(&leading, &mask->shape) ||
        !shape_spreads_to(&value_node(builder, &given->value)->shape, &each))
        return NULL;
    return builder_select(builder, builder_reshape(builder, mask, &column),
                          new_values(builder, old, given), old);
}

static Node *update_part(Builder *builder, Node *old, const Value *subscript, const Given *given)
{
    size_t count;
    const Value *indices = value_items(subscript, &count);
    if (count == 1 && indices->kind == VALUE_TUPLE)
        indices = value_items(indices, &count);
    Node *updated = count == 1 ? update_by_mask(builder, old, indices, given) : NULL;
    if (updated)
        return updated;
    Selection selection = subscript_select(builder, old, indices, count);
    Node *values = new_values(builder, selection_from(builder, selection, old), given);
    return selection_update(builder, &selection, selection_fit(builder, &selection, values));
}

/* One subscript of a target such as a[i][j], and what it is a subscript of. */
typedef struct Level Level;
struct Level {
    Value whole, subscript;
    const Level *outer; /* NULL if `whole` is the name's own value */
};

static const Level *descend(Checker *checker, const Syntax *target)
{
    const Syntax *base = target->children.items[0];
    Level *level = ARENA_NEW(checker->arena, Level, 1);
    const Level *outer = level->outer = base->kind == SYNTAX_NAME ? NULL : descend(checker, base);
    level->whole = outer ? value_subscript(checker->builder, &outer->whole, outer->subscript.items,
                                           outer->subscript.count)
                         : checker_evaluate(checker, base);
    Syntax indices = {SYNTAX_TUPLE, target->span,
                      .children = {target->children.items + 1, target->children.count - 1}};
    level->subscript = checker_evaluate(checker, &indices);
    return level;
}

static Value update_target(Checker *checker, const Syntax *target, Given given)
{
    Builder *builder = checker->builder;
    SourceSpan outer = builder->span;
    builder->span = target->span;
    for (const Level *level = descend(checker, target); level; level = level->outer) {
        Node *old = value_array(builder, &level->whole);
        given = (Given){value_of(update_part(builder, old, &level->subscript, &given))};
    }
    builder->span = outer;
    return given.value;
}

/* ---- Statements ------------------------------------------------------------------------------ */

static void assign(Checker *checker, const Syntax *target, Given given)
{
    Value value = given.value;
    if (target->kind == SYNTAX_TUPLE) {
        if (!value_is_sequence(&value) || value.count != target->children.count)
            VALUE_FAIL(checker->builder, &value, "expected %zu values, one for each name",
                       target->children.count);
        for (size_t i = 0; i < value.count; i++)
            assign(checker, target->children.items[i], (Given){value.items[i]});
        return;
    }
    if (target->kind == SYNTAX_SUBSCRIPT) {
        value = update_target(checker, target, given);
    } else if (given.compound) {
        Value old = checker_evaluate(checker, target);
        value = combine_whole(checker->builder, &old, &given);
    }
    checker_assign(checker, syntax_target_name(target)->name, value);
}

Value checker_run_assignment(Checker *checker, const Syntax *assignment)
{
    const Syntax *right = assignment->children.items[1];
    Given given = {checker_evaluate(checker, right), right->operator_before, right->operator_span};
    assign(checker, assignment->children.items[0], given);
    return given.value;
}
