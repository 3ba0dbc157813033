/* Matching the keys of two tables. Each side may have several keys, of any types. As in pandas, NaN
 * matches NaN, and NaT NaT. */
#ifndef CLAVE_OPS_GROUP_MATCHING_H
#define CLAVE_OPS_GROUP_MATCHING_H

#include "compiler/frontend/value.h"

/* One vector of one type for each side, equal just where all the keys are. */
typedef struct Sides {
    Node *wanted, *keys;
} Sides;

/* `shape` gets that of what is wanted, which is flattened. */
Sides sides_of(Builder *builder, const Value *wanted, const Value *keys, Shape *shape);

/* The position of each wanted value among keys that are distinct, or -1. It waits for the device.
 */
Node *sides_match(Builder *builder, Sides sides);

/* The keys of one flattened row, for a message. It waits for the device. */
const char *keys_spell(Builder *builder, const Value *keys, size_t count, Node *row);

#endif
