/* When each value must be kept. Instructions are numbered in order, and one reads its inputs just
 * before its own number. A phi and its inputs share a lifetime wherever they do not overlap. */
#ifndef CLAVE_JIT_X86_LIFETIMES_H
#define CLAVE_JIT_X86_LIFETIMES_H

#include "jit/x86/emitter.h"

typedef struct Span {
    uint32_t start, end;
} Span;

typedef struct Lifetime {
    const Value *value;  /* NULL if that needs no location */
    LIST(Span) spans;    /* in order */
    uint32_t loop_depth; /* the deepest at which it is used or made */
    uint32_t uses;       /* there */
    bool must_be_low;    /* among the first 16 registers */
    struct Lifetime *joined;
} Lifetime;

/* One for each value. Sets the emitter's `starts` too. */
Lifetime *lifetimes_find(Emitter *e);

/* A register's `taken` has a bit for each position. */
bool span_is_free(const uint64_t *taken, Span span);
/* constants.c: for a loop, once all values have their locations. */
void hold_constants(Emitter *e, const Block *header, uint64_t *const *taken);

static inline Lifetime *lifetime_of(Lifetime *all, const Value *value)
{
    Lifetime *lifetime = &all[carrier_of(value)->id];
    while (lifetime->joined)
        lifetime = lifetime->joined;
    return lifetime;
}

#endif
