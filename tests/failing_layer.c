/* A driver over the machine's first one, in which one device dies: device number $FAILING_DEVICE
 * takes $FAILING_AFTER launches, and then fails every launch, wait and build. Before that, the
 * first $FAILING_BUILDS builds on any device fail with no reason. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DEVICES = 8 };

static cl_icd_dispatch layer, real;
static cl_icd_dispatch *handle = &layer; /* its address is the platform */
static cl_platform_id platform;
static cl_device_id doomed;
static atomic_long launches_left, bad_builds_left;

static long setting(const char *name)
{
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : 0;
}

static cl_int describe_platform(cl_platform_id ours, cl_uint question, size_t size, void *out,
                                size_t *size_out)
{
    return real.clGetPlatformInfo(platform, question, size, out, size_out);
}

static cl_int list_devices(cl_platform_id ours, cl_device_type type, cl_uint capacity,
                           cl_device_id *devices, cl_uint *count)
{
    return real.clGetDeviceIDs(platform, type, capacity, devices, count);
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *state, cl_int *status)
{
    cl_context_properties its[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    return real.clCreateContext(its, count, devices, notify, state, status);
}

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

static cl_int list_platforms(cl_uint capacity, cl_platform_id *platforms, cl_uint *count)
{
    __typeof__(real.clGetPlatformIDs) list =
        dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), "clGetPlatformIDs");
    cl_device_id devices[MOST_DEVICES];
    if (list(1, &platform, NULL) != CL_SUCCESS)
        abort();
    layer = real = **(cl_icd_dispatch **)platform;
    real.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, devices, NULL);
    doomed = devices[setting("FAILING_DEVICE")];
    launches_left = setting("FAILING_AFTER");
    bad_builds_left = setting("FAILING_BUILDS");
    layer.clGetPlatformInfo = describe_platform;
    layer.clGetDeviceIDs = list_devices;
    layer.clCreateContext = create_context;
    layer.clEnqueueNDRangeKernel = launch;
    layer.clFinish = finish;
    layer.clBuildProgram = build;
    *platforms = (cl_platform_id)&handle;
    *count = 1;
    return CL_SUCCESS;
}

void *clGetExtensionFunctionAddress(const char *name)
{
    return strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? (void *)list_platforms : NULL;
}
