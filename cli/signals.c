#include "signals.h"

#include "messages.h"

#include <signal.h>

static const int stopping_signals[] = {
    SIGINT,
    SIGTERM,
#ifdef SIGHUP
    SIGHUP,
#endif
};

static void (*_Atomic before_stopping)(void);

void signals_turn_into_write_errors(void)
{
#ifdef SIGPIPE
    signal(SIGPIPE, SIG_IGN);
#endif
#ifdef SIGXFSZ
    signal(SIGXFSZ, SIG_IGN);
#endif
}

/* Dying of the signal itself tells a shell to stop its script too. */
static void stop(int number)
{
    void (*clean_up)(void) = before_stopping;
    if (clean_up)
        clean_up();
    signal(number, SIG_DFL);
    raise(number);
}

void signals_before_stopping(void (*clean_up)(void))
{
    before_stopping = clean_up;
    /* A signal that the parent ignores, as nohup does, stays ignored. */
    for (size_t i = 0; clean_up && i < COUNT_OF(stopping_signals); i++)
        if (signal(stopping_signals[i], stop) == SIG_IGN)
            signal(stopping_signals[i], SIG_IGN);
}

void signals_claim_crashes(void)
{
    /* Not SIGFPE: PoCL handles that, since OpenCL lets a kernel divide by zero. */
    static const int crashing_signals[] = {
        SIGSEGV,
        SIGILL,
        SIGABRT,
#ifdef SIGBUS
        SIGBUS,
#endif
    };
    for (size_t i = 0; i < COUNT_OF(crashing_signals); i++)
        signal(crashing_signals[i], stop);
}

void signals_ignore_stopping(void)
{
    for (size_t i = 0; i < COUNT_OF(stopping_signals); i++)
        signal(stopping_signals[i], SIG_IGN);
}
