#include "compiler/frontend/categorical.h"
#include "compiler/frontend/checker.h"
#include "compiler/frontend/decomposition.h"
#include "compiler/frontend/operators.h"
#include "compiler/frontend/temporal.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/complex.h"
#include "compiler/ir/builder/doubles.h"
#include "compiler/ir/builder/view.h"

#include <string.h>

enum { DEEPEST_EVALUATION = 600, MAX_EVALUATIONS = 1 << 22 };

/* ---- Expressions ----------------------------------------------------------------------------- */

static Node *evaluate_node(Checker *checker, const Syntax *syntax)
{
    Value value = checker_evaluate(checker, syntax);
    return value_node(checker->builder, &value);
}

static Value evaluate_children(Checker *checker, const Syntax *syntax, ValueKind kind)
{
    size_t count = syntax->children.count;
    Value *items = ARENA_NEW(checker->arena, Value, count);
    for (size_t i = 0; i < count; i++) {
        if (syntax->children.items[i])
            items[i] = checker_evaluate(checker, syntax->children.items[i]);
    }
    return (Value){.kind = kind, .items = items, .count = count};
}

static Value evaluate_unary(Checker *checker, const Syntax *operand)
{
    Builder *builder = checker->builder;
    Value given = checker_evaluate(checker, operand);
    if (given.time.kind == TIMEDELTA && operand->operator_before == TOKEN_MINUS) {
        Value factor = value_of(builder_literal(builder, number_integer(-1)));
        return value_binary(builder, TOKEN_STAR, &given, &factor);
    }
    Value result =
        value_of(operator_unary(builder, operand->operator_before, value_node(builder, &given)));
    if (operand->operator_before == TOKEN_MINUS && given.digits && *given.digits != '-')
        result.digits = text_format(builder->arena, "-%s", given.digits);
    return result;
}

static Value evaluate_chain(Checker *checker, const Syntax *chain)
{
    Value result = checker_evaluate(checker, chain->children.items[0]);
    for (size_t i = 1; i < chain->children.count; i++) {
        const Syntax *operand = chain->children.items[i];
        Value right = checker_evaluate(checker, operand);
        checker->builder->span = operand->operator_span;
        result = value_binary(checker->builder, operand->operator_before, &result, &right);
    }
    return result;
}

/* & and | bind more tightly than a comparison. Only `bits & 1 == 0` means what it seems to. */
static Value evaluate_compared(Checker *checker, const Syntax *operand, bool is_first)
{
    const Syntax *second = operand->kind == SYNTAX_CHAIN ? operand->children.items[1] : NULL;
    if (second && !operand->is_parenthesized &&
        (second->operator_before == TOKEN_AMPERSAND || second->operator_before == TOKEN_BAR) &&
        (!is_first || evaluate_node(checker, operand->children.items[0])->type == CLAVE_BOOL)) {
        bool is_and = second->operator_before == TOKEN_AMPERSAND;
        source_span_fail(
            checker->arena, second->operator_span,
            "%s binds more tightly than a comparison; write '%s', or put each comparison "
            "in parentheses",
            is_and ? "&" : "|", is_and ? "and" : "or");
    }
    return checker_evaluate(checker, operand);
}

static Node *compare(Checker *checker, const Value *left, const Syntax *operand, const Value *right)
{
    Builder *builder = checker->builder;
    builder->span = operand->operator_span;
    if (left->kind == VALUE_TIME || right->kind == VALUE_TIME)
        return temporal_compare(builder, operand->operator_before, left, right);
    if (left->kind == VALUE_CATEGORICAL || right->kind == VALUE_CATEGORICAL ||
        (left->kind == VALUE_NODE && right->kind == VALUE_STRING))
        return categorical_compare(builder, operand->operator_before, left, right);
    Node *first = value_node(builder, left);
    return operator_binary(builder, operand->operator_before, first, value_node(builder, right));
}

static Node *evaluate_comparison(Checker *checker, const Syntax *chain)
{
    Value left = evaluate_compared(checker, chain->children.items[0], true);
    Node *all = NULL;
    for (size_t i = 1; i < chain->children.count; i++) {
        const Syntax *operand = chain->children.items[i];
        Value right = evaluate_compared(checker, operand, false);
        Node *holds = compare(checker, &left, operand, &right);
        all = all ? builder_binary(checker->builder, &operation_and, all, holds) : holds;
        left = right;
    }
    return all;
}

