#include "compiler/syntax/lexer.h"

#include "core/decimal/decimal.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"

typedef struct Spelling {
    const char *text;
    TokenKind kind;
} Spelling;

/* A longer symbol comes before its prefix. */
static const Spelling symbols[] = {
    {"...", TOKEN_ELLIPSIS},
    {"**", TOKEN_TWO_STARS},
    {"//", TOKEN_TWO_SLASHES},
    {"<<", TOKEN_SHIFT_LEFT},
    {">>", TOKEN_SHIFT_RIGHT},
    {"<=", TOKEN_LESS_EQUAL},
    {">=", TOKEN_GREATER_EQUAL},
    {"==", TOKEN_EQUAL},
    {"!=", TOKEN_NOT_EQUAL},
    {"&&", TOKEN_AND},
    {"||", TOKEN_OR},
    {"(", TOKEN_OPEN_PARENTHESIS},
    {")", TOKEN_CLOSE_PARENTHESIS},
    {"[", TOKEN_OPEN_BRACKET},
    {"]", TOKEN_CLOSE_BRACKET},
    {"{", TOKEN_OPEN_BRACE},
    {"}", TOKEN_CLOSE_BRACE},
    {",", TOKEN_COMMA},
    {":", TOKEN_COLON},
    {".", TOKEN_DOT},
    {";", TOKEN_NEXT_STATEMENT},
    {"\n", TOKEN_NEXT_STATEMENT},
    {"\r", TOKEN_NEXT_STATEMENT},
    {"=", TOKEN_ASSIGN},
    {"!", TOKEN_NOT},
    {"<", TOKEN_LESS},
    {">", TOKEN_GREATER},
    {"@", TOKEN_AT},
    {"|", TOKEN_BAR},
    {"&", TOKEN_AMPERSAND},
    {"+", TOKEN_PLUS},
    {"-", TOKEN_MINUS},
    {"*", TOKEN_STAR},
    {"/", TOKEN_SLASH},
    {"%", TOKEN_PERCENT},
    {"~", TOKEN_TILDE},
    {"^", TOKEN_CARET},
};

static const Spelling keywords[] = {{"and", TOKEN_AND}, {"or", TOKEN_OR}, {"not", TOKEN_NOT}};

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

/* Letters outside ASCII count, but not what a word processor makes of spaces, dashes, quotes and
 * the signs for times and divide. */
static bool is_in_name(const char *text)
{
    if ((unsigned char)*text >= 0x80)
        return !starts_with(text, NO_BREAK_SPACE) && !starts_with(text, "\xe2\x80") &&
               !starts_with(text, "\xe2\x88\x92") && !starts_with(text, "\xc3\x97") &&
               !starts_with(text, "\xc3\xb7");
    return is_digit(*text) || *text == '_' || ((*text | 0x20) >= 'a' && (*text | 0x20) <= 'z');
}

static const char *skip_space(const Lexer *lexer, const char *text)
{
    bool skips_lines = lexer->open_brackets > 0 || lexer->needs_operand;
    for (;;) {
        if (*text == '#')
            text += strcspn(text, "\r\n");
        else if (*text == ' ' || *text == '\t' || (skips_lines && *text && strchr("\r\n", *text)))
            text++;
        else if (starts_with(text, "\\\n") || starts_with(text, NO_BREAK_SPACE))
            text += 2;
        else if (starts_with(text, "\\\r\n") || starts_with(text, BYTE_ORDER_MARK))
            text += 3;
        else
            return text;
    }
}

static unsigned digit_value(char character)
{
    if (is_digit(character))
        return (unsigned)(character - '0');
    int letter = character | 0x20;
    return letter >= 'a' && letter <= 'f' ? (unsigned)(letter - 'a' + 10) : 16;
}

static size_t read_integer(const char *text, unsigned base, Number *number)
{
    size_t length = 0;
    *number = number_integer(0);
    for (; digit_value(text[length]) < base ||
           (length && text[length] == '_' && digit_value(text[length + 1]) < base);
         length++) {
        if (text[length] == '_')
            continue;
        Number shifted = number_multiply((Number[]){*number, number_unsigned(base)});
        *number = number_add((Number[]){shifted, number_unsigned(digit_value(text[length]))});
    }
    return length;
}

static size_t read_number(const char *text, Number *number)
{
    unsigned base = starts_with(text, "0x") ? 16 : starts_with(text, "0b") ? 2 : 10;
    if (base != 10 && digit_value(text[2]) < base)
        return 2 + read_integer(text + 2, base, number);
    size_t whole = read_integer(text, 10, number);
    const char *end = text + strspn(text, "0123456789.");
    if ((*end == 'e' || *end == 'E') && end[1])
        end += 2 + strspn(end + 2, "0123456789");
    double real;
    size_t length = (size_t)(decimal_parse(text, end, &real) - text);
    if (length < whole || (length == whole && number->kind != KIND_FLOAT))
        return whole;
    *number = number_float(real);
    return length;
}

