#include "jit/c/tokens.h"

#include "core/error.h"

#include <string.h>

static const struct {
    const char *text;
    Word word;
} spellings[] = {
    {"##", WORD_PASTE},
    {"...", WORD_ELLIPSIS},
    {"->", WORD_ARROW},
    {"++", WORD_INCREMENT},
    {"--", WORD_DECREMENT},
    {"<<", WORD_SHIFT_LEFT},
    {">>", WORD_SHIFT_RIGHT},
    {"<=", WORD_AT_MOST},
    {">=", WORD_AT_LEAST},
    {"==", WORD_EQUAL},
    {"!=", WORD_UNEQUAL},
    {"&&", WORD_AND},
    {"||", WORD_OR},
    {"if", WORD_IF},
    {"else", WORD_ELSE},
    {"for", WORD_FOR},
    {"while", WORD_WHILE},
    {"do", WORD_DO},
    {"switch", WORD_SWITCH},
    {"case", WORD_CASE},
    {"default", WORD_DEFAULT},
    {"break", WORD_BREAK},
    {"continue", WORD_CONTINUE},
    {"return", WORD_RETURN},
    {"sizeof", WORD_SIZEOF},
    {"typedef", WORD_TYPEDEF},
    {"kernel", WORD_KERNEL},
    {"const", WORD_CONST},
    {"constant", WORD_CONSTANT},
    {"static", WORD_QUALIFIER},
    {"inline", WORD_QUALIFIER},
    {"global", WORD_QUALIFIER},
    {"local", WORD_LOCAL},
    {"private", WORD_QUALIFIER},
    {"restrict", WORD_QUALIFIER},
    {"volatile", WORD_QUALIFIER},
    {"struct", WORD_STRUCT},
    {"__attribute__", WORD_ATTRIBUTE},
    {"union", WORD_UNION},
    {"enum", WORD_ENUM},
    {"__typeof__", WORD_TYPEOF},
};

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static bool is_letter(char character)
{
    return ((character | 32) >= 'a' && (character | 32) <= 'z') || character == '_';
}

static bool starts_number(const char *text)
{
    return is_digit(text[0]) || (text[0] == '.' && is_digit(text[1]));
}

static int word_of(const char *text)
{
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (*text == *spellings[i].text && strcmp(text, spellings[i].text) == 0)
            return (int)spellings[i].word;
    }
    if (starts_number(text))
        return WORD_NUMBER;
    if (is_letter(*text) || *text == '"')
        return *text == '"' ? WORD_STRING : WORD_NAME;
    return *text && text[1] ? WORD_UPDATE : *text & 127;
}

Name *name_of(Names *names, const char *text, size_t length)
{
    void **place = map_place(names, text, length);
    if (*place)
        return *place;
    Name *name = *place = ARENA_NEW(names->arena, Name, 1);
    name->text = arena_string(names->arena, text, length);
    name->word = word_of(name->text);
    if (name->word == WORD_UPDATE)
        name->updates = name_of(names, text, length - 1)->word;
    return name;
}

static const char *token_end(const char *text)
{
    const char *end = text + 1;
    bool is_number = starts_number(text);
    if (is_number || is_letter(*text)) {
        while (is_letter(*end) || is_digit(*end) ||
               (is_number &&
                (*end == '.' || ((*end == '+' || *end == '-') && strchr("eEpP", end[-1])))))
            end++;
        return end;
    }
    if (*text == '"') {
        end += strcspn(end, "\"\n");
        return end + (*end == '"');
    }
    if (strncmp(text, "...", 3) == 0)
        return text + 3;
    if (*end == *text && strchr("#+-<>&|", *text))
        return end + 1 + ((*text == '<' || *text == '>') && end[1] == '=');
    return end + ((*end == '=' && strchr("+-*/%<>=!&|^", *text)) || (*text == '-' && *end == '>'));
}

/* Passes white space and comments, and notes them in the token that follows. */
static const char *skip_space(const char *text, Token *next)
{
    for (;; next->is_spaced = true) {
        if (*text == ' ' || *text == '\t' || *text == '\r') {
            text++;
        } else if (*text == '\n' || (*text == '\\' && text[1] == '\n')) {
            next->starts_line |= *text == '\n';
            next->line++;
            text += *text == '\n' ? 1 : 2;
        } else if (*text == '/' && text[1] == '/') {
            text += strcspn(text, "\n");
        } else if (*text == '/' && text[1] == '*') {
            for (text += 2; *text && (text[0] != '*' || text[1] != '/'); text++)
                next->line += *text == '\n';
            text += *text ? 2 : 0;
        } else {
            return text;
        }
    }
}

void tokens_read(Names *names, const char *text, Tokens *tokens)
{
    Token token = {.line = 1, .starts_line = true};
    while (*(text = skip_space(text, &token))) {
        const char *end = token_end(text);
        token.name = name_of(names, text, (size_t)(end - text));
        token.word = (uint8_t)token.name->word;
        LIST_PUSH(names->arena, *tokens, token);
        token = (Token){.line = token.line};
        text = end;
    }
}

void token_fail(Arena *arena, const Token *token, const char *problem)
{
    arena_abandon(arena, FAIL(CLAVE_ERROR_DEVICE,
                              "Clave could not compile a kernel of its own, which is a fault: %s, "
                              "at '%s' in line %u",
                              problem, token->name ? token->name->text : "", token->line));
}
