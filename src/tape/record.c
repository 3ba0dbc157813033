#include "tape/record.h"

#include "core/integer.h"
#include "tape/cut.h"
#include "tape/inference.h"
#include "tape/job.h"
#include "tape/numbers.h"
#include "tape/selection.h"
#include "tape/shortcuts.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A power up to this is multiplied out, at the price of a plan for each. */
enum { LARGEST_FIXED_EXPONENT = 16, FEW = 4 };

/* ---- Terms ----------------------------------------------------------------------------------- */

clave_status record_take_term(clave_tape *tape, const clave_lazy *lazy, Term *out)
{
    REQUIRE(lazy);
    Entry *entry = out->entry = lazy->variable ? lazy->variable->entry : NULL;
    if (lazy->rank)
        out->view = *lazy;
    else
        memcpy(&out->view, lazy, offsetof(View, shape));
    if (!entry)
        return number_check(lazy);
    if (entry_is_pending(entry) && !entry_is_whole_in(entry, lazy) &&
        !entry_is_sliced_in(entry, lazy, &(Slicing){0}))
        TRY(job_compute(tape, entry));
    if (entry->array.storage && storage_other_than_numbers(entry->array.storage))
        return FAIL(CLAVE_ERROR_FORMULA, "the array holds %s, where numbers are needed",
                    storage_other_than_numbers(entry->array.storage));
    Stream element;
    if (!lazy->rank && lazy->type != CLAVE_F16 && term_reach(tape, out, &element)) {
        element_copy(&out->view.number, element.first, lazy->type);
        out->entry = NULL;
        out->view.variable = NULL;
    }
    return CLAVE_OK;
}

/* ---- Entries --------------------------------------------------------------------------------- */

static clave_status check_shape(clave_type type, const Shape *shape)
{
    int most = CLAVE_MAX_RANK - type_is_complex(type);
    if (shape->rank <= most && !shape_is_too_large(shape))
        return CLAVE_OK;
    return FAIL(CLAVE_ERROR_ARGUMENT,
                "the shape %s is past the limit of %d dimensions or 2^59 elements",
                shape_text(shape).text, most);
}

static bool is_due(clave_tape *tape, const Entry *entry)
{
    int64_t few = tape->tuning->immediate_elements;
    bool is_small = entry->size <= few;
    for (size_t i = 0; i < entry->term_count; i++) {
        const Term *term = &entry->terms[i];
        if (entry_is_shared(term->entry))
            return true;
        is_small =
            is_small && view_size(&term->view) <= few && term_reach(tape, term, &(Stream){0});
    }
    return is_small && few;
}

clave_status record_entry(clave_tape *tape, const Recipe *recipe, clave_type type,
                          const Shape *shape, size_t count, const Term *terms, Entry **out)
{
    TRY(check_shape(type, shape));
    if (shape_size(shape) == 0)
        return entry_allocate(tape, type, shape, out);
    TRY(job_compute_selections(tape, count, terms));
    TRY(entry_record(tape, recipe, type, shape, count, terms, out));
    clave_status status = is_due(tape, *out) ? job_compute(tape, *out) : CLAVE_OK;
    if (status != CLAVE_OK)
        entry_release(tape, *out);
    return status;
}

/* If so, the streams after the first are those of the terms. */
static bool can_loop_now(clave_tape *tape, const Application *application, int64_t size,
                         const Term *terms, Stream *streams)
{
    const View *views[MAX_ARITY] = {&terms[0].view, &terms[1].view, &terms[2].view};
    return size && size <= tape->tuning->immediate_elements &&
           application_has_loop(application, views) &&
           terms_reach(tape, application->ufunc->arity, terms, streams + 1);
}

static clave_status loop_or_record(clave_tape *tape, const Application *application,
                                   const Shape *shape, const Term *terms, Entry **out)
{
    Stream streams[MAX_STREAMS];
    if (!can_loop_now(tape, application, shape_size(shape), terms, streams))
        return record_entry(tape, &(Recipe){*application}, application->result, shape,
                            application->ufunc->arity, terms, out);
    if (shape->rank == CLAVE_MAX_RANK)
        TRY(check_shape(application->result, shape));
    TRY(entry_allocate(tape, application->result, shape, out));
    View whole;
    view_make_whole(&whole, application->result, shape);
    streams[0] = (Stream){(*out)->address, &whole};
    application_loop(application, streams);
    return CLAVE_OK;
}

