/* Which names statements read and assign, as far as the syntax tells. */
#ifndef CLAVE_COMPILER_SYNTAX_USES_H
#define CLAVE_COMPILER_SYNTAX_USES_H

#include "compiler/syntax/syntax.h"
#include "core/hash.h"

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

typedef struct Uses {
    NameSet read; /* perhaps without having been assigned */
    NameSet assigned;
    NameSet certain; /* assigned, whichever way each loop and each `if` goes */
    NameSet updated; /* assigned through a subscript */
    NameSet called;
} Uses;

/* Of a block, and then of the expression `after` it, unless that is NULL. `definitions`, unless
 * NULL, has the statement that defines each function made before the block. */
Uses syntax_uses(Arena *arena, const Syntax *block, const Syntax *after, const Map *definitions);

/* The names that a formula reads anywhere but in one of its statements. */
NameSet syntax_reads_outside(Arena *arena, const Syntax *formula, const Syntax *statement);

#endif