static size_t read_name(Lexer *lexer, const char *text, Token *token)
{
    size_t length = 1;
    while (is_in_name(text + length))
        length++;
    token->kind = TOKEN_NAME;
    token->text = arena_string(lexer->arena, text, length);
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        if (strcmp(token->text, keywords[i].text) == 0)
            token->kind = keywords[i].kind;
    }
    return length;
}

static bool is_quote(char character)
{
    return character == '"' || character == '\'';
}

/* A string may span lines. But a quote on a later line more likely opens another, unless what
 * follows it could follow a value. */
static bool closes(const char *opening, const char *closing)
{
    if (!*closing || !memchr(opening, '\n', (size_t)(closing - opening)))
        return *closing;
    return *opening != '`' && strchr(",;)]\r\n", closing[1 + strspn(closing + 1, " \t")]);
}

static size_t read_quoted(Lexer *lexer, const char *text, Token *token)
{
    size_t length = strcspn(text + 1, (const char[]){*text, '\0'});
    if (!closes(text, text + 1 + length))
        source_span_fail(lexer->arena, token->span, "this %c is never closed", *text);
    token->kind = *text == '`' ? TOKEN_NAME : TOKEN_STRING;
    token->text = arena_string(lexer->arena, text + 1, length);
    return length + 2;
}

/* It can hold any text, since its own quote is written twice in it. */
static size_t read_raw(Lexer *lexer, const char *text, Token *token)
{
    Text words = {lexer->arena};
    const char quote = text[1], *at = text + 2;
    for (; *at != quote || at[1] == quote; at += 1 + (*at == quote)) {
        if (!*at)
            source_span_fail(lexer->arena, token->span, "this %c is never closed", quote);
        text_append(&words, at, 1);
    }
    *token = (Token){TOKEN_STRING, token->span, text_string(&words), .is_raw = true};
    return (size_t)(at + 1 - text);
}

static bool is_arithmetic(TokenKind kind)
{
    return kind >= TOKEN_BAR && kind != TOKEN_TILDE;
}

static size_t read_symbol(Lexer *lexer, const char *text, Token *token)
{
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        if (*text != *symbols[i].text || !starts_with(text, symbols[i].text))
            continue;
        size_t length = strlen(symbols[i].text);
        bool is_compound = is_arithmetic(symbols[i].kind) && text[length] == '=';
        token->kind = is_compound ? TOKEN_ASSIGN : symbols[i].kind;
        token->compound = is_compound ? symbols[i].kind : TOKEN_END;
        return length + is_compound;
    }
    const char *remedy = *text == '?' ? "to choose between values write where(condition, a, b)"
                         : (unsigned char)*text >= 0x80
                             ? "operators and quotes are the plain ASCII ones"
                             : "a name with such characters goes in `backticks`";
    source_span_fail(lexer->arena, token->span, "unexpected character; %s", remedy);
}

static size_t read_token(Lexer *lexer, const char *text, Token *token)
{
    if (is_digit(*text) || (*text == '.' && is_digit(text[1]))) {
        token->kind = TOKEN_NUMBER;
        size_t length = read_number(text, &token->number);
        token->is_imaginary =
            (text[length] == 'j' || text[length] == 'J') && !is_in_name(text + length + 1);
        return length + token->is_imaginary;
    }
    if (*text == 'r' && is_quote(text[1]))
        return read_raw(lexer, text, token);
    if (is_in_name(text))
        return read_name(lexer, text, token);
    if (is_quote(*text) || *text == '`')
        return read_quoted(lexer, text, token);
    return read_symbol(lexer, text, token);
}

Token lexer_next(Lexer *lexer)
{
    const char *whole = lexer->source->text;
    const char *text = skip_space(lexer, whole + lexer->position);
    if (!*text)
        return (Token){.span = {lexer->source, lexer->position, lexer->position}};
    size_t start = (size_t)(text - whole);
    Token token = {.span = {lexer->source, start, start + 1}};
    lexer->position = token.span.end = start + read_token(lexer, text, &token);
    lexer->open_brackets +=
        (token.kind == TOKEN_OPEN_PARENTHESIS || token.kind == TOKEN_OPEN_BRACKET) -
        (token.kind == TOKEN_CLOSE_PARENTHESIS || token.kind == TOKEN_CLOSE_BRACKET);
    lexer->needs_operand = token.kind >= TOKEN_COMMA || token.kind == TOKEN_NEXT_STATEMENT;
    return token;
}
