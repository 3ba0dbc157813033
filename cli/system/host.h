/* What the command needs of the operating system beyond core/system.h. posix/ and windows/ each
 * provide it. Text is UTF-8, and a call that fails sets errno. */
#ifndef CLAVE_CLI_HOST_H
#define CLAVE_CLI_HOST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
#define HOST_NULL_DEVICE "NUL"
#define HOST_SEPARATORS "/\\"
#else
#define HOST_NULL_DEVICE "/dev/null"
#define HOST_SEPARATORS "/"
#endif

/* First thing in main: makes the command line UTF-8, and the standard streams pass any bytes. */
void host_begin(int *count, char ***words);

/* Valid until the process ends, or sets it; NULL if it is unset. */
const char *host_variable(const char *name);

/* For a driver that is not loaded yet, or a process that is not started yet. NULL removes it. */
bool host_set_variable(const char *name, const char *value);

/* Calls the handler, once, on a thread that touches a mapped page which its file no longer has. The
 * process crashes if that returns. */
void host_handle_lost_pages(void (*handler)(const void *address));

/* ---- Files, by descriptor -------------------------------------------------------------------- */

enum { STANDARD_INPUT, STANDARD_OUTPUT, STANDARD_ERROR };

bool host_is_terminal(int file);

/* NULL is standard input. Returns -1 on failure. */
int host_open_input(const char *path);
void host_close(int file);

/* Returns the count, which is 0 at the end, or -1. If nothing comes within about a tenth of a
 * second, errno is EAGAIN. */
ptrdiff_t host_read_soon(int file, void *bytes, size_t capacity);

typedef struct FileFacts {
    bool is_regular, keeps_data; /* the second holds for a disk too */
    uint64_t size, device, number;
    uint32_t mode;
    uint64_t change_time; /* in units of the system's own */
} FileFacts;

bool host_describe_file(int file, FileFacts *facts);
bool host_describe_path(const char *path, FileFacts *facts);

static inline bool are_one_file(const FileFacts *a, const FileFacts *b)
{
    return a->device == b->device && a->number == b->number;
}

/* Calls `take` with each path that fits the shell's pattern. On Windows case does not count. */
void host_match_paths(const char *pattern, void (*take)(void *state, const char *path),
                      void *state);
void host_make_folder(const char *path);

#endif
