#include "../print/messages.h"
#include "inputs.h"

#include <clave/unstable/core.h>
#include <stdlib.h>
#include <string.h>

static clave_status read_mask(Inputs *inputs, clave_array *mask, int64_t *length)
{
    if (clave_array_words(mask, NULL))
        return FAIL(CLAVE_ERROR_FORMULA, "--where needs true or false for each row, not text; "
                                         "compare, as in 'name == \"word\"'");
    if (clave_array_type(mask) != CLAVE_BOOL)
        return FAIL(CLAVE_ERROR_FORMULA,
                    "--where needs true or false for each row, not %s; compare, as in 'a > 0'",
                    clave_type_name(clave_array_type(mask)));
    if (clave_array_rank(mask) != 1)
        return FAIL(CLAVE_ERROR_FORMULA, "--where needs one value for each row, not %s",
                    clave_array_rank(mask) ? "a matrix" : "a single value");
    *length = clave_array_size(mask);
    inputs->keep = malloc((size_t)*length + 1);
    if (!inputs->keep)
        return FAIL_NO_MEMORY();
    return clave_array_read(mask, inputs->keep, (size_t)*length);
}

static clave_status run_mask(Inputs *inputs, clave_formula *formula, int64_t *length)
{
    if (clave_formula_result_count(formula) != 1)
        return FAIL(CLAVE_ERROR_FORMULA, "--where takes one condition; join several with 'and'");
    clave_array *mask;
    TRY(inputs_set_arrays(inputs, formula));
    TRY(clave_formula_run(formula, 1, &mask));
    clave_status status = read_mask(inputs, mask, length);
    clave_array_release(mask);
    return status;
}

/* It copies every row and advances past those kept, because a branch would mispredict. */
static inline void copy_kept(char *to, const char *from, size_t row_bytes, const uint8_t *keep,
                             size_t length)
{
    for (size_t row = 0; row < length; row++) {
        memcpy(to, from + row * row_bytes, row_bytes);
        to += keep[row] ? row_bytes : 0;
    }
}

static clave_status keep_rows(clave_context *context, const uint8_t *keep, clave_array **array)
{
    const void *elements;
    TRY(clave_array_map(*array, &elements));
    clave_type type = clave_array_type(*array);
    size_t rank = clave_array_rank(*array), row_bytes = clave_type_size(type);
    int64_t shape[CLAVE_MAX_RANK] = {0};
    for (size_t axis = 1; axis < rank; axis++) {
        shape[axis] = clave_array_shape(*array)[axis];
        row_bytes *= (size_t)shape[axis];
    }
    size_t length = (size_t)clave_array_shape(*array)[0];
    for (size_t row = 0; row < length; row++)
        shape[0] += keep[row] != 0;
    char *kept = malloc(((size_t)shape[0] + 1) * row_bytes + 1);
    if (!kept)
        return FAIL_NO_MEMORY();
    /* A constant size lets the compiler turn each copy into one move. */
    if (row_bytes == sizeof(double))
        copy_kept(kept, elements, sizeof(double), keep, length);
    else if (row_bytes)
        copy_kept(kept, elements, row_bytes, keep, length);
    clave_array *whole = *array;
    clave_status status =
        clave_array_adopt(context, type, rank, shape, NULL, kept, free, kept, array);
    if (status == CLAVE_OK)
        status = clave_array_share_meaning(*array, whole);
    clave_array_release(whole);
    return status;
}

/* Where a formula matches the keys of tables, their rows have nothing to do with each other. */
static bool is_filtered(const Inputs *inputs, Readers readers, const InputFile *source)
{
    if (!source->is_loaded || clave_file_format(source->file) == CLAVE_FORMAT_IMAGE)
        return false;
    if (!source->table || source == inputs->appended ||
        !(clave_formula_calls(readers.formula, "lookup") ||
          clave_formula_calls(readers.formula, "join")))
        return true;
    for (size_t i = 0; i < inputs->binding_count; i++)
        if (inputs->bindings[i].source == source &&
            clave_formula_uses(readers.mask, inputs->bindings[i].name))
            return true;
    return false;
}

/* An array of another length is not part of the rows: a few weights, say. A table must be. */
clave_status inputs_filter(Inputs *inputs, clave_context *context, Readers readers)
{
    int64_t length = 0;
    TRY(run_mask(inputs, readers.mask, &length));
    bool has_rows = false;
    for (size_t i = 0; i < inputs->source_count; i++) {
        InputFile *source = &inputs->sources[i];
        if (!is_filtered(inputs, readers, source))
            continue;
        int64_t rows = source->table ? clave_table_row_count(source->table) : -1;
        if (rows >= 0 && rows != length)
            return FAIL(CLAVE_ERROR_FORMULA, "--where gives %lld values, but '%s' has %lld rows",
                        (long long)length, source_name(source), (long long)rows);
        has_rows |= rows >= 0;
        for (clave_array **array = source->arrays; array < source->arrays + source->array_count;
             array++) {
            if (!*array || !clave_array_rank(*array) || clave_array_shape(*array)[0] != length)
                continue;
            has_rows = true;
            TRY(keep_rows(context, inputs->keep, array));
        }
    }
    if (!has_rows)
        return FAIL(CLAVE_ERROR_FORMULA,
                    "--where filters the rows of tables and .npy files, and none in use has %lld",
                    (long long)length);
    return CLAVE_OK;
}
