/* The calls on surfaces. */
#include "api/formula.h"
#include "backend/event.h"
#include "backend/opencl/pinned.h"
#include "backend/opencl/sharing.h"
#include "backend/opencl/transfer.h"
#include "ops/image/axes.h"
#include "runtime/choice.h"
#include "runtime/handle.h"

#include <clave/native.h>
#include <stdlib.h>

struct clave_surface {
    clave_context *context;
    clave_surface_memory memory;
    Executor *executor;
    Array pixels;
    Pinned pinned;  /* of a copied surface: where the pixels land on the host */
    Event *written; /* or NULL */
};

static Executor *executor_for_display(clave_context *context)
{
    mutex_lock(&context->lock);
    Executor *executor = &choice_of_fastest(context)->executor;
    mutex_unlock(&context->lock);
    return executor;
}

int32_t clave_surface_is_offered(clave_context *context, clave_surface_kind kind,
                                 const clave_gl_handles *gl)
{
    const Executor *executor = executor_for_display(context);
    bool has_driver = !executor->device->is_host;
    if (kind == CLAVE_SURFACE_SHARED)
        return has_driver && sharing_reaches(executor, gl);
    if (kind == CLAVE_SURFACE_IMPORTED)
        return has_driver && sharing_can_import(executor);
    return kind == CLAVE_SURFACE_COPIED || executor->shares_memory;
}

/* ---- Making ---------------------------------------------------------------------------------- */

static bool is_on_device(const clave_surface *surface)
{
    return surface->memory.kind == CLAVE_SURFACE_SHARED ||
           surface->memory.kind == CLAVE_SURFACE_IMPORTED;
}

static clave_status open_pixels(clave_surface *surface, Executor *executor)
{
    const clave_surface_memory *memory = &surface->memory;
    Shape shape = {IMAGE_RANK, {memory->height, memory->width, CLAVE_SURFACE_CHANNELS}};
    Layout layout = layout_dense(CLAVE_UNORM8, &shape);
    if (is_on_device(surface)) {
        Buffer *buffer;
        TRY(sharing_open(executor, memory, &buffer));
        return array_over_buffer(layout, buffer, 0, &surface->pixels);
    }
    if (memory->kind == CLAVE_SURFACE_IN_PLACE)
        return array_borrow(executor, layout, memory->host, (Lender){0}, &surface->pixels);
    TRY(array_allocate(executor, CLAVE_UNORM8, &shape, &surface->pixels));
    /* Without it the pixels go straight to the host's memory, only more slowly. */
    if (!executor->device->is_host)
        pinned_open(executor, array_bytes(&surface->pixels), &surface->pinned);
    return CLAVE_OK;
}

clave_status clave_surface_create(clave_context *context, const clave_surface_memory *memory,
                                  clave_surface **out)
{
    *out = calloc(1, sizeof **out);
    if (!*out)
        return FAIL_NO_MEMORY();
    **out = (clave_surface){context_retain(context), *memory, executor_for_display(context)};
    mutex_lock(&context->lock);
    clave_status status = open_pixels(*out, (*out)->executor);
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
    executor_finish(surface->executor);
    event_release(surface->executor, surface->written);
    if (surface->pinned.memory)
        pinned_close(surface->executor, &surface->pinned);
    array_release(&surface->pixels);
    mutex_unlock(&context->lock);
    clave_context_release(context);
    free(surface);
}

/* ---- Writing --------------------------------------------------------------------------------- */

static clave_status acquire(clave_surface *surface, Executor *executor)
{
    event_release(executor, surface->written);
    surface->written = NULL;
    /* Exported memory is larger than its pixels, so a write would not count as replacing all. */
    deferred_errors_clear(&surface->pixels.storage->deferred);
    return is_on_device(surface)
               ? sharing_acquire(executor, surface->memory.kind, surface->pixels.storage->buffer)
               : CLAVE_OK;
}

static clave_status send(clave_surface *surface, Executor *executor, bool is_written)
{
    Buffer *buffer = surface->pixels.storage->buffer;
    if (is_on_device(surface))
        TRY(sharing_release(executor, surface->memory.kind, buffer));
    if (surface->memory.kind == CLAVE_SURFACE_COPIED && is_written)
        TRY(surface->pinned.host ? transfer_start_download(executor, buffer, surface->pinned.host,
                                                           array_bytes(&surface->pixels))
                                 : array_download(&surface->pixels, surface->memory.host));
    TRY(event_mark(executor, &surface->written));
    return executor_flush(executor);
}

/* Begins a call that writes the surface: on success the lock is held, until end_writing. */
static clave_status begin_writing(clave_surface *surface)
{
    mutex_lock(&surface->context->lock);
    clave_status status = acquire(surface, surface->executor);
    if (status != CLAVE_OK)
        mutex_unlock(&surface->context->lock);
    return status;
}

/* The memory goes back to OpenGL after a failure too. */
static clave_status end_writing(clave_surface *surface, clave_status status, bool is_written)
{
    clave_status sent = send(surface, surface->executor, status == CLAVE_OK && is_written);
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
    const Array *source = &pixels->array;
    array_note_written(&surface->pixels, &source->storage->deferred);
    Buffer *buffer = surface->pixels.storage->buffer;
    size_t bytes = array_bytes(&surface->pixels);
    const char *on_host = array_host_address(source);
    clave_status status = on_host ? context_finish(surface->context) : CLAVE_OK;
    if (status == CLAVE_OK)
        status = on_host ? transfer_upload(buffer, 0, on_host, bytes)
                 : buffer->host
                     ? array_download(source, buffer->host)
                     : transfer_between(surface->executor, source->storage->buffer, buffer, bytes);
    return end_writing(surface, status, true);
}

clave_status clave_surface_wait(clave_surface *surface)
{
    clave_context *context = surface->context;
    TRY(event_wait(surface->executor, surface->written));
    mutex_lock(&context->lock);
    clave_status status = faults_check(&context->faults, &surface->pixels.storage->deferred);
    mutex_unlock(&context->lock);
    if (status == CLAVE_OK && surface->pinned.host)
        pinned_copy_out(surface->executor, &surface->pinned, surface->memory.host,
                        array_bytes(&surface->pixels));
    return status;
}
