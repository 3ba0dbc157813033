#include "formula/categories.h"

#include "base/date.h"
#include "base/error.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* What a word is ordered by. */
typedef struct Entry {
    const char *word;
    bool is_missing;
    Instant instant; /* zero unless the words are dates */
    size_t index;
} Entry;

/* Fewer spellings than a number has for it, since "none" or "-" may well be a word. */
static bool means_missing(const char *word, bool among_dates)
{
    static const char *const spellings[] = {"",    "NA",  "N/A",  "n/a",  "#N/A", "<NA>",
                                            "NaN", "nan", "null", "NULL", "\\N"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (*word == *spellings[i] && strcmp(word, spellings[i]) == 0)
            return true;
    }
    return among_dates &&
           (!word[strspn(word, "*-.?")] || strcmp(word, "NaT") == 0 || strcmp(word, "None") == 0);
}

static const char *find_other_than_date(const char *const *words, size_t count)
{
    Instant instant;
    for (size_t i = 0; i < count; i++) {
        if (!date_parse(words[i], &instant) && !means_missing(words[i], true))
            return words[i];
    }
    return NULL;
}

static Entry entry_for(const char *word, bool among_dates)
{
    Entry entry = {word};
    bool is_date = among_dates && date_parse(word, &entry.instant);
    entry.is_missing = !is_date && (among_dates || means_missing(word, false));
    entry.instant = is_date ? entry.instant : (Instant){0};
    return entry;
}

/* Two spellings of one instant are equal. */
static int compare_meanings(const Entry *a, const Entry *b)
{
    if (a->is_missing != b->is_missing)
        return a->is_missing - b->is_missing;
    return a->instant.seconds ? instant_compare(a->instant, b->instant) : strcmp(a->word, b->word);
}

static int compare_entries(const void *first, const void *second)
{
    const Entry *a = first, *b = second;
    int order = compare_meanings(a, b);
    return order ? order : strcmp(a->word, b->word);
}

typedef struct Making {
    Arena *arena, *scratch;
    const char *const *words;
    size_t count;
    const char *origin;
    int32_t *codes;
    Categories *categories;
} Making;

static const char *copy(Arena *arena, const char *text)
{
    return text ? arena_string(arena, text, strlen(text)) : NULL;
}

static void fill(void *state)
{
    const Making *making = state;
    Arena *arena = making->arena;
    Categories *categories = making->categories;
    making->scratch->escape = arena->escape;
    categories->origin = copy(arena, making->origin);
    categories->not_a_date = copy(arena, find_other_than_date(making->words, making->count));
    categories->words = ARENA_NEW(arena, const char *, making->count);
    Entry *entries = ARENA_NEW(making->scratch, Entry, making->count);
    for (size_t i = 0; i < making->count; i++) {
        entries[i] = entry_for(making->words[i], !categories->not_a_date);
        entries[i].index = i;
    }
    qsort(entries, making->count, sizeof *entries, compare_entries);
    for (const Entry *entry = entries; entry < entries + making->count; entry++) {
        if (entry == entries || strcmp(entry->word, entry[-1].word) != 0) {
            categories->words[categories->count++] = copy(arena, entry->word);
            categories->present_count += !entry->is_missing;
        }
        if (making->codes)
            making->codes[entry->index] = (int32_t)categories->count - 1;
    }
}

Categories *categories_make(Arena *arena, const char *const *words, size_t count,
                            const char *origin, int32_t *codes)
{
    Making making = {arena, arena,  words,
                     count, origin, .categories = ARENA_NEW(arena, Categories, 1)};
    making.codes = codes;
    fill(&making);
    return making.categories;
}

clave_status categories_create(const char *const *words, size_t count, const char *origin,
                               int32_t *codes, Categories **out)
{
    static atomic_uint_fast64_t serials;
    Categories *categories = *out = calloc(1, sizeof *categories);
    if (!categories)
        return FAIL_NO_MEMORY();
    *categories = (Categories){.serial = ++serials, .references = 1};
    Arena scratch = {0};
    Making making = {&categories->arena, &scratch, words, count, origin, .categories = categories};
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

clave_status categories_share(const Categories *categories, Categories **out)
{
    if (!categories->references)
        return categories_create(categories->words, categories->count, categories->origin, NULL,
                                 out);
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
        Entry entry = entry_for(categories->words[middle], !categories->not_a_date);
        if (compare_meanings(&entry, wanted) < counts_equal)
            low = middle + 1;
        else
            high = middle;
    }
    return (int64_t)low;
}

CodeRange categories_find(const Categories *categories, const char *word)
{
    Entry wanted = entry_for(word, !categories->not_a_date);
    return (CodeRange){count_before(categories, &wanted, false),
                       count_before(categories, &wanted, true)};
}
