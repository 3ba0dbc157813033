/* Asking a caller, now and then, whether to give up an evaluation. */
#ifndef CLAVE_COMPILER_IR_INTERRUPTION_H
#define CLAVE_COMPILER_IR_INTERRUPTION_H

#include <clave/unstable/evaluation.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef struct Interruption {
    clave_interrupt_check check;
    void *state;
    const void *thread; /* the one that may ask */
    double next_time;   /* to ask at; 0 until the first chance */
    bool is_asking;
    atomic_bool has_come;
} Interruption;

/* For an evaluation that the calling thread makes. */
void interruption_open(Interruption *interruption, clave_interrupt_check check, void *state);

/* Fails from the time that the caller has said to stop. It is cheap, any thread may call it, and
 * `interruption` may be NULL. */
clave_status interruption_check(Interruption *interruption);

/* The same after a sleep, for a wait that began at `start`. The sleep adds little to that wait. */
clave_status interruption_doze(Interruption *interruption, double start);

#endif
