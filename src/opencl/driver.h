/* The functions of OpenCL that Clave calls. Nothing links to OpenCL: each platform has a table. */
#ifndef CLAVE_OPENCL_DRIVER_H
#define CLAVE_OPENCL_DRIVER_H

#include "base/system.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <CL/cl_gl.h>

#define OPENCL_FUNCTIONS(EACH)                                                                     \
    EACH(clBuildProgram)                                                                           \
    EACH(clCreateBuffer)                                                                           \
    EACH(clCreateCommandQueue)                                                                     \
    EACH(clCreateContext)                                                                          \
    EACH(clCreateFromGLBuffer)                                                                     \
    EACH(clCreateImage)                                                                            \
    EACH(clCreateKernel)                                                                           \
    EACH(clCreateProgramWithBinary)                                                                \
    EACH(clCreateProgramWithSource)                                                                \
    EACH(clCreateSampler)                                                                          \
    EACH(clCreateSubBuffer)                                                                        \
    EACH(clEnqueueAcquireGLObjects)                                                                \
    EACH(clEnqueueBarrierWithWaitList)                                                             \
    EACH(clEnqueueCopyBuffer)                                                                      \
    EACH(clEnqueueCopyBufferToImage)                                                               \
    EACH(clEnqueueCopyImageToBuffer)                                                               \
    EACH(clEnqueueMapBuffer)                                                                       \
    EACH(clEnqueueMarkerWithWaitList)                                                              \
    EACH(clEnqueueNDRangeKernel)                                                                   \
    EACH(clEnqueueReadBuffer)                                                                      \
    EACH(clEnqueueReleaseGLObjects)                                                                \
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

typedef struct Driver {
    OPENCL_FUNCTIONS(SYSTEM_DECLARE_FUNCTION)
    AnyFunction clCreateBufferWithProperties; /* NULL before OpenCL 3.0 */
} Driver;

/* From the dispatch table that a platform's handle begins with (cl_khr_icd), which reaches
 * registered and unregistered drivers alike. */
void driver_from_platform(cl_platform_id platform, Driver *driver);

/* From a library's exports, for one whose handles may have no such table. False if it is older
 * than OpenCL 1.2. */
bool driver_from_library(void *library, Driver *driver);

#endif
