/* Finding the fusion groups that a device without f64 cannot run. */
#include "compiler/fusion/groups.h"
#include "compiler/ir/loop.h"

static bool is_double(const Node *node)
{
    bool is_any = node->type == CLAVE_F64;
    for (size_t i = 0; node->kind == NODE_LOOP && i < node->loop->body.count; i++)
        is_any |= is_double(node->loop->body.items[i]);
    return is_any;
}

static void mark_operands(const Node *node, bool *marks)
{
    for (size_t i = 0; i < node->operand_count; i++)
        marks[node->operands[i]->id] = true;
}

static bool mark_own(const Materialized *items, size_t count, bool *marks)
{
    bool is_any = false;
    for (const Materialized *item = items; item < items + count; item++) {
        marks[item->node->id] = true;
        mark_operands(item->node, marks);
        is_any |= item->output && item->output->layout.type == CLAVE_F64;
    }
    return is_any;
}

bool fusion_group_has_doubles(const FusionGroups *groups, const FusionGroup *group)
{
    if (group->patch)
        return true;
    const Graph *graph = &groups->plan->graph;
    bool *marks = ARENA_NEW(&groups->plan->arena, bool, graph->nodes.count);
    bool is_any = mark_own(group->body.items, group->body.count, marks);
    is_any |= mark_own(group->epilogue.items, group->epilogue.count, marks);
    for (size_t id = graph->nodes.count; id-- && !is_any;) {
        const Node *node = graph->nodes.items[id];
        const Decision *decision = &groups->decisions[id];
        if (!marks[id] || !decision->is_live)
            continue;
        is_any = is_double(node);
        if (!decision->is_materialized)
            mark_operands(node, marks);
    }
    return is_any;
}
