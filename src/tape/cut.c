#include "tape/cut.h"

#include "tape/job.h"

#include <math.h>

enum { LONGEST_TAPE = 4096, HEAVY_BYTES = 32 << 20, LIGHT_BYTES = 1 << 18 };

static Entry *next_held(clave_tape *tape, size_t skipped)
{
    Entry *entry = tape->first;
    while (entry && (!entry->holders || skipped--))
        entry = entry->later;
    return entry;
}

/* One array that is too large must not stop all other work. Its error comes when it is needed. */
static clave_status cut(clave_tape *tape)
{
    job_begin(tape);
    job_want_held(tape, NULL);
    clave_status status = job_run(tape);
    size_t failures = 0;
    for (Entry *entry; status != CLAVE_OK && (entry = next_held(tape, failures));)
        failures += job_compute(tape, entry) != CLAVE_OK;
    tape->stuck = tape->length;
    tape->best.held_bytes = INFINITY;
    return tape->length < LONGEST_TAPE ? CLAVE_OK
                                       : FAIL(CLAVE_ERROR_MEMORY,
                                              "the calls that are pending and cannot be computed "
                                              "are past the limit of %d: %s",
                                              LONGEST_TAPE, clave_last_error());
}

/* The signature tells of the last calls. */
static Place find_place(const clave_tape *tape)
{
    Place place = {0};
    for (const Entry *entry = tape->first; entry; entry = entry->later) {
        place.held_bytes += entry->holders ? (double)array_bytes(&entry->array) : 0;
        place.signature = place.signature << 4 ^ (uint8_t)recipe_hash(&entry->recipe);
    }
    return place;
}

static bool is_as_good(Place a, Place b)
{
    return a.held_bytes < b.held_bytes ||
           (a.held_bytes == b.held_bytes && a.signature <= b.signature);
}

clave_status cut_in_time(clave_tape *tape)
{
    tape->stuck = tape->stuck < tape->length ? tape->stuck : tape->length;
    size_t length = tape->length - tape->stuck, enough = (size_t)tape->tuning->tape_entries;
    if (length < enough / 2) {
        tape->best.held_bytes = INFINITY;
        return CLAVE_OK;
    }
    Place place = find_place(tape);
    bool is_best = is_as_good(place, tape->best);
    if (is_best)
        tape->best = place;
    return length >= (is_best ? enough : 3 * enough) ? cut(tape) : CLAVE_OK;
}

clave_status cut_if_heavy(clave_tape *tape, int64_t bytes)
{
    double kept = 0;
    for (const Entry *entry = tape->first; entry && bytes >= LIGHT_BYTES; entry = entry->later) {
        for (size_t i = 0; i < entry->term_count; i++) {
            const Entry *operand = entry->terms[i].entry;
            if (operand && !entry_is_pending(operand) && !operand->holders)
                kept += (double)array_bytes(&operand->array) / (double)operand->references;
        }
    }
    return kept > HEAVY_BYTES && kept > 2 * (double)bytes ? cut(tape) : CLAVE_OK;
}
