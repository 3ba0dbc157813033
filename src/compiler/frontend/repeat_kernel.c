/* A loop inside a kernel, if its body turns out to allow that.
 *
 * The body is checked on placeholders. Where it gives a name another type or shape, as the first
 * round does after `x = 0`, that round is written out, and the next one is tried. */
#include "compiler/frontend/repeat.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/loop.h"

enum { MOST_ROUNDS_WRITTEN_OUT = 4 };

typedef struct Trial {
    const Repeat *repeat;
    int64_t written; /* rounds so far */
} Trial;

static _Noreturn void give_up(const Repeat *repeat)
{
    arena_abandon(repeat->graph->arena, CLAVE_ERROR_FORMULA);
}

/* ---- The names that the loop assigns, each with a value or NULL ------------------------------ */

static void **place_of(const Repeat *repeat, size_t index)
{
    return map_place_of_name(&repeat->checker->scope->values, repeat->assigned.list.items[index]);
}

static Value **save_names(const Repeat *repeat)
{
    Arena *arena = repeat->graph->arena;
    Value **saved = ARENA_NEW(arena, Value *, repeat->assigned.list.count);
    for (size_t i = 0; i < repeat->assigned.list.count; i++) {
        const Value *value = *place_of(repeat, i);
        if (value) {
            saved[i] = ARENA_NEW(arena, Value, 1);
            *saved[i] = *value;
        }
    }
    return saved;
}

static void restore_names(const Repeat *repeat, Value *const *saved)
{
    for (size_t i = 0; i < repeat->assigned.list.count; i++)
        *place_of(repeat, i) = saved[i];
}

/* ---- One try --------------------------------------------------------------------------------- */

/* The carried names become the first variables. Returns whether each keeps its type and shape. */
static bool trace(const Trial *trial, Loop *loop)
{
    const Repeat *repeat = trial->repeat;
    Graph *graph = repeat->graph;
    const char *const *names = repeat->carried.list.items;
    for (size_t i = 0; i < repeat->carried.list.count; i++) {
        loop_add_variable(graph, loop, repeat_value(repeat, names[i]));
        repeat_set_value(repeat, names[i], loop->variables.items[i].carried);
    }
    repeat_round(repeat, graph_binary(graph, &operation_add, loop->round,
                                      graph_literal(graph, number_integer(trial->written))));
    bool is_settled = true;
    for (size_t i = 0; i < repeat->carried.list.count; i++) {
        Variable *variable = &loop->variables.items[i];
        variable->next = repeat_value(repeat, names[i]);
        is_settled &= loop_values_agree(variable->initial, variable->next);
    }
    return is_settled;
}

static bool changes(const bool *is_in_body, const Value *value)
{
    for (size_t i = 0; i < value->count; i++) {
        if (changes(is_in_body, &value->items[i]))
            return true;
    }
    return value->node && is_in_body[value->node->id];
}

/* Any value of the same type and shape, for a variable whose first is never read. */
static Node *stand_in_for(Graph *graph, const Node *node)
{
    if (node_is_number(node))
        return graph_variable(graph, node->number);
    return graph_fill(graph, graph_literal(graph, number_bool(false)), node->type, &node->shape);
}

/* The other names that change become variables too, since they may be read after the loop. Adds
 * them to `names`, and returns whether all would have the right value after no more rounds. */
static bool add_other_names(const Repeat *repeat, Loop *loop, Value *const *before, NameSet *names)
{
    Graph *graph = repeat->graph;
    const bool *is_in_body = loop_followers(graph, loop);
    bool bears_no_rounds = true;
    for (size_t i = 0; i < repeat->assigned.list.count; i++) {
        const char *name = repeat->assigned.list.items[i];
        const Value *value = *place_of(repeat, i);
        if (!value || name_set_has(names, name))
            continue;
        Node *initial =
            before[i] && before[i]->categories == value->categories ? before[i]->node : NULL;
        if (!changes(is_in_body, value)) {
            bears_no_rounds &= initial && initial == value->node;
            continue;
        }
        if (value->kind == VALUE_TUPLE || value->kind == VALUE_SLICE)
            give_up(repeat);
        Node *next = repeat_value(repeat, name);
        if (!initial || !loop_values_agree(initial, next)) {
            initial = stand_in_for(graph, next);
            bears_no_rounds = false;
        }
        size_t index = loop_add_variable(graph, loop, initial);
        loop->variables.items[index].next = next;
        name_set_add(names, name);
    }
    return bears_no_rounds;
}

static bool is_finished(const Trial *trial)
{
    return trial->written > 0 && graph_holds(trial->repeat->graph, trial->repeat->count,
                                             &operation_equal, (double)trial->written);
}

/* Returns false, with the names as they were, if another round must be written out first. */
static bool try_the_rest(const Trial *trial)
{
    const Repeat *repeat = trial->repeat;
    Graph *graph = repeat->graph;
    Value **before = save_names(repeat);
    Loop *loop = loop_open(graph);
    NameSet names = {{graph->arena}};
    for (size_t i = 0; i < repeat->carried.list.count; i++)
        name_set_add(&names, repeat->carried.list.items[i]);
    bool is_settled = trace(trial, loop);
    if (!is_settled || (!add_other_names(repeat, loop, before, &names) && is_finished(trial))) {
        restore_names(repeat, before);
        return is_finished(trial);
    }
    Node *written = graph_literal(graph, number_integer(trial->written));
    if (!loop_close(graph, loop, graph_binary(graph, &operation_subtract, repeat->count, written)))
        give_up(repeat);
    for (size_t i = 0; i < names.list.count; i++)
        repeat_set_value(repeat, names.list.items[i], loop->variables.items[i].outcome);
    return true;
}

static void try_until_settled(void *state)
{
    Trial *trial = state;
    const Repeat *repeat = trial->repeat;
    for (; !try_the_rest(trial); trial->written++) {
        if (trial->written == MOST_ROUNDS_WRITTEN_OUT)
            give_up(repeat);
        repeat_round(repeat, graph_literal(repeat->graph, number_integer(trial->written)));
    }
}

/* A mistake in the body also ends the trial. The stages then find it again, and report it. */
bool repeat_in_kernel(const Repeat *repeat)
{
    Scope *scope = repeat->checker->scope;
    Graph *graph = repeat->graph;
    bool cannot_pause = graph->cannot_pause;
    size_t depth = graph->depth;
    Place place = graph->place;
    Value **names = save_names(repeat);
    graph->cannot_pause = true;
    clave_status status = arena_attempt(graph->arena, try_until_settled, &(Trial){repeat});
    if (status == CLAVE_ERROR_INTERRUPTED)
        arena_abandon(graph->arena, status);
    bool is_done = status == CLAVE_OK;
    repeat->checker->scope = scope;
    graph->cannot_pause = cannot_pause;
    graph->depth = depth;
    graph->place = place;
    if (!is_done)
        restore_names(repeat, names);
    return is_done;
}
