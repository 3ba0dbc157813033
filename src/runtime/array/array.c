#include "runtime/array/array.h"

#include "backend/transfer.h"
#include "core/error.h"
#include "core/integer.h"
#include "core/spill.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static clave_status set_strides(Layout *layout, const int64_t *strides)
{
    int64_t size = type_info[layout->type].size, reach = 0;
    for (int64_t axis = 0; axis < layout->shape.rank; axis++) {
        int64_t length = layout->shape.lengths[axis];
        if (length <= 1)
            continue;
        if (strides[axis] % size)
            return FAIL(CLAVE_ERROR_ARGUMENT,
                        "the stride %" PRId64 " is not a multiple of the size of %s; strides are "
                        "in bytes",
                        strides[axis], type_info[layout->type].name);
        layout->strides[axis] = strides[axis] / size;
        int64_t distance = magnitude(max_i64(layout->strides[axis], -INT64_MAX));
        reach += min_i64(saturated_product(distance, length - 1), MAX_ELEMENTS);
    }
    if (reach >= MAX_ELEMENTS)
        return FAIL(CLAVE_ERROR_ARGUMENT, "the strides reach past the limit of 2^59 elements");
    return CLAVE_OK;
}

clave_status layout_from_caller(clave_type type, size_t rank, const int64_t *shape,
                                const int64_t *strides, Layout *out)
{
    if (!clave_type_name(type))
        return FAIL(CLAVE_ERROR_ARGUMENT, "%d is not an element type; use one such as CLAVE_F32",
                    type);
    size_t most = CLAVE_MAX_RANK - type_is_complex(type);
    if (rank > most)
        return FAIL(CLAVE_ERROR_ARGUMENT, "%zu dimensions are past the limit of %zu", rank, most);
    if (rank && !shape)
        return FAIL(CLAVE_ERROR_ARGUMENT, "the shape is NULL, but the rank is not 0");
    Shape checked = {.rank = (int64_t)rank};
    for (size_t axis = 0; axis < rank; axis++) {
        if (shape[axis] < 0)
            return FAIL(CLAVE_ERROR_ARGUMENT, "the length of axis %zu is negative", axis);
        checked.lengths[axis] = shape[axis];
    }
    Shape in_parts = checked;
    if (type_is_complex(type))
        in_parts.lengths[in_parts.rank++] = 2;
    if (shape_is_too_large(&in_parts))
        return FAIL(CLAVE_ERROR_ARGUMENT, "shape %s is past the limit of 2^%d elements",
                    shape_text(&checked).text, 59 - type_is_complex(type));
    *out = layout_dense(type, &checked);
    return strides ? set_strides(out, strides) : CLAVE_OK;
}

clave_status array_view(const Array *base, Layout layout, int64_t offset, Array *out)
{
    int64_t size = type_info[layout.type].size;
    if (offset % size)
        return FAIL(CLAVE_ERROR_ARGUMENT, "the offset is not a multiple of the size of %s",
                    type_info[layout.type].name);
    layout.offset =
        base->layout.offset + max_i64(-MAX_ELEMENTS, min_i64(offset / size, MAX_ELEMENTS));
    layout.alignment = base->layout.alignment;
    Extent inner = layout_extent(&layout), outer = layout_extent(&base->layout);
    if (inner.count == 0)
        layout.offset = 0;
    else if (inner.first < outer.first || inner.first + inner.count > outer.first + outer.count)
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "a view of shape %s with these strides and this offset "
                    "reaches outside its array",
                    shape_text(&layout.shape).text);
    *out = (Array){layout, base->storage};
    base->storage->references++;
    return CLAVE_OK;
}

bool layout_repeats_elements(const Layout *layout)
{
    for (int64_t axis = 0; axis < layout->shape.rank; axis++) {
        if (layout->shape.lengths[axis] > 1 && layout->strides[axis] == 0)
            return shape_size(&layout->shape) > 0;
    }
    return false;
}

