#include "compiler/ir/categories.h"

#include "core/bits.h"
#include "core/error.h"
#include "core/radix.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_KEYED_START = 128, WORDS_AHEAD = 16, POINTERS_AHEAD = 32, MANY_WORDS = 1 << 16 };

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

/* Fewer spellings than a number has for it, since "none" or "-" may well be a word. */
static bool means_missing(const char *word)
{
    static const char *const spellings[] = {"",    "NA",  "N/A",  "n/a",  "#N/A", "<NA>",
                                            "NaN", "nan", "null", "NULL", "\\N"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (*word == *spellings[i] && strcmp(word, spellings[i]) == 0)
            return true;
    }
    return false;
}

bool categories_mean_no_date(const char *word)
{
    return means_missing(word) || !word[strspn(word, "*-.?")] || strcmp(word, "NaT") == 0 ||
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

static Entry entry_for(const Categories *categories, const char *word)
{
    Entry entry = {word, .is_numeral = !categories->origin};
    if (entry.is_numeral) {
        Numeral numeral;
        entry.is_missing = !numeral_parse(word, &numeral) || isnan(numeral.real);
        entry.real = numeral.real;
        return entry;
    }
    bool among_dates = !categories->not_a_date;
    entry.is_date = among_dates && date_parse(word, categories->orders, &entry.instant);
    entry.is_missing =
        !entry.is_date && (among_dates || (categories->is_literal ? !*word : means_missing(word)));
    return entry;
}

static int compare_values(const Entry *a, const Entry *b)
{
    if (a->real != b->real)
        return a->real < b->real ? -1 : 1;
    bool a_is_infinite = strchr(a->word, 'i'), b_is_infinite = strchr(b->word, 'i');
    if (a_is_infinite || b_is_infinite)
        return (a_is_infinite - b_is_infinite) * (a->real < 0 ? -1 : 1);
    return numeral_compare(a->word, b->word);
}

/* Two spellings of one instant, or of one number, are equal. */
static int compare_meanings(const Entry *a, const Entry *b)
{
    if (a->is_missing != b->is_missing)
        return a->is_missing - b->is_missing;
    if (a->is_numeral && !a->is_missing)
        return compare_values(a, b);
    if (a->is_date)
        return instant_compare(a->instant, b->instant);
    return strcmp(a->word, b->word);
}

static int compare_entries(const void *first, const void *second)
{
    const Entry *a = first, *b = second;
    int order = compare_meanings(a, b);
    return order ? order : strcmp(a->word, b->word);
}

typedef struct Making {
    Arena *arena, *scratch;
    Vocabulary vocabulary;
    int32_t *codes;
    Categories *categories;
} Making;

/* ---- Sorting --------------------------------------------------------------------------------- */

static uint64_t first_bytes(const char *word)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes = bytes << 8 | (*word ? (uint8_t)*word++ : 0);
    return bytes;
}

/* In the order of the entries, though it may not tell them apart. */
static uint64_t key_of(const Entry *entry)
{
    const uint64_t sign = UINT64_C(1) << 63;
    if (entry->is_missing)
        return UINT64_MAX;
    if (entry->is_date)
        return (uint64_t)entry->instant.seconds ^ sign;
    if (!entry->is_numeral)
        return first_bytes(entry->word);
    uint64_t bits;
    memcpy(&bits, &(double){entry->real + 0.0}, sizeof bits);
    return bits & sign ? ~bits : bits | sign;
}

static void sort_by_comparing(const Making *making, Keyed *items, size_t count)
{
    const char *const *words = making->vocabulary.words;
    size_t alike = 1;
    while (alike < count && strcmp(words[items[alike].index], words[items->index]) == 0)
        alike++;
    if (alike == count)
        return;
    Entry *entries = ARENA_NEW(making->scratch, Entry, count);
    for (size_t i = 0; i < count; i++) {
        entries[i] = entry_for(making->categories, words[items[i].index]);
        entries[i].index = items[i].index;
    }
    qsort(entries, count, sizeof *entries, compare_entries);
    for (size_t i = 0; i < count; i++)
        items[i].index = entries[i].index;
}

/* Plain words that agree so far get their next bytes as keys. */
static void sort_words(const Making *making, Keyed *items, Keyed *spare, size_t count, size_t done)
{
    bool are_plain = making->categories->origin && making->categories->not_a_date;
    radix_sort(items, spare, count);
    for (Keyed *first = items, *end = items; first < items + count; first = end) {
        uint64_t key = first->key;
        while (end < items + count && end->key == key)
            end++;
        if (end - first == 1 || (are_plain && key % 256 == 0))
            continue;
        if (!are_plain || key == UINT64_MAX || done >= LONGEST_KEYED_START) {
            sort_by_comparing(making, first, (size_t)(end - first));
            continue;
        }
        for (Keyed *item = first; item < end; item++)
            item->key = first_bytes(making->vocabulary.words[item->index] + done);
        sort_words(making, first, spare, (size_t)(end - first), done + sizeof key);
    }
}

/* ---- Making ---------------------------------------------------------------------------------- */

static const char *copy(Arena *arena, const char *text)
{
    return text ? arena_string(arena, text, strlen(text)) : NULL;
}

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
    categories->origin = copy(arena, vocabulary->origin);
    categories->allowed_orders = vocabulary->orders;
    categories->is_literal = vocabulary->is_literal;
    categories->not_a_date =
        vocabulary->origin ? copy(arena, find_other_than_date(vocabulary, &categories->orders))
                           : "";
    categories->words = ARENA_NEW(arena, const char *, vocabulary->count);
    const char *const *words = vocabulary->words;
    size_t count = vocabulary->count, present = count;
    Keyed *items = ARENA_NEW(making->scratch, Keyed, 2 * count);
    bool are_dates = !categories->not_a_date;
    Instant *instants = ARENA_NEW(making->scratch, Instant, are_dates ? count : 0);
    Instant *in_order = are_dates ? ARENA_NEW(arena, Instant, count) : NULL;
    categories->instants = in_order;
    for (size_t i = 0; i < count; i++) {
        Entry entry = entry_for(categories, words[i]);
        if (are_dates)
            instants[i] = entry.instant;
        items[i] = (Keyed){key_of(&entry), i};
        present -= entry.is_missing;
    }
    sort_words(making, items, items + count, count, sizeof items->key);
    for (size_t i = 0; i < count; i++) {
        if (i + POINTERS_AHEAD < count) {
            prefetch_line(&words[items[i + POINTERS_AHEAD].index]);
            prefetch_line(words[items[i + WORDS_AHEAD].index]);
        }
        const char *word = words[items[i].index];
        if (i == 0 || strcmp(word, words[items[i - 1].index]) != 0) {
            if (are_dates)
                in_order[categories->count] = instants[items[i].index];
            categories->words[categories->count++] = copy(arena, word);
            categories->present_count += i < present;
        }
        if (making->codes)
            making->codes[items[i].index] = (int32_t)categories->count - 1;
    }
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
