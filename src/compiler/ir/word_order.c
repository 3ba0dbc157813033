#include "compiler/ir/word_order.h"

#include "core/bits.h"
#include "core/error.h"
#include "core/integer.h"
#include "core/radix.h"
#include "core/system.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_KEYED_START = 128, WORDS_AHEAD = 16, POINTERS_AHEAD = 32 };
enum { MAX_BUCKETS = 16, MIN_WORDS_FOR_A_BUCKET = 1 << 13, SAMPLES_FOR_A_BUCKET = 64 };
enum { IS_MISSING = MAX_BUCKETS };

/* Fewer spellings than a number has for it, since "none" or "-" may well be a word. */
bool word_means_missing(const char *word)
{
    static const char *const spellings[] = {"",    "NA",  "N/A",  "n/a",  "#N/A", "<NA>",
                                            "NaN", "nan", "null", "NULL", "\\N"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (*word == *spellings[i] && strcmp(word, spellings[i]) == 0)
            return true;
    }
    return false;
}

Entry entry_for(const Categories *categories, const char *word)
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
        !entry.is_date &&
        (among_dates || (categories->is_literal ? !*word : word_means_missing(word)));
    return entry;
}

int compare_values(const Entry *a, const Entry *b)
{
    if (a->real != b->real)
        return a->real < b->real ? -1 : 1;
    bool a_is_infinite = strchr(a->word, 'i'), b_is_infinite = strchr(b->word, 'i');
    if (a_is_infinite || b_is_infinite)
        return (a_is_infinite - b_is_infinite) * (a->real < 0 ? -1 : 1);
    return numeral_compare(a->word, b->word);
}

int compare_meanings(const Entry *a, const Entry *b)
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

/* ---- Sorting one bucket ---------------------------------------------------------------------- */

/* A range of the order, which one thread sorts. */
typedef struct Bucket {
    Entry least;
    uint64_t least_key;
    size_t start, count;             /* among the items */
    size_t distinct, present, bytes; /* of its words */
    size_t first_code;
    char *text;
    bool lacks_memory;
} Bucket;

typedef struct Sorting {
    Categories *categories;
    const char *const *words;
    size_t count, bucket_count;
    /* For each word: */
    uint64_t *keys;
    uint8_t *owners; /* its bucket, and IS_MISSING */
    Instant *instants;
    int32_t *codes;
    /* In order: */
    Keyed *items, *spare;
    Instant *sorted_instants;
    size_t places[MAX_BUCKETS][MAX_BUCKETS]; /* of each share of the words, in each bucket */
    Bucket buckets[MAX_BUCKETS];
} Sorting;

static bool sort_by_comparing(const Sorting *sorting, Keyed *items, size_t count)
{
    const char *const *words = sorting->words;
    size_t alike = 1;
    while (alike < count && strcmp(words[items[alike].index], words[items->index]) == 0)
        alike++;
    if (alike >= count)
        return true;
    Entry *entries = malloc(count * sizeof *entries);
    if (!entries)
        return false;
    for (size_t i = 0; i < count; i++) {
        entries[i] = entry_for(sorting->categories, words[items[i].index]);
        entries[i].index = items[i].index;
    }
    qsort(entries, count, sizeof *entries, compare_entries);
    for (size_t i = 0; i < count; i++)
        items[i].index = entries[i].index;
    free(entries);
    return true;
}

/* Plain words that agree so far get their next bytes as keys. False if memory is short. */
static bool sort_items(const Sorting *sorting, Keyed *items, size_t count, size_t done)
{
    bool are_plain = sorting->categories->origin && sorting->categories->not_a_date, is_done = true;
    radix_sort(items, sorting->spare + (items - sorting->items), count);
    for (Keyed *first = items, *end = items; first < items + count; first = end) {
        uint64_t key = first->key;
        while (end < items + count && end->key == key)
            end++;
        if (end - first == 1 || (are_plain && key % 256 == 0))
            continue;
        if (!are_plain || key == UINT64_MAX || done >= LONGEST_KEYED_START) {
            is_done &= sort_by_comparing(sorting, first, (size_t)(end - first));
            continue;
        }
        for (Keyed *item = first; item < end; item++)
            item->key = first_bytes(sorting->words[item->index] + done);
        is_done &= sort_items(sorting, first, (size_t)(end - first), done + sizeof key);
    }
    return is_done;
}

static const char *word_at(const Sorting *sorting, const Keyed *item, const Keyed *end)
{
    if (end - item > POINTERS_AHEAD) {
        prefetch_line(&sorting->words[item[POINTERS_AHEAD].index]);
        prefetch_line(sorting->words[item[WORDS_AHEAD].index]);
    }
    return sorting->words[item->index];
}

/* Leaves as each item's key the bytes of its word, or 0 if that repeats the one before. */
static void sort_bucket(void *state, size_t index)
{
    Sorting *sorting = state;
    Bucket bucket = sorting->buckets[index];
    Keyed *items = sorting->items + bucket.start, *end = items + bucket.count;
    bucket.lacks_memory = !sort_items(sorting, items, bucket.count, sizeof items->key);
    const char *before = NULL;
    for (Keyed *item = items; item < end; item++) {
        const char *word = word_at(sorting, item, end);
        bool is_new = !before || strcmp(word, before) != 0;
        bucket.distinct += is_new;
        bucket.present += is_new && !(sorting->owners[item->index] & IS_MISSING);
        bucket.bytes += item->key = is_new ? strlen(word) + 1 : 0;
        before = word;
    }
    sorting->buckets[index] = bucket;
}

