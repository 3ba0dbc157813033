#include "io/table/structure/cell.h"

#include "core/decimal/decimal.h"
#include "core/error.h"

#include <float.h>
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

bool cells_are_equal(Cell a, Cell b)
{
    a = cell_content(a);
    b = cell_content(b);
    return cell_size(a) == cell_size(b) && memcmp(a.begin, b.begin, cell_size(a)) == 0;
}

bool cell_is_one_of(Cell cell, const char *const *words)
{
    return matches_word(cell, words, false);
}

bool cell_is_one_of_any_case(Cell cell, const char *const *words)
{
    return matches_word(cell, words, true);
}

static size_t prefix_size(Cell text, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (cell_size(text) >= strlen(*prefixes) &&
            memcmp(text.begin, *prefixes, strlen(*prefixes)) == 0)
            return strlen(*prefixes);
    return 0;
}

/* A spreadsheet may drop these before it looks at a cell. */
static Cell without_leading_blanks(Cell text)
{
    static const char *const blanks[] = {"\u00A0", "\u200B", "\u3000", "\uFEFF", NULL};
    for (size_t size = 1; size && text.begin < text.end; text.begin += size)
        size = (uint8_t)*text.begin <= ' ' ? 1 : prefix_size(text, blanks);
    return text;
}

/* Some take the full-width signs too. */
bool cell_is_live(Cell text)
{
    static const char *const equals[] = {"=", "\uFF1D", NULL};
    static const char *const signs[] = {"+", "-", "@", "\uFF0B", "\uFF0D", "\uFF20", NULL};
    if (text.begin == text.end || (*text.begin >= '0' && *text.begin != '=' && *text.begin != '@' &&
                                   (uint8_t)*text.begin < 0x80))
        return false;
    text = without_leading_blanks(text);
    size_t size = prefix_size(text, equals);
    if (size)
        return cell_size(text) > size;
    size = prefix_size(text, signs);
    bool computes = false;
    for (const char *at = text.begin + size; size && at < text.end; at++)
        computes |= *at && strchr("(|!+*^&=", *at);
    return computes && is_text(cell_look(text));
}

size_t cell_text(Cell cell, char *out)
{
    bool was_quoted;
    cell = cell_unquote(cell, &was_quoted);
    if (cell.begin < cell.end && *cell.begin == '\'')
        cell.begin += cell_is_live((Cell){cell.begin + 1, cell.end});
    size_t length = 0;
    for (const char *at = cell.begin; at < cell.end; at++) {
        out[length++] = *at;
        at += was_quoted && *at == '"' && at + 1 < cell.end && at[1] == '"';
    }
    return length;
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

/* U+FF01 to U+FF1F are ASCII's digits and punctuation, as East Asian keyboards type them. */
static void copy_as_half_width(Cell cell, char *text)
{
    for (const char *at = cell.begin; at < cell.end; at++) {
        bool is_wide = cell.end - at >= 3 && at[0] == '\xEF' && at[1] == '\xBC' &&
                       (uint8_t)at[2] > 0x80 && (uint8_t)at[2] < 0xA0;
        at += is_wide ? 2 : 0;
        *text++ = (char)(is_wide ? (uint8_t)*at - 0x80 + ' ' : *at);
    }
    *text = '\0';
}

size_t cell_respell(Cell cell, DecimalMark mark, char plain[SPELLING_CAPACITY])
{
    char text[SPELLING_CAPACITY];
    cell = cell_content(cell);
    if (cell_size(cell) >= sizeof text || memchr(cell.begin, 0, cell_size(cell)))
        return 0;
    copy_as_half_width(cell, text);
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

static inline bool has_leading_zero(Cell number)
{
    const char *at = number.begin + (*number.begin < '.');
    return number.end - at >= 2 && at[0] == '0' && is_digit(at[1]);
}

/* Most cells are a few digits with perhaps a point among them, and take one pass. The digits and
 * the power of ten are both exact then, so their quotient is rounded correctly. CELL_TEXT for any
 * other. */
static inline CellKind read_short(Cell cell, bool allows_point, CellValue *value)
{
    static const double powers[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
    if (cell_size(cell) == 0 || cell_size(cell) > COUNT_OF(powers) || FLT_EVAL_METHOD != 0)
        return CELL_TEXT;
    const char *first = cell.begin + (*cell.begin == '-'), *at = first;
    int64_t digits = 0;
    for (; at < cell.end && is_digit(*at); at++)
        digits = digits * 10 + (*at - '0');
    if (at == first || (*first == '0' && at - first > 1))
        return CELL_TEXT;
    if (at == cell.end) {
        value->integer = first > cell.begin ? -digits : digits;
        return CELL_INTEGER;
    }
    if (*at != '.' || !allows_point)
        return CELL_TEXT;
    const char *fraction = ++at;
    for (; at < cell.end && is_digit(*at); at++)
        digits = digits * 10 + (*at - '0');
    value->real = copysign((double)digits / powers[at - fraction], (double)(cell.begin - first));
    return at == cell.end ? CELL_FLOAT : CELL_TEXT;
}

/* With an exponent it is a measure, whose last digits nobody counts on. */
static bool is_written_out(Cell number)
{
    return !memchr(number.begin, 'e', cell_size(number)) &&
           !memchr(number.begin, 'E', cell_size(number));
}

static CellKind read_plain(Cell cell, bool allows_point, CellValue *value)
{
    if (cell.begin == cell.end)
        return CELL_TEXT;
    if (read_integer(cell, &value->integer))
        return has_leading_zero(cell) ? CELL_NUMERAL : CELL_INTEGER;
    if (!allows_point || decimal_parse(cell.begin, cell.end, &value->real) != cell.end)
        return CELL_TEXT;
    bool loses = has_leading_zero(cell) || (fabs(value->real) >= 0x1p53 && is_written_out(cell));
    return loses ? CELL_NUMERAL : CELL_FLOAT;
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
    CellKind kind = read_short(content, allows_point, value);
    kind = kind != CELL_TEXT ? kind : read_plain(content, allows_point, value);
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
    CellKind kind = read_short(cell, allows_point, value);
    kind = kind != CELL_TEXT ? kind : read_plain(cell, allows_point, value);
    return kind != CELL_TEXT ? kind : read_unusual(cell, mark, allows_point, value);
}

/* Such as "2024-01-31", "9:15", "1 Jan 2024" or "2024Q1", but not "2Theta" or "10m wind". */
static bool is_stamp(Cell content)
{
    size_t digits = 0;
    for (const char *at = content.begin; at < content.end; at++)
        digits += is_digit(*at);
    return is_digit(*content.begin) && cell_size(content) >= 4 && 2 * digits > cell_size(content);
}

bool cell_is_flagged(Cell cell)
{
    char plain[SPELLING_CAPACITY];
    cell = cell_content(cell);
    size_t size = cell_size(cell);
    cell.begin += size && (*cell.begin == '<' || *cell.begin == '>');
    while (cell.begin < cell.end && (cell.end[-1] == '*' || cell.end[-1] == '#'))
        cell.end--;
    return cell_size(cell) < size &&
           (cell_respell(cell, MARK_POINT, plain) || cell_respell(cell, MARK_COMMA, plain));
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
    if (kind != CELL_TEXT || cell_respell(cell, MARK_COMMA, plain))
        return LOOKS_NUMERIC;
    return is_stamp(cell_content(cell)) || cell_is_flagged(cell) ? LOOKS_STAMP : LOOKS_WORD;
}
