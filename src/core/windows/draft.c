/* A draft is marked for deletion until it is committed, so the system removes it however the
 * process ends. */
#include "core/error.h"
#include "core/path.h"
#include "core/windows/wide.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_NAMES_TRIED = 10000 };

static Reason reason_unless(bool has_worked)
{
    DWORD code = GetLastError();
    return has_worked                     ? NULL
           : code == ERROR_PATH_NOT_FOUND ? REASON_NO_FOLDER
                                          : windows_reason(code);
}

static bool mark_for_deletion(const NativeDraft *draft, bool is_marked)
{
    FILE_DISPOSITION_INFO mark = {is_marked};
    return SetFileInformationByHandle(windows_handle(draft->file), FileDispositionInfo, &mark,
                                      sizeof mark);
}

static void name_beside_target(const NativeDraft *draft, int attempt, char *name, size_t capacity)
{
    snprintf(name, capacity, "%.*s.clave-%lu-%d", (int)path_folder_length(draft->target),
             draft->target, GetCurrentProcessId(), attempt);
}

/* A name that is marked for deletion is refused as if for want of permission. */
static bool is_name_taken(void)
{
    DWORD code = GetLastError();
    return code == ERROR_FILE_EXISTS || code == ERROR_ALREADY_EXISTS ||
           code == ERROR_ACCESS_DENIED || code == ERROR_DELETE_PENDING ||
           code == ERROR_SHARING_VIOLATION;
}

/* Each part alone, since naming another owner takes a privilege that the others do not. */
static void copy_security(const wchar_t *from, const wchar_t *to)
{
    static const SECURITY_INFORMATION parts[] = {
        GROUP_SECURITY_INFORMATION, OWNER_SECURITY_INFORMATION, DACL_SECURITY_INFORMATION};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        DWORD size = 0;
        GetFileSecurityW(from, parts[i], NULL, 0, &size);
        void *descriptor = size ? malloc(size) : NULL;
        if (descriptor && GetFileSecurityW(from, parts[i], descriptor, size, &size))
            SetFileSecurityW(to, parts[i], descriptor);
        free(descriptor);
    }
}

static void copy_attributes(const NativeDraft *draft)
{
    enum {
        KEPT = FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_SYSTEM | FILE_ATTRIBUTE_NOT_CONTENT_INDEXED
    };
    WideText from = wide_path(draft->target), to = wide_path(draft->temporary);
    DWORD attributes = GetFileAttributesW(from.text);
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return;
    SetFileAttributesW(to.text, (attributes & KEPT) | FILE_ATTRIBUTE_ARCHIVE);
    copy_security(from.text, to.text);
}

static bool create_temporary(NativeDraft *draft)
{
    for (int attempt = 0; attempt < MAX_NAMES_TRIED; attempt++) {
        name_beside_target(draft, attempt, draft->temporary, sizeof draft->temporary);
        draft->file = (Handle)CreateFileW(wide_path(draft->temporary).text, GENERIC_WRITE | DELETE,
                                          SHARE_ALL, NULL, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, NULL);
        if (draft->file != NO_HANDLE || !is_name_taken())
            break;
    }
    if (draft->file == NO_HANDLE)
        return false;
    copy_attributes(draft);
    draft->has_temporary = !mark_for_deletion(draft, true);
    return true;
}

/* A link stays a link: it is the file that it leads to that is replaced. */
static void follow_links(NativeDraft *draft, HANDLE existing)
{
    WideText wide;
    char path[sizeof draft->target];
    DWORD attributes = GetFileAttributesW(wide_path(draft->target).text);
    DWORD length = GetFinalPathNameByHandleW(existing, wide.text, COUNT_OF(wide.text), 0);
    if ((attributes & FILE_ATTRIBUTE_REPARSE_POINT) && length && length < COUNT_OF(wide.text) &&
        wide_to_utf8(wide.text, path, sizeof path))
        memcpy(draft->target, path, sizeof path);
}

Reason native_draft_open(NativeDraft *draft, const char *path)
{
    if (!path) {
        draft->is_direct = true;
        return windows_copy_standard_handle(STD_OUTPUT_HANDLE, &draft->file);
    }
    snprintf(draft->target, sizeof draft->target, "%s", path);
    HANDLE existing = CreateFileW(wide_path(path).text, GENERIC_WRITE, SHARE_ALL, NULL,
                                  OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, NULL);
    if (existing == INVALID_HANDLE_VALUE)
        return reason_unless(GetLastError() == ERROR_FILE_NOT_FOUND && create_temporary(draft));
    draft->is_direct = GetFileType(existing) != FILE_TYPE_DISK;
    if (draft->is_direct) {
        draft->file = (Handle)existing;
        return NULL;
    }
    follow_links(draft, existing);
    CloseHandle(existing);
    return reason_unless(create_temporary(draft));
}

