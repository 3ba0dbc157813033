/* The groups that `by=` makes. Each has a slot, and the slots are in the order of the keys. */
#ifndef CLAVE_OPS_GROUP_GROUPING_H
#define CLAVE_OPS_GROUP_GROUPING_H

#include "compiler/frontend/value.h"

typedef struct Grouping {
    Builder *builder;
    Shape shape;   /* of the keys */
    Node *slots;   /* a vector, with each key's */
    int64_t count; /* of slots */
    bool has_gaps; /* some slots may stand for no group */
    Node *used;    /* the others, once they are known */
} Grouping;

/* The parameters that follow those of any reduction. */
#define GROUP_PARAMETERS "by=None, groups=None"

/* NULL if there is no `by`. Calls with the same keys get the same Grouping. This may wait for the
 * device, unless the number of groups is given. */
Grouping *grouping_of(Builder *builder, const Value *by, const Value *groups, const Value *axis,
                      const Value *keepdims);

/* What `by` stands for: one key, or a list of several. */
const Value *grouping_keys(const Value *by, size_t *count);
Grouping *grouping_by(Builder *builder, const Value *keys, size_t count);
/* The first row of each group, among the flattened keys. */
Node *grouping_first_rows(Grouping *grouping);

/* The distinct ones of some integers, or NULL if they lie too far apart to be found with no sort.
 * This waits for the device, and shares that work with any grouping by them. */
Node *grouping_close_keys(Builder *builder, Node *keys);

/* The values to be grouped, in a shape that begins with that of the keys. */
Node *grouping_values(const Grouping *grouping, const Value *given);
/* The same, or anything of their shape, with one row for each key. */
Node *grouping_rows(const Grouping *grouping, Node *values);

/* A vector, in a shape that broadcasts along the first axis of `rows`. */
Node *grouping_column(const Grouping *grouping, Node *vector, const Node *rows);
/* From a row for each slot to a row for each key. */
Node *grouping_spread(const Grouping *grouping, Node *table);
/* How many keys each slot has, as i64. */
Node *grouping_counts(const Grouping *grouping);

/* From a row for each slot to a row for each group. The first call may wait for the device.
 * `counts` may be NULL, or else is a table that is 0 in just those slots that have no keys. */
Node *grouping_keep(Grouping *grouping, Node *table, Node *counts);

#endif
