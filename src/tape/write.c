#include "tape/write.h"

#include "tape/job.h"
#include "tape/numbers.h"
#include "tape/pieces.h"
#include "tape/record.h"
#include "tape/transcript.h"

/* In units of the tuning's immediate_elements. */
enum { MOST_IN_PLACE = 16 };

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
    TRY(job_compute_selections(tape, 1, source));
    Term target = {destination->variable->entry, *destination};
    Stream to, from;
    if (target.entry->references == 1 + (source->entry == target.entry) &&
        view_size(destination) <= tape->tuning->immediate_elements &&
        term_reach(tape, &target, &to) && term_reach(tape, source, &from))
        return blocks_assign(to, from);
    return pieces_write(tape, &target, source);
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
    Term terms[] = {{destination->variable->entry}, *source};
    view_make_whole(&terms->view, destination->type, whole);
    Entry *entry;
    TRY(arena_attempt(&border->arena, spell_update, border));
    TRY(record_entry(tape, &(Recipe){.formula = border->formula}, destination->type, whole,
                     COUNT_OF(terms), terms, &entry));
    variable_bind(tape, destination->variable, entry);
    return CLAVE_OK;
}

/* As in `a[1:] += b`, where writing in place moves the least. */
static bool reads_only_what_it_writes(const clave_tape *tape, const clave_lazy *destination)
{
    const Entry *old = destination->variable->entry;
    size_t reads = 0;
    for (const Entry *entry = tape->first; entry; entry = entry->later) {
        for (size_t i = 0; i < entry->term_count; i++)
            reads +=
                entry->terms[i].entry == old && views_are_equal(&entry->terms[i].view, destination);
    }
    return reads && reads + 1 == old->references && !entry_is_pending(old);
}

/* The steps of a stencil then fuse, which gains nothing in three dimensions. */
static bool is_better_recorded(const clave_tape *tape, const clave_lazy *destination, Slicing *out)
{
    const Entry *old = destination->variable->entry;
    return old->size > MOST_IN_PLACE * tape->tuning->immediate_elements && destination->rank <= 2 &&
           !entry_is_shared(old) && entry_is_sliced_in(old, destination, out) && out->is_sliced &&
           !out->is_transposed && out->whole.rank == (int64_t)destination->rank &&
           !reads_only_what_it_writes(tape, destination);
}

/* The source has the destination's type. */
static clave_status write_part(clave_tape *tape, const clave_lazy *destination, const Term *source)
{
    Border border;
    if (!is_better_recorded(tape, destination, &border.slicing))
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

clave_status write_check(const clave_lazy *destination)
{
    if (!destination->variable)
        return FAIL(CLAVE_ERROR_ARGUMENT, "a number cannot be written to");
    const Storage *storage = destination->variable->entry->array.storage;
    if (storage && storage_other_than_numbers(storage))
        return FAIL(CLAVE_ERROR_ARGUMENT, "an array of %s cannot be written",
                    storage_other_than_numbers(storage));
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
    element_copy(entry->address + destination->offset * type_info[type].size, &source->number,
                 type);
    return true;
}

clave_status write_assign(clave_tape *tape, const clave_lazy *destination, const clave_lazy *source)
{
    if (write_number(destination, source))
        return CLAVE_OK;
    TRY(write_check(destination));
    if (source->variable == destination->variable && views_are_equal(source, destination))
        return CLAVE_OK;
    Term term;
    TRY(record_take_term(tape, source, &term));
    Shape shape = view_shape(destination);
    TRY(view_fit(&term.view, &shape));
    return view_size(destination) ? write_term(tape, destination, &term) : CLAVE_OK;
}

clave_status write_and_release(clave_tape *tape, const clave_lazy *destination,
                               const clave_lazy *source)
{
    clave_status status = write_assign(tape, destination, source);
    if (source->variable)
        variable_destroy(tape, source->variable);
    return status;
}

clave_status write_application(clave_tape *tape, const clave_ufunc *ufunc,
                               const clave_lazy *const *operands, const clave_lazy *destination)
{
    clave_lazy result;
    TRY(record_apply(tape, ufunc, operands, &result));
    if (type_casts_within_kind(result.type, destination->type) && result.rank <= destination->rank)
        return write_and_release(tape, destination, &result);
    if (result.variable)
        variable_destroy(tape, result.variable);
    return FAIL(CLAVE_ERROR_FORMULA,
                "%s gives %s of %zu dimensions, which an output of %s and %zu cannot take",
                ufunc->name, type_info[result.type].name, result.rank,
                type_info[destination->type].name, destination->rank);
}
