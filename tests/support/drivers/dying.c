/* A driver in which one device dies: device number $FAILING_DEVICE takes $FAILING_AFTER launches,
 * and then fails every launch, wait and build. Before that, the first $FAILING_BUILDS builds on any
 * device fail with no reason. */
#include "layer.h"

#include <stdatomic.h>
#include <stdbool.h>

enum { MOST_DEVICES = 8 };

static cl_device_id doomed;
static atomic_long launches_left, bad_builds_left;

static bool is_doomed(cl_command_queue queue)
{
    cl_device_id device = NULL;
    real.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL);
    return device == doomed;
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t *offset,
                     const size_t *size, const size_t *group, cl_uint count, const cl_event *events,
                     cl_event *event)
{
    if (is_doomed(queue) && --launches_left < 0)
        return CL_OUT_OF_RESOURCES;
    return real.clEnqueueNDRangeKernel(queue, kernel, rank, offset, size, group, count, events,
                                       event);
}

static cl_int finish(cl_command_queue queue)
{
    cl_int status = real.clFinish(queue);
    return is_doomed(queue) && launches_left < 0 ? CL_OUT_OF_RESOURCES : status;
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices,
                    const char *options, void (*notify)(cl_program, void *), void *state)
{
    if (--bad_builds_left >= 0)
        return CL_BUILD_PROGRAM_FAILURE;
    if (count && *devices == doomed && launches_left < 0)
        return CL_OUT_OF_RESOURCES;
    return real.clBuildProgram(program, count, devices, options, notify, state);
}

static void override(void)
{
    cl_device_id devices[MOST_DEVICES];
    real.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, devices, NULL);
    doomed = devices[setting("FAILING_DEVICE")];
    launches_left = setting("FAILING_AFTER");
    bad_builds_left = setting("FAILING_BUILDS");
    layer.clEnqueueNDRangeKernel = launch;
    layer.clFinish = finish;
    layer.clBuildProgram = build;
}
