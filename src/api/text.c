/* The calls on arrays of text. */
#include "runtime/handle.h"

#include <clave/unstable/core.h>
#include <stdlib.h>

static clave_status check_words(size_t word_count, const char *const *words, int64_t length,
                                const int32_t *indices)
{
    bool is_valid = word_count <= INT32_MAX && length >= 0 && (indices || !length);
    for (size_t i = 0; is_valid && i < word_count; i++)
        is_valid = words && words[i];
    for (int64_t i = 0; is_valid && i < length; i++)
        is_valid = indices[i] >= 0 && (size_t)indices[i] < word_count;
    return is_valid ? CLAVE_OK
                    : FAIL(CLAVE_ERROR_ARGUMENT,
                           "each element of text must be the index of one of its words, of which "
                           "there may be up to 2^31, none NULL");
}

static clave_status adopt_codes(clave_context *context, const int32_t *codes, int64_t length,
                                const int32_t *indices, clave_array **out)
{
    int32_t *elements = system_allocate_pages((size_t)length * sizeof *elements);
    if (!elements)
        return FAIL_NO_MEMORY();
    for (int64_t i = 0; i < length; i++)
        elements[i] = codes[indices[i]];
    return clave_array_adopt(context, CLAVE_I32, 1, &length, NULL, elements, system_free_pages,
                             elements, out);
}

/* With no `origin` they are numerals. */
static clave_status create(clave_context *context, size_t word_count, const char *const *words,
                           int64_t length, const int32_t *indices, const char *origin,
                           clave_array **out)
{
    Categories *categories = NULL;
    int32_t *codes = calloc(word_count + 1, sizeof *codes);
    clave_status status =
        codes ? categories_create(words, word_count, origin, codes, &categories) : FAIL_NO_MEMORY();
    if (status == CLAVE_OK)
        status = adopt_codes(context, codes, length, indices, out);
    if (status == CLAVE_OK)
        (*out)->array.storage->categories = categories;
    else
        categories_release(categories);
    free(codes);
    return status;
}

clave_status clave_array_create_text(clave_context *context, size_t word_count,
                                     const char *const *words, int64_t length,
                                     const int32_t *indices, const char *origin, clave_array **out)
{
    REQUIRE(out);
    *out = NULL;
    REQUIRE(origin);
    TRY(check_words(word_count, words, length, indices));
    return create(context, word_count, words, length, indices, origin, out);
}

clave_status clave_array_create_numerals(clave_context *context, size_t word_count,
                                         const char *const *words, int64_t length,
                                         const int32_t *indices, clave_array **out)
{
    REQUIRE(out);
    *out = NULL;
    TRY(check_words(word_count, words, length, indices));
    for (size_t i = 0; i < word_count; i++)
        if (!numeral_parse(words[i], &(Numeral){0}))
            return FAIL(CLAVE_ERROR_ARGUMENT, "'%.40s' is not a number", words[i]);
    return create(context, word_count, words, length, indices, NULL, out);
}

int32_t clave_array_has_numerals(const clave_array *array)
{
    const Categories *categories = array ? array->array.storage->categories : NULL;
    return categories && categories->numerals;
}

clave_status clave_array_numbers(clave_array *numerals, clave_array **out)
{
    REQUIRE(out);
    *out = NULL;
    if (!clave_array_has_numerals(numerals))
        return FAIL(CLAVE_ERROR_ARGUMENT, "the array does not hold numerals");
    const Categories *categories = numerals->array.storage->categories;
    bool is_whole = categories_are_i64(categories);
    if (!is_whole && categories->are_integers && categories_are_rounded(categories, CLAVE_F64))
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "no type holds these numbers exactly, since they are too long or have missing "
                    "cells; save them as .csv, or cast them with i64(), u64() or f64()");
    const char *formula =
        categories_are_rounded(categories, CLAVE_F32) && !is_whole ? "f64(a)" : "+a";
    return clave_eval(numerals->context, formula, 1, (const char *[]){"a"}, &numerals, out);
}

const char *const *clave_array_words(const clave_array *array, size_t *count)
{
    const Categories *categories = array ? array->array.storage->categories : NULL;
    if (count)
        *count = categories ? categories->count : 0;
    return categories ? categories->words : NULL;
}

clave_status clave_array_share_words(clave_array *array, const clave_array *other)
{
    REQUIRE(array);
    TRY(handle_check(array->context, other, "other"));
    Storage *storage = array->array.storage;
    const Categories *categories = other->array.storage->categories;
    if (!categories)
        return CLAVE_OK;
    if (array->array.layout.type != CLAVE_I32 || storage->categories || storage->references > 1)
        return FAIL(CLAVE_ERROR_ARGUMENT, "only a new array of i32 can be given words");
    mutex_lock(&array->context->lock);
    clave_status status = categories_share(categories, &storage->categories);
    mutex_unlock(&array->context->lock);
    return status;
}
