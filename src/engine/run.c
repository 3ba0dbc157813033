#include "engine/run.h"

#include "array/mirror.h"
#include "base/integer.h"
#include "engine/spread/spread.h"

#include <stdlib.h>
#include <string.h>

typedef struct Run {
    clave_context *context;
    Queue *queue;
    const Request *request;
    Executable *executable;
    const Plan *plan;
    Array *const *results; /* NULL if the request has outputs */
    int32_t fault_slot;
    Taint taint;
    Carried *carried;
} Run;

/* The caller's array behind an input or an output; NULL for the plan's own buffers. */
static const Array *array_behind(const Run *run, const PlanBuffer *buffer)
{
    if (buffer->role == BUFFER_INPUT)
        return array_of(run->request->inputs[buffer->index].layout);
    if (buffer->role != BUFFER_OUTPUT)
        return NULL;
    return run->results ? run->results[buffer->index]
                        : array_of(run->request->outputs[buffer->index]);
}

/* ---- Launching ------------------------------------------------------------------------------- */

static clave_status set_buffer(const Run *run, cl_kernel kernel, size_t index,
                               const PlanBuffer *buffer)
{
    const Array *array = array_behind(run, buffer);
    Buffer **own = &run->executable->buffers[buffer->id];
    if (buffer->role == BUFFER_TEMPORARY && !*own)
        TRY(buffer_acquire(run->queue, (uint64_t)plan_buffer_bytes(buffer), own));
    return kernel_set_buffer(run->queue, kernel, index,
                             array                           ? array->storage->buffer
                             : buffer->role == BUFFER_FAULTS ? run->context->faults.records
                                                             : *own);
}

static clave_status set_argument(const Run *run, cl_kernel kernel, size_t index,
                                 const LaunchArgument *argument)
{
    if (argument->kind == ARGUMENT_INTEGER)
        return CLAVE_OK;
    if (argument->kind == ARGUMENT_BUFFER)
        return set_buffer(run, kernel, index, argument->buffer);
    uint64_t value;
    number_store(argument->number ? argument->number->number : number_integer(run->fault_slot),
                 argument->type, &value);
    return kernel_set_value(run->queue, kernel, index, &value, clave_type_size(argument->type));
}

static void release_temporary(const Run *run, const PlanBuffer *buffer)
{
    if (buffer->role == BUFFER_TEMPORARY) {
        buffer_release(run->queue, run->executable->buffers[buffer->id]);
        run->executable->buffers[buffer->id] = NULL;
    }
}

static clave_status launch(const Run *run, size_t number)
{
    const Launch *step = run->plan->launches.items[number];
    cl_kernel kernel = run->executable->kernels[number];
    for (size_t i = 0; i < step->arguments.count; i++)
        TRY(set_argument(run, kernel, i, &step->arguments.items[i]));
    TRY(kernel_launch(run->queue, kernel, (size_t)step->groups, (size_t)step->group_size));
    for (size_t i = 0; i < step->arguments.count; i++) {
        const PlanBuffer *buffer = step->arguments.items[i].buffer;
        if (buffer && buffer->last_launch == number)
            release_temporary(run, buffer);
    }
    return CLAVE_OK;
}

/* ---- One run --------------------------------------------------------------------------------- */

static clave_status open_arrays(Run *run, BufferRole role)
{
    for (size_t i = 0; i < run->plan->buffers.count; i++) {
        const PlanBuffer *buffer = run->plan->buffers.items[i];
        if (buffer->role != role)
            continue;
        const Array *array = array_behind(run, buffer);
        if (buffer->is_used)
            TRY(mirror_open(run->queue, array, role == BUFFER_INPUT));
        if (role == BUFFER_INPUT)
            taint_add(&run->taint, &array->storage->taint);
    }
    return CLAVE_OK;
}

static clave_status queue_work(Run *run)
{
    const Plan *plan = run->plan;
    if (plan->complaints.count) {
        TRY(faults_reserve(&run->context->faults, run->queue, plan->complaints.items,
                           plan->complaints.count, &run->fault_slot, &run->carried->taint));
    }
    taint_add(&run->taint, &run->carried->taint);
    TRY(open_arrays(run, BUFFER_INPUT));
    TRY(open_arrays(run, BUFFER_OUTPUT));
    for (size_t i = 0; i < plan->launches.count; i++)
        TRY(launch(run, i));
    for (size_t i = 0; i < plan->output_count; i++) {
        const Array *output = array_behind(run, plan->buffers.items[i]);
        array_note_written(output, &run->taint);
        if (plan->buffers.items[i]->is_used)
            TRY(mirror_write_back(run->queue, output));
    }
    return CLAVE_OK;
}

