#include "tape/lookup.h"

#include "core/integer.h"
#include "tape/job.h"
#include "tape/numbers.h"
#include "tape/record.h"
#include "tape/residence.h"
#include "tape/storage.h"
#include "tape/write.h"

#include <inttypes.h>
#include <stdio.h>

enum { MOST_LOOPED = MAX_STREAMS - 2 }; /* indices */
/* In units of the tuning's immediate_elements. */
enum { MOST_GATHERED = 256 };
/* A kernel writes a whole new array, so this few places on a device are written one by one. */
enum { FEW_PLACES = 16 };
/* In units of the tuning's small_bytes. */
enum { MOST_MOVED = 32 };

typedef struct Lookup {
    size_t count;
    Term terms[CLAVE_MAX_RANK + 2]; /* the base, the indices, and any source */
    Shape places, shape;            /* of the indices together, and of all that they choose */
    bool writes;
    clave_status status;
} Lookup;

static clave_status take_indices(clave_tape *tape, const clave_lazy *base, size_t count,
                                 const clave_lazy *const *indices, Lookup *out)
{
    if (!count || count > base->rank || !indices)
        return FAIL(CLAVE_ERROR_ARGUMENT, "%zu indices do not suit an array of %zu dimensions",
                    count, base->rank);
    out->count = count;
    out->places = (Shape){0};
    for (size_t i = 0; i < count; i++) {
        TRY(record_take_term(tape, indices[i], &out->terms[i + 1]));
        Shape known = out->places, own = view_shape(indices[i]);
        if (!type_is_integer(indices[i]->type) || !shape_broadcast(&known, &own, &out->places))
            return FAIL(CLAVE_ERROR_FORMULA, "index %zu is not of integers, or does not broadcast",
                        i);
    }
    out->shape = out->places;
    int most = CLAVE_MAX_RANK - type_is_complex(base->type);
    if (out->shape.rank + (int64_t)(base->rank - count) > most)
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "what the indices choose is past the limit of %d dimensions", most);
    for (size_t axis = count; axis < base->rank; axis++)
        out->shape.lengths[out->shape.rank++] = base->shape[axis];
    return record_take_term(tape, base, &out->terms[0]);
}

static clave_status call_formula(clave_tape *tape, const Lookup *lookup, clave_lazy *out)
{
    char list[4 * CLAVE_MAX_RANK + 1], formula[sizeof list + 64];
    for (size_t i = 0; i < lookup->count; i++)
        snprintf(list + 4 * i, sizeof list - 4 * i, ", $%zu", i + 1);
    if (lookup->writes)
        snprintf(formula, sizeof formula, "a = $0; a[%s] = $%zu; a", list + 2, lookup->count + 1);
    else
        snprintf(formula, sizeof formula, "%s($0[%s])", type_info[lookup->terms->view.type].name,
                 list + 2);
    return record_call_on_terms(tape, formula, lookup->count + 1 + lookup->writes, lookup->terms, 1,
                                out);
}

/* ---- On the host ----------------------------------------------------------------------------- */

static void check_block(void *state, const Block *blocks, int64_t length)
{
    Lookup *lookup = state;
    BlockRoom room;
    for (size_t axis = 0; axis < lookup->count; axis++) {
        const Block *block = &blocks[axis + 1];
        const int64_t *indices = block_gather(block, CLAVE_I64, length, &room);
        int64_t end = lookup->terms->view.shape[axis], start = block->type == CLAVE_U64 ? 0 : -end;
        for (int64_t i = 0; i < length && lookup->status == CLAVE_OK; i++) {
            if (indices[i] < start || indices[i] >= end)
                lookup->status =
                    FAIL(CLAVE_ERROR_DATA,
                         "index %" PRId64 " is out of range for axis %zu, of length %" PRId64,
                         indices[i], axis, end);
        }
    }
}

/* The blocks are of the values, of the base where every index is 0, and of the indices. */
static void move_block(void *state, const Block *blocks, int64_t length)
{
    const Lookup *lookup = state;
    const View *base = &lookup->terms->view;
    BlockRoom room;
    int64_t offsets[BLOCK_LENGTH];
    for (int64_t i = 0; i < length; i++)
        offsets[i] = i * blocks[1].stride;
    for (size_t axis = 0; axis < lookup->count; axis++) {
        const int64_t *indices = block_gather(&blocks[axis + 2], CLAVE_I64, length, &room);
        int64_t stride = base->strides[axis] * type_info[base->type].size;
        for (int64_t i = 0; i < length; i++)
            offsets[i] += (indices[i] + (indices[i] < 0 ? base->shape[axis] : 0)) * stride;
    }
    for (int64_t i = 0; i < length; i++) {
        char *value = blocks[0].first + i * blocks[0].stride,
             *element = blocks[1].first + offsets[i];
        element_copy(lookup->writes ? element : value, lookup->writes ? value : element,
                     base->type);
    }
}

/* The streams are those of the terms. */
static clave_status loop(Lookup *lookup, const Stream *streams, Stream values)
{
    const View *base = streams->view;
    size_t count = lookup->count, rest = base->rank - count;
    View places, views[MAX_STREAMS];
    view_make_whole(&places, CLAVE_BOOL, &lookup->places);
    Stream all[MAX_STREAMS] = {{values.first, &places}};
    memset(places.strides, 0, sizeof places.strides);
    memcpy(all + 1, streams + 1, count * sizeof *all);
    lookup->status = CLAVE_OK;
    blocks_visit(count + 1, all, check_block, lookup);
    TRY(lookup->status);

    views[0] = view_spread(values.view, &lookup->shape);
    views[1] = (View){.type = base->type, .rank = rest};
    memcpy(views[1].shape, base->shape + count, rest * sizeof *base->shape);
    memcpy(views[1].strides, base->strides + count, rest * sizeof *base->strides);
    for (size_t i = 0; i < count; i++) {
        View *index = &views[i + 2];
        *index = *streams[i + 1].view;
        for (size_t axis = 0; axis < rest; axis++)
            index->shape[index->rank++] = 1;
    }
    all[0].view = &views[0];
    for (size_t i = 0; i <= count; i++)
        all[i + 1] = (Stream){streams[i].first, &views[i + 1]};
    blocks_visit(count + 2, all, move_block, lookup);
    return CLAVE_OK;
}

