#include "runtime/run.h"

#include "runtime/choice.h"
#include "runtime/complex_pairs.h"
#include "runtime/double_bits.h"
#include "runtime/lineage.h"
#include "runtime/random_key.h"
#include "runtime/speculation.h"

#include <stdlib.h>

/* ---- Stages ---------------------------------------------------------------------------------- */

static bool can_spread(const Run *run)
{
    return run->engine->device_set;
}

static clave_status execute_anywhere(Run *run)
{
    return can_spread(run) ? run->context->distributor->execute(run)
                           : run_whole(run, run_needs_drafts(run));
}

static clave_status prepare(Run *run, Evaluation *evaluation)
{
    clave_context *context = evaluation->context;
    Executable *planned = NULL;
    TRY(choice_for_stage(evaluation, &planned));
    Engine *engine = evaluation->engine, *planner = engine;
    *run = (Run){context,           engine,
                 &engine->executor, &evaluation->request,
                 planned,           .evaluation = evaluation};
    if (engine->executor.is_lost && can_spread(run))
        TRY(context->distributor->find_planner(engine, &planner));
    if (!planned)
        TRY(plan_cache_find(&planner->plans, &planner->executor, run->request, &run->executable));
    if (!context->is_named || evaluation->request.engine)
        TRY(evaluation_bring_arrays(evaluation));
    run->plan = &run->executable->plan;
    if (run->plan->graph.random_streams && !run->request->random_key.is_settled) {
        random_key_take(&evaluation->request);
        executable_renew_numbers(run->executable, run->request);
    }
    return CLAVE_OK;
}

clave_status run_take_single_rounds(Run *run)
{
    Array *const *results = run->results;
    run->evaluation->request.takes_single_rounds = true;
    TRY(prepare(run, run->evaluation));
    run->results = results;
    return CLAVE_OK;
}

static void report_progress(const Run *run)
{
    const clave_context *context = run->context;
    const Graph *graph = &run->plan->graph;
    if (context->progress && graph->rounds_done)
        context->progress(context->progress_state, graph->rounds_done->number.magnitude,
                          graph->round_count ? (uint64_t)graph->round_count->number.real : 0);
}

static clave_status execute_stage(Run *run, Speculation *speculation)
{
    Evaluation *evaluation = run->evaluation;
    Array **results;
    TRY(evaluation_begin_stage(evaluation, run->plan->output_count, &results));
    run->results = results;
    TRY(execute_anywhere(run));
    const Pause *pause = &run->plan->graph.pause;
    TRY(evaluation_end_stage(evaluation, pause));
    report_progress(run);
    return pause->guess ? speculation_end_round(speculation, run) : CLAVE_OK;
}

clave_status run_stage(Evaluation *evaluation, bool *is_last)
{
    Run run;
    TRY(prepare(&run, evaluation));
    *is_last = !plan_pauses(run.plan);
    Speculation speculation = {0};
    clave_status status = *is_last ? CLAVE_OK : execute_stage(&run, &speculation);
    speculation_release(&speculation, evaluation);
    return status;
}

/* A plan that rests on a guess is used only if it is that of the round before. */
static clave_status prepare_next(Run *run, Evaluation *evaluation, Speculation *speculation)
{
    clave_status status = prepare(run, evaluation);
    if (status == CLAVE_OK && run->executable == speculation->executable)
        return CLAVE_OK;
    bool has_guessed = speculation->unread != NULL;
    TRY(speculation_settle(speculation, evaluation));
    return has_guessed ? prepare(run, evaluation) : status;
}

/* Leaves the run prepared for the last stage. */
static clave_status run_pausing_stages(Run *run, Evaluation *evaluation, Speculation *speculation)
{
    TRY(prepare(run, evaluation));
    while (plan_pauses(run->plan)) {
        TRY(execute_stage(run, speculation));
        TRY(interruption_check(evaluation->request.interruption));
        TRY(prepare_next(run, evaluation, speculation));
    }
    return CLAVE_OK;
}

static clave_status run_stages(Evaluation *evaluation, Array *const *results)
{
    Run run;
    Speculation speculation = {0};
    clave_status status = run_pausing_stages(&run, evaluation, &speculation);
    speculation_release(&speculation, evaluation);
    TRY(status);
    run.results = results;
    TRY(execute_anywhere(&run));
    for (size_t i = 0; results && i < run.plan->output_count; i++) {
        if (run.plan->gives_pairs[i])
            array_join_pairs(results[i]);
    }
    return CLAVE_OK;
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
    Evaluation evaluation;
    clave_status status = evaluation_open(&evaluation, context, request);
    evaluation.spare = spare;
    if (status == CLAVE_OK)
        status = run_stages(&evaluation, results);
    evaluation_release(&evaluation);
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

static clave_status copy_on(clave_context *context, Engine *engine, const Array *source,
                            const Array *destination)
{
    Array from = array_as_bits(source);
    Array to = array_as_bits(destination);
    const Layout *output = &to.layout;
    Input input = {"source", INPUT_ARRAY, .layout = &from.layout};
    return run_to_outputs(
        context, &(Request){"source", &input, 1, .result_count = 1, &output, .engine = engine});
}

static clave_status run_by_way_of(const Run *run, Array *drafts, const Layout **layouts)
{
    clave_context *context = run->context;
    const Request *request = run->request;
    for (size_t i = 0; i < request->result_count; i++) {
        const Layout *output = request->outputs[i];
        TRY(array_allocate(run->executor, output->type, &output->shape, &drafts[i]));
        layouts[i] = &drafts[i].layout;
    }
    Request to_drafts = *request;
    to_drafts.outputs = layouts;
    TRY(run_to_outputs(context, &to_drafts));
    /* The first comes last, since a tape's others are new arrays, and a failure then spares it. */
    for (size_t i = request->result_count; i--;)
        TRY(copy_on(context, request->engine, &drafts[i], array_of(request->outputs[i])));
    return CLAVE_OK;
}

static clave_status run_by_way_of_drafts(const Run *run)
{
    const Request *request = run->request;
    Array *drafts = calloc(request->result_count, sizeof *drafts);
    const Layout **layouts = calloc(request->result_count, sizeof *layouts);
    clave_status status =
        drafts && layouts ? run_by_way_of(run, drafts, layouts) : FAIL_NO_MEMORY();
    for (size_t i = 0; drafts && i < request->result_count; i++)
        array_release(&drafts[i]);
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
           : needs_drafts ? run_by_way_of_drafts(run)
                          : whole_to_outputs(run);
}

static clave_status check_output(const Layout *output)
{
    const char *held = storage_other_than_numbers(array_of(output)->storage);
    if (held)
        return FAIL(CLAVE_ERROR_ARGUMENT, "an array of %s cannot be an output", held);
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
    return copy_on(context, NULL, source, destination);
}

clave_status run_fill_with_zeros(clave_context *context, const Array *array)
{
    Array seen = array_as_bits(array);
    const Layout *output = &seen.layout;
    return run_to_outputs(context, &(Request){"false", .result_count = 1, &output});
}
