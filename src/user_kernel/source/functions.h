/* The functions of a preprocessed source, and what each changes. */
#ifndef CLAVE_USER_KERNEL_SOURCE_FUNCTIONS_H
#define CLAVE_USER_KERNEL_SOURCE_FUNCTIONS_H

#include "core/hash.h"
#include "user_kernel/source/lexemes.h"

typedef struct SourceFunction SourceFunction;

struct SourceFunction {
    LIST(const Lexeme *) parameters; /* their names */
    const Lexeme *body, *end;        /* its two braces */
    Map mentions;                    /* a Mentions for each word of the body */
    SourceFunction *overload;
    bool is_visited; /* for its readers */
};

typedef struct Mentions {
    size_t count;
    size_t changes; /* those that assign to it, or might */
} Mentions;

typedef struct SourceFunctions {
    Map by_name;
    const Lexeme *rest; /* all that lies outside them, up to LEXEME_END */
} SourceFunctions;

/* These run under arena_attempt. */
SourceFunctions source_functions(Arena *arena, const Lexeme *source);
SourceFunction *source_function_named(SourceFunctions *functions, const char *name, size_t length);
Mentions source_function_mentions(SourceFunction *function, const Lexeme *word);

/* Whether =, += or the like begins here. */
bool lexeme_begins_assignment(const Lexeme *at);

/* Whether an & stands before it, whatever brackets open in between. */
bool lexeme_may_be_addressed(const Lexeme *word);

#endif
