#include "formula/pieces/box.h"

#include "base/integer.h"
#include "formula/pieces/bounds.h"
#include "formula/view.h"

Box box_along(Box box, int64_t axis, int64_t start, int64_t end)
{
    box.starts[axis] = start;
    box.shape.lengths[axis] = end - start;
    return box;
}

Box box_around(const Box *a, const Box *b)
{
    Box both = *a;
    for (int64_t axis = 0; axis < both.shape.rank; axis++)
        both = box_along(both, axis, lesser(a->starts[axis], b->starts[axis]),
                         greater(box_end(a, axis), box_end(b, axis)));
    return both;
}

int64_t box_first(const Box *box, const Shape *whole)
{
    int64_t position = 0;
    for (int64_t axis = 0; axis < whole->rank; axis++)
        position = position * whole->lengths[axis] + box->starts[axis];
    return position;
}

int64_t box_last(const Box *box, const Shape *whole)
{
    Box corner = *box;
    for (int64_t axis = 0; axis < whole->rank; axis++)
        corner.starts[axis] = box_end(box, axis) - 1;
    return box_first(&corner, whole);
}

static Box box_between(const Shape *whole, int64_t first, int64_t last)
{
    Box box = {*whole};
    int64_t size = shape_size(whole);
    for (int64_t axis = 0; axis < whole->rank; axis++) {
        size /= whole->lengths[axis];
        box = box_along(box, axis, first / size, last / size + 1);
        if (box.shape.lengths[axis] > 1)
            break;
        first %= size;
        last %= size;
    }
    return box;
}

Box box_without_gaps(const Box *box, const Shape *whole)
{
    return box_between(whole, box_first(box, whole), box_last(box, whole));
}

static Box box_reshaped(const Box *box, const Shape *from, const Shape *to)
{
    Shape from_squeezed = shape_squeezed(from), to_squeezed = shape_squeezed(to);
    if (!shape_equal(&from_squeezed, &to_squeezed)) {
        Box solid = box_without_gaps(box, from);
        return box_between(to, box_first(&solid, from), box_last(&solid, from));
    }
    Box moved = {*to};
    for (int64_t own = 0, axis = 0; axis < to->rank; axis++) {
        if (to->lengths[axis] == 1)
            continue;
        while (from->lengths[own] == 1)
            own++;
        moved = box_along(moved, axis, box->starts[own], box_end(box, own));
        own++;
    }
    return moved;
}

Box box_in_source(const Node *node, const Box *box)
{
    const Shape *whole = &node->operands[0]->shape;
    if (node->kind == NODE_RESHAPE)
        return box_reshaped(box, &node->shape, whole);
    Box source = {*whole};
    for (int64_t axis = 0; axis < whole->rank; axis++) {
        const AxisMapping *from = &node->mapping->axes[axis];
        Bounds reach =
            from->computed ? bounds_of(node->operands[from->computed], box) : (Bounds){0};
        int64_t near = from->start, far = from->start;
        if (from->axis != NO_AXIS) {
            near += from->step * box->starts[from->axis];
            far += from->step * (box_end(box, from->axis) - 1);
        }
        source = box_along(source, axis, greater(0, lesser(near, far) + reach.low),
                           lesser(whole->lengths[axis], greater(near, far) + reach.high + 1));
    }
    return source;
}

Node *graph_part(Graph *graph, Node *node, const Box *held, const Box *wanted)
{
    Mapping mapping = mapping_identity(held->shape.rank);
    for (int64_t axis = 0; axis < held->shape.rank; axis++)
        mapping.axes[axis].start = wanted->starts[axis] - held->starts[axis];
    return graph_view(graph, &node, 1, &wanted->shape, mapping);
}
