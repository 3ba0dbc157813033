/* It goes by the syntax, since a plan's graph may be only the last of several stages. */
#include "runtime/lineage.h"

#include "compiler/syntax/syntax.h"
#include "ops/image/axes.h"

#include <string.h>

typedef struct Origin {
    Annotation *first, *first_in_color;
} Origin;

typedef struct Tracing {
    Arena arena;
    const Request *request;
    Map inputs;      /* the Origin of each that has been looked up */
    Origin *results; /* one for each */
} Tracing;

/* The Origin of each name, and of each function's body. */
typedef struct Scope {
    Tracing *tracing;
    Map values, functions;
} Scope;

static Origin trace_formula(Scope *scope, const char *text, Syntax **block);

static bool is_in_color(const Layout *layout)
{
    return layout->shape.rank == IMAGE_RANK && layout->shape.lengths[AXIS_CHANNEL] >= 3;
}

static Annotation *annotation_of(const Input *input)
{
    return input->kind == INPUT_ARRAY ? array_of(input->layout)->storage->annotation : NULL;
}

static Origin joined(Origin earlier, Origin later)
{
    return (Origin){earlier.first ? earlier.first : later.first,
                    earlier.first_in_color ? earlier.first_in_color : later.first_in_color};
}

static Origin *remember(Map *map, const char *name, Origin origin)
{
    Origin *kept = ARENA_NEW(map->arena, Origin, 1);
    *kept = origin;
    return *map_place_of_name(map, name) = kept;
}

static Origin trace_input(Tracing *tracing, const char *name)
{
    Origin *origin = map_find_name(&tracing->inputs, name);
    if (origin)
        return *origin;
    origin = remember(&tracing->inputs, name, (Origin){0});
    for (size_t i = 0; i < tracing->request->input_count; i++) {
        const Input *input = &tracing->request->inputs[i];
        if (strcmp(input->name, name) != 0)
            continue;
        Annotation *own = annotation_of(input);
        if (own)
            *origin = (Origin){own, is_in_color(input->layout) ? own : NULL};
        else if (input->kind == INPUT_FORMULA)
            *origin = trace_formula(&(Scope){tracing}, input->formula, &(Syntax *){0});
    }
    return *origin;
}

static Origin trace_name(const Scope *scope, const char *name)
{
    const Origin *assigned = map_find_name(&scope->values, name);
    return assigned ? *assigned : trace_input(scope->tracing, name);
}

/* Inside the definition with this heading, unless that is NULL. */
static Origin trace(const Scope *scope, const Syntax *syntax, const Syntax *heading)
{
    Origin origin = {0};
    if (!syntax)
        return origin;
    if (syntax->kind == SYNTAX_NAME)
        return syntax_is_parameter(heading, syntax->name) ? origin
                                                          : trace_name(scope, syntax->name);
    for (size_t i = 0; i < syntax->children.count; i++)
        origin = joined(origin, trace(scope, syntax->children.items[i], heading));
    const Origin *body =
        syntax->kind == SYNTAX_CALL ? map_find_name(&scope->functions, syntax->name) : NULL;
    return body ? joined(origin, *body) : origin;
}

static void assign(Scope *scope, const Syntax *target, Origin origin)
{
    for (size_t i = 0; target->kind == SYNTAX_TUPLE && i < target->children.count; i++)
        assign(scope, target->children.items[i], origin);
    const char *name = syntax_target_name(target)->name;
    if (target->kind == SYNTAX_SUBSCRIPT)
        origin = joined(trace_name(scope, name), origin);
    if (target->kind != SYNTAX_TUPLE)
        remember(&scope->values, name, origin);
}

