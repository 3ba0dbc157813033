/* What the parts of fusion share: which nodes are materialized, and then in which groups. */
#ifndef CLAVE_COMPILER_FUSION_PLANNER_H
#define CLAVE_COMPILER_FUSION_PLANNER_H

#include "compiler/fusion/groups.h"

/* Leaves room for a kernel to step a little past the end before it notices. */
#define LARGEST_NARROW_INDEX (INT32_MAX - (1 << 24))

typedef struct Planner {
    FusionGroups groups;
    const Graph *graph;
    FusionRules rules;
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

static inline void decision_store(Decision *decision, const char *reason)
{
    decision->reason = decision->is_materialized ? decision->reason : reason;
    decision->is_materialized = true;
}

/* These choose the materialized nodes, in this order: those that must be; those that are cheaper to
 * store than to compute again, given a first placing; and those that keep kernels within limits. */
void planner_store_needed(Planner *planner, const Patches *patches);
void planner_store_reused(Planner *planner, const Patches *patches, const int64_t *groups_of_needs);
void planner_store_for_limits(Planner *planner, const Patches *patches);

#endif
