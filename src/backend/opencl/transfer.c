/* A GPU reaches the speed of its bus only from pinned memory, and one thread cannot fill pinned
 * memory that fast. So several threads each take pieces of a large transfer, and pass them through
 * two pinned slots of their own: one is copied by the host while the other is on the bus. */
#include "backend/opencl/transfer.h"

#include "backend/opencl/state.h"
#include "core/copy.h"
#include "core/error.h"
#include "core/system.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { SLOTS_PER_THREAD = 2, MIN_STAGED_PIECES = 4 };

typedef struct Transfer {
    const Executor *executor;
    cl_command_queue commands;
    cl_mem memory;
    size_t offset, bytes;
    char *host;
    bool is_upload;
    atomic_size_t next; /* the first byte that no thread has claimed */
    atomic_int status;
} Transfer;

typedef struct StagingSlot {
    char *pinned;
    size_t start, bytes;
    cl_event on_bus;
} StagingSlot;

static cl_int enqueue(const Transfer *transfer, size_t start, size_t bytes, void *host,
                      cl_event *event)
{
    const Executor *executor = transfer->executor;
    size_t offset = transfer->offset + start;
    cl_bool blocks = event == NULL;
    if (transfer->is_upload)
        return driver_of(executor)->clEnqueueWriteBuffer(
            transfer->commands, transfer->memory, blocks, offset, bytes, host, 0, NULL, event);
    return driver_of(executor)->clEnqueueReadBuffer(transfer->commands, transfer->memory, blocks,
                                                    offset, bytes, host, 0, NULL, event);
}

static void start_piece(Transfer *transfer, StagingSlot *slot)
{
    size_t piece = (size_t)transfer->executor->tuning.staging_bytes;
    slot->start = atomic_fetch_add(&transfer->next, piece);
    if (slot->start >= transfer->bytes || transfer->status != CL_SUCCESS)
        return;
    slot->bytes = transfer->bytes - slot->start < piece ? transfer->bytes - slot->start : piece;
    if (transfer->is_upload)
        memcpy(slot->pinned, transfer->host + slot->start, slot->bytes);
    cl_int status = enqueue(transfer, slot->start, slot->bytes, slot->pinned, &slot->on_bus);
    if (status == CL_SUCCESS)
        status = driver_of(transfer->executor)->clFlush(transfer->commands);
    if (status != CL_SUCCESS)
        transfer->status = status;
}

static void finish_piece(Transfer *transfer, StagingSlot *slot)
{
    if (!slot->on_bus)
        return;
    cl_int status = driver_of(transfer->executor)->clWaitForEvents(1, &slot->on_bus);
    driver_of(transfer->executor)->clReleaseEvent(slot->on_bus);
    slot->on_bus = NULL;
    if (status != CL_SUCCESS)
        transfer->status = status;
    else if (!transfer->is_upload)
        copy_past_cache(transfer->host + slot->start, slot->pinned, slot->bytes);
}

static void move_pieces(void *state, size_t thread)
{
    Transfer *transfer = state;
    size_t piece = (size_t)transfer->executor->tuning.staging_bytes;
    char *pinned = opencl_of(transfer->executor)->staging.host + thread * SLOTS_PER_THREAD * piece;
    StagingSlot slots[SLOTS_PER_THREAD] = {{.pinned = pinned}, {.pinned = pinned + piece}};
    do {
        for (StagingSlot *slot = slots; slot < slots + SLOTS_PER_THREAD; slot++) {
            finish_piece(transfer, slot);
            start_piece(transfer, slot);
        }
    } while (slots[0].on_bus || slots[1].on_bus);
}

/* Without pinned memory transfers are slower, but still right. */
static bool open_staging(Executor *executor)
{
    size_t bytes = (size_t)(SLOTS_PER_THREAD * executor->tuning.staging_threads *
                            executor->tuning.staging_bytes);
    return opencl_of(executor)->staging.host ||
           pinned_open(executor, bytes, &opencl_of(executor)->staging);
}

void transfer_close(Executor *executor)
{
    pinned_close(executor, &opencl_of(executor)->staging);
}

static clave_status move_over_bus(Executor *executor, Transfer *transfer)
{
    size_t threads = (size_t)executor->tuning.staging_threads;
    size_t pieces = transfer->bytes / (size_t)executor->tuning.staging_bytes;
    if (threads && pieces >= MIN_STAGED_PIECES && open_staging(executor))
        system_run_parallel(threads < pieces ? threads : pieces, move_pieces, transfer);
    else
        transfer->status = enqueue(transfer, 0, transfer->bytes, transfer->host, NULL);
    return opencl_check(transfer->status,
                        transfer->is_upload ? "copy to the device" : "copy from the device");
}

/* Beside users' launches a transfer waits only for those that it must. It takes no ticket then,
 * so it has to be whole on the device before it returns. */
clave_status opencl_transfer(Executor *executor, Buffer *buffer, size_t offset, void *host,
                             size_t bytes, bool is_upload)
{
    if (bytes == 0)
        return CLAVE_OK;
    Queue *queue = opencl_of(executor)->queues.all;
    bool is_general = !queues_have_launches(&opencl_of(executor)->queues);
    Needs needs = {0};
    needs_add(executor, &needs, buffer, is_upload);
    TRY(is_general ? queues_join(executor) : queues_choose(executor, &needs, &queue));
    if (buffer->host) {
        TRY(queue_finish(executor, queue));
        memmove(is_upload ? buffer->host + offset : host, is_upload ? host : buffer->host + offset,
                bytes);
        return CLAVE_OK;
    }
    TRY(move_over_bus(executor, &(Transfer){executor, queue->commands, buffer->memory, offset,
                                            bytes, host, is_upload, 0, CL_SUCCESS}));
    return is_general ? CLAVE_OK : queue_finish(executor, queue);
}

clave_status transfer_start_download(Executor *executor, Buffer *buffer, void *destination,
                                     size_t bytes)
{
    TRY(queues_join(executor));
    return opencl_check(driver_of(executor)->clEnqueueReadBuffer(opencl_of(executor)->commands,
                                                                 buffer->memory, CL_FALSE, 0, bytes,
                                                                 destination, 0, NULL, NULL),
                        "copy from the device");
}

clave_status transfer_between(Executor *executor, Buffer *source, Buffer *destination, size_t bytes)
{
    TRY(queues_join(executor));
    return opencl_check(
        driver_of(executor)->clEnqueueCopyBuffer(opencl_of(executor)->commands, source->memory,
                                                 destination->memory, 0, 0, bytes, 0, NULL, NULL),
        "copy on the device");
}

void opencl_overtake(const Executor *executor, Buffer *buffer, uint64_t word)
{
    const Driver *driver = driver_of(executor);
    cl_command_queue aside = driver->clCreateCommandQueue(opencl_of(executor)->context,
                                                          opencl_of(executor)->device, 0, NULL);
    if (!aside)
        return;
    driver->clEnqueueWriteBuffer(aside, buffer->memory, CL_TRUE, 0, sizeof word, &word, 0, NULL,
                                 NULL);
    driver->clReleaseCommandQueue(aside);
}
