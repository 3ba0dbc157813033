/* Makes any of Clave's requests for memory, threads or leave to run code fail, and counts the
 * blocks and the mappings that it holds. With $FAULT_NO_CODE it never has that leave, as under
 * SELinux. Loading this redirects what Clave's own libraries, command and extension import, and
 * leaves the driver and Python alone. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "trigger.h"

#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void *count_block(void *block)
{
    held += block != NULL;
    return block;
}

static bool is_refused(const char *name)
{
    if (!must_fail(name))
        return false;
    errno = ENOMEM;
    return true;
}

static void *own_malloc(size_t bytes)
{
    return is_refused("malloc") ? NULL : count_block(malloc(bytes));
}

static void *own_calloc(size_t count, size_t bytes)
{
    return is_refused("calloc") ? NULL : count_block(calloc(count, bytes));
}

static void *own_realloc(void *block, size_t bytes)
{
    if (is_refused("realloc"))
        return NULL;
    return block ? realloc(block, bytes) : count_block(malloc(bytes));
}

static char *own_strdup(const char *text)
{
    return is_refused("strdup") ? NULL : count_block(strdup(text));
}

static int own_posix_memalign(void **out, size_t alignment, size_t bytes)
{
    int error = is_refused("posix_memalign") ? ENOMEM : posix_memalign(out, alignment, bytes);
    held += error == 0;
    return error;
}

static void own_free(void *block)
{
    held -= block != NULL;
    free(block);
}

static void *own_mmap64(void *place, size_t bytes, int access, int flags, int file, off64_t offset)
{
    void *memory =
        is_refused("mmap") ? MAP_FAILED : mmap64(place, bytes, access, flags, file, offset);
    held += memory != MAP_FAILED && !(flags & MAP_FIXED);
    return memory;
}

static int own_munmap(void *memory, size_t bytes)
{
    held--;
    return munmap(memory, bytes);
}

static int own_mprotect(void *memory, size_t bytes, int access)
{
    if (!(access & PROT_EXEC) || !(getenv("FAULT_NO_CODE") || is_refused("mprotect")))
        return mprotect(memory, bytes, access);
    errno = EACCES;
    return -1;
}

static int own_pthread_create(pthread_t *thread, const pthread_attr_t *settings,
                              void *(*work)(void *), void *state)
{
    return is_refused("pthread_create") ? EAGAIN : pthread_create(thread, settings, work, state);
}

static void *replacement_for(const char *name)
{
#define OFFER(function)                                                                            \
    if (strcmp(name, #function) == 0)                                                              \
    return (void *)own_##function
    OFFER(malloc);
    OFFER(calloc);
    OFFER(realloc);
    OFFER(strdup);
    OFFER(posix_memalign);
    OFFER(free);
    OFFER(mmap64);
    OFFER(munmap);
    OFFER(mprotect);
    OFFER(pthread_create);
    return NULL;
}

/* ---- The tables of imports ------------------------------------------------------------------- */

static void *at(ElfW(Addr) address)
{
    void *pointer;
    memcpy(&pointer, &address, sizeof pointer);
    return pointer;
}

/* glibc has already made the addresses among these absolute. */
static ElfW(Addr) dynamic_value(const ElfW(Dyn) * entry, long tag)
{
    while (entry->d_tag != DT_NULL && entry->d_tag != tag)
        entry++;
    return entry->d_un.d_ptr;
}

static void redirect(ElfW(Addr) base, const ElfW(Dyn) * dynamic, long table, long table_size)
{
    const ElfW(Sym) *symbols = at(dynamic_value(dynamic, DT_SYMTAB));
    const char *names = at(dynamic_value(dynamic, DT_STRTAB));
    const ElfW(Rela) *imports = at(dynamic_value(dynamic, table));
    size_t page = (size_t)getpagesize();
    for (size_t i = 0; i < dynamic_value(dynamic, table_size) / sizeof *imports; i++) {
        void *own = replacement_for(names + symbols[ELF64_R_SYM(imports[i].r_info)].st_name);
        ElfW(Addr) slot = base + imports[i].r_offset;
        if (own && mprotect(at(slot - slot % page), page, PROT_READ | PROT_WRITE) == 0)
            *(void **)at(slot) = own;
    }
}

static int visit(struct dl_phdr_info *object, size_t size, void *state)
{
    const char *path = *object->dlpi_name ? object->dlpi_name : program_invocation_name;
    if (strncmp(basename(path), "libclave", 8) != 0 && strcmp(basename(path), "clave") != 0 &&
        !strstr(path, "clave/_core."))
        return 0;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        if (object->dlpi_phdr[i].p_type != PT_DYNAMIC)
            continue;
        const ElfW(Dyn) *dynamic = at(object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);
        redirect(object->dlpi_addr, dynamic, DT_JMPREL, DT_PLTRELSZ);
        redirect(object->dlpi_addr, dynamic, DT_RELA, DT_RELASZ);
    }
    return 0;
}

__attribute__((constructor)) static void redirect_all(void)
{
    dl_iterate_phdr(visit, NULL);
}
