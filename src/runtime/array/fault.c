#include "runtime/array/fault.h"

#include "backend/opencl/transfer.h"
#include "compiler/ir/plan.h"

#include <stdlib.h>
#include <string.h>

struct Ledger {
    size_t references, used;
    bool is_settled;
    uint64_t failed;               /* a bit for each slot */
    char *complaints[FAULT_SLOTS]; /* each slot's messages, one after another */
    FaultRecord records[FAULT_SLOTS];
};

static void release_ledger(Ledger *ledger)
{
    if (!ledger || --ledger->references)
        return;
    for (size_t slot = 0; slot < ledger->used; slot++)
        free(ledger->complaints[slot]);
    free(ledger);
}

static bool has_failed(const Taint *taint)
{
    return taint->ledger && (taint->ledger->failed & taint->slots);
}

void taint_clear(Taint *taint)
{
    release_ledger(taint->ledger);
    *taint = (Taint){0};
}

/* Only one ledger is ever unsettled, and one known fault is enough, so a taint needs just one. */
void taint_add(Taint *taint, const Taint *other)
{
    if (!other->ledger || (other->ledger->is_settled && !has_failed(other)) || has_failed(taint))
        return;
    if (taint->ledger != other->ledger) {
        taint_clear(taint);
        taint->ledger = other->ledger;
        taint->ledger->references++;
    }
    taint->slots |= other->slots;
}

clave_status faults_settle(Faults *faults, Queue *queue)
{
    Ledger *ledger = faults->open;
    if (!ledger)
        return CLAVE_OK;
    TRY(transfer_download(queue, faults->records, 0, ledger->records, sizeof ledger->records));
    for (size_t slot = 0; slot < ledger->used; slot++)
        ledger->failed |= (uint64_t)(ledger->records[slot].complaint != 0) << slot;
    ledger->is_settled = true;
    taint_add(&faults->unreported, &(Taint){ledger, ledger->failed});
    faults->open = NULL;
    release_ledger(ledger);
    buffer_release(queue, faults->records);
    faults->records = NULL;
    return CLAVE_OK;
}

static clave_status open_ledger(Faults *faults, Queue *queue)
{
    static const FaultRecord blank[FAULT_SLOTS];
    if (!faults->records)
        TRY(buffer_acquire(queue, sizeof blank, &faults->records));
    TRY(transfer_upload(queue, faults->records, 0, blank, sizeof blank));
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

clave_status faults_reserve(Faults *faults, Queue *queue, const char *const *complaints,
                            size_t count, int32_t *slot, Taint *taint)
{
    for (*slot = 0; faults->open && taint->ledger == faults->open && *slot < FAULT_SLOTS; ++*slot) {
        if ((taint->slots >> *slot & 1) &&
            are_joined_in(faults->open->complaints[*slot], complaints, count))
            return CLAVE_OK;
    }
    if (faults->open && faults->open->used == FAULT_SLOTS)
        TRY(faults_settle(faults, queue));
    if (!faults->open)
        TRY(open_ledger(faults, queue));
    Ledger *ledger = faults->open;
    ledger->complaints[ledger->used] = join_strings(complaints, count);
    if (!ledger->complaints[ledger->used])
        return FAIL_NO_MEMORY();
    *slot = (int32_t)ledger->used++;
    taint_add(taint, &(Taint){ledger, UINT64_C(1) << *slot});
    return CLAVE_OK;
}

static clave_status report(const Taint *taint)
{
    const Ledger *ledger = taint->ledger;
    size_t slot = 0;
    while (!((ledger->failed & taint->slots) >> slot & 1))
        slot++;
    const FaultRecord *record = &ledger->records[slot];
    const char *complaint = ledger->complaints[slot];
    for (int32_t number = 1; number < record->complaint; number++)
        complaint += strlen(complaint) + 1;
    const char *gap = strstr(complaint, "{}");
    if (!gap || gap > complaint + strcspn(complaint, "\n"))
        return FAIL(CLAVE_ERROR_DATA, "%s", complaint);
    Number value = record->is_unsigned ? number_unsigned((uint64_t)record->value)
                                       : number_integer(record->value);
    return FAIL(CLAVE_ERROR_DATA, "%.*s%s%s", (int)(gap - complaint), complaint,
                number_text(value).text, gap + 2);
}

clave_status faults_check(Faults *faults, Queue *queue, const Taint *taint)
{
    if (taint->ledger && !taint->ledger->is_settled)
        TRY(faults_settle(faults, queue));
    if (!has_failed(taint))
        return CLAVE_OK;
    if (faults->unreported.ledger == taint->ledger)
        faults->unreported.slots &= ~taint->slots;
    return report(taint);
}

clave_status faults_check_all(Faults *faults, Queue *queue)
{
    TRY(faults_settle(faults, queue));
    clave_status status = has_failed(&faults->unreported) ? report(&faults->unreported) : CLAVE_OK;
    taint_clear(&faults->unreported);
    return status;
}

void faults_close(Faults *faults, Queue *queue)
{
    taint_clear(&faults->unreported);
    release_ledger(faults->open);
    buffer_release(queue, faults->records);
}
