/* Checking statements in a way that may not work out, such as a loop in one kernel. The nodes and
 * guards of a failed trial stay, so every plan of a formula comes to the same decision. */
#include "compiler/frontend/checker.h"

/* A body may be tried several times, so each level of nesting can multiply the work. */
enum { MAX_TRIAL_MEBIBYTES = 512 };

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

/* Once it has failed it fails for each trial round this one, and so for the whole formula. */
static void count_memory(Builder *builder)
{
    builder->bytes_on_trial = builder->arena->bytes - builder->bytes_not_on_trial;
    if (builder->bytes_on_trial >> 20 >= MAX_TRIAL_MEBIBYTES)
        BUILDER_FAIL(builder,
                     "to plan these loops and branches is past the limit of %d MiB; nest fewer of "
                     "them, or start each name with its final type and shape",
                     MAX_TRIAL_MEBIBYTES);
}

bool checker_try(Checker *checker, const Uses *uses, void (*work)(void *state), void *state)
{
    /* An input that is a formula is evaluated once, so that must not be left half done. */
    for (size_t i = 0; i < uses->read.list.count; i++)
        checker_find(checker, uses->read.list.items[i], &(Value){0});
    const NameSet *names = &uses->assigned;
    Scope *scope = checker->scope;
    Builder *builder = checker->builder;
    if (!builder->cannot_pause)
        builder->bytes_not_on_trial = builder->arena->bytes - builder->bytes_on_trial;
    Builder before = *builder;
    int64_t random_streams = builder->graph->random_streams;
    Value **saved = checker_save_names(checker, names);
    builder->cannot_pause = true;
    clave_status status = arena_attempt(builder->arena, work, state);
    /* Another plan of this formula would not fail so, and would decide otherwise. */
    if (status == CLAVE_ERROR_INTERRUPTED || status == CLAVE_ERROR_MEMORY)
        arena_abandon(builder->arena, status);
    checker->scope = scope;
    builder->cannot_pause = before.cannot_pause;
    builder->depth = before.depth;
    builder->span = before.span;
    builder->round_key = before.round_key;
    count_memory(builder);
    if (status == CLAVE_OK)
        return true;
    if (builder->request->has_unknown_name)
        *builder->request->has_unknown_name = false;
    builder->graph->random_streams = random_streams;
    checker_restore_names(checker, names, saved);
    return false;
}
