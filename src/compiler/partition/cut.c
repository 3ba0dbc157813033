#include "compiler/partition/cut.h"

#include "compiler/ir/algorithm.h"
#include "compiler/ir/builder/view.h"
#include "core/integer.h"

#include <string.h>

Node *cut_whole(Cutter *cutter, const Node *node)
{
    return cut(cutter, node, &(Box){node->shape});
}

Node *cut_copy(Cutter *cutter, const Node *node, const Shape *shape, Node *const *operands)
{
    Node copy = *node;
    copy.shape = *shape;
    copy.operands = operands;
    return builder_add(cutter->builder, copy);
}

/* Each operand in the same box; or whole, if that is NULL. */
static Node **cut_operands(Cutter *cutter, const Node *node, size_t first, const Box *box)
{
    Node **operands = ARENA_NEW(cutter->builder->arena, Node *, node->operand_count);
    for (size_t i = first; i < node->operand_count; i++) {
        const Node *operand = node->operands[i];
        operands[i] =
            box && operand->shape.rank ? cut(cutter, operand, box) : cut_whole(cutter, operand);
    }
    return operands;
}

/* Neighbouring slices of an input share a window, so that it crosses the bus once. */
static bool widens_to(InputWindow *window, const Node *input, const Box *box)
{
    if (window->input != input)
        return false;
    Box both = box_around(&window->box, box);
    int64_t apart = shape_size(&window->box.shape) + shape_size(&box->shape);
    if (input->settings ? memcmp(&window->box, box, sizeof *box) != 0
                        : shape_size(&both.shape) > apart)
        return false;
    window->box = both;
    return true;
}

static Node *cut_input(Cutter *cutter, const Node *input, const Box *box)
{
    InputWindows *windows = &cutter->windows;
    size_t index = 0;
    for (; index < windows->count; index++) {
        InputWindow *window = &windows->items[index], widened = *window;
        if (!widens_to(&widened, input, box))
            continue;
        if (!windows->are_fixed)
            *window = widened;
        if (shape_equal(&window->box.shape, &widened.box.shape))
            break;
    }
    if (index == windows->count)
        LIST_PUSH(cutter->builder->arena, *windows, (InputWindow){input, *box});
    const Box *held = &windows->items[index].box;
    Node *whole = builder_add(
        cutter->builder, (Node){NODE_INPUT, input->type, held->shape, .input = (int64_t)index});
    return builder_part(cutter->builder, whole, held, box);
}

static Node *cut_view(Cutter *cutter, const Node *view, const Box *box)
{
    Box source = box_in_source(view, box);
    Node **operands = cut_operands(cutter, view, 1, box);
    operands[0] = cut(cutter, view->operands[0], &source);
    Mapping mapping = *view->mapping;
    for (int64_t axis = 0; axis < source.shape.rank; axis++) {
        AxisMapping *from = &mapping.axes[axis];
        from->start -= source.starts[axis];
        if (from->axis != NO_AXIS)
            from->start += from->step * box->starts[from->axis];
    }
    return builder_view(cutter->builder, operands, view->operand_count, &box->shape, mapping);
}

static Node *cut_reshape(Cutter *cutter, const Node *node, const Box *box)
{
    Builder *builder = cutter->builder;
    Box source = box_in_source(node, box);
    Node *elements = cut(cutter, node->operands[0], &source);
    if (shape_size(&source.shape) == shape_size(&box->shape))
        return builder_reshape(builder, elements, &box->shape);
    Reshaping way = box_reshaping(node, box);
    elements = builder_reshape(builder, elements, &way.flat_source.shape);
    elements = builder_part(builder, elements, &way.flat_source, &way.flat_solid);
    return builder_part(builder, builder_reshape(builder, elements, &way.solid.shape), &way.solid,
                        box);
}

Node *cut_reduction(Cutter *cutter, const Node *node, const Box *domain)
{
    Shape kept = {0};
    for (int64_t axis = 0; axis < domain->shape.rank; axis++) {
        if (!(node->axes >> axis & 1))
            kept.lengths[kept.rank++] = domain->shape.lengths[axis];
    }
    return cut_copy(cutter, node, &kept, cut_operands(cutter, node, 0, domain));
}

static Node *cut_kept_axes(Cutter *cutter, const Node *node, const Box *box)
{
    Box domain = {node->operands[0]->shape};
    for (int64_t axis = 0, own = 0; axis < domain.shape.rank; axis++) {
        if (node->axes >> axis & 1)
            continue;
        domain = box_along(domain, axis, box->starts[own], box_end(box, own));
        own++;
    }
    return cut_reduction(cutter, node, &domain);
}

Node *cut_with_halo(Cutter *cutter, const Node *node, const Box *box, const int64_t *reach)
{
    Box wider = *box;
    for (int64_t axis = 0; axis < box->shape.rank; axis++)
        wider = box_along(wider, axis, max_i64(0, box->starts[axis] - reach[axis]),
                          min_i64(node->shape.lengths[axis], box_end(box, axis) + reach[axis]));
    Node **operands = cut_operands(cutter, node, 1, NULL);
    Box source = wider;
    for (int64_t axis = 0; axis < box->shape.rank; axis++) {
        if (wider.shape.lengths[axis] == node->shape.lengths[axis])
            source.shape.lengths[axis] = node->operands[0]->shape.lengths[axis];
    }
    operands[0] = cut(cutter, node->operands[0], &source);
    return builder_part(cutter->builder, cut_copy(cutter, node, &wider.shape, operands), &wider,
                        box);
}

