#include "io/npz/libzip.h"

#include "core/error.h"

Libzip libzip;
static bool is_found;

static void load(void)
{
    void *file = system_load_first(
        (const char *[]){"libzip.so.5", "libzip.so.4", "libzip.5.dylib", "zip.dll", NULL});
    is_found = file;
#define FIND(Result, name, parameters)                                                             \
    is_found = is_found && SYSTEM_FIND_POINTER(file, libzip, "zip_", name);
    LIBZIP_FUNCTIONS(FIND)
}

clave_status libzip_find(const char *name)
{
    static Once once = ONCE_INITIALIZER;
    run_once(&once, load);
    return is_found ? CLAVE_OK
                    : FAIL(CLAVE_ERROR_FILE, "'%s' needs libzip; install libzip4 or libzip5", name);
}
