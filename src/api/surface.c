/* The calls on surfaces. */
#include "api/formula.h"
#include "backend/opencl/event.h"
#include "backend/opencl/sharing.h"
#include "backend/opencl/transfer.h"
#include "runtime/handle.h"

#include <clave/native.h>
#include <stdlib.h>

struct clave_surface {
    clave_context *context;
    clave_surface_memory memory;
    Array pixels;
    Pinned pinned;    /* of a copied surface: where the pixels land on the host */
    cl_event written; /* or NULL */
};

clave_status clave_context_create_sharing(const char *device, const clave_options *options,
                                          const clave_gl_handles *gl, clave_context **out)
{
    const Device *devices[MOST_DEVICES];
    size_t count;
    *out = NULL;
    TRY(device_choose(device, devices, &count));
    cl_context shared = sharing_create_context(devices[0], gl);
    if (shared) {
        clave_context_from_native(shared, devices[0]->id, NULL, options, out);
        sharing_drop_context(devices[0], shared);
    }
    return *out ? CLAVE_OK : clave_context_create_with_options(device, options, out);
}

int32_t clave_surface_is_offered(const clave_context *context, clave_surface_kind kind,
                                 const clave_gl_handles *gl)
{
    const Queue *queue = &context->queue;
    if (kind == CLAVE_SURFACE_SHARED)
        return sharing_reaches(queue, gl);
    if (kind == CLAVE_SURFACE_IMPORTED)
        return sharing_can_import(queue);
    return kind == CLAVE_SURFACE_COPIED || queue->shares_memory;
}

/* ---- Making ---------------------------------------------------------------------------------- */

static bool is_on_device(const clave_surface *surface)
{
    return surface->memory.kind == CLAVE_SURFACE_SHARED ||
           surface->memory.kind == CLAVE_SURFACE_IMPORTED;
}

static clave_status open_pixels(clave_surface *surface, Queue *queue)
{
    const clave_surface_memory *memory = &surface->memory;
    Shape shape = {IMAGE_RANK, {memory->height, memory->width, CLAVE_SURFACE_CHANNELS}};
    Layout layout = layout_dense(CLAVE_UNORM8, &shape);
    if (is_on_device(surface)) {
        Buffer *buffer;
        TRY(sharing_open(queue, memory, &buffer));
        return array_over_buffer(queue, layout, buffer, 0, &surface->pixels);
    }
    if (memory->kind == CLAVE_SURFACE_IN_PLACE)
        return array_borrow(queue, layout, memory->host, (Lender){0}, &surface->pixels);
    TRY(array_allocate(queue, CLAVE_UNORM8, &shape, &surface->pixels));
    /* Without it the pixels go straight to the host's memory, only more slowly. */
    pinned_open(queue, array_bytes(&surface->pixels), &surface->pinned);
    return CLAVE_OK;
}

clave_status clave_surface_create(clave_context *context, const clave_surface_memory *memory,
                                  clave_surface **out)
{
    *out = calloc(1, sizeof **out);
    if (!*out)
        return FAIL_NO_MEMORY();
    **out = (clave_surface){context_retain(context), *memory};
    mutex_lock(&context->lock);
    clave_status status = open_pixels(*out, &context->queue);
    mutex_unlock(&context->lock);
    if (status != CLAVE_OK) {
        clave_surface_release(*out);
        *out = NULL;
    }
    return status;
}

void clave_surface_release(clave_surface *surface)
{
    if (!surface)
        return;
    clave_context *context = surface->context;
    mutex_lock(&context->lock);
    queue_finish(&context->queue);
    event_release(&context->queue, surface->written);
    pinned_close(&context->queue, &surface->pinned);
    array_release(&context->queue, &surface->pixels);
    mutex_unlock(&context->lock);
    clave_context_release(context);
    free(surface);
}

/* ---- Writing --------------------------------------------------------------------------------- */

static clave_status acquire(clave_surface *surface, Queue *queue)
{
    event_release(queue, surface->written);
    surface->written = NULL;
    /* Exported memory is larger than its pixels, so a write would not count as replacing all. */
    taint_clear(&surface->pixels.storage->taint);
    return is_on_device(surface)
               ? sharing_acquire(queue, surface->memory.kind, surface->pixels.storage->buffer)
               : CLAVE_OK;
}

static clave_status send(clave_surface *surface, Queue *queue, bool is_written)
{
    Buffer *buffer = surface->pixels.storage->buffer;
    if (is_on_device(surface))
        TRY(sharing_release(queue, surface->memory.kind, buffer));
    if (surface->memory.kind == CLAVE_SURFACE_COPIED && is_written)
        TRY(transfer_start_download(
            queue, buffer, surface->pinned.host ? surface->pinned.host : surface->memory.host,
            array_bytes(&surface->pixels)));
    TRY(event_mark(queue, &surface->written));
    return queue_flush(queue);
}

/* Begins a call that writes the surface: on success the lock is held, until end_writing. */
static clave_status begin_writing(clave_surface *surface)
{
    mutex_lock(&surface->context->lock);
    clave_status status = acquire(surface, &surface->context->queue);
    if (status != CLAVE_OK)
        mutex_unlock(&surface->context->lock);
    return status;
}

/* The memory goes back to OpenGL after a failure too. */
static clave_status end_writing(clave_surface *surface, clave_status status, bool is_written)
{
    clave_status sent = send(surface, &surface->context->queue, status == CLAVE_OK && is_written);
    mutex_unlock(&surface->context->lock);
    return status == CLAVE_OK ? sent : status;
}

clave_status clave_surface_run(clave_surface *surface, clave_formula *formula, size_t count,
                               clave_array **results)
{
    TRY(begin_writing(surface));
    mutex_unlock(&surface->context->lock);
    clave_status status = formula_run_with_spare(formula, &surface->pixels, count, results);
    bool is_written = status == CLAVE_OK && results[0]->array.storage == surface->pixels.storage;
    mutex_lock(&surface->context->lock);
    status = end_writing(surface, status, is_written);
    for (size_t i = 0; i < (status == CLAVE_OK ? is_written : count); i++) {
        clave_array_release(results[i]);
        results[i] = NULL;
    }
    return status;
}

clave_status clave_surface_copy(clave_surface *surface, clave_array *pixels)
{
    TRY(begin_writing(surface));
    const Storage *source = pixels->array.storage;
    array_note_written(&surface->pixels, &source->taint);
    Queue *queue = &surface->context->queue;
    Buffer *buffer = surface->pixels.storage->buffer;
    size_t bytes = array_bytes(&surface->pixels);
    /* A formula that ran in pieces has left its result on the host. */
    clave_status status = source->remote ? transfer_upload(queue, buffer, 0, source->remote, bytes)
                                         : transfer_between(queue, source->buffer, buffer, bytes);
    return end_writing(surface, status, true);
}

clave_status clave_surface_wait(clave_surface *surface)
{
    clave_context *context = surface->context;
    TRY(event_wait(&context->queue, surface->written));
    mutex_lock(&context->lock);
    clave_status status =
        faults_check(&context->faults, &context->queue, &surface->pixels.storage->taint);
    mutex_unlock(&context->lock);
    if (status == CLAVE_OK && surface->pinned.host)
        pinned_copy_out(&context->queue, &surface->pinned, surface->memory.host,
                        array_bytes(&surface->pixels));
    return status;
}
