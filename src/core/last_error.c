/* Linked into the core library alone, so that all of Clave's libraries share one message. */
#include <clave/unstable/core.h>
#include <stdio.h>

/* A fixed size, so that running out of memory can be reported too. */
static _Thread_local char last_error[4096];

void clave_error_set(const char *message)
{
    if (message != last_error)
        snprintf(last_error, sizeof last_error, "%s", message);
}

const char *clave_last_error(void)
{
    return last_error;
}
