/* A driver whose device is a small GPU: it has no double, groups of 64, 16 KiB of local memory and
 * buffers of 1 MiB, and refuses whatever goes past those. $POOR_KERNEL_GROUP makes every kernel's
 * own limit lower still, as a shortage of registers would. */
#include "layer.h"

#include <stdbool.h>

enum { GROUP = 64, LOCAL_BYTES = 16 << 10, BUFFER_BYTES = 1 << 20, MEMORY_BYTES = 32 << 20 };

static cl_int answer(const void *value, size_t bytes, size_t size, void *out, size_t *size_out)
{
    if (out && size < bytes)
        return CL_INVALID_VALUE;
    if (out)
        memcpy(out, value, bytes);
    if (size_out)
        *size_out = bytes;
    return CL_SUCCESS;
}

#define ANSWER(type, ...)                                                                          \
    answer((type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}), size, out, size_out)

static cl_int describe_device(cl_device_id device, cl_uint question, size_t size, void *out,
                              size_t *size_out)
{
    switch (question) {
    case CL_DEVICE_NAME:
        return ANSWER(char, "Poor GPU");
    case CL_DEVICE_EXTENSIONS:
        return ANSWER(char, "cl_khr_byte_addressable_store");
    case CL_DEVICE_TYPE:
        return ANSWER(cl_device_type, CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
        return ANSWER(cl_bool, CL_FALSE);
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return ANSWER(cl_uint, 2);
    case CL_DEVICE_DOUBLE_FP_CONFIG:
        return ANSWER(cl_device_fp_config, 0);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return ANSWER(size_t, GROUP);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return ANSWER(size_t, GROUP, GROUP, GROUP);
    case CL_DEVICE_LOCAL_MEM_SIZE:
        return ANSWER(cl_ulong, LOCAL_BYTES);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return ANSWER(cl_ulong, BUFFER_BYTES);
    case CL_DEVICE_GLOBAL_MEM_SIZE:
        return ANSWER(cl_ulong, MEMORY_BYTES);
    default:
        return real.clGetDeviceInfo(device, question, size, out, size_out);
    }
}

static size_t kernel_group(void)
{
    return setting("POOR_KERNEL_GROUP") ? (size_t)setting("POOR_KERNEL_GROUP") : GROUP;
}

static cl_int describe_kernel(cl_kernel kernel, cl_device_id device, cl_uint question, size_t size,
                              void *out, size_t *size_out)
{
    if (question == CL_KERNEL_WORK_GROUP_SIZE)
        return ANSWER(size_t, kernel_group());
    return real.clGetKernelWorkGroupInfo(kernel, device, question, size, out, size_out);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host,
                            cl_int *status)
{
    return real.clCreateBuffer(context, flags, bytes <= BUFFER_BYTES ? bytes : 0, host, status);
}

static cl_program create_program(cl_context context, cl_uint count, const char **sources,
                                 const size_t *lengths, cl_int *status)
{
    const char *both[] = {"#undef cl_khr_fp64\n"
                          "#pragma GCC poison double double2 double4 double8 double16\n#line 1\n",
                          *sources};
    if (count != 1 || lengths)
        abort();
    return real.clCreateProgramWithSource(context, 2, both, NULL, status);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t *offset,
                     const size_t *size, const size_t *group, cl_uint count, const cl_event *events,
                     cl_event *event)
{
    size_t items = 1;
    for (cl_uint i = 0; group && i < rank; i++)
        items *= group[i];
    if (items > kernel_group())
        return CL_INVALID_WORK_GROUP_SIZE;
    cl_device_id device = NULL;
    cl_ulong local_bytes = 0;
    real.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL);
    real.clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes,
                                  &local_bytes, NULL);
    if (local_bytes > LOCAL_BYTES)
        return CL_OUT_OF_RESOURCES;
    return real.clEnqueueNDRangeKernel(queue, kernel, rank, offset, size, group, count, events,
                                       event);
}

static void override(void)
{
    layer.clGetDeviceInfo = describe_device;
    layer.clGetKernelWorkGroupInfo = describe_kernel;
    layer.clCreateBuffer = create_buffer;
    layer.clCreateProgramWithSource = create_program;
    layer.clEnqueueNDRangeKernel = launch;
}
