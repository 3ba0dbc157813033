/* Keys: unsigned integers that compare as NumPy orders values, with NaN last in either direction.
 * They are all that the algorithms for sorting and searching see. */
#ifndef CLAVE_OPS_ORDER_KEY_H
#define CLAVE_OPS_ORDER_KEY_H

#include "compiler/ir/graph.h"

/* Equal values have one key: -0.0 and 0.0, and every NaN. */
Node *key_of(Graph *graph, Node *values, bool descends);

/* No two bit patterns share a key, so key_value can undo it. See ORDER in key.cl. */
Node *key_reversible(Graph *graph, Node *values, bool descends);
Node *key_value(Graph *graph, Node *keys, clave_type type, bool descends);

#endif
