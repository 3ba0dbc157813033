/* Block sizes that were fetched from the device ahead of need, as guess.cl explains. */
#ifndef CLAVE_LZ4_GUESSES_H
#define CLAVE_LZ4_GUESSES_H

#include "lz4/span.h"

typedef struct Guess {
    uint32_t place, word;
} Guess;

/* Starts as all zeros. The caller frees `steps`. */
typedef struct Guesses {
    Guess *steps; /* GUESSED_STEPS for each stretch, in order of place */
    uint64_t start, stretch, stretch_count;
} Guesses;

/* For blocks from `start` in the input, of at most `largest` bytes and `overhead` more. It does
 * nothing where guessing would not pay, or has been done. */
clave_status guesses_make(Queue *queue, Guesses *guesses, Span input, uint64_t start,
                          uint32_t largest, uint32_t overhead);

bool guesses_find(const Guesses *guesses, uint64_t place, uint32_t *word);

#endif
