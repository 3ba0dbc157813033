#include "compiler/frontend/decomposition.h"

#include "compiler/frontend/checker.h"

static void move_to(Syntax *syntax, SourceSpan span)
{
    syntax->span = syntax->operator_span = span;
    for (size_t i = 0; i < syntax->children.count; i++) {
        if (syntax->children.items[i])
            move_to(syntax->children.items[i], span);
    }
}

Value graph_decompose(Graph *graph, const char *text, const Binding *bindings)
{
    Scope scope = {
        .values = {graph->arena}, .definitions = {graph->arena}, .is_decomposition = true};
    for (; bindings->name; bindings++) {
        Value *value = ARENA_NEW(graph->arena, Value, 1);
        *value = value_of(bindings->node);
        *map_place_of_name(&scope.values, bindings->name) = value;
    }
    Syntax *block = syntax_parse(graph->arena, &(Source){text});
    move_to(block, graph->span);
    Checker checker = checker_start(graph);
    return checker_run_block(&checker, &scope, block);
}
