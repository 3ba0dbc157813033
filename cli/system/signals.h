/* What signals do to the command. */
#ifndef CLAVE_CLI_SIGNALS_H
#define CLAVE_CLI_SIGNALS_H

#include <stdbool.h>

/* A closed pipe or a file size limit then fails the write, and does not end the process. */
void signals_turn_into_write_errors(void);

/* Calls `clean_up` before Ctrl-C or a request to stop ends the process. NULL cancels that. */
void signals_before_stopping(void (*clean_up)(void));

/* The first Ctrl-C or request to stop is then only noted, for a loop that ends itself. */
void signals_ask_to_stop(void);
bool signals_have_asked_to_stop(void);

/* Reading past the end of an input that has shrunk then cleans up, names the file and exits with 1.
 * A driver puts in a handler of its own as it starts, so this must be called again after that. */
void signals_claim_lost_inputs(void);

/* The same, and any crash then cleans up too, and ends the process at once, whatever handlers a
 * driver put in. */
void signals_claim_crashes(void);

/* For the last steps, which should happen all or not at all. */
void signals_ignore_stopping(void);

#endif
