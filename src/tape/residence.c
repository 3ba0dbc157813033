#include "tape/residence.h"

#include "backend/discovery/choose.h"
#include "core/integer.h"
#include "runtime/array/migration.h"
#include "runtime/choice.h"
#include "runtime/kernel_load.h"

#include <math.h>

static const double MANY_OPERATIONS = 1e7;
static const double JOB_SECONDS = 2 * LAUNCH_SECONDS, PLAN_SECONDS = 2e-4;
/* Work that wanders must be so many times larger to count as large. */
enum { WANDERING_HANDICAP = 8 };
/* To memory that is not pinned, and is often new. */
static const double DOWNLOAD_RATE = BUS_RATE / 4;
/* What a kernel on the host takes, for each second of loops. */
static const double FUSED_SHARE = 0.5;

void load_add_view(Load *load, clave_type type, int64_t size)
{
    load->largest_bytes = max_i64(load->largest_bytes, size * type_info[type].size);
    load->has_doubles |= type_of_parts(type) == CLAVE_F64;
}

static bool is_large(const clave_tape *tape, const Load *load)
{
    int64_t handicap = load->wanders ? WANDERING_HANDICAP : 1;
    return load->largest_bytes / handicap >= tape->tuning->small_bytes ||
           load->operations >= MANY_OPERATIONS * (double)handicap;
}

static bool is_on_device(const Entry *entry)
{
    return !array_host_address(&entry->array);
}

/* Whoever shares it expects it to stay. */
static bool is_bound(const Entry *entry)
{
    return entry_is_shared(entry) && is_on_device(entry);
}

static bool stays_on_device(const Load *load)
{
    double debt = 0, way = 0;
    for (size_t i = 0; i < load->arrays.count; i++) {
        const Entry *entry = load->arrays.items[i];
        if (!is_on_device(entry))
            continue;
        debt = fmax(debt, entry->debt);
        way += is_bound(entry) ? INFINITY
                               : JOB_SECONDS + (double)entry->array.storage->bytes / DOWNLOAD_RATE;
    }
    return way > 0 && debt + PLAN_SECONDS * load->wanders < way;
}

Engine *residence_choose(clave_tape *tape, const Load *load)
{
    if (!is_large(tape, load) && !stays_on_device(load))
        return tape->host;
    tape_pause(tape);
    Engine *engine =
        is_large(tape, load) ? choice_of_fastest(tape->context) : &tape->context->device;
    bool is_unfit = load->has_doubles && !engine->executor.tuning.target.has_double;
    for (size_t i = 0; i < load->arrays.count; i++)
        is_unfit &= !is_bound(load->arrays.items[i]);
    return is_unfit ? tape->host : engine;
}

clave_status residence_move(clave_tape *tape, const Load *load, Engine *engine)
{
    for (size_t i = 0; i < load->arrays.count; i++) {
        Entry *entry = load->arrays.items[i];
        if (engine == tape->host && !is_on_device(entry))
            continue;
        tape_pause(tape);
        entry->address = NULL;
        if (engine == tape->host) {
            entry->debt = 0;
            TRY(device_check_process(entry->array.storage->buffer->executor->device));
            TRY(array_bring(&engine->executor, &entry->array, true));
        } else if (!entry_is_shared(entry)) {
            entry->array.storage->is_exposed = false;
            TRY(array_migrate(&engine->executor, &entry->array));
        }
    }
    return CLAVE_OK;
}

void residence_note(const clave_tape *tape, const Load *load, uint64_t plans_made)
{
    double loss = JOB_SECONDS + PLAN_SECONDS * (double)plans_made - FUSED_SHARE * load->seconds;
    for (size_t i = 0; i < load->arrays.count; i++) {
        Entry *entry = load->arrays.items[i];
        entry->debt = is_large(tape, load) ? 0 : fmax(0, entry->debt + loss);
    }
}
