#include "compiler/ir/interruption.h"

#include "core/error.h"
#include "core/system.h"

#include <math.h>

/* To answer, Python has to wait for its other threads. */
static const double SECONDS_BETWEEN_QUESTIONS = 0.05;
static const double LONGEST_SLEEP_SECONDS = 0.01, SLEEP_FOR_EACH_SECOND = 1.0 / 64;

static _Thread_local char this_thread;

void interruption_open(Interruption *interruption, clave_interrupt_check check, void *state)
{
    *interruption = (Interruption){check, state, &this_thread};
}

static void ask_if_due(Interruption *interruption)
{
    if (system_seconds() < interruption->next_time)
        return;
    if (interruption->next_time > 0) {
        interruption->is_asking = true;
        interruption->has_come = interruption->check(interruption->state) != 0;
        interruption->is_asking = false;
    }
    interruption->next_time = system_seconds() + SECONDS_BETWEEN_QUESTIONS;
}

clave_status interruption_check(Interruption *interruption)
{
    if (!interruption)
        return CLAVE_OK;
    if (interruption->thread == &this_thread && !interruption->has_come)
        ask_if_due(interruption);
    return interruption->has_come ? FAIL(CLAVE_ERROR_INTERRUPTED, "the evaluation was interrupted")
                                  : CLAVE_OK;
}

clave_status interruption_doze(Interruption *interruption, double start)
{
    system_sleep(fmin(LONGEST_SLEEP_SECONDS, SLEEP_FOR_EACH_SECOND * (system_seconds() - start)));
    return interruption_check(interruption);
}
