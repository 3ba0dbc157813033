#include "base/file.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_standard_input(const char *path)
{
    return strcmp(path, "-") == 0;
}

const char *file_input_name(const char *path)
{
    return is_standard_input(path) ? "standard input" : path;
}

static clave_status fail_to_read(const char *path, int cause)
{
    return FAIL(CLAVE_ERROR_FILE, "cannot read '%s': %s", file_input_name(path),
                cause == ENOENT ? "no such file; it is missing or misspelt" : strerror(cause));
}

/* Nothing is opened, because opening a named pipe takes its writer. */
clave_status file_check_readable(const char *path)
{
    struct stat facts;
    if (is_standard_input(path))
        return CLAVE_OK;
    if (stat(path, &facts) != 0 || access(path, R_OK) != 0)
        return fail_to_read(path, errno);
    return S_ISDIR(facts.st_mode) ? fail_to_read(path, EISDIR) : CLAVE_OK;
}

static bool map_file(int file, FileContents *contents)
{
    struct stat facts;
    if (fstat(file, &facts) != 0 || !S_ISREG(facts.st_mode) || facts.st_size <= 0 ||
        (uintmax_t)facts.st_size > SIZE_MAX || lseek(file, 0, SEEK_CUR) != 0)
        return false;
    size_t size = (size_t)facts.st_size;
    void *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, file, 0);
    if (bytes == MAP_FAILED)
        return false;
    *contents = (FileContents){.bytes = bytes, .size = size, .is_mapped = true};
    return true;
}

static clave_status read_stream(int file, const char *path, FileContents *contents)
{
    for (size_t capacity = 0;;) {
        if (contents->size == capacity) {
            capacity += capacity / 2 + (64 << 10);
            char *bytes = capacity > contents->size ? realloc(contents->bytes, capacity) : NULL;
            if (!bytes)
                return FAIL_NO_MEMORY();
            contents->bytes = bytes;
        }
        ssize_t count = read(file, contents->bytes + contents->size, capacity - contents->size);
        if (count == 0)
            return CLAVE_OK;
        if (count > 0)
            contents->size += (size_t)count;
        else if (errno != EINTR)
            return fail_to_read(path, errno);
    }
}

clave_status file_load(const char *path, FileContents *contents)
{
    *contents = (FileContents){0};
    int file = is_standard_input(path) ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return fail_to_read(path, errno);
    clave_status status = map_file(file, contents) ? CLAVE_OK : read_stream(file, path, contents);
    if (!is_standard_input(path))
        close(file);
    if (status != CLAVE_OK)
        file_unload(contents);
    return status;
}

void file_unload(FileContents *contents)
{
    if (contents->is_mapped)
        munmap(contents->bytes, contents->size);
    else
        free(contents->bytes);
    *contents = (FileContents){0};
}
