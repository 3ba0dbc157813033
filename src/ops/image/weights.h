/* What a filter that works along one axis takes from each pixel. */
#ifndef CLAVE_OPS_IMAGE_WEIGHTS_H
#define CLAVE_OPS_IMAGE_WEIGHTS_H

#include "core/arena.h"

#include <stdbool.h>

/* The first four are what `filter=` names, in its order. */
typedef enum Curve {
    CURVE_NEAREST,
    CURVE_TRIANGLE,
    CURVE_CUBIC,
    CURVE_LANCZOS,
    CURVE_GAUSSIAN,
    CURVE_BOX,
} Curve;

/* Output i is centred on input `origin + i * step`, and takes those within `reach` of that. */
typedef struct AxisFilter {
    Curve curve;
    int32_t repeats_edge; /* otherwise, what lies outside is left out of the average */
    double origin, step, reach;
    double stretch; /* of the curve: a Gaussian's sigma, or a box's radius */
    int64_t outputs;
} AxisFilter;

/* How far a curve of `filter=` reaches on either side, unstretched. */
double curve_reach(Curve curve);

/* With the weights of Pillow's resize. */
AxisFilter filter_for_resizing(Curve curve, int64_t inputs, int64_t outputs);

enum { SEVERAL_INPUTS = -1 };

/* A block of neighbouring outputs takes `count` inputs from `first` on. For each of those in turn,
 * the table's weights from `offset` on have one for each output of the block. */
typedef struct Support {
    int32_t first, count, offset;
    int32_t
        only; /* for a block of one output, the input that has all its weight; or SEVERAL_INPUTS */
} Support;

/* Neither end of a support lies before that of the one before it. */
typedef struct WeightTable {
    Support *supports;
    int64_t support_count;
    LIST(float) weights;
} WeightTable;

WeightTable weights_tabulate(Arena *arena, const AxisFilter *filter, int64_t inputs, int block);

/* The most inputs that `count` supports take together, if they start at a multiple of that. */
int64_t weights_widest(const WeightTable *table, int64_t count);

#endif