static Value inline_definition(Checker *checker, const Syntax *definition, const Syntax *call)
{
    const Syntax *heading = definition->children.items[0];
    bool fits = call->children.count == heading->children.count;
    for (size_t i = 0; i < call->children.count; i++)
        fits &= !call->children.items[i]->keyword;
    if (!fits)
        BUILDER_FAIL(checker->builder, "the arguments do not fit; give them in order, as in %s",
                     source_span_text(checker->arena, heading->span));
    for (const Scope *scope = checker->scope; scope->heading; scope = scope->caller) {
        if (scope->heading == heading)
            BUILDER_FAIL(checker->builder,
                         "%s calls itself, but functions are inlined and cannot; for a loop, write "
                         "repeat",
                         call->name);
    }
    const Value *arguments = evaluate_children(checker, call, VALUE_TUPLE).items;
    Scope *outer = checker->scope, inner = *outer;
    inner.heading = heading;
    inner.arguments = arguments;
    inner.caller = outer;
    checker->scope = &inner;
    Value result = checker_evaluate(checker, definition->children.items[1]);
    checker->scope = outer;
    return result;
}

static Value evaluate_call(Checker *checker, const Syntax *call)
{
    const Syntax *definition = map_find_name(&checker->scope->definitions, call->name);
    if (definition)
        return inline_definition(checker, definition, call);
    const Function *function = function_find(checker->catalogue, call->name);
    if (!function)
        checker_fail_unknown_function(checker, call);
    Argument *arguments = ARENA_NEW(checker->arena, Argument, call->children.count);
    for (size_t i = 0; i < call->children.count; i++) {
        const Syntax *child = call->children.items[i];
        arguments[i] =
            (Argument){checker_evaluate(checker, child), child->keyword, child->operator_span};
    }
    return function_call(checker->builder, function, arguments, call->children.count);
}

static Value evaluate_attribute(Checker *checker, const Syntax *attribute)
{
    Builder *builder = checker->builder;
    Value owner = checker_evaluate(checker, attribute->children.items[0]);
    Value name = {.kind = VALUE_STRING, .string = attribute->name};
    if (owner.fields)
        return owner.items[value_choice(builder, &name, "the attribute", owner.fields)];
    const char *function = syntax_attribute_function(attribute->name);
    if (!function)
        BUILDER_FAIL(builder, "an array's attributes are " ARRAY_ATTRIBUTES);
    return function_call(builder, function_find(checker->catalogue, function), &(Argument){owner},
                         1);
}

static Value evaluate_by_kind(Checker *checker, const Syntax *syntax)
{
    Value sum;
    if (checker_pad_sum(checker, syntax, &sum))
        return sum;
    switch (syntax->kind) {
    case SYNTAX_NUMBER:
        return checker_literal(checker, syntax->number);
    case SYNTAX_IMAGINARY:
        return value_of(builder_complex(checker->builder,
                                        builder_literal(checker->builder, number_float(0)),
                                        checker_literal(checker, syntax->number).node));
    case SYNTAX_STRING:
        return (Value){.kind = VALUE_STRING, .string = syntax->name, .is_raw = syntax->is_raw};
    case SYNTAX_NAME:
        return checker_look_up(checker, syntax->name);
    case SYNTAX_LIST:
        return categorical_from_list(checker->builder,
                                     evaluate_children(checker, syntax, VALUE_LIST));
    case SYNTAX_TUPLE:
        return evaluate_children(checker, syntax, VALUE_TUPLE);
    case SYNTAX_SLICE:
        return evaluate_children(checker, syntax, VALUE_SLICE);
    case SYNTAX_UNARY:
        return evaluate_unary(checker, syntax->children.items[0]);
    case SYNTAX_CHAIN:
        return evaluate_chain(checker, syntax);
    case SYNTAX_COMPARISON:
        return value_of(evaluate_comparison(checker, syntax));
    case SYNTAX_CALL:
        return evaluate_call(checker, syntax);
    case SYNTAX_ATTRIBUTE:
        return evaluate_attribute(checker, syntax);
    case SYNTAX_SUBSCRIPT: {
        Value parts = evaluate_children(checker, syntax, VALUE_TUPLE);
        return value_subscript(checker->builder, parts.items, parts.items + 1, parts.count - 1);
    }
    default:
        return (Value){.kind = VALUE_ELLIPSIS};
    }
}

Value checker_evaluate(Checker *checker, const Syntax *syntax)
{
    Builder *builder = checker->builder;
    SourceSpan outer = builder->span;
    builder->span = syntax->span;
    if (++builder->depth > DEEPEST_EVALUATION || ++builder->evaluations > MAX_EVALUATIONS)
        BUILDER_FAIL(builder,
                     "with its functions inlined, the formula is past the limit of %d levels or "
                     "%d terms; give repeated parts names",
                     DEEPEST_EVALUATION, MAX_EVALUATIONS);
    Value value = evaluate_by_kind(checker, syntax);
    value.span = syntax->span;
    value.is_written_out = syntax->kind == SYNTAX_LIST;
    builder->depth--;
    builder->span = outer;
    return value;
}

/* ---- Statements ------------------------------------------------------------------------------ */

