/* What parser.c, which reads expressions, shares with statements.c. */
#ifndef CLAVE_COMPILER_SYNTAX_PARSER_H
#define CLAVE_COMPILER_SYNTAX_PARSER_H

#include "compiler/syntax/syntax.h"

typedef struct Parser {
    Arena *arena;
    Lexer lexer;
    Token token;               /* the next one */
    SourceSpan previous;       /* of the last one taken */
    const char *previous_name; /* NULL unless that was a name */
    int depth, compound_count;
    Syntax *formula; /* the outermost block */
} Parser;

Token parser_take(Parser *parser);
/* Takes the next token only if it is of this kind. */
bool parser_accept(Parser *parser, TokenKind kind);
_Noreturn void parser_fail_expecting(Parser *parser, const char *expected);
/* Counts one more level of nesting. */
void parser_descend(Parser *parser);

Syntax *parser_new(Parser *parser, SyntaxKind kind, SourceSpan span);
/* Returns the parent, whose span now reaches the last token taken. */
Syntax *parser_add_child(Parser *parser, Syntax *parent, Syntax *child);
/* A new node with one child. */
Syntax *parser_wrap(Parser *parser, SyntaxKind kind, Syntax *first);

Syntax *parse_expression(Parser *parser);
/* One expression, or a tuple of them with no parentheses. */
Syntax *parse_values(Parser *parser);

#endif
