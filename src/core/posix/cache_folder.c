#include "core/cache_folder.h"

#include "core/system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { PATH_CAPACITY = 4096, CLOCK_SLACK = 60 /* seconds */ };

static bool make_folders(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    return mkdir(path, 0700) == 0 || errno == EEXIST;
}

bool cache_folder_find(char *path, size_t capacity)
{
    static const char *const places[][2] = {
        {"CLAVE_CACHE_DIR", ""},
#ifdef __APPLE__
        {"HOME", "/Library/Caches/clave"},
#else
        {"XDG_CACHE_HOME", "/clave"},
        {"HOME", "/.cache/clave"},
#endif
    };
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        const char *root = system_variable(places[i][0]);
        if (root)
            return (size_t)snprintf(path, capacity, "%s%s", root, places[i][1]) < capacity &&
                   make_folders(path);
    }
    return false;
}

/* A CPU's driver runs what is in the file, so nobody else may have had a hand in it. */
FILE *cache_folder_read(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return NULL;
    struct stat facts;
    bool is_own = fstat(file, &facts) == 0 && S_ISREG(facts.st_mode) && facts.st_uid == geteuid() &&
                  !(facts.st_mode & (S_IWGRP | S_IWOTH));
    FILE *stream = is_own ? fdopen(file, "rb") : NULL;
    if (!stream)
        close(file);
    return stream;
}

bool cache_folder_write(const char *path, const void *head, size_t head_bytes, const void *body,
                        size_t body_bytes)
{
    char draft[PATH_CAPACITY];
    if ((size_t)snprintf(draft, sizeof draft, "%s.XXXXXX", path) >= sizeof draft)
        return false;
    int file = mkstemp(draft);
    if (file < 0)
        return false;
    bool is_whole = write(file, head, head_bytes) == (ssize_t)head_bytes &&
                    write(file, body, body_bytes) == (ssize_t)body_bytes;
    if (close(file) == 0 && is_whole && rename(draft, path) == 0)
        return true;
    unlink(draft);
    return false;
}

/* Adds up the files with this suffix, and drafts of them that killed processes have left, after
 * removing those written before `cutoff`. One from the future counts as the oldest. */
static size_t trim_folder(DIR *folder, const char *suffix, time_t cutoff, time_t *oldest)
{
    size_t total = 0;
    *oldest = time(NULL);
    rewinddir(folder);
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        struct stat facts;
        if (!strstr(entry->d_name, suffix) || fstatat(dirfd(folder), entry->d_name, &facts, 0) != 0)
            continue;
        time_t written = facts.st_mtime > time(NULL) + CLOCK_SLACK ? 0 : facts.st_mtime;
        if (written < cutoff) {
            unlinkat(dirfd(folder), entry->d_name, 0);
            continue;
        }
        total += (size_t)facts.st_size;
        if (written < *oldest)
            *oldest = written;
    }
    return total;
}

void cache_folder_trim(const char *path, const char *suffix, size_t bytes)
{
    DIR *folder = opendir(path);
    if (!folder)
        return;
    /* Each trim drops the older half of the time that the files span, so none needs sorting. */
    time_t cutoff = 0, oldest = 0;
    while (trim_folder(folder, suffix, cutoff, &oldest) > bytes && cutoff <= time(NULL))
        cutoff = oldest + (time(NULL) - oldest) / 2 + 1;
    closedir(folder);
}
