/* A driver that adds cl_khr_gl_sharing to the machine's first one, and ends the process if its
 * calls come out of order. OpenGL sees what was written only once the host has waited for its
 * release.
 *
 * $SHARING_FAULT makes it misbehave:
 *
 *   unlisted  it does not list the extension, and so must never be asked to share
 *   context   it makes no context that shares
 *   buffer    it shares no buffer
 *   large     it shares only buffers of a single pixel
 *   acquire   it acquires none
 *   silent    every call succeeds, but OpenGL sees nothing */
#include "layer.h"

#include <stdbool.h>
#include <stdio.h>

#define ENSURE(condition)                                                                          \
    ((condition) ? (void)0 : (fprintf(stderr, "%s: not so: %s\n", __func__, #condition), abort()))

enum { MOST_SHARED = 8, MOST_PROPERTIES = 16, GL_BUFFER_SIZE = 0x8764 };

typedef enum State { WITH_OPENGL, WITH_OPENCL, ON_THE_WAY } State;

typedef struct Shared {
    cl_mem memory; /* NULL for a free place */
    unsigned name;
    int bytes, references;
    State state;
    cl_command_queue queue;
    cl_event behind_release;
} Shared;

static cl_context sharing_context;
static cl_context_properties its_properties[MOST_PROPERTIES];
static Shared all_shared[MOST_SHARED];

static bool has_fault(const char *name)
{
    const char *fault = getenv("SHARING_FAULT");
    return fault && strcmp(fault, name) == 0;
}

static void *find_gl(const char *name)
{
    void *(*find)(const char *) = dlsym(dlopen("libEGL.so.1", RTLD_NOW), "eglGetProcAddress");
    return find(name);
}

/* The parameters are the function's; its result is taken as an address, if at all. */
#define GL(name, ...) ((void *(*)(__VA_ARGS__))find_gl(#name))

static Shared *find_shared(cl_mem memory)
{
    for (Shared *shared = all_shared; shared < all_shared + MOST_SHARED; shared++)
        if (shared->memory == memory)
            return shared;
    return NULL;
}

/* ---- The platform and its contexts ----------------------------------------------------------- */

static cl_int describe_device(cl_device_id device, cl_uint question, size_t size, void *out,
                              size_t *size_out)
{
    if (question != CL_DEVICE_EXTENSIONS)
        return real.clGetDeviceInfo(device, question, size, out, size_out);
    const char *names = has_fault("unlisted") ? "cl_khr_gl_sharing_not" : "cl_khr_gl_sharing";
    if (out)
        snprintf(out, size, "%s", names);
    if (size_out)
        *size_out = strlen(names) + 1;
    return CL_SUCCESS;
}

static cl_context_properties property(const cl_context_properties *properties, cl_int name)
{
    while (*properties && *properties != name)
        properties += 2;
    return *properties ? properties[1] : 0;
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *data, cl_int *status)
{
    if (!property(properties, CL_GL_CONTEXT_KHR))
        return create_plain_context(NULL, count, devices, notify, data, status);
    ENSURE(!has_fault("unlisted"));
    ENSURE(property(properties, CL_GL_CONTEXT_KHR) == (intptr_t)GL(eglGetCurrentContext, void)());
    ENSURE(property(properties, CL_EGL_DISPLAY_KHR) == (intptr_t)GL(eglGetCurrentDisplay, void)());
    if (has_fault("context"))
        return NULL;
    for (size_t i = 0; properties[i]; i += 2)
        memcpy(&its_properties[i], &properties[i], 2 * sizeof *properties);
    return sharing_context = create_plain_context(NULL, count, devices, notify, data, status);
}

static cl_int describe_context(cl_context context, cl_uint question, size_t size, void *out,
                               size_t *size_out)
{
    if (context != sharing_context || question != CL_CONTEXT_PROPERTIES)
        return real.clGetContextInfo(context, question, size, out, size_out);
    ENSURE(size >= sizeof its_properties);
    memcpy(out, its_properties, sizeof its_properties);
    return CL_SUCCESS;
}

/* ---- Shared buffers -------------------------------------------------------------------------- */

static cl_mem create_from_buffer(cl_context context, cl_mem_flags flags, cl_GLuint name,
                                 cl_int *status)
{
    int bytes = 0;
    GL(glGetNamedBufferParameteriv, unsigned, unsigned, int *)(name, GL_BUFFER_SIZE, &bytes);
    Shared *shared = find_shared(NULL);
    ENSURE(context == sharing_context && bytes > 0 && shared);
    *status = CL_INVALID_GL_OBJECT;
    if (has_fault("buffer") || (has_fault("large") && bytes > 4))
        return NULL;
    *shared = (Shared){real.clCreateBuffer(context, flags, bytes, NULL, status), name, bytes, 1};
    return shared->memory;
}

static cl_int retain_memory(cl_mem memory)
{
    Shared *shared = find_shared(memory);
    if (shared)
        shared->references++;
    return real.clRetainMemObject(memory);
}

static cl_int release_memory(cl_mem memory)
{
    Shared *shared = find_shared(memory);
    if (shared && --shared->references == 0) {
        bool is_still_a_buffer = (uintptr_t)GL(glIsBuffer, unsigned)(shared->name) & 1;
        ENSURE(shared->state == WITH_OPENGL && is_still_a_buffer);
        *shared = (Shared){0};
    }
    return real.clReleaseMemObject(memory);
}

static cl_int acquire(cl_command_queue queue, cl_uint count, const cl_mem *memory, cl_uint waits,
                      const cl_event *events, cl_event *event)
{
    Shared *shared = find_shared(*memory);
    ENSURE(count == 1 && shared && shared->state != WITH_OPENCL);
    if (has_fault("acquire"))
        return CL_INVALID_GL_OBJECT;
    shared->state = WITH_OPENCL;
    shared->queue = queue;
    return CL_SUCCESS;
}

static cl_int release(cl_command_queue queue, cl_uint count, const cl_mem *memory, cl_uint waits,
                      const cl_event *events, cl_event *event)
{
    Shared *shared = find_shared(*memory);
    ENSURE(count == 1 && shared && shared->state == WITH_OPENCL && shared->queue == queue);
    shared->state = ON_THE_WAY;
    shared->behind_release = NULL;
    return CL_SUCCESS;
}

/* ---- Using them ------------------------------------------------------------------------------ */

static bool may_use(cl_mem memory)
{
    const Shared *shared = memory ? find_shared(memory) : NULL;
    return !shared || shared->state == WITH_OPENCL;
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    ENSURE(size != sizeof(cl_mem) || !value || may_use(*(const cl_mem *)value));
    return real.clSetKernelArg(kernel, index, size, value);
}

static cl_int copy(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                   size_t to_offset, size_t bytes, cl_uint waits, const cl_event *events,
                   cl_event *event)
{
    ENSURE(may_use(from) && may_use(to));
    return real.clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, bytes, waits, events,
                                    event);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem memory, cl_bool blocks, size_t offset,
                          size_t bytes, void *host, cl_uint waits, const cl_event *events,
                          cl_event *event)
{
    bool crosses_the_bus = find_shared(memory);
    ENSURE(!crosses_the_bus);
    return real.clEnqueueReadBuffer(queue, memory, blocks, offset, bytes, host, waits, events,
                                    event);
}

static cl_int mark(cl_command_queue queue, cl_uint waits, const cl_event *events, cl_event *event)
{
    cl_int status = real.clEnqueueMarkerWithWaitList(queue, waits, events, event);
    for (Shared *shared = all_shared; shared < all_shared + MOST_SHARED; shared++)
        if (shared->state == ON_THE_WAY && shared->queue == queue && !shared->behind_release)
            shared->behind_release = *event;
    return status;
}

static void deliver(Shared *shared)
{
    void *pixels = malloc(shared->bytes);
    real.clEnqueueReadBuffer(shared->queue, shared->memory, CL_TRUE, 0, shared->bytes, pixels, 0,
                             NULL, NULL);
    void *(*fill)(unsigned, intptr_t, intptr_t, void *) = find_gl("glNamedBufferSubData");
    if (!has_fault("silent"))
        fill(shared->name, 0, shared->bytes, pixels);
    free(pixels);
    shared->state = WITH_OPENGL;
}

static cl_int wait_for_events(cl_uint count, const cl_event *events)
{
    for (Shared *shared = all_shared; shared < all_shared + MOST_SHARED; shared++)
        if (shared->state == ON_THE_WAY && shared->behind_release == *events)
            deliver(shared);
    return real.clWaitForEvents(count, events);
}

static cl_int finish(cl_command_queue queue)
{
    for (Shared *shared = all_shared; shared < all_shared + MOST_SHARED; shared++)
        if (shared->state == ON_THE_WAY && shared->queue == queue)
            deliver(shared);
    return real.clFinish(queue);
}

static void override(void)
{
    layer.clGetDeviceInfo = describe_device;
    layer.clCreateContext = create_context;
    layer.clGetContextInfo = describe_context;
    layer.clCreateFromGLBuffer = create_from_buffer;
    layer.clRetainMemObject = retain_memory;
    layer.clReleaseMemObject = release_memory;
    layer.clEnqueueAcquireGLObjects = acquire;
    layer.clEnqueueReleaseGLObjects = release;
    layer.clSetKernelArg = set_argument;
    layer.clEnqueueCopyBuffer = copy;
    layer.clEnqueueReadBuffer = read_buffer;
    layer.clEnqueueMarkerWithWaitList = mark;
    layer.clWaitForEvents = wait_for_events;
    layer.clFinish = finish;
}
