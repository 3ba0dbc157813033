/* Failing, and telling the user things. Every failure travels up as a status, with its message in
 * clave_last_error(), and main prints it. */
#ifndef CLAVE_CLI_MESSAGES_H
#define CLAVE_CLI_MESSAGES_H

#include "core/error.h"

#include <stdio.h>

enum { MESSAGE_CAPACITY = 4096 };

/* Beside the library's statuses: the command line itself is wrong. */
enum { BAD_USAGE = -1 };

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
