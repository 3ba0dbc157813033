/* Failing, and telling the user things. Every failure travels up as a status, with its message in
 * clave_last_error(), and main prints it. */
#ifndef CLAVE_CLI_MESSAGES_H
#define CLAVE_CLI_MESSAGES_H

#include <clave/clave.h>
#include <stdio.h>

#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(index) __attribute__((format(gnu_printf, index, (index) + 1)))
#elif defined(__GNUC__)
#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))
#else
#define PRINTF_LIKE(index)
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum { MESSAGE_CAPACITY = 4096 };

/* Beside the library's statuses: the command line itself is wrong. */
enum { BAD_USAGE = -1 };

#define TRY(call)                                                                                  \
    do {                                                                                           \
        clave_status tried_status = (call);                                                        \
        if (tried_status != CLAVE_OK)                                                              \
            return tried_status;                                                                   \
    } while (0)

/* The arguments may include clave_last_error(), to add to a message. */
void set_error(const char *format, ...) PRINTF_LIKE(1);

#define FAIL(status, ...) (set_error(__VA_ARGS__), (clave_status)(status))
#define FAIL_NO_MEMORY() FAIL(CLAVE_ERROR_MEMORY, "out of host memory")

/* Passes on a status. What fails on an input that changed under it gets that for its cause. */
clave_status blame_inputs(clave_status status);

/* As fprintf, for whatever holds text from files, their names or a driver. Control characters, but
 * for tabs and line ends, and bytes that are not UTF-8 are spelt out, as in \x1b, so that no
 * terminal obeys them. */
void print_plain(FILE *stream, const char *format, ...) PRINTF_LIKE(2);

/* Prints "clave: " and a line on standard error, as print_plain does. */
void tell(const char *format, ...) PRINTF_LIKE(1);
/* From now on, since another process says the same. */
void tell_nothing(void);

#endif
