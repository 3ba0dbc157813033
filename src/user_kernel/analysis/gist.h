/* As much of an expression's value as tells how it follows the ids of a work-item. */
#ifndef CLAVE_USER_KERNEL_ANALYSIS_GIST_H
#define CLAVE_USER_KERNEL_ANALYSIS_GIST_H

#include "user_kernel/analysis/use.h"

/* Each multiplication raises an id's level, from that of get_group_id to that of get_global_id,
 * which runs along the last axis, and on to the axes before it. So does each place in a vector. */
enum { LEVEL_GROUP = 1, LEVEL_ITEM = 2 };

/* All zeros for a value of which nothing is known. */
typedef struct Gist {
    int8_t levels[3]; /* for each dimension, or 0 */
    int8_t width;     /* of a vector, or 0 */
    bool has_product; /* of values that follow no id */
    bool is_id;       /* exactly get_global_id(0) */
    bool follows_local_id;
    bool is_constant;
    int64_t constant;
    ParameterUse *array; /* the kernel's image that it is, or the array that it points into */
} Gist;

/* `mark` is one of + - * / %, or anything else for an operation that loses the levels. */
Gist gist_of_operation(char mark, Gist a, Gist b);

/* The vector with a scalar, or the places of a narrower vector, put in from `place` on. */
Gist gist_with_part(Gist vector, int place, Gist part);

/* `name` is what follows the dot, as in p.x or p.yx. The place is negative for any other name. */
int gist_place_named(char letter);
Gist gist_of_swizzle(Gist vector, const char *name, size_t length);

/* Adds to the array's use that it is indexed by this, if that follows the ids plainly. */
void gist_note_index(ParameterUse *array, Gist index, bool is_written);

#endif
