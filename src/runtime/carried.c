#include "runtime/carried.h"

#include "backend/opencl/event.h"
#include "runtime/array/mirror.h"
#include "runtime/double_bits.h"
#include "runtime/run.h"

#include <stdlib.h>
#include <string.h>

/* A result that leaves more of its buffer unused than both of these moves to a smaller one. */
enum { MOST_UNUSED_TIMES = 3, MOST_UNUSED_BYTES = 1 << 20 };

clave_status carried_open(Carried *carried, clave_context *context, const Request *request)
{
    *carried = (Carried){context, *request};
    return request_pass_double_bits(&carried->request, &context->queue, &carried->arena);
}

static void discard(const Carried *carried, const Array *array)
{
    if (array)
        array_release(&carried->context->queue, (Array *)array);
    free((void *)array);
}

static void drop_results(Carried *carried)
{
    for (size_t i = 0; i < carried->result_count; i++)
        discard(carried, carried->results[i]);
    free(carried->results);
    carried->results = NULL;
    carried->result_count = 0;
}

static void drop_inputs(Carried *carried, size_t kept)
{
    Request *request = &carried->request;
    for (; carried->inputs && request->carried_count > kept; request->carried_count--)
        discard(
            carried,
            array_of(request->inputs[request->input_count + request->carried_count - 1].layout));
}

clave_status carried_begin_stage(Carried *carried, size_t count, Array ***results)
{
    *results = carried->results = calloc(count + 1, sizeof(Array *));
    for (; carried->results && carried->result_count < count; carried->result_count++) {
        carried->results[carried->result_count] = calloc(1, sizeof(Array));
        if (!carried->results[carried->result_count])
            return FAIL_NO_MEMORY();
    }
    return carried->results ? CLAVE_OK : FAIL_NO_MEMORY();
}

static clave_status shorten(clave_context *context, Array *vector, int64_t length)
{
    size_t room = array_bytes(vector);
    vector->layout = layout_dense(vector->layout.type, &(Shape){1, {length}});
    size_t used = vector->storage->bytes = array_bytes(vector);
    bool is_pooled = vector->storage->buffer && vector->storage->buffer->is_pooled;
    if (!is_pooled || room - used <= MOST_UNUSED_TIMES * used || room - used <= MOST_UNUSED_BYTES ||
        !buffer_has_room(&context->queue, buffers_capacity(used, 1)))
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

/* Moves the stage's results into the request. */
static clave_status add_inputs(Carried *carried, const Pause *pause)
{
    Request *request = &carried->request;
    drop_inputs(carried, pause->kept);
    size_t known = request->input_count + request->carried_count;
    Input *inputs = calloc(known + pause->nodes.count, sizeof *inputs);
    if (!inputs)
        return FAIL_NO_MEMORY();
    if (known)
        memcpy(inputs, request->inputs, known * sizeof *inputs);
    Array **result = carried->results;
    for (size_t i = 0; i < pause->nodes.count; i++) {
        const Node *node = pause->nodes.items[i];
        inputs[known + i] = !node ? (Input){"", INPUT_OFFERED}
                            : node->kind == NODE_NUMBER
                                ? (Input){"", INPUT_NUMBER, .number = node->number}
                                : (Input){"", INPUT_ARRAY, .layout = &(*result++)->layout};
    }
    free(carried->inputs);
    request->inputs = carried->inputs = inputs;
    request->carried_count += pause->nodes.count;
    carried->result_count = 0;
    drop_results(carried);
    return CLAVE_OK;
}

clave_status carried_end_stage(Carried *carried, const Pause *pause)
{
    clave_context *context = carried->context;
    TRY(add_inputs(carried, pause));
    if (!pause->has_size)
        return CLAVE_OK;
    Input *first = &carried->inputs[carried->request.input_count + pause->kept];
    const Array *sizes = array_of(first->layout);
    int64_t size;
    TRY(array_download(&context->queue, sizes, &size));
    TRY(faults_check(&context->faults, &context->queue, &sizes->storage->taint));
    discard(carried, sizes);
    *first = (Input){"", INPUT_NUMBER, .number = number_integer(size)};
    return pause->nodes.count > 1 ? shorten(context, (Array *)array_of(first[1].layout), size)
                                  : CLAVE_OK;
}

clave_status carried_make_room(Carried *carried)
{
    clave_context *context = carried->context;
    const Request *request = &carried->request;
    for (size_t i = 0; i < request->input_count + request->carried_count; i++) {
        if (request->inputs[i].kind != INPUT_ARRAY)
            continue;
        const Array *array = array_of(request->inputs[i].layout);
        mirror_close(&context->queue, array);
        if (carried->inputs && i >= request->input_count)
            TRY(array_move_to_host(&context->queue, array));
    }
    plan_cache_drop_tables(&context->plans, &context->queue);
    return faults_settle(&context->faults, &context->queue);
}

void carried_release(Carried *carried)
{
    drop_results(carried);
    drop_inputs(carried, 0);
    for (size_t i = 0; i < carried->request.input_count; i++) {
        const Input *input = &carried->request.inputs[i];
        if (input->kind == INPUT_ARRAY)
            mirror_close(&carried->context->queue, array_of(input->layout));
    }
    taint_clear(&carried->taint);
    free(carried->inputs);
    arena_free(&carried->arena);
    event_release(&carried->context->queue, carried->mark);
}
