/* What the reductions over axes share with those over groups. */
#ifndef CLAVE_OPS_REDUCTION_RANGE_H
#define CLAVE_OPS_REDUCTION_RANGE_H

#include "ops/group/grouping.h"

typedef struct Range Range;

typedef struct Reduction {
    Node *(*build)(const Range *range);
    Node *(*build_grouped)(const Range *range);
    bool seeks_least; /* or, of truths, wants them all */
    bool skips_nan;
} Reduction;

/* What one call reduces. */
struct Range {
    Graph *graph;
    const char *name;
    const Reduction *reduction;
    Node *values;
    Node *mask; /* which of them count; NULL for all */
    const Value *ddof;
    /* Either groups of rows, */
    Grouping *grouping;
    /* or axes. */
    int64_t axes, length;
    Shape kept, kept_with_ones;
};

/* From the sum of the squared deviations of so many values. */
Node *range_variance(const Range *range, Node *squares, Node *count);

Node *grouped_sum(const Range *range);
Node *grouped_product(const Range *range);
Node *grouped_mean(const Range *range);
Node *grouped_variance(const Range *range);
Node *grouped_deviation(const Range *range);
Node *grouped_truth(const Range *range);
Node *grouped_count(const Range *range);
Node *grouped_extreme(const Range *range);
Node *grouped_position(const Range *range);

#endif
