#include "core/native.h"
#include "core/path.h"
#include "core/posix/attributes.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40, MAX_NAMES_TRIED = 10000, COPIED_BYTES = 64 << 10 };

static Reason reason_unless(bool has_worked)
{
    return has_worked ? NULL : errno == ENOENT ? REASON_NO_FOLDER : strerror(errno);
}

/* A link stays a link: it is the file that it leads to that is replaced. */
static bool follow_links(char path[NATIVE_PATH_CAPACITY])
{
    for (int followed = 0; followed < MAX_LINKS; followed++) {
        char link[NATIVE_PATH_CAPACITY];
        ssize_t length = readlink(path, link, sizeof link);
        if (length <= 0)
            return true;
        int kept = link[0] == '/' ? 0 : (int)path_folder_length(path);
        if (kept + length >= NATIVE_PATH_CAPACITY)
            break;
        memcpy(path + kept, link, (size_t)length);
        path[kept + length] = '\0';
    }
    errno = ELOOP;
    return false;
}

/* Gives the draft a hidden name beside its target, creating the file if it is not open yet. */
static bool take_temporary_name(NativeDraft *draft)
{
    char nameless[64];
    snprintf(nameless, sizeof nameless, "/proc/self/fd/%d", (int)draft->file);
    for (int attempt = 0; attempt < MAX_NAMES_TRIED; attempt++) {
        snprintf(draft->temporary, sizeof draft->temporary, "%.*s.clave-%ld-%d",
                 (int)path_folder_length(draft->target), draft->target, (long)getpid(), attempt);
        if (draft->file >= 0) {
            draft->has_temporary =
                linkat(AT_FDCWD, nameless, AT_FDCWD, draft->temporary, AT_SYMLINK_FOLLOW) == 0;
        } else {
            draft->file = open(draft->temporary, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
            draft->has_temporary = draft->file >= 0;
        }
        if (draft->has_temporary || errno != EEXIST)
            break;
    }
    return draft->has_temporary;
}

static void name_folder(const NativeDraft *draft, char *folder, size_t capacity)
{
    snprintf(folder, capacity, "%.*s.", (int)path_folder_length(draft->target), draft->target);
}

static bool open_nameless(NativeDraft *draft)
{
#ifdef O_TMPFILE
    name_folder(draft, draft->temporary, sizeof draft->temporary);
    if (access("/proc/self/fd", X_OK) == 0)
        draft->file = open(draft->temporary, O_RDWR | O_TMPFILE | O_CLOEXEC, 0666);
#endif
    return draft->file >= 0;
}

static bool open_draft(NativeDraft *draft, const char *path)
{
    struct stat facts;
    bool exists = stat(path, &facts) == 0;
    if (!exists && errno != ENOENT)
        return false;
    if (exists && !S_ISREG(facts.st_mode)) {
        draft->is_direct = true;
        draft->file = open(path, O_WRONLY | O_CLOEXEC);
        return draft->file >= 0;
    }
    if (exists && access(path, W_OK) != 0)
        return false;
    snprintf(draft->target, sizeof draft->target, "%s", path);
    if (!follow_links(draft->target) || !(open_nameless(draft) || take_temporary_name(draft)))
        return false;
    draft->is_copied = exists && !attributes_copy(draft->target, &facts, (int)draft->file);
    return true;
}

Reason native_draft_open(NativeDraft *draft, const char *path)
{
    if (path)
        return reason_unless(open_draft(draft, path));
    draft->is_direct = true;
    draft->file = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    return reason_unless(draft->file >= 0);
}

Reason native_draft_write(NativeDraft *draft, const void *bytes, size_t size, size_t *count)
{
    ssize_t written = write((int)draft->file, bytes, size);
    *count = written < 0 ? 0 : (size_t)written;
    if (written >= 0 || errno == EINTR)
        return NULL;
    if (errno == EPIPE)
        draft->is_unwanted = true;
    else if (errno == EAGAIN)
        poll(&(struct pollfd){.fd = (int)draft->file, .events = POLLOUT}, 1, -1);
    else
        return reason_unless(false);
    return NULL;
}

/* Network file systems report a full disk only now. */
static bool close_draft(NativeDraft *draft)
{
    int file = (int)draft->file;
    draft->file = NO_HANDLE;
    return close(file) == 0;
}

/* The room is taken first, so that a full disk leaves the old content as it was. */
static bool reserve_room(int file, off_t size)
{
#ifdef FALLOC_FL_KEEP_SIZE
    return size == 0 || fallocate(file, FALLOC_FL_KEEP_SIZE, 0, size) == 0 || errno == EOPNOTSUPP;
#else
    (void)file, (void)size;
    return true;
#endif
}

static bool copy_content(int from, int to)
{
    off_t size = lseek(from, 0, SEEK_END);
    if (size < 0 || !reserve_room(to, size))
        return false;
    char bytes[COPIED_BYTES];
    ssize_t count;
    for (off_t done = 0; done < size; done += count) {
        count = pread(from, bytes, sizeof bytes, done);
        if (count <= 0 || (count = pwrite(to, bytes, (size_t)count, done)) < 0)
            return false;
    }
    return ftruncate(to, size) == 0;
}

static Reason copy_into_target(const NativeDraft *draft)
{
    int target = open(draft->target, O_WRONLY | O_NOFOLLOW | O_CLOEXEC);
    if (target < 0)
        return strerror(errno);
    Reason reason = reason_unless(copy_content((int)draft->file, target));
    bool is_closed = close(target) == 0;
    return reason ? reason : reason_unless(is_closed);
}

Reason native_draft_commit(NativeDraft *draft)
{
    if (draft->is_direct)
        return reason_unless(close_draft(draft));
    if (draft->is_copied)
        return copy_into_target(draft);
    if (!(draft->has_temporary || take_temporary_name(draft)) || !close_draft(draft) ||
        rename(draft->temporary, draft->target) != 0)
        return reason_unless(false);
    draft->has_temporary = false;
    return NULL;
}

/* A file, or else a folder and the name that a new file will have there. */
typedef struct Identity {
    struct stat facts;
    const char *name;
    bool ignores_case;
} Identity;

static bool identify(const NativeDraft *draft, Identity *identity)
{
    *identity = (Identity){.name = ""};
    if (draft->is_direct)
        return fstat((int)draft->file, &identity->facts) == 0;
    if (stat(draft->target, &identity->facts) == 0)
        return true;
    char folder[sizeof draft->temporary];
    name_folder(draft, folder, sizeof folder);
    identity->name = draft->target + path_folder_length(draft->target);
#ifdef _PC_CASE_SENSITIVE
    identity->ignores_case = pathconf(folder, _PC_CASE_SENSITIVE) == 0;
#endif
    return stat(folder, &identity->facts) == 0;
}

bool native_drafts_collide(const NativeDraft *a, const NativeDraft *b)
{
    Identity first, second;
    return identify(a, &first) && identify(b, &second) &&
           first.facts.st_dev == second.facts.st_dev && first.facts.st_ino == second.facts.st_ino &&
           (first.ignores_case ? strcasecmp : strcmp)(first.name, second.name) == 0;
}

/* Another's file cannot be restricted, so it gives way to one that is. */
void native_draft_restrict(NativeDraft *draft, uint32_t mode)
{
    struct stat facts;
    if (draft->is_direct || fstat((int)draft->file, &facts) != 0)
        return;
    (void)fchmod((int)draft->file, facts.st_mode & mode & 0777);
    if (facts.st_mode & ~mode & (S_IRGRP | S_IROTH))
        draft->is_copied = false;
}

void native_draft_abandon(const NativeDraft *draft)
{
    if (draft->has_temporary)
        unlink(draft->temporary);
}

Reason native_draft_share(NativeDraft *draft, char path[NATIVE_PATH_CAPACITY])
{
    bool is_named = draft->has_temporary || take_temporary_name(draft);
    return reason_unless(is_named && realpath(draft->temporary, path));
}

Reason native_draft_join(NativeDraft *guest, const char *path, uint64_t offset)
{
    guest->file = open(path, O_WRONLY | O_CLOEXEC);
    if (guest->file < 0 && errno == ENOENT)
        return "its folder is not one that all ranks share";
    if (guest->file < 0 || lseek((int)guest->file, (off_t)offset, SEEK_SET) < 0)
        return reason_unless(false);
    snprintf(guest->temporary, sizeof guest->temporary, "%s", path);
    guest->has_temporary = true;
    return NULL;
}

Reason native_draft_leave(NativeDraft *guest)
{
    return reason_unless(close_draft(guest));
}
