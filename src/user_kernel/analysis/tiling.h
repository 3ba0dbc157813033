/* From a range and a work-group to the launches that cover it. */
#ifndef CLAVE_USER_KERNEL_ANALYSIS_TILING_H
#define CLAVE_USER_KERNEL_ANALYSIS_TILING_H

#include "backend/opencl/kernel.h"
#include "compiler/ir/shape.h"

#include <clave/unstable/signature.h>

/* A number for each dimension of a launch. */
typedef struct Span {
    size_t dimensions;
    int64_t sizes[3];
} Span;

/* In each of three dimensions, the whole groups and the rest. */
enum { MOST_GRIDS = 8 };

typedef struct TilingRequest {
    Span range, group; /* with sizes of 1 past their dimensions; the group may have none */
    Span offset;       /* with zeros past its dimensions */
    bool rounds_up, is_independent;
    KernelLimits limits;
} TilingRequest;

typedef struct Tiling {
    clave_launch_info info;
    Grid grids[MOST_GRIDS]; /* as many as info.launches, which is 0 for an empty range */
} Tiling;

/* Checks what a caller passed as a range or a group. */
clave_status span_from_caller(size_t dimensions, const int64_t *sizes, int64_t least, Span *out);
clave_status offset_from_caller(size_t dimensions, const int64_t *offsets, Span *out);

clave_status tiling_check_group(const Queue *queue, const KernelLimits *limits, const Span *group);
clave_status tiling_plan(const Queue *queue, const TilingRequest *request, Tiling *out);

#endif
