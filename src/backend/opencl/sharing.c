#include "backend/opencl/sharing.h"

#include "backend/opencl/native.h"
#include "backend/opencl/state.h"
#include "core/error.h"
#include "core/text.h"

#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#define NATIVE_DISPLAY CL_WGL_HDC_KHR
#else
#define NATIVE_DISPLAY CL_GLX_DISPLAY_KHR
#endif

/* From cl_khr_external_memory_opaque_fd and OpenCL 3.0, which older headers do not have. */
enum { OPAQUE_DESCRIPTOR = 0x2060 };
typedef cl_mem(CL_API_CALL *CreateWithProperties)(cl_context, const cl_ulong *, cl_mem_flags,
                                                  size_t, void *, cl_int *);

typedef cl_int(CL_API_CALL *HandOver)(cl_command_queue, cl_uint, const cl_mem *, cl_uint,
                                      const cl_event *, cl_event *);

static bool lists(const Device *device, const char *extension)
{
    const Driver *driver = handles_of(device)->driver;
    size_t size = 0;
    driver->clGetDeviceInfo(handles_of(device)->id, CL_DEVICE_EXTENSIONS, 0, NULL, &size);
    char *names = calloc(size + 1, 1);
    if (names)
        driver->clGetDeviceInfo(handles_of(device)->id, CL_DEVICE_EXTENSIONS, size, names, NULL);
    bool is_listed = names && text_has_word(names, extension);
    free(names);
    return is_listed;
}

NativeHandles sharing_create_context(const Device *device, const clave_gl_handles *gl)
{
    if (!lists(device, "cl_khr_gl_sharing"))
        return (NativeHandles){0};
    const DeviceHandles *handles = handles_of(device);
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)handles->platform,
                                                CL_GL_CONTEXT_KHR,
                                                (cl_context_properties)gl->context,
                                                gl->is_egl ? CL_EGL_DISPLAY_KHR : NATIVE_DISPLAY,
                                                (cl_context_properties)gl->display,
                                                0};
    return (NativeHandles){
        handles->driver->clCreateContext(properties, 1, &handles->id, NULL, NULL, NULL),
        handles->id};
}

void sharing_drop_context(const Device *device, cl_context context)
{
    handles_of(device)->driver->clReleaseContext(context);
}

/* It asks the driver, so that a context adopted from the caller counts too. */
bool sharing_reaches(const Executor *executor, const clave_gl_handles *gl)
{
    enum { MAX_WORDS = 32 };
    cl_context_properties properties[MAX_WORDS] = {0};
    driver_of(executor)->clGetContextInfo(opencl_of(executor)->context, CL_CONTEXT_PROPERTIES,
                                          sizeof properties, properties, NULL);
    for (size_t i = 0; i < MAX_WORDS && properties[i]; i += 2) {
        if (properties[i] == CL_GL_CONTEXT_KHR)
            return properties[i + 1] == (cl_context_properties)gl->context &&
                   lists(executor->device, "cl_khr_gl_sharing");
    }
    return false;
}

static HandOver find_hand_over(const Executor *executor, clave_surface_kind kind, bool acquires)
{
    const Driver *driver = driver_of(executor);
    if (kind == CLAVE_SURFACE_SHARED)
        return acquires ? driver->clEnqueueAcquireGLObjects : driver->clEnqueueReleaseGLObjects;
    void *address = driver->clGetExtensionFunctionAddressForPlatform(
        handles_of(executor->device)->platform, acquires ? "clEnqueueAcquireExternalMemObjectsKHR"
                                                         : "clEnqueueReleaseExternalMemObjectsKHR");
    HandOver hand_over;
    memcpy(&hand_over, &address, sizeof hand_over);
    return hand_over;
}

bool sharing_can_import(const Executor *executor)
{
    return driver_of(executor)->clCreateBufferWithProperties &&
           lists(executor->device, "cl_khr_external_memory_opaque_fd") &&
           find_hand_over(executor, CLAVE_SURFACE_IMPORTED, true) &&
           find_hand_over(executor, CLAVE_SURFACE_IMPORTED, false);
}

static cl_mem import(const Executor *executor, const clave_surface_memory *memory, cl_int *status)
{
    CreateWithProperties create =
        (CreateWithProperties)driver_of(executor)->clCreateBufferWithProperties;
    const cl_ulong properties[] = {OPAQUE_DESCRIPTOR, (cl_ulong)memory->descriptor, 0};
    return create(opencl_of(executor)->context, properties, CL_MEM_READ_WRITE,
                  (size_t)memory->exported_bytes, NULL, status);
}

/* Both kinds can be read as well, since an algorithm may keep scratch in its result. */
clave_status sharing_open(Executor *executor, const clave_surface_memory *memory, Buffer **out)
{
    cl_int status;
    cl_mem opened = memory->kind == CLAVE_SURFACE_SHARED
                        ? driver_of(executor)->clCreateFromGLBuffer(opencl_of(executor)->context,
                                                                    CL_MEM_READ_WRITE,
                                                                    memory->gl_buffer, &status)
                        : import(executor, memory, &status);
    TRY(opencl_check(status, "share memory with OpenGL"));
    clave_status result = buffer_adopt(executor, opened, out);
    driver_of(executor)->clReleaseMemObject(opened);
    return result;
}

static clave_status hand_over(Executor *executor, clave_surface_kind kind, Buffer *buffer,
                              bool acquires)
{
    TRY(queues_join(executor));
    return opencl_check(find_hand_over(executor, kind, acquires)(opencl_of(executor)->commands, 1,
                                                                 &(cl_mem){buffer->memory}, 0, NULL,
                                                                 NULL),
                        acquires ? "take memory over from OpenGL" : "give memory back to OpenGL");
}

clave_status sharing_acquire(Executor *executor, clave_surface_kind kind, Buffer *buffer)
{
    return hand_over(executor, kind, buffer, true);
}

clave_status sharing_release(Executor *executor, clave_surface_kind kind, Buffer *buffer)
{
    return hand_over(executor, kind, buffer, false);
}
