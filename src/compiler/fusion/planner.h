/* What the two halves of fusion share: which nodes are materialized, and then in which groups. */
#ifndef CLAVE_COMPILER_FUSION_PLANNER_H
#define CLAVE_COMPILER_FUSION_PLANNER_H

#include "compiler/fusion/groups.h"

/* Leaves room for a kernel to step a little past the end before it notices. */
#define LARGEST_NARROW_INDEX (INT32_MAX - (1 << 24))

typedef struct Planner {
    FusionGroups groups;
    const Graph *graph;
    Cost limit;
    size_t visits;
} Planner;

static inline Decision *decision_of(const Planner *planner, const Node *node)
{
    return &planner->groups.decisions[node->id];
}

/* Numbers are the host's business. */
static inline size_t array_operands(const Node *node)
{
    bool has_arrays =
        node->kind != NODE_NUMBER && node->kind != NODE_CONSTANT && node->kind != NODE_TABLE;
    return has_arrays ? node->operand_count : 0;
}

static inline bool moves_elements(const Node *node)
{
    return node->kind == NODE_VIEW || node->kind == NODE_RESHAPE;
}

static inline Cost add_costs(Cost a, Cost b)
{
    return (Cost){a.weight + b.weight, a.leaves + b.leaves};
}

static inline bool exceeds(Cost cost, Cost limit)
{
    return cost.weight > limit.weight || cost.leaves > limit.leaves;
}

static inline Cost cost_to_read(const Planner *planner, const Node *node)
{
    const Decision *decision = decision_of(planner, node);
    return decision->is_materialized ? (Cost){1, 1} : decision->cost;
}

/* Fills in each node's Decision, as far as its cost. */
void planner_materialize(Planner *planner, const Patches *patches);

#endif
