/* Keys: unsigned integers that compare as NumPy orders values, with NaN last in either direction.
 * They are all that the algorithms for sorting and searching see. */
#ifndef CLAVE_OPS_ORDER_KEY_H
#define CLAVE_OPS_ORDER_KEY_H

#include "compiler/ir/builder/builder.h"

/* Equal values have one key: -0.0 and 0.0, and every NaN. */
Node *key_of(Builder *builder, Node *values, bool descends);

/* No two bit patterns share a key, so key_value can undo it. See ORDER in key.cl. */
Node *key_reversible(Builder *builder, Node *values, bool descends);
Node *key_value(Builder *builder, Node *keys, clave_type type, bool descends);
/* The same on the host, for an f32 or an f64 that ascends. */
Number key_number(uint64_t key, clave_type type);

#endif
