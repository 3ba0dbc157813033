#include "backend/opencl/halt.h"

#include "backend/opencl/transfer.h"
#include "core/error.h"

/* A CPU's driver may have no thread free for a transfer, so there the word is the host's own. */
static clave_status create_word(Queue *queue, Buffer **out)
{
    static const uint64_t no_token = 0;
    if (!queue->device->is_cpu) {
        TRY(buffer_create_exact(queue, sizeof no_token, out));
        return transfer_upload(queue, *out, 0, &no_token, sizeof no_token);
    }
    uint64_t *word = system_allocate_pages(sizeof *word);
    if (!word)
        return FAIL_NO_MEMORY();
    *word = no_token;
    clave_status status = buffer_wrap(queue, word, sizeof *word, system_free_pages, word, out);
    if (status != CLAVE_OK)
        system_free_pages(word);
    return status;
}

clave_status halt_take_token(Queue *queue, uint64_t *token)
{
    *token = ++queue->halt_tokens;
    Buffer *word = queue->halt;
    clave_status status = word ? CLAVE_OK : create_word(queue, &word);
    if (status == CLAVE_OK)
        queue->halt = word;
    else
        buffer_release(queue, word);
    return status;
}

static void overtake_with(const Queue *queue, uint64_t token)
{
    const Driver *driver = queue->driver;
    cl_command_queue aside =
        driver->clCreateCommandQueue(queue->context, queue->device->id, 0, NULL);
    if (!aside)
        return;
    driver->clEnqueueWriteBuffer(aside, queue->halt->memory, CL_TRUE, 0, sizeof token, &token, 0,
                                 NULL, NULL);
    driver->clReleaseCommandQueue(aside);
}

clave_status halt_run(Queue *queue, uint64_t token)
{
    if (queue->halt->host)
        *(volatile uint64_t *)(void *)queue->halt->host = token;
    else
        overtake_with(queue, token);
    return queue_finish(queue);
}
