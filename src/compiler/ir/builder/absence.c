/* A mark is a cast that changes nothing, and has a deferred error. */
#include "compiler/ir/builder/absence.h"

#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"

/* How far back a mark is sought. */
enum { DEEPEST_SEARCH = 12 };

Node *absence_mark(Builder *builder, Node *positions, const char *deferred_error)
{
    if (!deferred_error)
        return positions;
    return builder_add(builder, (Node){NODE_CAST, positions->type, positions->shape, &positions, 1,
                                       .deferred_error = deferred_error});
}

static bool is_mark(const Node *node)
{
    return node->kind == NODE_CAST && node->deferred_error;
}

static const char *find_complaint(const Node *node, int depth)
{
    while (!is_mark(node) && (node->kind == NODE_CAST || node->kind == NODE_VIEW ||
                              node->kind == NODE_RESHAPE || node->kind == NODE_STORED))
        node = node->operands[0];
    if (is_mark(node))
        return node->deferred_error;
    /* A choice between marked positions, as concat makes. */
    if (node->operation != &operation_select || depth == 0 ||
        !find_complaint(node->operands[1], depth - 1))
        return NULL;
    return find_complaint(node->operands[2], depth - 1);
}

const char *absence_error(const Node *node)
{
    return find_complaint(node, DEEPEST_SEARCH);
}

static Node *is_present(Builder *builder, Node *positions)
{
    return builder_binary(builder, &operation_less_equal,
                          builder_literal(builder, number_integer(0)), positions);
}

Node *absence_refuse(Builder *builder, Node *indices)
{
    const char *deferred_error = absence_error(indices);
    return deferred_error
               ? builder_require(builder, indices, is_present(builder, indices), deferred_error)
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
    if (absence_error(node))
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
    return node->kind == NODE_REQUIRE && node->deferred_error == absence_error(positions) &&
           unspread(node->operands[0]) == unspread(positions) &&
           shape_size(&node->shape) == shape_size(&positions->shape);
}

/* The node on the operands' replacements, which are by id from `first`. */
static Node *rebuild(Builder *builder, Node *node, Node *const *replacements, size_t first)
{
    Node *operands[CLAVE_MAX_RANK + 1], copy = *node;
    bool differs = false;
    for (size_t i = 0; i < node->operand_count && i < COUNT_OF(operands); i++) {
        Node *own = node->operands[i];
        operands[i] = own->id >= first && passes_on(node, i) ? replacements[own->id - first] : own;
        differs |= operands[i] != own;
    }
    copy.operands = operands;
    builder->span = node->span;
    return differs ? builder_add(builder, copy) : node;
}

Node *absence_excuse(Builder *builder, Node *values, Node *condition, bool wanted)
{
    condition = unspread(condition);
    Node *positions = tested_positions(condition, DEEPEST_SEARCH / 2);
    size_t first = positions ? unspread(positions)->id : 0;
    if (!positions || values->id < first)
        return values;
    Node *is_unused = builder_truth(builder, condition);
    if (wanted)
        is_unused = builder_unary(builder, &operation_invert, is_unused);
    SourceSpan outer = builder->span;
    Node **replacements = ARENA_NEW(builder->arena, Node *, values->id + 1 - first);
    for (size_t id = first; id <= values->id; id++) {
        Node *node = builder->graph->nodes.items[id],
             *made = rebuild(builder, node, replacements, first);
        if (refuses_absence(node, positions)) {
            Node *holds = builder_binary(builder, &operation_or, node->operands[1],
                                         builder_reshape(builder, is_unused, &node->shape));
            made = builder_require(builder, node->operands[0], holds, node->deferred_error);
        }
        replacements[id - first] = made;
    }
    builder->span = outer;
    return replacements[values->id - first];
}
