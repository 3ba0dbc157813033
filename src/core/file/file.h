/* Users' files: read whole, and replaced whole. The path "-" is standard input or output. */
#ifndef CLAVE_CORE_FILE_FILE_H
#define CLAVE_CORE_FILE_FILE_H

#include <clave/clave.h>
#include <stdbool.h>

/* The path as messages should give it. */
const char *file_input_name(const char *path);

clave_status file_check_readable(const char *path);

/* Mapped where possible, and then watched (watch.h). Changing the bytes never changes the file. */
typedef struct FileContents {
    char *bytes;
    size_t size;
    bool is_mapped;  /* otherwise from malloc */
    bool can_reopen; /* by its name, to find the same bytes */
} FileContents;

clave_status file_load(const char *path, FileContents *contents);
void file_unload(FileContents *contents);

/* Watches a file that is not loaded, until the process ends. */
clave_status file_watch(const char *path);

/* New content for a path. Where the system allows, it has no name until it is committed, so that
 * not even a killed process leaves part of it behind. It keeps the attributes of a file that it
 * replaces. */
typedef struct Draft Draft;

clave_status draft_create(const char *path, Draft **out);
clave_status draft_write(Draft *draft, const void *bytes, size_t size);
clave_status draft_commit(Draft *draft);
void draft_release(Draft *draft);

/* As clave_outputs_collide. */
bool drafts_collide(const Draft *a, const Draft *b);

/* For a file that several processes write. The owner gives its draft a path, which is "" if it is
 * no plain file. A guest starts with no file, joins that one, and can abandon it but not commit it.
 */
enum { DRAFT_PATH_CAPACITY = 4096 };
clave_status draft_share(Draft *draft, char path[DRAFT_PATH_CAPACITY]);
clave_status draft_create_guest(const char *name, Draft **out);
clave_status draft_join(Draft *guest, const char *path, uint64_t offset);
/* Ends a guest's writing. */
clave_status draft_leave(Draft *guest);

/* Stands between draft_write and the file, as compression does. Such a draft can only be written
 * from start to end. The filter passes what it makes to draft_write_unfiltered. */
typedef struct DraftFilter DraftFilter;
struct DraftFilter {
    clave_status (*write)(DraftFilter *filter, const void *bytes, size_t size);
    clave_status (*write_array)(DraftFilter *filter, clave_array *array); /* its bytes */
    clave_status (*finish)(DraftFilter *filter);
    void (*release)(DraftFilter *filter);
};

/* The draft takes it over, finishes it when committed, and releases it. */
void draft_set_filter(Draft *draft, DraftFilter *filter);
DraftFilter *draft_filter(const Draft *draft); /* NULL for none */
clave_status draft_write_unfiltered(Draft *draft, const void *bytes, size_t size);

/* Takes from a file every permission that `mode` lacks. */
void draft_restrict(Draft *draft, uint32_t mode);

/* The path as messages should give it. */
const char *draft_name(const Draft *draft);

/* True once a pipe's reader has left. Writes then succeed and do nothing. */
bool draft_is_unwanted(const Draft *draft);

bool draft_is_terminal(const Draft *draft);

/* Removes an uncommitted draft from the disk. Safe in a signal handler. */
void draft_abandon(const Draft *draft);

#endif
