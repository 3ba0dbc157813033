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
    return graph_add(cutter->graph, copy);
}

/* Each operand in the same box; or whole, if that is NULL. */
static Node **cut_operands(Cutter *cutter, const Node *node, size_t first, const Box *box)
{
    Node **operands = ARENA_NEW(cutter->graph->arena, Node *, node->operand_count);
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
        LIST_PUSH(cutter->graph->arena, *windows, (InputWindow){input, *box});
    const Box *held = &windows->items[index].box;
    Node *whole = graph_add(cutter->graph,
                            (Node){NODE_INPUT, input->type, held->shape, .input = (int64_t)index});
    return graph_part(cutter->graph, whole, held, box);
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
    return graph_view(cutter->graph, operands, view->operand_count, &box->shape, mapping);
}

static Node *cut_reshape(Cutter *cutter, const Node *node, const Box *box)
{
    Graph *graph = cutter->graph;
    Box source = box_in_source(node, box);
    Node *elements = cut(cutter, node->operands[0], &source);
    if (shape_size(&source.shape) == shape_size(&box->shape))
        return graph_reshape(graph, elements, &box->shape);
    Reshaping way = box_reshaping(node, box);
    elements = graph_reshape(graph, elements, &way.flat_source.shape);
    elements = graph_part(graph, elements, &way.flat_source, &way.flat_solid);
    return graph_part(graph, graph_reshape(graph, elements, &way.solid.shape), &way.solid, box);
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
        wider = box_along(wider, axis, greater(0, box->starts[axis] - reach[axis]),
                          lesser(node->shape.lengths[axis], box_end(box, axis) + reach[axis]));
    Node **operands = cut_operands(cutter, node, 1, NULL);
    operands[0] = cut(cutter, node->operands[0], &wider);
    return graph_part(cutter->graph, cut_copy(cutter, node, &wider.shape, operands), &wider, box);
}

Node *cut_in_step(Cutter *cutter, const Node *node, const Box *box, size_t operand)
{
    Node **operands = ARENA_NEW(cutter->graph->arena, Node *, node->operand_count);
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
    return !node->algorithm->makes_image;
}

/* With no way of its own, an algorithm is cut between its rows, and one for images not at all. */
static Node *cut_algorithm(Cutter *cutter, const Node *node, const Box *box)
{
    const Algorithm *algorithm = node->algorithm;
    if (algorithm->cut)
        return algorithm->cut(cutter, node, box);
    bool has_rows = works_row_by_row(node);
    Box held = has_rows ? whole_rows(box, node) : (Box){node->shape};
    Node **operands = ARENA_NEW(cutter->graph->arena, Node *, node->operand_count);
    for (size_t i = 0; i < node->operand_count; i++) {
        const Node *operand = node->operands[i];
        Box rows = has_rows ? whole_rows(box, operand) : (Box){operand->shape};
        operands[i] = cut(cutter, operand, &rows);
    }
    return graph_part(cutter->graph, cut_copy(cutter, node, &held.shape, operands), &held, box);
}

static Node *cut_by_kind(Cutter *cutter, const Node *node, const Box *box)
{
    switch (node->kind) {
    case NODE_NUMBER:
        return (node->is_variable ? graph_variable : graph_literal)(cutter->graph, node->number);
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
    case NODE_TABLE:
    case NODE_INDEX:
    case NODE_RANDOM: {
        /* These take no memory to speak of, and their values go by places in the whole. */
        Node *whole = cut_copy(cutter, node, &node->shape, cut_operands(cutter, node, 0, NULL));
        return graph_part(cutter->graph, whole, &(Box){node->shape}, box);
    }
    default:
        return cut_copy(cutter, node, &box->shape, cut_operands(cutter, node, 0, box));
    }
}

Node *cut(Cutter *cutter, const Node *node, const Box *box)
{
    node = partition_resolve(cutter->partition, node, cutter->sweep);
    struct {
        const void *node, *loop;
        Box box;
    } key = {node, cutter->loop, *box};
    void **known = map_place(&cutter->known, &key, sizeof key);
    if (*known)
        return *known;
    Place outer = cutter->graph->place;
    cutter->graph->place = node->place;
    if (++cutter->depth > DEEPEST_CUT)
        partition_fail_too_deep(cutter->graph->arena);
    Node *piece = cut_loop_node(cutter, node, box);
    *known = piece ? piece : cut_by_kind(cutter, node, box);
    cutter->depth--;
    cutter->graph->place = outer;
    return *known;
}
