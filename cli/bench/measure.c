#include "measure.h"

#include "../system/worker.h"
#include "core/system.h"
#include "trial.h"

#include <clave/unstable/core.h>
#include <stdio.h>
#include <stdlib.h>

/* The messages: "dINDEX NAME" for each device, then "tWORK SERIES SIZE SECONDS" for each trial. */
enum { SAYS_DEVICE = 'd', SAYS_TIME = 't' };

/* The shares of the time after which the worker aims to end, and that one trial may have. */
static const double planned_share = 0.85, largest_trial_share = 0.15;

/* A trial may take this many times as long as it did at the size before. */
static const double growth = 5;

/* ---- In the worker --------------------------------------------------------------------------- */

typedef struct Session {
    clave_context *contexts[MAX_DEVICES];
    size_t device_count;
    Bench bench;
    double deadline, largest_trial;
    size_t size_counts[WORK_COUNT][MAX_SERIES];
    double costs[WORK_COUNT][MAX_SERIES]; /* of the last trial, less building */
    char failures[MESSAGE_CAPACITY];
    size_t failures_length;
} Session;

static void note_failure(Session *session, const char *device, const char *action)
{
    size_t room = sizeof session->failures - session->failures_length;
    size_t length = (size_t)snprintf(session->failures + session->failures_length, room,
                                     "\n  %s, %s: %s", device, action, clave_last_error());
    session->failures_length += length < room ? length : room - 1;
}

static void open_device(Session *session, const char *request, const char *name)
{
    if (clave_context_create(request, &session->contexts[session->device_count]) != CLAVE_OK) {
        note_failure(session, name, "starting");
        return;
    }
    session->device_count++;
    worker_say("%c%s %s", SAYS_DEVICE, request, name);
}

static clave_status open_devices(Session *session, const char *request)
{
    size_t indices[MAX_DEVICES], count;
    TRY(clave_device_choose(request, MAX_DEVICES, indices, &count));
    for (size_t i = 0; i < count; i++) {
        char index[24];
        snprintf(index, sizeof index, "%zu", indices[i]);
        open_device(session, index, clave_device_at(indices[i])->name);
    }
    if (count == 0)
        open_device(session, "host", clave_host()->name);
    return CLAVE_OK;
}

static bool is_due(const Session *session, size_t work, size_t series, size_t size)
{
    double cost = growth * session->costs[work][series];
    return session->size_counts[work][series] == size && cost < session->largest_trial &&
           system_seconds() + cost < session->deadline;
}

/* A clock that stands still while the context builds programs. */
static double seconds_working(clave_context *context)
{
    clave_statistics statistics = {0};
    if (context)
        clave_context_statistics(context, &statistics);
    return system_seconds() - statistics.build_seconds;
}

static void run_trial(Session *session, size_t work, size_t series, clave_context *context,
                      bool has_transfers)
{
    double start = seconds_working(context), seconds = 0;
    clave_status status = CLAVE_OK;
    if (context)
        status = trial_on_device(&session->bench, &works[work], context, has_transfers, &seconds);
    else
        seconds = trial_on_host(&session->bench, &works[work]);
    /* Some drivers finish a build at the first launch, so slow trials with quick runs are no omen.
     */
    double cost = seconds_working(context) - start;
    session->costs[work][series] = cost < 10 * seconds ? cost : 10 * seconds;
    if (status == CLAVE_OK)
        worker_say("%c%zu %zu %zu %a", SAYS_TIME, work, series,
                   session->size_counts[work][series]++, seconds);
    else if (status != CLAVE_ERROR_MEMORY)
        note_failure(session, clave_context_device_name(context), works[work].formula);
}

static void measure_work(Session *session, size_t work, size_t size)
{
    bool has_rival = false;
    for (size_t series = 1; series < device_series(session->device_count, false); series++)
        has_rival |= is_due(session, work, series, size);
    if (!has_rival || !is_due(session, work, HOST_SERIES, size))
        return;
    fprintf(stderr, " %s", works[work].name);
    run_trial(session, work, HOST_SERIES, NULL, false);
    for (size_t device = 0; device < session->device_count; device++)
        for (int has_transfers = 0; has_transfers <= 1; has_transfers++) {
            size_t series = device_series(device, has_transfers);
            if (is_due(session, work, series, size))
                run_trial(session, work, series, session->contexts[device], has_transfers);
        }
}

static clave_status measure_size(Session *session, size_t size)
{
    clave_status status = bench_fill(&session->bench, length_at(size));
    if (status == CLAVE_OK) {
        fprintf(stderr, "clave: size %zu of %d, %s elements:", size + 1, SIZE_COUNT,
                length_label((double)length_at(size)).text);
        for (size_t work = 0; work < WORK_COUNT; work++)
            measure_work(session, work, size);
        fputc('\n', stderr);
    }
    bench_release(&session->bench);
    return status;
}

/* Size by size, so that a lack of time costs every work its largest sizes and no work them all. */
static clave_status measure_sizes(Session *session)
{
    for (size_t size = 0; size < SIZE_COUNT; size++)
        if (session->device_count && system_seconds() < session->deadline)
            TRY(measure_size(session, size));
    if (session->failures_length)
        return FAIL(CLAVE_ERROR_DEVICE, "some trials failed:%s", session->failures);
    return CLAVE_OK;
}

clave_status measure_serve(const char *devices, double seconds)
{
    static Session session;
    session.deadline = system_seconds() + planned_share * seconds;
    session.largest_trial = largest_trial_share * seconds;
    clave_status status = open_devices(&session, devices);
    if (status == CLAVE_OK)
        status = measure_sizes(&session);
    for (size_t i = 0; i < session.device_count; i++)
        clave_context_release(session.contexts[i]);
    return status;
}

/* ---- In the parent --------------------------------------------------------------------------- */

static void take_message(Timings *timings, const char *message)
{
    char *rest;
    size_t first = strtoul(message + 1, &rest, 10);
    if (*message == SAYS_DEVICE) {
        TimedDevice *device = &timings->devices[timings->device_count++];
        device->index = first;
        snprintf(device->name, sizeof device->name, "%s", rest + 1);
        return;
    }
    size_t series = strtoul(rest, &rest, 10), size = strtoul(rest, &rest, 10);
    timings->seconds[first][series][size] = strtod(rest, NULL);
}

clave_status measure(Timings *timings, double seconds)
{
    Worker worker;
    TRY(worker_start(&worker, "bench"));
    worker_limit(&worker, seconds);
    for (const char *message; (message = worker_listen(&worker));)
        take_message(timings, message);
    clave_status status = worker_finish(&worker);
    if (worker.ending == ENDING_CONCLUDED)
        return status;
    fputc('\n', stderr);
    if (worker.ending == ENDING_CRASHED || timings->device_count == 0)
        return FAIL(status, "the driver %s; 'clave doctor' may say why", clave_last_error());
    if (timings_size_count(timings, 0, device_series(0, false)) == 0)
        return FAIL(status, "the time ran out before the device gave a result; raise --timeout, or "
                            "try 'clave doctor'");
    tell("the time ran out; what was built is cached, so another run may get further");
    return CLAVE_OK;
}
