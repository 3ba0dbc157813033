#include "engine/carried.h"

#include "engine/run.h"

#include <stdlib.h>
#include <string.h>

/* A result that leaves more of its buffer unused than both of these moves to a smaller one. */
enum { MOST_UNUSED_TIMES = 3, MOST_UNUSED_BYTES = 1 << 20 };

struct Stage {
    Stage *previous;
    size_t count;
    Array **pointers;
    Array results[];
};

clave_status carried_begin_stage(Carried *carried, size_t count, Array ***results)
{
    Stage *stage = calloc(1, sizeof *stage + count * (sizeof(Array) + sizeof(Array *)));
    if (!stage)
        return FAIL_NO_MEMORY();
    stage->previous = carried->last;
    stage->count = count;
    stage->pointers = *results = (Array **)(stage->results + count);
    for (size_t i = 0; i < count; i++)
        stage->pointers[i] = &stage->results[i];
    carried->last = stage;
    return CLAVE_OK;
}

static clave_status shorten(clave_context *context, Array *vector, int64_t length)
{
    size_t room = array_bytes(vector);
    vector->layout = layout_dense(vector->layout.type, &(Shape){1, {length}});
    size_t used = vector->storage->bytes = array_bytes(vector);
    if (room - used <= MOST_UNUSED_TIMES * used || room - used <= MOST_UNUSED_BYTES)
        return CLAVE_OK;
    Array roomy = *vector;
    vector->storage = NULL;
    clave_status status =
        array_allocate(&context->queue, roomy.layout.type, &roomy.layout.shape, vector);
    if (status == CLAVE_OK)
        status = run_copy(context, &roomy, vector);
    array_release(&context->queue, &roomy);
    return status;
}

clave_status carried_end_stage(Carried *carried)
{
    clave_context *context = carried->context;
    Request *request = &carried->request;
    Stage *stage = carried->last;
    int64_t size;
    TRY(array_download(&context->queue, &stage->results[0], &size));
    TRY(faults_check(&context->faults, &context->queue, &stage->results[0].storage->taint));
    if (stage->count > 1)
        TRY(shorten(context, &stage->results[1], size));

    size_t known = request->input_count + request->carried_count;
    Input *inputs = calloc(known + stage->count, sizeof *inputs);
    if (!inputs)
        return FAIL_NO_MEMORY();
    if (known)
        memcpy(inputs, request->inputs, known * sizeof *inputs);
    inputs[known] = (Input){"", INPUT_NUMBER, .number = number_integer(size)};
    for (size_t i = 1; i < stage->count; i++)
        inputs[known + i] = (Input){"", INPUT_ARRAY, &stage->results[i].layout};
    free(carried->inputs);
    request->inputs = carried->inputs = inputs;
    request->carried_count += stage->count;
    return CLAVE_OK;
}

void carried_release(Carried *carried)
{
    while (carried->last) {
        Stage *stage = carried->last;
        carried->last = stage->previous;
        for (size_t i = 0; i < stage->count; i++)
            array_release(&carried->context->queue, &stage->results[i]);
        free(stage);
    }
    free(carried->inputs);
}
