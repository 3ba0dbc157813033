#include "compiler/partition/box.h"

#include "compiler/ir/builder/view.h"
#include "compiler/partition/bounds.h"
#include "core/integer.h"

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

/* The axes from `first` on. */
static Box tail_of(const Box *box, int64_t first)
{
    Box tail = {{box->shape.rank - first}};
    for (int64_t axis = first; axis < box->shape.rank; axis++)
        tail = box_along(tail, axis - first, box->starts[axis], box_end(box, axis));
    return tail;
}

/* The axes of `head` before `first`, and then those of `tail`. */
static Box joined(const Box *head, int64_t first, const Box *tail)
{
    Box box = {{first + tail->shape.rank}};
    for (int64_t axis = 0; axis < box.shape.rank; axis++)
        box = axis < first
                  ? box_along(box, axis, head->starts[axis], box_end(head, axis))
                  : box_along(box, axis, tail->starts[axis - first], box_end(tail, axis - first));
    return box;
}

static Box flattened_from(const Box *box, const Shape *whole, int64_t first)
{
    Box tail = tail_of(box, first), all = tail_of(&(Box){*whole}, first);
    return joined(box, first,
                  &(Box){{1, {shape_size(&tail.shape)}}, {box_first(&tail, &all.shape)}});
}

/* A box in `to` with no gaps from axis `first` on, which holds the positions that `box` spans. */
static Box spanning(const Box *box, const Shape *from, const Shape *to, int64_t first)
{
    Box tail = tail_of(box, first), own = tail_of(&(Box){*from}, first);
    Box other = tail_of(&(Box){*to}, first);
    tail = box_between(&other.shape, box_first(&tail, &own.shape), box_last(&tail, &own.shape));
    return joined(box, first, &tail);
}

Reshaping box_reshaping(const Node *node, const Box *box)
{
    const Shape *own = &node->shape, *source = &node->operands[0]->shape;
    int64_t kept = 0;
    while (kept + 1 < lesser(own->rank, source->rank) &&
           own->lengths[kept] == source->lengths[kept])
        kept++;
    Reshaping way = {.solid = spanning(box, own, own, kept)};
    way.source = spanning(&way.solid, own, source, kept);
    way.flat_source = flattened_from(&way.source, source, kept);
    way.flat_solid = flattened_from(&way.solid, own, kept);
    return way;
}

static Box box_reshaped(const Node *node, const Box *box)
{
    const Shape *from = &node->shape, *to = &node->operands[0]->shape;
    Shape from_squeezed = shape_squeezed(from), to_squeezed = shape_squeezed(to);
    if (!shape_equal(&from_squeezed, &to_squeezed))
        return box_reshaping(node, box).source;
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
        return box_reshaped(node, box);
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
