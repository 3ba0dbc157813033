/* The order of a categorical's words, and a sample sort that puts them in it. */
#ifndef CLAVE_COMPILER_IR_WORD_ORDER_H
#define CLAVE_COMPILER_IR_WORD_ORDER_H

#include "compiler/ir/categories.h"

/* What a word is ordered by. */
typedef struct Entry {
    const char *word;
    union {
        Instant instant; /* of a date */
        double real;     /* of a numeral */
    };
    size_t index;
    bool is_missing, is_numeral, is_date;
} Entry;

bool word_means_missing(const char *word);
Entry entry_for(const Categories *categories, const char *word);
/* Of two numerals. */
int compare_values(const Entry *a, const Entry *b);
/* Two spellings of one instant, or of one number, are equal. */
int compare_meanings(const Entry *a, const Entry *b);

/* Gives the categories, whose kind is settled, copies of the distinct words in order, with their
 * counts and instants. `codes` may be NULL. */
void words_sort(Arena *arena, Arena *scratch, const Vocabulary *vocabulary, Categories *categories,
                int32_t *codes);

#endif