static void copy_bucket(void *state, size_t index)
{
    const Sorting *sorting = state;
    Bucket bucket = sorting->buckets[index];
    const Keyed *items = sorting->items + bucket.start, *end = items + bucket.count;
    size_t next = bucket.first_code;
    for (const Keyed *item = items; item < end; item++) {
        if (item->key) {
            if (sorting->instants)
                sorting->sorted_instants[next] = sorting->instants[item->index];
            sorting->categories->words[next++] =
                memcpy(bucket.text, word_at(sorting, item, end), item->key);
            bucket.text += item->key;
        }
        if (sorting->codes)
            sorting->codes[item->index] = (int32_t)next - 1;
    }
}

/* ---- Dealing the words into buckets ---------------------------------------------------------- */

static size_t first_of_share(const Sorting *sorting, size_t share, size_t shares)
{
    return (size_t)share_start((int64_t)sorting->count, (int64_t)share, (int64_t)shares);
}

static void choose_splitters(Sorting *sorting, Arena *scratch)
{
    size_t count = sorting->bucket_count > 1 ? sorting->bucket_count * SAMPLES_FOR_A_BUCKET : 0;
    Entry *samples = ARENA_NEW(scratch, Entry, count);
    for (size_t i = 0; i < count; i++)
        samples[i] =
            entry_for(sorting->categories, sorting->words[first_of_share(sorting, i, count)]);
    qsort(samples, count, sizeof *samples, compare_entries);
    for (size_t i = 1; i < sorting->bucket_count; i++) {
        const Entry *least = &samples[i * SAMPLES_FOR_A_BUCKET];
        sorting->buckets[i] = (Bucket){*least, key_of(least)};
    }
}

static size_t bucket_of(const Sorting *sorting, const Entry *entry, uint64_t key)
{
    size_t low = 0, high = 0;
    for (size_t i = 1; i < sorting->bucket_count; i++) {
        low += sorting->buckets[i].least_key < key;
        high += sorting->buckets[i].least_key <= key;
    }
    while (low < high) {
        size_t middle = (low + high + 1) / 2;
        if (compare_entries(&sorting->buckets[middle].least, entry) <= 0)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

static void classify_share(void *state, size_t share)
{
    Sorting *sorting = state;
    size_t counts[MAX_BUCKETS] = {0},
           end = first_of_share(sorting, share + 1, sorting->bucket_count);
    for (size_t i = first_of_share(sorting, share, sorting->bucket_count); i < end; i++) {
        Entry entry = entry_for(sorting->categories, sorting->words[i]);
        if (sorting->instants)
            sorting->instants[i] = entry.instant;
        size_t bucket = bucket_of(sorting, &entry, sorting->keys[i] = key_of(&entry));
        sorting->owners[i] = (uint8_t)(bucket | (entry.is_missing ? IS_MISSING : 0));
        counts[bucket]++;
    }
    memcpy(sorting->places[share], counts, sizeof counts);
}

static void counts_to_places(Sorting *sorting)
{
    for (size_t bucket = 0, next = 0; bucket < sorting->bucket_count; bucket++) {
        sorting->buckets[bucket].start = next;
        for (size_t share = 0; share < sorting->bucket_count; share++) {
            size_t count = sorting->places[share][bucket];
            sorting->places[share][bucket] = next;
            sorting->buckets[bucket].count += count;
            next += count;
        }
    }
}

static void deal_share(void *state, size_t share)
{
    const Sorting *sorting = state;
    size_t places[MAX_BUCKETS], end = first_of_share(sorting, share + 1, sorting->bucket_count);
    memcpy(places, sorting->places[share], sizeof places);
    for (size_t i = first_of_share(sorting, share, sorting->bucket_count); i < end; i++)
        sorting->items[places[sorting->owners[i] % MAX_BUCKETS]++] = (Keyed){sorting->keys[i], i};
}

void words_sort(Arena *arena, Arena *scratch, const Vocabulary *vocabulary, Categories *categories,
                int32_t *codes)
{
    size_t count = vocabulary->count;
    size_t threads = system_threads_for(count, MIN_WORDS_FOR_A_BUCKET, MAX_BUCKETS);
    Sorting sorting = {categories,
                       vocabulary->words,
                       count,
                       threads,
                       .owners = ARENA_NEW(scratch, uint8_t, count),
                       .items = arena_reserve(scratch, count, sizeof(Keyed)),
                       .spare = arena_reserve(scratch, count, sizeof(Keyed))};
    sorting.keys = (uint64_t *)sorting.spare;
    sorting.codes = codes;
    if (!categories->not_a_date) {
        sorting.instants = ARENA_NEW(scratch, Instant, count);
        categories->instants = sorting.sorted_instants = ARENA_NEW(arena, Instant, count);
    }
    choose_splitters(&sorting, scratch);
    system_run_parallel(threads, classify_share, &sorting);
    counts_to_places(&sorting);
    system_run_parallel(threads, deal_share, &sorting);
    system_run_parallel(threads, sort_bucket, &sorting);
    for (Bucket *bucket = sorting.buckets; bucket < sorting.buckets + threads; bucket++) {
        if (bucket->lacks_memory)
            arena_abandon(arena, FAIL_NO_MEMORY());
        bucket->first_code = categories->count;
        bucket->text = arena_reserve(arena, bucket->bytes, 1);
        categories->count += bucket->distinct;
        categories->present_count += bucket->present;
    }
    categories->words = arena_reserve(arena, categories->count, sizeof *categories->words);
    system_run_parallel(threads, copy_bucket, &sorting);
}
