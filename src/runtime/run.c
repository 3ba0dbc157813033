#include "runtime/run.h"

#include "runtime/double_bits.h"
#include "runtime/lineage.h"
#include "runtime/random_key.h"
#include "runtime/whole.h"

#include <stdlib.h>

/* ---- Stages ---------------------------------------------------------------------------------- */

static bool can_spread(const Run *run)
{
    return run->context->distributor && !run->request->catalogue;
}

static clave_status execute_anywhere(Run *run)
{
    return can_spread(run) ? run->context->distributor->execute(run)
                           : run_whole(run, run_needs_drafts(run));
}

static clave_status prepare(Run *run, Carried *carried)
{
    clave_context *context = carried->context;
    *run = (Run){context, &context->queue, &carried->request, .carried = carried};
    clave_context *planner = context;
    if (context->queue.is_lost && can_spread(run))
        TRY(context->distributor->find_planner(context, &planner));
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
    context->interruption = context->distributor ? request->interruption : NULL;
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

bool run_needs_drafts(const Run *run)
{
    return !run->results && whole_would_overwrite_input(run);
}

clave_status run_whole(Run *run, bool needs_drafts)
{
    return run->results   ? whole_to_new(run)
           : needs_drafts ? run_by_way_of_drafts(run->context, run->request)
                          : whole_to_outputs(run);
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
