#include "runtime/choice.h"

#include "backend/discovery/choose.h"
#include "core/integer.h"
#include "runtime/kernel_load.h"

#include <math.h>

/* A GPU's launch takes as long as the host does over far less. */
enum { LARGE_ARRAY_BYTES = 1 << 20 };
/* To load a driver and build for it. A program is taken to run a formula so many times, and a
 * `while` to have so many rounds. */
static const double START_SECONDS = 0.6;
enum { USUAL_RUNS = 100, USUAL_ROUNDS = 100 };

/* ---- The device ------------------------------------------------------------------------------ */

static clave_status open_device(clave_context *context)
{
    Engine *device = &context->device;
    if (executor_is_open(&device->executor))
        return device_check_process(device->executor.device);
    TRY(device_require_driver());
    TRY(executor_open(&device->executor, "all", context->options.memory_limit));
    clave_status status = context->distributor->open(device, "");
    if (status != CLAVE_OK) {
        executor_close(&device->executor);
        device->executor = (Executor){0};
    }
    return status;
}

clave_status choice_require_driver(clave_context *context, const char *purpose)
{
    const Executor *executor = &context->device.executor;
    clave_status status = executor_is_open(executor) && executor->device->is_host
                              ? device_require_driver()
                              : open_device(context);
    if (status != CLAVE_OK)
        return FAIL(status, "%s needs an OpenCL driver: %s", purpose, clave_last_error());
    return executor->device->is_host
               ? FAIL(CLAVE_ERROR_DEVICE,
                      "%s needs an OpenCL driver, and the host has none; name another device",
                      purpose)
               : CLAVE_OK;
}

static bool is_usable(const Executor *executor)
{
    return executor_is_open(executor) && !executor->is_lost &&
           device_check_process(executor->device) == CLAVE_OK;
}

Engine *choice_of_fastest(clave_context *context)
{
    const Executor *executor = &context->device.executor;
    if (context->is_named)
        return &context->device;
    if (!context->has_sought_device && device_beats_host(device_fastest()))
        open_device(context);
    context->has_sought_device = true;
    return is_usable(executor) && device_beats_host(executor->device) ? &context->device
                                                                      : &context->host;
}

/* ---- Arrays ---------------------------------------------------------------------------------- */

/* Whether it was made or written on a device that should go on with it. */
static bool is_resident(const Array *array)
{
    const Storage *storage = array->storage;
    if (!storage->buffer || storage->remote || storage->is_visiting)
        return false;
    const Executor *executor = storage->buffer->executor;
    return !executor->device->is_host &&
           (!storage->buffer->host || (device_beats_host(executor->device) && is_usable(executor)));
}

Engine *choice_for_loan(clave_context *context)
{
    return context->is_named ? &context->device : &context->host;
}

Engine *choice_for_array(clave_context *context, uint64_t bytes)
{
    return bytes >= LARGE_ARRAY_BYTES && !context->wants_host ? choice_of_fastest(context)
                                                              : choice_for_loan(context);
}

Engine *choice_beside(clave_context *context, const Array *array)
{
    return is_resident(array) ? &context->device : choice_for_loan(context);
}

static bool has_resident_array(const Evaluation *evaluation)
{
    const Request *request = &evaluation->request;
    for (size_t i = 0; i < request->input_count + request->intermediate_count; i++) {
        if (request->inputs[i].kind == INPUT_ARRAY &&
            is_resident(array_of(request->inputs[i].layout)))
            return true;
    }
    for (size_t i = 0; request->outputs && i < request->result_count; i++) {
        if (is_resident(array_of(request->outputs[i])))
            return true;
    }
    return evaluation->spare && is_resident(evaluation->spare);
}

/* ---- Stages ---------------------------------------------------------------------------------- */

typedef struct Traffic {
    double bytes;           /* of its inputs and results */
    double double_bytes;    /* those that are f64 */
    int64_t largest_result; /* bytes */
} Traffic;

static Traffic find_traffic(const Plan *plan)
{
    Traffic traffic = {0};
    for (size_t i = 0; i < plan->buffers.count; i++) {
        const PlanBuffer *buffer = plan->buffers.items[i];
        if (buffer->role != BUFFER_OUTPUT && (buffer->role != BUFFER_INPUT || !buffer->is_used))
            continue;
        int64_t bytes = plan_buffer_bytes(buffer);
        traffic.bytes += (double)bytes;
        traffic.double_bytes += buffer->layout.type == CLAVE_F64 ? (double)bytes : 0;
        if (buffer->role == BUFFER_OUTPUT)
            traffic.largest_result = max_i64(traffic.largest_result, bytes);
    }
    return traffic;
}

/* The rounds of a loop go where its first does, and their data crosses the bus only once. */
static double count_rounds(const Plan *plan)
{
    const Graph *graph = &plan->graph;
    return !graph->rounds_done  ? 1
           : graph->round_count ? graph->round_count->number.real
                                : USUAL_ROUNDS;
}

/* With no device, this asks about the best that there could be. */
static bool repays(const clave_context *context, const Plan *plan, const Traffic *traffic,
                   const Device *device)
{
    KernelLoad load = kernel_load_of(plan);
    const Device *host = context->host.executor.device;
    double saving =
        kernel_load_seconds(&load, host) - LAUNCH_SECONDS * (double)plan->launches.count;
    if (device)
        saving -= kernel_load_seconds(&load, device);
    double transfer = (device ? device->is_cpu : host->interprets) ? 0 : traffic->bytes / BUS_RATE;
    return count_rounds(plan) * saving - transfer >
           START_SECONDS / (context->runs_once ? 1 : USUAL_RUNS);
}

static Engine *choose_by_plan(const Evaluation *evaluation, const Plan *plan)
{
    clave_context *context = evaluation->context;
    const Request *request = &evaluation->request;
    Traffic traffic = find_traffic(plan);
    bool makes_large_array = traffic.largest_result >= LARGE_ARRAY_BYTES && !request->outputs &&
                             !request->wants_host && !context->wants_host;
    if (!makes_large_array && !repays(context, plan, &traffic, NULL))
        return &context->host;
    Engine *fastest = choice_of_fastest(context);
    const Executor *executor = &fastest->executor;
    bool is_capable = executor->tuning.target.has_double || request->prefers_f32 ||
                      traffic.double_bytes <= traffic.bytes / 2;
    return is_capable && (makes_large_array || repays(context, plan, &traffic, executor->device))
               ? fastest
               : &context->host;
}

clave_status choice_for_stage(Evaluation *evaluation, Executable **planned)
{
    clave_context *context = evaluation->context;
    Engine *host = &context->host;
    if (evaluation->is_settled)
        return CLAVE_OK;
    if (evaluation->request.engine) {
        TRY(evaluation_move(evaluation, evaluation->request.engine));
    } else if (context->is_named || has_resident_array(evaluation)) {
        TRY(evaluation_move(evaluation, &context->device));
    } else if (evaluation->request.cluster) {
        TRY(evaluation_move(evaluation, choice_of_fastest(context)));
    } else {
        TRY(evaluation_move(evaluation, host));
        TRY(plan_cache_find(&host->plans, &host->executor, &evaluation->request, planned));
        const Plan *plan = &(*planned)->plan;
        Engine *chosen = choose_by_plan(evaluation, plan);
        /* A later stage may work out the same maths again, and must find the same. */
        evaluation->is_settled = plan->effort.has_maths;
        if (chosen == host)
            return CLAVE_OK;
        *planned = NULL;
        TRY(evaluation_move(evaluation, chosen));
    }
    evaluation->is_settled = true;
    return device_check_process(evaluation->engine->executor.device);
}
