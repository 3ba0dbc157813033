#include "compiler/ir/effort.h"

#include "compiler/ir/algorithm.h"
#include "compiler/ir/loop.h"

#include <math.h>

enum { RANDOM_OPERATIONS = 20, ALGORITHM_OPERATIONS = 200 };

typedef struct Demand {
    double elements;
    const Node *group; /* the node that they are computed for, or NULL for the results */
    bool has_several_groups;
} Demand;

static bool is_maths(const Node *node)
{
    return node->kind == NODE_APPLY && node->operation->code[KIND_FLOAT].maths;
}

static double for_each_element(const Node *node)
{
    if (node->kind != NODE_LOOP)
        return is_maths(node)              ? MATHS_OPERATIONS
               : node->kind == NODE_RANDOM ? RANDOM_OPERATIONS
                                           : node->kind != NODE_VIEW && node->kind != NODE_CONSTANT;
    double body = 0;
    for (size_t i = 0; i < node->loop->body.count; i++)
        body += for_each_element(node->loop->body.items[i]);
    const Node *count = node->operands[0];
    return count->kind == NODE_CONSTANT ? body * fmax(0, count->operands[0]->number.real) : body;
}

static void ask_for(Demand *demand, Demand more)
{
    demand->has_several_groups |=
        more.has_several_groups || (demand->elements > 0 && demand->group != more.group);
    demand->elements = fmax(demand->elements, more.elements);
    demand->group = more.group;
}

static void note_maths(Effort *effort, const Node *node, Demand demand)
{
    effort->has_maths |= is_maths(node);
    effort->repeats_maths |= is_maths(node) && demand.has_several_groups;
    for (size_t i = 0; node->kind == NODE_LOOP && i < node->loop->body.count; i++)
        note_maths(effort, node->loop->body.items[i], demand);
}

/* A node with a buffer is made once and whole. Any other is made only where it is read. */
static void add_node(Effort *effort, Arena *arena, const Node *node, Demand *demands)
{
    Demand own = demands[node->id];
    if (node_needs_buffer(node))
        own = (Demand){(double)shape_size(&node->shape), node};
    for (size_t i = 0; node_needs_buffer(node) && i < node->operand_count; i++)
        own.elements = fmax(own.elements, (double)shape_size(&node->operands[i]->shape));
    note_maths(effort, node, own);
    if (node->kind == NODE_LOOP)
        LIST_PUSH(arena, effort->loops, (LoopEffort){node, own.elements});
    else if (node->algorithm && node->algorithm->operations)
        effort->outside_loops += node->algorithm->operations(node);
    else
        effort->outside_loops +=
            own.elements *
            (node->kind == NODE_ALGORITHM ? ALGORITHM_OPERATIONS : for_each_element(node));
    for (size_t i = 0; i < node->operand_count; i++) {
        const Node *operand = node->operands[i];
        Demand asked = own;
        if (operand->kind != NODE_LOOP)
            asked.elements = fmin(own.elements, (double)shape_size(&operand->shape));
        ask_for(&demands[operand->id], asked);
    }
}

Effort effort_find(const Graph *graph, const Result *results, size_t count)
{
    Effort effort = {0};
    Demand *demands = ARENA_NEW(graph->arena, Demand, graph->nodes.count);
    for (size_t i = 0; i < count; i++)
        demands[results[i].node->id].elements = (double)shape_size(&results[i].node->shape);
    for (size_t id = graph->nodes.count; id--;) {
        if (demands[id].elements > 0)
            add_node(&effort, graph->arena, graph->nodes.items[id], demands);
    }
    return effort;
}

double effort_operations(const Effort *effort)
{
    double operations = effort->outside_loops;
    for (size_t i = 0; i < effort->loops.count; i++)
        operations +=
            effort->loops.items[i].elements * for_each_element(effort->loops.items[i].loop);
    return operations;
}
