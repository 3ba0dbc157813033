#include "ops/product/library.h"

#include "core/error.h"

#include <clave/unstable/evaluation.h>
#include <stdio.h>
#include <string.h>

#include "core/libraries.h"

enum { PATH_CAPACITY = 4096, NAME_CAPACITY = 64 };

/* How builds decorate their names: plainly, and as NumPy 2, NumPy 1 and Apple do. */
typedef struct Naming {
    const char *prefix, *routine_suffix, *control_suffix;
} Naming;

static const Naming namings[] = {
    {"scipy_", "_64_", "64_"}, {"", "_64_", "64_"}, {"", "$NEWLAPACK$ILP64", ""}, {"", "_", ""}};

static struct {
    Once once;
    Mutex lock;
    char suggestion[PATH_CAPACITY];
    Library library;
    bool is_found;
    int (*count_threads)(void);
    void (*set_threads)(int);
    int holders, threads;
} state = {ONCE_INITIALIZER, MUTEX_INITIALIZER};

static AnyFunction find(void *file, const char *prefix, const char *name, const char *suffix)
{
    char whole[NAME_CAPACITY];
    snprintf(whole, sizeof whole, "%s%s%s", prefix, name, suffix);
    return system_find_function(file, whole);
}

static bool adopt(void *file, const Naming *naming)
{
    Library *library = &state.library;
    static const char *const names[ROUTINE_COUNT][2] = {
        {"sgemm", "dgemm"},   {"ssyevd", "dsyevd"}, {"sgesdd", "dgesdd"}, {"cgetrf", "zgetrf"},
        {"cgelqf", "zgelqf"}, {"cunglq", "zunglq"}, {"cheevd", "zheevd"}, {"cgesdd", "zgesdd"}};
    for (size_t i = 0; i < 2 * COUNT_OF(names); i++) {
        AnyFunction *place = &library->routines[i / 2][i % 2];
        *place = find(file, naming->prefix, names[i / 2][i % 2], naming->routine_suffix);
        if (!*place)
            return false;
    }
    library->has_long_integers = strstr(naming->routine_suffix, "64") != NULL;
    state.count_threads = (int (*)(void))find(file, naming->prefix, "openblas_get_num_threads",
                                              naming->control_suffix);
    state.set_threads = (void (*)(int))find(file, naming->prefix, "openblas_set_num_threads",
                                            naming->control_suffix);
    library->is_openblas = state.count_threads && state.set_threads;
    return true;
}

static void try_file(const char *path)
{
    void *file = system_load_library(path);
    for (size_t i = 0; file && i < COUNT_OF(namings) && !state.is_found; i++)
        state.is_found = adopt(file, &namings[i]);
}

static void load(void)
{
    if (*state.suggestion)
        try_file(state.suggestion);
    for (const char *const *name = library_names(LIBRARY_LAPACK); *name && !state.is_found; name++)
        try_file(*name);
}

const Library *library_find(void)
{
    run_once(&state.once, load);
    return state.is_found ? &state.library : NULL;
}

void clave_suggest_lapack(const char *path)
{
    snprintf(state.suggestion, sizeof state.suggestion, "%s", path);
}

void library_hold_threads(void)
{
    mutex_lock(&state.lock);
    if (state.library.is_openblas && state.holders++ == 0) {
        state.threads = state.count_threads();
        state.set_threads(1);
    }
    mutex_unlock(&state.lock);
}

void library_release_threads(void)
{
    mutex_lock(&state.lock);
    if (state.library.is_openblas && --state.holders == 0)
        state.set_threads(state.threads);
    mutex_unlock(&state.lock);
}
