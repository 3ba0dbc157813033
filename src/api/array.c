/* The public calls on arrays. */
#include "runtime/handle.h"
#include "runtime/multi/device_set.h"
#include "runtime/run.h"

void clave_array_release(clave_array *array)
{
    handle_release(array);
}

/* ---- Making ---------------------------------------------------------------------------------- */

clave_status clave_array_create(clave_context *context, clave_type type, size_t rank,
                                const int64_t *shape, const void *data, clave_array **out)
{
    return handle_upload(context, type, rank, shape, data, out);
}

clave_status clave_array_adopt(clave_context *context, clave_type type, size_t rank,
                               const int64_t *shape, const int64_t *strides, void *data,
                               void (*release)(void *owner), void *owner, clave_array **out)
{
    clave_status status =
        handle_borrow(context, type, rank, shape, strides, data, (Lender){release, owner}, out);
    if (status != CLAVE_OK && release)
        release(owner);
    return status;
}

static bool keeps_on_host(const clave_context *context)
{
    const Engine *device = &context->device;
    if (!context->is_named)
        return context->wants_host || context->options.memory_limit;
    return device->executor.shares_memory || device->executor.memory_limit ||
           (device->device_set->shares && context->wants_host);
}

clave_status clave_array_move_in(clave_context *context, clave_type type, size_t rank,
                                 const int64_t *shape, void *data, void (*release)(void *data),
                                 clave_array **out)
{
    if (!context || keeps_on_host(context))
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
    TRY(handle_begin_making(array ? array->context : NULL, clave_array_type(array), rank, shape,
                            strides, &layout, out));
    return handle_end_making(array_view(&array->array, layout, offset, &(*out)->array), out);
}

clave_status clave_array_share(clave_array *array, clave_array **out)
{
    REQUIRE(array);
    return handle_share(array, out);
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
    return handle_expose(array);
}

/* ---- Reading and writing --------------------------------------------------------------------- */

clave_status clave_array_wait(clave_array *array)
{
    REQUIRE(array);
    clave_context *context = array->context;
    mutex_lock(&context->lock);
    clave_status status = context_finish(context);
    if (status == CLAVE_OK)
        status = faults_check(&context->faults, &array->array.storage->deferred);
    mutex_unlock(&context->lock);
    return status;
}

clave_status clave_array_read(clave_array *array, void *destination, size_t bytes)
{
    REQUIRE(array);
    return handle_read(array, destination, bytes);
}

clave_status clave_array_write(clave_array *array, const void *source, size_t bytes)
{
    REQUIRE(array);
    return handle_write(array, source, bytes);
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

clave_status clave_array_set_time(clave_array *array, const char *name)
{
    REQUIRE(array);
    TimeType time = time_type_named(name);
    if (name && !time.kind)
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "'%.40s' is no type of time; a datetime64 has one of the units Y, M, W, D, h, "
                    "m, s, ms, us and ns, and a timedelta64 one from W on",
                    name);
    if (name && array->array.layout.type != CLAVE_I64)
        return FAIL(CLAVE_ERROR_ARGUMENT, "only an array of i64 can hold times");
    array->array.storage->time = time;
    return CLAVE_OK;
}

const char *clave_array_time(const clave_array *array)
{
    return array ? time_type_name(array->array.storage->time) : NULL;
}
