#include "user_kernel/checker/oclgrind.h"

#include "core/error.h"
#include "core/file/file.h"
#include "core/system.h"
#include "core/windows/wide.h"

#include <string.h>
#include <wchar.h>

static bool has_driver(const char *folder, size_t length, const char *place,
                       char path[OCLGRIND_PATH_CAPACITY])
{
    snprintf(path, OCLGRIND_PATH_CAPACITY, "%.*s\\%s\\lib\\oclgrind-rt-icd.dll", (int)length,
             folder, place);
    return file_check_readable(path) == CLAVE_OK;
}

/* Near the `oclgrind` command, or where its install.bat puts it, for both widths. */
clave_status oclgrind_find_driver(char path[OCLGRIND_PATH_CAPACITY])
{
    const char *folders = system_variable("PATH");
    for (size_t length; folders && (length = strcspn(folders += strspn(folders, ";"), ";"));
         folders += length) {
        if (has_driver(folders, length, "..", path))
            return CLAVE_OK;
    }
    const char *programs = system_variable("ProgramW6432");
    if (programs && has_driver(programs, strlen(programs),
                               sizeof(void *) == 8 ? "Oclgrind\\x64" : "Oclgrind\\x86", path))
        return CLAVE_OK;
    return FAIL(CLAVE_ERROR_DEVICE,
                "checking needs Oclgrind, which is not installed or not on the PATH (run "
                "install.bat from its release for Windows)");
}

#define LOG_PREFIX L"ocl"

/* Windows refuses to remove those that are still open. */
static void remove_old_logs(const wchar_t *folder)
{
    WideText path;
    WIN32_FIND_DATAW found;
    swprintf(path.text, COUNT_OF(path.text), L"%ls\\" LOG_PREFIX L"*.tmp", folder);
    HANDLE search = FindFirstFileW(path.text, &found);
    if (search == INVALID_HANDLE_VALUE)
        return;
    do {
        swprintf(path.text, COUNT_OF(path.text), L"%ls\\%ls", folder, found.cFileName);
        DeleteFileW(path.text);
    } while (FindNextFileW(search, &found));
    FindClose(search);
}

/* Oclgrind could not open a file that is marked to vanish, so each check removes the last one's. It
 * takes the path in the system's code page, which a short name always fits. */
clave_status oclgrind_create_log(FILE **log, char path[OCLGRIND_PATH_CAPACITY])
{
    wchar_t folder[2 * MAX_PATH] = L"", name[MAX_PATH], short_name[MAX_PATH];
    GetTempPathW(MAX_PATH, folder);
    CreateDirectoryW(wcscat(folder, L"clave-checks"), NULL);
    remove_old_logs(folder);
    bool is_named = GetTempFileNameW(folder, LOG_PREFIX, 0, name) &&
                    GetShortPathNameW(name, short_name, MAX_PATH) &&
                    wide_to_utf8(short_name, path, OCLGRIND_PATH_CAPACITY);
    *log = is_named ? _wfopen(name, L"w+tN") : NULL;
    return *log ? CLAVE_OK
                : FAIL(CLAVE_ERROR_FILE, "cannot create a temporary file for Oclgrind's log");
}
