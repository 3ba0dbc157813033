#include "../checker.h"

#include "../../host.h"
#include "../../messages.h"

#include <clave/unstable/io.h>
#include <clave/unstable/signature.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PATH_CAPACITY = 4096 };

/* The library lies near the `oclgrind` command, wherever that is installed. */
static bool find_driver(char path[PATH_CAPACITY])
{
    static const char *const places[] = {"lib/oclgrind", "lib64/oclgrind", "lib", "lib64"};
    const char *folders = getenv("PATH");
    if (!folders)
        folders = "/usr/bin";
    for (int length; (length = (int)strcspn(folders += strspn(folders, ":"), ":"));
         folders += length)
        for (size_t i = 0; i < COUNT_OF(places); i++) {
            snprintf(path, PATH_CAPACITY, "%.*s/../%s/liboclgrind-rt-icd.so", length, folders,
                     places[i]);
            if (clave_file_check(path) == CLAVE_OK)
                return true;
        }
    return false;
}

static void choose_driver(const char *driver)
{
    static const char *const defaults[][2] = {
        /* Its own limits are below those of real devices. */
        {"OCLGRIND_GLOBAL_MEM_SIZE", "2147483647"},
        {"OCLGRIND_LOCAL_MEM_SIZE", "65536"},
        /* The optimiser removes faults, and makes instructions that Oclgrind does not know. */
        {"OCLGRIND_BUILD_OPTIONS", "-cl-opt-disable -w"},
    };
    for (size_t i = 0; i < COUNT_OF(defaults); i++)
        if (!getenv(defaults[i][0]))
            host_set_variable(defaults[i][0], defaults[i][1]);
    host_set_variable("CLAVE_DRIVER", driver);
    host_set_variable("CLAVE_DEVICE", NULL);
    /* The cache does not know of those options. */
    host_set_variable("CLAVE_CACHE_DIR", HOST_NULL_DEVICE);
}

clave_status checker_open(Checker *checker, const clave_options *options)
{
    char driver[PATH_CAPACITY], log_path[32], most_reports[16];
    if (!find_driver(driver))
        return FAIL(CLAVE_ERROR_DEVICE,
                    "--check needs Oclgrind, which is not installed or not on the PATH (on Debian "
                    "and Ubuntu: apt install oclgrind)");
    choose_driver(driver);
    checker->log = tmpfile();
    if (!checker->log)
        return FAIL(CLAVE_ERROR_FILE, "cannot create a temporary file for Oclgrind's log");
    snprintf(log_path, sizeof log_path, "/dev/fd/%d", fileno(checker->log));
    snprintf(most_reports, sizeof most_reports, "%d", CHECKER_MOST_REPORTS);
    /* Oclgrind reads these as it makes each context. */
    const char *const checks[][2] = {
        {"OCLGRIND_DATA_RACES", "1"},
        {"OCLGRIND_UNINITIALIZED", checker->seeks_uninitialised ? "1" : NULL},
        {"OCLGRIND_MAX_ERRORS", most_reports},
        {"OCLGRIND_LOG", log_path}};
    for (size_t i = 0; i < COUNT_OF(checks); i++)
        host_set_variable(checks[i][0], checks[i][1]);
    clave_status status = clave_context_create_with_options(NULL, options, &checker->context);
    for (size_t i = 0; i < COUNT_OF(checks); i++)
        host_set_variable(checks[i][0], NULL);
    return status;
}

/* Oclgrind gives a new buffer the address of a freed one, and with it the old record of which bytes
 * are initialised. A build frees some, so placeholders take up those addresses. */
clave_status checker_forget_build(Checker *checker)
{
    for (size_t i = 0; i < CHECKER_PLACEHOLDERS; i++)
        TRY(clave_array_create_bare(checker->context, CLAVE_U8, 0, NULL,
                                    &checker->placeholders[i]));
    return CLAVE_OK;
}

void checker_close(Checker *checker)
{
    for (size_t i = 0; i < CHECKER_PLACEHOLDERS; i++)
        clave_array_release(checker->placeholders[i]);
    clave_context_release(checker->context);
    if (checker->log)
        fclose(checker->log);
}

void checker_restore_path(char *name, size_t capacity, const char *path)
{
    size_t length = strlen(name), path_length = strlen(path);
    if (*path == '/' && path_length > length && path[path_length - length - 1] == '/' &&
        strcmp(path + path_length - length, name) == 0) {
        snprintf(name, capacity, "%s", path);
        return;
    }
    char folder[PATH_CAPACITY], whole[2 * PATH_CAPACITY];
    if (access(name, F_OK) == 0 || !getcwd(folder, sizeof folder))
        return;
    for (char *slash; (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        int size = snprintf(whole, sizeof whole, "%s/%s", folder, name);
        if ((size_t)size < capacity && access(whole, F_OK) == 0) {
            memcpy(name, whole, (size_t)size + 1);
            return;
        }
    }
}
