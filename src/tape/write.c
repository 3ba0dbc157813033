#include "tape/write.h"

#include "tape/job.h"
#include "tape/numbers.h"
#include "tape/record.h"
#include "tape/transcript.h"

clave_status write_prepare(clave_tape *tape, clave_variable *variable)
{
    Entry *entry = variable->entry;
    TRY(job_compute(tape, entry));
    if (entry->holders == 1)
        return CLAVE_OK;
    const Layout *layout = &entry->array.layout;
    Term whole = term_of_whole(entry);
    Recipe copy = {{UFUNC_COPY, layout->type, layout->type}};
    TRY(record_entry(tape, &copy, layout->type, &layout->shape, 1, &whole, &entry));
    variable_bind(tape, variable, entry);
    return job_compute(tape, entry);
}

static clave_status write_in_place(clave_tape *tape, const clave_lazy *destination,
                                   const Term *source)
{
    TRY(write_prepare(tape, destination->variable));
    Term target = {destination->variable->entry, *destination};
    Stream to, from;
    if (target.entry->references == 1 + (source->entry == target.entry) &&
        view_size(destination) <= tape->tuning->immediate_elements &&
        term_reach(tape, &target, &to) && term_reach(tape, source, &from))
        return blocks_assign(to, from);
    return job_write(tape, &target, source);
}

/* ---- New values ------------------------------------------------------------------------------ */

typedef struct Border {
    Arena arena;
    Slicing slicing;
    const char *formula;
} Border;

static void spell_update(void *state)
{
    Border *border = state;
    border->formula = transcript_of_update(&border->arena, &border->slicing);
}

static clave_status keep_border(clave_tape *tape, const clave_lazy *destination, Border *border,
                                const Term *source)
{
    const Shape *whole = &border->slicing.whole;
    Term terms[] = {{destination->variable->entry, view_of_whole(destination->type, whole)},
                    *source};
    Entry *entry;
    TRY(arena_attempt(&border->arena, spell_update, border));
    TRY(record_entry(tape, &(Recipe){.formula = border->formula}, destination->type, whole,
                     COUNT_OF(terms), terms, &entry));
    variable_bind(tape, destination->variable, entry);
    return CLAVE_OK;
}

/* The source has the destination's type. */
static clave_status write_part(clave_tape *tape, const clave_lazy *destination, const Term *source)
{
    const Entry *old = destination->variable->entry;
    Border border;
    if ((int64_t)array_bytes(&old->array) < tape->tuning->small_bytes || entry_is_shared(old) ||
        !entry_is_sliced_in(old, destination, &border.slicing) || !border.slicing.is_sliced ||
        border.slicing.is_transposed || border.slicing.whole.rank != (int64_t)destination->rank)
        return write_in_place(tape, destination, source);
    border.arena = (Arena){0};
    clave_status status = keep_border(tape, destination, &border, source);
    arena_free(&border.arena);
    return status;
}

static clave_status write_term(clave_tape *tape, const clave_lazy *destination, Term *source)
{
    const Entry *old = destination->variable->entry;
    Entry *entry = source->entry;
    if (old->size > tape->tuning->immediate_elements && entry_is_whole_in(old, destination) &&
        !entry_is_shared(old)) {
        Shape shape = view_shape(destination);
        TRY(record_copy(tape, source, destination->type, &shape, &entry));
        variable_bind(tape, destination->variable, entry);
        return CLAVE_OK;
    }
    if (!entry)
        TRY(number_convert(&source->view, destination->type));
    if (source->view.type != destination->type) {
        Shape shape = view_shape(&source->view);
        TRY(record_copy(tape, source, destination->type, &shape, &entry));
        *source = term_of_whole(entry);
    } else if (entry) {
        entry->references++;
    }
    clave_status status = write_part(tape, destination, source);
    entry_release(tape, entry);
    return status;
}

/* ---- Checking -------------------------------------------------------------------------------- */

static clave_status fit_source(const clave_lazy *destination, View *source)
{
    static const clave_index first = {CLAVE_INDEX_AT};
    while (source->rank > destination->rank && source->shape[0] == 1) {
        View old = *source;
        TRY(view_index(&old, 1, &first, source));
    }
    Shape from = view_shape(source), to = view_shape(destination);
    if (!shape_spreads_to(&from, &to))
        return FAIL(CLAVE_ERROR_FORMULA, "the shape %s does not broadcast to %s",
                    shape_text(&from).text, shape_text(&to).text);
    return CLAVE_OK;
}

static clave_status check_destination(const clave_lazy *destination)
{
    if (!destination->variable)
        return FAIL(CLAVE_ERROR_ARGUMENT, "a number cannot be written to");
    const Storage *storage = destination->variable->entry->array.storage;
    if (storage && storage->categories)
        return FAIL(CLAVE_ERROR_ARGUMENT, "an array of text cannot be written");
    for (size_t axis = 0; axis < destination->rank; axis++) {
        if (destination->shape[axis] > 1 && !destination->strides[axis] && view_size(destination))
            return FAIL(CLAVE_ERROR_ARGUMENT,
                        "a view cannot be written while it has a stride of 0: its elements share "
                        "memory");
    }
    return CLAVE_OK;
}

/* The way of a loop over elements. */
static bool write_number(const clave_lazy *destination, const clave_lazy *source)
{
    clave_type type = destination->type;
    if (destination->rank || !destination->variable || source->variable || source->type != type ||
        type == CLAVE_F16)
        return false;
    const Entry *entry = destination->variable->entry;
    if (!entry->address || entry->references > 1)
        return false;
    element_copy(entry->address + destination->offset * type_info[type].size, &source->number, type);
    return true;
}

clave_status write_assign(clave_tape *tape, const clave_lazy *destination, const clave_lazy *source)
{
    if (write_number(destination, source))
        return CLAVE_OK;
    TRY(check_destination(destination));
    if (source->variable == destination->variable && views_are_equal(source, destination))
        return CLAVE_OK;
    Term term;
    TRY(record_take_term(tape, source, &term));
    if (term.view.rank)
        TRY(fit_source(destination, &term.view));
    return view_size(destination) ? write_term(tape, destination, &term) : CLAVE_OK;
}

clave_status write_application(clave_tape *tape, const clave_ufunc *ufunc,
                               const clave_lazy *const *operands, const clave_lazy *destination)
{
    clave_lazy result;
    TRY(record_apply(tape, ufunc, operands, &result));
    clave_status status =
        !type_casts_within_kind(result.type, destination->type)
            ? FAIL(CLAVE_ERROR_FORMULA, "%s gives %s, which cannot be written to an array of %s",
                   ufunc->name, type_info[result.type].name, type_info[destination->type].name)
        : result.rank > destination->rank
            ? FAIL(CLAVE_ERROR_FORMULA, "%s gives more dimensions than its output has", ufunc->name)
            : write_assign(tape, destination, &result);
    if (result.variable)
        variable_destroy(tape, result.variable);
    return status;
}
