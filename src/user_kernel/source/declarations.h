/* What can be read from the declarations of a preprocessed source. These are guesses, which the
 * compiler then confirms or refuses. */
#ifndef CLAVE_USER_KERNEL_SOURCE_DECLARATIONS_H
#define CLAVE_USER_KERNEL_SOURCE_DECLARATIONS_H

#include "user_kernel/source/lexemes.h"

typedef struct Member {
    const char *name;
    const char *type_name; /* its last word, or "struct tag" */
    size_t array_rank;
} Member;

typedef LIST(Member) Members;

/* The members of a type such as "struct particle" or "Particle". None if it is no struct, or has
 * bit-fields or nested definitions. */
Members declared_members(Arena *arena, const Lexeme *source, const char *type_name);

#endif
