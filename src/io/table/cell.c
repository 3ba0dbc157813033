#include "io/table/cell.h"

#include "base/decimal.h"
#include "io/encoding.h"

#include <math.h>
#include <string.h>

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static bool matches_word(Cell cell, const char *const *words, bool ignores_case)
{
    cell = cell_content(cell);
    for (; *words; words++) {
        const char *at = cell.begin, *word = *words;
        for (; at < cell.end && *word; at++, word++)
            if (*word != (ignores_case && *at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at))
                break;
        if (at == cell.end && !*word)
            return true;
    }
    return false;
}

bool cell_is_one_of(Cell cell, const char *const *words)
{
    return matches_word(cell, words, false);
}

bool cell_is_one_of_any_case(Cell cell, const char *const *words)
{
    return matches_word(cell, words, true);
}

bool cell_is_live(Cell text)
{
    if (cell_size(text) < 2 || !*text.begin || !strchr("=+-@", *text.begin))
        return false;
    bool computes = *text.begin == '=';
    for (const char *at = text.begin + 1; at < text.end; at++)
        computes |= *at && strchr("(|!+*^&=", *at);
    return computes && cell_look(text) == LOOKS_TEXT;
}

size_t cell_text(Cell cell, char *out)
{
    bool was_quoted;
    cell = cell_unquote(cell, &was_quoted);
    if (cell.begin < cell.end && *cell.begin == '\'')
        cell.begin += cell_is_live((Cell){cell.begin + 1, cell.end});
    size_t length = encoding_to_utf8(cell.begin, cell.end, out), kept = 0;
    if (!was_quoted)
        return length;
    for (size_t i = 0; i < length; i++) {
        out[kept++] = out[i];
        i += out[i] == '"' && i + 1 < length && out[i + 1] == '"';
    }
    return kept;
}

/* ---- Numbers as people write them ------------------------------------------------------------ */

typedef struct Speller {
    const char *at; /* terminated */
    char *out;
} Speller;

static bool skip_any(Speller *speller, const char *const *words)
{
    for (; *words; words++)
        if (*speller->at == **words && strncmp(speller->at, *words, strlen(*words)) == 0) {
            speller->at += strlen(*words);
            return true;
        }
    return false;
}

static size_t copy_digits(Speller *speller)
{
    size_t count = 0;
    for (; is_digit(*speller->at); count++)
        *speller->out++ = *speller->at++;
    return count;
}

static bool copy_sign(Speller *speller)
{
    static const char *const minuses[] = {"-", "\u2212", "\u2013", NULL}, *const plus[] = {"+",
                                                                                           NULL};
    if (!skip_any(speller, minuses))
        return skip_any(speller, plus);
    *speller->out++ = '-';
    return true;
}

static const char *const spaces[] = {" ", "\u00A0", "\u202F", "\u2009", NULL};
static const char *const currencies[] = {"$", "€", "£", "¥", NULL};

/* Thousands follow one to three digits that do not begin with 0, in groups of exactly three. */
static size_t copy_whole_part(Speller *speller, bool has_decimal_comma)
{
    const char *const separators[] = {has_decimal_comma ? "." : ",", "'", "\u2019", NULL};
    bool begins_with_zero = *speller->at == '0';
    size_t count = copy_digits(speller);
    while (count >= 1 && count <= 3 && !begins_with_zero) {
        Speller group = *speller;
        if (!(skip_any(&group, separators) || skip_any(&group, spaces)) || copy_digits(&group) != 3)
            break;
        *speller = group;
    }
    return count;
}

/* Fortran writes D for E, but only after a point; "1D2" is more likely a label. */
static bool copy_exponent(Speller *speller, bool has_fraction)
{
    if (!*speller->at || !strchr(has_fraction ? "eEdD" : "eE", *speller->at))
        return true;
    speller->at++;
    *speller->out++ = 'e';
    copy_sign(speller);
    return copy_digits(speller) > 0;
}

static size_t respell(const char *text, bool has_decimal_comma, char *plain)
{
    Speller speller = {.at = text};
    speller.out = plain;
    bool has_sign = copy_sign(&speller);
    if (skip_any(&speller, currencies)) {
        skip_any(&speller, spaces);
        if (!has_sign)
            copy_sign(&speller);
    }
    size_t digits = copy_whole_part(&speller, has_decimal_comma);
    bool has_fraction =
        has_decimal_comma ? speller.at[0] == ',' && is_digit(speller.at[1]) : speller.at[0] == '.';
    if (has_fraction) {
        speller.at++;
        *speller.out++ = '.';
        digits += copy_digits(&speller);
    }
    if (digits == 0 || !copy_exponent(&speller, has_fraction))
        return 0;
    skip_any(&speller, spaces);
    skip_any(&speller, currencies);
    return *speller.at ? 0 : (size_t)(speller.out - plain);
}

