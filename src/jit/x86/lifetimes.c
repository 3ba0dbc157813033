#include "jit/x86/lifetimes.h"

#include <stdlib.h>

typedef struct Use {
    const Block *block;
    uint32_t position;
    struct Use *next;
} Use;

typedef struct Finder {
    const Emitter *emitter;
    Arena *arena;
    Lifetime *lifetimes;
    Use **uses;
    uint32_t *births; /* of values */
    uint32_t *starts; /* of blocks, and the end of the last */
    /* For the value at hand: the blocks where it lives, and until when. */
    LIST(const Block *) visited;
    uint32_t *ends;
} Finder;

static void weigh(Lifetime *lifetime, uint32_t loop_depth, uint32_t uses)
{
    if (loop_depth > lifetime->loop_depth)
        lifetime->loop_depth = loop_depth, lifetime->uses = 0;
    lifetime->uses += loop_depth == lifetime->loop_depth ? uses : 0;
}

static void note_birth(const Finder *finder, const Value *value, uint32_t position)
{
    finder->lifetimes[value->id].value = value;
    finder->births[value->id] = position;
    weigh(&finder->lifetimes[value->id], value->block->loop_depth - value->block->is_rare, 1);
}

static void note_use(const Finder *finder, const Value *value, const Block *block,
                     uint32_t position)
{
    value = carrier_of(value);
    Use *use = ARENA_NEW(finder->arena, Use, 1);
    *use = (Use){block, position, finder->uses[value->id]};
    finder->uses[value->id] = use;
    weigh(&finder->lifetimes[value->id], block->loop_depth - block->is_rare, 1);
}

static uint32_t note_block(const Finder *finder, const Block *block, uint32_t position)
{
    const Instructions *list = &finder->emitter->blocks[block->index];
    for (size_t i = 0; i < block->phis.count; i++)
        note_birth(finder, block->phis.items[i], position);
    for (Instruction *at = list->items; list->count && at < list->items + list->count; at++) {
        at->position = ++position;
        bool is_low = lacks_evex(at);
        for (size_t i = 0; i < at->input_count; i++) {
            if (!at->inputs[i])
                continue;
            note_use(finder, at->inputs[i], block, position);
            finder->lifetimes[carrier_of(at->inputs[i])->id].must_be_low |= is_low;
        }
        if (at->value && at->value->form.count && !at->is_folded) {
            note_birth(finder, at->value, position);
            finder->lifetimes[at->value->id].must_be_low |= is_low;
        }
    }
    position++;
    const Block *next = block->successors[0];
    for (size_t edge = 0; next && edge < next->predecessors.count; edge++) {
        for (size_t i = 0; next->predecessors.items[edge] == block && i < next->phis.count; i++)
            note_use(finder, next->phis.items[i]->inputs[edge], block, position);
    }
    return position;
}

static void keep_until(Finder *finder, const Block *block, uint32_t end)
{
    if (!finder->ends[block->index])
        finder->visited.items[finder->visited.count++] = block;
    if (end > finder->ends[block->index])
        finder->ends[block->index] = end;
}

static int by_index(const void *a, const void *b)
{
    uint32_t first = (*(const Block *const *)a)->index, second = (*(const Block *const *)b)->index;
    return (first > second) - (first < second);
}

static void add_span(Arena *arena, Lifetime *lifetime, Span span)
{
    size_t count = lifetime->spans.count;
    if (count && lifetime->spans.items[count - 1].end == span.start)
        lifetime->spans.items[count - 1].end = span.end;
    else
        LIST_PUSH(arena, lifetime->spans, span);
}

/* Walks back from each use to the value's birth. */
static void find_spans(Finder *finder, Lifetime *lifetime)
{
    const Value *value = lifetime->value;
    const Block *home =
        value->opcode == OP_ARGUMENTS ? finder->emitter->ssa->blocks.items[0] : value->block;
    uint32_t birth = finder->births[value->id];
    finder->visited.count = 0;
    keep_until(finder, home, birth + 1);
    for (const Use *use = finder->uses[value->id]; use; use = use->next)
        keep_until(finder, use->block, use->position);
    for (size_t i = 1; i < finder->visited.count; i++) {
        const Block *block = finder->visited.items[i];
        for (size_t j = 0; j < block->predecessors.count; j++) {
            const Block *before = block->predecessors.items[j];
            keep_until(finder, before, finder->starts[before->index + 1]);
        }
    }
    qsort(finder->visited.items, finder->visited.count, sizeof(Block *), by_index);
    for (size_t i = 0; i < finder->visited.count; i++) {
        const Block *block = finder->visited.items[i];
        uint32_t start = block == home ? birth : finder->starts[block->index];
        add_span(finder->arena, lifetime, (Span){start, finder->ends[block->index]});
        finder->ends[block->index] = 0;
    }
}

static void try_joining(Arena *arena, Lifetime *a, Lifetime *b)
{
    if (a == b || !b->value)
        return;
    Lifetime both = {a->value, .loop_depth = a->loop_depth, .uses = a->uses,
                     a->must_be_low || b->must_be_low};
    for (size_t i = 0, j = 0; i < a->spans.count || j < b->spans.count;) {
        bool takes_a = j == b->spans.count ||
                       (i < a->spans.count && a->spans.items[i].start < b->spans.items[j].start);
        Span span = takes_a ? a->spans.items[i++] : b->spans.items[j++];
        if (both.spans.count && span.start < both.spans.items[both.spans.count - 1].end)
            return;
        add_span(arena, &both, span);
    }
    weigh(&both, b->loop_depth, b->uses);
    if (form_bytes(b->value->form) > form_bytes(a->value->form))
        both.value = b->value;
    *a = both;
    b->joined = a;
}

/* Inner loops and back edges come first. */
static void join_phis(const Finder *finder)
{
    const Ssa *ssa = finder->emitter->ssa;
    for (size_t i = ssa->blocks.count; i-- > 0;) {
        const Block *block = ssa->blocks.items[i];
        for (size_t edge = block->predecessors.count; edge-- > 0;) {
            for (size_t j = 0; j < block->phis.count; j++) {
                const Value *phi = block->phis.items[j];
                try_joining(finder->arena, lifetime_of(finder->lifetimes, phi),
                            lifetime_of(finder->lifetimes, phi->inputs[edge]));
            }
        }
    }
}

Lifetime *lifetimes_find(Emitter *e)
{
    const Ssa *ssa = e->ssa;
    size_t count = ssa->values.count, blocks = ssa->blocks.count;
    Finder finder = {e,
                     ssa->arena,
                     ARENA_NEW(ssa->arena, Lifetime, count),
                     ARENA_NEW(ssa->arena, Use *, count),
                     ARENA_NEW(ssa->arena, uint32_t, count),
                     ARENA_NEW(ssa->arena, uint32_t, blocks + 1),
                     {ARENA_NEW(ssa->arena, const Block *, blocks)},
                     ARENA_NEW(ssa->arena, uint32_t, blocks)};
    for (size_t i = 0; i < blocks; i++)
        finder.starts[i + 1] = note_block(&finder, ssa->blocks.items[i], finder.starts[i]) + 1;
    for (size_t i = 0; i < count; i++) {
        const Value *value = ssa->values.items[i];
        if (value->opcode == OP_ARGUMENTS)
            finder.lifetimes[i].value = value;
        if (finder.lifetimes[i].value)
            find_spans(&finder, &finder.lifetimes[i]);
    }
    join_phis(&finder);
    e->starts = finder.starts;
    return finder.lifetimes;
}
