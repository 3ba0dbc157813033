#include "runtime/run.h"

#include "core/spill.h"
#include "runtime/double_bits.h"
#include "runtime/lineage.h"
#include "runtime/multi/spread.h"
#include "runtime/random_key.h"
#include "runtime/whole.h"

#include <math.h>
#include <stdlib.h>

static clave_status execute_anywhere(Run *run);

/* ---- Stages ---------------------------------------------------------------------------------- */

static bool can_spread(const Run *run)
{
    return !run->context->is_worker && !run->request->catalogue;
}

static clave_status prepare(Run *run, Carried *carried)
{
    clave_context *context = carried->context;
    *run = (Run){context, &context->queue, &carried->request, .carried = carried};
    clave_context *planner = context;
    if (context->queue.is_lost && can_spread(run)) {
        TRY(crew_find_deputy(&context->crew, &context->queue));
        planner = context->crew.deputy;
    }
    TRY(plan_cache_find(&planner->plans, &planner->queue, run->request, &run->executable));
    run->plan = &run->executable->plan;
    if (run->plan->graph.random_streams && !run->request->random_key.is_settled) {
        random_key_take(&carried->request);
        executable_renew_numbers(run->executable, run->request);
    }
    return CLAVE_OK;
}

static clave_status execute_stage(Run *run, Carried *carried)
{
    Array **results;
    TRY(carried_begin_stage(carried, run->plan->output_count, &results));
    run->results = results;
    TRY(execute_anywhere(run));
    return carried_end_stage(carried, &run->plan->graph.pause);
}

clave_status run_stage(Carried *carried)
{
    Run run;
    TRY(prepare(&run, carried));
    return execute_stage(&run, carried);
}

static clave_status run_stages(Carried *carried, const Array *spare, Array *const *results)
{
    Run run;
    TRY(prepare(&run, carried));
    while (plan_pauses(run.plan)) {
        TRY(execute_stage(&run, carried));
        TRY(interruption_check(carried->request.interruption));
        TRY(prepare(&run, carried));
    }
    run.results = results;
    run.spare = spare;
    return execute_anywhere(&run);
}

/* Into `results`; or, if that is NULL, into the request's outputs. */
static clave_status run_request(clave_context *context, const Request *request, const Array *spare,
                                Array *const *results)
{
    const Interruption *outer = context->interruption;
    if (outer && outer->is_asking)
        return FAIL(CLAVE_ERROR_INTERRUPTED, "a signal handler cannot evaluate in a context whose "
                                             "evaluation it has interrupted; use another context");
    context->interruption = context->is_worker ? NULL : request->interruption;
    Carried carried;
    clave_status status = carried_open(&carried, context, request);
    if (status == CLAVE_OK)
        status = run_stages(&carried, spare, results);
    carried_release(&carried);
    context->interruption = outer;
    return status;
}

clave_status run_to_new(clave_context *context, const Request *request, const Array *spare,
                        Array *const *results)
{
    TRY(run_request(context, request, spare, results));
    return lineage_pass_on(request, results);
}

/* ---- Outputs that overlap inputs ------------------------------------------------------------- */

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

/* ---- Whole, or in pieces --------------------------------------------------------------------- */

static clave_status execute_whole(Run *run, bool needs_drafts)
{
    return run->results   ? whole_to_new(run)
           : needs_drafts ? run_by_way_of_drafts(run->context, run->request)
                          : whole_to_outputs(run);
}

static void drop_results(const Run *run)
{
    for (size_t i = 0; run->results && i < run->plan->output_count; i++)
        array_release(run->queue, run->results[i]);
}

/* Pieces that were only a hope of speed give way to a whole run. */
static clave_status execute_pieces(Run *run, const Placement *placement, bool needs_drafts)
{
    for (size_t i = 0; run->results && !run->request->cluster && i < run->plan->output_count; i++)
        TRY(spill_check((uint64_t)plan_buffer_bytes(run->plan->buffers.items[i])));
    clave_status status = spread_stage(placement, run->results);
    if (placement_needs_pieces(placement) ||
        (status != CLAVE_ERROR_MEMORY && status != CLAVE_ERROR_FORMULA))
        return status;
    placement_note(placement, INFINITY);
    drop_results(run);
    return execute_whole(run, needs_drafts);
}

/* If home fails, the others redo its work, unless that may have overwritten an input. */
static clave_status execute_timed(Run *run, const Placement *placement, bool needs_drafts)
{
    const clave_statistics *statistics = &run->queue->statistics;
    TRY(queue_finish(run->queue));
    double start = system_seconds() - statistics->build_seconds;
    bool is_whole = !placement_has_pieces(placement);
    bool can_be_redone = is_whole && !(!run->results && spread_writes_in_place(run->request));
    clave_status status =
        is_whole ? execute_whole(run, needs_drafts) : execute_pieces(run, placement, needs_drafts);
    if (status == CLAVE_OK)
        status = queue_finish(run->queue);
    if (status == CLAVE_OK)
        placement_note(placement, system_seconds() - statistics->build_seconds - start);
    if (status != CLAVE_ERROR_DEVICE || !can_be_redone)
        return status;
    run->queue->driver->clFinish(run->queue->commands);
    if (!crew_dismiss(&run->context->crew, run->queue, HOME))
        return status;
    drop_results(run);
    return execute_anywhere(run);
}

static clave_status execute_anywhere(Run *run)
{
    bool needs_drafts = !run->results && whole_would_overwrite_input(run);
    if (!can_spread(run))
        return execute_whole(run, needs_drafts);
    bool makes_results = run->results || needs_drafts;
    Placement placement = {run->context, run->request, run->executable,
                           whole_bytes_if_too_many(run, makes_results)};
    if (placement.whole_bytes && !run->queue->is_lost) {
        TRY(carried_make_room(run->carried));
        placement.whole_bytes = whole_bytes_if_too_many(run, makes_results);
    }
    placement_choose(&placement);
    return placement.trial                    ? execute_timed(run, &placement, needs_drafts)
           : placement_has_pieces(&placement) ? execute_pieces(run, &placement, needs_drafts)
                                              : execute_whole(run, needs_drafts);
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
    TRY(run_request(context, request, NULL, NULL));
    return lineage_pass_on(request, NULL);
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
    Array from = array_as_device_sees(&context->queue, source);
    Array to = array_as_device_sees(&context->queue, destination);
    const Layout *output = &to.layout;
    Input input = {"source", INPUT_ARRAY, .layout = &from.layout};
    return run_to_outputs(context, &(Request){"source", &input, 1, .result_count = 1, &output});
}

clave_status run_fill_with_zeros(clave_context *context, const Array *array)
{
    Array seen = array_as_device_sees(&context->queue, array);
    const Layout *output = &seen.layout;
    return run_to_outputs(context, &(Request){"false", .result_count = 1, &output});
}
