/* The public calls that copy an array, within a context or from one to another. */
#include "runtime/handle.h"

#include <clave/unstable/annotation.h>

/* Devices of different platforms have only the host in common. */
typedef struct Passage {
    const void *elements;
    void *copy; /* NULL if they are read where they lie */
    size_t bytes;
} Passage;

static clave_status open_passage(clave_array *array, Passage *passage)
{
    const Array *source = &array->array;
    passage->bytes = array_bytes(source);
    passage->elements = handle_expose(array);
    if (passage->elements)
        return clave_array_wait(array);
    passage->elements = passage->copy = system_allocate_pages(passage->bytes);
    return passage->copy ? clave_array_read(array, passage->copy, passage->bytes)
                         : FAIL_NO_MEMORY();
}

static clave_status copy_annotation(const clave_array *from, clave_array *to)
{
    size_t size;
    const void *bytes = clave_array_annotation(from, &size);
    return bytes && array_fills_storage(&to->array) ? clave_array_annotate(to, bytes, size)
                                                    : CLAVE_OK;
}

clave_status clave_array_copy(clave_array *array, clave_context *context, clave_array **out)
{
    REQUIRE(out);
    *out = NULL;
    REQUIRE(array);
    REQUIRE(context);
    Passage passage = {0};
    clave_status status = open_passage(array, &passage);
    if (status == CLAVE_OK)
        status = clave_array_create(context, clave_array_type(array), clave_array_rank(array),
                                    clave_array_shape(array), passage.elements, out);
    system_free_pages(passage.copy);
    const Categories *words = array->array.storage->categories;
    if (status == CLAVE_OK && words)
        status = categories_copy(words, &(*out)->array.storage->categories);
    if (status == CLAVE_OK) {
        (*out)->array.storage->time = array->array.storage->time;
        status = copy_annotation(array, *out);
    }
    if (status != CLAVE_OK) {
        clave_array_release(*out);
        *out = NULL;
    }
    return status;
}

clave_status clave_array_copy_into(clave_array *array, clave_array *destination)
{
    REQUIRE(array);
    REQUIRE(destination);
    const Layout *from = &array->array.layout, *to = &destination->array.layout;
    if (from->type != to->type || !shape_equal(&from->shape, &to->shape))
        return FAIL(CLAVE_ERROR_ARGUMENT, "cannot copy %s of shape %s into %s of shape %s",
                    type_info[from->type].name, shape_text(&from->shape).text,
                    type_info[to->type].name, shape_text(&to->shape).text);
    if (array->array.storage->categories || destination->array.storage->categories)
        return FAIL(CLAVE_ERROR_ARGUMENT, "text can be copied only to a new array");
    if (clave_array_time(array) != clave_array_time(destination))
        return FAIL(CLAVE_ERROR_ARGUMENT, "times can be copied only over others of the same unit");
    Passage passage = {0};
    clave_status status = open_passage(array, &passage);
    if (status == CLAVE_OK)
        status = clave_array_write(destination, passage.elements, passage.bytes);
    system_free_pages(passage.copy);
    return status == CLAVE_OK ? copy_annotation(array, destination) : status;
}
