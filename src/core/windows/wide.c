#include "core/windows/wide.h"

#include "core/error.h"

#include <stdio.h>
#include <string.h>
#include <wchar.h>

WideText wide_text(const char *text)
{
    WideText wide;
    if (!MultiByteToWideChar(CP_UTF8, 0, text, -1, wide.text, COUNT_OF(wide.text)))
        *wide.text = 0;
    return wide;
}

WideText wide_path(const char *path)
{
    /* A folder's path must leave room for a name of twelve characters. */
    enum { LONGEST_PLAIN = MAX_PATH - 13, ROOM = 8 };
    WideText wide = wide_text(path), full;
    DWORD length = GetFullPathNameW(wide.text, COUNT_OF(full.text) - ROOM, full.text, NULL);
    if (length <= LONGEST_PLAIN || length >= COUNT_OF(full.text) - ROOM || full.text[2] == L'?')
        return wide;
    bool is_remote = full.text[0] == L'\\';
    const wchar_t *prefix = is_remote ? L"\\\\?\\UNC" : L"\\\\?\\";
    wmemcpy(wide.text, prefix, wcslen(prefix));
    wmemcpy(wide.text + wcslen(prefix), full.text + is_remote, length + 1 - is_remote);
    return wide;
}

bool wide_to_utf8(const wchar_t *wide, char *text, size_t capacity)
{
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, (int)capacity, NULL, NULL) != 0;
}

Reason windows_reason(DWORD code)
{
    static _Thread_local char reason[1024];
    if (code == ERROR_SHARING_VIOLATION || code == ERROR_LOCK_VIOLATION)
        return "another program has it open";
    wchar_t words[sizeof reason / 4];
    DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL,
                                  code, 0, words, COUNT_OF(words), NULL);
    while (length && wcschr(L". \r\n", words[length - 1]))
        words[--length] = 0;
    if (!length || !wide_to_utf8(words, reason, sizeof reason))
        snprintf(reason, sizeof reason, "Windows gave error %lu", code);
    return reason;
}

Reason windows_copy_standard_handle(DWORD which, Handle *out)
{
    HANDLE process = GetCurrentProcess(), copy;
    if (!DuplicateHandle(process, GetStdHandle(which), process, &copy, 0, FALSE,
                         DUPLICATE_SAME_ACCESS))
        return windows_reason(GetLastError());
    *out = (Handle)copy;
    return NULL;
}
