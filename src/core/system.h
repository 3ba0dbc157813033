/* The operating system: threads, time, the environment, shared libraries and pages. */
#ifndef CLAVE_CORE_SYSTEM_H
#define CLAVE_CORE_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
/* Each of these is one pointer there, so <windows.h> and its macros can stay out of the other
 * files. */
typedef struct Mutex {
    void *lock;
    volatile unsigned long owner, depth;
} Mutex;
typedef void *Once, *ConditionVariable, *NativeThread;
#define MUTEX_INITIALIZER                                                                          \
    {                                                                                              \
        0                                                                                          \
    }
#define ONCE_INITIALIZER NULL
#else
#include <pthread.h>
typedef pthread_mutex_t Mutex;
typedef pthread_once_t Once;
typedef pthread_cond_t ConditionVariable;
typedef pthread_t NativeThread;
#define MUTEX_INITIALIZER PTHREAD_MUTEX_INITIALIZER
#define ONCE_INITIALIZER PTHREAD_ONCE_INIT
#endif

/* The thread that holds such a one may take it again. */
void mutex_create(Mutex *mutex);
void mutex_destroy(Mutex *mutex);
void mutex_lock(Mutex *mutex);
bool mutex_try_lock(Mutex *mutex);
void mutex_unlock(Mutex *mutex);
void run_once(Once *once, void (*work)(void));

void condition_variable_create(ConditionVariable *variable);
void condition_variable_destroy(ConditionVariable *variable);
/* The mutex must be held just once. It may return without having been woken. */
void condition_variable_wait(ConditionVariable *variable, Mutex *mutex);
void condition_variable_wake_all(ConditionVariable *variable);

/* It must stay where it is until it is joined. */
typedef struct Thread {
    void (*work)(void *state);
    void *state;
    NativeThread native;
} Thread;

bool thread_start(Thread *thread);
void thread_join(Thread *thread);

/* The processors that this process may run on. */
size_t system_processor_count(void);

/* How many threads to share some items among, so that each has the least that repays it. */
size_t system_threads_for(size_t items, size_t least, size_t max_threads);

/* Calls work(state, 0) to work(state, count - 1), each on a thread of its own, and returns when
 * all have. Calls for which no thread can be started run one after another. */
void system_run_parallel(size_t count, void (*work)(void *state, size_t index), void *state);

/* Seconds since some fixed moment. */
double system_seconds(void);
/* For less than a second. A signal may end it early. */
void system_sleep(double seconds);
/* Lets another thread have this processor, if one is waiting for it. */
void system_yield(void);

/* In UTF-8, and valid until this thread asks for another. NULL if it is unset or empty. */
const char *system_variable(const char *name);

typedef void (*AnyFunction)(void);

/* NULL if it is absent. These are never unloaded: drivers do not survive that. */
void *system_load_library(const char *name);
const char *system_library_error(void); /* why the last one did not load */
/* Whether that reason says no more than that the library itself is not there. */
bool system_library_is_absent(const char *name, const char *reason);
AnyFunction system_find_function(void *library, const char *name);

/* The file that this code was loaded from. */
const char *system_own_path(void);
/* On Linux, unloads the libraries that have this in their path, whoever has loaded them. */
void system_unload_libraries(const char *part);

/* The first that loads, of the names that a library goes by. They end with NULL. */
static inline void *system_load_first(const char *const *names)
{
    void *library = NULL;
    while (!library && *names)
        library = system_load_library(*names++);
    return library;
}

/* For a struct of pointers to a library's functions, with the types that its header declares. */
#define SYSTEM_DECLARE_FUNCTION(name) __typeof__(name) *name;

/* The same, where there is no header. */
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define SYSTEM_DECLARE_POINTER(Result, name, parameters) Result(*name) parameters;

/* Memory aligned for any vector, on huge pages where that helps. NULL if there is none. */
void *system_allocate_pages(size_t bytes);
void system_free_pages(void *memory);
void system_prefer_huge_pages(const void *memory, size_t bytes);
/* All of the machine's, in bytes. */
uint64_t system_memory(void);

/* A copy that can be run and not written; NULL if the system allows none. */
void *system_install_code(const void *code, size_t bytes);
void system_free_code(void *code, size_t bytes);

/* Has this called in each child that the process forks, where none of its other threads live on. */
void system_on_fork(void (*in_child)(void));

#endif
