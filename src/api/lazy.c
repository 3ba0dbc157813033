/* The public calls on tapes and lazy arrays. */
#include "runtime/handle.h"
#include "tape/cut.h"
#include "tape/inference.h"
#include "tape/job.h"
#include "tape/lookup.h"
#include "tape/numbers.h"
#include "tape/record.h"
#include "tape/selection.h"
#include "tape/storage.h"
#include "tape/write.h"

#include <stdio.h>
#include <stdlib.h>

/* ---- The lock -------------------------------------------------------------------------------- */

/* A caller's own lock is never held while this one is awaited, nor awaited while this is held. */
static void enter(clave_tape *tape)
{
    Mutex *lock = &tape->context->lock;
    if (mutex_try_lock(lock))
        return;
    void *absence = tape->leave ? tape->leave() : NULL;
    mutex_lock(lock);
    tape->absence = absence;
}

static clave_status leave(clave_tape *tape, clave_status status)
{
    void *absence = tape->absence;
    tape->absence = NULL;
    mutex_unlock(&tape->context->lock);
    if (absence)
        tape->come_back(absence);
    return status;
}

#define LOCKED(tape, call) (enter(tape), leave(tape, call))
/* For a call that may record. */
#define RECORDING(tape, call)                                                                      \
    LOCKED(tape, cut_if_long(tape) == CLAVE_OK ? (call) : CLAVE_ERROR_MEMORY)

/* ---- Tapes ----------------------------------------------------------------------------------- */

clave_status clave_tape_create(clave_context *context, clave_tape **out)
{
    REQUIRE(out);
    *out = NULL;
    REQUIRE(context);
    clave_tape *tape = *out = calloc(1, sizeof *tape);
    if (!tape)
        return FAIL_NO_MEMORY();
    Engine *own = context->is_named ? &context->device : &context->host;
    tape->context = context_retain(context);
    tape->host = own->executor.device->is_host ? own : &context->host;
    tape->tuning = &own->executor.tuning;
    return CLAVE_OK;
}

void clave_tape_release(clave_tape *tape)
{
    if (!tape)
        return;
    inferences_free(tape);
    context_release(tape->context);
    free(tape);
}

void clave_tape_set_pause(clave_tape *tape, void *(*leave_caller)(void), void (*come_back)(void *))
{
    tape->leave = leave_caller;
    tape->come_back = come_back;
}

static Entry *entry_of(const clave_lazy *lazy)
{
    return lazy && lazy->variable ? lazy->variable->entry : NULL;
}

static void want(clave_tape *tape, size_t count, const clave_lazy *const *arrays)
{
    tape_pause(tape);
    job_begin(tape);
    if (!arrays)
        job_want_held(tape, NULL);
    for (size_t i = 0; arrays && i < count; i++)
        job_want(tape, entry_of(arrays[i]));
}

static clave_status wait_for(clave_tape *tape, size_t count, const clave_lazy *const *arrays)
{
    want(tape, count, arrays);
    TRY(job_run(tape));
    TRY(context_finish(tape->context));
    for (size_t i = 0; arrays && i < count; i++) {
        if (entry_of(arrays[i]))
            TRY(faults_check(&tape->context->faults,
                             &entry_of(arrays[i])->array.storage->deferred));
    }
    return CLAVE_OK;
}

clave_status clave_tape_wait(clave_tape *tape, size_t count, const clave_lazy *const *arrays)
{
    REQUIRE(tape);
    return LOCKED(tape, wait_for(tape, count, arrays));
}

clave_status clave_tape_explain(clave_tape *tape, size_t count, const clave_lazy *const *arrays,
                                char *text, size_t capacity, size_t *length)
{
    REQUIRE(tape);
    REQUIRE(length);
    Arena arena = {0};
    Text plan = {&arena};
    enter(tape);
    want(tape, count, arrays);
    clave_status status = leave(tape, job_explain(tape, &plan));
    *length = (size_t)snprintf(text, text ? capacity : 0, "%s",
                               plan.length ? text_string(&plan) : "Nothing is pending.\n");
    arena_free(&arena);
    return status;
}

/* ---- Making and reading ---------------------------------------------------------------------- */

