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
    uint64_t *taken[2][REGISTERS]; /* a bit for each position */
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

static bool try_taking(uint64_t *taken, const Lifetime *lifetime)
{
    for (int is_taking = 0; is_taking < 2; is_taking++) {
        for (size_t i = 0; i < lifetime->spans.count; i++) {
            Span span = lifetime->spans.items[i];
            for (uint32_t word = span.start / 64; word <= span.end / 64; word++) {
                if (taken[word] & bits_of(span, word))
                    return false;
                taken[word] |= is_taking ? bits_of(span, word) : 0;
            }
        }
    }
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
    return SCRATCH_REGISTERS;
}

static Location find_location(const Allocator *allocator, const Lifetime *lifetime)
{
    Emitter *e = allocator->emitter;
    bool is_vector = is_in_vector_register(lifetime->value->form);
    int preferred = preferred_register(allocator, lifetime->value);
    for (int turn = SCRATCH_REGISTERS - 1; turn < REGISTERS; turn++) {
        int number = turn < SCRATCH_REGISTERS ? preferred : turn;
        bool is_reserved = !is_vector && (number == RSP || number == RBP);
        if (!is_reserved && try_taking(allocator->taken[is_vector][number], lifetime)) {
            e->used[is_vector] |= 1U << number;
            return in_register(number);
        }
    }
    int64_t bytes = max_i64((int64_t)form_bytes(lifetime->value->form), is_vector ? 16 : 8);
    int64_t offset = round_up((int64_t)e->frame_bytes, bytes);
    e->frame_bytes = (size_t)(offset + bytes);
    return in_memory(RBP, offset);
}

void allocate_locations(Emitter *e)
{
    Arena *arena = e->ssa->arena;
    size_t count = e->ssa->values.count, claim_count = 0;
    uint32_t positions;
    Allocator allocator = {e, lifetimes_find(e, &positions)};
    for (size_t i = 0; i < (size_t)2 * REGISTERS; i++)
        allocator.taken[i % 2][i / 2] = ARENA_NEW(arena, uint64_t, positions / 64 + 1);

    Claim *claims = ARENA_NEW(arena, Claim, count);
    for (Lifetime *lifetime = allocator.lifetimes; lifetime < allocator.lifetimes + count; lifetime++) {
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
    for (size_t i = 0; i < count; i++) {
        const Value *value = e->ssa->values.items[i];
        if (value->opcode == OP_FRAME)
            e->locations[i] = in_register(RBP);
        else if (value->block)
            e->locations[i] = e->locations[lifetime_of(allocator.lifetimes, value) - allocator.lifetimes];
    }
}