size_t cell_respell(Cell cell, DecimalMark mark, char plain[SPELLING_CAPACITY])
{
    char text[SPELLING_CAPACITY];
    cell = cell_content(cell);
    if (cell_size(cell) >= sizeof text / UTF8_GROWTH || memchr(cell.begin, 0, cell_size(cell)))
        return 0;
    text[encoding_to_utf8(cell.begin, cell.end, text)] = '\0';
    size_t length = respell(text, mark == MARK_COMMA, plain);
    if (length == 0 || mark == MARK_POINT || mark == MARK_COMMA ||
        (mark == MARK_LIKELY_POINT && !strchr(text, ',')))
        return length;
    char other[SPELLING_CAPACITY];
    size_t other_length = respell(text, true, other);
    return other_length == 0 || other_length == length ? length : 0;
}

DecimalMark cell_mark(Cell cell)
{
    char plain[SPELLING_CAPACITY];
    bool suits_point = cell_respell(cell, MARK_POINT, plain) > 0;
    bool suits_comma = cell_respell(cell, MARK_COMMA, plain) > 0;
    return suits_point == suits_comma ? MARK_UNKNOWN : suits_point ? MARK_POINT : MARK_COMMA;
}

/* ---- Values ---------------------------------------------------------------------------------- */

static inline bool read_integer(Cell cell, int64_t *value)
{
    bool is_negative = *cell.begin == '-';
    const char *at = cell.begin + (is_negative || *cell.begin == '+');
    if (at == cell.end)
        return false;
    uint64_t magnitude = 0;
    for (; at < cell.end; at++) {
        if (!is_digit(*at) || magnitude > INT64_MAX / 10)
            return false;
        magnitude = magnitude * 10 + (uint64_t)(*at - '0');
    }
    *value = (int64_t)(is_negative ? -magnitude : magnitude);
    return magnitude <= (uint64_t)INT64_MAX + is_negative;
}

static inline CellKind read_plain(Cell cell, bool allows_point, CellValue *value)
{
    if (cell.begin == cell.end)
        return CELL_TEXT;
    if (read_integer(cell, &value->integer))
        return CELL_INTEGER;
    if (allows_point && decimal_parse(cell.begin, cell.end, &value->real) == cell.end)
        return CELL_FLOAT;
    return CELL_TEXT;
}

static bool is_missing(Cell content)
{
    /* In these cases only: "Na" is sodium. */
    static const char *const cased[] = {"NA", "na", "\\N", NULL};
    static const char *const words[] = {"nan",     "-nan",    "n/a",    "n.a.",    "<na>",
                                        "null",    "none",    "nil",    "missing", "#n/a",
                                        "#div/0!", "#value!", "#num!",  "#ref!",   "#name?",
                                        "#null!",  "\u2013",  "\u2014", "\u2026",  NULL};
    const char *at = content.begin;
    while (at < content.end && *at == *content.begin && *at && strchr("*-.?", *at))
        at++;
    return at == content.end || cell_is_one_of(content, cased) ||
           cell_is_one_of_any_case(content, words);
}

static CellKind read_word(Cell content, CellValue *value)
{
    static const char *const booleans[] = {"false", "true", NULL};
    static const char *const infinities[] = {"inf",       "+inf",      "-inf", "infinity",
                                             "+infinity", "-infinity", NULL};
    if (is_missing(content)) {
        value->real = NAN;
        return CELL_MISSING;
    }
    if (cell_is_one_of_any_case(content, booleans)) {
        value->integer = cell_size(content) == strlen("true");
        return CELL_BOOLEAN;
    }
    if (!cell_is_one_of_any_case(content, infinities))
        return CELL_TEXT;
    value->real = *content.begin == '-' ? -INFINITY : INFINITY;
    return CELL_FLOAT;
}

static CellKind read_unusual(Cell cell, DecimalMark mark, bool allows_point, CellValue *value)
{
    Cell content = cell_content(cell);
    CellKind kind = read_plain(content, allows_point, value);
    if (kind != CELL_TEXT)
        return kind;
    char plain[SPELLING_CAPACITY];
    size_t length = cell_respell(cell, mark, plain);
    return length ? read_plain((Cell){plain, plain + length}, true, value)
                  : read_word(content, value);
}

CellKind cell_read(Cell cell, DecimalMark mark, CellValue *value)
{
    bool allows_point = mark == MARK_POINT || mark == MARK_LIKELY_POINT;
    CellKind kind = read_plain(cell, allows_point, value);
    return kind != CELL_TEXT ? kind : read_unusual(cell, mark, allows_point, value);
}

CellLook cell_look(Cell cell)
{
    if (cell_is_empty(cell))
        return LOOKS_EMPTY;
    CellValue value;
    char plain[SPELLING_CAPACITY];
    CellKind kind = cell_read(cell, MARK_POINT, &value);
    if (kind == CELL_MISSING)
        return LOOKS_MISSING;
    return kind != CELL_TEXT || cell_respell(cell, MARK_COMMA, plain) ? LOOKS_NUMERIC : LOOKS_TEXT;
}
