#include "core/cache_folder.h"

#include "core/system.h"
#include "core/windows/wide.h"

#include <string.h>
#include <wchar.h>

static bool make_folders(char *path)
{
    for (char *separator = path; (separator = strpbrk(separator + 1, "/\\"));) {
        char kept = *separator;
        *separator = '\0';
        CreateDirectoryW(wide_path(path).text, NULL);
        *separator = kept;
    }
    CreateDirectoryW(wide_path(path).text, NULL);
    DWORD attributes = GetFileAttributesW(wide_path(path).text);
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY);
}

/* What lies in LOCALAPPDATA is its user's alone. */
bool cache_folder_find(char *path, size_t capacity)
{
    const char *root = system_variable("CLAVE_CACHE_DIR"), *rest = root ? "" : "\\clave\\cache";
    /* As elsewhere, it stands for no cache; here it could be made a folder. */
    if (root && strcmp(root, "/dev/null") == 0)
        return false;
    if (!root)
        root = system_variable("LOCALAPPDATA");
    return root && (size_t)snprintf(path, capacity, "%s%s", root, rest) < capacity &&
           make_folders(path);
}

FILE *cache_folder_read(const char *path)
{
    return _wfopen(wide_path(path).text, L"rbN");
}

static bool write_whole(NativeDraft *draft, const void *bytes, size_t size)
{
    size_t count;
    return !native_draft_write(draft, bytes, size, &count) && count == size;
}

bool cache_folder_write(const char *path, const void *head, size_t head_bytes, const void *body,
                        size_t body_bytes)
{
    NativeDraft draft = {NO_HANDLE};
    bool is_written = !native_draft_open(&draft, path) && write_whole(&draft, head, head_bytes) &&
                      write_whole(&draft, body, body_bytes) && !native_draft_commit(&draft);
    if (draft.file != NO_HANDLE)
        native_close(draft.file);
    native_draft_abandon(&draft);
    return is_written;
}

static uint64_t ticks_of(FILETIME time)
{
    return (uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;
}

/* Adds up the files that end in `suffix`, after removing those written before `cutoff`. */
static uint64_t trim_folder(const char *folder, const char *suffix, uint64_t cutoff,
                            uint64_t *oldest)
{
    char name[4 * MAX_PATH], path[NATIVE_PATH_CAPACITY + sizeof name];
    snprintf(path, sizeof path, "%s\\*%s", folder, suffix);
    WIN32_FIND_DATAW found;
    HANDLE search = FindFirstFileW(wide_path(path).text, &found);
    if (search == INVALID_HANDLE_VALUE)
        return 0;
    uint64_t total = 0;
    do {
        uint64_t written = ticks_of(found.ftLastWriteTime);
        if (written >= cutoff) {
            total += found.nFileSizeLow;
            *oldest = written < *oldest ? written : *oldest;
        } else if (wide_to_utf8(found.cFileName, name, sizeof name)) {
            snprintf(path, sizeof path, "%s\\%s", folder, name);
            DeleteFileW(wide_path(path).text);
        }
    } while (FindNextFileW(search, &found));
    FindClose(search);
    return total;
}

/* Each trim drops the older half of the time that the files span, so none needs sorting. */
void cache_folder_trim(const char *path, const char *suffix, size_t bytes)
{
    FILETIME time;
    GetSystemTimeAsFileTime(&time);
    uint64_t now = ticks_of(time), cutoff = 0, oldest = now;
    for (; cutoff <= now && trim_folder(path, suffix, cutoff, &oldest) > bytes; oldest = now)
        cutoff = oldest + (now - oldest) / 2 + 1;
}