static clave_status execute(Run *run)
{
    clave_status status = queue_work(run);
    for (size_t i = 0; i < run->plan->buffers.count; i++) {
        const PlanBuffer *buffer = run->plan->buffers.items[i];
        const Array *array = array_behind(run, buffer);
        if (array && buffer->role == BUFFER_OUTPUT)
            mirror_close(run->queue, array);
        release_temporary(run, buffer);
    }
    taint_clear(&run->taint);
    return status;
}

/* The device memory that running the plan whole would add; or 0, if there is room for that. */
static uint64_t bytes_if_too_many(const Run *run, bool makes_results)
{
    int64_t bytes = run->executable->own_bytes, largest = 0;
    for (size_t i = 0; i < run->plan->buffers.count && bytes < MOST_ELEMENTS; i++) {
        const PlanBuffer *buffer = run->plan->buffers.items[i];
        bool is_new = buffer->role == BUFFER_OUTPUT && makes_results;
        const Array *array = is_new ? NULL : array_behind(run, buffer);
        if (!buffer->is_used || (array && array->storage->buffer))
            continue;
        int64_t own = array ? (int64_t)array->storage->bytes : plan_buffer_bytes(buffer);
        largest = greater(largest, own);
        bytes += array || is_new ? own : 0;
    }
    uint64_t needed = buffers_capacity((uint64_t)bytes, run->plan->buffers.count);
    bool fits = (uint64_t)largest <= run->queue->device->info.largest_buffer_bytes &&
                needed <= (uint64_t)run->queue->tuning.whole_bytes &&
                buffer_has_room(run->queue, needed);
    return fits || run->context->is_worker || run->request->catalogue ? 0 : needed;
}

static clave_status execute_to_new(Run *run, const Array *spare, Array *const *results)
{
    uint64_t excess = bytes_if_too_many(run, true);
    for (size_t i = 0; excess && i < run->plan->output_count; i++)
        TRY(spill_check((uint64_t)plan_buffer_bytes(run->plan->buffers.items[i])));
    if (excess)
        return spread_stage(run->context, run->request, excess, results);
    run->results = results;
    for (size_t i = 0; i < run->plan->output_count; i++) {
        const PlanBuffer *output = run->plan->buffers.items[i];
        if (output->same_as) {
            *results[i] = (Array){output->layout, array_behind(run, output->same_as)->storage};
            results[i]->storage->references++;
        } else if (i == 0 && spare &&
                   memcmp(&spare->layout, &output->layout, sizeof(Layout)) == 0) {
            *results[i] = *spare;
            spare->storage->references++;
        } else {
            TRY(array_allocate(run->queue, output->layout.type, &output->layout.shape, results[i]));
        }
        if (output->categories)
            TRY(categories_share(output->categories, &results[i]->storage->categories));
    }
    return execute(run);
}

/* ---- Stages ---------------------------------------------------------------------------------- */

static clave_status prepare(Run *run, Carried *carried)
{
    clave_context *context = carried->context;
    *run = (Run){context, &context->queue, &carried->request, .carried = carried};
    TRY(plan_cache_find(&context->plans, run->queue, run->request, &run->executable));
    run->plan = &run->executable->plan;
    return CLAVE_OK;
}

static clave_status execute_stage(Run *run, Carried *carried)
{
    Array **results;
    TRY(carried_begin_stage(carried, run->plan->output_count, &results));
    TRY(execute_to_new(run, NULL, results));
    return carried_end_stage(carried, &run->plan->graph.pause);
}

clave_status run_stage(Carried *carried)
{
    Run run;
    TRY(prepare(&run, carried));
    return execute_stage(&run, carried);
}

static clave_status prepare_last_stage(Run *run, Carried *carried)
{
    TRY(prepare(run, carried));
    while (plan_pauses(run->plan)) {
        TRY(execute_stage(run, carried));
        TRY(prepare(run, carried));
    }
    return CLAVE_OK;
}

