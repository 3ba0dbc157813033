/* A GPU reaches the speed of its bus only from pinned memory, and one thread cannot fill pinned
 * memory that fast. So several threads each take pieces of a large transfer, and pass them through
 * two pinned slots of their own: one is copied by the host while the other is on the bus. */
#include "backend/opencl/transfer.h"

#include "core/copy.h"
#include "core/error.h"
#include "core/system.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { SLOTS_PER_THREAD = 2, FEWEST_STAGED_PIECES = 4 };

typedef struct Transfer {
    const Queue *queue;
    cl_command_queue commands;
    cl_mem memory;
    size_t offset, bytes;
    char *host;
    bool is_upload;
    atomic_size_t next; /* the first byte that no thread has claimed */
    atomic_int status;
} Transfer;

typedef struct Slot {
    char *pinned;
    size_t start, bytes;
    cl_event on_bus;
} Slot;

static cl_int enqueue(const Transfer *transfer, size_t start, size_t bytes, void *host,
                      cl_event *event)
{
    const Queue *queue = transfer->queue;
    size_t offset = transfer->offset + start;
    cl_bool blocks = event == NULL;
    if (transfer->is_upload)
        return queue->driver->clEnqueueWriteBuffer(transfer->commands, transfer->memory, blocks,
                                                   offset, bytes, host, 0, NULL, event);
    return queue->driver->clEnqueueReadBuffer(transfer->commands, transfer->memory, blocks, offset,
                                              bytes, host, 0, NULL, event);
}

static void start_piece(Transfer *transfer, Slot *slot)
{
    size_t piece = (size_t)transfer->queue->tuning.staging_bytes;
    slot->start = atomic_fetch_add(&transfer->next, piece);
    if (slot->start >= transfer->bytes || transfer->status != CL_SUCCESS)
        return;
    slot->bytes = transfer->bytes - slot->start < piece ? transfer->bytes - slot->start : piece;
    if (transfer->is_upload)
        memcpy(slot->pinned, transfer->host + slot->start, slot->bytes);
    cl_int status = enqueue(transfer, slot->start, slot->bytes, slot->pinned, &slot->on_bus);
    if (status == CL_SUCCESS)
        status = transfer->queue->driver->clFlush(transfer->commands);
    if (status != CL_SUCCESS)
        transfer->status = status;
}

static void finish_piece(Transfer *transfer, Slot *slot)
{
    if (!slot->on_bus)
        return;
    cl_int status = transfer->queue->driver->clWaitForEvents(1, &slot->on_bus);
    transfer->queue->driver->clReleaseEvent(slot->on_bus);
    slot->on_bus = NULL;
    if (status != CL_SUCCESS)
        transfer->status = status;
    else if (!transfer->is_upload)
        copy_past_cache(transfer->host + slot->start, slot->pinned, slot->bytes);
}

static void move_pieces(void *state, size_t thread)
{
    Transfer *transfer = state;
    size_t piece = (size_t)transfer->queue->tuning.staging_bytes;
    char *pinned = transfer->queue->staging.host + thread * SLOTS_PER_THREAD * piece;
    Slot slots[SLOTS_PER_THREAD] = {{.pinned = pinned}, {.pinned = pinned + piece}};
    do {
        for (Slot *slot = slots; slot < slots + SLOTS_PER_THREAD; slot++) {
            finish_piece(transfer, slot);
            start_piece(transfer, slot);
        }
    } while (slots[0].on_bus || slots[1].on_bus);
}

/* Without pinned memory transfers are slower, but still right. */
static bool open_staging(Queue *queue)
{
    size_t bytes =
        (size_t)(SLOTS_PER_THREAD * queue->tuning.staging_threads * queue->tuning.staging_bytes);
    return queue->staging.host || pinned_open(queue, bytes, &queue->staging);
}

void transfer_close(Queue *queue)
{
    pinned_close(queue, &queue->staging);
}

static clave_status move_over_bus(Queue *queue, Transfer *transfer)
{
    size_t threads = (size_t)queue->tuning.staging_threads;
    size_t pieces = transfer->bytes / (size_t)queue->tuning.staging_bytes;
    if (threads && pieces >= FEWEST_STAGED_PIECES && open_staging(queue))
        system_run_parallel(threads < pieces ? threads : pieces, move_pieces, transfer);
    else
        transfer->status = enqueue(transfer, 0, transfer->bytes, transfer->host, NULL);
    return opencl_check(transfer->status,
                        transfer->is_upload ? "copy to the device" : "copy from the device");
}

/* Beside users' launches a transfer waits only for those that it must. It takes no ticket then,
 * so it has to be whole on the device before it returns. */
static clave_status move(Queue *queue, Buffer *buffer, size_t offset, void *host, size_t bytes,
                         bool is_upload)
{
    if (bytes == 0)
        return CLAVE_OK;
    Lane *lane = queue->lanes.all;
    bool is_general = !lanes_have_launches(&queue->lanes);
    Needs needs = {0};
    needs_add(&needs, buffer_usage(queue, buffer), is_upload);
    TRY(is_general ? lanes_join(queue) : lanes_choose(queue, &needs, &lane));
    if (buffer->host) {
        TRY(lane_finish(queue, lane));
        memmove(is_upload ? buffer->host + offset : host, is_upload ? host : buffer->host + offset,
                bytes);
        return CLAVE_OK;
    }
    TRY(move_over_bus(queue, &(Transfer){queue, lane->commands, buffer->memory, offset, bytes, host,
                                         is_upload, 0, CL_SUCCESS}));
    return is_general ? CLAVE_OK : lane_finish(queue, lane);
}

clave_status transfer_upload(Queue *queue, Buffer *buffer, size_t offset, const void *source,
                             size_t bytes)
{
    return move(queue, buffer, offset, (void *)source, bytes, true);
}

clave_status transfer_download(Queue *queue, Buffer *buffer, size_t offset, void *destination,
                               size_t bytes)
{
    return move(queue, buffer, offset, destination, bytes, false);
}

clave_status transfer_start_download(Queue *queue, Buffer *buffer, void *destination, size_t bytes)
{
    TRY(lanes_join(queue));
    return opencl_check(queue->driver->clEnqueueReadBuffer(queue->commands, buffer->memory,
                                                           CL_FALSE, 0, bytes, destination, 0, NULL,
                                                           NULL),
                        "copy from the device");
}

clave_status transfer_between(Queue *queue, Buffer *source, Buffer *destination, size_t bytes)
{
    TRY(lanes_join(queue));
    return opencl_check(queue->driver->clEnqueueCopyBuffer(queue->commands, source->memory,
                                                           destination->memory, 0, 0, bytes, 0,
                                                           NULL, NULL),
                        "copy on the device");
}
