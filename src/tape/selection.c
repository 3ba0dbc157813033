#include "tape/selection.h"

#include "tape/job.h"
#include "tape/numbers.h"
#include "tape/record.h"
#include "tape/storage.h"
#include "tape/write.h"

#include <string.h>

/* From a selection with less than this share, it is quicker to gather first. */
enum { SPARSEST = 32 };

static const Recipe selecting = {.formula = "$0[$1]", .selects = true};

static const Entry *selection_in(const Term *term)
{
    const Entry *entry = term->entry;
    return entry_selects(entry) && term->view.rank == 1 && entry_is_whole_in(entry, &term->view)
               ? entry
               : NULL;
}

static bool has_mask(const Entry *selection, const Term *mask)
{
    const Term *own = &selection->terms[1];
    return own->entry == mask->entry && views_are_equal(&own->view, &mask->view);
}

/* ---- Selecting ------------------------------------------------------------------------------- */

static clave_status read_answer(clave_tape *tape, const char *formula, size_t count,
                                const Term *terms, clave_number *answer)
{
    clave_lazy result;
    *answer = (clave_number){0};
    TRY(record_call_on_terms(tape, formula, count, terms, 1, &result));
    clave_status status = storage_read(tape, &result, answer);
    if (result.variable)
        variable_destroy(tape, result.variable);
    return status;
}

static clave_status count_selected(clave_tape *tape, const Term *mask, clave_number *count)
{
    for (const Entry *entry = tape->last; entry; entry = entry->earlier) {
        if (entry->recipe.selects && has_mask(entry, mask)) {
            count->i64 = entry->size;
            return CLAVE_OK;
        }
    }
    return read_answer(tape, "sum($0)", 1, mask, count);
}

static clave_status take_mask(clave_tape *tape, const clave_lazy *values, const clave_lazy *mask,
                              Term *out)
{
    TRY(record_take_term(tape, mask, out));
    Shape own = view_shape(mask), theirs = view_shape(values);
    if (mask->type != CLAVE_BOOL || !mask->rank || !shape_equal(&own, &theirs))
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "the mask is %s of shape %s, where bools of %s are needed",
                    type_info[mask->type].name, shape_text(&own).text, shape_text(&theirs).text);
    return CLAVE_OK;
}

clave_status selection_record(clave_tape *tape, const clave_lazy *values, const clave_lazy *mask,
                              clave_lazy *out)
{
    Term terms[2];
    clave_number count;
    Entry *entry;
    TRY(record_take_term(tape, values, &terms[0]));
    TRY(take_mask(tape, values, mask, &terms[1]));
    TRY(count_selected(tape, &terms[1], &count));
    TRY(record_entry(tape, &selecting, values->type, &(Shape){1, {count.i64}}, 2, terms, &entry));
    return variable_create(tape, entry, out);
}

/* ---- Calls on selections --------------------------------------------------------------------- */

const Entry *selection_undo(size_t count, Term *terms)
{
    const Entry *first = NULL;
    for (size_t i = 0; i < count; i++) {
        const Entry *own = selection_in(&terms[i]);
        first = first ? first : own;
        if (own ? !has_mask(first, &own->terms[1])
                : terms[i].view.rank || entry_is_shared(terms[i].entry) ||
                      entry_selects(terms[i].entry))
            return NULL;
    }
    /* The call may give complex numbers, which have no room for all the axes. */
    if (!first || first->size < view_size(&first->terms->view) / SPARSEST ||
        first->terms->view.rank == CLAVE_MAX_RANK)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        if (terms[i].view.rank)
            terms[i] = terms[i].entry->terms[0];
    }
    return first;
}

clave_status selection_redo(clave_tape *tape, const Entry *like, Entry **entry)
{
    Entry *whole = *entry;
    clave_status status =
        entry_record(tape, &selecting, whole->array.layout.type, &like->array.layout.shape, 2,
                     (Term[]){term_of_whole(whole), like->terms[1]}, entry);
    entry_release(tape, whole);
    return status;
}

const char *selection_reduce(const char *formula, const Term *term, Term masked[2])
{
    static const char *const pairs[][2] = {{"sum($0)", "sum($0, where=$1)"},
                                           {"mean($0)", "mean($0, where=$1)"}};
    const Entry *selection = selection_in(term);
    for (size_t i = 0; selection && i < COUNT_OF(pairs); i++) {
        if (strcmp(formula, pairs[i][0]) == 0) {
            memcpy(masked, selection->terms, 2 * sizeof *masked);
            return pairs[i][1];
        }
    }
    return NULL;
}

/* ---- Assigning ------------------------------------------------------------------------------- */

/* Leaves the source as it is, unless it is a selection by a mask of the same values. */
static clave_status undo_if_alike(clave_tape *tape, const Term *mask, Term *source)
{
    const Entry *selection = selection_in(source);
    if (!selection)
        return CLAVE_OK;
    Shape own = view_shape(&selection->terms[1].view), theirs = view_shape(&mask->view);
    clave_number are_alike = {has_mask(selection, mask)};
    if (!are_alike.i64 && shape_equal(&own, &theirs))
        TRY(read_answer(tape, "all($0 == $1)", 2, (Term[]){selection->terms[1], *mask},
                        &are_alike));
    if (are_alike.i64 && selection_in(source))
        *source = selection->terms[0];
    return CLAVE_OK;
}

clave_status selection_assign(clave_tape *tape, const clave_lazy *destination,
                              const clave_lazy *mask, const clave_lazy *source)
{
    Term terms[3];
    TRY(take_mask(tape, destination, mask, &terms[0]));
    TRY(record_take_term(tape, source, &terms[1]));
    TRY(record_take_term(tape, destination, &terms[2]));
    TRY(job_compute_selections(tape, 2, (Term[]){terms[0], terms[2]}));
    const Entry *given = terms[1].entry;
    TRY(undo_if_alike(tape, &terms[0], &terms[1]));
    clave_type type = destination->type;
    if (!given)
        TRY(number_convert(&terms[1].view, type));
    clave_lazy result;
    if (!source->rank || terms[1].entry != given) {
        Application choosing = {clave_ufunc_find("where"), type, type};
        TRY(record_application(tape, &choosing, terms, &result));
    } else {
        TRY(record_call_on_terms(tape, "a = $2; a[$0] = $1; a", 3, terms, 1, &result));
    }
    return write_and_release(tape, destination, &result);
}