clave_status run_to_new(clave_context *context, const Request *request, const Array *spare,
                        Array *const *results)
{
    Run run;
    Carried carried = {context, *request};
    clave_status status = prepare_last_stage(&run, &carried);
    if (status == CLAVE_OK)
        status = execute_to_new(&run, spare, results);
    carried_release(&carried);
    return status;
}

/* ---- Outputs that overlap inputs ------------------------------------------------------------- */

static bool would_overwrite_input(const Run *run)
{
    for (size_t i = 0; i < run->plan->hazards.count; i++) {
        const Hazard *hazard = &run->plan->hazards.items[i];
        const Array *output = array_behind(run, hazard->output);
        const Array *input = array_behind(run, hazard->input);
        if (!(hazard->is_safe_in_place && arrays_share_origin(output, input)) &&
            arrays_overlap(output, input))
            return true;
    }
    return false;
}

static clave_status run_by_way_of(clave_context *context, const Request *request, Array *drafts,
                                  const Layout **layouts)
{
    for (size_t i = 0; i < request->result_count; i++) {
        const Layout *output = request->outputs[i];
        TRY(array_allocate(&context->queue, output->type, &output->shape, &drafts[i]));
        layouts[i] = &drafts[i].layout;
    }
    Request to_drafts = *request;
    to_drafts.outputs = layouts;
    TRY(run_to_outputs(context, &to_drafts));
    for (size_t i = 0; i < request->result_count; i++)
        TRY(run_copy(context, &drafts[i], array_of(request->outputs[i])));
    return CLAVE_OK;
}

static clave_status run_by_way_of_drafts(clave_context *context, const Request *request)
{
    Array *drafts = calloc(request->result_count, sizeof *drafts);
    const Layout **layouts = calloc(request->result_count, sizeof *layouts);
    clave_status status =
        drafts && layouts ? run_by_way_of(context, request, drafts, layouts) : FAIL_NO_MEMORY();
    for (size_t i = 0; drafts && i < request->result_count; i++)
        array_release(&context->queue, &drafts[i]);
    free(drafts);
    free(layouts);
    return status;
}

static clave_status execute_to_outputs(Run *run)
{
    bool needs_drafts = would_overwrite_input(run);
    uint64_t excess = bytes_if_too_many(run, needs_drafts);
    if (excess)
        return spread_stage(run->context, run->request, excess, NULL);
    return needs_drafts ? run_by_way_of_drafts(run->context, run->request) : execute(run);
}

static clave_status check_output(const Layout *output)
{
    if (array_of(output)->storage->categories)
        return FAIL(CLAVE_ERROR_ARGUMENT, "an array of text cannot be an output");
    if (layout_repeats_elements(output))
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "an output cannot have a stride of 0: its elements would share memory");
    return CLAVE_OK;
}

clave_status run_to_outputs(clave_context *context, const Request *request)
{
    for (size_t i = 0; i < request->result_count; i++)
        TRY(check_output(request->outputs[i]));
    Run run;
    Carried carried = {context, *request};
    clave_status status = prepare_last_stage(&run, &carried);
    if (status == CLAVE_OK)
        status = execute_to_outputs(&run);
    carried_release(&carried);
    return status;
}

clave_status run_one_result(clave_context *context, Request request, Array *output)
{
    const Layout *layout = &output->layout;
    request.result_count = 1;
    request.outputs = output->storage ? &layout : NULL;
    request.prefers_f32 = context->options.f32 == SWITCH_ON;
    request.is_fast_math = context->options.fast_math == SWITCH_ON;
    mutex_lock(&context->lock);
    clave_status status = request.outputs ? run_to_outputs(context, &request)
                                          : run_to_new(context, &request, NULL, &output);
    mutex_unlock(&context->lock);
    return status;
}

clave_status run_copy(clave_context *context, const Array *source, const Array *destination)
{
    const Layout *output = &destination->layout;
    Input input = {"source", INPUT_ARRAY, &source->layout};
    return run_to_outputs(context, &(Request){"source", &input, 1, .result_count = 1, &output});
}

clave_status run_fill_with_zeros(clave_context *context, const Array *array)
{
    const Layout *output = &array->layout;
    return run_to_outputs(context, &(Request){"false", .result_count = 1, &output});
}
