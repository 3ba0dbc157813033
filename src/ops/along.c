#include "ops/along.h"

#include "compiler/ir/builder/view.h"

/* From here on, it pays to transpose in tiles before reading along the rows. */
enum { SMALLEST_STORED_TRANSPOSE = 1 << 16 };

static Node *ready_for_reading(Graph *graph, const Node *array, Node *moved)
{
    bool is_worth_storing = moved != array && moved->kind == NODE_VIEW &&
                            shape_size(&array->shape) >= SMALLEST_STORED_TRANSPOSE;
    return is_worth_storing ? graph_stored(graph, moved) : moved;
}

Along along_axis(Graph *graph, const Value *array, const Value *axis, bool flattens)
{
    Node *rows = value_array(graph, array);
    if (rows->shape.rank == 0 || (flattens && !value_is_given(axis)))
        rows = graph_flatten(graph, rows);
    int64_t last = rows->shape.rank - 1;
    int64_t from = value_is_given(axis) ? value_axis(graph, axis, rows->shape.rank) : last;
    Node *moved = ready_for_reading(graph, rows, graph_move_axis(graph, rows, from, last));
    return (Along){moved, from, shape_row_length(&moved->shape)};
}

Node *along_restore(Graph *graph, const Along *along, Node *result)
{
    return graph_move_axis(graph, result, result->shape.rank - 1, along->axis);
}

Node *along_axes(Graph *graph, Node *array, int64_t axes)
{
    Shape matrix = {2, {1, 1}};
    Node *moved = array;
    for (int64_t axis = 0, kept = 0; axis < array->shape.rank; axis++) {
        matrix.lengths[axes >> axis & 1] *= array->shape.lengths[axis];
        if (!(axes >> axis & 1))
            moved = graph_move_axis(graph, moved, axis, kept++);
    }
    return graph_reshape(graph, ready_for_reading(graph, array, moved), &matrix);
}

Node *along_take(Graph *graph, Node *rows, Node *positions)
{
    int64_t last = rows->shape.rank - 1;
    Shape shape = rows->shape;
    shape.lengths[last] = shape_row_length(&positions->shape);
    Mapping mapping = mapping_identity(shape.rank);
    mapping.axes[last] = (AxisMapping){.axis = NO_AXIS, .computed = 1};
    return graph_view(graph, (Node *[]){rows, positions}, 2, &shape, mapping);
}
