/* Fusion by cost: for a node that would be computed more than once, whether to store it instead.
 *
 * Going from the results back, each node learns its uses. Those at one position in one kernel are a
 * single use, since lowering shares them. */
#include "compiler/fusion/planner.h"

#include "core/integer.h"

/* Costs are in simple operations on one element. GPUs and CPUs alike do about this many in the time
 * that they move a byte, while leaving room for a kernel's other work. */
enum { BYTE_COST = 4, LOAD_COST = 2, LAUNCH_COST = 1 << 18 };
/* Past these, more precision would not change the answer. */
enum { MAX_USES = 64, MAX_WALKED_NODES = 256 };

typedef struct Use {
    int64_t group;
    uint64_t path; /* stands for the views on the way; 0 if there are none */
    double elements;
} Use;

typedef LIST(Use) Uses;

typedef struct Reuse {
    Planner *planner;
    Uses *uses;      /* by node id */
    int64_t largest; /* of the arrays that there are anyway */
    int64_t next_group;
} Reuse;

/* ---- Uses ------------------------------------------------------------------------------------ */

static void add_use(const Reuse *reuse, const Node *node, Use use)
{
    Uses *uses = &reuse->uses[node->id];
    for (size_t i = 0; i < uses->count; i++) {
        if (uses->items[i].group == use.group && uses->items[i].path == use.path)
            return;
    }
    if (uses->count < MAX_USES)
        LIST_PUSH(reuse->planner->graph->arena, *uses, use);
}

static void pass_on(const Reuse *reuse, const Node *node, Use use)
{
    for (size_t i = 0; i < array_operands(node); i++) {
        Use passed = use;
        if (node_needs_buffer(node) && node->kind != NODE_STORED)
            passed.elements = (double)shape_size(&node->operands[i]->shape);
        if (node->kind == NODE_ALGORITHM || (i == 0 && node->kind == NODE_VIEW))
            passed.path = hash_bytes((uint64_t[]){use.path, node->id, i}, 3 * sizeof(uint64_t));
        add_use(reuse, node->operands[i], passed);
    }
}

static double count_kernels(const Uses *uses)
{
    double kernels = 0;
    for (size_t i = 0; i < uses->count; i++) {
        size_t first = 0;
        while (uses->items[first].group != uses->items[i].group)
            first++;
        kernels += first == i;
    }
    return kernels;
}

/* ---- What an element takes ------------------------------------------------------------------- */

typedef struct Work {
    double operations, bytes;
    bool has_maths;
    size_t nodes;
} Work;

static double element_bytes(const Node *node)
{
    return (double)type_info[node->type].size;
}

static bool gathers(const Planner *planner, const Node *view)
{
    for (size_t i = 1; view->kind == NODE_VIEW && i < view->operand_count; i++) {
        if (decision_of(planner, view->operands[i])->reads_data)
            return true;
    }
    return false;
}

static double own_operations(const Planner *planner, const Node *node)
{
    if (node->kind == NODE_RANDOM || gathers(planner, node))
        return MATHS_OPERATIONS;
    if (node->kind == NODE_VIEW)
        return LOAD_COST;
    if (node->kind != NODE_APPLY)
        return node->kind == NODE_CAST;
    /* Away from the edges of a pad, a roll or a concat, their choices cost nothing. */
    if (node->operation == &operation_select &&
        !decision_of(planner, node->operands[0])->reads_data)
        return 0;
    return code_operations(&node->operation->code[type_info[node->type].kind]);
}

/* What lies behind a view counts as stored, since it will be if it is worth much. */
static void add_work(Planner *planner, const Node *node, bool is_viewed, Work *work)
{
    Decision *decision = decision_of(planner, node);
    if (decision->visit == planner->visits || !decision->reads_data ||
        work->nodes++ > MAX_WALKED_NODES)
        return;
    decision->visit = planner->visits;
    if (decision->is_materialized || node->kind == NODE_INPUT || node->kind == NODE_TABLE) {
        work->operations += is_viewed ? 0 : LOAD_COST;
        work->bytes += element_bytes(node) * (double)shape_size(&node->shape);
        return;
    }
    double operations = is_viewed ? 0 : own_operations(planner, node);
    work->operations += operations;
    work->has_maths |= operations >= MATHS_OPERATIONS;
    for (size_t i = 0; i < array_operands(node); i++)
        add_work(planner, node->operands[i], is_viewed || (i == 0 && node->kind == NODE_VIEW),
                 work);
}

/* ---- Choosing -------------------------------------------------------------------------------- */

