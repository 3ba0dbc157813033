/* Running sums along the last axis, and selection, which is built on them. */
#ifndef CLAVE_OPS_SCAN_SCAN_H
#define CLAVE_OPS_SCAN_SCAN_H

#include "compiler/codegen/job.h"

/* Of 32 or 64 bits, in the values' own type. They are not empty. */
Node *scan_sums(Graph *graph, Node *values);

/* The flattened values where the mask holds, as `type`. This waits for the device, and carries
 * `*other`, unless that is NULL, over to the next stage; see compiler/ir/builder/await.h. */
Node *scan_select(Graph *graph, Node *values, Node *mask, clave_type type, Node **other);
/* The same for the flat positions, as i64. */
Node *scan_nonzero(Graph *graph, Node *mask, Node **other);

#endif
