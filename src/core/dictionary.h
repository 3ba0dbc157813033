/* Dictionary encoding: numbers the distinct strings of a column, in the order in which they come.
 */
#ifndef CLAVE_CORE_DICTIONARY_H
#define CLAVE_CORE_DICTIONARY_H

#include "core/arena.h"

/* A word is a C string, so a NUL in it is written as Java's "modified UTF-8" has it. */
#define WORD_NUL "\xC0\x80"

typedef struct DictionaryEntry DictionaryEntry;

/* A copy, with a NUL after it. */
typedef struct Bytes {
    const char *first;
    size_t length;
} Bytes;

/* Starts as {arena}. */
typedef struct Dictionary {
    Arena *arena;
    LIST(Bytes) strings;
    DictionaryEntry *entries;
    int bits; /* there are 2^bits entries */
} Dictionary;

int32_t dictionary_index(Dictionary *dictionary, const char *bytes, size_t length);
/* The same for up to a batch, and sooner where the dictionary is large. */
enum { DICTIONARY_BATCH = 64 };
void dictionary_indices(Dictionary *dictionary, const Bytes *strings, size_t count,
                        int32_t *indices);

/* Which of several dictionaries takes the string, by a hash that is not the one of their tables. */
size_t dictionary_owner(Bytes string, size_t count);

/* The string itself, unless it holds a NUL. */
const char *word_of(Arena *arena, Bytes string);
/* The way back. */
Bytes word_bytes(Arena *arena, const char *word);

/* One for each of the strings. */
const char **dictionary_words(const Dictionary *dictionary);

#endif
