/* Short reductions of all pairs, such as the squared distances of two sets of points. Written out
 * term by term, one is a per-element formula, and so fuses with whatever reduces the pairs. */
#ifndef CLAVE_OPS_REDUCTION_UNROLLED_H
#define CLAVE_OPS_REDUCTION_UNROLLED_H

#include "ops/reduction/range.h"
#include "ops/scaling/scaling.h"

/* Whether the range is short, and its results outnumber the elements that they are made from. */
bool range_is_worth_unrolling(const Range *range, const Node *values);

/* `operation` is associative. */
Node *unrolled_fold(const Range *range, const Operation *operation, Node *values);
/* Of floats. */
WideSum unrolled_sum(const Range *range, Node *values);

#endif
