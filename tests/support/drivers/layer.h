/* A driver that lies over the machine's first one, for $CLAVE_DRIVER. It begins as a copy of that,
 * and the file that includes this one replaces what it likes in `override`. */
#ifndef TESTS_LAYER_H
#define TESTS_LAYER_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static cl_icd_dispatch layer, real;
static cl_icd_dispatch *handle = &layer; /* its address is the platform */
static cl_platform_id platform;

static void override(void);

static inline long setting(const char *name)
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

static cl_context create_plain_context(const cl_context_properties *properties, cl_uint count,
                                       const cl_device_id *devices,
                                       void (*notify)(const char *, const void *, size_t, void *),
                                       void *state, cl_int *status)
{
    cl_context_properties its[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    return real.clCreateContext(its, count, devices, notify, state, status);
}

static cl_int list_platforms(cl_uint capacity, cl_platform_id *platforms, cl_uint *count)
{
    __typeof__(real.clGetPlatformIDs) list =
        dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), "clGetPlatformIDs");
    if (list(1, &platform, NULL) != CL_SUCCESS)
        abort();
    layer = real = **(cl_icd_dispatch **)platform;
    layer.clGetPlatformInfo = describe_platform;
    layer.clGetDeviceIDs = list_devices;
    layer.clCreateContext = create_plain_context;
    override();
    *platforms = (cl_platform_id)&handle;
    *count = 1;
    return CL_SUCCESS;
}

void *clGetExtensionFunctionAddress(const char *name)
{
    return strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? (void *)list_platforms : NULL;
}

#endif
