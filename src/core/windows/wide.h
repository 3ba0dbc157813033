/* Windows's calls, and what they need: UTF-16, and its errors in words. */
#ifndef CLAVE_CORE_WINDOWS_WIDE_H
#define CLAVE_CORE_WINDOWS_WIDE_H

#include "core/native.h"

#include <windows.h>

typedef struct WideText {
    wchar_t text[NATIVE_PATH_CAPACITY + 128];
} WideText;

/* Empty, which names no file, if it is too long. */
WideText wide_text(const char *text);

/* The same, in the form that lifts the limit of 260 characters where it must. */
WideText wide_path(const char *path);

bool wide_to_utf8(const wchar_t *wide, char *text, size_t capacity);

/* For a code from GetLastError; valid until the thread asks again. */
Reason windows_reason(DWORD code);

/* A handle of one's own on standard input or output. */
Reason windows_copy_standard_handle(DWORD which, Handle *out);

static inline HANDLE windows_handle(Handle handle)
{
    return (HANDLE)handle; /* NOLINT(performance-no-int-to-ptr) */
}

/* As on POSIX, an open file can still be replaced. */
enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

#endif
