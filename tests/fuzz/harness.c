#include "harness.h"

#include <errno.h>

enum { LARGEST_REQUEST = 64 << 20 };

static _Thread_local size_t countdown;
static _Thread_local bool is_scarce, has_refused;

clave_context *open_host(const char *tuning)
{
    clave_context *context;
    ENSURE(setenv("CLAVE_TUNING", tuning, 1) == 0);
    SUCCEED(clave_context_create("host", &context));
    return context;
}

void scarcity_plan(size_t request)
{
    countdown = request;
}

void scarcity_begin(void)
{
    is_scarce = true;
    has_refused = false;
}

bool scarcity_end(void)
{
    is_scarce = false;
    return has_refused;
}

static bool is_refused(double bytes)
{
    bool refuses = is_scarce && ((countdown && !--countdown) || bytes > LARGEST_REQUEST);
    has_refused |= refuses;
    return refuses;
}

/* The linker sends Clave's calls here, by these names. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
#define WRAP(Result, name, parameters, arguments, bytes, refusal)                                  \
    Result __real_##name parameters, __wrap_##name parameters;                                     \
    Result __wrap_##name parameters                                                                \
    {                                                                                              \
        return is_refused((double)(bytes)) ? (errno = ENOMEM, refusal) : __real_##name arguments;  \
    }
typedef void *Block;
WRAP(Block, malloc, (size_t size), (size), size, NULL)
WRAP(Block, calloc, (size_t count, size_t size), (count, size), (double)count *size, NULL)
WRAP(Block, realloc, (Block old, size_t size), (old, size), size, NULL)
WRAP(int, posix_memalign, (Block * out, size_t step, size_t size), (out, step, size), size, ENOMEM)
/* NOLINTEND(bugprone-reserved-identifier) */
