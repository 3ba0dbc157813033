/* Running sums along the last axis, and selection, which is built on them. */
#ifndef CLAVE_OPS_SCAN_SCAN_H
#define CLAVE_OPS_SCAN_SCAN_H

#include "formula/algorithm.h"

/* Of 32 or 64 bits, in the values' own type. They are not empty. */
Node *scan_sums(Graph *graph, Node *values);

/* The first `capacity` of each row's values where the mask, of the same shape, holds. Where there
 * are fewer, the rest is undefined. Its byproduct is how many there are in all. */
Node *scan_select(Graph *graph, Node *values, Node *mask, int64_t capacity);

/* All of them, from the flattened arrays, as `type`. This waits for the device, and carries
 * `*other`, unless that is NULL, over to the next stage; see formula/await.h. */
Node *scan_select_all(Graph *graph, Node *values, Node *mask, clave_type type, Node **other);
/* The same for the flat positions, as i64. */
Node *scan_nonzero(Graph *graph, Node *mask, Node **other);

#endif
