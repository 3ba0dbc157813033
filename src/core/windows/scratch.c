#include "core/error.h"
#include "core/windows/wide.h"

#include <stdio.h>

uint64_t native_free_memory(void)
{
    MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
    GlobalMemoryStatusEx(&memory);
    return memory.ullAvailPhys < memory.ullAvailVirtual ? memory.ullAvailPhys
                                                        : memory.ullAvailVirtual;
}

uint64_t native_free_on_disk(const char *folder)
{
    ULARGE_INTEGER bytes;
    return GetDiskFreeSpaceExW(wide_path(folder).text, &bytes, NULL, NULL) ? bytes.QuadPart : 0;
}

const char *native_scratch_folder(void)
{
    static _Thread_local char folder[4 * MAX_PATH];
    wchar_t wide[MAX_PATH + 1];
    return GetTempPathW(COUNT_OF(wide), wide) && wide_to_utf8(wide, folder, sizeof folder) ? folder
                                                                                           : ".";
}

/* The mapping keeps the file, and making it takes all its blocks, so no handle is left. */
Reason native_map_scratch(const char *folder, size_t size, Handle *file, char **bytes)
{
    wchar_t path[MAX_PATH];
    *file = NO_HANDLE;
    if (!GetTempFileNameW(wide_text(folder).text, L"clv", 0, path))
        return windows_reason(GetLastError());
    HANDLE opened = CreateFileW(path, GENERIC_READ | GENERIC_WRITE, 0, NULL, OPEN_EXISTING,
                                FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, NULL);
    if (opened == INVALID_HANDLE_VALUE)
        return windows_reason(GetLastError());
    HANDLE mapping = CreateFileMappingW(opened, NULL, PAGE_READWRITE, (DWORD)((uint64_t)size >> 32),
                                        (DWORD)size, NULL);
    *bytes = mapping ? MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, 0) : NULL;
    Reason reason = *bytes ? NULL : windows_reason(GetLastError());
    if (mapping)
        CloseHandle(mapping);
    CloseHandle(opened);
    return reason;
}

Reason native_reserve(Handle file, size_t offset, size_t size)
{
    (void)file, (void)offset, (void)size;
    return NULL;
}

void *native_map_sparse(size_t size)
{
    (void)size;
    return NULL;
}
