#include "backend/opencl/pinned.h"

#include "backend/opencl/queue.h"
#include "core/integer.h"
#include "core/system.h"

#include <string.h>

/* Any less is copied before a thread has started. */
enum { SMALLEST_SHARE = 1 << 20 };

bool pinned_open(const Queue *queue, size_t bytes, Pinned *out)
{
    *out = (Pinned){queue->driver->clCreateBuffer(
        queue->context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, NULL, NULL)};
    if (out->memory)
        out->host = queue->driver->clEnqueueMapBuffer(queue->commands, out->memory, CL_TRUE,
                                                      CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, NULL,
                                                      NULL, NULL);
    if (!out->host)
        pinned_close(queue, out);
    return out->host != NULL;
}

void pinned_close(const Queue *queue, Pinned *pinned)
{
    if (pinned->host) {
        queue->driver->clEnqueueUnmapMemObject(queue->commands, pinned->memory, pinned->host, 0,
                                               NULL, NULL);
        queue->driver->clFinish(queue->commands);
    }
    if (pinned->memory)
        queue->driver->clReleaseMemObject(pinned->memory);
    *pinned = (Pinned){0};
}

typedef struct Copy {
    const char *source;
    char *destination;
    size_t bytes, threads;
} Copy;

static void copy_share(void *state, size_t thread)
{
    const Copy *copy = state;
    size_t share = copy->bytes / copy->threads, start = thread * share;
    memcpy(copy->destination + start, copy->source + start,
           thread + 1 < copy->threads ? share : copy->bytes - start);
}

void pinned_copy_out(const Queue *queue, const Pinned *pinned, void *destination, size_t bytes)
{
    int64_t threads = lesser(queue->tuning.staging_threads, (int64_t)(bytes / SMALLEST_SHARE));
    Copy copy = {pinned->host, destination, bytes, (size_t)greater(threads, 1)};
    system_run_parallel(copy.threads, copy_share, &copy);
}