static bool can_loop(const clave_tape *tape, const Lookup *lookup)
{
    return lookup->count <= MOST_LOOPED && shape_size(&lookup->shape) &&
           tape->tuning->immediate_elements;
}

/* ---- Gathering and scattering ---------------------------------------------------------------- */

clave_status lookup_gather(clave_tape *tape, const clave_lazy *base, size_t count,
                           const clave_lazy *const *indices, clave_lazy *out)
{
    Lookup lookup;
    Stream streams[MAX_STREAMS];
    lookup.writes = false;
    TRY(take_indices(tape, base, count, indices, &lookup));
    TRY(job_compute_all(tape, count + 1, lookup.terms));
    if (!can_loop(tape, &lookup) ||
        shape_size(&lookup.shape) > MOST_GATHERED * tape->tuning->immediate_elements ||
        !terms_reach(tape, count + 1, lookup.terms, streams))
        return call_formula(tape, &lookup, out);
    Entry *entry;
    TRY(entry_allocate(tape, base->type, &lookup.shape, &entry));
    TRY(variable_create(tape, entry, out));
    clave_status status = loop(&lookup, streams, (Stream){entry->address, out});
    if (status != CLAVE_OK) {
        variable_destroy(tape, out->variable);
        out->variable = NULL;
    }
    return status;
}

static clave_status write_each(clave_tape *tape, const clave_lazy *base, const Lookup *lookup,
                               const clave_lazy *index, const clave_lazy *source)
{
    int64_t places[FEW_PLACES];
    clave_lazy parts[FEW_PLACES], values = view_spread(source, &lookup->shape), value = values;
    TRY(storage_read(tape, index, places));
    for (int64_t i = 0; i < index->shape[0]; i++) {
        parts[i] = *base;
        TRY(view_index(base, 1, &(clave_index){CLAVE_INDEX_AT, places[i]}, &parts[i]));
    }
    for (int64_t i = 0; i < index->shape[0]; i++) {
        TRY(view_index(&values, 1, &(clave_index){CLAVE_INDEX_AT, i}, &value));
        TRY(write_assign(tape, &parts[i], source->variable ? &value : source));
    }
    return CLAVE_OK;
}

/* A kernel would write the whole base anew, by a plan that would never be used again. */
static clave_status move_if_wandering(clave_tape *tape, const Lookup *lookup)
{
    const Entry *base = lookup->terms->entry;
    int64_t bytes = (int64_t)array_bytes(&base->array);
    Entry *entries[COUNT_OF(lookup->terms)];
    Load load = {{entries}};
    for (size_t i = 0; i < lookup->count + 2; i++) {
        if (lookup->terms[i].entry && !entry_is_shared(lookup->terms[i].entry))
            entries[load.arrays.count++] = lookup->terms[i].entry;
    }
    bool wanders = history_wanders(&tape->history, history_mix(lookup->count, (uint64_t)bytes),
                                   (uint64_t)shape_size(&lookup->shape), true);
    return wanders && bytes / MOST_MOVED <= tape->tuning->small_bytes
               ? residence_move(tape, &load, tape->host)
               : CLAVE_OK;
}

/* The source is a copy, of the base's type. */
static clave_status scatter_copy(clave_tape *tape, const clave_lazy *base, size_t count,
                                 const clave_lazy *const *indices, const clave_lazy *source)
{
    Lookup lookup;
    Stream streams[MAX_STREAMS];
    lookup.writes = true;
    TRY(write_prepare(tape, base->variable));
    TRY(take_indices(tape, base, count, indices, &lookup));
    Term *values = &lookup.terms[count + 1];
    TRY(record_take_term(tape, source, values));
    TRY(view_fit(&values->view, &lookup.shape));
    TRY(job_compute_all(tape, count + 2, lookup.terms));
    TRY(move_if_wandering(tape, &lookup));
    bool is_own_index = false;
    for (size_t i = 1; i <= count; i++)
        is_own_index |= lookup.terms[i].entry && (lookup.terms[i].entry == lookup.terms->entry ||
                                                  entry_is_shared(lookup.terms[i].entry));
    if (can_loop(tape, &lookup) && !is_own_index && entry_reach(tape, lookup.terms->entry)) {
        TRY(job_compute_readers(tape, lookup.terms->entry));
        if (terms_reach(tape, count + 2, lookup.terms, streams))
            return loop(&lookup, streams, streams[count + 1]);
    }
    if (count == 1 && indices[0]->rank == 1 && indices[0]->type == CLAVE_I64 &&
        indices[0]->shape[0] <= FEW_PLACES && shape_size(&lookup.shape))
        return write_each(tape, base, &lookup, indices[0], &values->view);
    clave_lazy result;
    TRY(call_formula(tape, &lookup, &result));
    return write_and_release(tape, base, &result);
}

clave_status lookup_scatter(clave_tape *tape, const clave_lazy *base, size_t count,
                            const clave_lazy *const *indices, const clave_lazy *source)
{
    clave_lazy copy;
    TRY(write_check(base));
    TRY(record_variable(tape, source, base->type, &copy));
    clave_status status = scatter_copy(tape, base, count, indices, &copy);
    variable_destroy(tape, copy.variable);
    return status;
}
