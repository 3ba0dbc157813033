/* Checking statements in a way that may not work out, such as a loop in one kernel. The nodes and
 * guards of a failed trial stay, so every plan of a formula comes to the same decision. */
#include "compiler/frontend/checker.h"

static Value *copy_of(Arena *arena, const Value *value)
{
    Value *copy = value ? ARENA_NEW(arena, Value, 1) : NULL;
    if (copy)
        *copy = *value;
    return copy;
}

Value **checker_save_names(Checker *checker, const NameSet *names)
{
    Value **saved = ARENA_NEW(checker->arena, Value *, names->list.count);
    for (size_t i = 0; i < names->list.count; i++)
        saved[i] =
            copy_of(checker->arena, map_find_name(&checker->scope->values, names->list.items[i]));
    return saved;
}

void checker_restore_names(Checker *checker, const NameSet *names, Value *const *saved)
{
    for (size_t i = 0; i < names->list.count; i++)
        *map_place_of_name(&checker->scope->values, names->list.items[i]) =
            copy_of(checker->arena, saved[i]);
}

void checker_give_up(Checker *checker)
{
    arena_abandon(checker->arena, CLAVE_ERROR_FORMULA);
}

bool checker_try(Checker *checker, const Uses *uses, void (*work)(void *state), void *state)
{
    /* An input that is a formula is evaluated once, so that must not be left half done. */
    for (size_t i = 0; i < uses->read.list.count; i++)
        checker_find(checker, uses->read.list.items[i], &(Value){0});
    const NameSet *names = &uses->assigned;
    Scope *scope = checker->scope;
    Builder *builder = checker->builder;
    Builder before = *builder;
    int64_t random_streams = builder->graph->random_streams;
    Value **saved = checker_save_names(checker, names);
    builder->cannot_pause = true;
    clave_status status = arena_attempt(builder->arena, work, state);
    if (status == CLAVE_ERROR_INTERRUPTED)
        arena_abandon(builder->arena, status);
    checker->scope = scope;
    builder->cannot_pause = before.cannot_pause;
    builder->depth = before.depth;
    builder->span = before.span;
    builder->round_key = before.round_key;
    if (status == CLAVE_OK)
        return true;
    builder->graph->random_streams = random_streams;
    checker_restore_names(checker, names, saved);
    return false;
}
