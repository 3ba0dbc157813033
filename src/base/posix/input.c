#include "base/native.h"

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

void *native_map_input(Handle file, size_t *size)
{
    struct stat facts;
    if (fstat((int)file, &facts) != 0 || !S_ISREG(facts.st_mode) || facts.st_size <= 0 ||
        (uintmax_t)facts.st_size > SIZE_MAX || lseek((int)file, 0, SEEK_CUR) != 0)
        return NULL;
    void *bytes = mmap(NULL, (size_t)facts.st_size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_NORESERVE, (int)file, 0);
    if (bytes == MAP_FAILED)
        return NULL;
    *size = (size_t)facts.st_size;
    return bytes;
}
