#include "compiler/ir/shape.h"

#include "core/integer.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

int64_t shape_size(const Shape *shape)
{
    int64_t size = 1;
    for (int64_t axis = 0; axis < shape->rank; axis++)
        size = saturated_product(size, shape->lengths[axis]);
    return size;
}

bool shape_is_too_large(const Shape *shape)
{
    int64_t size = 1;
    for (int64_t axis = 0; axis < shape->rank; axis++)
        size = saturated_product(size, greater(1, shape->lengths[axis]));
    return size > MOST_ELEMENTS;
}

bool shape_equal(const Shape *a, const Shape *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

Shape shape_squeezed(const Shape *shape)
{
    Shape squeezed = {0};
    for (int64_t axis = 0; axis < shape->rank; axis++) {
        if (shape->lengths[axis] != 1)
            squeezed.lengths[squeezed.rank++] = shape->lengths[axis];
    }
    return squeezed;
}

bool shape_broadcast(const Shape *a, const Shape *b, Shape *out)
{
    Shape both = {.rank = greater(a->rank, b->rank)};
    for (int64_t back = 1; back <= both.rank; back++) {
        int64_t from_a = back <= a->rank ? a->lengths[a->rank - back] : 1;
        int64_t from_b = back <= b->rank ? b->lengths[b->rank - back] : 1;
        if (from_a != from_b && from_a != 1 && from_b != 1)
            return false;
        both.lengths[both.rank - back] = from_a == 1 ? from_b : from_a;
    }
    *out = both;
    return true;
}

bool shape_spreads_to(const Shape *from, const Shape *to)
{
    Shape both;
    return shape_broadcast(from, to, &both) && shape_equal(&both, to);
}

ShapeText shape_text(const Shape *shape)
{
    ShapeText out = {"("};
    size_t length = 1;
    for (int64_t axis = 0; axis < shape->rank; axis++)
        length += (size_t)snprintf(out.text + length, sizeof out.text - length, "%s%" PRId64,
                                   axis ? ", " : "", shape->lengths[axis]);
    snprintf(out.text + length, sizeof out.text - length, shape->rank == 1 ? ",)" : ")");
    return out;
}

Layout layout_dense(clave_type type, const Shape *shape)
{
    Layout layout = {.shape = *shape, .type = type, .alignment = FULL_ALIGNMENT};
    int64_t stride = 1;
    for (int64_t axis = shape->rank - 1; axis >= 0; axis--) {
        layout.strides[axis] = stride;
        stride *= shape->lengths[axis];
    }
    return layout;
}

bool layout_is_dense(const Layout *layout)
{
    int64_t stride = 1;
    bool is_dense = true;
    for (int64_t axis = layout->shape.rank - 1; axis >= 0; axis--) {
        is_dense &= layout->shape.lengths[axis] == 1 || layout->strides[axis] == stride;
        stride *= layout->shape.lengths[axis];
    }
    return is_dense || stride == 0;
}

Extent layout_extent(const Layout *layout)
{
    Extent extent = {layout->offset, 1};
    for (int64_t axis = 0; axis < layout->shape.rank; axis++) {
        if (layout->shape.lengths[axis] == 0)
            return (Extent){0, 0};
        int64_t reach = (layout->shape.lengths[axis] - 1) * layout->strides[axis];
        extent.first += lesser(reach, 0);
        extent.count += magnitude(reach);
    }
    return extent;
}