/* In `x, y = y, x`, each name has a value of its own, and all are read before any is set. */
static void trace_assignment(Scope *scope, const Syntax *target, const Syntax *value)
{
    size_t count = target->children.count;
    if (target->kind != SYNTAX_TUPLE || value->kind != SYNTAX_TUPLE ||
        count != value->children.count) {
        Origin old = value->operator_before ? trace(scope, target, NULL) : (Origin){0};
        assign(scope, target, joined(old, trace(scope, value, NULL)));
        return;
    }
    Origin *origins = ARENA_NEW(scope->values.arena, Origin, count);
    for (size_t i = 0; i < count; i++)
        origins[i] = trace(scope, value->children.items[i], NULL);
    for (size_t i = 0; i < count; i++)
        assign(scope, target->children.items[i], origins[i]);
}

static void trace_block(Scope *scope, const Syntax *block)
{
    for (size_t i = 0; i < block->children.count; i++) {
        const Syntax *statement = block->children.items[i];
        Syntax *const *parts = statement->children.items;
        if (statement->kind == SYNTAX_DEFINITION)
            remember(&scope->functions, parts[0]->name, trace(scope, parts[1], parts[0]));
        else if (statement->kind == SYNTAX_ASSIGNMENT)
            trace_assignment(scope, parts[0], parts[1]);
        for (size_t j = 1; statement->kind >= SYNTAX_REPEAT && j < statement->children.count; j++)
            trace_block(scope, parts[j]);
    }
}

/* Returns the origin of its first result. */
static Origin trace_formula(Scope *scope, const char *text, Syntax **block)
{
    Arena *arena = scope->values.arena = scope->functions.arena = &scope->tracing->arena;
    *block = syntax_parse(arena, &(Source){text});
    trace_block(scope, *block);
    return trace(scope, *syntax_results(*block, &(size_t){0}), NULL);
}

static void trace_results(void *state)
{
    Tracing *tracing = state;
    const Request *request = tracing->request;
    Scope scope = {tracing};
    Syntax *block;
    Origin first = trace_formula(&scope, request->text, &block);
    size_t own;
    Syntax *const *results = syntax_results(block, &own);
    tracing->results = ARENA_NEW(&tracing->arena, Origin, own + request->added_count);
    for (size_t i = 0; i < own; i++)
        tracing->results[i] = trace(&scope, results[i], NULL);
    for (size_t i = 0; i < request->added_count; i++) {
        const char *name = request->added_results[i];
        tracing->results[own + i] =
            strcmp(name, FIRST_RESULT_AGAIN) == 0 ? first : trace_name(&scope, name);
    }
}

static const Array *result_at(const Request *request, Array *const *results, size_t index)
{
    return results ? results[index] : array_of(request->outputs[index]);
}

/* A result may be an input too, so all are chosen before any is replaced. */
static void annotate_results(const Request *request, Array *const *results, Origin *origins)
{
    for (size_t i = 0; i < request->result_count; i++) {
        const Array *result = result_at(request, results, i);
        Annotation *chosen = origins[i].first_in_color && is_in_color(&result->layout)
                                 ? origins[i].first_in_color
                                 : origins[i].first;
        origins[i].first = array_fills_storage(result) ? annotation_retain(chosen) : NULL;
    }
    for (size_t i = 0; i < request->result_count; i++) {
        Storage *storage = result_at(request, results, i)->storage;
        if (origins[i].first) {
            annotation_release(storage->annotation);
            storage->annotation = origins[i].first;
        }
    }
}

clave_status lineage_pass_on(const Request *request, Array *const *results)
{
    bool has_any = false;
    for (size_t i = 0; !request->source && i < request->input_count; i++)
        has_any |= annotation_of(&request->inputs[i]) != NULL;
    if (!has_any)
        return CLAVE_OK;
    Tracing tracing = {.request = request};
    tracing.inputs.arena = &tracing.arena;
    clave_status status = arena_attempt(&tracing.arena, trace_results, &tracing);
    if (status == CLAVE_OK)
        annotate_results(request, results, tracing.results);
    arena_free(&tracing.arena);
    return status;
}
