/* Sharing OpenCL's handles with a program that has OpenCL code of its own, or with OpenGL. */
#ifndef CLAVE_BACKEND_OPENCL_NATIVE_H
#define CLAVE_BACKEND_OPENCL_NATIVE_H

#include "backend/buffer.h"
#include "backend/opencl/loader/driver.h"

#include <clave/unstable/surface.h>

typedef struct NativeHandles {
    cl_context context;
    cl_device_id device;
    cl_command_queue commands;
} NativeHandles;

/* Opens a device in the caller's context, and on the caller's queue unless that is NULL. */
clave_status executor_adopt(Executor *executor, NativeHandles handles, uint64_t memory_limit);
NativeHandles executor_handles(const Executor *executor);
/* From now on all work goes to the main queue, so that others can add their own in between. */
clave_status executor_expose(Executor *executor);

/* A buffer that someone else made in the executor's context. */
clave_status buffer_adopt(Executor *executor, cl_mem memory, Buffer **out);

/* With no queue; and with no context if the device cannot share with this OpenGL context. */
NativeHandles sharing_create_context(const Device *device, const clave_gl_handles *gl);
void sharing_drop_context(const Device *device, cl_context context);

#endif
