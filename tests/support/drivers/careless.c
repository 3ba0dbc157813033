/* A driver that gets one element wrong in whatever is read from it, if $CARELESS_BYTES is the size
 * of that. With $CARELESS_GPU its device poses as a GPU. */
#include "layer.h"

static cl_int describe_device(cl_device_id device, cl_uint question, size_t size, void *out,
                              size_t *size_out)
{
    cl_int status = real.clGetDeviceInfo(device, question, size, out, size_out);
    if (out && question == CL_DEVICE_TYPE)
        *(cl_device_type *)out = CL_DEVICE_TYPE_GPU;
    if (out && question == CL_DEVICE_NAME)
        strncpy(out, "Careless GPU", size);
    return status;
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool waits, size_t offset,
                          size_t bytes, void *out, cl_uint count, const cl_event *events,
                          cl_event *event)
{
    cl_int status =
        real.clEnqueueReadBuffer(queue, buffer, CL_TRUE, offset, bytes, out, count, events, event);
    if (bytes == (size_t)setting("CARELESS_BYTES"))
        memset((char *)out + 400, 0, 4);
    return status;
}

static void override(void)
{
    if (setting("CARELESS_GPU"))
        layer.clGetDeviceInfo = describe_device;
    layer.clEnqueueReadBuffer = read_buffer;
}
