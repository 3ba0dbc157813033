#include "runtime/whole.h"

#include "backend/halt.h"
#include "backend/word.h"
#include "core/integer.h"
#include "runtime/array/mirror.h"
#include "runtime/pace.h"

#include <string.h>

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

/* Elements from where its array lay when the plan was made. */
static int64_t slide_of(const Run *run, const PlanBuffer *buffer)
{
    return buffer->layout.slides ? array_behind(run, buffer)->layout.offset - buffer->layout.offset
                                 : 0;
}

/* ---- Launching ------------------------------------------------------------------------------- */

static clave_status find_buffer(const Run *run, const PlanBuffer *buffer, Buffer **out)
{
    const Array *array = array_behind(run, buffer);
    Buffer **own = &run->executable->buffers[buffer->id];
    if (buffer->role == BUFFER_TEMPORARY && !*own)
        TRY(buffer_acquire(run->executor, (uint64_t)plan_buffer_bytes(buffer), own));
    *out = array                             ? array->storage->buffer
           : buffer->role == BUFFER_FAULTS   ? run->context->faults.records
           : buffer->role == BUFFER_ARRIVALS ? run->executor->arrivals
                                             : *own;
    return CLAVE_OK;
}

static size_t bytes_reached(const Run *run, const PlanBuffer *buffer)
{
    Extent extent = layout_extent(&buffer->layout);
    extent.first += slide_of(run, buffer);
    return (size_t)((extent.first + extent.count) * type_info[buffer->layout.type].size);
}

/* Plans do not record what a kernel reads and writes, so all that it might do is assumed. */
static clave_status find_on_host(Run *run, size_t number, const LaunchArgument *argument,
                                 char **memory)
{
    const PlanBuffer *buffer = argument->buffer;
    Buffer *found;
    TRY(find_buffer(run, buffer, &found));
    if (run->plan->launches.items[number]->host)
        return host_copies_find(&run->copies, found, bytes_reached(run, buffer), argument->integer,
                                memory);
    bool is_new = buffer->role == BUFFER_TEMPORARY && buffer->first_launch == number;
    bool is_constant = buffer->role == BUFFER_INPUT || buffer->role == BUFFER_TABLE;
    return host_copies_find(
        &run->copies, found,
        buffer->role <= BUFFER_TABLE ? bytes_reached(run, buffer) : (size_t)found->capacity,
        (is_new ? 0 : ACCESS_READS) | (is_constant ? 0 : ACCESS_WRITES), memory);
}

static clave_status set_buffer(Run *run, Executor *executor, size_t number, size_t index)
{
    Kernel *kernel = run->executable->kernels[number];
    const LaunchArgument *argument = &run->plan->launches.items[number]->arguments.items[index];
    if (argument->buffer->role == BUFFER_HALT) {
        TRY(word_ensure(executor, &executor->halt));
        return kernel_set_buffer(executor, kernel, index, executor->halt);
    }
    if (executor == run->executor) {
        Buffer *found;
        TRY(find_buffer(run, argument->buffer, &found));
        return kernel_set_buffer(executor, kernel, index, found);
    }
    char *memory;
    TRY(find_on_host(run, number, argument, &memory));
    return kernel_set_value(executor, kernel, index, &memory, sizeof memory);
}

static clave_status set_argument(Run *run, Executor *executor, size_t number, size_t index)
{
    const LaunchArgument *argument = &run->plan->launches.items[number]->arguments.items[index];
    if (argument->kind == ARGUMENT_INTEGER)
        return CLAVE_OK;
    if (argument->kind == ARGUMENT_BUFFER)
        return set_buffer(run, executor, number, index);
    uint64_t value = run->halt_token;
    if (argument->kind == ARGUMENT_SLIDE)
        value = (uint64_t)slide_of(run, run->plan->buffers.items[argument->integer]);
    else if (argument->kind != ARGUMENT_HALT_TOKEN)
        number_store(argument->number ? argument->number->number : number_integer(run->fault_slot),
                     argument->type, &value);
    return kernel_set_value(executor, run->executable->kernels[number], index, &value,
                            clave_type_size(argument->type));
}

static void release_temporary(Run *run, const PlanBuffer *buffer)
{
    if (buffer->role == BUFFER_TEMPORARY) {
        host_copies_discard(&run->copies, run->executable->buffers[buffer->id]);
        buffer_release(run->executable->buffers[buffer->id]);
        run->executable->buffers[buffer->id] = NULL;
    }
}

static clave_status launch_kernel(Run *run, size_t number)
{
    const Launch *step = run->plan->launches.items[number];
    Executor *executor = step->is_on_host ? &run->context->host.executor : run->executor;
    if (!step->is_on_host)
        TRY(host_copies_return(&run->copies, CLAVE_OK));
    if (!run->executable->kernels[number])
        TRY(executable_make_host_kernel(run->executable, executor, number));
    for (size_t i = 0; i < step->arguments.count; i++)
        TRY(set_argument(run, executor, number, i));
    return pace_launch(run, executor, number);
}

