#include "compiler/ir/categories.h"

#include "compiler/ir/word_order.h"
#include "core/error.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { MANY_WORDS = 1 << 16 };

bool categories_mean_no_date(const char *word)
{
    return word_means_missing(word) || !word[strspn(word, "*-.?")] || strcmp(word, "NaT") == 0 ||
           strcmp(word, "None") == 0;
}

/* Narrows the orders down to those that suit every word. */
static const char *find_other_than_date(const Vocabulary *vocabulary, DateOrders *orders)
{
    const char *const *end = vocabulary->words + vocabulary->count;
    bool reads_alike = true;
    *orders = vocabulary->orders ? vocabulary->orders : ANY_ORDER;
    for (const char *const *word = vocabulary->words; word < end; word++) {
        DateOrders own = date_orders_of(*word);
        if (!own && (vocabulary->is_literal ? !**word : categories_mean_no_date(*word)))
            continue;
        *orders &= own;
        if (!*orders)
            return *word;
        reads_alike &= strspn(*word, "0123456789") == 4;
    }
    for (const char *const *word = vocabulary->words; !reads_alike && word < end; word++) {
        if (!date_parse(*word, *orders, &(Instant){0}) && !categories_mean_no_date(*word))
            return *word;
    }
    return NULL;
}

typedef struct Making {
    Arena *arena, *scratch;
    Vocabulary vocabulary;
    int32_t *codes;
    Categories *categories;
} Making;

static void read_numerals(Arena *arena, Categories *categories)
{
    Numeral *numerals = ARENA_NEW(arena, Numeral, categories->count + 1);
    categories->numerals = numerals;
    categories->are_integers = categories->fit_i64 = true;
    for (size_t i = 0; i < categories->count; i++) {
        const Numeral *numeral = &numerals[i];
        numeral_parse(categories->words[i], &numerals[i]);
        if (i >= categories->present_count)
            continue;
        categories->are_integers &= numeral->is_integer;
        categories->fit_i64 &= numeral->is_integer && !numeral->is_huge &&
                               numeral->magnitude <= (uint64_t)INT64_MAX + numeral->is_negative;
        if (numeral->is_written_out)
            categories->largest = fmax(categories->largest, fabs(numeral->real));
    }
}

static void fill(void *state)
{
    const Making *making = state;
    Arena *arena = making->arena;
    Categories *categories = making->categories;
    making->scratch->escape = arena->escape;
    const Vocabulary *vocabulary = &making->vocabulary;
    categories->origin = arena_text(arena, vocabulary->origin);
    categories->allowed_orders = vocabulary->orders;
    categories->is_literal = vocabulary->is_literal;
    categories->not_a_date =
        vocabulary->origin
            ? arena_text(arena, find_other_than_date(vocabulary, &categories->orders))
            : "";
    words_sort(arena, making->scratch, vocabulary, categories, making->codes);
    if (!vocabulary->origin)
        read_numerals(arena, categories);
}

Categories *categories_make(Arena *arena, Vocabulary vocabulary, int32_t *codes)
{
    Making making = {arena, arena, vocabulary, .categories = ARENA_NEW(arena, Categories, 1)};
    making.codes = codes;
    fill(&making);
    return making.categories;
}

clave_status categories_create(Vocabulary vocabulary, int32_t *codes, Categories **out)
{
    static atomic_uint_fast64_t serials;
    Categories *categories = *out = calloc(1, sizeof *categories);
    if (!categories)
        return FAIL_NO_MEMORY();
    *categories = (Categories){
        .serial = ++serials, .references = 1, .arena.grows_large = vocabulary.count > MANY_WORDS};
    Arena scratch = {.grows_large = categories->arena.grows_large};
    Making making = {&categories->arena, &scratch, vocabulary, .categories = categories};
    making.codes = codes;
    clave_status status = arena_attempt(making.arena, fill, &making);
    arena_free(&scratch);
    status = status != CLAVE_OK ? status : scratch.status;
    if (status != CLAVE_OK) {
        categories_release(categories);
        *out = NULL;
    }
    return status;
}

clave_status categories_copy(const Categories *categories, Categories **out)
{
    return categories_create((Vocabulary){categories->words, categories->count, categories->origin,
                                          categories->allowed_orders, categories->is_literal},
                             NULL, out);
}

clave_status categories_share(const Categories *categories, Categories **out)
{
    if (!categories->references)
        return categories_copy(categories, out);
    *out = (Categories *)categories;
    (*out)->references++;
    return CLAVE_OK;
}

void categories_release(Categories *categories)
{
    if (!categories || --categories->references)
        return;
    arena_free(&categories->arena);
    free(categories);
}

/* How many words come before the entry, or also are equal to it. */
static int64_t count_before(const Categories *categories, const Entry *wanted, bool counts_equal)
{
    size_t low = 0, high = categories->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        Entry entry = entry_for(categories, categories->words[middle]);
        if (compare_meanings(&entry, wanted) < counts_equal)
            low = middle + 1;
        else
            high = middle;
    }
    return (int64_t)low;
}

CodeRange categories_find_value(const Categories *categories, const char *word)
{
    Entry wanted = entry_for(categories, word);
    return (CodeRange){count_before(categories, &wanted, false),
                       count_before(categories, &wanted, true)};
}

CodeRange categories_find(const Categories *categories, const char *word)
{
    CodeRange range = categories_find_value(categories, word);
    if (!categories->numerals)
        return range;
    while (range.first < range.end && strcmp(categories->words[range.first], word) < 0)
        range.first++;
    bool is_found = range.first < range.end && strcmp(categories->words[range.first], word) == 0;
    return (CodeRange){range.first, range.first + is_found};
}

bool categories_have_one_value(const Categories *categories, size_t code, size_t other)
{
    Entry a = {categories->words[code], .real = categories->numerals[code].real};
    Entry b = {categories->words[other], .real = categories->numerals[other].real};
    return compare_values(&a, &b) == 0;
}

bool categories_are_rounded(const Categories *categories, clave_type type)
{
    return type != CLAVE_I64 &&
           categories->largest >= (type == CLAVE_F32 && categories->are_integers ? 0x1p24 : 0x1p53);
}
