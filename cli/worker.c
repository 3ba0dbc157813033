/* Workers on POSIX. They are spawned and not forked, since that is all that Windows can do. */
#include "worker.h"

#include "clock.h"

#include <clave/unstable/core.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

/* Its value is the worker's end of the channel, a colon, and the task. */
#define WORKER_VARIABLE "CLAVE_WORKER"

/* Each message ends with a NUL. The last begins with this mark, and holds a status and an error. */
enum { CONCLUSION_MARK = '\1' };

enum { SECONDS_TO_TIDY = 1, SECONDS_TO_EXIT = 20 };

static struct {
    char **command_line;
    const char *task;
    int channel;
} self;

/* ---- In the worker --------------------------------------------------------------------------- */

/* The parent never writes, so this read ends only when the parent does, however that happens. */
static void *watch_parent(void *unused)
{
    char byte;
    while (read(self.channel, &byte, 1) < 0 && errno == EINTR)
        continue;
    kill(getpid(), SIGTERM);
    sleep(SECONDS_TO_TIDY);
    kill(getpid(), SIGKILL);
    return unused;
}

void worker_initialize(char **command_line)
{
    self.command_line = command_line;
    const char *setting = getenv(WORKER_VARIABLE);
    if (!setting || !strchr(setting, ':'))
        return;
    self.channel = (int)strtol(setting, NULL, 10);
    self.task = strchr(setting, ':') + 1;
    fcntl(self.channel, F_SETFD, FD_CLOEXEC);
    /* A crash here is expected, and should leave no core file. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    pthread_t watcher;
    if (pthread_create(&watcher, NULL, watch_parent, NULL) == 0)
        pthread_detach(watcher);
}

const char *worker_task(void)
{
    return self.task;
}

void worker_say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vdprintf(self.channel, format, arguments);
    va_end(arguments);
    dprintf(self.channel, "%c", '\0');
}

void worker_conclude(clave_status status)
{
    worker_say("%c%d:%s", CONCLUSION_MARK, (int)status, clave_last_error());
}

void worker_set_variable(const char *name, const char *value)
{
    if (value)
        setenv(name, value, 1);
    else
        unsetenv(name);
}

/* ---- In the parent --------------------------------------------------------------------------- */

/* Returns 0, or an error number. */
static int spawn(pid_t *process)
{
    char path[4096] = "";
    bool is_known = readlink("/proc/self/exe", path, sizeof path - 1) > 0;
    return posix_spawnp(process, is_known ? path : self.command_line[0], NULL, NULL,
                        self.command_line, environ);
}

/* The worker's end is the one that it inherits. Neither may take the place of a closed standard
 * stream, or what is printed would pass for messages. */
static bool open_channel(int ends[2])
{
    int pair[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, pair) != 0)
        return false;
    ends[0] = fcntl(pair[0], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    ends[1] = fcntl(pair[1], F_DUPFD, STDERR_FILENO + 1);
    close(pair[0]);
    close(pair[1]);
    return ends[0] >= 0 && ends[1] >= 0;
}

clave_status worker_start(Worker *worker, const char *task)
{
    int ends[2];
    if (!open_channel(ends))
        return FAIL(CLAVE_ERROR_DEVICE, "cannot start a worker process: %s", strerror(errno));
    /* If this were inherited as ignored, the system would discard how the worker ended. */
    signal(SIGCHLD, SIG_DFL);
    char setting[MESSAGE_CAPACITY];
    snprintf(setting, sizeof setting, "%d:%s", ends[1], task);
    fflush(stdout);
    pid_t process = 0;
    int error = setenv(WORKER_VARIABLE, setting, 1) == 0 ? spawn(&process) : ENOMEM;
    unsetenv(WORKER_VARIABLE);
    close(ends[1]);
    *worker = (Worker){.process = process, .channel = ends[0], .ending = ENDING_CRASHED};
    if (!error)
        return CLAVE_OK;
    close(ends[0]);
    return FAIL(CLAVE_ERROR_DEVICE, "cannot start a worker process: %s", strerror(error));
}

void worker_limit(Worker *worker, double seconds)
{
    worker->limit = seconds;
    worker->deadline = seconds > 0 ? clock_seconds() + seconds : 0;
}

/* Returns 1 for a byte, 0 once the worker has gone, or -1 at the deadline. */
static int read_byte(const Worker *worker, double deadline, char *byte)
{
    struct pollfd channel = {.fd = (int)worker->channel, .events = POLLIN};
    while (poll(&channel, 1, deadline > 0 ? 10 : -1) <= 0)
        if (deadline > 0 && clock_seconds() > deadline)
            return -1;
    return read(channel.fd, byte, 1) == 1;
}

const char *worker_listen(Worker *worker)
{
    char *message = worker->message, byte = 1;
    for (size_t length = 0; byte; length += length + 1 < sizeof worker->message) {
        int count =
            worker->ending == ENDING_CRASHED ? read_byte(worker, worker->deadline, &byte) : 0;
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

/* Gives the process a while to go by itself, and returns its wait status. */
static int reap(const Worker *worker, double seconds)
{
    char byte;
    int status = 0;
    for (double deadline = clock_seconds() + seconds; read_byte(worker, deadline, &byte) > 0;)
        continue;
    kill((pid_t)worker->process, SIGKILL);
    while (waitpid((pid_t)worker->process, &status, 0) < 0 && errno == EINTR)
        continue;
    close((int)worker->channel);
    return status;
}

clave_status worker_finish(Worker *worker)
{
    while (worker_listen(worker))
        continue;
    if (worker->ending == ENDING_TIMED_OUT) {
        kill((pid_t)worker->process, SIGTERM);
        reap(worker, SECONDS_TO_TIDY);
        return FAIL(CLAVE_ERROR_DEVICE, "did not finish within %g s", worker->limit);
    }
    int status = reap(worker, SECONDS_TO_EXIT);
    if (worker->ending == ENDING_CONCLUDED)
        return worker->status;
    if (WIFSIGNALED(status))
        return FAIL(CLAVE_ERROR_DEVICE, "crashed (%s)", strsignal(WTERMSIG(status)));
    return FAIL(CLAVE_ERROR_DEVICE, "crashed (it ended the process with status %d)",
                WEXITSTATUS(status));
}
