/* The public calls on arrays. */
#include "runtime/run.h"

#include <clave/native.h>
#include <stdlib.h>

/* ---- Handles --------------------------------------------------------------------------------- */

clave_array *handle_create(clave_context *context)
{
    clave_array *handle = calloc(1, sizeof *handle);
    if (handle)
        handle->context = context_retain(context);
    return handle;
}

clave_status handle_check(const clave_context *context, const clave_array *handle, const char *name)
{
    if (!handle)
        return FAIL(CLAVE_ERROR_ARGUMENT, "the array for '%s' is NULL", name);
    if (handle->context != context)
        return FAIL(
            CLAVE_ERROR_ARGUMENT,
            "the array for '%s' belongs to another context; bring it over with clave_array_copy",
            name);
    return CLAVE_OK;
}

void clave_array_release(clave_array *array)
{
    if (!array)
        return;
    clave_context *context = array->context;
    mutex_lock(&context->lock);
    array_release(&context->queue, &array->array);
    mutex_unlock(&context->lock);
    system_free_pages(array->mapped);
    free(array);
    clave_context_release(context);
}

/* Begins a call that makes an array: on success the lock is held, until end_making. */
static clave_status begin_making(clave_context *context, clave_type type, size_t rank,
                                 const int64_t *shape, const int64_t *strides, Layout *layout,
                                 clave_array **out)
{
    if (!out)
        return FAIL(CLAVE_ERROR_ARGUMENT, "the place for the new array is NULL");
    *out = NULL;
    if (!context)
        return FAIL(CLAVE_ERROR_ARGUMENT, "the context, or the array to view, is NULL");
    TRY(layout_from_caller(type, rank, shape, strides, layout));
    *out = handle_create(context);
    if (!*out)
        return FAIL_NO_MEMORY();
    mutex_lock(&context->lock);
    return CLAVE_OK;
}

static clave_status end_making(clave_status status, clave_array **out)
{
    mutex_unlock(&(*out)->context->lock);
    if (status != CLAVE_OK) {
        clave_array_release(*out);
        *out = NULL;
    }
    return status;
}

/* ---- Making ---------------------------------------------------------------------------------- */

clave_status clave_array_create(clave_context *context, clave_type type, size_t rank,
                                const int64_t *shape, const void *data, clave_array **out)
{
    Layout layout;
    TRY(begin_making(context, type, rank, shape, NULL, &layout, out));
    Array *array = &(*out)->array;
    clave_status status = array_allocate(&context->queue, type, &layout.shape, array);
    if (status == CLAVE_OK)
        status =
            data ? array_upload(&context->queue, array, data) : run_fill_with_zeros(context, array);
    if (status == CLAVE_OK)
        array->storage->is_blank = !data;
    return end_making(status, out);
}

clave_status clave_array_from_native(clave_context *context, clave_type type, size_t rank,
                                     const int64_t *shape, const int64_t *strides, cl_mem buffer,
                                     int64_t offset, clave_array **out)
{
    Layout layout;
    TRY(begin_making(context, type, rank, shape, strides, &layout, out));
    Buffer *adopted;
    clave_status status = buffer ? buffer_adopt(&context->queue, buffer, &adopted)
                                 : FAIL(CLAVE_ERROR_ARGUMENT, "the cl_mem is NULL");
    if (status == CLAVE_OK)
        status = array_over_buffer(&context->queue, layout, adopted, offset, &(*out)->array);
    if (status == CLAVE_OK)
        status = queue_expose(&context->queue);
    return end_making(status, out);
}

clave_status clave_array_adopt(clave_context *context, clave_type type, size_t rank,
                               const int64_t *shape, const int64_t *strides, void *data,
                               void (*release)(void *owner), void *owner, clave_array **out)
{
    Layout layout;
    clave_status status = begin_making(context, type, rank, shape, strides, &layout, out);
    if (status == CLAVE_OK)
        status = end_making(
            array_borrow(&context->queue, layout, data, (Lender){release, owner}, &(*out)->array),
            out);
    if (status != CLAVE_OK && release)
        release(owner);
    return status;
}

clave_status clave_array_move_in(clave_context *context, clave_type type, size_t rank,
                                 const int64_t *shape, void *data, void (*release)(void *data),
                                 clave_array **out)
{
    if (!context || context->queue.shares_memory || context->queue.memory_limit ||
        (context->crew.shares && context->crew.wants_host))
        return clave_array_adopt(context, type, rank, shape, NULL, data, release, data, out);
    clave_status status = clave_array_create(context, type, rank, shape, data, out);
    release(data);
    return status;
}

clave_status clave_array_borrow(clave_context *context, clave_type type, size_t rank,
                                const int64_t *shape, const int64_t *strides, void *data,
                                clave_array **out)
{
    return clave_array_adopt(context, type, rank, shape, strides, data, NULL, NULL, out);
}

clave_status clave_array_view(clave_array *array, size_t rank, const int64_t *shape,
                              const int64_t *strides, int64_t offset, clave_array **out)
{
    Layout layout;
    TRY(begin_making(array ? array->context : NULL, clave_array_type(array), rank, shape, strides,
                     &layout, out));
    return end_making(array_view(&array->array, layout, offset, &(*out)->array), out);
}

