#include "backend/opencl/pinned.h"

#include "backend/opencl/state.h"
#include "core/integer.h"
#include "core/system.h"

#include <string.h>

/* Any less is copied before a thread has started. */
enum { SMALLEST_SHARE = 1 << 20 };

bool pinned_open(const Executor *executor, size_t bytes, Pinned *out)
{
    *out = (Pinned){driver_of(executor)->clCreateBuffer(opencl_of(executor)->context,
                                                        CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR,
                                                        bytes, NULL, NULL)};
    if (out->memory)
        out->host = driver_of(executor)->clEnqueueMapBuffer(
            opencl_of(executor)->commands, out->memory, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
            bytes, 0, NULL, NULL, NULL);
    if (!out->host)
        pinned_close(executor, out);
    return out->host != NULL;
}

void pinned_close(const Executor *executor, Pinned *pinned)
{
    if (pinned->host) {
        driver_of(executor)->clEnqueueUnmapMemObject(opencl_of(executor)->commands, pinned->memory,
                                                     pinned->host, 0, NULL, NULL);
        driver_of(executor)->clFinish(opencl_of(executor)->commands);
    }
    if (pinned->memory)
        driver_of(executor)->clReleaseMemObject(pinned->memory);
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

void pinned_copy_out(const Executor *executor, const Pinned *pinned, void *destination,
                     size_t bytes)
{
    int64_t threads = min_i64(executor->tuning.staging_threads, (int64_t)(bytes / SMALLEST_SHARE));
    Copy copy = {pinned->host, destination, bytes, (size_t)max_i64(threads, 1)};
    system_run_parallel(copy.threads, copy_share, &copy);
}
