/* OpenCL C cut into words and marks, as far as is needed to find includes, definitions and structs.
 * It is not checked: that is for the driver's compiler. */
#ifndef CLAVE_USER_KERNEL_SOURCE_LEXEMES_H
#define CLAVE_USER_KERNEL_SOURCE_LEXEMES_H

#include "core/arena.h"

#include <stdbool.h>

typedef enum LexemeKind {
    LEXEME_WORD,
    LEXEME_STRING,        /* with its double quotes */
    LEXEME_DIRECTIVE,     /* the # that begins one */
    LEXEME_DIRECTIVE_END, /* its line's end, which is empty at the end of the text */
    LEXEME_OTHER,         /* a number, a character in quotes, ## or any single mark */
    LEXEME_END
} LexemeKind;

typedef struct Lexeme {
    LexemeKind kind;
    const char *start;
    size_t length, line;
} Lexeme;

typedef LIST(Lexeme) Lexemes;

/* Comments are left out. The last is LEXEME_END, and no directive is open there. */
const Lexeme *lexemes_of(Arena *arena, const char *text);

bool lexeme_is(const Lexeme *lexeme, const char *text);
bool lexeme_begins(const Lexeme *lexeme, const char *beginning);
/* One of these single marks; or one of these words, which have spaces between them. */
bool lexeme_is_mark(const Lexeme *lexeme, const char *marks);
bool lexeme_is_among(const Lexeme *lexeme, const char *words);
char *lexeme_text(Arena *arena, const Lexeme *lexeme);

/* The end of the directive that this one is part of. */
const Lexeme *lexeme_end_of_directive(const Lexeme *lexeme);

/* The bracket that closes this one, of any of the three kinds; or LEXEME_END. */
const Lexeme *lexeme_closing(const Lexeme *opening);

/* How many characters at the start of the text could be part of a word. */
size_t word_length(const char *text);

#endif
