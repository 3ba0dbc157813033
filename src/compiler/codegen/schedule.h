/* Fitting a nest to a target: the order of its axes, and which of them vectors and unrolling take.
 *
 * The kernel's source follows from a schedule, but not from the lengths themselves. */
#ifndef CLAVE_COMPILER_CODEGEN_SCHEDULE_H
#define CLAVE_COMPILER_CODEGEN_SCHEDULE_H

#include "compiler/codegen/axis_order.h"

/* Below this a kernel fitted to the shape cannot win back its build. */
enum { SMALLEST_FITTED_DOMAIN = 4096 };

enum { WIDEST_VECTOR = 16 };
/* A tile that is transposed in local memory is a warp long on each side. */
enum { TRANSPOSE_WIDTH = 4, TRANSPOSE_GROUP = WARP_SIZE * WARP_SIZE / TRANSPOSE_WIDTH };

typedef struct Schedule {
    int width; /* lanes in every vector: 2, 4, 8 or 16 */
    int lane_axis;
    /* The body is repeated `copies` times along this axis, so that accesses which run along it
     * can be whole vectors, shuffled in registers. NO_AXIS, with one copy, if there is no need. */
    int unrolled_axis, copies;
    /* That axis is long, and taken `width` at a time. Otherwise it has just `copies` elements. */
    bool is_tiled;
    bool starts_anywhere; /* along the lane axis; otherwise, at multiples of the width */
    /* Each lane takes a short row, and accesses along the rows are transposed on the way. */
    bool is_transposed;
    /* Loads that run along the lane axis are transposed in local memory, and neighbouring
     * work-items then go along the last axis. */
    bool is_through_local;
    /* It reduces a broadcast: no load is nearly as large as the domain, so arithmetic bounds it. */
    bool is_all_pairs;
    /* If not 0, a vector's lanes lie so far apart on their axis, and neighbouring work-items fill
     * the gaps. A GPU then coalesces accesses that it cannot make as whole vectors. */
    int spacing;
} Schedule;

/* Reorders and merges the nest's axes, and fills in each instruction's `varies` and section. */
Schedule schedule_nest(Nest *nest, const Target *target);

/* The algorithm has the loops, so the axes stay as they are, with the lanes along the last. */
Schedule schedule_hook(Nest *nest, int width, bool is_aligned);

/* The same, with the lanes along the axis before the last, and the last unrolled. */
Schedule schedule_columns_hook(Nest *nest, int width, bool is_aligned);

/* In a transposed schedule, whether the access is one of those that run along the rows. */
bool schedule_transposes(const Nest *nest, const Instruction *access);

/* Whether a load is contiguous along `axis`, where along the last axis it is not. */
bool load_crosses(const Nest *nest, const Instruction *load, int axis);

static inline int lane_spacing(const Schedule *schedule)
{
    return schedule->spacing ? schedule->spacing : 1;
}

#endif
