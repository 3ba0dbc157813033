#include "compiler/ir/builder/algorithm.h"

static Node *add_algorithm(Builder *builder, Node node)
{
    builder->graph->computes_twice = true;
    return builder_add(builder, node);
}

Node *builder_algorithm(Builder *builder, const Algorithm *algorithm, int64_t variant,
                        clave_type type, int64_t length, Node *const *operands, size_t count)
{
    Shape shape = operands[0]->shape;
    shape.lengths[shape.rank - 1] = length;
    return add_algorithm(builder, (Node){NODE_ALGORITHM, type, shape, operands, count,
                                         .algorithm = algorithm, .variant = variant});
}

Node *builder_algorithm_with(Builder *builder, const Algorithm *algorithm, const void *settings,
                             size_t bytes, clave_type type, const Shape *shape,
                             Node *const *operands, size_t count)
{
    return add_algorithm(builder, (Node){NODE_ALGORITHM, type, *shape, operands, count,
                                         .algorithm = algorithm,
                                         .settings = builder_intern(builder, settings, bytes)});
}

Node *builder_byproduct(Builder *builder, Node *algorithm, int64_t number, clave_type type,
                        const Shape *shape)
{
    return builder_add(builder,
                       (Node){NODE_BYPRODUCT, type, *shape, &algorithm, 1, .variant = number});
}
