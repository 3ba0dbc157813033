/* Arrays in host memory, as phases read and write them. */
#ifndef CLAVE_RUNTIME_MULTI_HOSTED_H
#define CLAVE_RUNTIME_MULTI_HOSTED_H

#include "compiler/partition/partition.h"
#include "core/spill.h"

typedef struct Shards Shards;   /* see shards.h */
typedef struct Samples Samples; /* see merge.h */

typedef struct Hosted {
    Layout layout; /* whose offset is 0 */
    char *first;
    Spill *spill;     /* NULL if the memory is someone else's, or the shards' */
    Shards *shards;   /* unless NULL, other ranks hold parts of it */
    Samples *samples; /* of sorted runs that are scattered */
} Hosted;

/* Dense, with whatever the memory held. */
clave_status hosted_create(clave_type type, const Shape *shape, bool is_file, Hosted *out);
void hosted_release(Hosted *hosted);

/* A view, which owns nothing. */
Hosted hosted_part(const Hosted *whole, const Box *box);

/* Whether its elements fill the memory between the lowest and the highest. */
bool hosted_is_solid(const Hosted *hosted);

/* They have one type and shape. */
void hosted_copy(const Hosted *to, const Hosted *from);

/* Fills a dense array with the elements at these row-major positions, which are i64 in its shape.
 */
void hosted_gather(const Hosted *to, const Hosted *from, const int64_t *positions);

#endif
