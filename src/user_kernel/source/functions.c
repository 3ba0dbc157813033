#include "user_kernel/source/functions.h"

bool lexeme_begins_assignment(const Lexeme *at)
{
    if (lexeme_is(at, "="))
        return !lexeme_is(at + 1, "=");
    if (lexeme_is_mark(at, "<>"))
        return *at[1].start == *at->start && lexeme_is(at + 2, "=");
    return lexeme_is_mark(at, "+-*/%&|^") && lexeme_is(at + 1, "=");
}

static bool is_doubled(const Lexeme *at, const char *marks)
{
    return lexeme_is_mark(at, marks) && *at[1].start == *at->start;
}

static const Lexeme *before_brackets(const Lexeme *word)
{
    while (lexeme_is(--word, "("))
        continue;
    return word;
}

bool lexeme_may_be_addressed(const Lexeme *word)
{
    const Lexeme *before = before_brackets(word);
    return lexeme_is(before, "&") && !is_doubled(before - 1, "&");
}

static bool may_change(const Lexeme *word)
{
    const Lexeme *after = word + 1;
    while (lexeme_is(after, ")"))
        after++;
    return lexeme_begins_assignment(after) || is_doubled(after, "+-") ||
           is_doubled(before_brackets(word) - 1, "+-") || lexeme_may_be_addressed(word);
}

static Mentions *mentions_place(SourceFunction *function, const Lexeme *word)
{
    void **place = map_place(&function->mentions, word->start, word->length);
    if (!*place)
        *place = ARENA_NEW(function->mentions.arena, Mentions, 1);
    return *place;
}

Mentions source_function_mentions(SourceFunction *function, const Lexeme *word)
{
    for (const Lexeme *at = function->mentions.count ? function->end : function->body;
         at < function->end; at++) {
        if (at->kind != LEXEME_WORD)
            continue;
        Mentions *mentions = mentions_place(function, at);
        mentions->count++;
        mentions->changes += may_change(at);
    }
    return *mentions_place(function, word);
}

static const Lexeme *after_brackets(const Lexeme *opening)
{
    const Lexeme *closing = lexeme_closing(opening);
    return closing + (closing->kind != LEXEME_END);
}

/* A parameter's name is its last word outside brackets. */
static void find_parameters(Arena *arena, SourceFunction *function, const Lexeme *opening)
{
    const Lexeme *name = NULL, *closing = lexeme_closing(opening);
    for (const Lexeme *at = opening + 1; at <= closing;) {
        if (at->kind == LEXEME_WORD && !lexeme_is_among(at, "void __attribute__"))
            name = at;
        if (name && (at == closing || lexeme_is(at, ",")))
            LIST_PUSH(arena, function->parameters, name);
        at = lexeme_is_mark(at, "([") ? after_brackets(at) : at + 1;
    }
}

/* NULL unless `name(...) {...}` begins here. */
static SourceFunction *function_at(Arena *arena, const Lexeme *name)
{
    if (name->kind != LEXEME_WORD || !lexeme_is(name + 1, "(") || lexeme_is(name, "__attribute__"))
        return NULL;
    const Lexeme *body = after_brackets(name + 1);
    while (lexeme_is(body, "__attribute__"))
        body = after_brackets(body + 1);
    if (!lexeme_is(body, "{") || lexeme_closing(body)->kind == LEXEME_END)
        return NULL;
    SourceFunction *function = ARENA_NEW(arena, SourceFunction, 1);
    *function = (SourceFunction){.body = body, lexeme_closing(body), {arena}};
    find_parameters(arena, function, name + 1);
    return function;
}

SourceFunctions source_functions(Arena *arena, const Lexeme *source)
{
    SourceFunctions functions = {{arena}};
    Lexemes rest = {0};
    for (const Lexeme *at = source; !functions.rest; at++) {
        SourceFunction *function = function_at(arena, at);
        if (function) {
            void **place = map_place(&functions.by_name, at->start, at->length);
            function->overload = *place;
            *place = function;
            at = function->end;
            continue;
        }
        LIST_PUSH(arena, rest, *at);
        if (at->kind == LEXEME_END)
            functions.rest = rest.items;
    }
    return functions;
}

SourceFunction *source_function_named(SourceFunctions *functions, const char *name, size_t length)
{
    return *map_place(&functions->by_name, name, length);
}
