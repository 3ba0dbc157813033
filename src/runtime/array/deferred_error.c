#include "runtime/array/deferred_error.h"

#include "backend/transfer.h"
#include "compiler/ir/plan.h"

#include <stdlib.h>
#include <string.h>

struct Ledger {
    size_t references, used;
    bool is_settled;
    uint64_t failed;             /* a bit for each slot */
    char *messages[FAULT_SLOTS]; /* each slot's messages, one after another */
    FaultRecord records[FAULT_SLOTS];
};

static void release_ledger(Ledger *ledger)
{
    if (!ledger || --ledger->references)
        return;
    for (size_t slot = 0; slot < ledger->used; slot++)
        free(ledger->messages[slot]);
    free(ledger);
}

static bool has_failed(const DeferredErrors *deferred)
{
    return deferred->ledger && (deferred->ledger->failed & deferred->slots);
}

void deferred_errors_clear(DeferredErrors *deferred)
{
    release_ledger(deferred->ledger);
    *deferred = (DeferredErrors){0};
}

/* Only one ledger is ever unsettled, and one known fault is enough, so DeferredErrors need just
 * one. */
void deferred_errors_add(DeferredErrors *deferred, const DeferredErrors *other)
{
    if (!other->ledger || (other->ledger->is_settled && !has_failed(other)) || has_failed(deferred))
        return;
    if (deferred->ledger != other->ledger) {
        deferred_errors_clear(deferred);
        deferred->ledger = other->ledger;
        deferred->ledger->references++;
    }
    deferred->slots |= other->slots;
}

clave_status faults_settle(Faults *faults)
{
    Ledger *ledger = faults->open;
    if (!ledger)
        return CLAVE_OK;
    TRY(transfer_download(faults->records, 0, ledger->records, sizeof ledger->records));
    for (size_t slot = 0; slot < ledger->used; slot++)
        ledger->failed |= (uint64_t)(ledger->records[slot].deferred_error != 0) << slot;
    ledger->is_settled = true;
    deferred_errors_add(&faults->unreported, &(DeferredErrors){ledger, ledger->failed});
    faults->open = NULL;
    release_ledger(ledger);
    buffer_release(faults->records);
    faults->records = NULL;
    return CLAVE_OK;
}

static clave_status open_ledger(Faults *faults, Executor *executor)
{
    static const FaultRecord blank[FAULT_SLOTS];
    buffer_release(faults->records);
    faults->records = NULL;
    TRY(buffer_acquire(executor, sizeof blank, &faults->records));
    TRY(transfer_upload(faults->records, 0, blank, sizeof blank));
    faults->open = calloc(1, sizeof(Ledger));
    if (!faults->open)
        return FAIL_NO_MEMORY();
    faults->open->references = 1;
    return CLAVE_OK;
}

static char *join_strings(const char *const *strings, size_t count)
{
    size_t bytes = 1;
    for (size_t i = 0; i < count; i++)
        bytes += strlen(strings[i]) + 1;
    char *joined = calloc(bytes, 1), *next = joined;
    for (size_t i = 0; joined && i < count; i++) {
        size_t length = strlen(strings[i]) + 1;
        memcpy(next, strings[i], length);
        next += length;
    }
    return joined;
}

static bool are_joined_in(const char *joined, const char *const *strings, size_t count)
{
    for (size_t i = 0; i < count; i++, joined += strlen(joined) + 1) {
        if (strcmp(joined, strings[i]) != 0)
            return false;
    }
    return true;
}

clave_status faults_reserve(Faults *faults, Executor *executor, const char *const *messages,
                            size_t count, int32_t *slot, DeferredErrors *deferred)
{
    if (faults->records && faults->records->executor != executor)
        TRY(faults_settle(faults));
    for (*slot = 0; faults->open && deferred->ledger == faults->open && *slot < FAULT_SLOTS;
         ++*slot) {
        if ((deferred->slots >> *slot & 1) &&
            are_joined_in(faults->open->messages[*slot], messages, count))
            return CLAVE_OK;
    }
    if (faults->open && faults->open->used == FAULT_SLOTS)
        TRY(faults_settle(faults));
    if (!faults->open)
        TRY(open_ledger(faults, executor));
    Ledger *ledger = faults->open;
    ledger->messages[ledger->used] = join_strings(messages, count);
    if (!ledger->messages[ledger->used])
        return FAIL_NO_MEMORY();
    *slot = (int32_t)ledger->used++;
    deferred_errors_add(deferred, &(DeferredErrors){ledger, UINT64_C(1) << *slot});
    return CLAVE_OK;
}

static clave_status report(const DeferredErrors *deferred)
{
    const Ledger *ledger = deferred->ledger;
    size_t slot = 0;
    while (!((ledger->failed & deferred->slots) >> slot & 1))
        slot++;
    const FaultRecord *record = &ledger->records[slot];
    const char *deferred_error = ledger->messages[slot];
    for (int32_t number = 1; number < record->deferred_error; number++)
        deferred_error += strlen(deferred_error) + 1;
    const char *gap = strstr(deferred_error, "{}");
    if (!gap || gap > deferred_error + strcspn(deferred_error, "\n"))
        return FAIL(CLAVE_ERROR_DATA, "%s", deferred_error);
    Number value = record->is_unsigned ? number_unsigned((uint64_t)record->value)
                                       : number_integer(record->value);
    return FAIL(CLAVE_ERROR_DATA, "%.*s%s%s", (int)(gap - deferred_error), deferred_error,
                number_text(value).text, gap + 2);
}

static clave_status count_as_reported(Faults *faults, const DeferredErrors *deferred)
{
    if (deferred->ledger && !deferred->ledger->is_settled)
        TRY(faults_settle(faults));
    if (faults->unreported.ledger == deferred->ledger)
        faults->unreported.slots &= ~deferred->slots;
    return CLAVE_OK;
}

clave_status faults_check(Faults *faults, const DeferredErrors *deferred)
{
    TRY(count_as_reported(faults, deferred));
    return has_failed(deferred) ? report(deferred) : CLAVE_OK;
}

clave_status faults_dismiss(Faults *faults, DeferredErrors *deferred)
{
    clave_status status = count_as_reported(faults, deferred);
    deferred_errors_clear(deferred);
    return status;
}

clave_status faults_check_all(Faults *faults)
{
    TRY(faults_settle(faults));
    clave_status status = has_failed(&faults->unreported) ? report(&faults->unreported) : CLAVE_OK;
    deferred_errors_clear(&faults->unreported);
    return status;
}

void faults_close(Faults *faults)
{
    deferred_errors_clear(&faults->unreported);
    release_ledger(faults->open);
    buffer_release(faults->records);
}
