#include "io/common/columns.h"

#include "core/spill.h"
#include "core/text.h"

#include <stdlib.h>

clave_status results_check_columns(const Results *results, const char *measure, int64_t *length)
{
    const char *quote = measure ? "" : "'";
    for (size_t i = 0; i < results->count; i++) {
        const clave_array *array = results->arrays[i];
        const char *name = results->names[i];
        size_t rank = clave_array_rank(array);
        if (rank > 1)
            return FAIL(CLAVE_ERROR_ARGUMENT,
                        "'%s' has %zu dimensions, so it cannot be a column; name it and save it by "
                        "itself with -o NAME=FILE",
                        name, rank);
        if (rank == 1 && !measure) {
            measure = name;
            *length = clave_array_size(array);
        }
        if (rank == 1 && clave_array_size(array) != *length)
            return FAIL(CLAVE_ERROR_ARGUMENT,
                        "columns must have equal lengths, but %s%s%s has length %lld and '%s' has "
                        "length %lld; save them apart with -o NAME=FILE",
                        quote, measure, quote, (long long)*length, name,
                        (long long)clave_array_size(array));
    }
    return CLAVE_OK;
}

static void open_named(void *state)
{
    ColumnFile *file = state;
    file->name = arena_text(&file->arena, file->name);
    file->format->open(file);
}

clave_status column_file_open(const ColumnFormat *format, const char *name, FileContents contents,
                              ColumnFile **out)
{
    ColumnFile *file = *out = calloc(1, format->file_bytes);
    if (!file) {
        file_unload(&contents);
        return FAIL_NO_MEMORY();
    }
    *file = (ColumnFile){.format = format, name, contents, .row_count = -1};
    clave_status status = format->find_library(name);
    if (status == CLAVE_OK)
        status = arena_attempt(&file->arena, open_named, file);
    if (status != CLAVE_OK) {
        column_file_release(file);
        *out = NULL;
    }
    return status;
}

typedef struct Loading {
    ColumnFile *file;
    clave_context *context;
    size_t column;
    clave_array **out;
} Loading;

static void load(void *state)
{
    const Loading *loading = state;
    ColumnFile *file = loading->file;
    arena_abandon(&file->arena,
                  file->format->load(file, loading->context, loading->column, loading->out));
}

clave_status column_file_load(ColumnFile *file, clave_context *context, size_t column,
                              clave_array **out)
{
    return arena_attempt(&file->arena, load, &(Loading){file, context, column, out});
}

void column_file_release(ColumnFile *file)
{
    if (!file)
        return;
    file->format->close(file);
    file_unload(&file->contents);
    arena_free(&file->arena);
    free(file);
}

clave_status column_file_check_room(ColumnFile *file, size_t column, double bytes)
{
    return spill_check_expansion(
        text_format(&file->arena, "'%s' in '%s'", file->names.items[column], file->name), bytes);
}