clave_status record_copy(clave_tape *tape, const Term *source, clave_type type, const Shape *shape,
                         Entry **out)
{
    Entry *entry = source->entry;
    if (entry && source->view.type == type && shape_size(shape) == entry->size &&
        entry_is_whole_in(entry, &source->view) && !entry_is_shared(entry) &&
        entry->size > tape->tuning->immediate_elements) {
        entry->references++;
        *out = entry;
        return CLAVE_OK;
    }
    Term terms[MAX_ARITY];
    terms[0] = *source;
    if (!entry)
        TRY(number_convert(&terms->view, type));
    return loop_or_record(tape, &(Application){UFUNC_COPY, type, type}, shape, terms, out);
}

clave_status record_variable(clave_tape *tape, const clave_lazy *source, clave_type type,
                             clave_lazy *out)
{
    Term term;
    Entry *entry;
    TRY(record_take_term(tape, source, &term));
    Shape shape = view_shape(source);
    TRY(record_copy(tape, &term, type, &shape, &entry));
    TRY(variable_create(tape, entry, out));
    clave_variable *variable = out->variable;
    view_make_whole(out, type, &shape);
    out->variable = variable;
    return CLAVE_OK;
}

/* ---- Formulas -------------------------------------------------------------------------------- */

static clave_status hold_results(clave_tape *tape, size_t count, Array *arrays, clave_lazy *results)
{
    for (size_t i = 0; i < count; i++) {
        Entry *entry;
        clave_status status = entry_of_array(&arrays[i], &entry);
        if (status == CLAVE_OK)
            status = variable_create(tape, entry, &results[i]);
        if (status != CLAVE_OK) {
            while (i--)
                variable_destroy(tape, results[i].variable);
            return status;
        }
    }
    return CLAVE_OK;
}

static clave_status call_now(clave_tape *tape, const Recipe *recipe, size_t count,
                             const Term *terms, size_t result_count, clave_lazy *results)
{
    TRY(job_compute_all(tape, count, terms));
    Array *arrays = calloc(result_count, sizeof *arrays);
    if (!arrays)
        return FAIL_NO_MEMORY();
    clave_status status = job_call(tape, recipe, count, terms, result_count, arrays);
    if (status == CLAVE_OK)
        status = cut_if_heavy(tape, (int64_t)array_bytes(arrays));
    if (status == CLAVE_OK)
        status = hold_results(tape, result_count, arrays, results);
    for (size_t i = 0; i < result_count; i++)
        array_release(&arrays[i]);
    free(arrays);
    return status;
}

clave_status record_call_on_terms(clave_tape *tape, const char *formula, size_t count,
                                  const Term *terms, size_t result_count, clave_lazy *results)
{
    Term masked[2];
    const char *with_mask = count == 1 ? selection_reduce(formula, terms, masked) : NULL;
    if (with_mask)
        return record_call_on_terms(tape, with_mask, COUNT_OF(masked), masked, result_count,
                                    results);
    const Shortcut *shortcut =
        result_count == 1 ? shortcut_find(tape, formula, count, terms) : NULL;
    if (shortcut) {
        Stream streams[MAX_STREAMS];
        TRY(job_compute_all(tape, count, terms));
        if (terms_reach(tape, count, terms, streams))
            return shortcut_take(tape, shortcut, streams, results);
    }
    Prospect prospect;
    TRY(inference_find(tape, formula, count, terms, result_count, &prospect));
    Recipe recipe = {.formula = formula, prospect.operations};
    if (prospect.cannot_wait)
        return call_now(tape, &recipe, count, terms, result_count, results);
    Entry *entry;
    TRY(record_entry(tape, &recipe, prospect.type, &prospect.shape, count, terms, &entry));
    return variable_create(tape, entry, results);
}

clave_status record_call(clave_tape *tape, const char *formula, size_t count,
                         const clave_lazy *const *operands, size_t result_count,
                         clave_lazy *results)
{
    Term few[FEW], *terms = count <= FEW ? few : calloc(count, sizeof *terms);
    clave_status status = terms ? CLAVE_OK : FAIL_NO_MEMORY();
    for (size_t i = 0; status == CLAVE_OK && i < count; i++)
        status = record_take_term(tape, operands[i], &terms[i]);
    if (status == CLAVE_OK)
        status = record_call_on_terms(tape, formula, count, terms, result_count, results);
    if (terms != few)
        free(terms);
    return status;
}

/* ---- Ufuncs ---------------------------------------------------------------------------------- */

static clave_status broadcast(size_t count, const Term *terms, Shape *out)
{
    *out = view_shape(&terms->view);
    for (size_t i = 1; i < count; i++) {
        const View *view = &terms[i].view;
        if (!view->rank || (view->rank == 1 && out->rank == 1 && view->shape[0] == out->lengths[0]))
            continue;
        Shape known = *out, next = view_shape(&terms[i].view);
        if (!shape_broadcast(&known, &next, out))
            return FAIL(CLAVE_ERROR_FORMULA, "the shapes %s and %s do not broadcast",
                        shape_text(&known).text, shape_text(&next).text);
    }
    return CLAVE_OK;
}