Node *cut_in_step(Cutter *cutter, const Node *node, const Box *box, size_t operand)
{
    Node **operands = ARENA_NEW(cutter->builder->arena, Node *, node->operand_count);
    for (size_t i = 0; i < node->operand_count; i++)
        operands[i] = i == operand ? cut(cutter, node->operands[i], box)
                                   : cut_whole(cutter, node->operands[i]);
    return cut_copy(cutter, node, &box->shape, operands);
}

static Box whole_rows(const Box *box, const Node *node)
{
    int64_t length = node->shape.rank ? shape_row_length(&node->shape) : 1;
    return box_along(*box, box->shape.rank - 1, 0, length);
}

static bool works_row_by_row(const Node *node)
{
    for (size_t i = 0; i < node->operand_count; i++) {
        Box rows = whole_rows(&(Box){node->shape}, node->operands[i]);
        if (!shape_equal(&rows.shape, &node->operands[i]->shape))
            return false;
    }
    return true;
}

static Node *cut_rows_or_all(Cutter *cutter, const Node *node, const Box *box, bool has_rows)
{
    Box held = has_rows ? whole_rows(box, node) : (Box){node->shape};
    Node **operands = ARENA_NEW(cutter->builder->arena, Node *, node->operand_count);
    for (size_t i = 0; i < node->operand_count; i++) {
        const Node *operand = node->operands[i];
        Box rows = has_rows ? whole_rows(box, operand) : (Box){operand->shape};
        operands[i] = cut(cutter, operand, &rows);
    }
    return builder_part(cutter->builder, cut_copy(cutter, node, &held.shape, operands), &held, box);
}

Node *cut_from_whole(Cutter *cutter, const Node *node, const Box *box)
{
    return cut_rows_or_all(cutter, node, box, false);
}

/* With no way of its own, an algorithm is cut between its rows. */
static Node *cut_algorithm(Cutter *cutter, const Node *node, const Box *box)
{
    return node->algorithm->cut ? node->algorithm->cut(cutter, node, box)
                                : cut_rows_or_all(cutter, node, box, works_row_by_row(node));
}

/* These take no memory to speak of, and their values go by places in the whole. */
static Node *cut_by_places(Cutter *cutter, const Node *node, const Box *box)
{
    Node *whole = cut_copy(cutter, node, &node->shape, cut_operands(cutter, node, 0, NULL));
    return builder_part(cutter->builder, whole, &(Box){node->shape}, box);
}

/* One that has an entry for each word of some text may be as long as that. */
static Node *cut_table(Cutter *cutter, const Node *node, const Box *box)
{
    Node part = *node;
    part.elements = (const char *)node->elements + box->starts[0] * type_info[node->type].size;
    return cut_copy(cutter, &part, &box->shape, NULL);
}

static Node *cut_by_kind(Cutter *cutter, const Node *node, const Box *box)
{
    switch (node->kind) {
    case NODE_NUMBER:
        return (node->is_variable ? builder_variable : builder_literal)(cutter->builder,
                                                                        node->number);
    case NODE_INPUT:
        return cut_input(cutter, node, box);
    case NODE_VIEW:
        return cut_view(cutter, node, box);
    case NODE_RESHAPE:
        return cut_reshape(cutter, node, box);
    case NODE_REDUCE:
        return cut_kept_axes(cutter, node, box);
    case NODE_ALGORITHM:
        return cut_algorithm(cutter, node, box);
    case NODE_BYPRODUCT:
        return node->operands[0]->algorithm->cut(cutter, node, box);
    case NODE_TABLE:
        return node->elements && node->shape.rank == 1 ? cut_table(cutter, node, box)
                                                       : cut_by_places(cutter, node, box);
    case NODE_INDEX:
    case NODE_RANDOM:
        return cut_by_places(cutter, node, box);
    default:
        return cut_copy(cutter, node, &box->shape, cut_operands(cutter, node, 0, box));
    }
}

Node *cut(Cutter *cutter, const Node *node, const Box *box)
{
    node = partition_resolve(cutter->partition, node, cutter->phase);
    struct {
        const void *node, *loop;
        Box box;
    } key = {node, cutter->loop, *box};
    void **known = map_place(&cutter->known, &key, sizeof key);
    if (*known)
        return *known;
    SourceSpan outer = cutter->builder->span;
    cutter->builder->span = node->span;
    if (++cutter->depth > DEEPEST_CUT)
        partition_fail_too_deep(cutter->builder->arena);
    Node *chunk = cut_loop_node(cutter, node, box);
    *known = chunk ? chunk : cut_by_kind(cutter, node, box);
    cutter->depth--;
    cutter->builder->span = outer;
    return *known;
}
