#include "probes.h"

#include "../system/host.h"
#include "../system/signals.h"

#include <clave/unstable/core.h>
#include <clave/unstable/drivers.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A task is "DEVICE LIBRARY", with this for the device in a survey. */
#define ALL_DEVICES "all"

/* The first character of each message in a survey. */
enum { SAYS_PROBLEM = 'p', SAYS_INSTALLED = 'i', SAYS_UNREGISTERED = 'u', SAYS_DEVICE = 'd' };

/* ---- In the worker --------------------------------------------------------------------------- */

static void describe_problem(const char *library)
{
    clave_driver_entry unregistered = {0};
    snprintf(unregistered.library, sizeof unregistered.library, "%s", library);
    worker_say("%c%s", SAYS_PROBLEM, clave_loading_problem());
    if (*library && clave_driver_problem(&unregistered))
        worker_say("%c", SAYS_INSTALLED);
}

static clave_status describe_devices(const char *library)
{
    if (clave_loading_problem())
        describe_problem(library);
    for (size_t i = 0; clave_device_at(i); i++) {
        const clave_device_info *device = clave_device_at(i);
        if (device->platform->is_unregistered)
            worker_say("%c", SAYS_UNREGISTERED);
        worker_say("%c%d%d%s", SAYS_DEVICE, strcmp(device->kind, "gpu") == 0,
                   device->may_have_watchdog != 0, device->name);
    }
    return CLAVE_OK;
}

/* It takes an upload, integers, floats, a reduction and a download. The length is prime, so that
 * no size of group divides it, and the floats are whole, so that every device must agree. */
static clave_status check_known_answer(clave_context *context)
{
    enum { LENGTH = 10007 };
    static int32_t input[LENGTH];
    static float output[LENGTH];
    int32_t total = 0;
    for (int32_t i = 0; i < LENGTH; i++)
        total += input[i] = i * 7919 % 1009;
    TRY(clave_eval_host(context, "f32(a * a) * 2 + f32(sum(a))", 1, (const char *[]){"a"},
                        (clave_type[]){CLAVE_I32}, (int64_t[]){LENGTH}, (const void *[]){input},
                        CLAVE_F32, LENGTH, output));
    for (int i = 0; i < LENGTH; i++) {
        int32_t expected = input[i] * input[i] * 2 + total;
        if (output[i] != (float)expected)
            return FAIL(CLAVE_ERROR_DATA, "a wrong answer: element %d is %.9g, not %d", i,
                        output[i], (int)expected);
    }
    return CLAVE_OK;
}

static clave_status test_device(const char *index)
{
    clave_context *context;
    TRY(clave_context_create(index, &context));
    /* A cached program would hide a broken compiler. */
    host_set_variable("CLAVE_CACHE_DIR", HOST_NULL_DEVICE);
    clave_status status = check_known_answer(context);
    clave_context_release(context);
    return status;
}

clave_status probe_serve(const char *task)
{
    char device[WORD_CAPACITY];
    const char *library = worker_split_task(task, device);
    if (*library)
        host_set_variable("CLAVE_DRIVER", library);
    signals_claim_crashes();
    return strcmp(device, ALL_DEVICES) == 0 ? describe_devices(library) : test_device(device);
}

/* ---- In the parent --------------------------------------------------------------------------- */

static clave_status start(Worker *worker, const char *device, const char *library, double seconds)
{
    char task[MESSAGE_CAPACITY];
    snprintf(task, sizeof task, "%s %s", device, library);
    TRY(worker_start(worker, task));
    worker_limit(worker, seconds);
    return CLAVE_OK;
}

static void take_message(DriverSurvey *survey, const char *message)
{
    if (*message == SAYS_PROBLEM)
        snprintf(survey->loading_problem, TEXT_CAPACITY, "%s", message + 1);
    survey->is_installed |= *message == SAYS_INSTALLED;
    survey->has_unregistered |= *message == SAYS_UNREGISTERED;
    if (*message == SAYS_DEVICE && survey->device_count < MAX_DEVICES) {
        SeenDevice *device = &survey->devices[survey->device_count++];
        device->is_gpu = message[1] == '1';
        device->may_have_watchdog = message[2] == '1';
        snprintf(device->name, TEXT_CAPACITY, "%s", message + 3);
    }
}

clave_status probe_survey(const char *library, double seconds, DriverSurvey *survey)
{
    memset(survey, 0, sizeof *survey);
    Worker worker;
    TRY(start(&worker, ALL_DEVICES, library, seconds));
    for (const char *message; (message = worker_listen(&worker));)
        take_message(survey, message);
    if (worker_finish(&worker) != CLAVE_OK)
        snprintf(survey->failure, TEXT_CAPACITY, "%s", clave_last_error());
    return CLAVE_OK;
}

clave_status probe_device(const char *library, const char *device, double seconds)
{
    Worker worker;
    TRY(start(&worker, device, library, seconds));
    clave_status status = worker_finish(&worker);
    if (status != CLAVE_OK)
        error_format(worker.ending == ENDING_CONCLUDED ? "failed the known-answer test: %s"
                                                       : "%s in the known-answer test",
                     clave_last_error());
    return status;
}
