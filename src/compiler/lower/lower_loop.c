/* From a loop's outcome at one position to the instructions that run it there. */
#include "compiler/ir/builder/view.h"
#include "compiler/ir/loop.h"
#include "compiler/lower/lowering.h"
#include "core/integer.h"

/* One run of a loop, for the element at `position` of `shape`. It takes in every variable that
 * broadcasts to that shape, so that they share it; those that nothing reads are dropped later. */
typedef struct Run {
    const Node *node;
    const Shape *shape;
    const Position *position;
    Instruction **carried; /* one for each variable, or NULL */
} Run;

static bool takes_part(const Run *run, const Node *node)
{
    return node->kind != NODE_NUMBER &&
           (shape_size(&node->shape) == 1 || shape_spreads_to(&node->shape, run->shape));
}

static Instruction *lower_spread(Lowering *lowering, const Run *run, Node *node)
{
    Mapping mapping = mapping_broadcast(&node->shape, run->shape->rank);
    Node view = {NODE_VIEW, node->type, *run->shape, &node, 1, .mapping = &mapping};
    bool is_whole = shape_equal(&node->shape, run->shape);
    return lower(lowering, node,
                 is_whole ? run->position : lower_view(lowering, run->position, &view, NULL));
}

/* All that can be is lowered before the loop begins, so that no other loop ends up inside it. */
static Lowering begin(Lowering *outer, const Run *run)
{
    Nest *nest = outer->nest;
    const Loop *loop = run->node->loop;
    for (size_t i = 0; i < run->node->operand_count; i++) {
        if (takes_part(run, run->node->operands[i]))
            lower_spread(outer, run, run->node->operands[i]);
    }
    Lowering inner = *outer;
    inner.outer = outer;
    if (!inner.bound)
        inner.bound = ARENA_NEW(nest->arena, Instruction *, outer->passes->plan->graph.nodes.count);
    Instruction *count = lower_spread(outer, run, run->node->operands[0]);
    inner.loop = nest_add(nest, (Instruction){INSTRUCTION_LOOP,
                                              CLAVE_BOOL,
                                              {count},
                                              .node = run->node,
                                              .instance = nest->instructions.count,
                                              .loop = outer->loop});
    inner.bound[loop->round->id] =
        nest_add(nest, (Instruction){INSTRUCTION_ROUND, CLAVE_I64, {inner.loop}});
    for (size_t i = 0; i < loop->lookups.count; i++) {
        const Lookup *lookup = &loop->lookups.items[i];
        inner.bound[lookup->constant->id] = lower_spread(&inner, run, lookup->element);
    }
    return inner;
}

static void lower_run(Lowering *outer, const Run *run)
{
    const Loop *loop = run->node->loop;
    Lowering inner = begin(outer, run);
    for (size_t i = 0; i < loop->variables.count; i++) {
        const Variable *variable = &loop->variables.items[i];
        if (!takes_part(run, variable->carried))
            continue;
        Instruction *initial = lower_spread(outer, run, variable->initial);
        run->carried[i] = inner.bound[variable->carried->id] =
            nest_add(outer->nest, (Instruction){INSTRUCTION_CARRIED,
                                                initial->type,
                                                {inner.loop, initial},
                                                .node = variable->carried});
    }
    for (size_t i = 0; i < loop->variables.count; i++) {
        if (run->carried[i])
            run->carried[i]->next = lower_spread(&inner, run, loop->variables.items[i].next);
    }
}

Instruction *lower_outcome(Lowering *lowering, const Node *outcome, const Position *position)
{
    Nest *nest = lowering->nest;
    const Loop *loop = outcome->loop;
    Run run = {outcome->operands[0], &outcome->shape, position,
               ARENA_NEW(nest->arena, Instruction *, loop->variables.count)};
    lower_run(lowering, &run);
    Instruction *wanted = NULL;
    for (size_t i = 0; i < loop->variables.count; i++) {
        const Node *other = loop->variables.items[i].outcome;
        if (!run.carried[i] || !shape_equal(&other->shape, run.shape))
            continue;
        Instruction *value = nest_add(
            nest, (Instruction){INSTRUCTION_OUTCOME, run.carried[i]->type, {run.carried[i]}});
        void **known = lower_place(lowering, other, position);
        *known = *known ? *known : value;
        wanted = other == outcome ? value : wanted;
    }
    return wanted;
}

/* ---- Loops that would run too often ---------------------------------------------------------- */

static int64_t largest_variable(const Loop *loop)
{
    int64_t largest = 0;
    for (size_t i = 0; i < loop->variables.count; i++)
        largest = greater(largest, shape_size(&loop->variables.items[i].next->shape));
    return largest;
}

bool nest_store_repeated_loops(const Passes *passes, const Nest *nests)
{
    int64_t *runs = ARENA_NEW(&passes->plan->arena, int64_t, passes->plan->graph.nodes.count);
    bool has_marked = false;
    for (const Nest *nest = nests; nest < nests + passes->nest_count; nest++) {
        EACH_INSTRUCTION (instruction, nest) {
            const Node *node = instruction->node;
            if (instruction->kind != INSTRUCTION_LOOP || node->loop->is_stored ||
                !passes->placements[node->id].is_live)
                continue;
            unsigned axes = instruction->section == SECTION_EPILOGUE ? ~nest->reduced_axes : ~0u;
            runs[node->id] += nest_size(nest, axes);
            if (runs[node->id] > largest_variable(node->loop) || instruction->loop || nest->yield)
                has_marked = node->loop->is_stored = true;
        }
    }
    return has_marked;
}
