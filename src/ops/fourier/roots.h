/* Roots of unity, each rounded only once. */
#ifndef CLAVE_OPS_FOURIER_ROOTS_H
#define CLAVE_OPS_FOURIER_ROOTS_H

#include "compiler/ir/builder/builder.h"

typedef struct Root {
    long double real, imaginary;
} Root;

/* exp(-2 pi i k / n), for k from 0. */
Root root_of_unity(int64_t k, int64_t n);

/* A table that grows. Starts as {arena, type}. */
typedef struct RootTable {
    Arena *arena;
    clave_type type;
    LIST(Root) list;
} RootTable;

void roots_add(RootTable *table, Root root);
/* As floats in pairs. */
const void *roots_elements(const RootTable *table);

/* The complex vector of so many nth roots: number k is the root's power k, or with `squares` k^2,
 * when there are at most n / 2.
 */
Node *roots_vector(Builder *builder, clave_type type, int64_t count, int64_t n, bool squares);

/* The transform of Bluestein's conjugate chirp, wrapped round a smooth length and divided by that.
 * The host makes it, in its highest precision. */
Node *roots_chirp_filter(Builder *builder, clave_type type, int64_t length, int64_t padded);

#endif
