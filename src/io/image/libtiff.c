#include "io/image/libtiff.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/libraries.h"

Libtiff libtiff;

/* Before 4.5, errors went to one handler for the whole process. */
bool load_tiff(void)
{
#define IMPORT(Result, name, parameters) {"TIFF" #name, &libtiff.name},
    static const Import imports[] = {LIBTIFF_FUNCTIONS(IMPORT){0}};
    return library_import(LIBRARY_TIFF, imports);
}

static ptrdiff_t read_bytes(void *state, void *bytes, ptrdiff_t wanted)
{
    TiffFile *file = state;
    size_t left = file->place < file->size ? file->size - file->place : 0;
    size_t count = (size_t)wanted < left ? (size_t)wanted : left;
    if (count)
        memcpy(bytes, file->bytes + file->place, count);
    file->place += count;
    return (ptrdiff_t)count;
}

static ptrdiff_t write_bytes(void *state, void *bytes, ptrdiff_t count)
{
    TiffFile *file = state;
    size_t end = file->place + (size_t)count;
    if (end > file->capacity) {
        uint8_t *larger = realloc(file->bytes, end + end / 2);
        if (!larger) {
            snprintf(file->problem, sizeof file->problem, "out of memory");
            return -1;
        }
        file->bytes = larger;
        file->capacity = end + end / 2;
    }
    if (file->place > file->size)
        memset(file->bytes + file->size, 0, file->place - file->size);
    memcpy(file->bytes + file->place, bytes, (size_t)count);
    file->place = end;
    file->size = end > file->size ? end : file->size;
    return count;
}

static uint64_t seek(void *state, uint64_t offset, int origin)
{
    TiffFile *file = state;
    return file->place = (size_t)offset + (origin == SEEK_SET   ? 0
                                           : origin == SEEK_CUR ? file->place
                                                                : file->size);
}

static int leave_open(void *state)
{
    (void)state;
    return 0;
}

static uint64_t size_of(void *state)
{
    return ((const TiffFile *)state)->size;
}

/* A warning has no state. */
static int note_problem(Tiff *tiff, void *state, const char *module, const char *format,
                        va_list values)
{
    (void)tiff, (void)module;
    TiffFile *file = state;
    if (file && !*file->problem)
        vsnprintf(file->problem, sizeof file->problem, format, values);
    return 1;
}

Tiff *tiff_open(TiffFile *file, const char *mode)
{
    void *options = libtiff.OpenOptionsAlloc();
    if (!options)
        return NULL;
    libtiff.OpenOptionsSetErrorHandlerExtR(options, note_problem, file);
    libtiff.OpenOptionsSetWarningHandlerExtR(options, note_problem, NULL);
    Tiff *tiff = libtiff.ClientOpenExt("TIFF", mode, file, read_bytes, write_bytes, seek,
                                       leave_open, size_of, NULL, NULL, options);
    libtiff.OpenOptionsFree(options);
    return tiff;
}
