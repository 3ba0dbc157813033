/* What a tape remembers of the work that it has run, by hashes that are the same in every process.
 */
#ifndef CLAVE_TAPE_HISTORY_H
#define CLAVE_TAPE_HISTORY_H

#include <stdbool.h>
#include <stdint.h>

enum { HISTORY_SETS = 128, HISTORY_WAYS = 8 };

typedef struct Memory {
    uint64_t hash;
    double seconds;  /* of work with the same calls and shapes: what loops have taken over it */
    uint64_t shapes; /* of work with the same calls: the last, */
    int64_t score;   /* and a score that rises with each new one, and else falls */
} Memory;

/* Each set has the last used first. */
typedef struct History {
    Memory sets[HISTORY_SETS][HISTORY_WAYS];
} History;

static inline uint64_t history_mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15) + 1;
    return hash ^ hash >> 32;
}

/* Valid until the next call. */
Memory *history_recall(History *history, uint64_t hash, bool *is_new);

/* Whether work of this kind has other shapes each time, so that no plan would be used again. */
bool history_wanders(History *history, uint64_t kind, uint64_t shapes, bool are_new);

#endif
