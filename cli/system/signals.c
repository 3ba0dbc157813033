#include "signals.h"

#include "../print/messages.h"
#include "host.h"
#include "worker.h"

#include <clave/unstable/file_safety.h>
#include <signal.h>
#include <stdlib.h>

static const int stopping_signals[] = {
    SIGINT,
    SIGTERM,
#ifdef SIGHUP
    SIGHUP,
#endif
};

static void (*_Atomic before_stopping)(void);
static _Atomic bool is_asked_to_stop;

void signals_turn_into_write_errors(void)
{
#ifdef SIGPIPE
    signal(SIGPIPE, SIG_IGN);
#endif
#ifdef SIGXFSZ
    signal(SIGXFSZ, SIG_IGN);
#endif
}

static void tidy(void)
{
    void (*clean_up)(void) = before_stopping;
    if (clean_up)
        clean_up();
}

/* Dying of the signal itself tells a shell to stop its script too. */
static void stop(int number)
{
    tidy();
    signal(number, SIG_DFL);
    raise(number);
}

/* A signal that the parent ignores, as nohup does, stays ignored. */
static void handle_stopping(void (*handler)(int))
{
    for (size_t i = 0; i < COUNT_OF(stopping_signals); i++)
        if (signal(stopping_signals[i], handler) == SIG_IGN)
            signal(stopping_signals[i], SIG_IGN);
}

void signals_before_stopping(void (*clean_up)(void))
{
    before_stopping = clean_up;
    if (clean_up)
        handle_stopping(stop);
}

static void note_request(int number)
{
    is_asked_to_stop = true;
    signal(number, SIG_DFL);
}

void signals_ask_to_stop(void)
{
    handle_stopping(note_request);
}

bool signals_have_asked_to_stop(void)
{
    return is_asked_to_stop;
}

static void stop_if_input_is_lost(const void *unreadable)
{
    clave_status status = clave_inputs_check(unreadable);
    tidy();
    if (status == CLAVE_OK)
        return;
    /* Not tell(), since no other rank may know of this. */
    if (worker_task())
        worker_conclude(status);
    else
        print_plain(stderr, "clave: %s\n", clave_last_error());
    _Exit(EXIT_FAILURE);
}

void signals_claim_lost_inputs(void)
{
    host_handle_lost_pages(stop_if_input_is_lost);
}

/* Windows removes drafts by itself, and a handler would hide what the crash was. */
void signals_claim_crashes(void)
{
#ifndef _WIN32
    /* Not SIGFPE: PoCL handles that, since OpenCL lets a kernel divide by zero. */
    static const int crashing_signals[] = {SIGSEGV, SIGILL, SIGABRT};
    for (size_t i = 0; i < COUNT_OF(crashing_signals); i++)
        signal(crashing_signals[i], stop);
#endif
    signals_claim_lost_inputs();
}

void signals_ignore_stopping(void)
{
    for (size_t i = 0; i < COUNT_OF(stopping_signals); i++)
        signal(stopping_signals[i], SIG_IGN);
}
