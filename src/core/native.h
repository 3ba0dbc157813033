/* The system's own calls on files, which posix/ and windows/ each provide. Paths are UTF-8. */
#ifndef CLAVE_CORE_NATIVE_H
#define CLAVE_CORE_NATIVE_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Why a call failed, in words for the user; NULL if it did not. */
typedef const char *Reason;

#define REASON_NO_FILE "no such file; it is missing or misspelt"
#define REASON_NO_FOLDER "its folder does not exist"

typedef intptr_t Handle;
enum { NO_HANDLE = -1, NATIVE_PATH_CAPACITY = 4096, NATIVE_LARGEST_TRANSFER = 1 << 30 };

void native_close(Handle file);
void native_unmap(void *bytes, size_t size);

/* ---- Inputs ---------------------------------------------------------------------------------- */

/* Opens nothing, because opening a named pipe takes its writer. */
Reason native_check_readable(const char *path);

/* NULL is standard input. */
Reason native_open_input(const char *path, Handle *out);

/* `*count` is 0 only at the end. */
Reason native_read(Handle file, void *bytes, size_t capacity, size_t *count);

/* All zeros for what is no regular file. */
typedef struct FileVersion {
    uint64_t size, time; /* of its last write, in units of the system's own */
} FileVersion;

FileVersion native_version(Handle file);

/* Reads what there is at the offset, and leaves the file's position where it was. */
void native_peek(Handle file, uint64_t offset, void *bytes, size_t size);

/* The whole file, whose pages are copied as they are written to. NULL if it cannot be mapped. */
void *native_map_input(Handle file, size_t size);

/* ---- Outputs --------------------------------------------------------------------------------- */

/* Starts as {NO_HANDLE}. Its calls are those of a Draft (file.h). */
typedef struct NativeDraft {
    Handle file;
    bool is_direct; /* written where it goes: standard output, a pipe or a device */
    bool is_unwanted;
    bool is_copied; /* into its target, whose owner or group a new file cannot be given */
    volatile sig_atomic_t has_temporary;
    char target[NATIVE_PATH_CAPACITY]; /* the path, after symbolic links */
    char temporary[NATIVE_PATH_CAPACITY + 64];
} NativeDraft;

/* NULL is standard output. */
Reason native_draft_open(NativeDraft *draft, const char *path);
/* Writes some of the bytes, or none. */
Reason native_draft_write(NativeDraft *draft, const void *bytes, size_t size, size_t *count);
Reason native_draft_commit(NativeDraft *draft);
bool native_drafts_collide(const NativeDraft *a, const NativeDraft *b);
void native_draft_restrict(NativeDraft *draft, uint32_t mode);
void native_draft_abandon(const NativeDraft *draft);

Reason native_draft_share(NativeDraft *draft, char path[NATIVE_PATH_CAPACITY]);
Reason native_draft_join(NativeDraft *guest, const char *path, uint64_t offset);
Reason native_draft_leave(NativeDraft *guest);

/* ---- Scratch space --------------------------------------------------------------------------- */

uint64_t native_free_memory(void);
uint64_t native_free_on_disk(const char *folder);

/* The folder for scratch files where the user has named none. */
const char *native_scratch_folder(void);

/* Maps a new file with no name. `*file` must be closed, even after a failure, if it is a handle. */
Reason native_map_scratch(const char *folder, size_t size, Handle *file, char **bytes);
/* Sets the disk's blocks aside for part of such a file. */
Reason native_reserve(Handle file, size_t offset, size_t size);

/* Addresses that take memory only as they are written to; NULL where there are none. */
void *native_map_sparse(size_t size);

#endif
