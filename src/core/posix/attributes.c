#include "core/posix/attributes.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __linux__
#include <linux/limits.h>
#include <sys/xattr.h>

/* The others under "security." vouch for the old content, or give it privileges. */
static bool is_passed_on(const char *name)
{
    return strncmp(name, "security.", strlen("security.")) != 0 ||
           strcmp(name, "security.selinux") == 0;
}

/* The access control list is one of them. */
static void copy_extended(const char *path, int file)
{
    fremovexattr(file, "system.posix_acl_access"); /* which its folder may have given it */
    char *names = malloc(XATTR_LIST_MAX + XATTR_SIZE_MAX);
    ssize_t length = names ? listxattr(path, names, XATTR_LIST_MAX) : 0;
    for (ssize_t at = 0; at < length; at += (ssize_t)strlen(names + at) + 1) {
        char *value = names + XATTR_LIST_MAX;
        ssize_t size = getxattr(path, names + at, value, XATTR_SIZE_MAX);
        if (size >= 0 && is_passed_on(names + at))
            fsetxattr(file, names + at, value, (size_t)size, 0);
    }
    free(names);
}
#elif defined(__APPLE__)
#include <copyfile.h>
#include <fcntl.h>

static void copy_extended(const char *path, int file)
{
    int old = open(path, O_RDONLY | O_CLOEXEC);
    if (old < 0)
        return;
    fcopyfile(old, file, NULL, COPYFILE_ACL | COPYFILE_XATTR);
    close(old);
}
#else
static void copy_extended(const char *path, int file)
{
    (void)path, (void)file;
}
#endif

static bool give_away(int file, const struct stat *facts)
{
    struct stat own;
    if (fstat(file, &own) == 0 && own.st_uid == facts->st_uid && own.st_gid == facts->st_gid)
        return true;
    /* A user who may not name another owner may still name a group. */
    return fchown(file, (uid_t)-1, facts->st_gid) == 0 &&
           fchown(file, facts->st_uid, (gid_t)-1) == 0;
}

bool attributes_copy(const char *path, const struct stat *facts, int file)
{
    copy_extended(path, file);
    bool is_given = give_away(file, facts);
    (void)fchmod(file, facts->st_mode & (is_given ? 07777 : 0777));
    return is_given;
}
