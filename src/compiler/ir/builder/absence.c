/* A mark is a cast that changes nothing, and has a complaint. */
#include "compiler/ir/builder/absence.h"

#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"

/* How far back a mark is sought. */
enum { DEEPEST_SEARCH = 12 };

Node *absence_mark(Graph *graph, Node *positions, const char *complaint)
{
    if (!complaint)
        return positions;
    return graph_add(graph, (Node){NODE_CAST, positions->type, positions->shape, &positions, 1,
                                   .complaint = complaint});
}

static bool is_mark(const Node *node)
{
    return node->kind == NODE_CAST && node->complaint;
}

static const char *find_complaint(const Node *node, int depth)
{
    while (!is_mark(node) && (node->kind == NODE_CAST || node->kind == NODE_VIEW ||
                              node->kind == NODE_RESHAPE || node->kind == NODE_STORED))
        node = node->operands[0];
    if (is_mark(node))
        return node->complaint;
    /* A choice between marked positions, as concat makes. */
    if (node->operation != &operation_select || depth == 0 ||
        !find_complaint(node->operands[1], depth - 1))
        return NULL;
    return find_complaint(node->operands[2], depth - 1);
}

const char *absence_complaint(const Node *node)
{
    return find_complaint(node, DEEPEST_SEARCH);
}

static Node *is_present(Graph *graph, Node *positions)
{
    return graph_binary(graph, &operation_less_equal, graph_literal(graph, number_integer(0)),
                        positions);
}

Node *absence_refuse(Graph *graph, Node *indices)
{
    const char *complaint = absence_complaint(indices);
    return complaint ? graph_require(graph, indices, is_present(graph, indices), complaint)
                     : indices;
}

/* ---- Formulas that test for absence ---------------------------------------------------------- */

/* The node before it was broadcast. */
static Node *unspread(Node *node)
{
    while (node->kind == NODE_RESHAPE ||
           (node->kind == NODE_VIEW && node->operand_count == 1 &&
            shape_size(&node->shape) > shape_size(&node->operands[0]->shape)))
        node = node->operands[0];
    return node;
}

/* Marked positions that the node is computed from, element by element; or NULL. */
static Node *tested_positions(Node *node, int depth)
{
    if (absence_complaint(node))
        return node;
    bool is_per_element = node->kind == NODE_APPLY || node->kind == NODE_CAST;
    for (size_t i = 0; is_per_element && depth > 0 && i < node->operand_count; i++) {
        Node *positions = tested_positions(node->operands[i], depth - 1);
        if (positions)
            return positions;
    }
    return NULL;
}

/* Whether element i of the operand serves only element i of the node, or copies of that. */
static bool passes_on(Node *node, size_t operand)
{
    if (node->kind == NODE_VIEW)
        return operand > 0 || unspread(node) != node;
    return node->kind == NODE_APPLY || node->kind == NODE_CAST || node->kind == NODE_RESHAPE ||
           node->kind == NODE_REQUIRE;
}

static bool refuses_absence(const Node *node, Node *positions)
{
    return node->kind == NODE_REQUIRE && node->complaint == absence_complaint(positions) &&
           unspread(node->operands[0]) == unspread(positions) &&
           shape_size(&node->shape) == shape_size(&positions->shape);
}

/* The node on the operands' replacements, which are by id from `first`. */
static Node *rebuild(Graph *graph, Node *node, Node *const *replacements, size_t first)
{
    Node *operands[CLAVE_MAX_RANK + 1], copy = *node;
    bool differs = false;
    for (size_t i = 0; i < node->operand_count && i < COUNT_OF(operands); i++) {
        Node *own = node->operands[i];
        operands[i] = own->id >= first && passes_on(node, i) ? replacements[own->id - first] : own;
        differs |= operands[i] != own;
    }
    copy.operands = operands;
    graph->place = node->place;
    return differs ? graph_add(graph, copy) : node;
}

Node *absence_excuse(Graph *graph, Node *values, Node *condition, bool wanted)
{
    condition = unspread(condition);
    Node *positions = tested_positions(condition, DEEPEST_SEARCH / 2);
    size_t first = positions ? unspread(positions)->id : 0;
    if (!positions || values->id < first)
        return values;
    Node *is_unused = graph_truth(graph, condition);
    if (wanted)
        is_unused = graph_unary(graph, &operation_invert, is_unused);
    Place outer = graph->place;
    Node **replacements = ARENA_NEW(graph->arena, Node *, values->id + 1 - first);
    for (size_t id = first; id <= values->id; id++) {
        Node *node = graph->nodes.items[id], *made = rebuild(graph, node, replacements, first);
        if (refuses_absence(node, positions)) {
            Node *holds = graph_binary(graph, &operation_or, node->operands[1],
                                       graph_reshape(graph, is_unused, &node->shape));
            made = graph_require(graph, node->operands[0], holds, node->complaint);
        }
        replacements[id - first] = made;
    }
    graph->place = outer;
    return replacements[values->id - first];
}
