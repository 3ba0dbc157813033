/* A hash table with linear probing, whose entries hold all of a short string. */
#include "core/dictionary.h"

#include "core/bits.h"
#include "core/hash.h"
#include "core/text.h"

#include <string.h>

enum { FIRST_BITS = 10, CACHED_BITS = 14 };

struct DictionaryEntry {
    uint64_t key;    /* the bytes, or a longer string's hash */
    uint32_t length; /* its low bits */
    int32_t number;  /* from 1; 0 if the entry is free */
};

/* Two loads that overlap take the bytes with no loop. */
static inline uint64_t key_of(const char *bytes, size_t length)
{
    const uint8_t *each = (const uint8_t *)bytes;
    uint32_t ends[2];
    if (length > sizeof ends)
        return hash_bytes(bytes, length);
    if (length < sizeof *ends)
        return length ? each[0] | each[length / 2] << 8 | each[length - 1] << 16 : 0;
    memcpy(&ends[0], bytes, sizeof *ends);
    memcpy(&ends[1], bytes + length - sizeof *ends, sizeof *ends);
    return (uint64_t)ends[1] << 32 | ends[0];
}

static inline size_t home_of(uint64_t key, int bits)
{
    key *= UINT64_C(0x9E3779B97F4A7C15);
    return (size_t)((key ^ key >> 32) * UINT64_C(0xD6E8FEB86659FD93) >> (64 - bits));
}

static void grow(Dictionary *dictionary)
{
    int bits = dictionary->bits ? dictionary->bits + 2 : FIRST_BITS;
    size_t count = (size_t)1 << bits, old_count = dictionary->bits ? count / 4 : 0;
    if (dictionary->strings.count > INT32_MAX / 4)
        arena_abandon(dictionary->arena,
                      FAIL(CLAVE_ERROR_MEMORY, "a column has over 2^29 distinct strings"));
    DictionaryEntry *entries = ARENA_NEW(dictionary->arena, DictionaryEntry, count);
    for (size_t i = 0; i < old_count; i++) {
        const DictionaryEntry *old = &dictionary->entries[i];
        size_t place = home_of(old->key, bits);
        while (old->number && entries[place].number)
            place = (place + 1) & (count - 1);
        if (old->number)
            entries[place] = *old;
    }
    dictionary->entries = entries;
    dictionary->bits = bits;
}

static inline int32_t index_of(Dictionary *dictionary, const char *bytes, size_t length,
                               uint64_t key)
{
    if (2 * dictionary->strings.count + 1 >= (size_t)1 << dictionary->bits)
        grow(dictionary);
    size_t place = home_of(key, dictionary->bits), last = ((size_t)1 << dictionary->bits) - 1;
    for (; dictionary->entries[place].number; place = (place + 1) & last) {
        const DictionaryEntry *entry = &dictionary->entries[place];
        const Bytes *known = &dictionary->strings.items[entry->number - 1];
        if (entry->key == key && entry->length == (uint32_t)length &&
            (length <= sizeof key ||
             (known->length == length && memcmp(known->first, bytes, length) == 0)))
            return entry->number - 1;
    }
    Bytes copy = {arena_string(dictionary->arena, length ? bytes : "", length), length};
    int32_t index = (int32_t)LIST_PUSH(dictionary->arena, dictionary->strings, copy);
    dictionary->entries[place] = (DictionaryEntry){key, (uint32_t)length, index + 1};
    return index;
}

int32_t dictionary_index(Dictionary *dictionary, const char *bytes, size_t length)
{
    return index_of(dictionary, bytes, length, key_of(bytes, length));
}

/* Each link from a key to its copy is asked for in a pass of its own, so that the misses overlap.
 */
static void prefetch(const Dictionary *dictionary, const Bytes *strings, const uint64_t *keys,
                     size_t count)
{
    const DictionaryEntry *homes[DICTIONARY_BATCH];
    size_t long_count = 0;
    for (size_t i = 0; i < count; i++) {
        homes[long_count] = &dictionary->entries[home_of(keys[i], dictionary->bits)];
        prefetch_line(homes[long_count]);
        prefetch_line(homes[long_count] + 1);
        long_count += strings[i].length > sizeof *keys;
    }
    for (size_t i = 0; i < long_count; i++) {
        if (homes[i]->number)
            prefetch_line(&dictionary->strings.items[homes[i]->number - 1]);
    }
    for (size_t i = 0; i < long_count; i++) {
        if (homes[i]->number)
            prefetch_line(dictionary->strings.items[homes[i]->number - 1].first);
    }
}

void dictionary_indices(Dictionary *dictionary, const Bytes *strings, size_t count,
                        int32_t *indices)
{
    uint64_t keys[DICTIONARY_BATCH];
    for (size_t i = 0; i < count; i++)
        keys[i] = key_of(strings[i].first, strings[i].length);
    if (dictionary->bits > CACHED_BITS)
        prefetch(dictionary, strings, keys, count);
    for (size_t i = 0; i < count; i++)
        indices[i] = index_of(dictionary, strings[i].first, strings[i].length, keys[i]);
}

size_t dictionary_owner(Bytes string, size_t count)
{
    return (key_of(string.first, string.length) * UINT64_C(0xA0761D6478BD642F) >> 32) * count >> 32;
}

const char *word_of(Arena *arena, Bytes string)
{
    if (strlen(string.first) == string.length)
        return string.first;
    Text word = {arena};
    for (const char *part = string.first; part <= string.first + string.length;
         part += strlen(part) + 1)
        text_add(&word, "%s%s", part > string.first ? WORD_NUL : "", part);
    return text_string(&word);
}

Bytes word_bytes(Arena *arena, const char *word)
{
    Text text = {arena};
    for (const char *nul; (nul = strstr(word, WORD_NUL)); word = nul + strlen(WORD_NUL)) {
        text_append(&text, word, (size_t)(nul - word));
        text_append(&text, "", 1);
    }
    if (text.length == 0)
        return (Bytes){word, strlen(word)};
    text_append(&text, word, strlen(word));
    return (Bytes){text_string(&text), text.length};
}

const char **dictionary_words(const Dictionary *dictionary)
{
    const char **words = ARENA_NEW(dictionary->arena, const char *, dictionary->strings.count + 1);
    for (size_t i = 0; i < dictionary->strings.count; i++)
        words[i] = word_of(dictionary->arena, dictionary->strings.items[i]);
    return words;
}
