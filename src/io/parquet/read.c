/* One query for each column, which selects it by its place, so no name of the user's is ever SQL.
 */
#include "core/spill.h"
#include "core/text.h"
#include "io/parquet/duckdb.h"
#include "io/parquet/durations.h"
#include "io/parquet/parquet.h"

#include <clave/unstable/core.h>
#include <math.h>
#include <string.h>

/* While a column is read, DuckDB holds all of it too. */
enum { BYTES_FOR_A_ROW = 16 };

typedef struct Parquet {
    ColumnFile file;
    Database database;
    const char *path, *source; /* in SQL */
    LIST(const char *) types;  /* DuckDB's names */
    Spill *spill;              /* of the column that is being read */
} Parquet;

/* How a type is read: `select` makes elements of `type` from the column c. */
typedef struct Reading {
    const char *name, *select;
    clave_type type;
    TimeType time;
} Reading;

enum { TEXT = -1, NUMERALS = -2 };

static const Reading readings[] = {
    {"BOOLEAN", "c", CLAVE_BOOL},
    {"TINYINT", "c", CLAVE_I8},
    {"SMALLINT", "c", CLAVE_I16},
    {"INTEGER", "c", CLAVE_I32},
    {"BIGINT", "c", CLAVE_I64},
    {"UTINYINT", "c", CLAVE_U8},
    {"USMALLINT", "c", CLAVE_U16},
    {"UINTEGER", "c", CLAVE_U32},
    {"UBIGINT", "c", CLAVE_U64},
    {"FLOAT", "c", CLAVE_F32},
    {"DOUBLE", "c", CLAVE_F64},
    {"DECIMAL", "c::DOUBLE", CLAVE_F64},
    {"\"NULL\"", "c::DOUBLE", CLAVE_F64},
    {"DATE", "c - DATE '1970-01-01'", CLAVE_I64, {DATETIME, IN_DAYS}},
    {"TIMESTAMP_S", "c", CLAVE_I64, {DATETIME, IN_SECONDS}},
    {"TIMESTAMP_MS", "c", CLAVE_I64, {DATETIME, IN_MILLISECONDS}},
    {"TIMESTAMP", "c", CLAVE_I64, {DATETIME, IN_MICROSECONDS}},
    {"TIMESTAMP WITH TIME ZONE", "c", CLAVE_I64, {DATETIME, IN_MICROSECONDS}},
    {"TIMESTAMP_NS", "c", CLAVE_I64, {DATETIME, IN_NANOSECONDS}},
    {"TIME", "c", CLAVE_I64, {TIMEDELTA, IN_MICROSECONDS}},
    {"TIME_NS", "c", CLAVE_I64, {TIMEDELTA, IN_NANOSECONDS}},
    {"INTERVAL", "epoch_us(c)", CLAVE_I64, {TIMEDELTA, IN_MICROSECONDS}},
    {"VARCHAR", "c", TEXT},
    {"UUID", "c::VARCHAR", TEXT},
    {"JSON", "c::VARCHAR", TEXT},
};

static const Reading as_floats = {"", "c::DOUBLE", CLAVE_F64},
                     as_numerals = {"", "coalesce(c::VARCHAR, 'nan')", NUMERALS};

static _Noreturn void fail(Parquet *parquet, clave_status status)
{
    arena_abandon(&parquet->file.arena,
                  FAIL(status,
                       status == CLAVE_ERROR_MEMORY ? "'%s' does not fit in memory: %s"
                                                    : "'%s' is a damaged Parquet file, or none: %s",
                       parquet->file.name, clave_last_error()));
}

static void ask(Parquet *parquet, const char *query)
{
    clave_status status = database_query(&parquet->database, query);
    if (status != CLAVE_OK)
        fail(parquet, status);
}

static const char *copy_string(Parquet *parquet, size_t column, size_t row)
{
    Bytes string = vector_string(database_vector(&parquet->database, column), row);
    return arena_string(&parquet->file.arena, string.first, string.length);
}

