/* Deferred errors: faults that kernels find, which are reported when an array is read.
 *
 * A run that can fault takes a slot in the open ledger. Its results have that slot among their
 * deferred errors, along with those of their inputs. Nothing waits for the device until an array is
 * read or the ledger is full. Then it is settled, and each slot is known to be clean or not. */
#ifndef CLAVE_RUNTIME_ARRAY_DEFERRED_ERROR_H
#define CLAVE_RUNTIME_ARRAY_DEFERRED_ERROR_H

#include "backend/buffer.h"

typedef struct Ledger Ledger;

/* Starts as all zeros, and holds a reference to its ledger. */
typedef struct DeferredErrors {
    Ledger *ledger;
    uint64_t slots;
} DeferredErrors;

/* A context's share. Starts as all zeros. */
typedef struct Faults {
    Buffer *records;
    Ledger *open;
    DeferredErrors unreported;
} Faults;

/* Takes a slot for a run that may fail with these messages, and adds it to `deferred`. The rounds
 * of a loop share one, since it is taken again if `deferred` has it already. */
clave_status faults_reserve(Faults *faults, Executor *executor, const char *const *messages,
                            size_t count, int32_t *slot, DeferredErrors *deferred);

/* Waits to learn what the open ledger holds, and frees its device memory. */
clave_status faults_settle(Faults *faults);

/* Fails if any of them stands for a fault, which then counts as reported. May wait. */
clave_status faults_check(Faults *faults, const DeferredErrors *deferred);
/* Forgets them, and counts their faults as reported. May wait. */
clave_status faults_dismiss(Faults *faults, DeferredErrors *deferred);
/* Fails if any fault is not reported yet. May wait. */
clave_status faults_check_all(Faults *faults);

void faults_close(Faults *faults);

void deferred_errors_add(DeferredErrors *deferred, const DeferredErrors *other);
void deferred_errors_clear(DeferredErrors *deferred);

#endif