/* NumPy takes the same short ways. */
static clave_status simplify_power(Application *application, Term *exponent)
{
    if (exponent->entry)
        return CLAVE_OK;
    View *number = &exponent->view;
    clave_number parts = number_converted(number, CLAVE_C128);
    double value = parts.f64[0];
    if (type_is_integer(application->type) && value < 0)
        return FAIL(CLAVE_ERROR_DATA, "an integer cannot be raised to a negative integer power");
    if (parts.f64[1] != 0)
        return CLAVE_OK;
    const char *simpler = value == 2     ? "square"
                          : value == 0.5 ? "sqrt"
                          : value == -1  ? "reciprocal"
                                         : NULL;
    if (simpler) {
        application->ufunc = clave_ufunc_find(simpler);
    } else if (value == floor(value) && fabs(value) <= LARGEST_FIXED_EXPONENT) {
        TRY(number_convert(number, CLAVE_I64));
        number->is_weak = true;
    }
    return CLAVE_OK;
}

/* As a formula, since an exponent may turn out to be negative. */
static clave_status raise_integers(clave_tape *tape, clave_type type, const Term *terms,
                                   clave_lazy *out)
{
    char formula[32];
    snprintf(formula, sizeof formula, "%s($0) ** %s($1)", type_info[type].name,
             type_info[type].name);
    return record_call_on_terms(tape, formula, 2, terms, 1, out);
}

static clave_status resolve(clave_tape *tape, const clave_ufunc *ufunc,
                            const clave_lazy *const *operands, Term *terms, Application *out)
{
    for (size_t i = 0; i < ufunc->arity; i++)
        TRY(record_take_term(tape, operands[i], &terms[i]));
    TRY(ufunc_resolve(ufunc, (const View *[]){&terms[0].view, &terms[1].view, &terms[2].view},
                      out));
    for (size_t i = 0; i < ufunc->arity; i++) {
        View *view = &terms[i].view;
        if (!terms[i].entry)
            TRY(number_convert(view, out->type == NO_TYPE ? view->type
                                                          : application_operand_type(out, i)));
    }
    return ufunc->arity == 2 && ufunc->traits & IS_POWER ? simplify_power(out, &terms[1])
                                                         : CLAVE_OK;
}

clave_status record_application(clave_tape *tape, const Application *application, Term *terms,
                                clave_lazy *out)
{
    size_t arity = application->ufunc->arity;
    Shape shape;
    TRY(broadcast(arity, terms, &shape));
    Stream streams[MAX_STREAMS];
    if (!shape.rank && application->result != CLAVE_F16 &&
        can_loop_now(tape, application, 1, terms, streams)) {
        view_make_number(out, application->result);
        streams[0] = (Stream){(char *)&out->number, out};
        application_loop(application, streams);
        return CLAVE_OK;
    }
    Entry *entry;
    const Entry *selection = tape->length ? selection_undo(arity, terms) : NULL;
    if (selection) {
        shape = view_shape(&selection->terms->view);
        TRY(entry_record(tape, &(Recipe){*application}, application->result, &shape, arity, terms,
                         &entry));
        TRY(selection_redo(tape, selection, &entry));
    } else {
        TRY(loop_or_record(tape, application, &shape, terms, &entry));
    }
    return variable_create(tape, entry, out);
}

clave_status record_apply(clave_tape *tape, const clave_ufunc *ufunc,
                          const clave_lazy *const *operands, clave_lazy *out)
{
    Term terms[MAX_ARITY];
    Application application;
    TRY(resolve(tape, ufunc, operands, terms, &application));
    if (ufunc->arity == 2 && ufunc->traits & IS_POWER && terms[1].entry &&
        type_info[terms[1].view.type].kind == KIND_SIGNED && type_is_integer(application.type))
        return raise_integers(tape, application.type, terms, out);
    return record_application(tape, &application, terms, out);
}

clave_status record_value(clave_tape *tape, const clave_lazy *lazy, clave_lazy *out)
{
    const char *address = lazy->variable->entry->address;
    if (address && !lazy->rank && lazy->type != CLAVE_F16) {
        view_make_number(out, lazy->type);
        element_copy(&out->number, address + lazy->offset * type_info[lazy->type].size, lazy->type);
        return CLAVE_OK;
    }
    Term terms[MAX_ARITY] = {0};
    TRY(record_take_term(tape, lazy, terms));
    return record_application(tape, &(Application){UFUNC_COPY, lazy->type, lazy->type}, terms, out);
}
