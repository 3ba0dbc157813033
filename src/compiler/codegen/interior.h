/* The interior of a nest: the box in which its gathers are plain loads.
 *
 * roll, pad and concat make positions by comparing and clamping coordinates. Away from the edges
 * and seams every comparison goes the same way, which leaves the positions affine. */
#ifndef CLAVE_COMPILER_CODEGEN_INTERIOR_H
#define CLAVE_COMPILER_CODEGEN_INTERIOR_H

#include "compiler/codegen/schedule.h"

typedef struct Interior {
    int64_t starts[MOST_AXES], ends[MOST_AXES];
    Nest nest; /* for that box. Its instructions keep their ids, so it can use the hoisted ones. */
} Interior;

/* Of a scheduled nest. NULL if it would gain nothing. */
const Interior *interior_find(const Nest *nest, const Schedule *schedule);

#endif
