#include "compiler/frontend/checker.h"
#include "compiler/frontend/operators.h"
#include "compiler/frontend/recipe.h"
#include "compiler/frontend/words.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/doubles.h"
#include "compiler/ir/builder/view.h"

#include <string.h>

enum { DEEPEST_EVALUATION = 600, MOST_EVALUATIONS = 1 << 22 };

static Value evaluate(Checker *checker, const Syntax *syntax);

/* ---- Expressions ----------------------------------------------------------------------------- */

static Node *evaluate_node(Checker *checker, const Syntax *syntax)
{
    Value value = evaluate(checker, syntax);
    return value_node(checker->graph, &value);
}

static Value evaluate_children(Checker *checker, const Syntax *syntax, ValueKind kind)
{
    size_t count = syntax->children.count;
    Value *items = ARENA_NEW(checker->arena, Value, count);
    for (size_t i = 0; i < count; i++) {
        if (syntax->children.items[i])
            items[i] = evaluate(checker, syntax->children.items[i]);
    }
    return (Value){.kind = kind, .items = items, .count = count};
}

static Value evaluate_unary(Checker *checker, const Syntax *operand)
{
    Graph *graph = checker->graph;
    Value given = evaluate(checker, operand);
    Value result =
        value_of(operator_unary(graph, operand->operator_before, value_node(graph, &given)));
    if (operand->operator_before == TOKEN_MINUS && given.digits && *given.digits != '-')
        result.digits = text_format(graph->arena, "-%s", given.digits);
    return result;
}

static Node *evaluate_chain(Checker *checker, const Syntax *chain)
{
    Value result = evaluate(checker, chain->children.items[0]);
    for (size_t i = 1; i < chain->children.count; i++) {
        const Syntax *operand = chain->children.items[i];
        Value right = evaluate(checker, operand);
        checker->graph->place = operand->operator_place;
        result =
            value_of(numerals_binary(checker->graph, operand->operator_before, &result, &right));
    }
    return result.node;
}

/* & and | bind more tightly than a comparison. Only `bits & 1 == 0` means what it seems to. */
static Value evaluate_compared(Checker *checker, const Syntax *operand, bool is_first)
{
    const Syntax *second = operand->kind == SYNTAX_CHAIN ? operand->children.items[1] : NULL;
    if (second && !operand->is_parenthesized &&
        (second->operator_before == TOKEN_AMPERSAND || second->operator_before == TOKEN_BAR) &&
        (!is_first || evaluate_node(checker, operand->children.items[0])->type == CLAVE_BOOL)) {
        bool is_and = second->operator_before == TOKEN_AMPERSAND;
        place_fail(checker->arena, second->operator_place,
                   "%s binds more tightly than a comparison; write '%s', or put each comparison "
                   "in parentheses",
                   is_and ? "&" : "|", is_and ? "and" : "or");
    }
    return evaluate(checker, operand);
}

static Node *compare(Checker *checker, const Value *left, const Syntax *operand, const Value *right)
{
    Graph *graph = checker->graph;
    graph->place = operand->operator_place;
    if (left->kind == VALUE_TEXT || right->kind == VALUE_TEXT ||
        (left->kind == VALUE_NODE && right->kind == VALUE_STRING))
        return words_compare(graph, operand->operator_before, left, right);
    Node *first = value_node(graph, left);
    return operator_binary(graph, operand->operator_before, first, value_node(graph, right));
}

