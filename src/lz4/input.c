#include "lz4/input.h"

#include "runtime/handle.h"
#include "runtime/run.h"

clave_status lz4_input_open(clave_array *handle, Array *held, Span *out)
{
    clave_context *context = handle->context;
    Queue *queue = &context->queue;
    const Array *array = &handle->array;
    const Storage *storage = array->storage;
    if (storage->categories)
        return FAIL(CLAVE_ERROR_ARGUMENT, "an array of text has no bytes that stand for it");
    TRY(faults_check(&context->faults, queue, &storage->taint));
    bool is_foreign = !storage->remote && !storage->buffer->is_pooled;
    if (layout_is_dense(&array->layout) && !(is_foreign && lz4_uses_teams(queue))) {
        *held = *array;
        held->storage->references++;
    } else {
        TRY(array_allocate(queue, array->layout.type, &array->layout.shape, held));
        TRY(run_copy(context, array, held));
    }
    storage = held->storage;
    *out = (Span){storage->remote ? NULL : storage->buffer, (const uint8_t *)storage->remote,
                  array_offset_bytes(held), array_bytes(held)};
    return queue_finish(queue);
}
