/* Noticing that a file was saved. It goes by the path, so an editor may replace the file. */
#ifndef CLAVE_CLI_VIEW_WATCH_H
#define CLAVE_CLI_VIEW_WATCH_H

#include <stdbool.h>
#include <stdint.h>

/* All zeros while the path is no regular file. */
typedef struct FileStamp {
    uint64_t file, bytes, time;
} FileStamp;

typedef struct Watch {
    const char *path; /* NULL if there is nothing to watch */
    FileStamp loaded, seen;
    double next_look;
} Watch;

/* Comes before the file is read. The path may be NULL. */
Watch watch_start(const char *path);

/* True once for each save. It is cheap enough to call for every frame. */
bool watch_has_changed(Watch *watch);

#endif
