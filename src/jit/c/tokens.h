/* The tokens of OpenCL C, and its preprocessor. */
#ifndef CLAVE_JIT_C_TOKENS_H
#define CLAVE_JIT_C_TOKENS_H

#include "core/hash.h"

#include <stdbool.h>

/* A mark of one character is that character. */
typedef enum Word {
    WORD_END,
    WORD_NAME = 128,
    WORD_NUMBER,
    WORD_STRING,
    WORD_UNROLL, /* that pragma, before a loop */
    WORD_PASTE,
    WORD_ELLIPSIS,
    WORD_ARROW,
    WORD_INCREMENT,
    WORD_DECREMENT,
    WORD_SHIFT_LEFT,
    WORD_SHIFT_RIGHT,
    WORD_AT_MOST,
    WORD_AT_LEAST,
    WORD_EQUAL,
    WORD_UNEQUAL,
    WORD_AND,
    WORD_OR,
    WORD_UPDATE, /* += and the like */

    WORD_IF,
    WORD_ELSE,
    WORD_FOR,
    WORD_WHILE,
    WORD_DO,
    WORD_SWITCH,
    WORD_CASE,
    WORD_DEFAULT,
    WORD_BREAK,
    WORD_CONTINUE,
    WORD_RETURN,
    WORD_SIZEOF,
    /* These start a declaration. */
    WORD_TYPEDEF,
    WORD_KERNEL,
    WORD_CONST,
    WORD_CONSTANT,
    WORD_LOCAL,
    WORD_QUALIFIER, /* one that changes nothing here */
    WORD_ATTRIBUTE,
    WORD_STRUCT,
    WORD_UNION,
    WORD_ENUM,
    WORD_TYPEOF,
} Word;

typedef struct Macro Macro;
typedef struct Symbol Symbol;

/* There is one for each spelling. */
typedef struct Name {
    const char *text;
    int word;
    int updates; /* the operator in += and the like */
    Macro *macro;
    Symbol *global, *local;
} Name;

typedef struct Token {
    Name *name;
    uint32_t line;
    /* From an opening bracket to its partner; in WORD_UNROLL, the count, or 0 for all. */
    uint32_t span;
    uint8_t word;
    bool starts_line, is_spaced;
    bool is_painted;   /* it names a macro that it must never become */
    bool may_contract; /* FP_CONTRACT is on */
} Token;

typedef LIST(Token) Tokens;

/* Starts as {arena}. */
typedef Map Names;

Name *name_of(Names *names, const char *text, size_t length);
/* Adds all but the end. */
void tokens_read(Names *names, const char *text, Tokens *tokens);
_Noreturn void token_fail(Arena *arena, const Token *token, const char *problem);

/* The value of a constant expression, whose tokens end with WORD_END. */
typedef bool Evaluate(void *state, const Token *tokens);

/* The result ends with WORD_END, and its brackets are matched. */
const Token *tokens_preprocess(Names *names, Tokens source, Evaluate *evaluate, void *state);

static inline bool token_is_name(const Token *token)
{
    return token->word == WORD_NAME || token->word >= WORD_IF;
}

#endif
