/* The order of a nest's axes, and which of them each instruction varies along. */
#ifndef CLAVE_COMPILER_CODEGEN_AXIS_ORDER_H
#define CLAVE_COMPILER_CODEGEN_AXIS_ORDER_H

#include "compiler/lower/nest.h"

/* Into the order in which the largest access goes through memory, merged where all run on. */
void nest_order_axes(Nest *nest);
void nest_find_variation(Nest *nest);
/* The elements of the largest access in the body, or 0 if it has none. */
int64_t nest_largest_access(const Nest *nest);

static inline bool has_axis(unsigned axes, int axis)
{
    return axis != NO_AXIS && (axes >> axis & 1);
}

#endif
