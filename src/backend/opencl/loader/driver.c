#include "backend/opencl/loader/driver.h"

#include "core/error.h"

#include <CL/cl_icd.h>
#include <string.h>

/* CL_ICD2_TAG_KHR, which older headers lack. */
static const uint64_t ICD2_TAG = sizeof(void *) == 4 ? 0x434C3331 : 0x4F50454E434C3331;

static const cl_icd_dispatch *table_of(cl_platform_id platform)
{
    return *(const cl_icd_dispatch *const *)(void *)platform;
}

static int count_tags(const cl_icd_dispatch *table)
{
    return ((uintptr_t)table->clGetPlatformIDs == ICD2_TAG) +
           ((uintptr_t)table->clUnloadCompiler == ICD2_TAG);
}

bool platform_has_icd2_tag(cl_platform_id platform)
{
    return count_tags(table_of(platform)) > 0;
}

static void copy_table(cl_platform_id platform, Driver *driver)
{
    const cl_icd_dispatch *table = table_of(platform);
#define COPY(name) memcpy(&driver->name, &table->name, sizeof driver->name);
    OPENCL_FUNCTIONS(COPY)
    /* An older driver's table ends sooner. */
    char version[1024] = "";
    driver->clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof version, version, NULL);
    if (version[strlen("OpenCL ")] >= '3')
        COPY(clCreateBufferWithProperties)
}

static void ask_for(cl_platform_id platform, FindForPlatform find, const char *name, void *function)
{
    void *address = find(platform, name);
    memcpy(function, &address, sizeof address);
}

/* The platform's dispatch data is left alone: it belongs to the loader, which may be using it. */
static clave_status ask_for_functions(cl_platform_id platform, FindForPlatform find, Driver *driver)
{
    const char *missing = NULL;
#define ASK(name) ask_for(platform, find, #name, &driver->name);
#define DEMAND(name) missing = driver->name ? missing : #name;
    OPENCL_FUNCTIONS(ASK)
    ASK(clCreateBufferWithProperties)
    OPENCL_CORE_FUNCTIONS(DEMAND)
    return missing ? FAIL(CLAVE_ERROR_DEVICE, "it lacks %s", missing) : CLAVE_OK;
}

clave_status driver_from_platform(cl_platform_id platform, FindForPlatform find, Driver *driver)
{
    int tags = count_tags(table_of(platform));
    if (tags == 0) {
        copy_table(platform, driver);
        return CLAVE_OK;
    }
    if (tags == 1 || !find)
        return FAIL(CLAVE_ERROR_DEVICE,
                    "it has CL_ICD2_TAG_KHR, but not all that cl_khr_icd 2.0 asks for with that");
    return ask_for_functions(platform, find, driver);
}

bool driver_from_library(void *library, Driver *driver)
{
#define FIND(name) driver->name = (__typeof__(name) *)system_find_function(library, #name);
    OPENCL_FUNCTIONS(FIND)
    driver->clCreateBufferWithProperties =
        system_find_function(library, "clCreateBufferWithProperties");
    return driver->clGetKernelArgInfo != NULL;
}
