/* The distinct words of a text array, whose i32 elements are their places here.
 *
 * They are in order, so sorting the codes sorts the text: dates by time, other words by their
 * bytes, and last those that stand for a missing cell. They never change once they are made. */
#ifndef CLAVE_FORMULA_CATEGORIES_H
#define CLAVE_FORMULA_CATEGORIES_H

#include "base/arena.h"

#include <stdbool.h>

typedef struct Categories {
    const char **words;
    size_t count, present_count; /* the missing ones follow those present */
    const char *not_a_date;      /* one of those present, or NULL if all are dates */
    const char *origin;          /* why this is text, for errors: "'x' in ... is not a number" */
    /* NULL, or whether each word came only from the formula's own strings, and from no raw one. */
    const bool *are_quoted;
    /* For those that are shared: */
    uint64_t serial; /* unlike an address, never used again */
    size_t references;
    Arena arena;
} Categories;

/* From UTF-8 words in any order, which may repeat. Sets each one's code. */
Categories *categories_make(Arena *arena, const char *const *words, size_t count,
                            const char *origin, int32_t *codes);

/* The same with memory of their own, to be shared under a context's lock. `codes` may be NULL. */
clave_status categories_create(const char *const *words, size_t count, const char *origin,
                               int32_t *codes, Categories **out);
/* Another reference, or else a copy if they were only made in an arena. */
clave_status categories_share(const Categories *categories, Categories **out);
void categories_release(Categories *categories);

/* The codes that are equal to a word. If there are none, `first` is where it would be. */
typedef struct CodeRange {
    int64_t first, end;
} CodeRange;

CodeRange categories_find(const Categories *categories, const char *word);

#endif