static bool may_be_stored(const Reuse *reuse, const Node *node)
{
    bool computes = node->kind == NODE_APPLY || node->kind == NODE_CAST ||
                    node->kind == NODE_RANDOM || gathers(reuse->planner, node);
    return computes && decision_of(reuse->planner, node)->reads_data &&
           shape_size(&node->shape) <= reuse->largest;
}

/* Only a kernel that reads a transpose at its own position can do so in tiles. */
static bool transposes(const Node *view)
{
    const Shape *source = view->kind == NODE_VIEW ? &view->operands[0]->shape : NULL;
    if (!source || source->rank < 2 || shape_size(source) != shape_size(&view->shape) ||
        shape_size(source) < LAUNCH_COST)
        return false;
    int32_t moved_to = view->mapping->axes[source->rank - 1].axis;
    return moved_to != NO_AXIS && moved_to != view->shape.rank - 1 &&
           min_i64(shape_row_length(source), shape_row_length(&view->shape)) > MAX_FIELDS;
}

/* NULL if it is cheaper to compute it for each use. */
static const char *reason_to_store(const Reuse *reuse, const Node *node)
{
    const Uses *uses = &reuse->uses[node->id];
    double size = (double)shape_size(&node->shape), repeats = -size;
    for (size_t i = 0; i < uses->count; i++)
        repeats += uses->items[i].elements;
    if (repeats >= size / 2 && count_kernels(uses) == 1 && size <= (double)reuse->largest &&
        repeats < size * (double)uses->count && transposes(node))
        return "it is a transpose that is read at several places";
    if (repeats <= 0 || !may_be_stored(reuse, node))
        return NULL;
    if (node->update)
        return "it has been assigned to, and is read more than once";
    Work work = {0};
    reuse->planner->visits++;
    add_work(reuse->planner, node, false, &work);
    double kernels = count_kernels(uses);
    double bytes_saved = (kernels - 1) * work.bytes - (kernels + 1) * element_bytes(node) * size;
    if (bytes_saved > 0)
        return "reading it is less than reading what it is made from, in each of several kernels";
    /* Under a broadcast, plain arithmetic hides behind the larger array's traffic, and a single
     * value is hoisted. */
    bool is_free = repeats > size * (double)uses->count && (!work.has_maths || size == 1);
    if (is_free || repeats * work.operations + BYTE_COST * bytes_saved <= LAUNCH_COST)
        return NULL;
    return text_format(reuse->planner->graph->arena,
                       "it would be computed %.3g times over, at about %.0f operations an element",
                       1 + repeats / size, work.operations);
}

/* A node that is newly stored is computed by the first kernel that wanted it, if that has no view
 * of it; or else by one before. */
static int64_t group_once_stored(Reuse *reuse, const Node *node)
{
    const Uses *uses = &reuse->uses[node->id];
    const Use *first = uses->items;
    for (const Use *use = uses->items; use < uses->items + uses->count; use++) {
        if (use->group < first->group || (use->group == first->group && use->path))
            first = use;
    }
    return first->path ? reuse->next_group-- : first->group;
}

static void choose(Reuse *reuse, const Node *node)
{
    Decision *decision = decision_of(reuse->planner, node);
    Use own = {decision->group, 0, (double)shape_size(&node->shape)};
    const char *reason = decision->is_materialized ? NULL : reason_to_store(reuse, node);
    if (reason) {
        decision_store(decision, reason);
        own.group = group_once_stored(reuse, node);
    }
    const Uses *uses = &reuse->uses[node->id];
    if (decision->is_materialized)
        pass_on(reuse, node, own);
    for (size_t i = 0; !decision->is_materialized && i < uses->count; i++)
        pass_on(reuse, node, uses->items[i]);
}

void planner_store_reused(Planner *planner, const Patches *patches, const int64_t *groups_of_needs)
{
    const Graph *graph = planner->graph;
    Reuse reuse = {planner, ARENA_NEW(graph->arena, Uses, graph->nodes.count), 0, NO_GROUP - 1};
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const Node *node = graph->nodes.items[id];
        if (node->kind == NODE_INPUT)
            reuse.largest = max_i64(reuse.largest, shape_size(&node->shape));
    }
    for (size_t i = 0; i < patches->needs.count; i++) {
        const Node *need = patches->needs.items[i].node;
        reuse.largest = max_i64(reuse.largest, shape_size(&need->shape));
        add_use(&reuse, need, (Use){groups_of_needs[i], 0, (double)shape_size(&need->shape)});
    }
    for (size_t id = graph->nodes.count; id--;) {
        if (planner->groups.decisions[id].is_live)
            choose(&reuse, graph->nodes.items[id]);
    }
}
