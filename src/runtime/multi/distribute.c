#include "runtime/multi/distribute.h"

#include "core/spill.h"
#include "runtime/multi/spread.h"
#include "runtime/run.h"
#include "runtime/whole.h"

#include <math.h>
#include <stdlib.h>

static clave_status execute_anywhere(Run *run);

static void drop_results(const Run *run)
{
    for (size_t i = 0; run->results && i < run->plan->output_count; i++)
        array_release(run->results[i]);
}

static size_t writes_begun_in_place(const Run *run)
{
    const Request *request = run->request;
    size_t count = 0;
    for (size_t i = 0; !run->results && i < request->result_count; i++)
        count += array_of(request->outputs[i])->storage->writes_begun;
    return count && spread_writes_in_place(request) ? count : 0;
}

/* Chunks that were only a hope of speed give way to a whole run, while its inputs are intact. */
static clave_status execute_chunks(Run *run, const Placement *placement, bool needs_drafts)
{
    for (size_t i = 0; run->results && !run->request->cluster && i < run->plan->output_count; i++)
        TRY(spill_check((uint64_t)plan_buffer_bytes(run->plan->buffers.items[i])));
    size_t writes = writes_begun_in_place(run);
    clave_status status = spread_stage(placement, run->results);
    if (placement_needs_chunks(placement) || writes != writes_begun_in_place(run) ||
        (status != CLAVE_ERROR_MEMORY && status != CLAVE_ERROR_FORMULA))
        return status;
    placement_note(placement, INFINITY);
    drop_results(run);
    return run_whole(run, needs_drafts);
}

/* If home fails, the others redo its work, unless that may have overwritten an input. */
static clave_status execute_timed(Run *run, const Placement *placement, bool needs_drafts)
{
    const clave_statistics *statistics = &run->executor->statistics;
    TRY(executor_finish(run->executor));
    double start = system_seconds() - statistics->build_seconds;
    bool is_whole = !placement_has_chunks(placement);
    bool can_be_redone = is_whole && !run->plan->has_patches &&
                         !(!run->results && spread_writes_in_place(run->request));
    clave_status status =
        is_whole ? run_whole(run, needs_drafts) : execute_chunks(run, placement, needs_drafts);
    if (status == CLAVE_OK)
        status = executor_finish(run->executor);
    if (status == CLAVE_OK)
        placement_note(placement, system_seconds() - statistics->build_seconds - start);
    if (status != CLAVE_ERROR_DEVICE || !can_be_redone)
        return status;
    executor_drain(run->executor);
    if (!device_set_drop(run->engine->device_set, run->executor, HOME))
        return status;
    drop_results(run);
    return execute_anywhere(run);
}

static clave_status execute_anywhere(Run *run)
{
    bool needs_drafts = run_needs_drafts(run);
    bool makes_results = run->results || needs_drafts;
    Placement placement = {run->context, run->engine, run->request, run->executable,
                           whole_bytes_if_too_many(run, makes_results)};
    if (placement.whole_bytes && !run->executor->is_lost) {
        TRY(evaluation_make_room(run->evaluation));
        placement.whole_bytes = whole_bytes_if_too_many(run, makes_results);
    }
    placement_choose(&placement);
    if (placement_has_chunks(&placement) && run->plan->graph.is_unrolled) {
        TRY(run_take_single_rounds(run));
        return execute_anywhere(run);
    }
    return placement.trial                    ? execute_timed(run, &placement, needs_drafts)
           : placement_has_chunks(&placement) ? execute_chunks(run, &placement, needs_drafts)
                                              : run_whole(run, needs_drafts);
}

static clave_status find_planner(Engine *engine, Engine **planner)
{
    TRY(device_set_find_fallback(engine->device_set, &engine->executor));
    *planner = &engine->device_set->fallback->device;
    return CLAVE_OK;
}

static void close_device_set(Engine *engine)
{
    device_set_close(engine->device_set);
    free(engine->device_set);
    engine->device_set = NULL;
}

static clave_status open_device_set(Engine *engine, const char *request)
{
    engine->device_set = calloc(1, sizeof *engine->device_set);
    if (!engine->device_set)
        return FAIL_NO_MEMORY();
    device_set_open(engine->device_set, &engine->executor, engine->plans.catalogue);
    clave_status status = request ? device_set_add_devices(engine->device_set, request) : CLAVE_OK;
    if (status != CLAVE_OK)
        close_device_set(engine);
    return status;
}

clave_status distribute_work(clave_context *context, const char *request)
{
    static const Distributor distributor = {open_device_set, find_planner, execute_anywhere,
                                            close_device_set};
    context->distributor = &distributor;
    return open_device_set(context->is_named ? &context->device : &context->host,
                           context->is_named ? request : NULL);
}
