#include "core/system.h"

#include "core/error.h"
#include "core/path.h"
#include "core/windows/wide.h"

#include <malloc.h>
#include <process.h>

/* The stack is a POSIX thread's, since the compiler recurses. It costs only addresses. */
enum { MAX_THREADS = 256, STACK_BYTES = 8 << 20 };

_Static_assert(sizeof(void *) == sizeof(SRWLOCK) && sizeof(Once) == sizeof(INIT_ONCE),
               "system.h takes them for pointers");

void mutex_create(Mutex *mutex)
{
    *mutex = (Mutex){0};
}

void mutex_destroy(Mutex *mutex)
{
    (void)mutex;
}

void mutex_lock(Mutex *mutex)
{
    if (mutex->owner != GetCurrentThreadId()) {
        AcquireSRWLockExclusive((SRWLOCK *)&mutex->lock);
        mutex->owner = GetCurrentThreadId();
    }
    mutex->depth++;
}

void mutex_unlock(Mutex *mutex)
{
    if (--mutex->depth)
        return;
    mutex->owner = 0;
    ReleaseSRWLockExclusive((SRWLOCK *)&mutex->lock);
}

void run_once(Once *once, void (*work)(void))
{
    BOOL is_first = FALSE;
    InitOnceBeginInitialize((INIT_ONCE *)once, 0, &is_first, NULL);
    if (!is_first)
        return;
    work();
    InitOnceComplete((INIT_ONCE *)once, 0, NULL);
}

size_t system_processor_count(void)
{
    DWORD_PTR allowed = 0, all;
    size_t count = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    for (; allowed; allowed &= allowed - 1)
        count++;
    return count ? count : GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

typedef struct ThreadTask {
    void (*work)(void *state, size_t index);
    void *state;
    size_t index;
    Handle thread;
} ThreadTask;

static unsigned __stdcall run_job(void *argument)
{
    const ThreadTask *thread_task = argument;
    thread_task->work(thread_task->state, thread_task->index);
    return 0;
}

void system_run_parallel(size_t count, void (*work)(void *state, size_t index), void *state)
{
    ThreadTask thread_tasks[MAX_THREADS];
    size_t started = 0;
    for (; started + 1 < count && started < MAX_THREADS; started++) {
        thread_tasks[started] = (ThreadTask){work, state, started};
        thread_tasks[started].thread =
            (Handle)_beginthreadex(NULL, STACK_BYTES, run_job, &thread_tasks[started],
                                   STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
        if (!thread_tasks[started].thread)
            break;
    }
    for (size_t index = started; index < count; index++)
        work(state, index);
    while (started--) {
        WaitForSingleObject(windows_handle(thread_tasks[started].thread), INFINITE);
        native_close(thread_tasks[started].thread);
    }
}

double system_seconds(void)
{
    LARGE_INTEGER ticks, per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&per_second);
    return (double)ticks.QuadPart / (double)per_second.QuadPart;
}

void system_sleep(double seconds)
{
    Sleep((DWORD)(1e3 * seconds));
}

/* The C library's copy of the environment is not Unicode, and misses what other languages set. */
const char *system_variable(const char *name)
{
    static _Thread_local char value[NATIVE_PATH_CAPACITY];
    WideText wide;
    DWORD length = GetEnvironmentVariableW(wide_text(name).text, wide.text, COUNT_OF(wide.text));
    bool is_set = length && length < COUNT_OF(wide.text);
    return is_set && wide_to_utf8(wide.text, value, sizeof value) ? value : NULL;
}

static _Thread_local DWORD loading_error;

/* The current folder is not searched, since anyone may have left a DLL there. */
void *system_load_library(const char *name)
{
    DWORD places = LOAD_LIBRARY_SEARCH_DEFAULT_DIRS;
    WideText wide = wide_text(name);
    if (path_folder_length(name) &&
        GetFullPathNameW(wide_text(name).text, COUNT_OF(wide.text), wide.text, NULL))
        places |= LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR;
    HMODULE library = LoadLibraryExW(wide.text, NULL, places);
    loading_error = GetLastError();
    return library;
}

const char *system_library_error(void)
{
    return windows_reason(loading_error);
}

/* Windows says the same of a library that lacks one of its own. */
bool system_library_is_absent(const char *name, const char *reason)
{
    (void)name, (void)reason;
    return loading_error == ERROR_MOD_NOT_FOUND;
}

AnyFunction system_find_function(void *library, const char *name)
{
    return (AnyFunction)GetProcAddress(library, name);
}

const char *system_own_path(void)
{
    return "";
}

void system_unload_libraries(const char *part)
{
    (void)part;
}

void *system_allocate_pages(size_t bytes)
{
    return _aligned_malloc(bytes ? bytes : 1, 128);
}

/* Large pages take a privilege there. */
void system_prefer_huge_pages(const void *memory, size_t bytes)
{
    (void)memory, (void)bytes;
}

void system_free_pages(void *memory)
{
    _aligned_free(memory);
}
