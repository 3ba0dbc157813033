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
static int map_file(Spill *spill)
{
    char path[PATH_CAPACITY];
    snprintf(path, sizeof path, "%s/clave-XXXXXX", spill_folder());
    spill->sparse_file = mkostemp(path, O_CLOEXEC);
    if (spill->sparse_file < 0)
        return errno;
    unlink(path);
    if (ftruncate(spill->sparse_file, (off_t)spill->size) != 0)
        return errno;
    void *bytes =
        mmap(NULL, spill->size, PROT_READ | PROT_WRITE, MAP_SHARED, spill->sparse_file, 0);
    if (bytes == MAP_FAILED)
        return errno;
    spill->bytes = bytes;
    spill->is_mapped = true;
    return 0;
}

static void map_memory(Spill *spill)
{
    void *bytes = mmap(NULL, spill->size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    spill->is_mapped = bytes != MAP_FAILED;
    spill->bytes = spill->is_mapped ? bytes : NULL;
}

/* In memory if it can and may be. */
static clave_status create(uint64_t size, bool is_file, bool is_sparse, Spill **out)
{
    Spill *spill = size <= SIZE_MAX ? malloc(sizeof *spill) : NULL;
    *out = NULL;
    if (!spill)
        return FAIL_NO_MEMORY();
    *spill = (Spill){.size = (size_t)size, .sparse_file = -1};
    if (!size || (!is_file && !is_sparse))
        spill->bytes = system_allocate_pages(spill->size);
    else if (!is_file)
        map_memory(spill);
    int cause = spill->bytes ? 0 : map_file(spill);
    if (!cause) {
        *out = spill;
        return CLAVE_OK;
    }
    spill_release(spill);
    return fail_to_spill(size, spill_folder(), cause);
}

clave_status spill_create_sparse(uint64_t size, bool is_file, Spill **out)
{
    return create(size, is_file, true, out);
}

clave_status spill_reserve(const Spill *spill, const char *first, size_t size)
{
    if (spill->sparse_file < 0 || size == 0) {
        system_prefer_huge_pages(first, size);
        return CLAVE_OK;
    }
    /* A fault takes a whole page, which can be several blocks. */
    size_t page = (size_t)sysconf(_SC_PAGESIZE), before = (size_t)(first - spill->bytes) % page;
    int cause = size > free_on_disk(spill_folder())
                    ? ENOSPC
                    : posix_fallocate(spill->sparse_file, (off_t)(first - before - spill->bytes),
                                      (off_t)((before + size + page - 1) / page * page));
    return cause ? fail_to_spill(size, spill_folder(), cause) : CLAVE_OK;
}

clave_status spill_create(uint64_t size, bool is_file, Spill **out)
{
    TRY(create(size, is_file, false, out));
    Spill *spill = *out;
    if (spill->sparse_file < 0)
        return CLAVE_OK;
    clave_status status = spill_reserve(spill, spill->bytes, spill->size);
    close(spill->sparse_file);
    spill->sparse_file = -1;
    if (status != CLAVE_OK) {
        spill_release(spill);
        *out = NULL;
    }
    return status;
}

void spill_release(void *spill)
{
    Spill *own = spill;
    if (!own)
        return;
    if (own->is_mapped)
        munmap(own->bytes, own->size);
    else
        system_free_pages(own->bytes);
    if (own->sparse_file >= 0)
        close(own->sparse_file);
    free(own);
}
