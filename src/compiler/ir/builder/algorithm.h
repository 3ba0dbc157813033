/* Building the nodes that run algorithms. */
#ifndef CLAVE_COMPILER_IR_BUILDER_ALGORITHM_H
#define CLAVE_COMPILER_IR_BUILDER_ALGORITHM_H

#include "compiler/ir/algorithm.h"

/* Its operands are not empty, and have at least one axis. */
Node *graph_algorithm(Graph *graph, const Algorithm *algorithm, int64_t variant, clave_type type,
                      int64_t length, Node *const *operands, size_t count);
/* The settings, which may be NULL, are for its plan. They have no padding. */
Node *graph_algorithm_with(Graph *graph, const Algorithm *algorithm, const void *settings,
                           size_t bytes, clave_type type, const Shape *shape, Node *const *operands,
                           size_t count);
/* The same, with a result of f32. */
Node *graph_image_algorithm(Graph *graph, const Algorithm *algorithm, const void *settings,
                            size_t bytes, const Shape *shape, Node *const *operands, size_t count);
/* The i64 for each row that an algorithm leaves in job_byproduct. It is for graph_await alone,
 * which the builder of such an algorithm must call: no kernel can read it. */
Node *graph_byproduct(Graph *graph, Node *algorithm);

#endif
