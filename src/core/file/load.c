#include "core/file/file.h"

#include "core/error.h"
#include "core/file/watch.h"

#include <stdlib.h>
#include <string.h>

static bool is_standard_input(const char *path)
{
    return strcmp(path, "-") == 0;
}

const char *file_input_name(const char *path)
{
    return is_standard_input(path) ? "standard input" : path;
}

static clave_status check_reading(const char *path, Reason reason)
{
    return reason ? FAIL(CLAVE_ERROR_FILE, "cannot read '%s': %s", file_input_name(path), reason)
                  : CLAVE_OK;
}

clave_status file_check_readable(const char *path)
{
    return is_standard_input(path) ? CLAVE_OK : check_reading(path, native_check_readable(path));
}

static clave_status read_stream(Handle file, const char *path, FileContents *contents)
{
    for (size_t capacity = 0, count = 1; count; contents->size += count) {
        if (contents->size == capacity) {
            capacity += capacity / 2 + (64 << 10);
            char *bytes = capacity > contents->size ? realloc(contents->bytes, capacity) : NULL;
            if (!bytes)
                return FAIL_NO_MEMORY();
            contents->bytes = bytes;
        }
        char *end = contents->bytes + contents->size;
        TRY(check_reading(path, native_read(file, end, capacity - contents->size, &count)));
    }
    return CLAVE_OK;
}

static clave_status open_input(const char *path, Handle *out)
{
    return check_reading(path, native_open_input(is_standard_input(path) ? NULL : path, out));
}

clave_status file_load(const char *path, FileContents *contents)
{
    *contents = (FileContents){0};
    Handle file;
    TRY(open_input(path, &file));
    FileVersion version = native_version(file);
    size_t size = (size_t)version.size;
    char *mapping = size && size == version.size ? native_map_input(file, size) : NULL;
    clave_status status;
    if (mapping) {
        *contents = (FileContents){mapping, size, true};
        status = watch_begin(file, file_input_name(path), version, mapping);
    } else {
        status = read_stream(file, path, contents);
        native_close(file);
    }
    contents->can_reopen = version.size && !is_standard_input(path);
    if (status != CLAVE_OK)
        file_unload(contents);
    return status;
}

void file_unload(FileContents *contents)
{
    if (contents->is_mapped) {
        watch_end(contents->bytes);
        native_unmap(contents->bytes, contents->size);
    } else {
        free(contents->bytes);
    }
    *contents = (FileContents){0};
}

clave_status file_watch(const char *path)
{
    Handle file;
    TRY(open_input(path, &file));
    return watch_begin(file, file_input_name(path), native_version(file), NULL);
}
