#include "backend/opencl/devices/api.h"

#include "core/error.h"

#define MEANING(code, meaning) code, #code, meaning

static const struct {
    cl_int code;
    const char *name, *meaning;
} statuses[] = {
    {MEANING(CL_DEVICE_NOT_FOUND, "the driver has no such device")},
    {MEANING(CL_DEVICE_NOT_AVAILABLE, "the device is switched off or held by another process")},
    {MEANING(CL_COMPILER_NOT_AVAILABLE, "the driver was installed without its compiler")},
    {MEANING(CL_MEM_OBJECT_ALLOCATION_FAILURE, "the device is out of memory")},
    {MEANING(CL_OUT_OF_RESOURCES, "a kernel reached outside its arrays, or the device ran out of "
                                  "memory or registers, or was reset")},
    {MEANING(CL_OUT_OF_HOST_MEMORY, "the driver ran out of host memory")},
    {MEANING(CL_PROFILING_INFO_NOT_AVAILABLE,
             "the work is unfinished, or its queue keeps no times")},
    {MEANING(CL_MEM_COPY_OVERLAP, "a copy's source and destination overlap")},
    {MEANING(CL_IMAGE_FORMAT_MISMATCH, "the two images have different formats")},
    {MEANING(CL_IMAGE_FORMAT_NOT_SUPPORTED,
             "the device has no image of this type and number of channels; try 4 channels")},
    {MEANING(CL_BUILD_PROGRAM_FAILURE, "the driver's compiler refused the program")},
    {MEANING(CL_MAP_FAILURE, "the buffer does not fit in the host's address space")},
    {MEANING(CL_MISALIGNED_SUB_BUFFER_OFFSET, "the device cannot start a buffer at this offset")},
    {MEANING(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "earlier work failed")},
    {MEANING(CL_COMPILE_PROGRAM_FAILURE, "the driver's compiler refused the source")},
    {MEANING(CL_LINKER_NOT_AVAILABLE, "the driver was installed without its linker")},
    {MEANING(CL_LINK_PROGRAM_FAILURE, "a function is declared but not defined, or defined twice")},
    {MEANING(CL_DEVICE_PARTITION_FAILED, "the device cannot be divided in that way")},
    {MEANING(CL_KERNEL_ARG_INFO_NOT_AVAILABLE, "the driver does not describe kernels' parameters")},
    {MEANING(CL_INVALID_VALUE, "a size, offset or flag is out of range")},
    {MEANING(CL_INVALID_DEVICE_TYPE, "there is no such kind of device")},
    {MEANING(CL_INVALID_PLATFORM, "the platform's driver is missing or broken")},
    {MEANING(CL_INVALID_DEVICE, "the device is not one of the context's")},
    {MEANING(CL_INVALID_CONTEXT,
             "the context was released, or objects of two contexts were mixed")},
    {MEANING(CL_INVALID_QUEUE_PROPERTIES, "the device has no queue of this kind")},
    {MEANING(CL_INVALID_COMMAND_QUEUE, "earlier work crashed the device, as a kernel does that "
                                       "reaches outside its arrays; make a new context")},
    {MEANING(CL_INVALID_HOST_PTR, "the host memory is NULL, or does not suit the buffer's flags")},
    {MEANING(CL_INVALID_MEM_OBJECT, "the buffer was released, or is not of the kind needed")},
    {MEANING(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "no image has this type and number of channels")},
    {MEANING(CL_INVALID_IMAGE_SIZE, "the image is empty, or larger than the device allows")},
    {MEANING(CL_INVALID_SAMPLER, "the sampler was released, or the parameter is no sampler")},
    {MEANING(CL_INVALID_BINARY, "the binary is damaged, or was made for another device")},
    {MEANING(CL_INVALID_BUILD_OPTIONS,
             "the compiler does not know an option, or is older than OpenCL 1.2")},
    {MEANING(CL_INVALID_PROGRAM, "the program was released")},
    {MEANING(CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built for this device")},
    {MEANING(CL_INVALID_KERNEL_NAME, "the program has no kernel of this name")},
    {MEANING(CL_INVALID_KERNEL_DEFINITION, "the kernel's signature differs between devices")},
    {MEANING(CL_INVALID_KERNEL, "the kernel was released")},
    {MEANING(CL_INVALID_ARG_INDEX, "the kernel has fewer parameters")},
    {MEANING(CL_INVALID_ARG_VALUE, "the argument does not suit the parameter's address space")},
    {MEANING(CL_INVALID_ARG_SIZE, "the argument is not the size of the parameter's type")},
    {MEANING(CL_INVALID_KERNEL_ARGS, "an argument has not been set")},
    {MEANING(CL_INVALID_WORK_DIMENSION, "a range has 1 to 3 dimensions")},
    {MEANING(CL_INVALID_WORK_GROUP_SIZE, "the device cannot run a work-group of this size")},
    {MEANING(CL_INVALID_WORK_ITEM_SIZE, "the work-group is too long in one dimension")},
    {MEANING(CL_INVALID_GLOBAL_OFFSET, "the range reaches past the device's largest size_t")},
    {MEANING(CL_INVALID_EVENT_WAIT_LIST, "an event to wait for was released")},
    {MEANING(CL_INVALID_EVENT, "the event was released")},
    {MEANING(CL_INVALID_OPERATION, "the device lacks this feature, such as images")},
    {MEANING(CL_INVALID_GL_OBJECT, "the OpenGL object does not exist, or has no storage yet")},
    {MEANING(CL_INVALID_BUFFER_SIZE, "the buffer is larger than the device allows")},
    {MEANING(CL_INVALID_MIP_LEVEL, "the texture has no such level")},
    {MEANING(CL_INVALID_GLOBAL_WORK_SIZE, "the device cannot run so many work-items")},
    {MEANING(CL_INVALID_PROPERTY, "the driver does not know a property, or its value")},
    {MEANING(CL_INVALID_IMAGE_DESCRIPTOR, "the image's sizes do not suit its kind")},
    {MEANING(CL_INVALID_COMPILER_OPTIONS, "the compiler does not know an option")},
    {MEANING(CL_INVALID_LINKER_OPTIONS, "the linker does not know an option")},
    {MEANING(CL_INVALID_DEVICE_PARTITION_COUNT, "the device has too few compute units to divide")},
    /* Later versions and extensions, which the headers of OpenCL 1.2 do not name. */
    {-69, "CL_INVALID_PIPE_SIZE", "the pipe is empty, or its packets are too large"},
    {-70, "CL_INVALID_DEVICE_QUEUE", "the kernel needs a queue on the device"},
    {-71, "CL_INVALID_SPEC_ID", "the program has no such specialization constant"},
    {-72, "CL_MAX_SIZE_RESTRICTION_EXCEEDED", "an argument is larger than the kernel allows"},
    {-1000, "CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR", "the OpenGL context is on another device"},
    {-1001, "CL_PLATFORM_NOT_FOUND_KHR", "no OpenCL driver is installed"},
    {-9999, "NVIDIA's status -9999", "a kernel reached outside its arrays"},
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
