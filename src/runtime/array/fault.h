/* Faults that kernels find, and the arrays that they spoil.
 *
 * A run that can fault takes a slot in the open ledger, and its results carry that slot as a taint,
 * along with their inputs' taints. Nothing waits for the device until an array is read or the
 * ledger is full. Then the ledger is settled, and each of its taints is known to be clean or not.
 */
#ifndef CLAVE_RUNTIME_ARRAY_FAULT_H
#define CLAVE_RUNTIME_ARRAY_FAULT_H

#include "backend/opencl/buffer.h"

typedef struct Ledger Ledger;

/* Starts as all zeros, and holds a reference to its ledger. */
typedef struct Taint {
    Ledger *ledger;
    uint64_t slots;
} Taint;

/* A queue's share. Starts as all zeros. */
typedef struct Faults {
    Buffer *records;
    Ledger *open;
    Taint unreported;
} Faults;

/* Takes a slot for a run that may make these complaints, and adds it to `taint`. The rounds of a
 * loop share one, since it is taken again if `taint` has it already. */
clave_status faults_reserve(Faults *faults, Queue *queue, const char *const *complaints,
                            size_t count, int32_t *slot, Taint *taint);

/* Waits to learn what the open ledger holds, and frees its device memory. */
clave_status faults_settle(Faults *faults, Queue *queue);

/* Fails if the taint stands for a fault, which then counts as reported. May wait. */
clave_status faults_check(Faults *faults, Queue *queue, const Taint *taint);
/* Fails if any fault is not reported yet. May wait. */
clave_status faults_check_all(Faults *faults, Queue *queue);

void faults_close(Faults *faults, Queue *queue);

void taint_add(Taint *taint, const Taint *other);
void taint_clear(Taint *taint);

#endif
