#include "core/windows/wide.h"

void native_close(Handle file)
{
    CloseHandle(windows_handle(file));
}

void native_unmap(void *bytes, size_t size)
{
    (void)size;
    UnmapViewOfFile(bytes);
}

static Reason last_reason(void)
{
    DWORD code = GetLastError();
    return code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND ? REASON_NO_FILE
                                                                        : windows_reason(code);
}

Reason native_check_readable(const char *path)
{
    if (strncmp(path, "\\\\.\\", 4) == 0)
        return NULL;
    DWORD attributes = GetFileAttributesW(wide_path(path).text);
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return last_reason();
    return attributes & FILE_ATTRIBUTE_DIRECTORY ? "it is a folder" : NULL;
}

Reason native_open_input(const char *path, Handle *out)
{
    if (!path)
        return windows_copy_standard_handle(STD_INPUT_HANDLE, out);
    Reason reason = native_check_readable(path);
    if (reason)
        return reason;
    *out = (Handle)CreateFileW(wide_path(path).text, GENERIC_READ, SHARE_ALL, NULL, OPEN_EXISTING,
                               FILE_ATTRIBUTE_NORMAL, NULL);
    return *out == NO_HANDLE ? last_reason() : NULL;
}

Reason native_read(Handle file, void *bytes, size_t capacity, size_t *count)
{
    DWORD wanted = capacity < NATIVE_LARGEST_TRANSFER ? (DWORD)capacity : NATIVE_LARGEST_TRANSFER;
    DWORD got = 0;
    bool has_worked = ReadFile(windows_handle(file), bytes, wanted, &got, NULL);
    *count = got;
    /* That is how a pipe ends. */
    return has_worked || GetLastError() == ERROR_BROKEN_PIPE ? NULL : last_reason();
}

FileVersion native_version(Handle file)
{
    HANDLE handle = windows_handle(file);
    BY_HANDLE_FILE_INFORMATION facts;
    if (GetFileType(handle) != FILE_TYPE_DISK || !GetFileInformationByHandle(handle, &facts))
        return (FileVersion){0};
    FILETIME time = facts.ftLastWriteTime;
    return (FileVersion){(uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow,
                         (uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime};
}

static bool find_position(HANDLE handle, LARGE_INTEGER *position)
{
    return SetFilePointerEx(handle, (LARGE_INTEGER){.QuadPart = 0}, position, FILE_CURRENT);
}

void native_peek(Handle file, uint64_t offset, void *bytes, size_t size)
{
    HANDLE handle = windows_handle(file);
    OVERLAPPED place = {.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
    LARGE_INTEGER position;
    DWORD count;
    if (!find_position(handle, &position))
        return;
    ReadFile(handle, bytes, (DWORD)size, &count, &place);
    SetFilePointerEx(handle, position, NULL, FILE_BEGIN);
}

void *native_map_input(Handle file, size_t size)
{
    HANDLE handle = windows_handle(file);
    LARGE_INTEGER position;
    if (!find_position(handle, &position) || position.QuadPart != 0)
        return NULL;
    HANDLE mapping = CreateFileMappingW(handle, NULL, PAGE_WRITECOPY, 0, 0, NULL);
    if (!mapping)
        return NULL;
    void *bytes = MapViewOfFile(mapping, FILE_MAP_COPY, 0, 0, size);
    CloseHandle(mapping);
    return bytes;
}
