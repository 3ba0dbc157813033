#include "runtime/pace.h"

#include "backend/event.h"
#include "backend/halt.h"
#include "runtime/kernel_load.h"

#include <math.h>

/* Guesses can be out a hundred times. */
static const double STRETCH_SECONDS = 0.005;
/* Of an operation that has to wait for the one before. */
static const double CHAINED_SECONDS = 1e-9;

/* However few its elements, a loop takes its rounds one after another. */
double pace_guess_seconds(const Run *run)
{
    const Effort *effort = &run->plan->effort;
    KernelLoad load = kernel_load_of(run->plan);
    double seconds = kernel_load_seconds(&load, run->executor->device);
    for (size_t i = 0; i < effort->loops.count; i++) {
        Effort of_one = {.loops = {&(LoopEffort){effort->loops.items[i].loop, 1}, 1}};
        seconds = fmax(seconds, CHAINED_SECONDS * effort_operations(&of_one));
    }
    return seconds;
}

static clave_status await_mark(const Run *run, Event *mark)
{
    for (double start = system_seconds(); !event_is_done(run->executor, mark);)
        TRY(interruption_doze(run->request->interruption, start));
    return event_wait(run->executor, mark);
}

/* Waits for the stretch before this one, which leaves the device plenty to get on with. */
static clave_status end_stretch(const Run *run)
{
    Evaluation *evaluation = run->evaluation;
    Event *before = evaluation->mark;
    evaluation->mark = NULL;
    evaluation->unmarked_seconds = 0;
    clave_status status = event_mark(run->executor, &evaluation->mark);
    if (status == CLAVE_OK)
        status = executor_flush(run->executor);
    if (status == CLAVE_OK && before)
        status = await_mark(run, before);
    event_release(run->executor, before);
    return status;
}

static clave_status await_loops(const Run *run)
{
    clave_status status = end_stretch(run);
    if (status == CLAVE_OK)
        status = await_mark(run, run->evaluation->mark);
    if (status == CLAVE_ERROR_INTERRUPTED)
        TRY(halt_run(run->executor, run->halt_token));
    return status;
}

clave_status pace_run(const Run *run)
{
    const Plan *plan = run->plan;
    bool can_halt = run->request->interruption && plan->halt;
    bool is_watched = run->request->interruption || run->context->progress;
    if (!can_halt && !(is_watched && plan_pauses(plan)))
        return CLAVE_OK;
    double seconds = pace_guess_seconds(run);
    if (can_halt && seconds >= STRETCH_SECONDS)
        return await_loops(run);
    run->evaluation->unmarked_seconds += seconds;
    return plan_pauses(plan) && run->evaluation->unmarked_seconds >= STRETCH_SECONDS
               ? end_stretch(run)
               : CLAVE_OK;
}

static void keep_watch(void *state, double start)
{
    const Run *run = state;
    Executor *host = run->executor->device->is_host ? run->executor : &run->context->host.executor;
    if (interruption_doze(run->request->interruption, start) != CLAVE_OK && host->halt)
        halt_run(host, run->halt_token);
}

clave_status pace_launch(Run *run, Executor *executor, size_t number)
{
    const Launch *step = run->plan->launches.items[number];
    bool is_watched = executor->device->is_host && run->plan->halt && run->request->interruption &&
                      pace_guess_seconds(run) >= STRETCH_SECONDS;
    executor->keep_watch = is_watched ? keep_watch : NULL;
    executor->watcher = run;
    clave_status status = kernel_launch(executor, run->executable->kernels[number],
                                        (size_t)step->groups, (size_t)step->group_size);
    executor->keep_watch = NULL;
    return status == CLAVE_OK && is_watched ? interruption_check(run->request->interruption)
                                            : status;
}
