#include "compiler/ir/builder/loop.h"

#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/complex.h"
#include "compiler/ir/builder/view.h"

#include <string.h>

/* A body past either of these may not fit a kernel, and cannot be cut. */
enum { MAX_BODY_NODES = 800, MAX_ARGUMENTS = 48 };

Loop *loop_open(Builder *builder)
{
    Loop *loop = ARENA_NEW(builder->arena, Loop, 1);
    loop->round = builder_add(builder, (Node){NODE_ROUND, CLAVE_I64, .loop = loop});
    loop->first_guard = builder->graph->guards.count;
    return loop;
}

size_t loop_add_variable(Builder *builder, Loop *loop, Node *initial)
{
    Node *carried =
        node_is_number(initial)
            ? builder_changing(builder, initial)
            : builder_add(builder, (Node){NODE_CARRIED, initial->type, initial->shape, .loop = loop,
                                          .variant = (int64_t)loop->variables.count});
    carried->changes_in_kernel = node_is_number(initial);
    return LIST_PUSH(builder->arena, loop->variables, (Variable){initial, carried});
}

bool loop_values_agree(const Node *a, const Node *b)
{
    return node_is_number(a) == node_is_number(b) &&
           node_is_complex_number(a) == node_is_complex_number(b) && a->type == b->type &&
           shape_equal(&a->shape, &b->shape);
}

/* By node id, which nodes follow from the variables that are arrays, or else from any placeholder.
 */
static bool *find_followers(const Builder *builder, const Loop *loop, bool of_arrays)
{
    bool *follows = ARENA_NEW(builder->arena, bool, builder->graph->nodes.count);
    follows[loop->round->id] = !of_arrays;
    for (size_t i = 0; i < loop->variables.count; i++) {
        const Node *carried = loop->variables.items[i].carried;
        follows[carried->id] = !of_arrays || !node_is_number(carried);
    }
    for (size_t id = loop->round->id; id < builder->graph->nodes.count; id++) {
        const Node *node = builder->graph->nodes.items[id];
        for (size_t i = 0; i < node->operand_count; i++)
            follows[id] |= follows[node->operands[i]->id];
    }
    return follows;
}

const bool *loop_followers(const Builder *builder, const Loop *loop)
{
    return find_followers(builder, loop, false);
}

static bool only_spreads(const Node *node)
{
    const Shape *source = &node->operands[0]->shape;
    if (!shape_spreads_to(source, &node->shape))
        return false;
    Mapping spread = mapping_broadcast(source, node->shape.rank);
    return node->kind == NODE_RESHAPE || memcmp(node->mapping, &spread, sizeof spread) == 0;
}

/* A kernel holds only its own element of each variable, but can make any of anything else. */
static bool is_per_element(const Node *node, const bool *follows_arrays)
{
    if (node->kind != NODE_VIEW && node->kind != NODE_RESHAPE)
        return !node_needs_buffer(node) && node->kind != NODE_TABLE;
    const Node *source = node->operands[0];
    return !follows_arrays[source->id] || shape_size(&source->shape) == 1 || only_spreads(node);
}

static bool are_all_per_element(const Builder *builder, const Loop *loop, const bool *is_in_body)
{
    const bool *follows_arrays = find_followers(builder, loop, true);
    for (size_t id = loop->round->id; id < builder->graph->nodes.count; id++) {
        if (is_in_body[id] && !is_per_element(builder->graph->nodes.items[id], follows_arrays))
            return false;
    }
    return true;
}

typedef LIST(Node *) Nodes;

/* Fills in the body, and returns the arrays that it reads from outside. */
static Nodes find_body(const Builder *builder, Loop *loop, const bool *is_in_body)
{
    bool *is_reached = ARENA_NEW(builder->arena, bool, builder->graph->nodes.count);
    for (size_t i = 0; i < loop->variables.count; i++) {
        const Variable *variable = &loop->variables.items[i];
        is_reached[variable->initial->id] = is_reached[variable->next->id] = true;
    }
    Nodes outside = {0};
    for (size_t id = builder->graph->nodes.count; id--;) {
        Node *node = builder->graph->nodes.items[id];
        if (!is_reached[id] || node_is_number(node))
            continue;
        if (!is_in_body[id]) {
            LIST_PUSH(builder->arena, outside, node);
            continue;
        }
        LIST_PUSH(builder->arena, loop->body, node);
        loop->can_fault |=
            node->kind == NODE_REQUIRE || (node->kind == NODE_LOOP && node->loop->can_fault);
        for (size_t i = 0; i < node->operand_count; i++)
            is_reached[node->operands[i]->id] = true;
    }
    return outside;
}

static bool fits_a_kernel(const Loop *loop, const Nodes *outside)
{
    size_t arguments = 0;
    for (size_t i = 0; i < outside->count; i++) {
        const Node *node = outside->items[i];
        while (node->kind == NODE_VIEW && node->operand_count == 1)
            node = node->operands[0];
        arguments += node->kind != NODE_CONSTANT || node->operands[0]->is_variable;
    }
    return loop->body.count <= MAX_BODY_NODES && arguments <= MAX_ARGUMENTS;
}

bool loop_close(Builder *builder, Loop *loop, Node *count)
{
    const bool *is_in_body = loop_followers(builder, loop);
    if (!are_all_per_element(builder, loop, is_in_body))
        return false;
    Nodes outside = find_body(builder, loop, is_in_body), operands = {0};
    if (!fits_a_kernel(loop, &outside) || !loop_run_numbers(builder, loop, count, is_in_body))
        return false;
    LIST_PUSH(builder->arena, operands, builder_cast(builder, count, CLAVE_I64));
    for (size_t i = 0; i < outside.count; i++)
        LIST_PUSH(builder->arena, operands, outside.items[i]);
    for (size_t i = 0; i < loop->lookups.count; i++)
        LIST_PUSH(builder->arena, operands, loop->lookups.items[i].element->operands[0]);
    Node *whole = builder_add(builder, (Node){NODE_LOOP, CLAVE_BOOL, .operands = operands.items,
                                              .operand_count = operands.count, .loop = loop});
    for (size_t i = 0; i < loop->variables.count; i++) {
        Variable *variable = &loop->variables.items[i];
        if (!node_is_number(variable->next))
            variable->outcome = builder_add(builder, (Node){NODE_OUTCOME, variable->next->type,
                                                            variable->next->shape, &whole, 1,
                                                            .loop = loop, .variant = (int64_t)i});
    }
    return true;
}
