#include "../process.h"

#include "../../print/messages.h"
#include "core/system.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

extern char **environ;

static clave_status fail_to_start(int cause)
{
    return FAIL(CLAVE_ERROR_DEVICE, "cannot start a worker process: %s", strerror(cause));
}

/* Neither end may take the place of a closed standard stream, or what is printed would pass for
 * messages. */
clave_status process_open_channel(Process *process)
{
    int pair[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, pair) != 0)
        return fail_to_start(errno);
    process->channel = fcntl(pair[0], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    process->other_end = fcntl(pair[1], F_DUPFD, STDERR_FILENO + 1);
    close(pair[0]);
    close(pair[1]);
    return process->channel >= 0 && process->other_end >= 0 ? CLAVE_OK : fail_to_start(errno);
}

clave_status process_start(Process *process, char **command_line)
{
    /* If this were inherited as ignored, the system would discard how the process ended. */
    signal(SIGCHLD, SIG_DFL);
    char path[4096] = "";
#ifdef __APPLE__
    bool is_known = _NSGetExecutablePath(path, &(uint32_t){sizeof path}) == 0;
#else
    bool is_known = readlink("/proc/self/exe", path, sizeof path - 1) > 0;
#endif
    pid_t started = 0;
    int cause =
        posix_spawnp(&started, is_known ? path : *command_line, NULL, NULL, command_line, environ);
    process->handle = started;
    close((int)process->other_end);
    if (!cause)
        return CLAVE_OK;
    close((int)process->channel);
    return fail_to_start(cause);
}

int process_read_byte(const Process *process, double deadline, char *byte)
{
    struct pollfd channel = {.fd = (int)process->channel, .events = POLLIN};
    while (poll(&channel, 1, deadline > 0 ? 10 : -1) <= 0)
        if (deadline > 0 && system_seconds() > deadline)
            return -1;
    return read(channel.fd, byte, 1) == 1;
}

void process_ask_to_stop(const Process *process)
{
    kill((pid_t)process->handle, SIGTERM);
}

void process_end(const Process *process, char *ending, size_t capacity)
{
    int status = 0;
    kill((pid_t)process->handle, SIGKILL);
    while (waitpid((pid_t)process->handle, &status, 0) < 0 && errno == EINTR)
        continue;
    close((int)process->channel);
    if (WIFSIGNALED(status))
        snprintf(ending, capacity, "%s", strsignal(WTERMSIG(status)));
    else
        snprintf(ending, capacity, "it ended the process with status %d", WEXITSTATUS(status));
}

/* ---- In the copy ----------------------------------------------------------------------------- */

static int own_channel;

/* The parent never writes, so this read ends only when the parent does, however that happens. */
static void watch_parent(void *unused)
{
    (void)unused;
    char byte;
    while (read(own_channel, &byte, 1) < 0 && errno == EINTR)
        continue;
    kill(getpid(), SIGTERM);
    sleep(SECONDS_TO_TIDY);
    kill(getpid(), SIGKILL);
}

void process_take_channel(intptr_t channel)
{
    own_channel = (int)channel;
    fcntl(own_channel, F_SETFD, FD_CLOEXEC);
    /* A crash here is expected, and should leave no core file. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    static Thread watcher = {watch_parent};
    thread_start(&watcher);
}

void process_send(intptr_t channel, const char *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = write((int)channel, bytes + done, size - done);
        if (count < 0 && errno != EINTR)
            return;
        done += count < 0 ? 0 : (size_t)count;
    }
}
