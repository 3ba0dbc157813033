#include "ops/image/hooks.h"

bool keeps_pixels(const Node *view)
{
    const Shape *shape = &view->shape;
    if (shape->rank < AXIS_CHANNEL || shape->rank > IMAGE_RANK ||
        shape->lengths[AXIS_CHANNEL] > MAX_CHANNELS || view->operand_count > 1)
        return false;
    for (int axis = AXIS_Y; axis <= AXIS_X; axis++) {
        const AxisMapping *from = view->mapping ? &view->mapping->axes[axis] : NULL;
        if (shape->lengths[axis] != view->operands[0]->shape.lengths[axis] ||
            (from && shape->lengths[axis] > 1 && (from->axis != axis || from->step != 1)))
            return false;
    }
    return !view->mapping || view->operands[0]->shape.rank < IMAGE_RANK ||
           view->mapping->axes[AXIS_CHANNEL].axis == NO_AXIS ||
           view->mapping->axes[AXIS_CHANNEL].axis == AXIS_CHANNEL;
}

Node *image_algorithm(Builder *builder, const Algorithm *algorithm, const void *settings,
                      size_t bytes, const Shape *shape, Node *const *operands, size_t count)
{
    return builder_algorithm_with(builder, algorithm, settings, bytes, CLAVE_F32, shape, operands,
                                  count);
}
