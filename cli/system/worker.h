/* Workers: copies of this process, with the same command line, that do what may crash or hang.
 *
 * A worker shares the standard streams, sends its parent messages, and never outlives it. */
#ifndef CLAVE_CLI_WORKER_H
#define CLAVE_CLI_WORKER_H

#include "../print/messages.h"
#include "process.h"

#include <stdbool.h>

/* First thing in main. Nothing may change the command line before the last worker starts. */
void worker_initialize(char **command_line);

/* ---- In the parent --------------------------------------------------------------------------- */

enum { WORKER_MESSAGE_CAPACITY = MESSAGE_CAPACITY + 16, WORD_CAPACITY = 24 };

typedef enum Ending { ENDING_CONCLUDED, ENDING_CRASHED, ENDING_TIMED_OUT } Ending;

typedef struct Worker {
    Process process;
    double limit, deadline; /* in seconds; 0 for none */
    Ending ending;          /* known after worker_finish */
    clave_status status;
    char message[WORKER_MESSAGE_CAPACITY];
} Worker;

/* Every worker that starts must be finished. */
clave_status worker_start(Worker *worker, const char *task);

/* The time that it has from now on; 0 for no limit. */
void worker_limit(Worker *worker, double seconds);

/* Waits for the next message; NULL once the worker has ended or run out of time. */
const char *worker_listen(Worker *worker);

/* Returns the status and the error with which it concluded. If it did not, the error goes on
 * from a subject: "crashed (Segmentation fault)" or "did not finish within 2 s". */
clave_status worker_finish(Worker *worker);

/* ---- In the worker --------------------------------------------------------------------------- */

/* NULL in a process that is not a worker. */
const char *worker_task(void);

/* Copies a task's first word, and returns what follows the space after it. */
const char *worker_split_task(const char *task, char word[WORD_CAPACITY]);

void worker_say(const char *format, ...) PRINTF_LIKE(1);

/* Hands the status and the last error to the parent, which does the reporting. Only the first call
 * counts. */
void worker_conclude(clave_status status);

#endif
