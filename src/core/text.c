#include "core/text.h"

#include <stdio.h>
#include <string.h>

static void reserve(Text *text, size_t more)
{
    if (text->characters && text->capacity - text->length > more)
        return;
    size_t capacity = 2 * text->length + more + 16;
    char *characters = arena_allocate(text->arena, capacity, 1);
    if (text->characters)
        memcpy(characters, text->characters, text->length);
    text->characters = characters;
    text->capacity = capacity;
}

void text_append(Text *text, const char *characters, size_t length)
{
    reserve(text, length);
    memcpy(text->characters + text->length, characters, length);
    text->length += length;
    text->characters[text->length] = '\0';
}

void text_add_list(Text *text, const char *format, va_list arguments)
{
    char short_text[4096]; /* glibc counts what does not fit a character at a time */
    va_list again;
    va_copy(again, arguments);
    size_t length = (size_t)vsnprintf(short_text, sizeof short_text, format, again);
    va_end(again);
    if (length < sizeof short_text) {
        text_append(text, short_text, length);
        return;
    }
    reserve(text, length);
    vsnprintf(text->characters + text->length, length + 1, format, arguments);
    text->length += length;
}

void text_add(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_add_list(text, format, arguments);
    va_end(arguments);
}

const char *text_string(const Text *text)
{
    return text->characters ? text->characters : "";
}

const char *text_format(Arena *arena, const char *format, ...)
{
    Text text = {.arena = arena};
    va_list arguments;
    va_start(arguments, format);
    text_add_list(&text, format, arguments);
    va_end(arguments);
    return text_string(&text);
}

static int lower_case(char character)
{
    return character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character;
}

bool text_equals_any_case(const char *a, const char *b)
{
    return strlen(a) == strlen(b) && text_contains_any_case(a, b);
}

bool text_has_word(const char *list, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = list; (at = strstr(at, word)); at += length) {
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    }
    return false;
}

bool text_contains_any_case(const char *text, const char *part)
{
    for (;; text++) {
        size_t matched = 0;
        while (part[matched] && lower_case(text[matched]) == lower_case(part[matched]))
            matched++;
        if (!part[matched])
            return true;
        if (!*text)
            return false;
    }
}

enum { LONGEST_COMPARED = 64 };

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, replacements and swaps of neighbours. Case is free. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t rows[3][LONGEST_COMPARED + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            row[j] = smaller(smaller(above[j], row[j - 1]) + 1,
                             above[j - 1] + (lower_case(a[i - 1]) != lower_case(b[j - 1])));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = smaller(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

void suggestion_consider(Suggestion *suggestion, const char *candidate)
{
    size_t wanted_length = strlen(suggestion->wanted), length = strlen(candidate);
    if (wanted_length > LONGEST_COMPARED || length > LONGEST_COMPARED)
        return;
    size_t tolerance = wanted_length / 3;
    size_t distance = edit_distance(suggestion->wanted, wanted_length, candidate, length);
    if (distance > tolerance && wanted_length >= 4 &&
        text_contains_any_case(candidate, suggestion->wanted))
        distance = tolerance;
    if (distance <= tolerance && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

ByteCount byte_count(uint64_t bytes)
{
    static const char *const units[] = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    ByteCount count;
    if (bytes < 1024) {
        snprintf(count.text, sizeof count.text, "%u bytes", (unsigned)bytes);
        return count;
    }
    size_t unit = 0;
    double amount = (double)bytes / 1024;
    for (; amount >= 1024; unit++)
        amount /= 1024;
    unsigned tenths = (unsigned)(amount * 10 + 0.5);
    snprintf(count.text, sizeof count.text, "%u.%u %s", tenths / 10, tenths % 10, units[unit]);
    return count;
}

size_t text_code_point(const unsigned char *text, uint32_t *code_point)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    *code_point = text[0];
    if (text[0] < 0x80)
        return 1;
    if (text[0] < 0xc0 || text[0] >= 0xf8)
        return 0;
    size_t length = text[0] < 0xe0 ? 2 : text[0] < 0xf0 ? 3 : 4;
    *code_point &= 0x7fu >> length;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        *code_point = *code_point << 6 | (text[i] & 0x3f);
    }
    bool is_surrogate = *code_point >= 0xd800 && *code_point <= 0xdfff;
    return *code_point < least[length] || *code_point > 0x10ffff || is_surrogate ? 0 : length;
}
