#include "runtime/handle.h"

#include "runtime/choice.h"
#include "runtime/run.h"

#include <stdlib.h>

clave_array *handle_create(clave_context *context)
{
    clave_array *handle = malloc(sizeof *handle); /* calloc takes a slower way */
    if (handle)
        *handle = (clave_array){.context = context_retain(context)};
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

void handle_release(clave_array *handle)
{
    if (!handle)
        return;
    clave_context *context = handle->context;
    mutex_lock(&context->lock);
    array_release(&handle->array);
    mutex_unlock(&context->lock);
    system_free_pages(handle->mapped);
    free(handle);
    context_release(context);
}

clave_status handle_begin_making(clave_context *context, clave_type type, size_t rank,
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

clave_status handle_end_making(clave_status status, clave_array **out)
{
    mutex_unlock(&(*out)->context->lock);
    if (status != CLAVE_OK) {
        handle_release(*out);
        *out = NULL;
    }
    return status;
}

clave_status handle_upload(clave_context *context, clave_type type, size_t rank,
                           const int64_t *shape, const void *data, clave_array **out)
{
    Layout layout;
    TRY(handle_begin_making(context, type, rank, shape, NULL, &layout, out));
    Array *array = &(*out)->array;
    uint64_t bytes = (uint64_t)shape_size(&layout.shape) * clave_type_size(type);
    Executor *executor = &choice_for_array(context, bytes)->executor;
    clave_status status = array_allocate(executor, type, &layout.shape, array);
    if (status == CLAVE_OK)
        status = data ? array_upload(array, data) : run_fill_with_zeros(context, array);
    if (status == CLAVE_OK)
        array->storage->is_blank = !data;
    return handle_end_making(status, out);
}

clave_status handle_borrow(clave_context *context, clave_type type, size_t rank,
                           const int64_t *shape, const int64_t *strides, void *data, Lender lender,
                           clave_array **out)
{
    Layout layout;
    TRY(handle_begin_making(context, type, rank, shape, strides, &layout, out));
    Executor *executor = &choice_for_loan(context)->executor;
    return handle_end_making(array_borrow(executor, layout, data, lender, &(*out)->array), out);
}

static clave_status allocate_beside(clave_context *context, const Array *array, Array *out)
{
    return array_allocate(&choice_beside(context, array)->executor, array->layout.type,
                          &array->layout.shape, out);
}

/* A view with gaps or in another order passes through `dense`. */
static clave_status read_elements(clave_context *context, const Array *array, Array *dense,
                                  void *destination)
{
    TRY(faults_check(&context->faults, &array->storage->deferred));
    if (layout_is_dense(&array->layout))
        return array_download(array, destination);
    TRY(allocate_beside(context, array, dense));
    TRY(run_copy(context, array, dense));
    return array_download(dense, destination);
}

static clave_status write_elements(clave_context *context, const Array *array, Array *dense,
                                   void *source)
{
    if (!layout_is_dense(&array->layout)) {
        TRY(allocate_beside(context, array, dense));
        TRY(array_upload(dense, source));
        return run_copy(context, dense, array);
    }
    TRY(array_upload(array, source));
    array_note_written(array, &(DeferredErrors){0});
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
    array_release(&dense);
    mutex_unlock(&context->lock);
    return status;
}

char *handle_expose(const clave_array *handle)
{
    const Array *array = &handle->array;
    if (!layout_is_dense(&array->layout))
        return NULL;
    mutex_lock(&handle->context->lock);
    char *address = array_host_address(array);
    array->storage->is_exposed |= address != NULL;
    mutex_unlock(&handle->context->lock);
    return address;
}

clave_status handle_read(clave_array *handle, void *destination, size_t bytes)
{
    return copy_elements(handle, destination, bytes, read_elements);
}

clave_status handle_write(clave_array *handle, const void *source, size_t bytes)
{
    return copy_elements(handle, (void *)source, bytes, write_elements);
}

clave_status handle_share(const clave_array *handle, clave_array **out)
{
    TRY(handle_begin_making(handle->context, CLAVE_U8, 0, NULL, NULL, &(Layout){0}, out));
    (*out)->array = handle->array;
    handle->array.storage->references++;
    return handle_end_making(CLAVE_OK, out);
}
