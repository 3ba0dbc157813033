#include "base/spill.h"

#include "base/system.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { PATH_CAPACITY = 4096 };

/* The number after `label` in a small file, or UINT64_MAX. */
static uint64_t read_number(const char *path, const char *label)
{
    char text[PATH_CAPACITY] = "", *end;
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

uint64_t spill_free_memory(void)
{
    uint64_t kibibytes = read_number("/proc/meminfo", "MemAvailable:");
    uint64_t bytes = kibibytes == UINT64_MAX
                         ? (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE)
                         : kibibytes << 10;
    uint64_t of_container = read_number("/sys/fs/cgroup/memory.max", "");
    return of_container < bytes ? of_container : bytes;
}

/* Not /tmp, which is often memory. */
static const char *spill_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/var/tmp";
}

static uint64_t free_on_disk(const char *folder)
{
    struct statvfs facts;
    return statvfs(folder, &facts) == 0 ? (uint64_t)facts.f_bavail * facts.f_frsize : 0;
}

static clave_status fail_to_spill(uint64_t size, const char *folder, int cause)
{
    return FAIL(CLAVE_ERROR_MEMORY,
                "out of memory: an array of %s fits neither the device nor the host, and cannot go "
                "to '%s', where %s would fit: %s; TMPDIR names another folder",
                byte_count(size).text, folder, byte_count(free_on_disk(folder)).text,
                strerror(cause));
}

clave_status spill_check(uint64_t size)
{
    const char *folder = spill_folder();
    bool fits = size <= spill_free_memory() || size <= free_on_disk(folder);
    return fits ? CLAVE_OK : fail_to_spill(size, folder, ENOSPC);
}

/* Returns 0 or an errno. */
static int map_file(const char *folder, Spill *spill)
{
    char path[PATH_CAPACITY];
    snprintf(path, sizeof path, "%s/clave-XXXXXX", folder);
    int file = mkostemp(path, O_CLOEXEC);
    if (file < 0)
        return errno;
    unlink(path);
    int cause =
        spill->size > free_on_disk(folder) ? ENOSPC : posix_fallocate(file, 0, (off_t)spill->size);
    void *bytes =
        cause ? MAP_FAILED : mmap(NULL, spill->size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (bytes != MAP_FAILED)
        spill->bytes = bytes;
    else if (!cause)
        cause = errno;
    close(file);
    return cause;
}

clave_status spill_create(uint64_t size, bool is_file, Spill **out)
{
    Spill *spill = size <= SIZE_MAX ? malloc(sizeof *spill) : NULL;
    *out = NULL;
    if (!spill)
        return FAIL_NO_MEMORY();
    *spill = (Spill){is_file && size ? NULL : system_allocate_pages((size_t)size), (size_t)size};
    spill->is_file = !spill->bytes;
    const char *folder = spill_folder();
    int cause = spill->is_file ? map_file(folder, spill) : 0;
    if (!cause) {
        *out = spill;
        return CLAVE_OK;
    }
    free(spill);
    return fail_to_spill(size, folder, cause);
}

void spill_release(void *spill)
{
    Spill *own = spill;
    if (own && own->is_file)
        munmap(own->bytes, own->size);
    else if (own)
        system_free_pages(own->bytes);
    free(own);
}
