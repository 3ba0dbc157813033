/* DuckDB copies from a table function, which hands it the results a chunk at a time. */
#include "core/date.h"
#include "core/integer.h"
#include "core/text.h"
#include "io/parquet/duckdb.h"
#include "io/parquet/parquet.h"

#include <clave/unstable/core.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct Field {
    const char *name;
    DuckType type;
    const char *elements;
    size_t size, step; /* of an element, and from each to the next: 0 repeats a single value */
    bool is_time;
    /* Of text: how many words are present, and each as its string or else its integer. */
    size_t present;
    Bytes *strings;
    int64_t *integers;
} Field;

typedef struct Copying {
    Arena arena;
    Draft *draft;
    Results results;
    Database database;
    Field *fields;
    int64_t length, done;
} Copying;

/* Numerals that are only too long for a float are integers. Any others keep their spelling. */
static bool parse_integers(Arena *arena, const char *const *words, Field *field)
{
    field->integers = ARENA_NEW(arena, int64_t, field->present + 1);
    for (size_t i = 0; i < field->present; i++) {
        field->integers[i] = strtoll(words[i], NULL, 10);
        if (strcmp(words[i], text_format(arena, "%" PRId64, field->integers[i])) != 0)
            return false;
    }
    return true;
}

static void describe_text(Arena *arena, const clave_array *array, Field *field)
{
    const char *const *words = clave_array_words(array, NULL);
    field->present = clave_array_present_words(array);
    field->type = clave_array_has_numerals(array) && parse_integers(arena, words, field)
                      ? DUCK_BIGINT
                      : DUCK_VARCHAR;
    field->strings = ARENA_NEW(arena, Bytes, field->present + 1);
    for (size_t i = 0; i < field->present; i++)
        field->strings[i] = word_bytes(arena, words[i]);
}

static clave_status describe(Copying *copying, size_t index)
{
    static const DuckType numbers[] = {
        DUCK_BOOLEAN,  DUCK_TINYINT,    DUCK_SMALLINT, DUCK_INTEGER, DUCK_BIGINT,
        DUCK_UTINYINT, DUCK_USMALLINT,  DUCK_UINTEGER, DUCK_UBIGINT, [CLAVE_F32] = DUCK_FLOAT,
        DUCK_DOUBLE,   [CLAVE_C128] = 0};
    static const DuckType dates[] = {[IN_DAYS] = DUCK_DATE,
                                     [IN_MILLISECONDS] = DUCK_TIMESTAMP_MS,
                                     DUCK_TIMESTAMP,
                                     DUCK_TIMESTAMP_NS};
    clave_array *array = copying->results.arrays[index];
    Field *field = &copying->fields[index];
    clave_type type = clave_array_type(array);
    TimeType time = time_type_named(clave_array_time(array));
    *field =
        (Field){copying->results.names[index], time.kind ? dates[time.unit] : numbers[type],
                .size = clave_type_size(type),
                .step = clave_array_rank(array) ? clave_type_size(type) : 0, .is_time = time.kind};
    if (time.kind == TIMEDELTA || !field->type)
        return FAIL(CLAVE_ERROR_ARGUMENT, "Parquet has no type for '%s'; save %s, or use .npz",
                    field->name, time.kind ? "days(d) or seconds(d)" : "real(z) and imag(z)");
    for (const Field *other = copying->fields; other < field; other++) {
        if (text_equals_any_case(other->name, field->name))
            return FAIL(
                CLAVE_ERROR_ARGUMENT,
                "'%s' and '%s' differ at most in case, so DuckDB cannot write both; rename one",
                other->name, field->name);
    }
    if (clave_array_words(array, NULL))
        describe_text(&copying->arena, array, field);
    return clave_array_map(array, (const void **)&field->elements);
}

static void name_fields(void *info)
{
    const Copying *copying = duckdb.bind_get_extra_info(info);
    for (const Field *field = copying->fields; field < copying->fields + copying->results.count;
         field++) {
        void *type = duckdb.create_logical_type(field->type);
        duckdb.bind_add_result_column(info, field->name, type);
        duckdb.destroy_logical_type(&type);
    }
}

