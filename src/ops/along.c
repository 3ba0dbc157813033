#include "ops/along.h"

#include "compiler/ir/builder/view.h"

/* From here on, it pays to transpose in tiles before reading along the rows. */
enum { SMALLEST_STORED_TRANSPOSE = 1 << 16 };

static Node *ready_for_reading(Builder *builder, const Node *array, Node *moved)
{
    bool is_worth_storing = moved != array && moved->kind == NODE_VIEW &&
                            shape_size(&array->shape) >= SMALLEST_STORED_TRANSPOSE;
    return is_worth_storing ? builder_stored(builder, moved) : moved;
}

Series series_of(Builder *builder, const Value *array, const Value *axis, bool flattens)
{
    Node *values = value_array(builder, array);
    if (values->shape.rank == 0 || (flattens && !value_is_given(axis)))
        values = builder_flatten(builder, values);
    int64_t rank = values->shape.rank;
    return (Series){values, value_is_given(axis) ? value_axis(builder, axis, rank) : rank - 1};
}

Along along_series(Builder *builder, Series series)
{
    int64_t last = series.values->shape.rank - 1;
    Node *moved = ready_for_reading(builder, series.values,
                                    builder_move_axis(builder, series.values, series.axis, last));
    return (Along){moved, series.axis, shape_row_length(&moved->shape)};
}

Along along_axis(Builder *builder, const Value *array, const Value *axis, bool flattens)
{
    return along_series(builder, series_of(builder, array, axis, flattens));
}

Node *along_restore(Builder *builder, const Along *along, Node *result)
{
    return builder_move_axis(builder, result, result->shape.rank - 1, along->axis);
}

Node *along_axes(Builder *builder, Node *array, int64_t axes)
{
    Shape matrix = {2, {1, 1}};
    Node *moved = array;
    for (int64_t axis = 0, kept = 0; axis < array->shape.rank; axis++) {
        matrix.lengths[axes >> axis & 1] *= array->shape.lengths[axis];
        if (!(axes >> axis & 1))
            moved = builder_move_axis(builder, moved, axis, kept++);
    }
    return builder_reshape(builder, ready_for_reading(builder, array, moved), &matrix);
}

Node *along_take(Builder *builder, Node *rows, Node *positions)
{
    int64_t last = rows->shape.rank - 1;
    Shape shape = rows->shape;
    shape.lengths[last] = shape_row_length(&positions->shape);
    Mapping mapping = mapping_identity(shape.rank);
    mapping.axes[last] = (AxisMapping){.axis = NO_AXIS, .computed = 1};
    return builder_view(builder, (Node *[]){rows, positions}, 2, &shape, mapping);
}
