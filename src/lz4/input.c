#include "lz4/input.h"

#include "runtime/handle.h"
#include "runtime/run.h"

clave_status lz4_input_open(clave_array *handle, Array *held, ByteRange *out)
{
    clave_context *context = handle->context;
    Executor *executor = &context->executor;
    const Array *array = &handle->array;
    const Storage *storage = array->storage;
    if (storage->categories)
        return FAIL(CLAVE_ERROR_ARGUMENT, "an array of text has no bytes that stand for it");
    TRY(faults_check(&context->faults, executor, &storage->deferred));
    bool is_foreign = !storage->remote && !storage->buffer->is_pooled;
    if (layout_is_dense(&array->layout) && !(is_foreign && lz4_uses_teams(executor))) {
        *held = *array;
        held->storage->references++;
    } else {
        TRY(array_allocate(executor, array->layout.type, &array->layout.shape, held));
        TRY(run_copy(context, array, held));
    }
    storage = held->storage;
    *out = (ByteRange){storage->remote ? NULL : storage->buffer, (const uint8_t *)storage->remote,
                       array_offset_bytes(held), array_bytes(held)};
    return executor_finish(executor);
}
