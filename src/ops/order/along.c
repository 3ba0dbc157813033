#include "ops/order/along.h"

#include "formula/view.h"

/* From here on, it pays to transpose in tiles before reading along the rows. */
enum { SMALLEST_STORED_TRANSPOSE = 1 << 16 };

Along along_axis(Graph *graph, const Value *array, const Value *axis, bool flattens)
{
    Node *rows = value_array(graph, array);
    if (rows->shape.rank == 0 || (flattens && !value_is_given(axis)))
        rows = graph_flatten(graph, rows);
    int64_t last = rows->shape.rank - 1;
    int64_t from = value_is_given(axis) ? value_axis(graph, axis, rows->shape.rank) : last;
    Node *moved = graph_move_axis(graph, rows, from, last);
    if (moved != rows && moved->kind == NODE_VIEW &&
        shape_size(&rows->shape) >= SMALLEST_STORED_TRANSPOSE)
        moved = graph_stored(graph, moved);
    return (Along){moved, from, shape_row_length(&moved->shape)};
}

Node *along_restore(Graph *graph, const Along *along, Node *result)
{
    return graph_move_axis(graph, result, result->shape.rank - 1, along->axis);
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
