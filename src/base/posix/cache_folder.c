#include "base/cache_folder.h"

#include "base/system.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { PATH_CAPACITY = 4096 };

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

FILE *cache_folder_read(const char *path)
{
    return fopen(path, "rbe");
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

/* Adds up the files that end in `suffix`, after removing those written before `cutoff`. */
static size_t sweep_folder(DIR *folder, const char *suffix, time_t cutoff, time_t *oldest)
{
    size_t total = 0;
    *oldest = time(NULL);
    rewinddir(folder);
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        const char *ending = strrchr(entry->d_name, '.');
        struct stat facts;
        if (!ending || strcmp(ending, suffix) != 0 ||
            fstatat(dirfd(folder), entry->d_name, &facts, 0) != 0)
            continue;
        if (facts.st_mtime < cutoff) {
            unlinkat(dirfd(folder), entry->d_name, 0);
            continue;
        }
        total += (size_t)facts.st_size;
        if (facts.st_mtime < *oldest)
            *oldest = facts.st_mtime;
    }
    return total;
}

void cache_folder_trim(const char *path, const char *suffix, size_t bytes)
{
    DIR *folder = opendir(path);
    if (!folder)
        return;
    /* Each sweep drops the older half of the time that the files span, so none needs sorting. */
    time_t cutoff = 0, oldest = 0;
    while (sweep_folder(folder, suffix, cutoff, &oldest) > bytes)
        cutoff = oldest + (time(NULL) - oldest) / 2 + 1;
    closedir(folder);
}
