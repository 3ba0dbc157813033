#include "tape/storage.h"

#include "runtime/array/migration.h"
#include "tape/cut.h"
#include "tape/job.h"
#include "tape/record.h"
#include "tape/residence.h"
#include "tape/write.h"

static bool is_unorm(clave_type type)
{
    return type == CLAVE_UNORM8 || type == CLAVE_UNORM16;
}

clave_status storage_check_type(clave_type type)
{
    if (!clave_type_name(type) || is_unorm(type))
        return FAIL(CLAVE_ERROR_ARGUMENT, "%d is not one of NumPy's types, such as CLAVE_F32",
                    type);
    return CLAVE_OK;
}

/* ---- Copies ---------------------------------------------------------------------------------- */

static clave_status upload(clave_tape *tape, const Layout *layout, const void *data, Entry **out)
{
    Load load = {0};
    load_add_view(&load, layout->type, shape_size(&layout->shape));
    TRY(cut_if_heavy(tape, load.largest_bytes));
    Executor *executor = &residence_choose(tape, &load)->executor;
    Array array;
    if (!buffer_has_room(executor, (uint64_t)load.largest_bytes) ||
        (uint64_t)load.largest_bytes > executor->device->info.largest_buffer_bytes)
        executor = &tape->host->executor;
    TRY(array_allocate(executor, layout->type, &layout->shape, &array));
    clave_status status = array_upload(&array, data);
    if (status == CLAVE_OK)
        return entry_of_array(&array, out);
    array_release(&array);
    return status;
}

clave_status storage_create(clave_tape *tape, const Layout *layout, const void *data,
                            clave_lazy *out)
{
    Entry *entry;
    TRY(data ? upload(tape, layout, data, &entry)
             : record_copy(tape, &(Term){.view.type = CLAVE_BOOL}, layout->type, &layout->shape,
                           &entry));
    return variable_create(tape, entry, out);
}

static clave_status download(clave_tape *tape, Entry *entry, const View *view, void *destination)
{
    tape_pause(tape);
    TRY(job_compute(tape, entry));
    Array array = entry_view(entry, view);
    TRY(faults_check(&tape->context->faults, &array.storage->deferred));
    return array_download(&array, destination);
}

/* A part of an array on a device goes by way of a job, which counts towards that array's debt. */
clave_status storage_read(clave_tape *tape, const clave_lazy *lazy, void *destination)
{
    Term term = {lazy->variable ? lazy->variable->entry : NULL, *lazy};
    Shape shape = view_shape(lazy);
    View whole;
    view_make_whole(&whole, lazy->type, &shape);
    Stream from;
    TRY(job_compute(tape, term.entry));
    if (term.entry && entry_is_whole_in(term.entry, lazy) &&
        term.entry->size > tape->tuning->immediate_elements)
        return download(tape, term.entry, lazy, destination);
    if (term_reach(tape, &term, &from)) {
        blocks_copy((Stream){destination, &whole}, from);
        return CLAVE_OK;
    }
    if (entry_is_whole_in(term.entry, lazy))
        return download(tape, term.entry, lazy, destination);
    Entry *dense;
    TRY(record_copy(tape, &term, lazy->type, &shape, &dense));
    clave_status status = download(tape, dense, &whole, destination);
    entry_release(tape, dense);
    return status;
}

/* ---- Sharing --------------------------------------------------------------------------------- */

/* The entry is all that lies between the array's lowest element and its highest. */
clave_status storage_adopt(clave_tape *tape, const Array *array, clave_lazy *out)
{
    const Layout *layout = &array->layout;
    const Buffer *buffer = array->storage->buffer;
    Extent extent = layout_extent(layout);
    clave_type type = is_unorm(layout->type) ? type_info[layout->type].stored_as : layout->type;
    Array span = {layout_dense(type, &(Shape){1, {extent.count}}), array->storage};
    span.layout.offset = extent.first;
    span.layout.alignment = layout->alignment;
    span.storage->references++;
    Entry *entry;
    TRY(entry_of_array(&span, &entry));
    entry->is_lent = !buffer || !(buffer->is_pooled || buffer->is_private);
    TRY(variable_create(tape, entry, out));
    out->variable->type = layout->type;
    out->rank = (size_t)layout->shape.rank;
    out->offset = layout->offset - extent.first;
    for (size_t axis = 0; axis < out->rank; axis++) {
        out->shape[axis] = layout->shape.lengths[axis];
        out->strides[axis] = layout->strides[axis];
    }
    return CLAVE_OK;
}

clave_status storage_share(clave_tape *tape, const clave_lazy *lazy, Array *out)
{
    clave_context *context = tape->context;
    TRY(write_prepare(tape, lazy->variable));
    Entry *entry = lazy->variable->entry;
    TRY(job_compute_readers(tape, entry));
    Storage *storage = entry->array.storage;
    entry->address = NULL;
    /* A named device takes it that all arrays are its own. */
    Executor *named = &context->device.executor;
    if (context->is_named && storage->buffer && storage->buffer->executor != named) {
        tape_pause(tape);
        TRY(array_migrate(named, &entry->array));
    }
    *out = entry_view(entry, lazy);
    if (lazy->type == entry->array.layout.type)
        out->layout.type = lazy->variable->type;
    storage->references++;
    return CLAVE_OK;
}
