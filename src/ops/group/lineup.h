/* Work within groups that gives a result for each row. A stable sort lines the groups up end to
 * end, and its inverse puts the results back. */
#ifndef CLAVE_OPS_GROUP_LINEUP_H
#define CLAVE_OPS_GROUP_LINEUP_H

#include "compiler/frontend/function.h"

/* All are vectors, in the sorted order. */
typedef struct Lineup {
    Builder *builder;
    Node *order;  /* the row that each came from */
    Node *slots;  /* of its group */
    Node *places; /* within that, from 0 */
} Lineup;

/* For a call whose first argument has a row for each of the keys in its `by`. False if it has none.
 */
bool lineup_of(const Call *call, Lineup *out);

/* The values in the sorted order, with their first axis last; and the way back. */
Node *lineup_gather(const Lineup *lineup, Node *values);
Node *lineup_restore(const Lineup *lineup, Node *rows);

/* A segmented scan of values in their own order, by an associative operation. */
Node *lineup_scan(const Lineup *lineup, const Operation *operation, Node *values);

/* For each row, the one that lies so many before it in its group, or -1. */
Node *lineup_earlier_rows(const Lineup *lineup, int64_t distance);

#endif
