/* What the reductions over axes share with those over groups. */
#ifndef CLAVE_OPS_REDUCTION_RANGE_H
#define CLAVE_OPS_REDUCTION_RANGE_H

#include "ops/group/grouping.h"

typedef struct Range Range;

typedef struct Reduction {
    Node *(*build)(const Range *range);
    Node *(*build_grouped)(const Range *range);
    bool seeks_least; /* or, of truths, wants them all */
    bool takes_root;
    bool skips_nan;
} Reduction;

/* What one call reduces. */
struct Range {
    Builder *builder;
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

/* `axes` has a bit for each. */
Range range_over(Builder *builder, Node *values, int64_t axes);

/* The values as floats, for a statistic that no common offset changes. Wide integers first lose
 * theirs, so that it takes none of their digits. Not for groups. */
Node *range_centred(const Range *range, clave_type type);

/* The root of the sum of the squares of floats, with no overflow or underflow on the way. */
Node *range_length(const Range *range);

/* From the spread of so many values; see scaling.h. */
Node *range_variance(const Range *range, Node *spread, Node *count);

Node *grouped_sum(const Range *range);
Node *grouped_product(const Range *range);
Node *grouped_mean(const Range *range);
Node *grouped_variance(const Range *range);
Node *grouped_truth(const Range *range);
Node *grouped_count(const Range *range);
Node *grouped_extreme(const Range *range);
Node *grouped_position(const Range *range);

#endif
