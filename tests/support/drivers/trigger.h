/* Says which of a series of calls fail. A test sets that through the functions here or, for a whole
 * process, with $FAULT_AT. That one call fails, and leaves its name in the file $FAULT_REPORT. */
#ifndef TESTS_TRIGGER_H
#define TESTS_TRIGGER_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static atomic_long calls, held;
static long first_fault, fault_count;
static const char *_Atomic failed_call;

/* From now on, `count` calls fail after `after` have worked. */
void faults_arm(long after, long count)
{
    first_fault = after;
    fault_count = count;
    calls = 0;
    failed_call = NULL;
}

/* NULL if none has failed since. */
const char *faults_failed_call(void)
{
    return failed_call;
}

/* What has been taken and not given back. */
long faults_held(void)
{
    return held;
}

static bool must_fail(const char *name)
{
    long place = calls++ - first_fault;
    if (place != 0 || fault_count == 0)
        return place > 0 && place < fault_count;
    failed_call = name;
    FILE *report = getenv("FAULT_REPORT") ? fopen(getenv("FAULT_REPORT"), "we") : NULL;
    if (report) {
        fputs(name, report);
        fclose(report);
    }
    return true;
}

__attribute__((constructor)) static void arm_from_environment(void)
{
    const char *after = getenv("FAULT_AT");
    if (after)
        faults_arm(strtol(after, NULL, 10), 1);
}

#endif
