/* Groups laid end to end by a sort, for what needs its values in some order. */
#ifndef CLAVE_OPS_GROUP_SEGMENTS_H
#define CLAVE_OPS_GROUP_SEGMENTS_H

#include "ops/group/grouping.h"

/* There is a segment for each column of each group. */
typedef struct Segments {
    Node *values;          /* a vector */
    Node *starts, *counts; /* vectors of i64 */
    Shape shape;           /* of a result for each */
} Segments;

/* Each keeps the order of its rows, or else is sorted, with NaN last. This may wait for the device,
 * as grouping_keep does. */
Segments segments_of(Grouping *grouping, Node *rows, bool are_sorted);

/* Of f32, f64, i64 or u64. */
Node *segments_multiply(Builder *builder, const Segments *segments);

#endif
