#include "base/file.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PATH_CAPACITY = 4096, MOST_LINKS = 40, MOST_NAMES_TRIED = 10000, LARGEST_WRITE = 1 << 30 };

struct Draft {
    int file;
    bool is_direct; /* written where it goes: standard output, a pipe or a device */
    bool is_unwanted, is_guest;
    DraftFilter *filter;
    volatile sig_atomic_t has_temporary;
    char name[PATH_CAPACITY];
    char target[PATH_CAPACITY]; /* the path, after symbolic links */
    char temporary[PATH_CAPACITY + 64];
};

static clave_status fail_to_write(const Draft *draft)
{
    return FAIL(CLAVE_ERROR_FILE, "cannot write '%s': %s", draft->name,
                errno == ENOENT ? "its folder does not exist" : strerror(errno));
}

static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

/* A link stays a link: it is the file that it leads to that is replaced. */
static bool follow_links(char path[PATH_CAPACITY])
{
    for (int followed = 0; followed < MOST_LINKS; followed++) {
        char link[PATH_CAPACITY];
        ssize_t length = readlink(path, link, sizeof link);
        if (length <= 0)
            return true;
        int kept = link[0] == '/' ? 0 : folder_length(path);
        if (kept + length >= PATH_CAPACITY)
            break;
        memcpy(path + kept, link, (size_t)length);
        path[kept + length] = '\0';
    }
    errno = ELOOP;
    return false;
}

/* Gives the draft a hidden name beside its target, creating the file if it is not open yet. */
static bool take_temporary_name(Draft *draft)
{
    char nameless[64];
    snprintf(nameless, sizeof nameless, "/proc/self/fd/%d", draft->file);
    for (int attempt = 0; attempt < MOST_NAMES_TRIED; attempt++) {
        snprintf(draft->temporary, sizeof draft->temporary, "%.*s.clave-%ld-%d",
                 folder_length(draft->target), draft->target, (long)getpid(), attempt);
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

static bool open_nameless(Draft *draft)
{
#ifdef O_TMPFILE
    snprintf(draft->temporary, sizeof draft->temporary, "%.*s.", folder_length(draft->target),
             draft->target);
    if (access("/proc/self/fd", X_OK) == 0)
        draft->file = open(draft->temporary, O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
#endif
    return draft->file >= 0;
}

static bool open_draft(Draft *draft, const char *path)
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
        (void)fchmod(draft->file, facts.st_mode & 0777);
    return true;
}

clave_status draft_create(const char *path, Draft **out)
{
    *out = NULL;
    Draft *draft = calloc(1, sizeof *draft);
    if (!draft)
        return FAIL_NO_MEMORY();
    /* Opened by name, a standard output that appends to a file would replace that file. */
    draft->is_direct = strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
    snprintf(draft->name, sizeof draft->name, "%s", draft->is_direct ? "standard output" : path);
    draft->file = draft->is_direct ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1) : -1;
    if (draft->is_direct ? draft->file < 0 : !open_draft(draft, path)) {
        clave_status status = fail_to_write(draft);
        draft_release(draft);
        return status;
    }
    *out = draft;
    return CLAVE_OK;
}

clave_status draft_share(Draft *draft, char path[DRAFT_PATH_CAPACITY])
{
    *path = '\0';
    if (draft->is_direct)
        return CLAVE_OK;
    bool is_named = draft->has_temporary || take_temporary_name(draft);
    return is_named && realpath(draft->temporary, path) ? CLAVE_OK : fail_to_write(draft);
}

clave_status draft_create_guest(const char *name, Draft **out)
{
    Draft *draft = *out = calloc(1, sizeof *draft);
    if (!draft)
        return FAIL_NO_MEMORY();
    draft->file = -1;
    draft->is_guest = true;
    snprintf(draft->name, sizeof draft->name, "%s", name);
    return CLAVE_OK;
}

clave_status draft_join(Draft *guest, const char *path, uint64_t offset)
{
    guest->file = open(path, O_WRONLY | O_CLOEXEC);
    if (guest->file < 0 && errno == ENOENT)
        return FAIL(CLAVE_ERROR_FILE,
                    "cannot write '%s': its folder is not one that all ranks share", guest->name);
    if (guest->file < 0 || lseek(guest->file, (off_t)offset, SEEK_SET) < 0)
        return fail_to_write(guest);
    snprintf(guest->temporary, sizeof guest->temporary, "%s", path);
    guest->has_temporary = true;
    return CLAVE_OK;
}

clave_status draft_leave(Draft *guest)
{
    int file = guest->file;
    guest->file = -1;
    return close(file) == 0 ? CLAVE_OK : fail_to_write(guest);
}

void draft_set_filter(Draft *draft, DraftFilter *filter)
{
    draft->filter = filter;
}

DraftFilter *draft_filter(const Draft *draft)
{
    return draft->filter;
}

clave_status draft_write(Draft *draft, const void *bytes, size_t size)
{
    return draft->filter ? draft->filter->write(draft->filter, bytes, size)
                         : draft_write_unfiltered(draft, bytes, size);
}

clave_status draft_write_unfiltered(Draft *draft, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size && !draft->is_unwanted;) {
        size_t wanted = size - done < LARGEST_WRITE ? size - done : LARGEST_WRITE;
        ssize_t count = write(draft->file, (const char *)bytes + done, wanted);
        if (count >= 0)
            done += (size_t)count;
        else if (errno == EPIPE)
            draft->is_unwanted = true;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = draft->file, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return fail_to_write(draft);
    }
    return CLAVE_OK;
}

clave_status draft_commit(Draft *draft)
{
    if (draft->is_guest)
        return CLAVE_OK;
    if (draft->filter)
        TRY(draft->filter->finish(draft->filter));
    if (!draft->is_direct && !draft->has_temporary && !take_temporary_name(draft))
        return fail_to_write(draft);
    /* Network file systems report a full disk only now. */
    int file = draft->file;
    draft->file = -1;
    if (close(file) != 0 || (!draft->is_direct && rename(draft->temporary, draft->target) != 0))
        return fail_to_write(draft);
    draft->has_temporary = false;
    return CLAVE_OK;
}

void draft_restrict(Draft *draft, uint32_t mode)
{
    struct stat facts;
    if (!draft->is_direct && fstat(draft->file, &facts) == 0)
        (void)fchmod(draft->file, facts.st_mode & mode & 0777);
}

const char *draft_name(const Draft *draft)
{
    return draft->name;
}

bool draft_is_unwanted(const Draft *draft)
{
    return draft->is_unwanted;
}

void draft_abandon(const Draft *draft)
{
    if (draft->has_temporary)
        unlink(draft->temporary);
}

void draft_release(Draft *draft)
{
    if (!draft)
        return;
    if (draft->filter)
        draft->filter->release(draft->filter);
    if (draft->file >= 0)
        close(draft->file);
    draft_abandon(draft);
    free(draft);
}