static void count_rows(Parquet *parquet)
{
    ask(parquet,
        text_format(&parquet->file.arena,
                    "SELECT num_rows, (SELECT coalesce(sum(row_group_num_rows), 0)::BIGINT FROM "
                    "parquet_metadata(%s) WHERE column_id = 0) FROM parquet_file_metadata(%s)",
                    parquet->path, parquet->path));
    int64_t counts[2] = {-1, -1};
    for (size_t i = database_fetch(&parquet->database) == 1 ? 0 : 2; i < 2; i++)
        memcpy(&counts[i], database_vector(&parquet->database, i).data, sizeof *counts);
    if (counts[0] < 0 || counts[0] != counts[1])
        fail(parquet, FAIL(CLAVE_ERROR_FILE, "its counts of rows do not agree"));
    parquet->file.row_count = counts[0];
}

/* DuckDB would rename a column that differs from another only in case. The schema is a tree, depth
 * first, whose root's children are the columns. */
static void find_names(Parquet *parquet)
{
    ColumnFile *file = &parquet->file;
    ask(parquet,
        text_format(
            &file->arena,
            "SELECT name, coalesce(num_children, 0)::BIGINT FROM parquet_schema(%s) OFFSET 1",
            parquet->path));
    int64_t nested = 0;
    for (size_t count; (count = database_fetch(&parquet->database));) {
        for (size_t row = 0; row < count; row++) {
            const char *name = copy_string(parquet, 0, row);
            if (nested == 0)
                LIST_PUSH(&file->arena, file->names, name);
            nested += (int32_t)((const int64_t *)database_vector(&parquet->database, 1).data)[row] -
                      (nested > 0);
        }
    }
    if (file->names.count != parquet->types.count || file->names.count == 0)
        fail(parquet, FAIL(CLAVE_ERROR_FILE, "its schema is no tree of columns"));
}

static void describe(void *state)
{
    Parquet *parquet = state;
    ColumnFile *file = &parquet->file;
    if (!file->contents.can_reopen && file->contents.size)
        arena_abandon(
            &file->arena,
            FAIL(CLAVE_ERROR_FILE,
                 "'%s' is Parquet, which is read from its end; give the file itself, not a pipe",
                 file->name));
    clave_status status = database_open(&parquet->database);
    if (status != CLAVE_OK)
        arena_abandon(&file->arena, status);
    parquet->path = duckdb_path(&file->arena, file->name, true);
    parquet->source =
        text_format(&file->arena, "read_parquet(%s, hive_partitioning = false)", parquet->path);
    ask(parquet, text_format(&file->arena, "DESCRIBE FROM %s", parquet->source));
    for (size_t count; (count = database_fetch(&parquet->database));) {
        for (size_t row = 0; row < count; row++) {
            const char *type = copy_string(parquet, 1, row);
            LIST_PUSH(&file->arena, parquet->types, type);
        }
    }
    find_names(parquet);
    count_rows(parquet);
}

/* ---- A column -------------------------------------------------------------------------------- */

static TimeType duration_of(Parquet *parquet, size_t column)
{
    const char *query = text_format(
        &parquet->file.arena,
        "SELECT from_base64(decode(value)) FROM parquet_kv_metadata(%s) WHERE key = 'ARROW:schema'",
        parquet->path);
    if (database_query(&parquet->database, query) != CLAVE_OK ||
        !database_fetch(&parquet->database))
        return (TimeType){0};
    return duration_in_schema(vector_string(database_vector(&parquet->database, 0), 0), column);
}

static clave_status choose_reading(Parquet *parquet, size_t column, Reading *out)
{
    const char *type = parquet->types.items[column];
    size_t length = strcspn(type, "(");
    for (size_t i = 0; i < COUNT_OF(readings) && !strchr(type, '['); i++) {
        if (strncmp(type, readings[i].name, length) != 0 || readings[i].name[length])
            continue;
        *out = readings[i];
        if (strcmp(type, "BIGINT") == 0)
            out->time = duration_of(parquet, column);
        return CLAVE_OK;
    }
    return FAIL(CLAVE_ERROR_FILE, "'%s' in '%s' holds %.80s; Clave reads numbers, text and times",
                parquet->file.names.items[column], parquet->file.name, type);
}

/* False at a null that the type has no value for. */
static bool copy_elements(const Reading *reading, DuckVector vector, size_t count, char *to)
{
    size_t size = clave_type_size(reading->type);
    memcpy(to, vector.data, count * size);
    for (size_t row = 0; vector.validity && row < count; row++) {
        if (!vector_is_null(vector, row))
            continue;
        if (reading->time.kind)
            ((int64_t *)to)[row] = NOT_A_TIME;
        else if (reading->type == CLAVE_F64)
            ((double *)to)[row] = NAN;
        else if (reading->type == CLAVE_F32)
            ((float *)to)[row] = NAN;
        else
            return false;
    }
    return true;
}

