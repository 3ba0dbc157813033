/* Failing: set the calling thread's message and return a status in one expression. */
#ifndef CLAVE_CORE_ERROR_H
#define CLAVE_CORE_ERROR_H

#include <clave/clave.h>

#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(index) __attribute__((format(gnu_printf, index, (index) + 1)))
#elif defined(__GNUC__)
#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))
#else
#define PRINTF_LIKE(index)
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Leaves the calling function if `call` fails. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        clave_status tried_status = (call);                                                        \
        if (tried_status != CLAVE_OK)                                                              \
            return tried_status;                                                                   \
    } while (0)

/* The arguments may include clave_last_error(), to add to a message. */
void error_format(const char *format, ...) PRINTF_LIKE(1);

/* A macro, so that static analysis sees which status comes back. */
#define FAIL(status, ...) (error_format(__VA_ARGS__), (clave_status)(status))

#define FAIL_NO_MEMORY() FAIL(CLAVE_ERROR_MEMORY, "out of host memory")

/* Leaves a public call if one of its arguments is NULL. */
#define REQUIRE(argument)                                                                          \
    do {                                                                                           \
        if (!(argument))                                                                           \
            return FAIL(CLAVE_ERROR_ARGUMENT, "%s: %s is NULL", __func__, #argument);              \
    } while (0)

#endif