Reason native_draft_write(NativeDraft *draft, const void *bytes, size_t size, size_t *count)
{
    DWORD written = 0;
    bool has_worked = WriteFile(windows_handle(draft->file), bytes, (DWORD)size, &written, NULL);
    DWORD code = has_worked ? ERROR_SUCCESS : GetLastError();
    *count = written;
    draft->is_unwanted =
        code == ERROR_NO_DATA || code == ERROR_BROKEN_PIPE || code == ERROR_PIPE_NOT_CONNECTED;
    return reason_unless(has_worked || draft->is_unwanted);
}

static bool move(const char *from, const char *to, DWORD flags)
{
    return MoveFileExW(wide_path(from).text, wide_path(to).text, flags);
}

/* A file that is mapped, as an input is, cannot be replaced. It can be moved aside, to vanish with
 * its last user. */
static Reason replace_mapped_target(const NativeDraft *draft)
{
    char aside[sizeof draft->temporary + 8];
    snprintf(aside, sizeof aside, "%s-old", draft->temporary);
    if (!move(draft->target, aside, MOVEFILE_REPLACE_EXISTING))
        return reason_unless(false);
    Reason reason = reason_unless(move(draft->temporary, draft->target, 0));
    if (reason)
        move(aside, draft->target, 0);
    else
        CloseHandle(CreateFileW(wide_path(aside).text, DELETE, SHARE_ALL, NULL, OPEN_EXISTING,
                                FILE_FLAG_DELETE_ON_CLOSE, NULL));
    return reason;
}

/* From then on the system no longer removes it. */
static Reason close_temporary(NativeDraft *draft)
{
    if (draft->file == NO_HANDLE)
        return NULL;
    if (!draft->has_temporary && !mark_for_deletion(draft, false))
        return reason_unless(false);
    draft->has_temporary = true;
    HANDLE file = windows_handle(draft->file);
    draft->file = NO_HANDLE;
    return reason_unless(CloseHandle(file));
}

Reason native_draft_commit(NativeDraft *draft)
{
    if (draft->is_direct)
        return NULL;
    Reason reason = close_temporary(draft);
    if (!reason && !move(draft->temporary, draft->target, MOVEFILE_REPLACE_EXISTING))
        reason = replace_mapped_target(draft);
    draft->has_temporary = reason != NULL;
    return reason;
}

/* A file, or else a folder and the name that a new file will have there. */
typedef struct Identity {
    BY_HANDLE_FILE_INFORMATION facts;
    WideText name;
} Identity;

static bool describe_path(const char *path, BY_HANDLE_FILE_INFORMATION *facts)
{
    HANDLE handle = CreateFileW(wide_path(path).text, 0, SHARE_ALL, NULL, OPEN_EXISTING,
                                FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (handle == INVALID_HANDLE_VALUE)
        return false;
    bool is_known = GetFileInformationByHandle(handle, facts);
    CloseHandle(handle);
    return is_known;
}

static bool identify(const NativeDraft *draft, Identity *identity)
{
    *identity->name.text = L'\0';
    if (draft->is_direct)
        return GetFileType(windows_handle(draft->file)) == FILE_TYPE_DISK &&
               GetFileInformationByHandle(windows_handle(draft->file), &identity->facts);
    if (describe_path(draft->target, &identity->facts))
        return true;
    char folder[sizeof draft->temporary];
    size_t length = path_folder_length(draft->target);
    snprintf(folder, sizeof folder, "%.*s.", (int)length, draft->target);
    identity->name = wide_text(draft->target + length);
    return describe_path(folder, &identity->facts);
}

bool native_drafts_collide(const NativeDraft *a, const NativeDraft *b)
{
    Identity first, second;
    return identify(a, &first) && identify(b, &second) &&
           first.facts.dwVolumeSerialNumber == second.facts.dwVolumeSerialNumber &&
           first.facts.nFileIndexHigh == second.facts.nFileIndexHigh &&
           first.facts.nFileIndexLow == second.facts.nFileIndexLow &&
           CompareStringOrdinal(first.name.text, -1, second.name.text, -1, TRUE) == CSTR_EQUAL;
}

/* Its permissions are those of its folder, or of the file that it replaces. */
void native_draft_restrict(NativeDraft *draft, uint32_t mode)
{
    (void)draft, (void)mode;
}

void native_draft_abandon(const NativeDraft *draft)
{
    if (draft->has_temporary)
        DeleteFileW(wide_path(draft->temporary).text);
}

/* Another writer, as DuckDB is, may refuse a file that is open. */
Reason native_draft_share(NativeDraft *draft, char path[NATIVE_PATH_CAPACITY])
{
    if (strlen(draft->temporary) >= NATIVE_PATH_CAPACITY)
        return windows_reason(ERROR_FILENAME_EXCED_RANGE);
    memcpy(path, draft->temporary, NATIVE_PATH_CAPACITY);
    return close_temporary(draft);
}

#define REASON_NO_RANKS "ranks cannot share a file on Windows"

Reason native_draft_join(NativeDraft *guest, const char *path, uint64_t offset)
{
    (void)guest, (void)path, (void)offset;
    return REASON_NO_RANKS;
}

Reason native_draft_leave(NativeDraft *guest)
{
    (void)guest;
    return REASON_NO_RANKS;
}
