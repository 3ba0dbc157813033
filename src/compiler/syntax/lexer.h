/* From text to tokens. */
#ifndef CLAVE_COMPILER_SYNTAX_LEXER_H
#define CLAVE_COMPILER_SYNTAX_LEXER_H

#include "compiler/ir/number.h"
#include "compiler/ir/source_span.h"

typedef enum TokenKind {
    TOKEN_END,
    TOKEN_NEXT_STATEMENT,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_NAME,
    TOKEN_OPEN_PARENTHESIS,
    TOKEN_CLOSE_PARENTHESIS,
    TOKEN_OPEN_BRACKET,
    TOKEN_CLOSE_BRACKET,
    TOKEN_CLOSE_BRACE,
    TOKEN_COMMA,
    TOKEN_OPEN_BRACE,
    TOKEN_COLON,
    TOKEN_DOT,
    TOKEN_ELLIPSIS,
    TOKEN_ASSIGN,
    TOKEN_OR,
    TOKEN_AND,
    TOKEN_NOT,
    TOKEN_LESS,
    TOKEN_LESS_EQUAL,
    TOKEN_GREATER,
    TOKEN_GREATER_EQUAL,
    TOKEN_EQUAL,
    TOKEN_NOT_EQUAL,
    TOKEN_BAR,
    TOKEN_AMPERSAND,
    TOKEN_SHIFT_LEFT,
    TOKEN_SHIFT_RIGHT,
    TOKEN_PLUS,
    TOKEN_MINUS,
    TOKEN_STAR,
    TOKEN_SLASH,
    TOKEN_TWO_SLASHES,
    TOKEN_PERCENT,
    TOKEN_AT,
    TOKEN_TILDE,
    TOKEN_TWO_STARS,
    TOKEN_CARET,
    TOKEN_KIND_COUNT
} TokenKind;

typedef struct Token {
    TokenKind kind;
    SourceSpan span;
    const char *text; /* of a name or a string, without its quotes */
    bool is_raw;      /* of a string: it has an r before it, and text() draws it as it is */
    Number number;
    bool is_imaginary;
    TokenKind compound; /* of TOKEN_ASSIGN: the + of +=, say; or else TOKEN_END */
} Token;

/* Starts as {arena, source}. */
typedef struct Lexer {
    Arena *arena;
    const Source *source;
    size_t position;
    int open_brackets;
    bool needs_operand; /* so a line's end does not end the statement */
} Lexer;

Token lexer_next(Lexer *lexer);

#endif
