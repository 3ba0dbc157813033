#include "backend/opencl/buffer.h"

#include "backend/opencl/native.h"
#include "backend/opencl/state.h"
#include "core/error.h"

#include <stdlib.h>

struct Farewell {
    void (*release)(void *);
    void *owner;
};

static void CL_CALLBACK say_farewell(cl_mem memory, void *argument)
{
    (void)memory;
    Farewell *farewell = argument;
    farewell->release(farewell->owner);
    free(farewell);
}

static clave_status create(Executor *executor, void *host, uint64_t bytes, OpenclBuffer **out)
{
    OpenclBuffer *own = malloc(sizeof *own);
    if (!own)
        return FAIL_NO_MEMORY();
    cl_int status;
    cl_mem_flags flags = CL_MEM_READ_WRITE | (host ? CL_MEM_USE_HOST_PTR : 0);
    cl_mem memory = driver_of(executor)->clCreateBuffer(opencl_of(executor)->context, flags, bytes,
                                                        host, &status);
    *own = (OpenclBuffer){{executor, memory, bytes, host, (uintptr_t)host}};
    clave_status result = opencl_check(status, "allocate a buffer");
    if (result == CLAVE_OK)
        *out = own;
    else
        free(own);
    return result;
}

void opencl_destroy_buffer(Executor *executor, Buffer *buffer)
{
    OpenclBuffer *own = (OpenclBuffer *)buffer;
    if (own->farewell)
        executor_drain(executor);
    driver_of(executor)->clReleaseMemObject(buffer->memory);
    if (own->farewell)
        say_farewell(NULL, own->farewell);
    free(own);
}

static clave_status add_farewell(Executor *executor, OpenclBuffer *own, Farewell words)
{
    Farewell *farewell = malloc(sizeof *farewell);
    if (!farewell)
        return FAIL_NO_MEMORY();
    *farewell = words;
    /* Wine has no callbacks. */
    if (driver_of(executor)->clSetMemObjectDestructorCallback(own->buffer.memory, say_farewell,
                                                              farewell) != CL_SUCCESS)
        own->farewell = farewell;
    return CLAVE_OK;
}

clave_status opencl_create_buffer(Executor *executor, void *host, uint64_t bytes,
                                  void (*release)(void *), void *owner, Buffer **out)
{
    OpenclBuffer *own;
    TRY(create(executor, host, bytes, &own));
    clave_status status =
        release ? add_farewell(executor, own, (Farewell){release, owner}) : CLAVE_OK;
    if (status == CLAVE_OK)
        *out = &own->buffer;
    else
        opencl_destroy_buffer(executor, &own->buffer);
    return status;
}

clave_status buffer_adopt(Executor *executor, cl_mem memory, Buffer **out)
{
    const Driver *driver = driver_of(executor);
    cl_context context = NULL;
    cl_mem_object_type type = 0;
    size_t bytes = 0;
    driver->clGetMemObjectInfo(memory, CL_MEM_CONTEXT, sizeof context, &context, NULL);
    driver->clGetMemObjectInfo(memory, CL_MEM_TYPE, sizeof type, &type, NULL);
    driver->clGetMemObjectInfo(memory, CL_MEM_SIZE, sizeof bytes, &bytes, NULL);
    if (context != opencl_of(executor)->context)
        return FAIL(CLAVE_ERROR_ARGUMENT, "the cl_mem belongs to another cl_context; make the "
                                          "context with clave_context_from_native");
    if (type != CL_MEM_OBJECT_BUFFER)
        return FAIL(CLAVE_ERROR_ARGUMENT, "the cl_mem is an image; copy it to a buffer");
    OpenclBuffer *own = malloc(sizeof *own);
    if (!own)
        return FAIL_NO_MEMORY();
    void *host = NULL;
    driver->clGetMemObjectInfo(memory, CL_MEM_HOST_PTR, sizeof host, &host, NULL);
    driver->clRetainMemObject(memory);
    *own = (OpenclBuffer){{executor, memory, bytes, .address = (uintptr_t)host}};
    *out = &own->buffer;
    return CLAVE_OK;
}

void buffer_take_part(Executor *executor, const Buffer *whole, size_t offset, size_t bytes,
                      Buffer **out)
{
    cl_uint alignment_bits = 0;
    driver_of(executor)->clGetDeviceInfo(opencl_of(executor)->device, CL_DEVICE_MEM_BASE_ADDR_ALIGN,
                                         sizeof alignment_bits, &alignment_bits, NULL);
    *out =
        alignment_bits && offset * 8 % alignment_bits == 0 ? calloc(1, sizeof(OpenclBuffer)) : NULL;
    if (!*out)
        return;
    (*out)->executor = executor;
    (*out)->capacity = bytes;
    (*out)->memory = driver_of(executor)->clCreateSubBuffer(
        whole->memory, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){offset, bytes}, NULL);
    if (!(*out)->memory) {
        free(*out);
        *out = NULL;
    }
}
