#include "compiler/frontend/recipe.h"

#include "compiler/frontend/checker.h"

static void move_to(Syntax *syntax, Place place)
{
    syntax->place = syntax->operator_place = place;
    for (size_t i = 0; i < syntax->children.count; i++) {
        if (syntax->children.items[i])
            move_to(syntax->children.items[i], place);
    }
}

Value graph_recipe(Graph *graph, const char *text, const Ingredient *ingredients)
{
    Scope scope = {.values = {graph->arena}, .definitions = {graph->arena}, .is_recipe = true};
    for (; ingredients->name; ingredients++) {
        Value *value = ARENA_NEW(graph->arena, Value, 1);
        *value = value_of(ingredients->node);
        *map_place_of_name(&scope.values, ingredients->name) = value;
    }
    Syntax *block = syntax_parse(graph->arena, &(Source){text});
    move_to(block, graph->place);
    Checker checker = checker_start(graph);
    return checker_run_block(&checker, &scope, block);
}