static Value execute(Checker *checker, Syntax *statement)
{
    Syntax *const *parts = statement->children.items;
    if (statement->kind == SYNTAX_DEFINITION) {
        *map_place_of_name(&checker->scope->definitions, parts[0]->name) = statement;
        LIST_PUSH(checker->arena, checker->scope->definition_names, parts[0]->name);
        return (Value){.kind = VALUE_NONE};
    }
    if (statement->kind < SYNTAX_ASSIGNMENT)
        return checker_evaluate(checker, statement);
    SourceSpan outer = checker->builder->span;
    checker->builder->span = statement->span;
    Value value = {.kind = VALUE_NONE};
    if (statement->kind == SYNTAX_ASSIGNMENT)
        value = checker_run_assignment(checker, statement);
    else if (statement->kind == SYNTAX_IF)
        checker_run_if(checker, statement);
    else
        checker_run_loop(checker, statement);
    checker->builder->span = outer;
    return value;
}

Checker checker_start(Builder *builder)
{
    return (Checker){
        builder, builder->arena, builder->catalogue, builder->request, {builder->arena}};
}

Value checker_run_block(Checker *checker, Scope *scope, const Syntax *block)
{
    Scope *outer = checker->scope;
    checker->scope = scope;
    if (!scope->formula)
        scope->formula = block;
    Value last = {0};
    for (size_t i = 0; i < block->children.count; i++)
        last = execute(checker, block->children.items[i]);
    checker->scope = outer;
    return last;
}

Value checker_evaluate_formula(Checker *checker, Scope *scope, const char *text, const char *name,
                               size_t *result_count)
{
    Source *source = ARENA_NEW(checker->arena, Source, 1);
    *source = (Source){arena_text(checker->arena, text), arena_text(checker->arena, name)};
    const Syntax *block = syntax_parse(checker->arena, source);
    syntax_results(block, result_count);
    scope->values.arena = scope->definitions.arena = checker->arena;
    return checker_run_block(checker, scope, block);
}

/* ---- Results --------------------------------------------------------------------------------- */

static Node *fit_to_output(Builder *builder, const Value *value, const Request *request,
                           size_t index)
{
    const Layout *output = request->outputs ? request->outputs[index] : NULL;
    builder->span = value->span;
    Value stored = output ? *value : value_bare(value);
    Node *node = value_node(builder, &stored);
    /* As an argument, so that every formula of numbers alone shares a kernel. */
    if (node_is_number(node) && !node->is_variable)
        node = builder_variable(builder, node->number);
    if (!output)
        return builder_array(builder, node);
    if (request->outputs_are_complex && request->outputs_are_complex[index]) {
        Shape shape = output->shape;
        shape.lengths[--shape.rank] = 0;
        node = complex_interleaved(
            builder, builder_fill(builder, node, type_complex_of(output->type), &shape));
    }
    if (request->outputs_are_double_bits && request->outputs_are_double_bits[index])
        node = builder_to_double_bits(builder, node);
    if ((type_is_float(node->type) && !type_is_float(output->type)) ||
        (node->type != CLAVE_BOOL && output->type == CLAVE_BOOL))
        BUILDER_FAIL(
            builder, "the result is %s but its output is %s; if that is meant, cast with %s()",
            type_info[node->type].name, type_info[output->type].name, type_info[output->type].name);
    return builder_fill(builder, node, output->type, &output->shape);
}

static Value convert_result(Builder *builder, const Value *value, clave_conversion conversion)
{
    builder->span = value->span;
    Node *node = value_array(builder, value);
    char *formula = ARENA_NEW(builder->arena, char, CLAVE_CONVERSION_CAPACITY);
    if (conversion(node->type, (size_t)node->shape.rank, node->shape.lengths, formula) != CLAVE_OK)
        BUILDER_FAIL(builder, "%s", clave_last_error());
    return value_of(DECOMPOSE(builder, formula, {"a", node}));
}

static Value added_result(Checker *checker, const char *name, const Value *first)
{
    return strcmp(name, FIRST_RESULT_AGAIN) == 0 ? *first : checker_look_up(checker, name);
}

Result *check_formula(Builder *builder)
{
    const Request *request = builder->request;
    Checker checker = checker_start(builder);
    Scope scope = {0};
    size_t own;
    Value last = checker_evaluate_formula(&checker, &scope, request->text, NULL, &own);
    size_t count = own + request->added_count;
    if (count != request->result_count)
        VALUE_FAIL(builder, &last,
                   "the formula has %zu results, but %zu are asked for; for several, use "
                   "clave_formula_run",
                   count, request->result_count);
    checker.scope = &scope;
    size_t item_count;
    const Value *items = own > 1 ? value_items(&last, &item_count) : &last;
    Result *results = ARENA_NEW(builder->arena, Result, count);
    for (size_t i = 0; i < count; i++) {
        builder->span = (SourceSpan){0};
        Value value =
            i < own ? items[i] : added_result(&checker, request->added_results[i - own], items);
        if (request->conversions && request->conversions[i])
            value = convert_result(builder, &value, request->conversions[i]);
        results[i] =
            (Result){fit_to_output(builder, &value, request, i), value.categories, value.time};
    }
    return results;
}