static Node *evaluate_comparison(Checker *checker, const Syntax *chain)
{
    Value left = evaluate_compared(checker, chain->children.items[0], true);
    Node *all = NULL;
    for (size_t i = 1; i < chain->children.count; i++) {
        const Syntax *operand = chain->children.items[i];
        Value right = evaluate_compared(checker, operand, false);
        Node *holds = compare(checker, &left, operand, &right);
        all = all ? graph_binary(checker->graph, &operation_and, all, holds) : holds;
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
        GRAPH_FAIL(checker->graph, "the arguments do not fit; give them in order, as in %s",
                   place_text(checker->arena, heading->place));
    for (const Scope *scope = checker->scope; scope->heading; scope = scope->caller) {
        if (scope->heading == heading)
            GRAPH_FAIL(checker->graph,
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
    Value result = evaluate(checker, definition->children.items[1]);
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
        arguments[i] = (Argument){evaluate(checker, child), child->keyword, child->operator_place};
    }
    return function_call(checker->graph, function, arguments, call->children.count);
}

static Value evaluate_by_kind(Checker *checker, const Syntax *syntax)
{
    switch (syntax->kind) {
    case SYNTAX_NUMBER:
        return checker_literal(checker, syntax->number);
    case SYNTAX_STRING:
        return (Value){.kind = VALUE_STRING, .string = syntax->name, .is_raw = syntax->is_raw};
    case SYNTAX_NAME:
        return checker_look_up(checker, syntax->name);
    case SYNTAX_LIST:
        return words_from_list(checker->graph, evaluate_children(checker, syntax, VALUE_LIST));
    case SYNTAX_TUPLE:
        return evaluate_children(checker, syntax, VALUE_TUPLE);
    case SYNTAX_SLICE:
        return evaluate_children(checker, syntax, VALUE_SLICE);
    case SYNTAX_UNARY:
        return evaluate_unary(checker, syntax->children.items[0]);
    case SYNTAX_CHAIN:
        return value_of(evaluate_chain(checker, syntax));
    case SYNTAX_COMPARISON:
        return value_of(evaluate_comparison(checker, syntax));
    case SYNTAX_CALL:
        return evaluate_call(checker, syntax);
    case SYNTAX_SUBSCRIPT: {
        Value parts = evaluate_children(checker, syntax, VALUE_TUPLE);
        return value_subscript(checker->graph, parts.items, parts.items + 1, parts.count - 1);
    }
    default:
        return (Value){.kind = VALUE_ELLIPSIS};
    }
}

static Value evaluate(Checker *checker, const Syntax *syntax)
{
    Graph *graph = checker->graph;
    Place outer = graph->place;
    graph->place = syntax->place;
    if (++graph->depth > DEEPEST_EVALUATION || ++graph->evaluations > MOST_EVALUATIONS)
        GRAPH_FAIL(graph,
                   "with its functions inlined, the formula is past the limit of %d levels or "
                   "%d terms; give repeated parts names",
                   DEEPEST_EVALUATION, MOST_EVALUATIONS);
    Value value = evaluate_by_kind(checker, syntax);
    value.place = syntax->place;
    graph->depth--;
    graph->place = outer;
    return value;
}

/* ---- Statements ------------------------------------------------------------------------------ */

static void assign(Checker *checker, const Syntax *target, Value value)
{
    if (target->kind == SYNTAX_TUPLE) {
        if (!value_is_sequence(&value) || value.count != target->children.count)
            VALUE_FAIL(checker->graph, &value, "expected %zu values, one for each name",
                       target->children.count);
        for (size_t i = 0; i < value.count; i++)
            assign(checker, target->children.items[i], value.items[i]);
        return;
    }
    checker_assign(checker, target->name, value);
}

static Value execute(Checker *checker, Syntax *statement)
{
    Syntax *const *parts = statement->children.items;
    if (statement->kind == SYNTAX_DEFINITION) {
        *map_place_of_name(&checker->scope->definitions, parts[0]->name) = statement;
        LIST_PUSH(checker->arena, checker->scope->definition_names, parts[0]->name);
        return (Value){.kind = VALUE_NONE};
    }
    if (statement->kind == SYNTAX_REPEAT) {
        Value count = evaluate(checker, parts[0]);
        Place outer = checker->graph->place;
        checker->graph->place = statement->place;
        checker_repeat(checker, &count, parts[1]);
        checker->graph->place = outer;
        return (Value){.kind = VALUE_NONE};
    }
    if (statement->kind != SYNTAX_ASSIGNMENT)
        return evaluate(checker, statement);
    Value value = evaluate(checker, parts[1]);
    assign(checker, parts[0], value);
    return value;
}

Checker checker_start(Graph *graph)
{
    return (Checker){graph, graph->arena, graph->catalogue, graph->request, {graph->arena}};
}

Value checker_run_block(Checker *checker, Scope *scope, const Syntax *block)
{
    Scope *outer = checker->scope;
    checker->scope = scope;
    Value last = {0};
    for (size_t i = 0; i < block->children.count; i++)
        last = execute(checker, block->children.items[i]);
    checker->scope = outer;
    return last;
}

static const char *copy_string(Arena *arena, const char *text)
{
    return text ? arena_string(arena, text, strlen(text)) : NULL;
}

Value checker_evaluate_formula(Checker *checker, Scope *scope, const char *text, const char *name,
                               size_t *result_count)
{
    Source *source = ARENA_NEW(checker->arena, Source, 1);
    *source = (Source){copy_string(checker->arena, text), copy_string(checker->arena, name)};
    const Syntax *block = syntax_parse(checker->arena, source);
    syntax_results(block, result_count);
    scope->values.arena = scope->definitions.arena = checker->arena;
    return checker_run_block(checker, scope, block);
}

/* ---- Results --------------------------------------------------------------------------------- */

static Node *fit_to_output(Graph *graph, const Value *value, const Request *request, size_t index)
{
    const Layout *output = request->outputs ? request->outputs[index] : NULL;
    graph->place = value->place;
    Node *node = value->kind == VALUE_TEXT && !output ? value->node : value_node(graph, value);
    /* As an argument, so that every formula of numbers alone shares a kernel. */
    if (node_is_number(node) && !node->is_variable)
        node = graph_variable(graph, node->number);
    if (!output)
        return graph_array(graph, node);
    if (request->outputs_are_double_bits && request->outputs_are_double_bits[index])
        node = graph_to_double_bits(graph, node);
    if ((type_is_float(node->type) && !type_is_float(output->type)) ||
        (node->type != CLAVE_BOOL && output->type == CLAVE_BOOL))
        GRAPH_FAIL(graph, "the result is %s but its output is %s; if that is meant, cast with %s()",
                   type_info[node->type].name, type_info[output->type].name,
                   type_info[output->type].name);
    return graph_fill(graph, node, output->type, &output->shape);
}

static Value convert_result(Graph *graph, const Value *value, clave_conversion conversion)
{
    graph->place = value->place;
    Node *node = value_array(graph, value);
    char *formula = ARENA_NEW(graph->arena, char, CLAVE_CONVERSION_CAPACITY);
    if (conversion(node->type, (size_t)node->shape.rank, node->shape.lengths, formula) != CLAVE_OK)
        GRAPH_FAIL(graph, "%s", clave_last_error());
    return value_of(RECIPE(graph, formula, {"a", node}));
}

static Value added_result(Checker *checker, const char *name, const Value *first)
{
    return strcmp(name, FIRST_RESULT_AGAIN) == 0 ? *first : checker_look_up(checker, name);
}

/* Their names stand for f32 from the start. */
static void narrow_double_inputs(Checker *checker)
{
    const Request *request = checker->request;
    for (size_t i = 0; i < request->input_count; i++) {
        const Input *input = &request->inputs[i];
        if (!input->is_double_bits)
            continue;
        Value *value = ARENA_NEW(checker->arena, Value, 1);
        *value =
            value_of(graph_from_double_bits(checker->graph, checker_input(checker, input).node));
        *map_place_of_name(&checker->input_values, input->name) = value;
    }
}

Result *check_formula(Graph *graph)
{
    const Request *request = graph->request;
    Checker checker = checker_start(graph);
    narrow_double_inputs(&checker);
    Scope scope = {0};
    size_t own;
    Value last = checker_evaluate_formula(&checker, &scope, request->text, NULL, &own);
    size_t count = own + request->added_count;
    if (count != request->result_count)
        VALUE_FAIL(graph, &last,
                   "the formula has %zu results, but %zu are asked for; for several, use "
                   "clave_formula_run",
                   count, request->result_count);
    checker.scope = &scope;
    size_t item_count;
    const Value *items = own > 1 ? value_items(&last, &item_count) : &last;
    Result *results = ARENA_NEW(graph->arena, Result, count);
    for (size_t i = 0; i < count; i++) {
        graph->place = (Place){0};
        Value value =
            i < own ? items[i] : added_result(&checker, request->added_results[i - own], items);
        if (request->conversions && request->conversions[i])
            value = convert_result(graph, &value, request->conversions[i]);
        results[i] = (Result){fit_to_output(graph, &value, request, i), value.categories};
    }
    return results;
}
