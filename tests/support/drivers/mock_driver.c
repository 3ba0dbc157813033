/* An OpenCL driver with one GPU that computes nothing. The tests compile it with any of:
 *
 *   -DON_LISTING=STATEMENT  run when it is asked for its devices
 *   -DON_LAUNCH=STATEMENT   run in place of a kernel
 *   -DDEVICE_COUNT=0        it has no device
 *   -DHAS_TIME_LIMIT=1      it drives a display
 *   -DVENDOR=STRING         what its device is made by
 *   -DIS_AVAILABLE=0        its device is switched off
 *   -DON_PLATFORMS=STATEMENT  run when it is asked for its platforms
 *   -DTAGS=2                so many entries have CL_ICD2_TAG_KHR, and the rest of the table aborts
 *   -DLACKS=NAME            a function that it does not give out by name */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef ON_LISTING
#define ON_LISTING
#endif
#ifndef ON_LAUNCH
#define ON_LAUNCH
#endif
#ifndef DEVICE_COUNT
#define DEVICE_COUNT 1
#endif
#ifndef HAS_TIME_LIMIT
#define HAS_TIME_LIMIT 0
#endif
#ifndef VENDOR
#define VENDOR "Mock Silicon"
#endif
#ifndef IS_AVAILABLE
#define IS_AVAILABLE 1
#endif
#ifndef ON_PLATFORMS
#define ON_PLATFORMS
#endif
#ifndef TAGS
#define TAGS 0
#endif
#define SPELL_(name) #name
#define SPELL(name) SPELL_(name)

static cl_icd_dispatch driver, tagged;
/* Its address is the platform, and the device. The second pointer is the loader's. */
static cl_icd_dispatch *handle[2] = {TAGS ? &tagged : &driver};

static cl_int answer(const void *value, size_t size, void *out, size_t *size_out)
{
    if (out)
        memcpy(out, value, size);
    if (size_out)
        *size_out = size;
    return CL_SUCCESS;
}

#define TEXT(text) answer(text, sizeof(text), out, size_out)

static cl_int describe_platform(cl_platform_id platform, cl_uint question, size_t size, void *out,
                                size_t *size_out)
{
    switch (question) {
    case CL_PLATFORM_NAME:
        return TEXT("Mock \"Platform\"");
    case CL_PLATFORM_VENDOR:
        return TEXT("Mock Works");
    case CL_PLATFORM_EXTENSIONS:
        return TEXT("cl_khr_icd  cl_mock_tricks ");
    case CL_PLATFORM_ICD_SUFFIX_KHR:
        return TEXT("MOCK");
    default:
        return TEXT("OpenCL 1.2 mock");
    }
}

