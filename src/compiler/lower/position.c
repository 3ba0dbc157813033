#include "compiler/lower/position.h"

static const Code divide = {"$0 / $1"};

static Instruction *combine(Nest *nest, const Operation *operation, Instruction *a, Instruction *b)
{
    return nest_code(nest, &operation->code[KIND_SIGNED], nest->index_type, a, b);
}

static Instruction *size_value(Nest *nest, int64_t size)
{
    return nest_add(nest, (Instruction){INSTRUCTION_SIZE, nest->index_type, .affine = {size}});
}

Instruction *index_value(Nest *nest, const Index *index)
{
    bool has_affine = index->affine.offset != 0 || !index->computed;
    for (int axis = 0; axis < MAX_AXES; axis++)
        has_affine |= index->affine.strides[axis] != 0;
    if (!has_affine)
        return index->computed;
    Instruction *affine = nest_add(
        nest, (Instruction){INSTRUCTION_AFFINE, nest->index_type, .affine = index->affine});
    return index->computed ? combine(nest, &operation_add, index->computed, affine) : affine;
}

static Index index_of(Instruction *value)
{
    return value->kind == INSTRUCTION_AFFINE ? (Index){.affine = value->affine}
                                             : (Index){.computed = value};
}

static void add_scaled(Nest *nest, Index *sum, const Index *term, int64_t factor)
{
    sum->affine.offset += term->affine.offset * factor;
    for (int axis = 0; axis < MAX_AXES; axis++)
        sum->affine.strides[axis] += term->affine.strides[axis] * factor;
    if (!term->computed || factor == 0)
        return;
    Instruction *scaled =
        factor == 1 ? term->computed
                    : combine(nest, &operation_multiply, term->computed, size_value(nest, factor));
    sum->computed = sum->computed ? combine(nest, &operation_add, sum->computed, scaled) : scaled;
}

Position position_in_domain(const Shape *domain, int64_t skipped_axes)
{
    Position position = {0};
    Index *next = position.coordinates;
    for (int64_t axis = 0; axis < domain->rank; axis++) {
        if (!(skipped_axes >> axis & 1))
            (next++)->affine.strides[axis] = domain->lengths[axis] > 1;
    }
    return position;
}

static Position with_coordinates(Nest *nest, const Position *position, const Shape *shape)
{
    if (!position->is_flat)
        return *position;
    Position spread = {0};
    Index rest = position->coordinates[0];
    int64_t size = shape_size(shape);
    for (int64_t axis = shape->rank - 1; axis >= 0; axis--) {
        int64_t length = shape->lengths[axis];
        if (length == 1)
            continue;
        if (length == size) {
            spread.coordinates[axis] = rest;
            break;
        }
        Instruction *whole = index_value(nest, &rest), *divisor = size_value(nest, length);
        rest = (Index){.computed = nest_code(nest, &divide, nest->index_type, whole, divisor)};
        spread.coordinates[axis].computed =
            combine(nest, &operation_subtract, whole,
                    combine(nest, &operation_multiply, rest.computed, divisor));
        size /= length;
    }
    return spread;
}

Index position_address(Nest *nest, const Position *position, const Layout *layout)
{
    Index address = {.affine = {layout->offset}};
    if (position->is_flat && layout_is_dense(layout)) {
        add_scaled(nest, &address, &position->coordinates[0], 1);
        return address;
    }
    Position spread = with_coordinates(nest, position, &layout->shape);
    for (int64_t axis = 0; axis < layout->shape.rank; axis++) {
        if (layout->shape.lengths[axis] > 1)
            add_scaled(nest, &address, &spread.coordinates[axis], layout->strides[axis]);
    }
    return address;
}

Index position_flat(Nest *nest, const Position *position, const Shape *shape)
{
    Layout dense = layout_dense(CLAVE_U8, shape);
    return position_address(nest, position, &dense);
}

/* Where each axis of `to` is some neighbouring axes of `from`, no division is needed. */
Position position_reshaped(Nest *nest, const Position *position, const Shape *from, const Shape *to)
{
    if (position->is_flat)
        return *position;
    Position reshaped = {0};
    for (int64_t from_axis = from->rank, to_axis = to->rank; to_axis--;) {
        int64_t merged = 1;
        for (; merged < to->lengths[to_axis] && from_axis > 0; merged *= from->lengths[from_axis]) {
            if (from->lengths[--from_axis] > 1)
                add_scaled(nest, &reshaped.coordinates[to_axis], &position->coordinates[from_axis],
                           merged);
        }
        if (merged != to->lengths[to_axis])
            return (Position){.is_flat = true,
                              .coordinates = {position_flat(nest, position, from)}};
    }
    return reshaped;
}

Position position_viewed(Nest *nest, const Position *position, const Node *view,
                         Instruction *const *operands)
{
    Position own = with_coordinates(nest, position, &view->shape), source = {0};
    for (int64_t axis = 0; axis < view->operands[0]->shape.rank; axis++) {
        const AxisMapping *mapping = &view->mapping->axes[axis];
        Index *coordinate = &source.coordinates[axis];
        if (mapping->computed)
            *coordinate = index_of(nest_cast(nest, operands[mapping->computed], nest->index_type));
        coordinate->affine.offset += mapping->start;
        if (mapping->axis != NO_AXIS)
            add_scaled(nest, coordinate, &own.coordinates[mapping->axis], mapping->step);
    }
    return source;
}
