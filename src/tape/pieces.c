#include "tape/pieces.h"

#include "tape/job.h"

#include <string.h>

enum { STEP = 128, DEEPEST = 16 };

/* Which axis of an operand is that of the entry's elements: its last, or for a matrix before a
 * vector its first; or none. */
static int64_t axis_in(const Entry *entry, size_t operand)
{
    const View *view = &entry->terms[operand].view;
    if (entry->recipe.application.ufunc)
        return view->rank && view->shape[0] == entry->size ? 0 : NO_AXIS;
    return view->rank == 2 ? (int64_t)operand : NO_AXIS;
}

typedef struct Survey {
    const Term *destination;
    uint64_t hash;
    bool is_copy, has_product;
} Survey;

/* Whether two vectors share no element, unless that is their first. */
static bool are_apart(Term a, Term b)
{
    bool begin_together = a.view.offset == b.view.offset && a.view.type == b.view.type;
    Array rests[2];
    for (int i = 0; i < 2; i++) {
        View *view = i ? &b.view : &a.view;
        view->offset += begin_together * view->strides[0];
        view->shape[0] -= begin_together;
        rests[i] = entry_view(a.entry, view);
    }
    return !arrays_overlap(&rests[0], &rests[1]);
}

static bool can_narrow(Survey *survey, const Term *term, int depth)
{
    const Entry *entry = term->entry;
    if (!entry_is_pending(entry)) {
        survey->hash = history_mix(survey->hash, (uint64_t)term->view.strides[0]);
        return entry != survey->destination->entry ||
               (survey->is_copy && depth == 1 && are_apart(*term, *survey->destination));
    }
    const clave_ufunc *ufunc = entry->recipe.application.ufunc;
    bool can = depth < DEEPEST && entry->array.layout.shape.rank == 1 && term->view.rank == 1 &&
               entry_is_whole_in(entry, &term->view) && (!depth || entry->references == 1) &&
               (ufunc || (strcmp(entry->recipe.formula, "$0 @ $1") == 0 &&
                          entry->terms[0].view.rank + entry->terms[1].view.rank == 3));
    survey->hash = history_mix(survey->hash, recipe_hash(&entry->recipe));
    survey->has_product |= !ufunc;
    for (size_t i = 0; can && i < entry->term_count; i++) {
        const Entry *operand = entry->terms[i].entry;
        can = ufunc && axis_in(entry, i) != NO_AXIS
                  ? can_narrow(survey, &entry->terms[i], depth + 1)
                  : !entry_is_pending(operand) && operand != survey->destination->entry;
    }
    return can;
}

/* Gives a reference. */
static clave_status narrow(clave_tape *tape, const Term *term, int64_t axis, int64_t start,
                           int64_t count, Term *out)
{
    const Entry *entry = term->entry;
    *out = *term;
    if (!entry_is_pending(entry)) {
        if (entry)
            out->entry->references++;
        if (axis != NO_AXIS) {
            out->view.offset += start * out->view.strides[axis];
            out->view.shape[axis] = count;
        }
        return CLAVE_OK;
    }
    Term terms[MAX_ARITY];
    Entry *piece = NULL;
    Recipe recipe = entry->recipe;
    recipe.operations *= (double)count / (double)entry->size;
    size_t made = 0;
    clave_status status = CLAVE_OK;
    for (; status == CLAVE_OK && made < entry->term_count; made++)
        status =
            narrow(tape, &entry->terms[made], axis_in(entry, made), start, count, &terms[made]);
    if (status == CLAVE_OK)
        status =
            entry_record(tape, &recipe, term->view.type, &(Shape){1, {count}}, made, terms, &piece);
    while (made--)
        entry_release(tape, terms[made].entry);
    *out = piece ? term_of_whole(piece) : (Term){0};
    return status;
}

static clave_status write_piece(clave_tape *tape, const Term *destination, const Term *source,
                                int64_t start, int64_t count)
{
    Term to = *destination, from;
    to.view.offset += start * to.view.strides[0];
    to.view.shape[0] = count;
    TRY(narrow(tape, source, 0, start, count, &from));
    clave_status status = job_write(tape, &to, &from, source->entry);
    entry_release(tape, from.entry);
    return status;
}

static bool is_worth_cutting(clave_tape *tape, const Term *destination, const Term *source)
{
    const View *view = &destination->view;
    Survey survey = {destination, .is_copy = entry_is_pending(source->entry) &&
                                             source->entry->recipe.application.ufunc == UFUNC_COPY};
    return view->rank == 1 && view->shape[0] > STEP && source->view.rank == 1 &&
           source->view.shape[0] == view->shape[0] && !entry_is_shared(destination->entry) &&
           can_narrow(&survey, source, 0) &&
           (survey.has_product || !array_host_address(&destination->entry->array)) &&
           history_wanders(&tape->history, history_mix(survey.hash, (uint64_t)view->strides[0]),
                           (uint64_t)view->shape[0], true);
}

/* The last piece has a whole step too, and so writes some elements again. */
clave_status pieces_write(clave_tape *tape, const Term *destination, const Term *source)
{
    if (!is_worth_cutting(tape, destination, source))
        return job_write(tape, destination, source, NULL);
    int64_t length = destination->view.shape[0];
    TRY(write_piece(tape, destination, source, 0, length / STEP * STEP));
    if (length % STEP)
        TRY(write_piece(tape, destination, source, length - STEP, STEP));
    if (entry_is_pending(source->entry))
        entry_redirect(tape, source->entry, destination);
    return CLAVE_OK;
}
