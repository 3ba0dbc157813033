/* Gives out registers: first to what the deepest loops use, and there to what is used most for its
 * length. Whatever finds none that is free for all its life gets a slot in the frame. */
#include "core/integer.h"
#include "jit/x86/lifetimes.h"

#include <stdlib.h>

typedef struct Claim {
    Lifetime *lifetime;
    double density;
} Claim;

typedef struct Allocator {
    Emitter *emitter;
    Lifetime *lifetimes;
    uint64_t *taken[2][WIDE_REGISTERS]; /* a bit for each position */
} Allocator;

static int by_priority(const void *a, const void *b)
{
    const Claim *first = a, *second = b;
    if (first->lifetime->loop_depth != second->lifetime->loop_depth)
        return first->lifetime->loop_depth > second->lifetime->loop_depth ? -1 : 1;
    if (first->density != second->density)
        return first->density > second->density ? -1 : 1;
    return (first->lifetime > second->lifetime) - (first->lifetime < second->lifetime);
}

static uint64_t bits_of(Span span, uint32_t word)
{
    uint64_t bits = word == span.start / 64 ? UINT64_MAX << span.start % 64 : UINT64_MAX;
    return word == span.end / 64 ? bits & ~(UINT64_MAX << span.end % 64) : bits;
}

bool span_is_free(const uint64_t *taken, Span span)
{
    for (uint32_t word = span.start / 64; word <= span.end / 64; word++) {
        if (taken[word] & bits_of(span, word))
            return false;
    }
    return true;
}

static void take(uint64_t *taken, Span span)
{
    for (uint32_t word = span.start / 64; word <= span.end / 64; word++)
        taken[word] |= bits_of(span, word);
}

static bool try_taking(uint64_t *taken, const Lifetime *lifetime)
{
    for (size_t i = 0; i < lifetime->spans.count; i++) {
        if (!span_is_free(taken, lifetime->spans.items[i]))
            return false;
    }
    for (size_t i = 0; i < lifetime->spans.count; i++)
        take(taken, lifetime->spans.items[i]);
    return true;
}

/* That of the input which the instruction would overwrite, or else the first. */
static int preferred_register(const Allocator *allocator, const Value *value)
{
    for (size_t i = 0; value->opcode != OP_PHI && i < value->input_count && i < 3; i++) {
        const Value *input = value->inputs[value->opcode == OP_FMA ? 2 - i : i];
        const Lifetime *lifetime = lifetime_of(allocator->lifetimes, input);
        Location location = allocator->emitter->locations[lifetime - allocator->lifetimes];
        if (location.kind == IN_REGISTER &&
            is_in_vector_register(input->form) == is_in_vector_register(value->form))
            return location.base;
    }
    return WIDE_REGISTERS;
}

static Location take_slot(Emitter *e, size_t bytes)
{
    int64_t offset = round_up((int64_t)e->frame_bytes, (int64_t)bytes);
    e->frame_bytes = (size_t)offset + bytes;
    return in_memory(RBP, offset);
}

static Location find_location(const Allocator *allocator, const Lifetime *lifetime)
{
    Emitter *e = allocator->emitter;
    bool is_vector = is_in_vector_register(lifetime->value->form);
    int preferred = preferred_register(allocator, lifetime->value);
    int count =
        is_vector && has_avx512(e->ssa) && !lifetime->must_be_low ? WIDE_REGISTERS : REGISTERS;
    /* From the top down, which leaves the registers that all can use, and V1 and V2 to the last. */
    for (int turn = count; turn >= (is_vector ? V1 : SCRATCH_REGISTERS); turn--) {
        int number = turn == count ? preferred : turn;
        bool is_reserved = number >= count || (!is_vector && (number == RSP || number == RBP));
        if (!is_reserved && try_taking(allocator->taken[is_vector][number], lifetime)) {
            e->used[is_vector] |= 1U << number;
            return in_register(number);
        }
    }
    return take_slot(
        e, (size_t)max_i64((int64_t)form_bytes(lifetime->value->form), is_vector ? 16 : 8));
}

static bool needs_scratch(const Instruction *instruction)
{
    const Value *value = instruction->value;
    if (!value || instruction->mask.count || instruction->broadcasts)
        return false;
    bool narrows = value->opcode == OP_CONVERT && value->form.lane < value->inputs[0]->form.lane;
    return value->opcode == OP_CALL ||
           (is_in_vector_register(value->form) &&
            (value->opcode == OP_COMPOSE || value->opcode == OP_SELECT || narrows));
}

static void reserve_scratch(const Allocator *allocator, Instruction *instruction)
{
    for (int reg = V1; reg <= V2 && needs_scratch(instruction); reg++)
        take(allocator->taken[1][reg],
             (Span){instruction->position - 1, instruction->position + 1});
}

static void note_scratch(const Allocator *allocator, Instruction *instruction)
{
    uint32_t at = instruction->position;
    instruction->lacks_scratch = allocator->taken[1][V1][at / 64] >> at % 64 & 1;
}

static void visit_instructions(const Allocator *allocator,
                               void (*visit)(const Allocator *, Instruction *))
{
    const Emitter *e = allocator->emitter;
    for (size_t i = 0; i < e->ssa->blocks.count; i++) {
        for (size_t j = 0; j < e->blocks[i].count; j++)
            visit(allocator, &e->blocks[i].items[j]);
    }
}

void allocate_locations(Emitter *e)
{
    Arena *arena = e->ssa->arena;
    size_t count = e->ssa->values.count, claim_count = 0;
    Allocator allocator = {e, lifetimes_find(e)};
    uint32_t positions = e->starts[e->ssa->blocks.count] + 1;
    for (size_t i = 0; i < (size_t)2 * WIDE_REGISTERS; i++)
        allocator.taken[i % 2][i / 2] = ARENA_NEW(arena, uint64_t, positions / 64 + 1);
    visit_instructions(&allocator, reserve_scratch);
    e->spare = take_slot(e, e->ssa->machine->vector_bytes);

    Claim *claims = ARENA_NEW(arena, Claim, count);
    for (Lifetime *lifetime = allocator.lifetimes; lifetime < allocator.lifetimes + count;
         lifetime++) {
        double length = 0;
        for (size_t i = 0; i < lifetime->spans.count; i++)
            length += lifetime->spans.items[i].end - lifetime->spans.items[i].start;
        if (lifetime->value && !lifetime->joined)
            claims[claim_count++] = (Claim){lifetime, lifetime->uses / length};
    }
    qsort(claims, claim_count, sizeof *claims, by_priority);

    e->locations = ARENA_NEW(arena, Location, count);
    for (size_t i = 0; i < claim_count; i++)
        e->locations[claims[i].lifetime - allocator.lifetimes] =
            find_location(&allocator, claims[i].lifetime);
    visit_instructions(&allocator, note_scratch);
    e->held = ARENA_NEW(arena, const Held *, e->ssa->blocks.count);
    for (size_t i = 0; i < e->ssa->blocks.count; i++) {
        if (e->ssa->blocks.items[i]->is_loop_header)
            hold_constants(e, e->ssa->blocks.items[i], allocator.taken[1]);
    }
    for (size_t i = 0; i < count; i++) {
        const Value *value = e->ssa->values.items[i];
        if (value->opcode == OP_FRAME)
            e->locations[i] = in_register(RBP);
        else if (value->block)
            e->locations[i] =
                e->locations[lifetime_of(allocator.lifetimes, value) - allocator.lifetimes];
    }
}
