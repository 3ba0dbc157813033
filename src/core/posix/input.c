#include "core/native.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

void native_close(Handle file)
{
    close((int)file);
}

void native_unmap(void *bytes, size_t size)
{
    munmap(bytes, size);
}

static Reason last_reason(void)
{
    return errno == ENOENT ? REASON_NO_FILE : strerror(errno);
}

Reason native_check_readable(const char *path)
{
    struct stat facts;
    if (stat(path, &facts) != 0 || access(path, R_OK) != 0)
        return last_reason();
    return S_ISDIR(facts.st_mode) ? strerror(EISDIR) : NULL;
}

Reason native_open_input(const char *path, Handle *out)
{
    *out = path ? open(path, O_RDONLY | O_CLOEXEC) : fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
    return *out < 0 ? last_reason() : NULL;
}

Reason native_read(Handle file, void *bytes, size_t capacity, size_t *count)
{
    size_t wanted = capacity < NATIVE_LARGEST_TRANSFER ? capacity : NATIVE_LARGEST_TRANSFER;
    ssize_t got;
    do
        got = read((int)file, bytes, wanted);
    while (got < 0 && errno == EINTR);
    *count = got < 0 ? 0 : (size_t)got;
    return got < 0 ? last_reason() : NULL;
}

FileVersion native_version(Handle file)
{
    struct stat facts;
    if (fstat((int)file, &facts) != 0 || !S_ISREG(facts.st_mode))
        return (FileVersion){0};
#ifdef __APPLE__
    struct timespec time = facts.st_mtimespec;
#else
    struct timespec time = facts.st_mtim;
#endif
    return (FileVersion){(uint64_t)facts.st_size,
                         (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec};
}

void native_peek(Handle file, uint64_t offset, void *bytes, size_t size)
{
    while (pread((int)file, bytes, size, (off_t)offset) < 0 && errno == EINTR)
        continue;
}

void *native_map_input(Handle file, size_t size)
{
    if (lseek((int)file, 0, SEEK_CUR) != 0)
        return NULL;
    void *bytes =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, (int)file, 0);
    return bytes == MAP_FAILED ? NULL : bytes;
}
