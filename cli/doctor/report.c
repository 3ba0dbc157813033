#include "report.h"

#include "../system/host.h"
#include "../system/signals.h"
#include "core/system.h"
#include "probes.h"

#include <clave/unstable/conformance.h>
#include <clave/unstable/core.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A task is this, which asks for the devices, or "DEVICE FIRST_CASE". */
#define LIST "list"

/* The first character of each message. The last three are about the next case. */
enum {
    SAYS_DEVICE = 'd',
    SAYS_FACT = 'f',
    SAYS_PASSED = 'p',
    SAYS_SKIPPED = 's',
    SAYS_FAILED = 'x'
};

/* ---- In the worker --------------------------------------------------------------------------- */

static clave_status list_devices(const char *request)
{
    size_t indices[MAX_DEVICES], count;
    TRY(clave_device_choose(request ? request : "all", MAX_DEVICES, indices, &count));
    if (!request || !count)
        worker_say("%chost", SAYS_DEVICE);
    for (size_t i = 0; i < count; i++)
        worker_say("%c%zu", SAYS_DEVICE, indices[i]);
    return CLAVE_OK;
}

static void describe_device(const char *word)
{
    if (strcmp(word, "host") == 0) {
        worker_say("%c## %s\n\n- %" PRIu32 " cores", SAYS_FACT, clave_host()->name,
                   clave_host()->compute_units);
        return;
    }
    const clave_device_info *device = clave_device_at(strtoul(word, NULL, 10));
    worker_say("%c## Device %s: %s\n\n- %s by %s, %s\n- driver %s, on %s, %s", SAYS_FACT, word,
               device->name, device->kind, device->vendor, device->version, device->driver_version,
               device->platform->name, device->platform->version);
    worker_say("%c- %" PRIu32 " compute units, groups of up to %" PRIu64 ", %" PRIu64
               " KiB of local memory, %s",
               SAYS_FACT, device->compute_units, device->largest_group,
               device->local_memory_bytes >> 10, device->has_double ? "double" : "no double");
}

static clave_status run_cases(const char *word, size_t first)
{
    clave_conformance *conformance;
    clave_status status = clave_conformance_create(word, &conformance);
    if (first == 0 && (status == CLAVE_OK || clave_device_at(strtoul(word, NULL, 10))))
        describe_device(word);
    TRY(status);
    for (size_t i = first; clave_conformance_case(i); i++) {
        status = clave_conformance_run(conformance, i);
        worker_say("%c%s",
                   status == CLAVE_OK           ? SAYS_PASSED
                   : status == CLAVE_ERROR_FILE ? SAYS_SKIPPED
                                                : SAYS_FAILED,
                   status == CLAVE_OK ? "" : clave_last_error());
    }
    clave_conformance_release(conformance);
    return CLAVE_OK;
}

clave_status report_serve(const char *request, const char *task)
{
    signals_claim_crashes();
    if (strcmp(task, LIST) == 0)
        return list_devices(request);
    char word[WORD_CAPACITY];
    const char *first = worker_split_task(task, word);
    return run_cases(word, strtoul(first, NULL, 10));
}

/* ---- In the parent --------------------------------------------------------------------------- */

typedef struct Progress {
    size_t next, failed, skipped;
} Progress;

static void print_outcome(Progress *progress, char outcome, const char *reason)
{
    const clave_named_formula *work = clave_conformance_case(progress->next++);
    progress->failed += outcome == SAYS_FAILED;
    progress->skipped += outcome == SAYS_SKIPPED;
    if (outcome == SAYS_SKIPPED)
        print_plain(stdout, "- skipped %s: %s\n", work->name, reason);
    else if (outcome == SAYS_FAILED)
        print_plain(stdout, "- FAILED %s: `%s`\n\n```\n%s\n```\n\n", work->name, work->text,
                    reason);
    fflush(stdout);
}

/* Until the cases end, or one of them ends the worker. */
static clave_status follow_worker(const char *word, double seconds, Progress *progress)
{
    char task[2 * WORD_CAPACITY];
    snprintf(task, sizeof task, "%.*s %zu", WORD_CAPACITY, word, progress->next);
    Worker worker;
    TRY(worker_start(&worker, task));
    worker_limit(&worker, seconds);
    for (const char *message; (message = worker_listen(&worker)); worker_limit(&worker, seconds)) {
        if (*message == SAYS_FACT)
            print_plain(stdout, "%s\n", message + 1);
        else
            print_outcome(progress, *message, message + 1);
    }
    clave_status status = worker_finish(&worker);
    if (worker.ending == ENDING_CONCLUDED || !clave_conformance_case(progress->next))
        return status;
    error_format("the process %s", clave_last_error());
    print_outcome(progress, SAYS_FAILED, clave_last_error());
    return CLAVE_OK;
}

static bool report_device(const char *word, double seconds)
{
    Progress progress = {0};
    double start = system_seconds();
    putchar('\n');
    clave_status status = CLAVE_OK;
    while (status == CLAVE_OK && clave_conformance_case(progress.next))
        status = follow_worker(word, seconds, &progress);
    if (status != CLAVE_OK)
        print_plain(stdout, "- FAILED: %s\n", clave_last_error());
    printf("- passed %zu of %zu cases, in %.0f s\n",
           progress.next - progress.failed - progress.skipped, progress.next,
           system_seconds() - start);
    return status == CLAVE_OK && progress.failed == 0;
}

static void print_heading(void)
{
#if defined(_WIN32)
    const char *system = "Windows";
#elif defined(__APPLE__)
    const char *system = "macOS";
#else
    const char *system = "Linux";
#endif
    static const char *const variables[] = {"CLAVE_TUNING", "CLAVE_DRIVER", "CLAVE_VECTOR_BYTES"};
    printf("# Clave %s on %s, %zu bits\n", clave_version(), system, 8 * sizeof(void *));
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
        const char *value = host_variable(variables[i]);
        if (value && *value)
            print_plain(stdout, "\n`%s=%s`\n", variables[i], value);
    }
}

clave_status report_conformance(double seconds)
{
    char words[MAX_DEVICES + 1][WORD_CAPACITY];
    size_t count = 0, failed = 0;
    Worker worker;
    TRY(worker_start(&worker, LIST));
    worker_limit(&worker, seconds);
    for (const char *message; (message = worker_listen(&worker)) && count <= MAX_DEVICES;)
        snprintf(words[count++], WORD_CAPACITY, "%s", message + 1);
    clave_status status = worker_finish(&worker);
    if (worker.ending != ENDING_CONCLUDED)
        error_format("loading the drivers %s; 'clave doctor' says which", clave_last_error());
    TRY(status);
    print_heading();
    for (size_t i = 0; i < count; i++)
        failed += !report_device(words[i], seconds);
    fflush(stdout);
    return failed ? FAIL(CLAVE_ERROR_DEVICE, "devices that failed: %zu of %zu", failed, count)
                  : CLAVE_OK;
}
