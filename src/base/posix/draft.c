#include "base/native.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40, MOST_NAMES_TRIED = 10000 };

static Reason reason_unless(bool has_worked)
{
    return has_worked ? NULL : errno == ENOENT ? REASON_NO_FOLDER : strerror(errno);
}

/* A link stays a link: it is the file that it leads to that is replaced. */
static bool follow_links(char path[NATIVE_PATH_CAPACITY])
{
    for (int followed = 0; followed < MOST_LINKS; followed++) {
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
    for (int attempt = 0; attempt < MOST_NAMES_TRIED; attempt++) {
        snprintf(draft->temporary, sizeof draft->temporary, "%.*s.clave-%ld-%d",
                 (int)path_folder_length(draft->target), draft->target, (long)getpid(), attempt);
        if (draft->file >= 0) {
            draft->has_temporary =
                linkat(AT_FDCWD, nameless, AT_FDCWD, draft->temporary, AT_SYMLINK_FOLLOW) == 0;
        } else {
            draft->file = open(draft->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
            draft->has_temporary = draft->file >= 0;
        }
        if (draft->has_temporary || errno != EEXIST)
            break;
    }
    return draft->has_temporary;
}

static bool open_nameless(NativeDraft *draft)
{
#ifdef O_TMPFILE
    snprintf(draft->temporary, sizeof draft->temporary, "%.*s.",
             (int)path_folder_length(draft->target), draft->target);
    if (access("/proc/self/fd", X_OK) == 0)
        draft->file = open(draft->temporary, O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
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
    /* Some file systems have no permissions to keep, so a refusal is no failure. */
    if (exists)
        (void)fchmod((int)draft->file, facts.st_mode & 0777);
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

Reason native_draft_commit(NativeDraft *draft)
{
    if (draft->is_direct)
        return reason_unless(close_draft(draft));
    if (!(draft->has_temporary || take_temporary_name(draft)) || !close_draft(draft) ||
        rename(draft->temporary, draft->target) != 0)
        return reason_unless(false);
    draft->has_temporary = false;
    return NULL;
}

void native_draft_restrict(NativeDraft *draft, uint32_t mode)
{
    struct stat facts;
    if (!draft->is_direct && fstat((int)draft->file, &facts) == 0)
        (void)fchmod((int)draft->file, facts.st_mode & mode & 0777);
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
