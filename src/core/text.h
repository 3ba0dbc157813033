/* Strings that grow in an arena. */
#ifndef CLAVE_CORE_TEXT_H
#define CLAVE_CORE_TEXT_H

#include "core/arena.h"
#include "core/error.h"

#include <stdarg.h>
#include <stdbool.h>

/* Starts as {arena}. Floats never go through these formats, whose output follows the locale. */
typedef struct Text {
    Arena *arena;
    char *characters;
    size_t length, capacity;
} Text;

void text_append(Text *text, const char *characters, size_t length);
void text_add(Text *text, const char *format, ...) PRINTF_LIKE(2);
void text_add_list(Text *text, const char *format, va_list arguments);
const char *text_string(const Text *text);

const char *text_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);

/* Ignores the case of ASCII letters, whatever the locale. */
bool text_contains_any_case(const char *text, const char *part);
bool text_equals_any_case(const char *a, const char *b);

/* In a list with spaces between its words, as drivers give their extensions. */
bool text_has_word(const char *list, const char *word);

/* Finds the candidate that `wanted` most likely misspells. Starts as {wanted}. */
typedef struct Suggestion {
    const char *wanted;
    const char *best; /* NULL while nothing is close */
    size_t distance;
} Suggestion;

void suggestion_consider(Suggestion *suggestion, const char *candidate);

/* "1.5 GiB", for messages. */
typedef struct ByteCount {
    char text[32];
} ByteCount;

ByteCount byte_count(uint64_t bytes);

/* The bytes of the character at `text`, or 0 if they are not UTF-8. */
size_t text_code_point(const unsigned char *text, uint32_t *code_point);

#endif
