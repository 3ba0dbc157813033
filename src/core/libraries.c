#include "core/libraries.h"

#include <stdatomic.h>
#include <string.h>

typedef enum Outcome { NOT_TRIED, IMPORTED, ABSENT } Outcome;

void *library_load(LibraryId library)
{
    return system_load_first(library_names(library));
}

bool library_import_from(void *file, const Import *imports)
{
    for (; file && imports->name; imports++) {
        AnyFunction function = system_find_function(file, imports->name);
        if (!function)
            return false;
        memcpy(imports->pointer, &function, sizeof function);
    }
    return file != NULL;
}

bool library_import(LibraryId library, const Import *imports)
{
    static Mutex lock = MUTEX_INITIALIZER;
    static _Atomic(Outcome) outcomes[LIBRARY_COUNT];
    if (outcomes[library] == NOT_TRIED) {
        mutex_lock(&lock);
        if (outcomes[library] == NOT_TRIED)
            outcomes[library] =
                library_import_from(library_load(library), imports) ? IMPORTED : ABSENT;
        mutex_unlock(&lock);
    }
    return outcomes[library] == IMPORTED;
}