static clave_status call_host(Run *run, size_t number)
{
    const Launch *step = run->plan->launches.items[number];
    char *memory[MAX_HOST_BUFFERS] = {0};
    for (size_t i = 0; i < step->arguments.count; i++)
        TRY(find_on_host(run, number, &step->arguments.items[i], &memory[i]));
    return step->host(step->settings, (void *const *)memory);
}

/* A kernel that is refused has written nothing. */
static clave_status launch(Run *run, size_t number)
{
    const Launch *step = run->plan->launches.items[number];
    clave_status status = step->host ? call_host(run, number) : launch_kernel(run, number);
    bool may_have_run = status != CLAVE_ERROR_MEMORY || step->host;
    for (size_t i = 0; may_have_run && i < step->arguments.count; i++) {
        const PlanBuffer *buffer = step->arguments.items[i].buffer;
        if (buffer && buffer->role == BUFFER_OUTPUT)
            array_behind(run, buffer)->storage->writes_begun++;
        if (buffer && buffer->last_launch == number && status == CLAVE_OK)
            release_temporary(run, buffer);
    }
    return status;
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
            TRY(mirror_open(run->executor, array, role == BUFFER_INPUT || buffer->same_as));
        if (role == BUFFER_INPUT)
            deferred_errors_add(&run->deferred, &array->storage->deferred);
    }
    return CLAVE_OK;
}

static clave_status queue_work(Run *run)
{
    const Plan *plan = run->plan;
    TRY(executable_upload_tables(run->executable, run->executor));
    if (plan->deferred_errors.count) {
        TRY(faults_reserve(&run->context->faults, run->executor, plan->deferred_errors.items,
                           plan->deferred_errors.count, &run->fault_slot,
                           &run->evaluation->deferred));
    }
    if (plan->arrivals)
        TRY(word_ensure(run->executor, &run->executor->arrivals));
    if (plan->halt)
        TRY(halt_take_token(run->executor, &run->halt_token));
    deferred_errors_add(&run->deferred, &run->evaluation->deferred);
    TRY(open_arrays(run, BUFFER_INPUT));
    TRY(open_arrays(run, BUFFER_OUTPUT));
    for (size_t i = 0; i < plan->launches.count; i++)
        TRY(launch(run, i));
    TRY(host_copies_return(&run->copies, CLAVE_OK));
    TRY(pace_run(run));
    for (size_t i = 0; i < plan->output_count; i++) {
        const Array *output = array_behind(run, plan->buffers.items[i]);
        array_note_written(output, &run->deferred);
        if (plan->buffers.items[i]->is_used)
            TRY(mirror_write_back(output));
    }
    return CLAVE_OK;
}

clave_status whole_to_outputs(Run *run)
{
    clave_status status = host_copies_return(&run->copies, queue_work(run));
    for (size_t i = 0; i < run->plan->buffers.count; i++) {
        const PlanBuffer *buffer = run->plan->buffers.items[i];
        const Array *array = array_behind(run, buffer);
        if (array && buffer->role == BUFFER_OUTPUT)
            mirror_close(array);
        release_temporary(run, buffer);
    }
    deferred_errors_clear(&run->deferred);
    return status;
}

uint64_t whole_bytes_if_too_many(const Run *run, bool makes_results)
{
    int64_t bytes = run->executable->own_bytes, largest = 0;
    for (size_t i = 0; i < run->plan->buffers.count && bytes < MAX_ELEMENTS; i++) {
        const PlanBuffer *buffer = run->plan->buffers.items[i];
        bool is_new = buffer->role == BUFFER_OUTPUT && makes_results && !buffer->same_as;
        const Array *array =
            is_new ? NULL : array_behind(run, buffer->same_as ? buffer->same_as : buffer);
        if (!buffer->is_used || (array && array->storage->buffer))
            continue;
        int64_t own = array ? (int64_t)array->storage->bytes : plan_buffer_bytes(buffer);
        largest = max_i64(largest, own);
        bytes += array || is_new ? own : 0;
    }
    uint64_t needed = buffers_capacity((uint64_t)bytes, run->plan->buffers.count);
    bool fits = (uint64_t)largest <= run->executor->device->info.largest_buffer_bytes &&
                needed <= (uint64_t)run->executor->tuning.whole_bytes &&
                buffer_has_room(run->executor, needed);
    return fits ? 0 : needed;
}

clave_status whole_to_new(Run *run)
{
    Array *const *results = run->results;
    const Array *spare = run->evaluation->spare;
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
            TRY(array_allocate(run->executor, output->layout.type, &output->layout.shape,
                               results[i]));
        }
        results[i]->storage->time = output->time;
        if (output->categories)
            TRY(categories_share(output->categories, &results[i]->storage->categories));
    }
    return whole_to_outputs(run);
}

bool whole_would_overwrite_input(const Run *run)
{
    for (size_t i = 0; i < run->plan->hazards.count; i++) {
        const Hazard *hazard = &run->plan->hazards.items[i];
        const Array *output = array_behind(run, hazard->output);
        const Array *input = array_behind(run, hazard->input);
        bool is_in_place = hazard->is_safe_in_place && arrays_share_origin(output, input) &&
                           slide_of(run, hazard->output) == slide_of(run, hazard->input);
        if (!is_in_place && arrays_overlap(output, input))
            return true;
    }
    return false;
}