static void start(void *info)
{
    (void)info;
}

/* False if it is missing. */
static bool put_element(const Field *field, const char *element, void *vector, char *data,
                        size_t row)
{
    uint32_t code = field->strings ? *(const uint32_t *)element : 0;
    if (field->strings && code >= field->present)
        return false;
    if (field->strings && field->type == DUCK_VARCHAR)
        duckdb.vector_assign_string_element_len(vector, row, field->strings[code].first,
                                                field->strings[code].length);
    else if (field->strings)
        ((int64_t *)data)[row] = field->integers[code];
    else if (field->type == DUCK_DATE)
        ((int32_t *)data)[row] = (int32_t) * (const int64_t *)element;
    else if (field->type == DUCK_BOOLEAN)
        data[row] = (char)(*element != 0);
    else
        memcpy(data + row * field->size, element, field->size);
    return field->is_time ? *(const int64_t *)element != NOT_A_TIME
           : field->type == DUCK_DOUBLE
               ? !isnan(*(const double *)element)
               : field->type != DUCK_FLOAT || !isnan(*(const float *)element);
}

static void fill_chunk(void *info, void *chunk)
{
    Copying *copying = duckdb.function_get_extra_info(info);
    size_t count = (size_t)min_i64(copying->length - copying->done, (int64_t)duckdb.vector_size());
    for (size_t i = 0; i < copying->results.count; i++) {
        const Field *field = &copying->fields[i];
        void *vector = duckdb.data_chunk_get_vector(chunk, i);
        duckdb.vector_ensure_validity_writable(vector);
        uint64_t *validity = duckdb.vector_get_validity(vector);
        char *data = duckdb.vector_get_data(vector);
        for (size_t row = 0; row < count; row++) {
            if (!put_element(field, field->elements + ((size_t)copying->done + row) * field->step,
                             vector, data, row))
                validity[row / 64] &= ~(UINT64_C(1) << row % 64);
        }
    }
    copying->done += (int64_t)count;
    duckdb.data_chunk_set_size(chunk, count);
}

static clave_status offer_results(Copying *copying)
{
    void *function = duckdb.create_table_function();
    duckdb.table_function_set_name(function, "results");
    duckdb.table_function_set_extra_info(function, copying, NULL);
    duckdb.table_function_set_bind(function, name_fields);
    duckdb.table_function_set_init(function, start);
    duckdb.table_function_set_function(function, fill_chunk);
    int failure = duckdb.register_table_function(copying->database.connection, function);
    duckdb.destroy_table_function(&function);
    return failure ? FAIL(CLAVE_ERROR_FILE, "DuckDB takes no table function") : CLAVE_OK;
}

static clave_status copy_results(Copying *copying)
{
    char path[DRAFT_PATH_CAPACITY];
    copying->fields = ARENA_NEW(&copying->arena, Field, copying->results.count);
    TRY(results_check_columns(&copying->results, NULL, &copying->length));
    for (size_t i = 0; i < copying->results.count; i++)
        TRY(describe(copying, i));
    TRY(draft_share(copying->draft, path));
    if (!*path)
        return FAIL(CLAVE_ERROR_FILE, "cannot write '%s': Parquet needs a file, not a pipe",
                    draft_name(copying->draft));
    TRY(database_open(&copying->database));
    TRY(offer_results(copying));
    clave_status status = database_query(
        &copying->database,
        text_format(&copying->arena,
                    "COPY (FROM results()) TO %s (FORMAT parquet, USE_TMP_FILE false)",
                    duckdb_path(&copying->arena, path, false)));
    return status == CLAVE_OK ? CLAVE_OK
                              : FAIL(status, "cannot write '%s': %s", draft_name(copying->draft),
                                     clave_last_error());
}

static void copy_in_arena(void *copying)
{
    arena_abandon(&((Copying *)copying)->arena, copy_results(copying));
}

clave_status parquet_write(Draft *draft, Results results)
{
    Copying copying = {.draft = draft, results, .length = 1};
    clave_status status = arena_attempt(&copying.arena, copy_in_arena, &copying);
    database_close(&copying.database);
    arena_free(&copying.arena);
    return status;
}
