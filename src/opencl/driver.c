#include "opencl/driver.h"

#include <CL/cl_icd.h>
#include <string.h>

void driver_from_platform(cl_platform_id platform, Driver *driver)
{
    const cl_icd_dispatch *table = *(const cl_icd_dispatch *const *)(void *)platform;
#define COPY(name) memcpy(&driver->name, &table->name, sizeof driver->name);
    OPENCL_FUNCTIONS(COPY)
    /* An older driver's table ends sooner. */
    char version[1024] = "";
    driver->clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof version, version, NULL);
    if (version[strlen("OpenCL ")] >= '3')
        COPY(clCreateBufferWithProperties)
}

bool driver_from_library(void *library, Driver *driver)
{
#define FIND(name) (void)SYSTEM_FIND_FUNCTION(library, *driver, name);
    OPENCL_FUNCTIONS(FIND)
    driver->clCreateBufferWithProperties =
        system_find_function(library, "clCreateBufferWithProperties");
    return driver->clGetKernelArgInfo != NULL;
}
