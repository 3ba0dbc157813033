#include "io/parquet/duckdb.h"

#include "core/libraries.h"
#include "core/path.h"
#include "core/remedy.h"
#include "core/text.h"

#include <stdio.h>
#include <string.h>

Duckdb duckdb;
static bool is_found;
static char problem[400];

/* Debian has no package of it, so conda's may lie in a folder beside this library. */
static void load(void)
{
    const char *own = system_own_path(), *slash = strrchr(own, '/');
    char beside[4096];
    snprintf(beside, sizeof beside, "%.*sduckdb/lib/libduckdb.so",
             slash ? (int)(slash + 1 - own) : 0, own);
    void *file = slash ? system_load_library(beside) : NULL;
    const char *reason = file || !slash ? "" : system_library_error();
    snprintf(problem, sizeof problem, "%s", system_library_is_absent(beside, reason) ? "" : reason);
#define IMPORT(Result, name, parameters) {"duckdb_" #name, &duckdb.name},
    static const Import imports[] = {DUCKDB_FUNCTIONS(IMPORT){0}};
    is_found = library_import_from(file ? file : library_load(LIBRARY_DUCKDB), imports);
}

clave_status duckdb_find(const char *name)
{
    static Once once = ONCE_INITIALIZER;
    run_once(&once, load);
    return is_found ? CLAVE_OK
                    : FAIL(CLAVE_ERROR_FILE,
                           "'%s' needs DuckDB's C library, 1.0 or later; " REMEDY(
                               "libduckdb", "duckdb.dll") ", from "
                                                          "duckdb.org or conda-forge%s%s",
                           name, *problem ? ": " : "", problem);
}

clave_status database_open(Database *database)
{
    static const char *const settings[][2] = {{"autoinstall_known_extensions", "false"},
                                              {"autoload_known_extensions", "false"},
                                              {"temp_directory", ""}};
    void *config = NULL;
    bool is_open = duckdb.create_config(&config) == 0;
    for (size_t i = 0; is_open && i < COUNT_OF(settings); i++)
        is_open = duckdb.set_config(config, settings[i][0], settings[i][1]) == 0;
    is_open = is_open && duckdb.open_ext(NULL, &database->instance, config, NULL) == 0 &&
              duckdb.connect(database->instance, &database->connection) == 0;
    duckdb.destroy_config(&config);
    return is_open ? CLAVE_OK : FAIL(CLAVE_ERROR_FILE, "DuckDB does not start");
}

static void drop_result(Database *database)
{
    duckdb.destroy_data_chunk(&database->chunk);
    duckdb.destroy_result(&database->result);
}

clave_status database_query(Database *database, const char *query)
{
    drop_result(database);
    if (duckdb.query(database->connection, query, &database->result) == 0)
        return CLAVE_OK;
    const char *message = duckdb.result_error(&database->result);
    message = message ? message : "DuckDB gives no reason";
    /* Further lines quote the query. */
    return FAIL(strstr(message, "Out of Memory") == message ? CLAVE_ERROR_MEMORY : CLAVE_ERROR_FILE,
                "%.*s", (int)strcspn(message, "\n"), message);
}

size_t database_fetch(Database *database)
{
    duckdb.destroy_data_chunk(&database->chunk);
    database->chunk = duckdb.fetch_chunk(database->result);
    return database->chunk ? (size_t)duckdb.data_chunk_get_size(database->chunk) : 0;
}

void database_close(Database *database)
{
    if (!database->instance)
        return;
    drop_result(database);
    duckdb.disconnect(&database->connection);
    duckdb.close(&database->instance);
}

DuckVector database_vector(const Database *database, size_t column)
{
    void *vector = duckdb.data_chunk_get_vector(database->chunk, column);
    return (DuckVector){duckdb.vector_get_data(vector), duckdb.vector_get_validity(vector)};
}

Bytes vector_string(DuckVector vector, size_t row)
{
    const struct {
        uint32_t length;
        char start[4];
        union {
            const char *pointer;
            char rest[8];
        };
    } *strings = (const void *)vector.data, *string = &strings[row];
    if (vector_is_null(vector, row))
        return (Bytes){""};
    bool is_inline = string->length <= sizeof string->start + sizeof string->rest;
    return (Bytes){is_inline ? (const char *)string + sizeof string->length : string->pointer,
                   string->length};
}

const char *duckdb_path(Arena *arena, const char *path, bool may_be_pattern)
{
    Text literal = {arena};
    bool has_drive = strchr(PATH_SEPARATORS, '\\') && *path && path[1] == ':';
    text_add(&literal, strchr(PATH_SEPARATORS, *path) || has_drive ? "'" : "'./");
    for (; *path; path++)
        text_add(&literal,
                 *path == '\''                            ? "'%c"
                 : may_be_pattern && strchr("*?[", *path) ? "[%c]"
                                                          : "%c",
                 *path);
    text_add(&literal, "'");
    return text_string(&literal);
}