static clave_status keep_storage(Storage storage, Layout layout, Array *out)
{
    out->layout = layout;
    out->storage = malloc(sizeof storage);
    if (!out->storage)
        return FAIL_NO_MEMORY();
    *out->storage = storage;
    out->storage->references = 1;
    return CLAVE_OK;
}

static clave_status discard_on_failure(clave_status status, Array *array)
{
    if (status != CLAVE_OK) {
        free(array->storage);
        array->storage = NULL;
    }
    return status;
}

clave_status array_allocate(Executor *executor, clave_type type, const Shape *shape, Array *out)
{
    uint64_t bytes = (uint64_t)(shape_size(shape) * type_info[type].size);
    TRY(keep_storage((Storage){.bytes = (size_t)bytes}, layout_dense(type, shape), out));
    return discard_on_failure(buffer_acquire(executor, bytes, &out->storage->buffer), out);
}

clave_status array_borrow(Executor *executor, Layout layout, char *first, Lender lender, Array *out)
{
    Extent extent = layout_extent(&layout);
    int64_t size = type_info[layout.type].size;
    if (extent.count == 0) {
        TRY(array_allocate(executor, layout.type, &layout.shape, out));
        out->storage->lender = lender;
        return CLAVE_OK;
    }
    if (!first || (uintptr_t)first % (uintptr_t)size)
        return FAIL(CLAVE_ERROR_ARGUMENT, "the data is NULL, or not aligned to the size of %s",
                    type_info[layout.type].name);
    char *start = first + extent.first * size;
    size_t bytes = (size_t)(extent.count * size);
    layout.offset = -extent.first;
    if (!executor->shares_memory || bytes > executor->device->info.largest_buffer_bytes)
        return keep_storage((Storage){.bytes = bytes, .remote = start, .lender = lender}, layout,
                            out);
    while ((uintptr_t)start % (uintptr_t)layout.alignment)
        layout.alignment /= 2;
    /* A driver's queued work may need the memory for longer than the storage lasts. */
    Lender kept = executor->device->is_host ? lender : (Lender){0};
    TRY(keep_storage((Storage){.bytes = bytes, .lender = kept}, layout, out));
    return discard_on_failure(buffer_wrap(executor, start, bytes,
                                          kept.release ? NULL : lender.release, lender.owner,
                                          &out->storage->buffer),
                              out);
}

clave_status array_borrow_remote(Layout layout, char *first, Lender lender, Array *out)
{
    size_t bytes = (size_t)(shape_size(&layout.shape) * type_info[layout.type].size);
    return keep_storage(
        (Storage){.bytes = bytes, .remote = first, .lender = lender, .is_scattered = true}, layout,
        out);
}

clave_status array_over_buffer(Layout layout, Buffer *buffer, int64_t offset, Array *out)
{
    Shape elements = {1, {(int64_t)buffer->capacity / type_info[layout.type].size}};
    Array whole;
    clave_status status = keep_storage((Storage){.bytes = buffer->capacity, .buffer = buffer},
                                       layout_dense(layout.type, &elements), &whole);
    if (status != CLAVE_OK) {
        buffer_release(buffer);
        return status;
    }
    while (buffer->address % (uintptr_t)whole.layout.alignment)
        whole.layout.alignment /= 2;
    status = array_view(&whole, layout, offset, out);
    array_release(&whole);
    return status;
}

clave_status array_move_to_host(const Array *array)
{
    Storage *storage = array->storage;
    if (storage->remote || !storage->buffer->is_pooled || storage->bytes == 0)
        return CLAVE_OK;
    if (storage->buffer->host) {
        buffer_leave_pool(storage->buffer);
        return CLAVE_OK;
    }
    Spill *spill;
    TRY(spill_create(storage->bytes, storage->bytes > spill_free_memory() / 2, &spill));
    clave_status status = transfer_download(storage->buffer, 0, spill->bytes, spill->size);
    if (status != CLAVE_OK) {
        spill_release(spill);
        return status;
    }
    buffer_release(storage->buffer);
    storage->buffer = NULL;
    storage->remote = spill->bytes;
    storage->lender = (Lender){spill_release, spill};
    return CLAVE_OK;
}

