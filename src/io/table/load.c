/* Hands parsed columns to the core as arrays, with no copy unless their type is narrower. */
#include "io/table/parse.h"

#include "io/table/categorical.h"

#include <clave/unstable/core.h>
#include <stdlib.h>

static clave_status narrow(ParsedColumn *parsed, size_t count, clave_type type)
{
    Spill *narrowed;
    TRY(spill_create(count * clave_type_size(type), parsed->spill->is_mapped, &narrowed));
    for (size_t i = 0; i < count; i++) {
        if (type == CLAVE_BOOL)
            ((uint8_t *)narrowed->bytes)[i] = (uint8_t)parsed->values[i].integer;
        else
            ((float *)narrowed->bytes)[i] = (float)parsed->values[i].real;
    }
    spill_release(parsed->spill);
    parsed->spill = narrowed;
    return CLAVE_OK;
}

static clave_status make_array(const clave_table *table, clave_context *context,
                               ParsedColumn *parsed, clave_type float_type, clave_array **out)
{
    const Column *column = &table->columns[parsed->column];
    if (column->first_word || column->has_numerals)
        return table_make_text(table, column, parsed->values, context, out);
    int64_t length = table->row_count;
    clave_type type = parsed->type == CLAVE_F64 ? float_type : parsed->type;
    if (clave_type_size(type) < sizeof(CellValue))
        TRY(narrow(parsed, (size_t)length, type));
    Spill *spill = parsed->spill;
    parsed->spill = NULL;
    return clave_array_adopt(context, type, 1, &length, NULL, spill->bytes, spill_release, spill,
                             out);
}

static clave_status load_text(clave_table *table, clave_context *context, clave_type float_type,
                              size_t count, const size_t *columns, clave_array **arrays)
{
    ParsedColumn *parsed = calloc(count + 1, sizeof *parsed);
    if (!parsed)
        return FAIL_NO_MEMORY();
    for (size_t i = 0; i < count; i++)
        parsed[i].column = columns[i];
    clave_status status = table_parse(table, float_type, parsed, count);
    for (size_t i = 0; i < count && status == CLAVE_OK; i++)
        status = make_array(table, context, &parsed[i], float_type, &arrays[i]);
    for (size_t i = 0; i < count; i++)
        spill_release(parsed[i].spill);
    free(parsed);
    return status;
}

clave_status clave_table_load(clave_table *table, clave_context *context, clave_type float_type,
                              size_t count, const size_t *columns, clave_array **arrays)
{
    bool is_valid = float_type == CLAVE_F32 || float_type == CLAVE_F64;
    for (size_t i = 0; i < count; i++) {
        arrays[i] = NULL;
        is_valid &= columns[i] < table->column_count;
    }
    if (!is_valid)
        return FAIL(CLAVE_ERROR_ARGUMENT, "a table loads its own columns, with f32 or f64 floats");
    clave_status status =
        table->binary ? CLAVE_OK : load_text(table, context, float_type, count, columns, arrays);
    for (size_t i = 0; table->binary && i < count && status == CLAVE_OK; i++)
        status = column_file_load(table->binary, context, columns[i], &arrays[i]);
    for (size_t i = 0; i < count && status != CLAVE_OK; i++) {
        clave_array_release(arrays[i]);
        arrays[i] = NULL;
    }
    return status;
}
