/* The syntax tree, and what can be known from it alone. */
#ifndef CLAVE_COMPILER_SYNTAX_SYNTAX_H
#define CLAVE_COMPILER_SYNTAX_SYNTAX_H

#include "compiler/syntax/lexer.h"
#include "core/hash.h"

typedef enum SyntaxKind {
    SYNTAX_NUMBER,
    SYNTAX_STRING,
    SYNTAX_NAME,
    SYNTAX_LIST,       /* [children] */
    SYNTAX_TUPLE,      /* children, with commas between */
    SYNTAX_UNARY,      /* the child, after its operator */
    SYNTAX_CHAIN,      /* children joined by operators of one precedence, from the left */
    SYNTAX_COMPARISON, /* children joined by comparisons, all of which must hold */
    SYNTAX_CALL,       /* name(children) */
    SYNTAX_SUBSCRIPT,  /* the first child [the others] */
    SYNTAX_SLICE,      /* start:stop:step, NULL where left out */
    SYNTAX_ELLIPSIS,
    /* The rest are not expressions. */
    SYNTAX_ASSIGNMENT, /* a name or a tuple of names, and the value */
    SYNTAX_DEFINITION, /* a call whose arguments are names, and the body */
    SYNTAX_REPEAT,     /* the count, and a block of assignments and loops */
    SYNTAX_BLOCK,      /* statements */
} SyntaxKind;

/* A run of operators is one node, so that a long formula is not a deep tree. */
typedef struct Syntax Syntax;
struct Syntax {
    SyntaxKind kind;
    Place place;
    const char *name; /* or a string's text */
    bool is_raw;      /* of a string */
    Number number;
    LIST(Syntax *) children;
    bool is_parenthesized;
    /* As a child: */
    TokenKind operator_before;
    Place operator_place;
    const char *keyword;
};

/* A block whose last statement has a value. */
Syntax *syntax_parse(Arena *arena, const Source *source);

/* The expressions, or assigned names, that are a block's results. */
Syntax *const *syntax_results(const Syntax *block, size_t *count);

/* Of the definition with this heading, which may be NULL. */
bool syntax_is_parameter(const Syntax *heading, const char *name);

/* Starts as {{arena}}. */
typedef struct NameSet {
    Map known;
    LIST(const char *) list; /* in the order of their adding */
} NameSet;

void name_set_add(NameSet *set, const char *name);

static inline bool name_set_has(const NameSet *set, const char *name)
{
    return map_find_name(&set->known, name) != NULL;
}

/* Adds the names that the block may read without having assigned them, and those it may assign.
 * `definitions`, unless NULL, has the statement that defines each function made before it. */
void syntax_find_names(Arena *arena, const Syntax *block, const Map *definitions, NameSet *read,
                       NameSet *assigned);

#endif
