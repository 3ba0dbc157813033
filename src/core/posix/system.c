#include "core/system.h"

#include <dlfcn.h>
#include <errno.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <link.h>
#endif

enum { HUGE_PAGE = 2 << 20 };
enum { MAX_UNLOADS = 1024 }; /* since a C library need not unload at all */

void mutex_create(Mutex *mutex)
{
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(mutex, &attributes);
    pthread_mutexattr_destroy(&attributes);
}

void mutex_destroy(Mutex *mutex)
{
    pthread_mutex_destroy(mutex);
}

void mutex_lock(Mutex *mutex)
{
    pthread_mutex_lock(mutex);
}

bool mutex_try_lock(Mutex *mutex)
{
    return pthread_mutex_trylock(mutex) == 0;
}

void mutex_unlock(Mutex *mutex)
{
    pthread_mutex_unlock(mutex);
}

void run_once(Once *once, void (*work)(void))
{
    pthread_once(once, work);
}

void condition_variable_create(ConditionVariable *variable)
{
    pthread_cond_init(variable, NULL);
}

void condition_variable_destroy(ConditionVariable *variable)
{
    pthread_cond_destroy(variable);
}

void condition_variable_wait(ConditionVariable *variable, Mutex *mutex)
{
    pthread_cond_wait(variable, mutex);
}

void condition_variable_wake_all(ConditionVariable *variable)
{
    pthread_cond_broadcast(variable);
}

static void *run_thread(void *argument)
{
    const Thread *thread = argument;
    thread->work(thread->state);
    return NULL;
}

bool thread_start(Thread *thread)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
#ifndef __GLIBC__
    /* As much as glibc gives. macOS gives 512 KiB, too little for a deep formula's compiler. */
    pthread_attr_setstacksize(&attributes, 8 << 20);
#endif
    bool is_started = pthread_create(&thread->native, &attributes, run_thread, thread) == 0;
    pthread_attr_destroy(&attributes);
    return is_started;
}

void thread_join(Thread *thread)
{
    pthread_join(thread->native, NULL);
}

size_t system_processor_count(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (size_t)CPU_COUNT(&allowed);
#endif
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (size_t)count : 1;
}

double system_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void system_sleep(double seconds)
{
    nanosleep(&(struct timespec){.tv_nsec = (long)(1e9 * seconds)}, NULL);
}

void system_yield(void)
{
    sched_yield();
}

const char *system_variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/* What is tried before a bare name. */
static const char *const library_prefixes[] = {
#ifdef CLAVE_CARRIED_PREFIX
    /* The wheel's copies are renamed, so that nothing else in the process takes them for the
     * system's. */
    CLAVE_CARRIED_PREFIX,
#endif
#ifdef __APPLE__
    /* The system searches none of the folders of Homebrew and MacPorts. */
    "/opt/homebrew/lib/",
    "/opt/homebrew/opt/openblas/lib/",
    "/usr/local/lib/",
    "/usr/local/opt/openblas/lib/",
    "/opt/local/lib/",
#endif
    NULL,
};

void *system_load_library(const char *name)
{
    for (const char *const *prefix = library_prefixes; *prefix && !strchr(name, '/'); prefix++) {
        char path[256];
        snprintf(path, sizeof path, "%s%s", *prefix, name);
        void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
        if (library)
            return library;
    }
    return dlopen(name, RTLD_NOW | RTLD_LOCAL);
}

const char *system_library_error(void)
{
    const char *error = dlerror();
    return error ? error : "the system gives no reason";
}

bool system_library_is_absent(const char *name, const char *reason)
{
#ifdef __APPLE__
    return strstr(reason, name) && strstr(reason, "no such file") && !strstr(reason, "not loaded");
#else
    return strstr(reason, name) && strstr(reason, strerror(ENOENT));
#endif
}

AnyFunction system_find_function(void *library, const char *name)
{
    void *symbol = dlsym(library, name);
    AnyFunction function;
    memcpy(&function, &symbol, sizeof function);
    return function;
}

const char *system_own_path(void)
{
    static const char here;
    Dl_info own;
    return dladdr(&here, &own) && own.dli_fname ? own.dli_fname : "";
}

#ifdef __linux__
typedef struct Search {
    const char *part;
    char *path; /* to free */
} Search;

static int find_library(struct dl_phdr_info *library, size_t size, void *state)
{
    (void)size;
    Search *search = state;
    search->path = strstr(library->dlpi_name, search->part) ? strdup(library->dlpi_name) : NULL;
    return search->path != NULL;
}
#endif

/* Each round takes away one of the others' references, and the one that it needed to get at them.
 */
void system_unload_libraries(const char *part)
{
#ifdef __linux__
    Search search = {part};
    for (int i = 0; i < MAX_UNLOADS && dl_iterate_phdr(find_library, &search); i++) {
        void *library = dlopen(search.path, RTLD_NOW | RTLD_NOLOAD);
        free(search.path);
        if (library && dlclose(library) == 0)
            dlclose(library);
    }
#else
    (void)part;
#endif
}

void *system_allocate_pages(size_t bytes)
{
    bool is_huge = bytes >= HUGE_PAGE;
    void *memory = NULL;
    if (posix_memalign(&memory, is_huge ? HUGE_PAGE : 128, bytes ? bytes : 1) != 0)
        return NULL;
    system_prefer_huge_pages(memory, bytes);
    return memory;
}

void system_prefer_huge_pages(const void *memory, size_t bytes)
{
#ifdef MADV_HUGEPAGE
    size_t before = -(uintptr_t)memory % HUGE_PAGE;
    if (bytes >= before + HUGE_PAGE)
        madvise((char *)memory + before, bytes - before, MADV_HUGEPAGE);
#else
    (void)memory, (void)bytes;
#endif
}

void system_free_pages(void *memory)
{
    free(memory);
}

uint64_t system_memory(void)
{
    return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
}

void *system_install_code(const void *code, size_t bytes)
{
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return NULL;
    if (mprotect(memcpy(memory, code, bytes), bytes, PROT_READ | PROT_EXEC) == 0)
        return memory;
    munmap(memory, bytes);
    return NULL;
}

void system_free_code(void *code, size_t bytes)
{
    munmap(code, bytes);
}

void system_on_fork(void (*in_child)(void))
{
    pthread_atfork(NULL, NULL, in_child);
}
