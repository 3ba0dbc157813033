#include "core/system.h"

#include "core/error.h"
#include "core/path.h"
#include "core/windows/wide.h"

#include <malloc.h>
#include <process.h>
#include <stdio.h>

/* The stack is a POSIX thread's, since the compiler recurses. It costs only addresses. */
enum { STACK_BYTES = 8 << 20 };

_Static_assert(sizeof(void *) == sizeof(SRWLOCK) && sizeof(Once) == sizeof(INIT_ONCE) &&
                   sizeof(ConditionVariable) == sizeof(CONDITION_VARIABLE),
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

bool mutex_try_lock(Mutex *mutex)
{
    if (mutex->owner != GetCurrentThreadId() &&
        !TryAcquireSRWLockExclusive((SRWLOCK *)&mutex->lock))
        return false;
    mutex->owner = GetCurrentThreadId();
    mutex->depth++;
    return true;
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

void condition_variable_create(ConditionVariable *variable)
{
    InitializeConditionVariable((CONDITION_VARIABLE *)variable);
}

void condition_variable_destroy(ConditionVariable *variable)
{
    (void)variable;
}

void condition_variable_wait(ConditionVariable *variable, Mutex *mutex)
{
    mutex->owner = mutex->depth = 0;
    SleepConditionVariableSRW((CONDITION_VARIABLE *)variable, (SRWLOCK *)&mutex->lock, INFINITE, 0);
    mutex->owner = GetCurrentThreadId();
    mutex->depth = 1;
}

void condition_variable_wake_all(ConditionVariable *variable)
{
    WakeAllConditionVariable((CONDITION_VARIABLE *)variable);
}

static unsigned __stdcall run_thread(void *argument)
{
    const Thread *thread = argument;
    thread->work(thread->state);
    return 0;
}

bool thread_start(Thread *thread)
{
    thread->native = windows_handle((Handle)_beginthreadex(
        NULL, STACK_BYTES, run_thread, thread, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL));
    return thread->native != NULL;
}

void thread_join(Thread *thread)
{
    WaitForSingleObject(thread->native, INFINITE);
    CloseHandle(thread->native);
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

void system_yield(void)
{
    SwitchToThread();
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

static void *load_from(const wchar_t *path, DWORD places)
{
    HMODULE library = LoadLibraryExW(path, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS | places);
    loading_error = GetLastError();
    return library;
}

/* What it imports is sought beside it too. */
static void *load_file(const char *path)
{
    WideText whole = wide_text(path);
    GetFullPathNameW(wide_text(path).text, COUNT_OF(whole.text), whole.text, NULL);
    return load_from(whole.text, LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR);
}

/* A bare name is sought beside this code, wherever the program is, and then beside the program and
 * among the system's. The current folder is not searched, since anyone may have left a DLL there.
 */
void *system_load_library(const char *name)
{
    if (path_folder_length(name))
        return load_file(name);
    const char *own = system_own_path();
    char beside[NATIVE_PATH_CAPACITY];
    snprintf(beside, sizeof beside, "%.*s%s", (int)path_folder_length(own), own, name);
    void *library = *own ? load_file(beside) : NULL;
    return library ? library : load_from(wide_text(name).text, 0);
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

/* As on POSIX, a library's functions include those of the libraries that it imports. */
AnyFunction system_find_function(void *library, const char *name)
{
    FARPROC function = library ? GetProcAddress(library, name) : NULL;
    if (function || !library)
        return (AnyFunction)function;
    const char *image = library;
    const IMAGE_NT_HEADERS *headers =
        (const void *)(image + ((const IMAGE_DOS_HEADER *)library)->e_lfanew);
    DWORD offset =
        headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    for (const IMAGE_IMPORT_DESCRIPTOR *import = (const void *)(image + offset);
         offset && import->Name && !function; import++) {
        HMODULE imported = GetModuleHandleA(image + import->Name);
        function = imported ? GetProcAddress(imported, name) : NULL;
    }
    return (AnyFunction)function;
}

static char own_path[NATIVE_PATH_CAPACITY];

static void find_own_path(void)
{
    HMODULE module;
    WideText wide;
    if (!GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                                GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                            (const void *)own_path, &module) ||
        !GetModuleFileNameW(module, wide.text, COUNT_OF(wide.text)) ||
        !wide_to_utf8(wide.text, own_path, sizeof own_path))
        *own_path = '\0';
}

const char *system_own_path(void)
{
    static Once once = ONCE_INITIALIZER;
    run_once(&once, find_own_path);
    return own_path;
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

uint64_t system_memory(void)
{
    MEMORYSTATUSEX status = {sizeof status};
    GlobalMemoryStatusEx(&status);
    return status.ullTotalPhys;
}

void *system_install_code(const void *code, size_t bytes)
{
    DWORD before;
    void *memory = VirtualAlloc(NULL, bytes, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE);
    if (!memory || VirtualProtect(memcpy(memory, code, bytes), bytes, PAGE_EXECUTE_READ, &before))
        return memory;
    system_free_code(memory, bytes);
    return NULL;
}

void system_free_code(void *code, size_t bytes)
{
    (void)bytes;
    VirtualFree(code, 0, MEM_RELEASE);
}

void system_on_fork(void (*in_child)(void))
{
    (void)in_child;
}
