/* The spelling of paths, which on Windows may have drives and backslashes. */
#ifndef CLAVE_CORE_PATH_H
#define CLAVE_CORE_PATH_H

#include <stdbool.h>
#include <string.h>

#ifdef _WIN32
#define PATH_SEPARATORS "/\\:"
#else
#define PATH_SEPARATORS "/"
#endif

/* Of all that comes before the file's own name. */
static inline size_t path_folder_length(const char *path)
{
    size_t length = strlen(path);
    while (length && !strchr(PATH_SEPARATORS, path[length - 1]))
        length--;
    return length;
}

static inline bool path_is_absolute(const char *path)
{
    size_t first = strcspn(path, PATH_SEPARATORS);
    return path[first] && first == (path[first] == ':');
}

#endif
