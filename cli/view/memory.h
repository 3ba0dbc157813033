/* `prev_NAME`: what the formula's variable NAME held at the end of the last frame. */
#ifndef CLAVE_CLI_VIEW_MEMORY_H
#define CLAVE_CLI_VIEW_MEMORY_H

#include <clave/clave.h>
#include <stdbool.h>

#define MEMORY_PREFIX "prev_"

enum { MAX_MEMORIES = 64, LONGEST_MEMORY_NAME = 127 };

/* The variables that a formula remembers, by their names with the prefix, and their values once
 * there has been a frame. Starts as all zeros. */
typedef struct Memories {
    size_t count;
    char names[MAX_MEMORIES][LONGEST_MEMORY_NAME + 1];
    clave_array *values[MAX_MEMORIES];
} Memories;

/* Adds the variable to the formula's results, and its name to `wanted`. */
clave_status memories_request(Memories *wanted, clave_formula *formula, const char *name);

bool memories_are_kept(const Memories *wanted, const Memories *kept);

/* Sets each that is wanted to its value, or to 0 if it has none yet. */
clave_status memories_recall(const Memories *wanted, const Memories *kept, clave_formula *formula);

/* Takes over the values, one for each that is wanted. */
void memories_keep(Memories *kept, const Memories *wanted, clave_array *const *values);
void memories_forget(Memories *kept);

#endif
