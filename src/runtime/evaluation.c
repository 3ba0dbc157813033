#include "runtime/evaluation.h"

#include "backend/event.h"
#include "runtime/array/migration.h"
#include "runtime/array/mirror.h"
#include "runtime/complex_pairs.h"
#include "runtime/double_bits.h"
#include "runtime/run.h"

#include <stdlib.h>
#include <string.h>

/* A result that leaves more of its buffer unused than both of these moves to a smaller one. */
enum { MAX_UNUSED_TIMES = 3, MAX_UNUSED_BYTES = 1 << 20 };

clave_status evaluation_open(Evaluation *evaluation, clave_context *context, const Request *request)
{
    *evaluation = (Evaluation){context, .request = *request};
    evaluation->request.host_target = &context->host.executor.tuning.target;
    return request_pass_pairs(&evaluation->request, &evaluation->arena);
}

clave_status evaluation_move(Evaluation *evaluation, Engine *engine)
{
    if (evaluation->engine == engine)
        return CLAVE_OK;
    const Executor *executor = &engine->executor;
    Request *request = &evaluation->request;
    evaluation->engine = engine;
    evaluation->mark = NULL; /* only the host is ever left, and its marks hold nothing */
    bool has_room = executor->tuning.target.has_double && !request->cluster;
    request->room_for_doubles = has_room ? (int64_t)buffer_memory_limit(executor) : 0;
    return request_pass_double_bits(request, executor, &evaluation->arena);
}

clave_status evaluation_bring_arrays(Evaluation *evaluation)
{
    const Request *request = &evaluation->request;
    Executor *executor = &evaluation->engine->executor;
    for (size_t i = 0; i < request->input_count + request->intermediate_count; i++) {
        if (request->inputs[i].kind == INPUT_ARRAY)
            TRY(array_bring(executor, array_of(request->inputs[i].layout), false));
    }
    for (size_t i = 0; request->outputs && i < request->result_count; i++)
        TRY(array_bring(executor, array_of(request->outputs[i]), true));
    return evaluation->spare ? array_bring(executor, evaluation->spare, true) : CLAVE_OK;
}

void evaluation_discard(const Array *array)
{
    if (array)
        array_release((Array *)array);
    free((void *)array);
}

static void drop_results(Evaluation *evaluation)
{
    for (size_t i = 0; i < evaluation->result_count; i++)
        evaluation_discard(evaluation->results[i]);
    free(evaluation->results);
    evaluation->results = NULL;
    evaluation->result_count = 0;
}

static void drop_inputs(Evaluation *evaluation, size_t kept)
{
    Request *request = &evaluation->request;
    for (; evaluation->inputs && request->intermediate_count > kept; request->intermediate_count--)
        evaluation_discard(array_of(
            request->inputs[request->input_count + request->intermediate_count - 1].layout));
}

clave_status evaluation_begin_stage(Evaluation *evaluation, size_t count, Array ***results)
{
    *results = evaluation->results = calloc(count + 1, sizeof(Array *));
    for (; evaluation->results && evaluation->result_count < count; evaluation->result_count++) {
        evaluation->results[evaluation->result_count] = calloc(1, sizeof(Array));
        if (!evaluation->results[evaluation->result_count])
            return FAIL_NO_MEMORY();
    }
    return evaluation->results ? CLAVE_OK : FAIL_NO_MEMORY();
}

static clave_status shorten(const Evaluation *evaluation, Array *vector, int64_t length)
{
    Executor *executor = &evaluation->engine->executor;
    size_t room = array_bytes(vector);
    vector->layout = layout_dense(vector->layout.type, &(Shape){1, {length}});
    size_t used = vector->storage->bytes = array_bytes(vector);
    bool is_pooled = vector->storage->buffer && vector->storage->buffer->is_pooled;
    if (!is_pooled || room - used <= MAX_UNUSED_TIMES * used || room - used <= MAX_UNUSED_BYTES ||
        !buffer_has_room(executor, buffers_capacity(used, 1)))
        return CLAVE_OK;
    Array roomy = *vector;
    vector->storage = NULL;
    clave_status status = array_allocate(executor, roomy.layout.type, &roomy.layout.shape, vector);
    if (status == CLAVE_OK)
        status = run_copy(evaluation->context, &roomy, vector);
    array_release(&roomy);
    return status;
}

/* Moves the stage's results into the request. */
static clave_status add_inputs(Evaluation *evaluation, const Pause *pause)
{
    Request *request = &evaluation->request;
    drop_inputs(evaluation, pause->kept);
    size_t known = request->input_count + request->intermediate_count;
    Input *inputs = calloc(known + pause->nodes.count, sizeof *inputs);
    if (!inputs)
        return FAIL_NO_MEMORY();
    if (known)
        memcpy(inputs, request->inputs, known * sizeof *inputs);
    Array **result = evaluation->results;
    for (size_t i = 0; i < pause->nodes.count; i++) {
        const Node *node = pause->nodes.items[i];
        inputs[known + i] = !node ? (Input){"", INPUT_OFFERED}
                            : node->kind == NODE_NUMBER
                                ? (Input){"", INPUT_NUMBER, .number = node->number}
                                : (Input){"", INPUT_ARRAY, .is_complex = node->kind == NODE_COMPLEX,
                                          .layout = &(*result++)->layout};
    }
    free(evaluation->inputs);
    request->inputs = evaluation->inputs = inputs;
    request->intermediate_count += pause->nodes.count;
    evaluation->result_count = 0;
    drop_results(evaluation);
    return CLAVE_OK;
}

clave_status evaluation_end_stage(Evaluation *evaluation, const Pause *pause)
{
    clave_context *context = evaluation->context;
    TRY(add_inputs(evaluation, pause));
    if (!pause->has_size || pause->guess)
        return CLAVE_OK;
    Input *first = &evaluation->inputs[evaluation->request.input_count + pause->kept];
    const Array *sizes = array_of(first->layout);
    int64_t size;
    TRY(array_download(sizes, &size));
    TRY(faults_check(&context->faults, &sizes->storage->deferred));
    evaluation_discard(sizes);
    *first = (Input){"", INPUT_NUMBER, .number = number_integer(size)};
    return pause->nodes.count > 1 ? shorten(evaluation, (Array *)array_of(first[1].layout), size)
                                  : CLAVE_OK;
}

clave_status evaluation_make_room(Evaluation *evaluation)
{
    clave_context *context = evaluation->context;
    const Request *request = &evaluation->request;
    for (size_t i = 0; i < request->input_count + request->intermediate_count; i++) {
        if (request->inputs[i].kind != INPUT_ARRAY)
            continue;
        const Array *array = array_of(request->inputs[i].layout);
        mirror_close(array);
        if (evaluation->inputs && i >= request->input_count)
            TRY(array_move_to_host(array));
    }
    plan_cache_drop_tables(&evaluation->engine->plans);
    return faults_settle(&context->faults);
}

void evaluation_release(Evaluation *evaluation)
{
    drop_results(evaluation);
    drop_inputs(evaluation, 0);
    for (size_t i = 0; i < evaluation->request.input_count; i++) {
        const Input *input = &evaluation->request.inputs[i];
        if (input->kind == INPUT_ARRAY)
            mirror_close(array_of(input->layout));
    }
    deferred_errors_clear(&evaluation->deferred);
    free(evaluation->inputs);
    arena_free(&evaluation->arena);
    if (evaluation->mark)
        event_release(&evaluation->engine->executor, evaluation->mark);
}
