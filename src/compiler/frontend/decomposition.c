#include "compiler/frontend/decomposition.h"

#include "compiler/frontend/checker.h"

#include <string.h>

static void point_at(Syntax *syntax, SourceSpan span)
{
    syntax->span = syntax->operator_span = span;
    for (size_t i = 0; i < syntax->children.count; i++) {
        if (syntax->children.items[i])
            point_at(syntax->children.items[i], span);
    }
}

static void bind_name(Arena *arena, Scope *scope, const char *name, Value value)
{
    Value *kept = ARENA_NEW(arena, Value, 1);
    *kept = value;
    *map_place_of_name(&scope->values, name) = kept;
}

static Value run(Builder *builder, Scope *scope, const char *text, const Binding *bindings)
{
    for (; bindings && bindings->name; bindings++)
        bind_name(builder->arena, scope, bindings->name, value_of(bindings->node));
    Syntax *block = syntax_parse(builder->arena, &(Source){text});
    point_at(block, builder->span);
    Checker checker = checker_start(builder);
    return checker_run_block(&checker, scope, block);
}

static Scope empty_scope(Arena *arena)
{
    return (Scope){.values = {arena}, .definitions = {arena}, .is_decomposition = true};
}

static Value default_of(Builder *builder, const FunctionParameter *parameter)
{
    const char *text = parameter->equals_sign + 1;
    return builder_decompose(builder, arena_string(builder->arena, text, strcspn(text, ",")), NULL);
}

static void bind_parameters(const Call *call, Scope *scope)
{
    Arena *arena = call->builder->arena;
    FunctionParameter parameters[MAX_PARAMETERS];
    size_t count = function_parameters(call->function, parameters);
    for (size_t i = 0; i < count; i++)
        bind_name(arena, scope, arena_string(arena, parameters[i].name, parameters[i].length),
                  call->is_bound[i] ? call->arguments[i]
                                    : default_of(call->builder, &parameters[i]));
}

Value builder_decompose(Builder *builder, const char *text, const Binding *bindings)
{
    Scope scope = empty_scope(builder->arena);
    return run(builder, &scope, text, bindings);
}

Value call_decompose(const Call *call, const char *text, const Binding *bindings)
{
    Scope scope = empty_scope(call->builder->arena);
    bind_parameters(call, &scope);
    return run(call->builder, &scope, text, bindings);
}

Value build_decomposition(const Call *call)
{
    return call_decompose(call, call->function->detail, NULL);
}