static cl_int describe_device(cl_device_id device, cl_uint question, size_t size, void *out,
                              size_t *size_out)
{
    static const struct {
        cl_uint question;
        cl_ulong number;
    } facts[] = {
        {CL_DEVICE_TYPE, CL_DEVICE_TYPE_GPU},
        {CL_DEVICE_GLOBAL_MEM_SIZE, 6ULL << 30},
        {CL_DEVICE_MAX_MEM_ALLOC_SIZE, 1 << 29},
        {CL_DEVICE_LOCAL_MEM_SIZE, 48 << 10},
        {CL_DEVICE_MAX_COMPUTE_UNITS, 7},
        {CL_DEVICE_MAX_CLOCK_FREQUENCY, 1234},
        {CL_DEVICE_MAX_WORK_GROUP_SIZE, 256},
        {CL_DEVICE_MAX_PARAMETER_SIZE, 4096},
        {CL_DEVICE_AVAILABLE, IS_AVAILABLE},
        {CL_DEVICE_COMPILER_AVAILABLE, 1},
        {CL_DEVICE_ENDIAN_LITTLE, 1},
        {0x4005, HAS_TIME_LIMIT},
    };
    for (size_t i = 0; i < sizeof facts / sizeof *facts; i++)
        if (facts[i].question == question)
            return answer(&facts[i].number, size < 8 ? size : 8, out, size_out);
    switch (question) {
    case CL_DEVICE_NAME:
        return TEXT("Mock GPU <&>");
    case CL_DEVICE_VENDOR:
        return TEXT(VENDOR);
    case CL_DEVICE_VERSION:
        return TEXT("OpenCL 1.2");
    case CL_DRIVER_VERSION:
        return TEXT("9.8.7");
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int list_devices(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                           cl_device_id *devices, cl_uint *count)
{
    ON_LISTING;
    if (devices)
        *devices = (cl_device_id)&handle;
    if (count)
        *count = DEVICE_COUNT;
    return DEVICE_COUNT ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

static cl_int succeed(void)
{
    return CL_SUCCESS;
}

static cl_int launch(void)
{
    ON_LAUNCH;
    return CL_SUCCESS;
}

static void *create(cl_int *status)
{
    static cl_icd_dispatch *objects[1 << 16];
    static unsigned short count;
    if (status)
        *status = CL_SUCCESS;
    objects[++count] = &driver;
    return &objects[count];
}

/* The calls that create an object differ, for this driver, only in where their status comes. */
#define CREATOR(name, ...)                                                                         \
    static void *name(__VA_ARGS__, cl_int *status)                                                 \
    {                                                                                              \
        return create(status);                                                                     \
    }
CREATOR(create_after_2, void *a, void *b)
CREATOR(create_after_3, void *a, void *b, void *c)
CREATOR(create_after_4, void *a, void *b, void *c, void *d)
CREATOR(create_after_5, void *a, void *b, void *c, void *d, void *e)

/* Every other function only succeeds. */
#define FUNCTIONS(EACH)                                                                            \
    EACH(clGetPlatformInfo, describe_platform)                                                     \
    EACH(clGetDeviceIDs, list_devices)                                                             \
    EACH(clGetDeviceInfo, describe_device)                                                         \
    EACH(clEnqueueNDRangeKernel, launch)                                                           \
    EACH(clCreateKernel, create_after_2)                                                           \
    EACH(clCreateCommandQueue, create_after_3)                                                     \
    EACH(clCreateBuffer, create_after_4)                                                           \
    EACH(clCreateProgramWithSource, create_after_4)                                                \
    EACH(clCreateContext, create_after_5)

static void *find_function(cl_platform_id platform, const char *wanted)
{
#define FIND(name, function)                                                                       \
    if (strcmp(wanted, #name) == 0)                                                                \
        return (void *)function;
    FUNCTIONS(FIND)
    return strcmp(wanted, SPELL(LACKS)) == 0 ? NULL : (void *)succeed;
}

static cl_int give_only_suffix(cl_platform_id platform, cl_uint question, size_t size, void *out,
                               size_t *size_out)
{
    if (question != CL_PLATFORM_ICD_SUFFIX_KHR)
        abort();
    return describe_platform(platform, question, size, out, size_out);
}

static void fill_tables(void)
{
    for (size_t i = 0; i < sizeof driver / sizeof(void *); i++) {
        ((void **)&driver)[i] = (void *)succeed;
        ((void **)&tagged)[i] = (void *)abort;
    }
#define FILL(name, function) driver.name = (void *)function;
    FUNCTIONS(FILL)
    memcpy(&tagged.clGetPlatformIDs, "13LCNEPO", sizeof(void *));
    if (TAGS == 2)
        memcpy(&tagged.clUnloadCompiler, "13LCNEPO", sizeof(void *));
    /* Loaders from before the tag use the table: ocl-icd counts the devices, and Khronos's asks for
     * the suffix. */
    tagged.clGetDeviceIDs = list_devices;
    tagged.clGetPlatformInfo = (void *)give_only_suffix;
}

static cl_int list_platforms(cl_uint capacity, cl_platform_id *platforms, cl_uint *count)
{
    ON_PLATFORMS;
    fill_tables();
    if (platforms)
        *platforms = (cl_platform_id)&handle;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

void *clGetExtensionFunctionAddress(const char *name)
{
    if (strcmp(name, "clGetPlatformInfo") == 0)
        return (void *)describe_platform;
    if (TAGS && strcmp(name, "clIcdGetFunctionAddressForPlatformKHR") == 0)
        return (void *)find_function;
    if (TAGS && strcmp(name, "clIcdSetPlatformDispatchDataKHR") == 0)
        return find_function(NULL, name);
    return strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? (void *)list_platforms : NULL;
}
