/* A loop inside a kernel, if its body turns out to allow that.
 *
 * The body is checked on placeholders. Where it gives a name another type or shape, as the first
 * round does after `x = 0`, that round is written out, and the next one is tried. */
#include "compiler/frontend/repeat.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/complex.h"
#include "compiler/ir/builder/loop.h"

enum { MAX_ROUNDS_WRITTEN_OUT = 4 };

typedef struct Trial {
    const Repeat *repeat;
    int64_t written; /* rounds so far */
} Trial;

/* A complex value is two variables. The result stands for it in the body. */
static Node *add_variables(Builder *builder, Loop *loop, Node *initial)
{
    if (!node_is_complex(initial)) {
        size_t index = loop_add_variable(builder, loop, initial);
        return loop->variables.items[index].carried;
    }
    Node *real = add_variables(builder, loop, initial->operands[REAL]);
    return builder_complex(builder, real,
                           add_variables(builder, loop, initial->operands[IMAGINARY]));
}

/* Returns the variable after those that it has set. */
static Variable *set_next(Variable *variable, Node *next)
{
    if (node_is_complex(next))
        return set_next(set_next(variable, next->operands[REAL]), next->operands[IMAGINARY]);
    variable->next = next;
    return variable + 1;
}

static void take_outcomes(const Repeat *repeat, const Loop *loop, const NameSet *names)
{
    const Variable *variable = loop->variables.items;
    for (size_t i = 0; i < names->list.count; i++) {
        Node *outcome = variable++->outcome;
        if (node_is_complex(repeat_value(repeat, names->list.items[i])))
            outcome = builder_complex(repeat->builder, outcome, variable++->outcome);
        repeat_set_value(repeat, names->list.items[i], outcome);
    }
}

/* The carried names become the first variables. Returns whether each keeps its type and shape. */
static bool trace(const Trial *trial, Loop *loop)
{
    const Repeat *repeat = trial->repeat;
    Builder *builder = repeat->builder;
    const char *const *names = repeat->carried.list.items;
    Node **initial = ARENA_NEW(builder->arena, Node *, repeat->carried.list.count);
    for (size_t i = 0; i < repeat->carried.list.count; i++) {
        initial[i] = repeat_value(repeat, names[i]);
        repeat_set_value(repeat, names[i], add_variables(builder, loop, initial[i]));
    }
    repeat_round(repeat, builder_binary(builder, &operation_add, loop->round,
                                        builder_literal(builder, number_integer(trial->written))));
    Variable *variable = loop->variables.items;
    for (size_t i = 0; i < repeat->carried.list.count; i++) {
        Node *next = repeat_value(repeat, names[i]);
        if (!loop_values_agree(initial[i], next))
            return false;
        variable = set_next(variable, next);
    }
    return true;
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
static Node *stand_in_for(Builder *builder, const Node *node)
{
    if (node_is_complex(node))
        return builder_complex(builder, stand_in_for(builder, node->operands[REAL]),
                               stand_in_for(builder, node->operands[IMAGINARY]));
    if (node_is_number(node))
        return builder_variable(builder, node->number);
    return builder_fill(builder, builder_literal(builder, number_bool(false)), node->type,
                        &node->shape);
}

/* The other names that change become variables too, since they may be read after the loop. Adds
 * them to `names`, and returns whether all would have the right value after no more rounds. */
static bool add_other_names(const Repeat *repeat, Loop *loop, Value *const *before, NameSet *names)
{
    Builder *builder = repeat->builder;
    const bool *is_in_body = loop_followers(builder, loop);
    bool bears_no_rounds = true;
    for (size_t i = 0; i < repeat->uses.assigned.list.count; i++) {
        const char *name = repeat->uses.assigned.list.items[i];
        const Value *value = map_find_name(&repeat->checker->scope->values, name);
        if (!value || name_set_has(names, name))
            continue;
        Node *initial = before[i] && before[i]->categories == value->categories &&
                                time_type_name(before[i]->time) == time_type_name(value->time)
                            ? before[i]->node
                            : NULL;
        if (!changes(is_in_body, value)) {
            bears_no_rounds &= initial && initial == value->node;
            continue;
        }
        if (value->kind == VALUE_TUPLE || value->kind == VALUE_SLICE)
            checker_give_up(repeat->checker);
        Node *next = repeat_value(repeat, name);
        if (!initial || !loop_values_agree(initial, next)) {
            initial = stand_in_for(builder, next);
            bears_no_rounds = false;
        }
        size_t first = loop->variables.count;
        add_variables(builder, loop, initial);
        set_next(&loop->variables.items[first], next);
        name_set_add(names, name);
    }
    return bears_no_rounds;
}

static bool is_finished(const Trial *trial)
{
    return trial->written > 0 && builder_holds(trial->repeat->builder, trial->repeat->count,
                                               &operation_equal, (double)trial->written);
}

/* Returns false, with the names as they were, if another round must be written out first. */
static bool try_the_rest(const Trial *trial)
{
    const Repeat *repeat = trial->repeat;
    Builder *builder = repeat->builder;
    Value **before = checker_save_names(repeat->checker, &repeat->uses.assigned);
    Loop *loop = loop_open(builder);
    NameSet names = {{builder->arena}};
    for (size_t i = 0; i < repeat->carried.list.count; i++)
        name_set_add(&names, repeat->carried.list.items[i]);
    bool is_settled = trace(trial, loop);
    if (!is_settled || (!add_other_names(repeat, loop, before, &names) && is_finished(trial))) {
        checker_restore_names(repeat->checker, &repeat->uses.assigned, before);
        return is_finished(trial);
    }
    Node *written = builder_literal(builder, number_integer(trial->written));
    if (!loop_close(builder, loop,
                    builder_binary(builder, &operation_subtract, repeat->count, written)))
        checker_give_up(repeat->checker);
    take_outcomes(repeat, loop, &names);
    return true;
}

static void try_until_settled(void *state)
{
    Trial *trial = state;
    const Repeat *repeat = trial->repeat;
    for (; !try_the_rest(trial); trial->written++) {
        if (trial->written == MAX_ROUNDS_WRITTEN_OUT)
            checker_give_up(repeat->checker);
        repeat_round(repeat, builder_literal(repeat->builder, number_integer(trial->written)));
    }
}

/* A mistake in the body also ends the trial. The stages then find it again, and report it. */
bool repeat_in_kernel(const Repeat *repeat)
{
    return checker_try(repeat->checker, &repeat->uses, try_until_settled, &(Trial){repeat});
}
