/* The functions of OpenCL that Clave calls. Nothing links to OpenCL: each platform has a table. */
#ifndef CLAVE_BACKEND_OPENCL_LOADER_DRIVER_H
#define CLAVE_BACKEND_OPENCL_LOADER_DRIVER_H

#include "core/system.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <CL/cl_gl.h>
#include <clave/clave.h>

#define OPENCL_CORE_FUNCTIONS(EACH)                                                                \
    EACH(clBuildProgram)                                                                           \
    EACH(clCreateBuffer)                                                                           \
    EACH(clCreateCommandQueue)                                                                     \
    EACH(clCreateContext)                                                                          \
    EACH(clCreateImage)                                                                            \
    EACH(clCreateKernel)                                                                           \
    EACH(clCreateProgramWithBinary)                                                                \
    EACH(clCreateProgramWithSource)                                                                \
    EACH(clCreateSampler)                                                                          \
    EACH(clCreateSubBuffer)                                                                        \
    EACH(clEnqueueBarrierWithWaitList)                                                             \
    EACH(clEnqueueCopyBuffer)                                                                      \
    EACH(clEnqueueCopyBufferToImage)                                                               \
    EACH(clEnqueueCopyImageToBuffer)                                                               \
    EACH(clEnqueueMapBuffer)                                                                       \
    EACH(clEnqueueMarkerWithWaitList)                                                              \
    EACH(clEnqueueNDRangeKernel)                                                                   \
    EACH(clEnqueueReadBuffer)                                                                      \
    EACH(clEnqueueUnmapMemObject)                                                                  \
    EACH(clEnqueueWriteBuffer)                                                                     \
    EACH(clFinish)                                                                                 \
    EACH(clFlush)                                                                                  \
    EACH(clGetCommandQueueInfo)                                                                    \
    EACH(clGetContextInfo)                                                                         \
    EACH(clGetDeviceIDs)                                                                           \
    EACH(clGetDeviceInfo)                                                                          \
    EACH(clGetEventInfo)                                                                           \
    EACH(clGetEventProfilingInfo)                                                                  \
    EACH(clGetExtensionFunctionAddressForPlatform)                                                 \
    EACH(clGetKernelArgInfo)                                                                       \
    EACH(clGetKernelInfo)                                                                          \
    EACH(clGetKernelWorkGroupInfo)                                                                 \
    EACH(clGetMemObjectInfo)                                                                       \
    EACH(clGetPlatformInfo)                                                                        \
    EACH(clGetProgramBuildInfo)                                                                    \
    EACH(clGetProgramInfo)                                                                         \
    EACH(clReleaseCommandQueue)                                                                    \
    EACH(clReleaseContext)                                                                         \
    EACH(clReleaseEvent)                                                                           \
    EACH(clReleaseKernel)                                                                          \
    EACH(clReleaseMemObject)                                                                       \
    EACH(clReleaseProgram)                                                                         \
    EACH(clReleaseSampler)                                                                         \
    EACH(clRetainCommandQueue)                                                                     \
    EACH(clRetainContext)                                                                          \
    EACH(clRetainEvent)                                                                            \
    EACH(clRetainMemObject)                                                                        \
    EACH(clRetainProgram)                                                                          \
    EACH(clSetKernelArg)                                                                           \
    EACH(clSetMemObjectDestructorCallback)                                                         \
    EACH(clWaitForEvents)

/* A driver may lack these. The first is called only on PoCL's CPU, and the rest on a device that
 * lists cl_khr_gl_sharing. */
#define OPENCL_OPTIONAL_FUNCTIONS(EACH)                                                            \
    EACH(clEnqueueNativeKernel)                                                                    \
    EACH(clCreateFromGLBuffer)                                                                     \
    EACH(clEnqueueAcquireGLObjects)                                                                \
    EACH(clEnqueueReleaseGLObjects)

#define OPENCL_FUNCTIONS(EACH) OPENCL_CORE_FUNCTIONS(EACH) OPENCL_OPTIONAL_FUNCTIONS(EACH)

typedef struct Driver {
    OPENCL_FUNCTIONS(SYSTEM_DECLARE_FUNCTION)
    AnyFunction clCreateBufferWithProperties; /* NULL before OpenCL 3.0 */
} Driver;

/* clIcdGetFunctionAddressForPlatformKHR */
typedef void *(CL_API_CALL *FindForPlatform)(cl_platform_id platform, const char *name);

/* Whether the dispatch table that a platform's handle begins with says that it is not to be called
 * through (cl_khr_icd 2.0). */
bool platform_has_icd2_tag(cl_platform_id platform);

/* From that table, or else from `find`, which may be NULL. So it reaches registered and
 * unregistered drivers alike. */
clave_status driver_from_platform(cl_platform_id platform, FindForPlatform find, Driver *driver);

/* From a library's exports, for one whose handles may have no such table. False if it is older
 * than OpenCL 1.2. */
bool driver_from_library(void *library, Driver *driver);

#endif
