#include "compiler/ir/builder/algorithm.h"

static Node *add_algorithm(Graph *graph, Node node)
{
    graph->computes_twice = true;
    return graph_add(graph, node);
}

Node *graph_algorithm(Graph *graph, const Algorithm *algorithm, int64_t variant, clave_type type,
                      int64_t length, Node *const *operands, size_t count)
{
    Shape shape = operands[0]->shape;
    shape.lengths[shape.rank - 1] = length;
    return add_algorithm(graph, (Node){NODE_ALGORITHM, type, shape, operands, count,
                                       .algorithm = algorithm, .variant = variant});
}

Node *graph_algorithm_with(Graph *graph, const Algorithm *algorithm, const void *settings,
                           size_t bytes, clave_type type, const Shape *shape, Node *const *operands,
                           size_t count)
{
    return add_algorithm(graph, (Node){NODE_ALGORITHM, type, *shape, operands, count,
                                       .algorithm = algorithm,
                                       .settings = graph_intern(graph, settings, bytes)});
}

Node *graph_image_algorithm(Graph *graph, const Algorithm *algorithm, const void *settings,
                            size_t bytes, const Shape *shape, Node *const *operands, size_t count)
{
    return graph_algorithm_with(graph, algorithm, settings, bytes, CLAVE_F32, shape, operands,
                                count);
}

Node *graph_byproduct(Graph *graph, Node *algorithm)
{
    Shape shape = algorithm->shape;
    shape.lengths[shape.rank - 1] = 1;
    return graph_add(graph, (Node){NODE_BYPRODUCT, CLAVE_I64, shape, &algorithm, 1});
}
