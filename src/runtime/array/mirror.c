#include "runtime/array/mirror.h"

#include "backend/transfer.h"
#include "core/error.h"

#include <stdlib.h>
#include <string.h>

clave_status mirror_open(Executor *executor, const Array *array, bool is_read)
{
    Storage *storage = array->storage;
    if (storage->buffer)
        return CLAVE_OK;
    TRY(buffer_acquire(executor, storage->bytes, &storage->buffer));
    return is_read ? transfer_upload(storage->buffer, 0, storage->remote, storage->bytes)
                   : CLAVE_OK;
}

/* The elements that the axes from `first` on span, as in a padded row; 0 if they have gaps. */
static int64_t dense_run(const Layout *layout, int64_t first)
{
    int64_t count = 1;
    for (int64_t axis = layout->shape.rank; axis-- > first; count *= layout->shape.lengths[axis]) {
        if (layout->shape.lengths[axis] > 1 && layout->strides[axis] != count)
            return 0;
    }
    return count;
}

static void copy_elements(const Layout *layout, int64_t axis, char *to, const char *from)
{
    int64_t size = type_info[layout->type].size;
    int64_t run = dense_run(layout, axis);
    if (run) {
        memcpy(to, from, (size_t)(run * size));
        return;
    }
    int64_t step = layout->strides[axis] * size;
    for (int64_t i = 0; i < layout->shape.lengths[axis]; i++)
        copy_elements(layout, axis + 1, to + i * step, from + i * step);
}

clave_status mirror_write_back(const Array *array)
{
    const Storage *storage = array->storage;
    if (!storage->remote)
        return CLAVE_OK;
    const Layout *layout = &array->layout;
    Extent extent = layout_extent(layout);
    int64_t size = type_info[layout->type].size;
    size_t start = (size_t)(extent.first * size), bytes = (size_t)(extent.count * size);
    if (bytes == array_bytes(array))
        return transfer_download(storage->buffer, start, storage->remote + start, bytes);
    char *copy = malloc(bytes);
    if (!copy)
        return FAIL_NO_MEMORY();
    clave_status status = transfer_download(storage->buffer, start, copy, bytes);
    if (status == CLAVE_OK)
        copy_elements(layout, 0, array_host_address(array),
                      copy + (layout->offset - extent.first) * size);
    free(copy);
    return status;
}

void mirror_close(const Array *array)
{
    Storage *storage = array->storage;
    if (storage->remote) {
        buffer_release(storage->buffer);
        storage->buffer = NULL;
    }
}
