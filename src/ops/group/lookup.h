/* Finding values among distinct ones, by a hash table or a direct one. */
#ifndef CLAVE_OPS_GROUP_LOOKUP_H
#define CLAVE_OPS_GROUP_LOOKUP_H

#include "compiler/ir/builder/builder.h"

enum { MAX_LOOKUP_ENTRIES = 1 << 28 };

/* The position of each wanted value as i32, or -1. Both are vectors of one type, and not empty.
 * NaN finds NaN. */
Node *lookup_positions(Builder *builder, Node *distinct, Node *wanted);

/* For each of 0 to length - 1, its position among these distinct integers, which all lie in that
 * range; or -1. They are a vector of i32 or i64, and not empty, and the result has their type. */
Node *lookup_inverse(Builder *builder, Node *distinct, int64_t length);

#endif