clave_status clave_lazy_create(clave_tape *tape, clave_type type, size_t rank, const int64_t *shape,
                               const void *data, clave_lazy *out)
{
    REQUIRE(tape);
    REQUIRE(out);
    Layout layout;
    TRY(layout_from_caller(type, rank, shape, NULL, &layout));
    TRY(storage_check_type(type));
    return RECORDING(tape, storage_create(tape, &layout, data, out));
}

clave_status clave_lazy_copy(clave_tape *tape, const clave_lazy *source, clave_type type,
                             clave_lazy *out)
{
    REQUIRE(tape);
    REQUIRE(out);
    TRY(storage_check_type(type));
    return RECORDING(tape, record_variable(tape, source, type, out));
}

clave_status clave_lazy_from_array(clave_tape *tape, clave_array *array, clave_lazy *out)
{
    REQUIRE(tape);
    REQUIRE(out);
    TRY(handle_check(tape->context, array, "the lazy array"));
    return LOCKED(tape, storage_adopt(tape, &array->array, out));
}

clave_status clave_lazy_to_array(clave_tape *tape, const clave_lazy *lazy, clave_array **out)
{
    REQUIRE(out);
    *out = NULL;
    REQUIRE(tape);
    REQUIRE(lazy);
    clave_array *handle = handle_create(tape->context);
    if (!handle)
        return FAIL_NO_MEMORY();
    enter(tape);
    clave_lazy own = *lazy;
    clave_status status = lazy->variable ? CLAVE_OK : record_variable(tape, lazy, lazy->type, &own);
    if (status == CLAVE_OK) {
        status = storage_share(tape, &own, &handle->array);
        if (!lazy->variable)
            variable_destroy(tape, own.variable);
    }
    if (status == CLAVE_OK)
        *out = handle;
    else
        handle_release(handle);
    return leave(tape, status);
}

clave_status clave_lazy_read(clave_tape *tape, const clave_lazy *lazy, void *destination,
                             size_t bytes)
{
    REQUIRE(tape);
    REQUIRE(lazy);
    size_t needed = (size_t)view_size(lazy) * clave_type_size(lazy->type);
    if (bytes != needed)
        return FAIL(CLAVE_ERROR_ARGUMENT, "the array takes %zu bytes, not %zu", needed, bytes);
    if (!bytes)
        return CLAVE_OK;
    REQUIRE(destination);
    return LOCKED(tape, storage_read(tape, lazy, destination));
}

void clave_lazy_release(clave_tape *tape, clave_lazy *lazy)
{
    clave_variable *variable = lazy ? lazy->variable : NULL;
    if (variable && !--variable->references) {
        enter(tape);
        variable_destroy(tape, variable);
        leave(tape, CLAVE_OK);
    }
}

/* ---- Views ----------------------------------------------------------------------------------- */

static clave_status check_base(const clave_lazy *base, const clave_lazy *out)
{
    if (!base || !base->variable || !out || out == base)
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "a view needs a base that is not a number, and a place of its own");
    return CLAVE_OK;
}

static clave_status share_variable(const clave_lazy *base, clave_lazy *out)
{
    out->variable = base->variable;
    out->is_weak = false;
    base->variable->references++;
    return CLAVE_OK;
}

clave_status clave_lazy_index(const clave_lazy *base, size_t count, const clave_index *indices,
                              clave_lazy *out)
{
    TRY(check_base(base, out));
    TRY(view_index(base, count, indices, out));
    return share_variable(base, out);
}

clave_status clave_lazy_view(const clave_lazy *base, clave_type type, size_t rank,
                             const int64_t *shape, const int64_t *strides, int64_t offset,
                             clave_lazy *out)
{
    TRY(check_base(base, out));
    TRY(storage_check_type(type));
    Layout layout;
    TRY(layout_from_caller(type, rank, shape, NULL, &layout));
    TRY(layout_from_caller(CLAVE_U8, rank, shape, strides, &layout)); /* whose bytes are elements */
    layout.type = type;
    layout.offset = offset;
    TRY(view_with_layout(base, base->variable->bytes, layout, out));
    return share_variable(base, out);
}

clave_status clave_lazy_reshape(clave_tape *tape, const clave_lazy *base, size_t rank,
                                const int64_t *shape, clave_lazy *out)
{
    TRY(check_base(base, out));
    Shape wanted;
    TRY(view_complete_shape(base, rank, shape, &wanted));
    if (view_reshape(base, &wanted, out))
        return share_variable(base, out);
    clave_lazy dense;
    TRY(clave_lazy_copy(tape, base, base->type, &dense));
    view_reshape(&dense, &wanted, out);
    out->variable = dense.variable;
    return CLAVE_OK;
}

