/* The syntax tree, and what can be known from it alone. */
#ifndef CLAVE_COMPILER_SYNTAX_SYNTAX_H
#define CLAVE_COMPILER_SYNTAX_SYNTAX_H

#include "compiler/syntax/lexer.h"

typedef enum SyntaxKind {
    SYNTAX_NUMBER,
    SYNTAX_IMAGINARY, /* the number, with a j after it */
    SYNTAX_STRING,
    SYNTAX_NAME,
    SYNTAX_LIST,       /* [children] */
    SYNTAX_TUPLE,      /* children, with commas between */
    SYNTAX_UNARY,      /* the child, after its operator */
    SYNTAX_CHAIN,      /* children joined by operators of one precedence, from the left */
    SYNTAX_COMPARISON, /* children joined by comparisons, all of which must hold */
    SYNTAX_CALL,       /* name(children) */
    SYNTAX_SUBSCRIPT,  /* the first child [the others] */
    SYNTAX_ATTRIBUTE,  /* the child.name */
    SYNTAX_SLICE,      /* start:stop:step, NULL where left out */
    SYNTAX_ELLIPSIS,
    /* The rest are not expressions. */
    /* A target or a tuple of them, and the value, which has the operator of a += before it. A
     * target is a name, or a subscript of a target. */
    SYNTAX_ASSIGNMENT,
    SYNTAX_DEFINITION, /* a call whose arguments are names, and the body */
    SYNTAX_REPEAT,     /* the count, and a block */
    SYNTAX_FOR,        /* with its counter's `name`: the call of range, and a block */
    SYNTAX_WHILE,      /* the condition, and a block */
    SYNTAX_IF,         /* the condition, a block, and a block for `else`, which may be empty */
    SYNTAX_BLOCK,      /* statements */
} SyntaxKind;

/* A run of operators is one node, so that a long formula is not a deep tree. */
typedef struct Syntax Syntax;
struct Syntax {
    SyntaxKind kind;
    SourceSpan span;
    const char *name; /* or a string's text */
    bool is_raw;      /* of a string */
    Number number;
    LIST(Syntax *) children;
    bool is_parenthesized;
    /* As a child: */
    TokenKind operator_before;
    SourceSpan operator_span;
    const char *keyword;
};

/* A block whose last statement has a value. */
Syntax *syntax_parse(Arena *arena, const Source *source);

/* The expressions, or assigned names, that are a block's results. */
Syntax *const *syntax_results(const Syntax *block, size_t *count);

#define ARRAY_ATTRIBUTES ".shape, .size, .ndim, .dtype, .T, .real and .imag"
/* The function that a.name stands for; NULL if there is no such attribute. */
const char *syntax_attribute_function(const char *name);

/* The name that a target assigns. */
const Syntax *syntax_target_name(const Syntax *target);

/* Of the definition with this heading, which may be NULL. */
bool syntax_is_parameter(const Syntax *heading, const char *name);

#endif
