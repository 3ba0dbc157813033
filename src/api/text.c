/* The calls on arrays of text. */
#include "core/integer.h"
#include "runtime/handle.h"

#include <clave/unstable/core.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { MIN_CODES_FOR_A_THREAD = 1 << 18 };

typedef struct Recoding {
    const int32_t *indices, *codes;
    int32_t *elements;
    int64_t length, threads;
    uint32_t word_count;
    atomic_bool has_stray;
} Recoding;

static void recode_share(void *state, size_t thread)
{
    Recoding *recoding = state;
    const int32_t *indices = recoding->indices, *codes = recoding->codes;
    int32_t *elements = recoding->elements;
    uint32_t count = recoding->word_count, greatest = 0;
    int64_t end = share_start(recoding->length, (int64_t)thread + 1, recoding->threads);
    int64_t start = share_start(recoding->length, (int64_t)thread, recoding->threads);
    for (int64_t i = start; i < end; i++) {
        uint32_t index = (uint32_t)indices[i];
        greatest = index > greatest ? index : greatest;
        elements[i] = codes[index < count ? index : 0];
    }
    if (start < end && greatest >= count)
        recoding->has_stray = true;
}

static clave_status refuse_indices(void)
{
    return FAIL(CLAVE_ERROR_ARGUMENT, "each element of text must be the index of one of its words, "
                                      "of which there may be up to 2^31, none NULL");
}

static clave_status adopt_codes(clave_context *context, Recoding *recoding, clave_array **out)
{
    int32_t *elements = recoding->elements =
        system_allocate_pages((size_t)recoding->length * sizeof *elements);
    if (!elements)
        return FAIL_NO_MEMORY();
    recoding->threads =
        (int64_t)system_threads_for((size_t)recoding->length, MIN_CODES_FOR_A_THREAD, SIZE_MAX);
    system_run_parallel((size_t)recoding->threads, recode_share, recoding);
    if (!recoding->has_stray)
        return clave_array_adopt(context, CLAVE_I32, 1, &recoding->length, NULL, elements,
                                 system_free_pages, elements, out);
    system_free_pages(elements);
    return refuse_indices();
}

static clave_status check_words(const Vocabulary *vocabulary)
{
    for (size_t i = 0; i < vocabulary->count; i++) {
        if (!vocabulary->words || !vocabulary->words[i])
            return refuse_indices();
        if (!vocabulary->origin && !numeral_parse(vocabulary->words[i], &(Numeral){0}))
            return FAIL(CLAVE_ERROR_ARGUMENT, "'%.40s' is not a number", vocabulary->words[i]);
    }
    return CLAVE_OK;
}

static clave_status create(clave_context *context, Vocabulary vocabulary, int64_t length,
                           const int32_t *indices, clave_array **out)
{
    REQUIRE(out);
    *out = NULL;
    REQUIRE(context);
    if (vocabulary.count > INT32_MAX || length < 0 || (length && !indices))
        return refuse_indices();
    TRY(check_words(&vocabulary));
    vocabulary.orders = context->options.date_orders;
    Categories *categories = NULL;
    int32_t *codes = calloc(vocabulary.count + 1, sizeof *codes);
    clave_status status =
        codes ? categories_create(vocabulary, codes, &categories) : FAIL_NO_MEMORY();
    if (status == CLAVE_OK)
        status = adopt_codes(
            context,
            &(Recoding){indices, codes, .length = length, .word_count = (uint32_t)vocabulary.count},
            out);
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
    return create(context, (Vocabulary){words, word_count, origin ? origin : "it holds strings"},
                  length, indices, out);
}

clave_status clave_array_create_literal_text(clave_context *context, size_t word_count,
                                             const char *const *words, int64_t length,
                                             const int32_t *indices, const char *origin,
                                             clave_array **out)
{
    Vocabulary vocabulary = {words, word_count, origin ? origin : "it holds strings",
                             .is_literal = true};
    return create(context, vocabulary, length, indices, out);
}

clave_status clave_array_create_numerals(clave_context *context, size_t word_count,
                                         const char *const *words, int64_t length,
                                         const int32_t *indices, clave_array **out)
{
    return create(context, (Vocabulary){words, word_count}, length, indices, out);
}

size_t clave_array_present_words(const clave_array *array)
{
    const Categories *categories = array ? array->array.storage->categories : NULL;
    return categories ? categories->present_count : 0;
}

int32_t clave_array_spells_dates(const clave_array *array)
{
    const Categories *categories = array ? array->array.storage->categories : NULL;
    return categories && !categories->not_a_date && categories->present_count &&
           !categories->is_literal;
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

clave_status clave_array_share_meaning(clave_array *array, const clave_array *other)
{
    REQUIRE(array);
    TRY(handle_check(array->context, other, "other"));
    Storage *storage = array->array.storage;
    const Categories *categories = other->array.storage->categories;
    if (!categories)
        return clave_array_set_time(array, clave_array_time(other));
    if (array->array.layout.type != CLAVE_I32 || storage->categories || storage->references > 1)
        return FAIL(CLAVE_ERROR_ARGUMENT, "only a new array of i32 can be given words");
    mutex_lock(&array->context->lock);
    clave_status status = categories_share(categories, &storage->categories);
    mutex_unlock(&array->context->lock);
    return status;
}
