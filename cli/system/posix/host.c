#include "../host.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PATIENCE_MILLISECONDS = 100 };

void host_begin(int *count, char ***words) /* NOLINT(readability-non-const-parameter) */
{
    (void)count, (void)words;
}

const char *host_variable(const char *name)
{
    return getenv(name);
}

bool host_set_variable(const char *name, const char *value)
{
    return (value ? setenv(name, value, 1) : unsetenv(name)) == 0;
}

static void (*_Atomic lost_page_handler)(const void *address);

static void on_bus_error(int number, siginfo_t *cause, void *context)
{
    (void)context;
    /* A driver's threads all meet the end of a file at once. */
    static atomic_flag is_handled = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&is_handled))
        pause();
    lost_page_handler(cause->si_addr);
    signal(number, SIG_DFL);
    raise(number);
}

void host_handle_lost_pages(void (*handler)(const void *address))
{
    lost_page_handler = handler;
    sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO},
              NULL);
}

bool host_is_terminal(int file)
{
    return isatty(file);
}

int host_open_input(const char *path)
{
    return path ? open(path, O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);
}

void host_close(int file)
{
    close(file);
}

ptrdiff_t host_read_soon(int file, void *bytes, size_t capacity)
{
    if (poll(&(struct pollfd){file, POLLIN}, 1, PATIENCE_MILLISECONDS) != 0)
        return read(file, bytes, capacity);
    errno = EAGAIN;
    return -1;
}

static bool describe(int result, const struct stat *file, FileFacts *facts)
{
    if (result != 0)
        return false;
#ifdef __APPLE__
    struct timespec changed = file->st_ctimespec;
#else
    struct timespec changed = file->st_ctim;
#endif
    bool is_regular = S_ISREG(file->st_mode);
    *facts = (FileFacts){is_regular,
                         is_regular || S_ISBLK(file->st_mode),
                         (uint64_t)file->st_size,
                         (uint64_t)file->st_dev,
                         file->st_ino,
                         file->st_mode,
                         (uint64_t)changed.tv_sec << 30 | (uint64_t)changed.tv_nsec};
    return true;
}

bool host_describe_file(int file, FileFacts *facts)
{
    struct stat found;
    return describe(fstat(file, &found), &found, facts);
}

bool host_describe_path(const char *path, FileFacts *facts)
{
    struct stat found;
    return describe(stat(path, &found), &found, facts);
}

void host_match_paths(const char *pattern, void (*take)(void *state, const char *path), void *state)
{
    glob_t found = {0};
    if (glob(pattern, GLOB_NOSORT, NULL, &found) == 0) {
        for (size_t i = 0; i < found.gl_pathc; i++)
            take(state, found.gl_pathv[i]);
    }
    globfree(&found);
}

void host_make_folder(const char *path)
{
    mkdir(path, S_IRWXU | S_IRWXG | S_IRWXO);
}
