#include "user_kernel/checker/oclgrind.h"

#include "core/error.h"
#include "core/file/file.h"
#include "core/system.h"

#include <string.h>

/* The library lies near the `oclgrind` command, wherever that is installed. */
clave_status oclgrind_find_driver(char path[OCLGRIND_PATH_CAPACITY])
{
    static const char *const places[] = {"lib/oclgrind", "lib64/oclgrind", "lib", "lib64"};
    const char *folders = system_variable("PATH");
    if (!folders)
        folders = "/usr/bin";
    for (int length; (length = (int)strcspn(folders += strspn(folders, ":"), ":"));
         folders += length)
        for (size_t i = 0; i < COUNT_OF(places); i++) {
            snprintf(path, OCLGRIND_PATH_CAPACITY, "%.*s/../%s/liboclgrind-rt-icd.so", length,
                     folders, places[i]);
            if (file_check_readable(path) == CLAVE_OK)
                return CLAVE_OK;
        }
    return FAIL(CLAVE_ERROR_DEVICE,
                "checking needs Oclgrind, which is not installed or not on the PATH (on Debian and "
                "Ubuntu: apt install oclgrind)");
}

clave_status oclgrind_create_log(FILE **log, char path[OCLGRIND_PATH_CAPACITY])
{
    *log = tmpfile();
    if (!*log)
        return FAIL(CLAVE_ERROR_FILE, "cannot create a temporary file for Oclgrind's log");
    snprintf(path, OCLGRIND_PATH_CAPACITY, "/dev/fd/%d", fileno(*log));
    return CLAVE_OK;
}
