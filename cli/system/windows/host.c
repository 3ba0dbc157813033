#include "../host.h"

#include "core/system.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

/* After <windows.h>, which it needs. */
#include <shellapi.h>

enum { MAX_TEXT_LENGTH = 32768, PATIENCE_MILLISECONDS = 100 };

/* Valid until the thread's next call. */
static const wchar_t *widen(const char *text)
{
    static _Thread_local wchar_t wide[MAX_TEXT_LENGTH];
    return MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, MAX_TEXT_LENGTH) ? wide : L"";
}

static char *narrow(const wchar_t *wide)
{
    int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = calloc((size_t)size + 1, 1);
    if (!text) {
        fputs("clave: out of host memory\n", stderr);
        exit(1);
    }
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    return text;
}

static UINT former_code_page;

static void restore_code_page(void)
{
    SetConsoleOutputCP(former_code_page);
}

void host_begin(int *count, char ***words)
{
    for (int file = STANDARD_INPUT; file <= STANDARD_ERROR; file++)
        _setmode(file, _O_BINARY);
    /* Microsoft's library would hold messages back, where they go to a file or a pipe. */
    setvbuf(stderr, NULL, _IONBF, 0);
    former_code_page = GetConsoleOutputCP();
    if (former_code_page != CP_UTF8 && SetConsoleOutputCP(CP_UTF8))
        atexit(restore_code_page);
    int wide_count;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &wide_count);
    char **narrowed = wide ? calloc((size_t)wide_count + 1, sizeof *narrowed) : NULL;
    if (narrowed) {
        for (int i = 0; i < wide_count; i++)
            narrowed[i] = narrow(wide[i]);
        *count = wide_count;
        *words = narrowed;
    }
    LocalFree(wide);
}

const char *host_variable(const char *name)
{
    static wchar_t value[MAX_TEXT_LENGTH];
    return GetEnvironmentVariableW(widen(name), value, MAX_TEXT_LENGTH) ? narrow(value) : NULL;
}

/* The Universal C Runtime, which drivers ask, copied the environment when it was loaded. */
bool host_set_variable(const char *name, const char *value)
{
    wchar_t wide_name[256];
    if (!MultiByteToWideChar(CP_UTF8, 0, name, -1, wide_name, ARRAYSIZE(wide_name)))
        return false;
    int (*put)(const wchar_t *, const wchar_t *) =
        (__typeof__(put))system_find_function(GetModuleHandleW(L"ucrtbase.dll"), "_wputenv_s");
    if (put)
        put(wide_name, value ? widen(value) : L"");
    return SetEnvironmentVariableW(wide_name, value ? widen(value) : NULL) || !value;
}

/* Windows lets no file shrink while it is mapped. */
void host_handle_lost_pages(void (*handler)(const void *address))
{
    (void)handler;
}

static HANDLE handle_of(int file)
{
    return (HANDLE)_get_osfhandle(file); /* NOLINT(performance-no-int-to-ptr) */
}

/* _isatty takes NUL for a terminal. */
bool host_is_terminal(int file)
{
    DWORD mode;
    return GetConsoleMode(handle_of(file), &mode);
}

int host_open_input(const char *path)
{
    return path ? _wopen(widen(path), _O_RDONLY | _O_BINARY | _O_NOINHERIT) : _dup(STANDARD_INPUT);
}

void host_close(int file)
{
    _close(file);
}

/* A pipe cannot be waited for with a limit, so it is watched. */
static bool would_wait(HANDLE handle)
{
    DWORD ready;
    for (ULONGLONG end = GetTickCount64() + PATIENCE_MILLISECONDS; GetTickCount64() < end; Sleep(1))
        if (!PeekNamedPipe(handle, NULL, 0, NULL, &ready, NULL) || ready)
            return false;
    return true;
}

ptrdiff_t host_read_soon(int file, void *bytes, size_t capacity)
{
    if (GetFileType(handle_of(file)) != FILE_TYPE_PIPE || !would_wait(handle_of(file)))
        return _read(file, bytes, (unsigned)capacity);
    errno = EAGAIN;
    return -1;
}

static uint64_t joined(DWORD high, DWORD low)
{
    return (uint64_t)high << 32 | low;
}

static void describe(HANDLE handle, FileFacts *facts)
{
    BY_HANDLE_FILE_INFORMATION file;
    *facts = (FileFacts){0};
    if (GetFileType(handle) != FILE_TYPE_DISK || !GetFileInformationByHandle(handle, &file))
        return;
    *facts = (FileFacts){true,
                         true,
                         joined(file.nFileSizeHigh, file.nFileSizeLow),
                         file.dwVolumeSerialNumber,
                         joined(file.nFileIndexHigh, file.nFileIndexLow),
                         .change_time = joined(file.ftLastWriteTime.dwHighDateTime,
                                               file.ftLastWriteTime.dwLowDateTime)};
}

bool host_describe_file(int file, FileFacts *facts)
{
    describe(handle_of(file), facts);
    return true;
}

bool host_describe_path(const char *path, FileFacts *facts)
{
    HANDLE handle =
        CreateFileW(widen(path), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                    OPEN_EXISTING, 0, NULL);
    if (handle == INVALID_HANDLE_VALUE)
        return false;
    describe(handle, facts);
    CloseHandle(handle);
    return true;
}

void host_make_folder(const char *path)
{
    CreateDirectoryW(widen(path), NULL);
}
