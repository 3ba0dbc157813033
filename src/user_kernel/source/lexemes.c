#include "user_kernel/source/lexemes.h"

#include <string.h>

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

size_t word_length(const char *text)
{
    size_t length = 0;
    while (is_digit(text[length]) || text[length] == '_' || text[length] == '$' ||
           ((text[length] | 0x20) >= 'a' && (text[length] | 0x20) <= 'z'))
        length++;
    return length;
}

static size_t splice_length(const char *text)
{
    size_t blanks = *text == '\\' ? strspn(text + 1, " \t") : 0;
    return *text == '\\' && text[1 + blanks] == '\n' ? 2 + blanks : 0;
}

/* Blanks, a comment, or a backslash that joins two lines. */
static size_t gap_length(const char *text)
{
    if (text[0] == '/' && text[1] == '*') {
        const char *end = strstr(text + 2, "*/");
        return end ? (size_t)(end + 2 - text) : strlen(text);
    }
    if (text[0] != '/' || text[1] != '/')
        return splice_length(text) + strspn(text, " \t\f\v");
    size_t length = 2;
    while (text[length] && text[length] != '\n')
        length += splice_length(text + length) ? splice_length(text + length) : 1;
    return length;
}

/* An unclosed quote ends with its line, as the apostrophes in a block under #if 0 need. */
static size_t quoted_length(const char *text)
{
    size_t length = 1;
    while (text[length] && text[length] != '\n' && text[length] != text[0])
        length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    return length + (text[length] == text[0]);
}

static Lexeme take_lexeme(const char *text, bool begins_line)
{
    if (*text == '"' || *text == '\'')
        return (Lexeme){*text == '"' ? LEXEME_STRING : LEXEME_OTHER, text, quoted_length(text)};
    if (word_length(text))
        return (Lexeme){is_digit(*text) ? LEXEME_OTHER : LEXEME_WORD, text, word_length(text)};
    if (text[0] == '#' && text[1] == '#')
        return (Lexeme){LEXEME_OTHER, text, 2};
    return (Lexeme){*text == '#' && begins_line ? LEXEME_DIRECTIVE : LEXEME_OTHER, text, 1};
}

const Lexeme *lexemes_of(Arena *arena, const char *text)
{
    Lexemes all = {0};
    size_t line = 1;
    bool begins_line = true, is_in_directive = false;
    while (*text) {
        size_t length = gap_length(text);
        if (*text == '\n') {
            length = 1;
            if (is_in_directive)
                LIST_PUSH(arena, all, (Lexeme){LEXEME_DIRECTIVE_END, text, 1, line});
            begins_line = true;
            is_in_directive = false;
        } else if (length == 0) {
            Lexeme lexeme = take_lexeme(text, begins_line);
            lexeme.line = line;
            LIST_PUSH(arena, all, lexeme);
            length = lexeme.length;
            begins_line = false;
            is_in_directive |= lexeme.kind == LEXEME_DIRECTIVE;
        }
        for (; length; length--)
            line += *text++ == '\n';
    }
    if (is_in_directive)
        LIST_PUSH(arena, all, (Lexeme){LEXEME_DIRECTIVE_END, text, 0, line});
    LIST_PUSH(arena, all, (Lexeme){LEXEME_END, text, 0, line});
    return all.items;
}

bool lexeme_is(const Lexeme *lexeme, const char *text)
{
    return strncmp(lexeme->start, text, lexeme->length) == 0 && text[lexeme->length] == '\0';
}

char *lexeme_text(Arena *arena, const Lexeme *lexeme)
{
    return arena_string(arena, lexeme->start, lexeme->length);
}

const Lexeme *lexeme_end_of_directive(const Lexeme *lexeme)
{
    while (lexeme->kind != LEXEME_DIRECTIVE_END)
        lexeme++;
    return lexeme;
}

const Lexeme *lexeme_closing(const Lexeme *opening)
{
    const Lexeme *lexeme = opening;
    for (size_t depth = 0; lexeme->kind != LEXEME_END; lexeme++) {
        if (lexeme->kind == LEXEME_DIRECTIVE)
            lexeme = lexeme_end_of_directive(lexeme);
        else if (strchr("([{", *lexeme->start))
            depth++;
        else if (strchr(")]}", *lexeme->start) && --depth == 0)
            break;
    }
    return lexeme;
}

bool lexeme_is_mark(const Lexeme *lexeme, const char *marks)
{
    return lexeme->kind == LEXEME_OTHER && lexeme->length == 1 && strchr(marks, *lexeme->start);
}

bool lexeme_begins(const Lexeme *lexeme, const char *beginning)
{
    size_t length = strlen(beginning);
    return lexeme->length >= length && strncmp(lexeme->start, beginning, length) == 0;
}

bool lexeme_is_among(const Lexeme *lexeme, const char *words)
{
    for (size_t length; (length = strcspn(words, " ")); words += length + (words[length] == ' ')) {
        if (length == lexeme->length && strncmp(lexeme->start, words, length) == 0)
            return true;
    }
    return false;
}
