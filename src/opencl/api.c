#include "opencl/api.h"

#include "base/error.h"

#define MEANING(code, meaning) code, #code, meaning

static const struct {
    cl_int code;
    const char *name, *meaning;
} statuses[] = {
    {MEANING(CL_DEVICE_NOT_FOUND, "the driver has no such device")},
    {MEANING(CL_DEVICE_NOT_AVAILABLE, "the device is switched off or held by another process")},
    {MEANING(CL_COMPILER_NOT_AVAILABLE, "the driver was installed without its compiler")},
    {MEANING(CL_MEM_OBJECT_ALLOCATION_FAILURE, "the device is out of memory")},
    {MEANING(CL_OUT_OF_RESOURCES, "the device ran out of memory or registers, or was reset")},
    {MEANING(CL_OUT_OF_HOST_MEMORY, "the driver ran out of host memory")},
    {MEANING(CL_BUILD_PROGRAM_FAILURE, "the driver's compiler refused the program")},
    {MEANING(CL_MAP_FAILURE, "the buffer does not fit in the host's address space")},
    {MEANING(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "earlier work failed")},
    {MEANING(CL_INVALID_COMMAND_QUEUE, "earlier work crashed the device; make a new context")},
    {MEANING(CL_INVALID_BUFFER_SIZE, "the buffer is larger than the device allows")},
    {MEANING(CL_INVALID_BUILD_OPTIONS, "the driver is older than OpenCL 1.2")},
    {MEANING(CL_INVALID_WORK_GROUP_SIZE, "the device cannot run a work-group of this size")},
    {MEANING(CL_INVALID_GLOBAL_WORK_SIZE, "the device cannot run so many work-items")},
};

clave_status opencl_check(cl_int status, const char *action)
{
    if (status == CL_SUCCESS)
        return CLAVE_OK;
    clave_status kind =
        status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY
            ? CLAVE_ERROR_MEMORY
            : CLAVE_ERROR_DEVICE;
    for (size_t i = 0; i < COUNT_OF(statuses); i++) {
        if (statuses[i].code == status)
            return FAIL(kind, "could not %s: %s (%s)", action, statuses[i].meaning,
                        statuses[i].name);
    }
    return FAIL(kind, "could not %s: the driver gave OpenCL status %d", action, status);
}
