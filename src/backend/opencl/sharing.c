#include "backend/opencl/sharing.h"

#include "core/error.h"
#include "core/text.h"

#include <stdlib.h>
#include <string.h>

/* From cl_khr_external_memory_opaque_fd and OpenCL 3.0, which older headers do not have. */
enum { OPAQUE_DESCRIPTOR = 0x2060 };
typedef cl_mem(CL_API_CALL *CreateWithProperties)(cl_context, const cl_ulong *, cl_mem_flags,
                                                  size_t, void *, cl_int *);

typedef cl_int(CL_API_CALL *HandOver)(cl_command_queue, cl_uint, const cl_mem *, cl_uint,
                                      const cl_event *, cl_event *);

static bool lists(const Device *device, const char *extension)
{
    const Driver *driver = device->driver;
    size_t size = 0;
    driver->clGetDeviceInfo(device->id, CL_DEVICE_EXTENSIONS, 0, NULL, &size);
    char *names = calloc(size + 1, 1);
    if (names)
        driver->clGetDeviceInfo(device->id, CL_DEVICE_EXTENSIONS, size, names, NULL);
    bool is_listed = names && text_has_word(names, extension);
    free(names);
    return is_listed;
}

cl_context sharing_create_context(const Device *device, const clave_gl_handles *gl)
{
    if (!lists(device, "cl_khr_gl_sharing"))
        return NULL;
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)device->platform,
                                                CL_GL_CONTEXT_KHR,
                                                (cl_context_properties)gl->context,
                                                gl->is_egl ? CL_EGL_DISPLAY_KHR
                                                           : CL_GLX_DISPLAY_KHR,
                                                (cl_context_properties)gl->display,
                                                0};
    return device->driver->clCreateContext(properties, 1, &device->id, NULL, NULL, NULL);
}

void sharing_drop_context(const Device *device, cl_context context)
{
    device->driver->clReleaseContext(context);
}

/* It asks the driver, so that a context adopted from the caller counts too. */
bool sharing_reaches(const Queue *queue, const clave_gl_handles *gl)
{
    enum { MOST_WORDS = 32 };
    cl_context_properties properties[MOST_WORDS] = {0};
    queue->driver->clGetContextInfo(queue->context, CL_CONTEXT_PROPERTIES, sizeof properties,
                                    properties, NULL);
    for (size_t i = 0; i < MOST_WORDS && properties[i]; i += 2) {
        if (properties[i] == CL_GL_CONTEXT_KHR)
            return properties[i + 1] == (cl_context_properties)gl->context &&
                   lists(queue->device, "cl_khr_gl_sharing");
    }
    return false;
}

static HandOver find_hand_over(const Queue *queue, clave_surface_kind kind, bool acquires)
{
    const Driver *driver = queue->driver;
    if (kind == CLAVE_SURFACE_SHARED)
        return acquires ? driver->clEnqueueAcquireGLObjects : driver->clEnqueueReleaseGLObjects;
    void *address = driver->clGetExtensionFunctionAddressForPlatform(
        queue->device->platform, acquires ? "clEnqueueAcquireExternalMemObjectsKHR"
                                          : "clEnqueueReleaseExternalMemObjectsKHR");
    HandOver hand_over;
    memcpy(&hand_over, &address, sizeof hand_over);
    return hand_over;
}

bool sharing_can_import(const Queue *queue)
{
    return queue->driver->clCreateBufferWithProperties &&
           lists(queue->device, "cl_khr_external_memory_opaque_fd") &&
           find_hand_over(queue, CLAVE_SURFACE_IMPORTED, true) &&
           find_hand_over(queue, CLAVE_SURFACE_IMPORTED, false);
}

static cl_mem import(const Queue *queue, const clave_surface_memory *memory, cl_int *status)
{
    CreateWithProperties create = (CreateWithProperties)queue->driver->clCreateBufferWithProperties;
    const cl_ulong properties[] = {OPAQUE_DESCRIPTOR, (cl_ulong)memory->descriptor, 0};
    return create(queue->context, properties, CL_MEM_READ_WRITE, (size_t)memory->exported_bytes,
                  NULL, status);
}

/* Both kinds can be read as well, since an algorithm may keep scratch in its result. */
clave_status sharing_open(Queue *queue, const clave_surface_memory *memory, Buffer **out)
{
    cl_int status;
    cl_mem opened = memory->kind == CLAVE_SURFACE_SHARED
                        ? queue->driver->clCreateFromGLBuffer(queue->context, CL_MEM_READ_WRITE,
                                                              memory->gl_buffer, &status)
                        : import(queue, memory, &status);
    TRY(opencl_check(status, "share memory with OpenGL"));
    clave_status result = buffer_adopt(queue, opened, out);
    queue->driver->clReleaseMemObject(opened);
    return result;
}

static clave_status hand_over(Queue *queue, clave_surface_kind kind, Buffer *buffer, bool acquires)
{
    TRY(lanes_join(queue));
    return opencl_check(
        find_hand_over(queue, kind, acquires)(queue->commands, 1, &buffer->memory, 0, NULL, NULL),
        acquires ? "take memory over from OpenGL" : "give memory back to OpenGL");
}

clave_status sharing_acquire(Queue *queue, clave_surface_kind kind, Buffer *buffer)
{
    return hand_over(queue, kind, buffer, true);
}

clave_status sharing_release(Queue *queue, clave_surface_kind kind, Buffer *buffer)
{
    return hand_over(queue, kind, buffer, false);
}
