#include "runtime/array/migration.h"

#include "backend/transfer.h"
#include "core/error.h"
#include "runtime/array/mirror.h"

enum { LARGEST_COPIED_BYTES = 1 << 20 };

static clave_status copy_over(Executor *executor, Storage *storage)
{
    Buffer *old = storage->buffer, *made;
    TRY(buffer_acquire(executor, storage->bytes, &made));
    clave_status status = old->host ? transfer_upload(made, 0, old->host, storage->bytes)
                                    : transfer_download(old, 0, made->host, storage->bytes);
    buffer_release(status == CLAVE_OK ? old : made);
    if (status == CLAVE_OK)
        storage->buffer = made;
    return status;
}

/* Any thread may call this, once the buffer has left the pool. */
static void release_host_buffer(void *buffer)
{
    buffer_release(buffer);
}

/* The host's buffer gives way to a plain address, whose lender frees it. */
static void make_remote(Storage *storage)
{
    Buffer *buffer = storage->buffer;
    storage->remote = buffer->host;
    storage->buffer = NULL;
    if (buffer->is_pooled) {
        buffer_leave_pool(buffer);
        storage->lender = (Lender){release_host_buffer, buffer};
    } else {
        buffer_release(buffer);
    }
}

static clave_status wrap_remote(Executor *executor, Storage *storage)
{
    if (!executor->shares_memory || storage->bytes > executor->device->info.largest_buffer_bytes)
        return CLAVE_OK;
    Lender given = executor->device->is_host ? (Lender){0} : storage->lender;
    TRY(buffer_wrap(executor, storage->remote, storage->bytes, given.release, given.owner,
                    &storage->buffer));
    storage->remote = NULL;
    if (given.release)
        storage->lender = (Lender){0};
    return CLAVE_OK;
}

static clave_status leave_host(Executor *executor, Storage *storage)
{
    bool is_copied = storage->buffer->is_pooled && !storage->is_exposed &&
                     !executor->shares_memory && storage->bytes <= LARGEST_COPIED_BYTES &&
                     buffer_has_room(executor, storage->bytes);
    storage->is_visiting = true;
    if (is_copied || storage->bytes == 0)
        return copy_over(executor, storage);
    bool is_private = storage->buffer->is_pooled && !storage->is_exposed;
    make_remote(storage);
    TRY(wrap_remote(executor, storage));
    if (storage->buffer)
        storage->buffer->is_private = is_private;
    return CLAVE_OK;
}

clave_status array_bring(Executor *executor, const Array *array, bool stays)
{
    Storage *storage = array->storage;
    const Buffer *buffer = storage->buffer;
    if (storage->remote && !storage->is_scattered && executor->shares_memory) {
        mirror_close(array);
        storage->is_visiting = true;
        TRY(wrap_remote(executor, storage));
    } else if (!storage->remote && buffer->executor != executor) {
        TRY(!executor->device->is_host ? leave_host(executor, storage)
            : buffer->host             ? executor_finish(buffer->executor)
                                       : copy_over(executor, storage));
    }
    if (stays && storage->buffer && storage->buffer->is_pooled)
        storage->is_visiting = false;
    return CLAVE_OK;
}

clave_status array_migrate(Executor *executor, const Array *array)
{
    Storage *storage = array->storage;
    const Buffer *buffer = storage->buffer;
    if (!storage->remote && buffer->host && buffer->is_pooled && !storage->is_exposed &&
        !executor->shares_memory && storage->bytes <= executor->device->info.largest_buffer_bytes &&
        buffer_has_room(executor, 2 * storage->bytes))
        TRY(copy_over(executor, storage));
    return array_bring(executor, array, true);
}
