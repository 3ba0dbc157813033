/* Stands in for Oclgrind's driver on Windows. Linux's does the work, behind Wine's OpenCL.dll, and
 * its log, REAL_LOG, is copied to where the Windows one would write. NAMES is the dispatch table's.
 */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>
#include <stdio.h>
#include <windows.h>

static cl_icd_dispatch real, own, *platform = &own;
static cl_platform_id real_platform;
static FILE *own_log;

static cl_int describe(cl_platform_id id, cl_uint question, size_t room, void *answer, size_t *size)
{
    (void)id;
    return real.clGetPlatformInfo(real_platform, question, room, answer, size);
}

static cl_int list_devices(cl_platform_id id, cl_device_type type, cl_uint room, cl_device_id *ids,
                           cl_uint *count)
{
    (void)id;
    return real.clGetDeviceIDs(real_platform, type, room, ids, count);
}

/* As a program built with Visual Studio, it sees the Universal C Runtime's copy of the environment.
 */
static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *ids,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *state, cl_int *status)
{
    (void)properties;
    char *(*variable)(const char *) =
        (__typeof__(variable))(void (*)(void))GetProcAddress(LoadLibraryA("ucrtbase"), "getenv");
    own_log = own_log ? own_log : fopen(variable("OCLGRIND_LOG"), "w");
    return real.clCreateContext(NULL, count, ids, notify, state, status);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t *offset,
                     const size_t *global, const size_t *local, cl_uint count,
                     const cl_event *before, cl_event *event)
{
    cl_int status = real.clEnqueueNDRangeKernel(queue, kernel, axes, offset, global, local, count,
                                                before, event);
    real.clFinish(queue);
    FILE *real_log = fopen(REAL_LOG, "rb");
    rewind(own_log);
    for (int byte; (byte = fgetc(real_log)) != EOF;)
        fputc(byte, own_log);
    fflush(own_log);
    fclose(real_log);
    return status;
}

static cl_int list_platforms(cl_uint room, cl_platform_id *ids, cl_uint *count)
{
    (void)room;
    static const char *const names[] = {NAMES};
    for (size_t i = 0; i < ARRAYSIZE(names); i++)
        ((FARPROC *)&real)[i] = GetProcAddress(LoadLibraryA("OpenCL"), names[i]);
    own = real;
    own.clGetPlatformInfo = describe;
    own.clGetDeviceIDs = list_devices;
    own.clCreateContext = create_context;
    own.clEnqueueNDRangeKernel = launch;
    *ids = (cl_platform_id)&platform;
    return real.clGetPlatformIDs(1, &real_platform, count);
}

__declspec(dllexport) void *clGetExtensionFunctionAddress(const char *name)
{
    return strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? __extension__(void *) list_platforms
                                                       : NULL;
}
