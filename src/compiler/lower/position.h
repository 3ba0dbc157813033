/* Which element of a node is wanted, as a function of a nest's coordinates. */
#ifndef CLAVE_COMPILER_LOWER_POSITION_H
#define CLAVE_COMPILER_LOWER_POSITION_H

#include "compiler/lower/nest.h"

typedef struct Index {
    Affine affine;
    Instruction *computed; /* added to it; NULL while it is purely affine */
} Index;

/* A position stays flat for as long as it can, since turning it back into coordinates divides. */
typedef struct Position {
    int64_t is_flat; /* the one coordinate counts elements in row-major order */
    Index coordinates[CLAVE_MAX_RANK];
} Position;

Instruction *index_value(Nest *nest, const Index *index);

/* The point of the nest, on the axes of `domain` that are not in `skipped_axes`. */
Position position_in_domain(const Shape *domain, int64_t skipped_axes);

/* Where the element lies in a buffer. */
Index position_address(Nest *nest, const Position *position, const Layout *layout);
Index position_flat(Nest *nest, const Position *position, const Shape *shape);

Position position_reshaped(Nest *nest, const Position *position, const Shape *from,
                           const Shape *to);

/* In the view's source, given the values of its other operands. */
Position position_viewed(Nest *nest, const Position *position, const Node *view,
                         Instruction *const *operands);

#endif