/* Leaves the elements, or the indices of words, in the spill. False as for copy_elements. */
static bool fetch(Parquet *parquet, size_t column, const Reading *reading, Dictionary *words)
{
    ColumnFile *file = &parquet->file;
    size_t size = reading->type < 0 ? sizeof(int32_t) : clave_type_size(reading->type);
    size_t length = (size_t)file->row_count, done = 0;
    ask(parquet, text_format(&file->arena, "SELECT %s FROM (SELECT #%zu AS c FROM %s)",
                             reading->select, column + 1, parquet->source));
    spill_release(parquet->spill);
    parquet->spill = NULL;
    clave_status status = spill_create(length * size, false, &parquet->spill);
    if (status != CLAVE_OK)
        arena_abandon(&file->arena, status);
    size_t count;
    for (; (count = database_fetch(&parquet->database)) && count <= length - done; done += count) {
        DuckVector vector = database_vector(&parquet->database, 0);
        char *to = parquet->spill->bytes + done * size;
        if (reading->type >= 0 && !copy_elements(reading, vector, count, to))
            return false;
        for (size_t row = 0; reading->type < 0 && row < count; row++) {
            Bytes string = vector_string(vector, row);
            ((int32_t *)to)[row] = dictionary_index(words, string.first, string.length);
        }
    }
    if (count || done < length)
        fail(parquet, FAIL(CLAVE_ERROR_FILE, "'%s' has the wrong number of rows",
                           file->names.items[column]));
    return true;
}

static bool has_lost_digits(const Parquet *parquet)
{
    const double *values = (const double *)parquet->spill->bytes;
    for (int64_t row = 0; row < parquet->file.row_count; row++) {
        if (fabs(values[row]) >= 0x1p53)
            return true;
    }
    return false;
}

static clave_status make_text(Parquet *parquet, clave_context *context, size_t column,
                              bool are_numerals, const Dictionary *dictionary, clave_array **out)
{
    const ColumnFile *file = &parquet->file;
    const char **words = dictionary_words(dictionary);
    const int32_t *indices = (const int32_t *)parquet->spill->bytes;
    size_t count = dictionary->strings.count;
    const char *origin = text_format(dictionary->arena, "'%s' in '%s' holds strings",
                                     file->names.items[column], file->name);
    return are_numerals
               ? clave_array_create_numerals(context, count, words, file->row_count, indices, out)
               : clave_array_create_literal_text(context, count, words, file->row_count, indices,
                                                 origin, out);
}

/* As in a table of text, integers with missing cells become floats, or else numerals. */
static clave_status load_column(ColumnFile *file, clave_context *context, size_t column,
                                clave_array **out)
{
    Parquet *parquet = (Parquet *)file;
    Reading reading = {0};
    TRY(choose_reading(parquet, column, &reading));
    TRY(column_file_check_room(file, column, (double)file->row_count * BYTES_FOR_A_ROW));
    Dictionary words = {&file->arena};
    bool is_rounded = strcmp(reading.select, as_floats.select) == 0;
    if (!fetch(parquet, column, &reading, &words)) {
        reading = as_floats;
        is_rounded = fetch(parquet, column, &reading, &words);
    }
    if (is_rounded && has_lost_digits(parquet)) {
        reading = as_numerals;
        fetch(parquet, column, &reading, &words);
    }
    if (reading.type < 0)
        return make_text(parquet, context, column, reading.type == NUMERALS, &words, out);
    Spill *spill = parquet->spill;
    parquet->spill = NULL;
    TRY(clave_array_adopt(context, reading.type, 1, &file->row_count, NULL, spill->bytes,
                          spill_release, spill, out));
    return clave_array_set_time(*out, time_type_name(reading.time));
}

static void close_file(ColumnFile *file)
{
    Parquet *parquet = (Parquet *)file;
    database_close(&parquet->database);
    spill_release(parquet->spill);
}

const ColumnFormat parquet_format = {sizeof(Parquet), duckdb_find, describe,
                                     load_column,     close_file,  parquet_write};
