/* A source as its compiler sees it, which no driver will show: with its macros replaced, and
 * without the branches that its conditions leave out. The source must have been built, since
 * mistakes in it are passed over. */
#ifndef CLAVE_USER_KERNEL_SOURCE_PREPROCESSOR_H
#define CLAVE_USER_KERNEL_SOURCE_PREPROCESSOR_H

#include "user_kernel/source/expansion.h"
#include "user_kernel/source/lexemes.h"

typedef struct Preprocessed {
    const Lexeme *lexemes; /* with no directives */
    bool is_sure;          /* nothing in it hangs on a driver's own macros, or on an unseen file */
} Preprocessed;

/* Runs under arena_attempt. */
Preprocessed preprocess(Arena *arena, const Expansion *expansion);

#endif
