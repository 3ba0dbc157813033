/* The part of DuckDB's C interface that is used. It is loaded at run time, and needs no header to
 * build. Its handles are pointers, and a call that can fail returns 0 for success. */
#ifndef CLAVE_IO_PARQUET_DUCKDB_H
#define CLAVE_IO_PARQUET_DUCKDB_H

#include "core/dictionary.h"
#include "core/system.h"

typedef enum DuckType {
    DUCK_BOOLEAN = 1,
    DUCK_TINYINT,
    DUCK_SMALLINT,
    DUCK_INTEGER,
    DUCK_BIGINT,
    DUCK_UTINYINT,
    DUCK_USMALLINT,
    DUCK_UINTEGER,
    DUCK_UBIGINT,
    DUCK_FLOAT,
    DUCK_DOUBLE,
    DUCK_TIMESTAMP,
    DUCK_DATE,
    DUCK_VARCHAR = 17,
    DUCK_TIMESTAMP_MS = 21,
    DUCK_TIMESTAMP_NS,
} DuckType;

typedef struct DuckResult {
    uint64_t counts[3];
    void *parts[3];
} DuckResult;

/* Each without its "duckdb_". */
#define DUCKDB_FUNCTIONS(F)                                                                        \
    F(int, create_config, (void **))                                                               \
    F(int, set_config, (void *, const char *name, const char *value))                              \
    F(void, destroy_config, (void **))                                                             \
    F(int, open_ext, (const char *path, void **database, void *config, char **error))              \
    F(void, close, (void **))                                                                      \
    F(int, connect, (void *database, void **connection))                                           \
    F(void, disconnect, (void **))                                                                 \
    F(int, query, (void *connection, const char *, DuckResult *))                                  \
    F(const char *, result_error, (DuckResult *))                                                  \
    F(void, destroy_result, (DuckResult *))                                                        \
    F(void *, fetch_chunk, (DuckResult))                                                           \
    F(void, destroy_data_chunk, (void **))                                                         \
    F(uint64_t, data_chunk_get_size, (void *))                                                     \
    F(void, data_chunk_set_size, (void *, uint64_t))                                               \
    F(void *, data_chunk_get_vector, (void *, uint64_t column))                                    \
    F(uint64_t, vector_size, (void))                                                               \
    F(void *, vector_get_data, (void *))                                                           \
    F(uint64_t *, vector_get_validity, (void *))                                                   \
    F(void, vector_ensure_validity_writable, (void *))                                             \
    F(void, vector_assign_string_element_len, (void *, uint64_t row, const char *, uint64_t))      \
    F(void *, create_logical_type, (DuckType))                                                     \
    F(void, destroy_logical_type, (void **))                                                       \
    F(void *, create_table_function, (void))                                                       \
    F(void, destroy_table_function, (void **))                                                     \
    F(void, table_function_set_name, (void *, const char *))                                       \
    F(void, table_function_set_extra_info, (void *, void *state, void (*release)(void *)))         \
    F(void, table_function_set_bind, (void *, void (*)(void *info)))                               \
    F(void, table_function_set_init, (void *, void (*)(void *info)))                               \
    F(void, table_function_set_function, (void *, void (*)(void *info, void *chunk)))              \
    F(int, register_table_function, (void *connection, void *))                                    \
    F(void *, bind_get_extra_info, (void *))                                                       \
    F(void, bind_add_result_column, (void *, const char *name, void *type))                        \
    F(void *, function_get_extra_info, (void *))

typedef struct Duckdb {
    DUCKDB_FUNCTIONS(SYSTEM_DECLARE_POINTER)
} Duckdb;

/* It is filled in once this has succeeded. */
extern Duckdb duckdb;
clave_status duckdb_find(const char *name);

/* A database in memory, which fetches no extension and makes no file of its own, with the result of
 * its latest query. Starts as all zeros. An error's message continues a sentence. */
typedef struct Database {
    void *instance, *connection, *chunk;
    DuckResult result;
} Database;

clave_status database_open(Database *database);
clave_status database_query(Database *database, const char *query);
/* Moves on to the next chunk of the result, and returns its rows; 0 at the end. */
size_t database_fetch(Database *database);
void database_close(Database *database);

/* Of the current chunk. */
typedef struct DuckVector {
    char *data;
    uint64_t *validity; /* NULL if none is null */
} DuckVector;

DuckVector database_vector(const Database *database, size_t column);

static inline bool vector_is_null(DuckVector vector, size_t row)
{
    return vector.validity && !(vector.validity[row / 64] >> row % 64 & 1);
}

/* With no NUL after it; empty for a null. */
Bytes vector_string(DuckVector vector, size_t row);

/* A literal for just that file, which is taken for no pattern, URL or home folder. */
const char *duckdb_path(Arena *arena, const char *path, bool may_be_pattern);

#endif
