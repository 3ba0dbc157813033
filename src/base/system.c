#include "base/system.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { PATH_CAPACITY = 4096, MOST_THREADS = 256, HUGE_PAGE = 2 << 20 };

void mutex_create(Mutex *mutex)
{
    pthread_mutex_init(mutex, NULL);
}

void mutex_destroy(Mutex *mutex)
{
    pthread_mutex_destroy(mutex);
}

void mutex_lock(Mutex *mutex)
{
    pthread_mutex_lock(mutex);
}

void mutex_unlock(Mutex *mutex)
{
    pthread_mutex_unlock(mutex);
}

void run_once(Once *once, void (*work)(void))
{
    pthread_once(once, work);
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

typedef struct Job {
    void (*work)(void *state, size_t index);
    void *state;
    size_t index;
    pthread_t thread;
} Job;

static void *run_job(void *argument)
{
    const Job *job = argument;
    job->work(job->state, job->index);
    return NULL;
}

void system_run_parallel(size_t count, void (*work)(void *state, size_t index), void *state)
{
    Job jobs[MOST_THREADS];
    size_t started = 0;
    for (; started + 1 < count && started < MOST_THREADS; started++) {
        jobs[started] = (Job){.work = work, .state = state, .index = started};
        if (pthread_create(&jobs[started].thread, NULL, run_job, &jobs[started]) != 0)
            break;
    }
    for (size_t index = started; index < count; index++)
        work(state, index);
    for (size_t index = 0; index < started; index++)
        pthread_join(jobs[index].thread, NULL);
}

double system_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void *system_load_library(const char *name)
{
    return dlopen(name, RTLD_NOW | RTLD_LOCAL);
}

const char *system_library_error(void)
{
    const char *error = dlerror();
    return error ? error : "the system gives no reason";
}

AnyFunction system_find_function(void *library, const char *name)
{
    void *symbol = dlsym(library, name);
    AnyFunction function;
    memcpy(&function, &symbol, sizeof function);
    return function;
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
#endif
}

void system_free_pages(void *memory)
{
    free(memory);
}

static bool make_folders(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    return mkdir(path, 0700) == 0 || errno == EEXIST;
}

bool system_cache_folder(char *path, size_t capacity)
{
    static const char *const places[][2] = {
        {"CLAVE_CACHE_DIR", ""},
#ifdef __APPLE__
        {"HOME", "/Library/Caches/clave"},
#else
        {"XDG_CACHE_HOME", "/clave"},
        {"HOME", "/.cache/clave"},
#endif
    };
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        const char *root = getenv(places[i][0]);
        if (root && *root)
            return (size_t)snprintf(path, capacity, "%s%s", root, places[i][1]) < capacity &&
                   make_folders(path);
    }
    return false;
}

bool system_replace_file(const char *path, const void *head, size_t head_bytes, const void *body,
                         size_t body_bytes)
{
    char draft[PATH_CAPACITY];
    if ((size_t)snprintf(draft, sizeof draft, "%s.XXXXXX", path) >= sizeof draft)
        return false;
    int file = mkstemp(draft);
    if (file < 0)
        return false;
    bool is_whole = write(file, head, head_bytes) == (ssize_t)head_bytes &&
                    write(file, body, body_bytes) == (ssize_t)body_bytes;
    if (close(file) == 0 && is_whole && rename(draft, path) == 0)
        return true;
    unlink(draft);
    return false;
}

/* Adds up the files that end in `suffix`, after removing those written before `cutoff`. */
static size_t sweep_folder(DIR *folder, const char *suffix, time_t cutoff, time_t *oldest)
{
    size_t total = 0;
    *oldest = time(NULL);
    rewinddir(folder);
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        const char *ending = strrchr(entry->d_name, '.');
        struct stat facts;
        if (!ending || strcmp(ending, suffix) != 0 ||
            fstatat(dirfd(folder), entry->d_name, &facts, 0) != 0)
            continue;
        if (facts.st_mtime < cutoff) {
            unlinkat(dirfd(folder), entry->d_name, 0);
            continue;
        }
        total += (size_t)facts.st_size;
        if (facts.st_mtime < *oldest)
            *oldest = facts.st_mtime;
    }
    return total;
}

void system_trim_folder(const char *path, const char *suffix, size_t bytes)
{
    DIR *folder = opendir(path);
    if (!folder)
        return;
    /* Each sweep drops the older half of the time that the files span, so none needs sorting. */
    time_t cutoff = 0, oldest = 0;
    while (sweep_folder(folder, suffix, cutoff, &oldest) > bytes)
        cutoff = oldest + (time(NULL) - oldest) / 2 + 1;
    closedir(folder);
}
