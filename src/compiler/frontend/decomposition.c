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

Value builder_decompose(Builder *builder, const char *text, const Binding *bindings)
{
    Scope scope = {
        .values = {builder->arena}, .definitions = {builder->arena}, .is_decomposition = true};
    for (; bindings->name; bindings++) {
        Value *value = ARENA_NEW(builder->arena, Value, 1);
        *value = value_of(bindings->node);
        *map_place_of_name(&scope.values, bindings->name) = value;
    }
    Syntax *block = syntax_parse(builder->arena, &(Source){text});
    move_to(block, builder->span);
    Checker checker = checker_start(builder);
    return checker_run_block(&checker, &scope, block);
}