/* ---- Recording ------------------------------------------------------------------------------- */

static clave_status check_operands(const clave_ufunc *ufunc, size_t count,
                                   const clave_lazy *const *operands)
{
    if (!ufunc || !operands)
        return FAIL(CLAVE_ERROR_ARGUMENT, "the ufunc, or its list of operands, is NULL");
    if (count != ufunc->arity)
        return FAIL(CLAVE_ERROR_ARGUMENT, "%s takes %zu operands, not %zu", ufunc->name,
                    ufunc->arity, count);
    return CLAVE_OK;
}

clave_status clave_lazy_apply(clave_tape *tape, const clave_ufunc *ufunc, size_t count,
                              const clave_lazy *const *operands, clave_lazy *out)
{
    REQUIRE(tape);
    REQUIRE(out);
    TRY(check_operands(ufunc, count, operands));
    if (numbers_apply(ufunc, operands, out))
        return CLAVE_OK;
    return RECORDING(tape, record_apply(tape, ufunc, operands, out));
}

clave_status clave_lazy_apply_into(clave_tape *tape, const clave_ufunc *ufunc, size_t count,
                                   const clave_lazy *const *operands, const clave_lazy *destination)
{
    REQUIRE(tape);
    REQUIRE(destination);
    TRY(check_operands(ufunc, count, operands));
    return RECORDING(tape, write_application(tape, ufunc, operands, destination));
}

clave_status clave_lazy_call(clave_tape *tape, const char *formula, size_t count,
                             const clave_lazy *const *operands, size_t result_count,
                             clave_lazy *results)
{
    REQUIRE(tape);
    REQUIRE(formula);
    REQUIRE(operands || !count);
    REQUIRE(results && result_count);
    return RECORDING(tape, record_call(tape, formula, count, operands, result_count, results));
}

/* With no reference of its own. */
static clave_status find_part(const clave_lazy *base, size_t count, const clave_index *indices,
                              clave_lazy *out)
{
    TRY(check_base(base, out));
    out->variable = base->variable;
    out->is_weak = false;
    return view_index(base, count, indices, out);
}

clave_status clave_lazy_get(clave_tape *tape, const clave_lazy *base, size_t count,
                            const clave_index *indices, clave_lazy *out)
{
    REQUIRE(tape);
    REQUIRE(out);
    clave_lazy part;
    TRY(find_part(base, count, indices, &part));
    return RECORDING(tape, record_value(tape, &part, out));
}

clave_status clave_lazy_set(clave_tape *tape, const clave_lazy *base, size_t count,
                            const clave_index *indices, const clave_lazy *source)
{
    REQUIRE(tape);
    REQUIRE(source);
    clave_lazy part;
    TRY(find_part(base, count, indices, &part));
    return RECORDING(tape, write_assign(tape, &part, source));
}

clave_status clave_lazy_get_masked(clave_tape *tape, const clave_lazy *base, const clave_lazy *mask,
                                   clave_lazy *out)
{
    REQUIRE(tape);
    TRY(check_base(base, out));
    return RECORDING(tape, selection_record(tape, base, mask, out));
}

clave_status clave_lazy_set_masked(clave_tape *tape, const clave_lazy *base, const clave_lazy *mask,
                                   const clave_lazy *source)
{
    REQUIRE(tape);
    REQUIRE(base);
    return RECORDING(tape, selection_assign(tape, base, mask, source));
}

clave_status clave_lazy_gather(clave_tape *tape, const clave_lazy *base, size_t count,
                               const clave_lazy *const *indices, clave_lazy *out)
{
    REQUIRE(tape);
    TRY(check_base(base, out));
    return RECORDING(tape, lookup_gather(tape, base, count, indices, out));
}

clave_status clave_lazy_scatter(clave_tape *tape, const clave_lazy *base, size_t count,
                                const clave_lazy *const *indices, const clave_lazy *source)
{
    REQUIRE(tape);
    REQUIRE(base);
    return RECORDING(tape, lookup_scatter(tape, base, count, indices, source));
}
