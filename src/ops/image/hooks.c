#include "ops/image/hooks.h"

Node *image_algorithm(Builder *builder, const Algorithm *algorithm, const void *settings,
                      size_t bytes, const Shape *shape, Node *const *operands, size_t count)
{
    return builder_algorithm_with(builder, algorithm, settings, bytes, CLAVE_F32, shape, operands,
                                  count);
}
