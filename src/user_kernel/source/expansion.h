/* One text for the compiler, with the definitions, placeholders and included files written into it.
 *
 * So every cache, a driver's own too, sees an edit to an included file, and no path or text has to
 * survive a driver's splitting of options. #line directives keep each line's file and number. */
#ifndef CLAVE_USER_KERNEL_SOURCE_EXPANSION_H
#define CLAVE_USER_KERNEL_SOURCE_EXPANSION_H

#include "user_kernel/source/recipe.h"

#include <stdbool.h>

typedef struct SourceFile {
    const char *name; /* as the compiler's messages give it */
    const char *text; /* with its placeholders replaced */
} SourceFile;

/* The options begin with it. */
#define ARGUMENT_INFO_OPTION "-cl-kernel-arg-info "

typedef struct Expansion {
    const char *name; /* of the first file */
    const char *text, *options;
    size_t prelude_length; /* of the text that is Clave's own, which comes first */
    LIST(SourceFile) files;
    bool is_whole; /* otherwise the compiler may read files that were not seen here */
} Expansion;

/* Runs under arena_attempt. */
Expansion expansion_of(Arena *arena, const Recipe *recipe);

typedef struct FileLine {
    const SourceFile *file; /* NULL for no place */
    size_t line;
} FileLine;

/* Where a line of the whole text came from. Lines count from 1. */
FileLine expansion_place_of(const Expansion *expansion, size_t line);

#endif
