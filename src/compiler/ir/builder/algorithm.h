/* Building the nodes that run algorithms. */
#ifndef CLAVE_COMPILER_IR_BUILDER_ALGORITHM_H
#define CLAVE_COMPILER_IR_BUILDER_ALGORITHM_H

#include "compiler/ir/algorithm.h"
#include "compiler/ir/builder/builder.h"

/* Its operands are not empty, and have at least one axis. */
Node *builder_algorithm(Builder *builder, const Algorithm *algorithm, int64_t variant,
                        clave_type type, int64_t length, Node *const *operands, size_t count);
/* The settings, which may be NULL, are for its plan. They have no padding. */
Node *builder_algorithm_with(Builder *builder, const Algorithm *algorithm, const void *settings,
                             size_t bytes, clave_type type, const Shape *shape,
                             Node *const *operands, size_t count);

/* A further result, which the algorithm's kernels write to job_byproduct. */
Node *builder_byproduct(Builder *builder, Node *algorithm, int64_t number, clave_type type,
                        const Shape *shape);

#endif