clave_status clave_array_share(clave_array *array, clave_array **out)
{
    REQUIRE(array);
    TRY(begin_making(array->context, CLAVE_U8, 0, NULL, NULL, &(Layout){0}, out));
    (*out)->array = array->array;
    array->array.storage->references++;
    return end_making(CLAVE_OK, out);
}

/* ---- Asking ---------------------------------------------------------------------------------- */

clave_context *clave_array_context(const clave_array *array)
{
    return array ? array->context : NULL;
}

clave_type clave_array_type(const clave_array *array)
{
    return array ? array->array.layout.type : NO_TYPE;
}

size_t clave_array_rank(const clave_array *array)
{
    return array ? (size_t)array->array.layout.shape.rank : 0;
}

const int64_t *clave_array_shape(const clave_array *array)
{
    return array ? array->array.layout.shape.lengths : NULL;
}

int64_t clave_array_size(const clave_array *array)
{
    return array ? shape_size(&array->array.layout.shape) : 0;
}

void *clave_array_host_address(const clave_array *array)
{
    return layout_is_dense(&array->array.layout) ? array_host_address(&array->array) : NULL;
}

clave_status clave_array_get_native(clave_array *array, cl_mem *buffer, int64_t *offset)
{
    REQUIRE(array);
    Storage *storage = array->array.storage;
    if (storage->remote)
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "the array borrows memory that %s cannot reach, so it has no cl_mem; copy it "
                    "with clave_array_create",
                    array->context->queue.device->name);
    if (buffer)
        *buffer = storage->buffer->memory;
    if (offset)
        *offset = (int64_t)array_offset_bytes(&array->array);
    mutex_lock(&array->context->lock);
    storage->is_blank = false;
    clave_status status = queue_expose(&array->context->queue);
    mutex_unlock(&array->context->lock);
    return status;
}

/* ---- Reading and writing --------------------------------------------------------------------- */

static clave_status check_fault(clave_context *context, const Array *array)
{
    return faults_check(&context->faults, &context->queue, &array->storage->taint);
}

clave_status clave_array_wait(clave_array *array)
{
    REQUIRE(array);
    clave_context *context = array->context;
    mutex_lock(&context->lock);
    clave_status status = queue_finish(&context->queue);
    if (status == CLAVE_OK)
        status = check_fault(context, &array->array);
    mutex_unlock(&context->lock);
    return status;
}

/* A view with gaps or in another order passes through `dense`. */
static clave_status read_elements(clave_context *context, const Array *array, Array *dense,
                                  void *destination)
{
    TRY(check_fault(context, array));
    if (layout_is_dense(&array->layout))
        return array_download(&context->queue, array, destination);
    TRY(array_allocate(&context->queue, array->layout.type, &array->layout.shape, dense));
    TRY(run_copy(context, array, dense));
    return array_download(&context->queue, dense, destination);
}

static clave_status write_elements(clave_context *context, const Array *array, Array *dense,
                                   void *source)
{
    if (!layout_is_dense(&array->layout)) {
        TRY(array_allocate(&context->queue, array->layout.type, &array->layout.shape, dense));
        TRY(array_upload(&context->queue, dense, source));
        return run_copy(context, dense, array);
    }
    TRY(array_upload(&context->queue, array, source));
    array_note_written(array, &(Taint){0});
    return CLAVE_OK;
}

static clave_status copy_elements(clave_array *array, void *host, size_t bytes,
                                  clave_status (*copy)(clave_context *, const Array *, Array *,
                                                       void *))
{
    const Layout *layout = &array->array.layout;
    if (bytes != array_bytes(&array->array))
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "the array is %s of shape %s, which takes %zu bytes, not %zu",
                    type_info[layout->type].name, shape_text(&layout->shape).text,
                    array_bytes(&array->array), bytes);
    if (bytes && !host)
        return FAIL(CLAVE_ERROR_ARGUMENT, "the host memory for the array's elements is NULL");
    clave_context *context = array->context;
    Array dense = {0};
    char nothing;
    mutex_lock(&context->lock);
    clave_status status = copy(context, &array->array, &dense, bytes ? host : &nothing);
    array_release(&context->queue, &dense);
    mutex_unlock(&context->lock);
    return status;
}

clave_status clave_array_read(clave_array *array, void *destination, size_t bytes)
{
    REQUIRE(array);
    return copy_elements(array, destination, bytes, read_elements);
}

clave_status clave_array_write(clave_array *array, const void *source, size_t bytes)
{
    REQUIRE(array);
    return copy_elements(array, (void *)source, bytes, write_elements);
}

clave_status clave_array_map(clave_array *array, const void **elements)
{
    REQUIRE(array);
    REQUIRE(elements);
    *elements = clave_array_host_address(array);
    if (*elements)
        return clave_array_wait(array);
    size_t bytes = array_bytes(&array->array);
    if (!array->mapped)
        array->mapped = system_allocate_pages(bytes);
    *elements = array->mapped;
    return array->mapped ? clave_array_read(array, array->mapped, bytes) : FAIL_NO_MEMORY();
}
