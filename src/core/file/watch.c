/* A mapping shows whatever becomes of its file. Past a new end it raises SIGBUS, but up to the end
 * of that page it silently shows zeros. So a file is compared with what it was when it was opened.
 */
#include "core/file/watch.h"

#include "core/error.h"
#include "core/system.h"

#include <stdlib.h>
#include <string.h>

enum { TAIL_BYTES = 256 };

typedef struct Watched Watched;
struct Watched {
    Watched *next;
    Handle file;
    const char *mapping;
    FileVersion version;
    char tail[TAIL_BYTES]; /* tells a file that has been added to from a longer one in its place */
    char name[];
};

/* Nothing that holds the lock touches a mapping, so a handler of SIGBUS may take it. */
static Mutex lock = MUTEX_INITIALIZER;
static Watched *all;
static Watched *first_spoiled; /* of those that are watched no longer */

static void read_tail(const Watched *watched, char tail[TAIL_BYTES])
{
    uint64_t size = watched->version.size;
    size_t count = size < TAIL_BYTES ? (size_t)size : TAIL_BYTES;
    memset(tail, 0, TAIL_BYTES);
    native_peek(watched->file, size - count, tail, count);
}

static bool has_changed(const Watched *watched)
{
    FileVersion then = watched->version, now = native_version(watched->file);
    char tail[TAIL_BYTES];
    read_tail(watched, tail);
    return now.size < then.size || (now.size == then.size && now.time != then.time) ||
           memcmp(tail, watched->tail, TAIL_BYTES) != 0;
}

static clave_status fail_for(const Watched *watched)
{
    return FAIL(CLAVE_ERROR_FILE, "'%s' shrank or was rewritten while it was being read",
                watched->name);
}

clave_status watch_begin(Handle file, const char *name, FileVersion version, const void *mapping)
{
    Watched *watched = malloc(sizeof *watched + strlen(name) + 1);
    if (!watched) {
        native_close(file);
        return FAIL_NO_MEMORY();
    }
    *watched = (Watched){.file = file, .mapping = mapping, .version = version};
    memcpy(watched->name, name, strlen(name) + 1);
    read_tail(watched, watched->tail);
    mutex_lock(&lock);
    watched->next = all;
    all = watched;
    mutex_unlock(&lock);
    return CLAVE_OK;
}

static Watched **find(const void *mapping)
{
    Watched **place = &all;
    while (*place && (*place)->mapping != mapping)
        place = &(*place)->next;
    return place;
}

void watch_end(const void *mapping)
{
    mutex_lock(&lock);
    Watched **place = find(mapping), *watched = *place;
    if (watched) {
        *place = watched->next;
        if (!first_spoiled && has_changed(watched))
            first_spoiled = watched;
        native_close(watched->file);
    }
    bool is_kept = watched == first_spoiled;
    mutex_unlock(&lock);
    if (!is_kept)
        free(watched);
}

clave_status watch_check(const void *mapping)
{
    mutex_lock(&lock);
    const Watched *watched = *find(mapping);
    clave_status status = watched && has_changed(watched) ? fail_for(watched) : CLAVE_OK;
    mutex_unlock(&lock);
    return status;
}

static bool holds(const Watched *watched, const void *address)
{
    return watched->mapping &&
           (uintptr_t)address - (uintptr_t)watched->mapping < watched->version.size;
}

clave_status watch_check_all(const void *unreadable)
{
    mutex_lock(&lock);
    clave_status status = first_spoiled ? fail_for(first_spoiled) : CLAVE_OK;
    for (const Watched *watched = all; watched && status == CLAVE_OK; watched = watched->next) {
        if (has_changed(watched))
            status = fail_for(watched);
        else if (holds(watched, unreadable))
            status = FAIL(CLAVE_ERROR_FILE,
                          "cannot read '%s': it shrank while it was being read, or its disk failed",
                          watched->name);
    }
    mutex_unlock(&lock);
    return status;
}
