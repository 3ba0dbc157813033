/* Lays a table out, parses its columns one by one and together, and copies it as --append does. */
#include "fuzz.h"
#include "io/common/file.h"
#include "io/table/parse.h"

#include <string.h>

enum { MOST_PARSED = 6 };

/* The count of rows, or -1. */
static int64_t parse(clave_table *table, size_t first, size_t count)
{
    ParsedColumn columns[MOST_PARSED];
    for (size_t i = 0; i < count; i++)
        columns[i] = (ParsedColumn){first + i};
    clave_status status = table_parse(table, CLAVE_F64, columns, count);
    for (size_t i = 0; i < count; i++)
        spill_release(columns[i].spill);
    return status == CLAVE_OK ? table->row_count : -1;
}

static void copy(const clave_table *table)
{
    clave_output *output;
    ENSURE(clave_output_create("/dev/null", &output) == CLAVE_OK);
    clave_output_write_appended(output, table, NULL, 0, NULL, NULL);
    clave_output_release(output);
}

static void use(clave_table *table)
{
    size_t count = table->column_count < MOST_PARSED ? table->column_count : MOST_PARSED, found;
    int64_t rows = parse(table, 0, count);
    for (size_t i = 0; i < count; i++) {
        int64_t its_rows = parse(table, i, 1);
        ENSURE(rows < 0 || its_rows == rows);
        ENSURE(clave_table_find(table, table->columns[i].name, &found) > 0);
    }
    if (rows >= 0)
        copy(table);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const char *const marks[] = {"MM", "-9"};
    static const clave_table_options choices[] = {
        {0},
        {0},
        {0},
        {2},
        {CLAVE_NO_HEADER},
        {.delimiter = ' '},
        {.decimal_mark = ','},
        {.first_line = 2, .last_line = 9},
        {.comment = ""},
        {.comment = "//"},
        {.encoding = "SHIFT_JIS"},
        {.missing = marks, .missing_count = COUNT_OF(marks)}};
    clave_file *file = calloc(1, sizeof *file + 1);
    ENSURE(file);
    file->contents = (FileContents){malloc(size ? size : 1), size};
    ENSURE(file->contents.bytes);
    memcpy(file->contents.bytes, bytes, size);
    clave_table *table;
    if (clave_table_open(file, &choices[size % COUNT_OF(choices)], &table) == CLAVE_OK)
        use(table);
    clave_table_release(table);
    clave_file_release(file);
    return 0;
}
