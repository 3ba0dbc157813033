#include "backend/opencl/alias.h"

#include "core/hash.h"

#include <string.h>

/* A new name costs a folder in PoCL's cache, and code for each size of group. So the first programs
 * keep their own, and their code; and so do many more, if they come a second time. */
enum { FIRST_KEPT = 128, MOST_KEPT = 2048, LOAD_COUNTERS = 1 << 16 };

/* The name lies in a binary's header, and is spelt in the letters from A to P. */
enum { NAME_OFFSET = 36, CHANGED_LETTERS = 16 };
static const char magic[] = "poclbin";

static Mutex lock = MUTEX_INITIALIZER;
static uint64_t kept[MOST_KEPT];
static size_t kept_count;
static uint32_t loads[LOAD_COUNTERS]; /* by hash, so that a name's count never repeats */

/* On any other, the driver would unload the code a second time. */
bool device_needs_aliases(const Device *device)
{
    return strcmp(device->info.platform->name, "Portable Computing Language") == 0 &&
           strncmp(device->driver_version, "3.1", strlen("3.1")) == 0 &&
           strncmp(device->name, "pthread", strlen("pthread")) == 0;
}

/* With its list full, PoCL holds the code of at most two kernels that nobody refers to. So these
 * push out any others, and each other. */
void alias_push_out_code(Queue *queue)
{
    static const char *source =
        "kernel void a() {} kernel void b() {} kernel void c() {} kernel void d() {}";
    const Driver *driver = queue->driver;
    mutex_lock(&lock);
    bool is_full = kept_count >= FIRST_KEPT;
    mutex_unlock(&lock);
    if (is_full && !queue->filler) {
        queue->filler = driver->clCreateProgramWithSource(queue->context, 1, &source, NULL, NULL);
        if (queue->filler)
            driver->clBuildProgram(queue->filler, 1, &queue->device->id, "", NULL, NULL);
    }
    size_t bytes;
    if (queue->filler)
        driver->clGetProgramInfo(queue->filler, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes,
                                 NULL);
}

/* 0 for a program that keeps its name. */
static uint32_t count_load(uint64_t program)
{
    for (size_t i = 0; i < kept_count; i++) {
        if (kept[i] == program)
            return 0;
    }
    uint32_t *count = &loads[program % LOAD_COUNTERS];
    if (kept_count >= (*count ? MOST_KEPT : FIRST_KEPT))
        return ++*count;
    kept[kept_count++] = program;
    return 0;
}

Alias alias_give(unsigned char *binary, size_t bytes)
{
    Alias alias = {0};
    if (bytes <= NAME_OFFSET + ALIAS_LENGTH || memcmp(binary, magic, sizeof magic) != 0)
        return alias;
    unsigned char *name = binary + NAME_OFFSET;
    uint64_t program = hash_bytes(name, ALIAS_LENGTH);
    mutex_lock(&lock);
    uint32_t load = count_load(program);
    mutex_unlock(&lock);
    if (!load)
        return alias;
    /* Nothing here is left to chance, so the next run of the process finds PoCL's cache warm. */
    const char *copy = system_own_path();
    uint64_t parts[] = {program, load, hash_bytes(copy, strlen(copy))};
    uint64_t digits = hash_bytes(parts, sizeof parts);
    for (size_t i = 1; i <= CHANGED_LETTERS; i++, digits /= 16)
        name[ALIAS_LENGTH - i] = (unsigned char)('A' + digits % 16);
    memcpy(alias.name, name, ALIAS_LENGTH);
    return alias;
}

void alias_unload(const Alias *alias)
{
    if (*alias->name)
        system_unload_libraries(alias->name);
}
