/* Branches and joins. Each path has its own cells, and those that differ meet in a phi. */
#include "jit/c/compiler.h"

#include <string.h>

/* If two paths have no effects and make no more values than this, both run and there is no branch.
 */
enum { MOST_SPECULATED = 16 };

Path save_path(const Compiler *c)
{
    Path path = {c->block, ARENA_NEW(c->arena, Value *, c->block ? c->cells.count : 0)};
    if (c->block && c->cells.count)
        memcpy(path.cells, c->cells.items, c->cells.count * sizeof(Value *));
    return path;
}

/* There must be no more cells than when it was saved. */
void resume_path(Compiler *c, Path path)
{
    c->block = path.block;
    if (path.block && c->cells.count)
        memcpy(c->cells.items, path.cells, c->cells.count * sizeof(Value *));
    if (path.block && !path.block->dominator && path.block->predecessors.count)
        ssa_enter(c->ssa, path.block, c->loop_depth);
}

Label new_label(const Compiler *c)
{
    return (Label){c->cells.count, .first_value = c->ssa->values.count};
}

void jump_to(Compiler *c, Label *label, Value **results)
{
    if (!c->block)
        return;
    Path path = save_path(c);
    path.results = results;
    LIST_PUSH(c->arena, label->paths, path);
    c->block = NULL;
}

Path branch_on(Compiler *c, Value *condition)
{
    int64_t number;
    Path other = save_path(c);
    if (ssa_is_uniform(condition, &number)) {
        *(number ? &other.block : &c->block) = NULL;
        return other;
    }
    Block *from = c->block;
    from->condition = condition;
    ssa_link(c->ssa, from, c->block = ssa_new_block(c->ssa));
    ssa_link(c->ssa, from, other.block = ssa_new_block(c->ssa));
    ssa_enter(c->ssa, c->block, c->loop_depth);
    return other;
}

void jump_unless(Compiler *c, Value *condition, Label *label)
{
    Path other = branch_on(c, condition);
    if (other.block)
        LIST_PUSH(c->arena, label->paths, other);
}

static Value *brought(const Label *label, size_t path, size_t index)
{
    const Path *from = &label->paths.items[path];
    size_t cells = label->cell_count;
    return ssa_resolved(index < cells ? from->cells[index] : from->results[index - cells]);
}

static bool all_agree(const Label *label, size_t index)
{
    for (size_t i = 1; i < label->paths.count; i++) {
        if (brought(label, i, index) != brought(label, 0, index))
            return false;
    }
    return true;
}

/* The block whose two bare successors are the label's paths, if those are cheap. */
static Block *needless_branch(const Compiler *c, const Label *label)
{
    if (label->paths.count != 2 || c->ssa->values.count - label->first_value > MOST_SPECULATED)
        return NULL;
    const Block *a = label->paths.items[0].block, *b = label->paths.items[1].block;
    if (a->predecessors.count != 1 || b->predecessors.count != 1 || a->effects.count ||
        b->effects.count || a->predecessors.items[0] != b->predecessors.items[0])
        return NULL;
    Block *fork = a->predecessors.items[0];
    bool is_last = c->ssa->blocks.count == fork->index + 3;
    return is_last && fork->loop_depth == c->loop_depth ? fork : NULL;
}

static Value *merge(Compiler *c, const Label *label, const Block *fork, size_t index)
{
    Value *first = brought(label, 0, index);
    if (all_agree(label, index))
        return first;
    if (fork) {
        size_t taken = label->paths.items[1].block == fork->successors[0];
        return ssa_select(c->ssa, fork->condition, brought(label, taken, index),
                          brought(label, !taken, index));
    }
    Value *phi = ssa_phi(c->ssa, c->block, first->form);
    for (size_t i = 0; i < label->paths.count; i++)
        ssa_feed_phi(c->ssa, phi, brought(label, i, index));
    return phi;
}

Value **land_at(Compiler *c, Label *label)
{
    const Path *paths = label->paths.items;
    size_t count = label->paths.count;
    c->block = NULL;
    if (!count)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        if (!paths[i].block->dominator && paths[i].block->predecessors.count)
            ssa_enter(c->ssa, paths[i].block, c->loop_depth);
    }
    Block *fork = needless_branch(c, label), *last = c->ssa->blocks.items[c->ssa->blocks.count - 1];
    if (fork || (count == 1 && paths->block == last && last->loop_depth == c->loop_depth)) {
        c->block = fork ? fork : last;
    } else {
        c->block = ssa_new_block(c->ssa);
        for (size_t i = 0; i < count; i++)
            ssa_link(c->ssa, paths[i].block, c->block);
        ssa_enter(c->ssa, c->block, c->loop_depth);
    }
    Value **results = ARENA_NEW(c->arena, Value *, label->result_count);
    for (size_t i = 0; i < label->cell_count; i++)
        c->cells.items[i] = merge(c, label, fork, i);
    for (size_t i = 0; i < label->result_count; i++)
        results[i] = merge(c, label, fork, label->cell_count + i);
    if (fork) {
        fork->condition = NULL;
        fork->successors[0] = fork->successors[1] = NULL;
        c->ssa->blocks.count -= 2;
    }
    return results;
}

Rehearsal start_rehearsal(Compiler *c, bool is_skimming)
{
    Rehearsal rehearsal = {save_path(c), open_scope(c), c->ssa->blocks.count, c->is_skimming};
    c->is_skimming |= is_skimming;
    c->block = ssa_new_block(c->ssa);
    ssa_enter(c->ssa, c->block, c->loop_depth);
    return rehearsal;
}

void end_rehearsal(Compiler *c, Rehearsal rehearsal)
{
    close_scope(c, rehearsal.scope);
    c->ssa->blocks.count = rehearsal.block_count;
    c->is_skimming = rehearsal.was_skimming;
    resume_path(c, rehearsal.path);
}
