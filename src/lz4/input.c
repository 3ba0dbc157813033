#include "lz4/input.h"

#include "runtime/choice.h"
#include "runtime/handle.h"
#include "runtime/run.h"

static clave_status hold_dense(clave_context *context, const Array *array, Array *held)
{
    const Storage *storage = array->storage;
    Executor *executor = &choice_beside(context, array)->executor;
    bool is_foreign = !storage->remote && !storage->buffer->is_pooled;
    if (layout_is_dense(&array->layout) && !(is_foreign && lz4_uses_teams(executor))) {
        *held = *array;
        held->storage->references++;
        return CLAVE_OK;
    }
    TRY(array_allocate(executor, array->layout.type, &array->layout.shape, held));
    return run_copy(context, array, held);
}

clave_status lz4_input_open(clave_array *handle, Array *held)
{
    const Storage *storage = handle->array.storage;
    if (storage->categories)
        return FAIL(CLAVE_ERROR_ARGUMENT, "an array of text has no bytes that stand for it");
    TRY(faults_check(&handle->context->faults, &storage->deferred));
    TRY(hold_dense(handle->context, &handle->array, held));
    return context_finish(handle->context);
}

ByteRange lz4_input_range(const Array *held)
{
    const Storage *storage = held->storage;
    return (ByteRange){storage->remote ? NULL : storage->buffer, (const uint8_t *)storage->remote,
                       array_offset_bytes(held), array_bytes(held)};
}