void array_release(Array *array)
{
    Storage *storage = array->storage;
    array->storage = NULL;
    if (!storage || --storage->references)
        return;
    buffer_release(storage->buffer);
    deferred_errors_clear(&storage->deferred);
    categories_release(storage->categories);
    annotation_release(storage->annotation);
    if (storage->lender.release)
        storage->lender.release(storage->lender.owner);
    free(storage);
}

static size_t bytes_of(const Array *array, int64_t elements)
{
    return (size_t)(elements * type_info[array->layout.type].size);
}

size_t array_bytes(const Array *array)
{
    return bytes_of(array, shape_size(&array->layout.shape));
}

size_t array_offset_bytes(const Array *array)
{
    return bytes_of(array, array->layout.offset);
}

bool array_fills_storage(const Array *array)
{
    return array_bytes(array) == array->storage->bytes;
}

char *array_host_address(const Array *array)
{
    const Storage *storage = array->storage;
    char *start = storage->remote ? storage->remote : storage->buffer->host;
    return start ? start + array_offset_bytes(array) : NULL;
}

/* Separate storage is the same memory only where both borrow it, and the device works in place. */
static uintptr_t shared_origin(const Array *array)
{
    const Buffer *buffer = array->storage->buffer;
    return buffer ? (uintptr_t)buffer->host : 0;
}

/* The same memory can be adopted twice. */
static bool share_buffer(const Array *a, const Array *b)
{
    const Buffer *of_a = a->storage->buffer, *of_b = b->storage->buffer;
    return a->storage == b->storage || (of_a && of_b && of_a->memory == of_b->memory);
}

bool arrays_share_origin(const Array *a, const Array *b)
{
    return share_buffer(a, b) || (shared_origin(a) && shared_origin(a) == shared_origin(b));
}

/* As two columns of a matrix do: every stride is a multiple of some number, and their distance is
 * not. */
static bool interleave(const Layout *a, const Layout *b)
{
    int64_t period = 0;
    for (const Layout *const *layout = (const Layout *[]){a, b, NULL}; *layout; layout++) {
        for (int64_t axis = 0; axis < (*layout)->shape.rank; axis++) {
            if ((*layout)->shape.lengths[axis] > 1)
                period = greatest_common_divisor(period, magnitude((*layout)->strides[axis]));
        }
    }
    return a->type == b->type && period && (a->offset - b->offset) % period;
}

bool arrays_overlap(const Array *a, const Array *b)
{
    bool is_one_buffer = share_buffer(a, b);
    if (is_one_buffer ? interleave(&a->layout, &b->layout) : !shared_origin(a) || !shared_origin(b))
        return false;
    Extent of_a = layout_extent(&a->layout), of_b = layout_extent(&b->layout);
    uintptr_t a_start = shared_origin(a) + bytes_of(a, of_a.first);
    uintptr_t b_start = shared_origin(is_one_buffer ? a : b) + bytes_of(b, of_b.first);
    return a_start < b_start + bytes_of(b, of_b.count) &&
           b_start < a_start + bytes_of(a, of_a.count);
}

void array_note_written(const Array *array, const DeferredErrors *deferred)
{
    if (array_fills_storage(array))
        deferred_errors_clear(&array->storage->deferred);
    deferred_errors_add(&array->storage->deferred, deferred);
    array->storage->is_blank = false;
}

clave_status array_upload(const Array *array, const void *source)
{
    if (!array->storage->remote)
        return transfer_upload(array->storage->buffer, array_offset_bytes(array), source,
                               array_bytes(array));
    memmove(array_host_address(array), source, array_bytes(array));
    return CLAVE_OK;
}

clave_status array_download(const Array *array, void *destination)
{
    if (!array->storage->remote)
        return transfer_download(array->storage->buffer, array_offset_bytes(array), destination,
                                 array_bytes(array));
    memmove(destination, array_host_address(array), array_bytes(array));
    return CLAVE_OK;
}
