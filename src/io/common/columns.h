/* What all formats of named columns share. */
#ifndef CLAVE_IO_COMMON_COLUMNS_H
#define CLAVE_IO_COMMON_COLUMNS_H

#include "core/arena.h"
#include "core/file/file.h"

typedef struct Results {
    size_t count;
    const char *const *names;
    clave_array *const *arrays;
    bool go_to_terminal; /* which would obey their control characters, so those are spelt out */
} Results;

/* Fails unless they are single values, and vectors of one length. `measure` is what has set that
 * already, or NULL. */
clave_status results_check_columns(const Results *results, const char *measure, int64_t *length);

/* A binary file of columns that can each be read alone. Its format's own state follows it. */
typedef struct ColumnFile {
    Arena arena;
    const struct ColumnFormat *format;
    const char *name;
    FileContents contents;
    LIST(const char *) names;
    int64_t row_count; /* -1 where each has a shape of its own */
} ColumnFile;

typedef struct ColumnFormat {
    size_t file_bytes; /* of its ColumnFile */
    clave_status (*find_library)(const char *name);
    /* These two run under the arena. */
    void (*open)(void *file);
    clave_status (*load)(ColumnFile *file, clave_context *context, size_t column,
                         clave_array **out);
    void (*close)(ColumnFile *file);
    clave_status (*write)(Draft *draft, Results results);
} ColumnFormat;

/* Takes over the contents, even on failure. */
clave_status column_file_open(const ColumnFormat *format, const char *name, FileContents contents,
                              ColumnFile **out);
clave_status column_file_load(ColumnFile *file, clave_context *context, size_t column,
                              clave_array **out);
void column_file_release(ColumnFile *file);

/* Refuses a column that would expand past the memory that is left. */
clave_status column_file_check_room(ColumnFile *file, size_t column, double bytes);

#endif
