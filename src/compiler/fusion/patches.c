#include "compiler/fusion/patches.h"

/* A smaller array is written anew, in one launch with whatever else there is to do. */
enum { SMALLEST_PATCHED = 4096 };

bool input_can_be_donated(const Plan *plan, const Request *request, const Node *node)
{
    const Pause *pause = &plan->graph.pause;
    if (node->kind != NODE_INPUT || request->outputs)
        return false;
    for (size_t i = 0; i < pause->spent.count; i++) {
        if (pause->spent.items[i] == node)
            return true;
    }
    return (size_t)node->input >= request->input_count + pause->kept;
}

/* What the assignments began with, if they are worth making as patches; or else NULL. A patch's
 * values may have to be stored first, so it costs twice its size. */
static const Node *find_base(const Node *node, size_t *count)
{
    int64_t size = shape_size(&node->shape), cost = 0;
    for (*count = 0; node->update && node->update->values && cost <= size; ++*count) {
        cost += 2 * shape_size(&node->update->part->shape);
        node = node->update->part->operands[0];
    }
    return *count && cost <= size && size >= SMALLEST_PATCHED ? node : NULL;
}

static void add_patches(Patches *patches, Arena *arena, Patch patch, const Node *node, size_t count)
{
    for (size_t i = 0; i < count; i++)
        LIST_PUSH(arena, patches->list, patch);
    for (size_t i = 1; i <= count; i++, node = node->update->part->operands[0]) {
        const Update *update = patches->list.items[patches->list.count - i].update = node->update;
        LIST_PUSH(arena, patches->needs, (Result){(Node *)update->values});
        for (size_t j = 1; j < update->part->operand_count; j++)
            LIST_PUSH(arena, patches->needs, (Result){update->part->operands[j]});
    }
}

Patches patches_find(const Plan *plan, const Request *request, const Result *results)
{
    Arena *arena = plan->graph.arena;
    Patches patches = {.is_patched = ARENA_NEW(arena, bool, request->result_count)};
    bool *is_taken = ARENA_NEW(arena, bool, plan->graph.nodes.count);
    for (size_t i = 0; i < request->result_count; i++) {
        size_t count;
        const Node *base = find_base(results[i].node, &count);
        if (base && !is_taken[base->id] && input_can_be_donated(plan, request, base)) {
            is_taken[base->id] = patches.is_patched[i] = true;
            add_patches(&patches, arena, (Patch){NULL, base, i}, results[i].node, count);
        }
    }
    patches.patch_needs = patches.needs.count;
    for (size_t i = 0; i < request->result_count; i++) {
        if (!patches.is_patched[i] && shape_size(&results[i].node->shape) > 0)
            LIST_PUSH(arena, patches.needs, results[i]);
    }
    return patches;
}
