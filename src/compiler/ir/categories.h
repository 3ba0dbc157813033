/* The distinct words of a categorical, whose i32 elements are their codes: indices into these.
 *
 * They are in order, so sorting the codes sorts the text: dates by time, numerals by value, other
 * words by their bytes, and last those that stand for a missing cell. They never change once they
 * are made. */
#ifndef CLAVE_COMPILER_IR_CATEGORIES_H
#define CLAVE_COMPILER_IR_CATEGORIES_H

#include "compiler/ir/numeral.h"
#include "core/arena.h"
#include "core/date_text.h"

#include <stdbool.h>

typedef struct Categories {
    const char **words;
    size_t count, present_count; /* the missing ones follow those present */
    const char *not_a_date;      /* one of those present, or NULL if all are dates */
    /* The orders that were allowed, and those of them in which every word is some date. */
    DateOrders allowed_orders, orders;
    const Instant *instants; /* NULL, or of each word that is present, if all are dates */
    bool is_literal;
    const char *origin; /* why this is text, for errors: "'x' in ... is not a number"; or NULL */
    /* NULL, or whether each word came only from the formula's own strings, and from no raw one. */
    const bool *are_quoted;
    /* For numerals, which stand for numbers and keep their spellings: */
    const Numeral *numerals;    /* one for each word; NULL for any other text */
    bool are_integers, fit_i64; /* all that are present */
    double largest;             /* magnitude, of those that are written out */
    /* For those that are shared: */
    uint64_t serial; /* unlike an address, never used again */
    size_t references;
    Arena arena;
} Categories;

/* What categories are made from. */
typedef struct Vocabulary {
    const char *const *words; /* in UTF-8 and in any order, and they may repeat */
    size_t count;
    const char *origin; /* NULL for numerals, which numeral_parse must take */
    DateOrders orders;  /* that dates may be in; 0 for any */
    bool is_literal;    /* from a format with types, where only "" is missing, and "NA" a word */
} Vocabulary;

/* Sets each word's code. */
Categories *categories_make(Arena *arena, Vocabulary vocabulary, int32_t *codes);

/* The same with memory of their own, to be shared under a context's lock. `codes` may be NULL. */
clave_status categories_create(Vocabulary vocabulary, int32_t *codes, Categories **out);
clave_status categories_copy(const Categories *categories, Categories **out);
/* Another reference, or else a copy if they were only made in an arena. */
clave_status categories_share(const Categories *categories, Categories **out);
void categories_release(Categories *categories);

/* They would be dates, but nothing settles whether the day or the month comes first. */
static inline bool categories_are_ambiguous(const Categories *categories)
{
    return categories->not_a_date && categories->orders;
}

/* Whether the word stands for a missing date. */
bool categories_mean_no_date(const char *word);

/* The codes that are equal to a word. If there are none, `first` is where it would be. */
typedef struct CodeRange {
    int64_t first, end;
} CodeRange;

/* Dates are equal as instants, but numerals only in their spelling. */
CodeRange categories_find(const Categories *categories, const char *word);

/* These are for numerals. */
CodeRange categories_find_value(const Categories *categories, const char *word);
bool categories_have_one_value(const Categories *categories, size_t code, size_t other);
static inline bool categories_are_i64(const Categories *categories)
{
    return categories->fit_i64 && categories->present_count == categories->count;
}

/* Whether the type would lose digits of some. */
bool categories_are_rounded(const Categories *categories, clave_type type);

#endif
