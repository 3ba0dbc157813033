/* The shell's patterns. Windows's own have no [...], reach into no folder, and fit short names too,
 * so that *.tif would take a .tiff. */
#include "../host.h"

#include "core/path.h"
#include "core/windows/wide.h"

#include <stdio.h>
#include <wchar.h>

/* A pair of surrogates is one character. */
static uint32_t take_character(const wchar_t **text)
{
    uint32_t first = *(*text)++;
    return IS_SURROGATE_PAIR(first, **text) ? first << 16 | *(*text)++ : first;
}

/* Moves past one item of the pattern, other than a star. A bracket that is not closed is itself. */
static bool take_item(const wchar_t **pattern, uint32_t character)
{
    uint32_t item = take_character(pattern);
    bool is_negated = item == '[' && (**pattern == '!' || **pattern == '^'), is_listed = false;
    const wchar_t *at = *pattern + is_negated,
                  *end = item == '[' && *at ? wcschr(at + 1, ']') : NULL;
    if (!end)
        return item == '?' || item == character;
    while (at < end) {
        uint32_t low = take_character(&at), high = low;
        if (*at == '-' && at + 1 < end) {
            at++;
            high = take_character(&at);
        }
        is_listed |= low <= character && character <= high;
    }
    *pattern = end + 1;
    return is_listed != is_negated;
}

/* After a mismatch the latest star takes one more character. */
static bool fits(const wchar_t *pattern, const wchar_t *name)
{
    const wchar_t *after_star = NULL, *taken = NULL;
    if (*name == '.' && *pattern != '.')
        return false;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            taken = name;
        } else if (!*pattern || !take_item(&pattern, take_character(&name))) {
            if (!after_star)
                return false;
            take_character(&taken);
            pattern = after_star;
            name = taken;
        }
    }
    return !pattern[wcsspn(pattern, L"*")];
}

typedef struct Search {
    void (*take)(void *state, const char *path);
    void *state;
    char path[NATIVE_PATH_CAPACITY];
} Search;

/* False if the path has no room for it. */
static bool put_text(Search *search, size_t at, const char *text, size_t length)
{
    size_t room = sizeof search->path - at;
    return (size_t)snprintf(search->path + at, room, "%.*s", (int)length, text) < room;
}

static void match_rest(Search *search, size_t known, const char *rest);

/* The first `known` bytes of the path name the folder. */
static void match_in_folder(Search *search, size_t known, const wchar_t *part, const char *rest)
{
    WIN32_FIND_DATAW found;
    HANDLE listing = put_text(search, known, "*", 1)
                         ? FindFirstFileW(wide_path(search->path).text, &found)
                         : INVALID_HANDLE_VALUE;
    if (listing == INVALID_HANDLE_VALUE)
        return;
    do {
        if (wide_to_utf8(found.cFileName, search->path + known, sizeof search->path - known) &&
            fits(part, CharLowerW(found.cFileName)))
            match_rest(search, strlen(search->path), rest);
    } while (FindNextFileW(listing, &found));
    FindClose(listing);
}

static void match_rest(Search *search, size_t known, const char *rest)
{
    /* The question mark of \\?\ is no wildcard. */
    size_t start = strncmp(rest, "\\\\?\\", 4) == 0 ? 4 : 0;
    start += strcspn(rest + start, "*?[");
    bool has_wildcard = rest[start];
    while (has_wildcard && start && !strchr(PATH_SEPARATORS, rest[start - 1]))
        start--;
    size_t end = start + strcspn(rest + start, HOST_SEPARATORS);
    if (!put_text(search, known, rest, end))
        return;
    if (has_wildcard) {
        WideText part = wide_text(search->path + known + start);
        match_in_folder(search, known + start, CharLowerW(part.text), rest + end);
    } else if (GetFileAttributesW(wide_path(search->path).text) != INVALID_FILE_ATTRIBUTES) {
        search->take(search->state, search->path);
    }
}

void host_match_paths(const char *pattern, void (*take)(void *state, const char *path), void *state)
{
    match_rest(&(Search){take, state}, 0, pattern);
}
