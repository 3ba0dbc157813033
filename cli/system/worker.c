#include "worker.h"

#include "core/system.h"
#include "host.h"

#include <clave/unstable/core.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Its value is the worker's end of the channel, a colon, and the task. */
#define WORKER_VARIABLE "CLAVE_WORKER"

/* Each message ends with a NUL. The last begins with this mark, and holds a status and an error. */
enum { CONCLUSION_MARK = '\1' };

enum { SECONDS_TO_EXIT = 20 };

static struct {
    char **command_line;
    const char *task;
    intptr_t channel;
} self;

/* ---- In the worker --------------------------------------------------------------------------- */

void worker_initialize(char **command_line)
{
    self.command_line = command_line;
    const char *setting = host_variable(WORKER_VARIABLE);
    if (!setting || !strchr(setting, ':'))
        return;
    self.channel = (intptr_t)strtoll(setting, NULL, 10);
    self.task = strchr(setting, ':') + 1;
    process_take_channel(self.channel);
}

const char *worker_task(void)
{
    return self.task;
}

const char *worker_split_task(const char *task, char word[WORD_CAPACITY])
{
    int length = (int)strcspn(task, " ");
    snprintf(word, WORD_CAPACITY, "%.*s", length, task);
    return task + length + (task[length] != '\0');
}

void worker_say(const char *format, ...)
{
    char message[WORKER_MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    process_send(self.channel, message, strlen(message) + 1);
}

void worker_conclude(clave_status status)
{
    worker_say("%c%d:%s", CONCLUSION_MARK, (int)status, clave_last_error());
}

/* ---- In the parent --------------------------------------------------------------------------- */

clave_status worker_start(Worker *worker, const char *task)
{
    *worker = (Worker){.ending = ENDING_CRASHED};
    TRY(process_open_channel(&worker->process));
    char setting[MESSAGE_CAPACITY];
    snprintf(setting, sizeof setting, "%lld:%s", (long long)worker->process.other_end, task);
    fflush(stdout);
    if (!host_set_variable(WORKER_VARIABLE, setting))
        return FAIL_NO_MEMORY();
    clave_status status = process_start(&worker->process, self.command_line);
    host_set_variable(WORKER_VARIABLE, NULL);
    return status;
}

void worker_limit(Worker *worker, double seconds)
{
    worker->limit = seconds;
    worker->deadline = seconds > 0 ? system_seconds() + seconds : 0;
}

const char *worker_listen(Worker *worker)
{
    char *message = worker->message, byte = 1;
    for (size_t length = 0; byte; length += length + 1 < sizeof worker->message) {
        int count = worker->ending == ENDING_CRASHED
                        ? process_read_byte(&worker->process, worker->deadline, &byte)
                        : 0;
        if (count < 0)
            worker->ending = ENDING_TIMED_OUT;
        if (count <= 0)
            return NULL;
        message[length] = byte;
    }
    if (*message != CONCLUSION_MARK)
        return message;
    worker->ending = ENDING_CONCLUDED;
    worker->status = (clave_status)strtol(message + 1, &message, 10);
    clave_error_set(message + 1);
    return NULL;
}

clave_status worker_finish(Worker *worker)
{
    while (worker_listen(worker))
        continue;
    bool is_late = worker->ending == ENDING_TIMED_OUT;
    if (is_late)
        process_ask_to_stop(&worker->process);
    /* It gets a while to go by itself. */
    double deadline = system_seconds() + (is_late ? (int)SECONDS_TO_TIDY : SECONDS_TO_EXIT);
    char byte, ending[128];
    while (process_read_byte(&worker->process, deadline, &byte) > 0)
        continue;
    process_end(&worker->process, ending, sizeof ending);
    if (is_late)
        return FAIL(CLAVE_ERROR_DEVICE, "did not finish within %g s", worker->limit);
    return worker->ending == ENDING_CONCLUDED ? worker->status
                                              : FAIL(CLAVE_ERROR_DEVICE, "crashed (%s)", ending);
}
