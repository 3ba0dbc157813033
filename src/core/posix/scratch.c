#include "core/native.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* The number after `label` in a small file, or UINT64_MAX. */
static uint64_t read_number(const char *path, const char *label)
{
    char text[NATIVE_PATH_CAPACITY] = "", *end;
    FILE *file = fopen(path, "re");
    if (file) {
        text[fread(text, 1, sizeof text - 1, file)] = '\0';
        fclose(file);
    }
    const char *start = strstr(text, label);
    if (!start)
        return UINT64_MAX;
    start += strlen(label);
    uint64_t number = strtoull(start, &end, 10);
    return end == start ? UINT64_MAX : number;
}

uint64_t native_free_memory(void)
{
    uint64_t kibibytes = read_number("/proc/meminfo", "MemAvailable:");
    uint64_t bytes = kibibytes == UINT64_MAX
                         ? (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE)
                         : kibibytes << 10;
    uint64_t of_container = read_number("/sys/fs/cgroup/memory.max", "");
    bytes = of_container < bytes ? of_container : bytes;
    struct rlimit limit;
    return getrlimit(RLIMIT_DATA, &limit) == 0 && limit.rlim_cur < bytes ? limit.rlim_cur : bytes;
}

uint64_t native_free_on_disk(const char *folder)
{
    struct statvfs facts;
    return statvfs(folder, &facts) == 0 ? (uint64_t)facts.f_bavail * facts.f_frsize : 0;
}

/* Not /tmp, which is often memory. */
const char *native_scratch_folder(void)
{
    return "/var/tmp";
}

Reason native_map_scratch(const char *folder, size_t size, Handle *file, char **bytes)
{
    char path[NATIVE_PATH_CAPACITY];
    snprintf(path, sizeof path, "%s/clave-XXXXXX", folder);
    *file = mkostemp(path, O_CLOEXEC);
    if (*file < 0)
        return strerror(errno);
    unlink(path);
    if (ftruncate((int)*file, (off_t)size) != 0)
        return strerror(errno);
    void *mapped = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, (int)*file, 0);
    if (mapped == MAP_FAILED)
        return strerror(errno);
    *bytes = mapped;
    return NULL;
}

Reason native_reserve(Handle file, size_t offset, size_t size)
{
#ifdef __APPLE__
    fstore_t store = {F_ALLOCATEALL, F_PEOFPOSMODE, .fst_length = (off_t)size};
    int cause = fcntl((int)file, F_PREALLOCATE, &store) < 0 ? errno : 0;
    (void)offset;
#else
    /* A fault takes a whole page, which can be several blocks. */
    size_t page = (size_t)sysconf(_SC_PAGESIZE), before = offset % page;
    int cause = posix_fallocate((int)file, (off_t)(offset - before),
                                (off_t)((before + size + page - 1) / page * page));
#endif
    return cause ? strerror(cause) : NULL;
}

void *native_map_sparse(size_t size)
{
    void *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return bytes == MAP_FAILED ? NULL : bytes;
}
