#include "backend/opencl/devices.h"

#include "backend/opencl/fork.h"
#include "backend/opencl/state.h"
#include "core/error.h"
#include "core/system.h"

#include <stdio.h>
#include <string.h>

#ifdef _WIN32
#define CPU_DRIVER "Intel's CPU Runtime for OpenCL Applications"
#else
#define CPU_DRIVER "PoCL (on Debian and Ubuntu: apt install pocl-opencl-icd)"
#endif

/* CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV, which other vendors' drivers refuse. */
enum { DEVICE_HAS_TIME_LIMIT = 0x4005 };
/* CL_DEVICE_UUID_KHR, which older drivers refuse. */
enum { DEVICE_UUID = 0x106A };

static struct {
    Device devices[MAX_DEVICES];
    DeviceHandles handles[MAX_DEVICES];
    size_t count;
    char problem[PROBLEM_CAPACITY]; /* of a driver that would not list its devices */
} machine;

/* Keeps the first one. */
static void keep_failure(cl_int status, const char *action, char problem[PROBLEM_CAPACITY])
{
    if (!*problem && opencl_check(status, action) != CLAVE_OK)
        snprintf(problem, PROBLEM_CAPACITY, "%s", clave_last_error());
}

/* A driver need not know a question, but any other failure of a demand rules its device out. */
static void demand(Device *device, cl_int status, const char *action)
{
    if (status != CL_INVALID_VALUE)
        keep_failure(status, action, device->silence);
}

#define ASK(device, question, answer)                                                              \
    handles_of(device)->driver->clGetDeviceInfo(handles_of(device)->id, question, sizeof(answer),  \
                                                &(answer), NULL)
#define DEMAND(device, question, answer)                                                           \
    demand(device, ASK(device, question, answer), "learn its " #question)

static void read_names(Device *device)
{
    DEMAND(device, CL_DEVICE_NAME, device->name);
    ASK(device, CL_DEVICE_VENDOR, device->vendor);
    DEMAND(device, CL_DRIVER_VERSION, device->driver_version);
    ASK(device, CL_DEVICE_VERSION, device->version);
    ASK(device, DEVICE_UUID, device->info.uuid);
    device->info.name = device->name;
    device->info.vendor = device->vendor;
    device->info.driver_version = device->driver_version;
    device->info.version = device->version;
}

static void read_abilities(Device *device)
{
    cl_device_type type = 0;
    cl_device_fp_config single_floats = 0, double_floats = 0;
    cl_bool is_unified = CL_FALSE, has_time_limit = CL_TRUE;
    DEMAND(device, CL_DEVICE_TYPE, type);
    DEMAND(device, CL_DEVICE_SINGLE_FP_CONFIG, single_floats);
    DEMAND(device, CL_DEVICE_DOUBLE_FP_CONFIG, double_floats);
    ASK(device, CL_DEVICE_HOST_UNIFIED_MEMORY, is_unified);
    DEMAND(device, CL_DEVICE_GLOBAL_MEM_SIZE, device->info.memory_bytes);
    DEMAND(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, device->info.largest_buffer_bytes);
    DEMAND(device, CL_DEVICE_LOCAL_MEM_SIZE, device->info.local_memory_bytes);
    ASK(device, CL_DEVICE_MAX_COMPUTE_UNITS, device->info.compute_units);
    ASK(device, CL_DEVICE_MAX_CLOCK_FREQUENCY, device->info.clock_mhz);
    DEMAND(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, device->largest_group);
    DEMAND(device, CL_DEVICE_MAX_PARAMETER_SIZE, device->parameter_bytes);
    ASK(device, DEVICE_HAS_TIME_LIMIT, has_time_limit);
    bool is_gpu = type & CL_DEVICE_TYPE_GPU;
    device->is_cpu = !is_gpu && (type & CL_DEVICE_TYPE_CPU);
    device->info.kind = is_gpu ? "gpu" : device->is_cpu ? "cpu" : "accelerator";
    device->info.has_double = double_floats != 0;
    device->info.largest_group = device->largest_group;
    device->info.may_have_watchdog = is_gpu && has_time_limit;
    device->has_unified_memory = is_unified;
    device->rounds_division_correctly = single_floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
}

static const char *find_problem(Device *device)
{
    cl_bool is_available = CL_FALSE, has_compiler = CL_FALSE, is_little_endian = CL_FALSE;
    DEMAND(device, CL_DEVICE_AVAILABLE, is_available);
    DEMAND(device, CL_DEVICE_COMPILER_AVAILABLE, has_compiler);
    DEMAND(device, CL_DEVICE_ENDIAN_LITTLE, is_little_endian);
    if (strncmp(device->version, "OpenCL 1.0", 10) == 0 ||
        strncmp(device->version, "OpenCL 1.1", 10) == 0)
        return "its driver is older than OpenCL 1.2; install a newer one";
    if (*device->silence)
        return device->silence;
    if (!is_available)
        return "its driver reports it unavailable; check that it is powered and not held elsewhere";
    if (!has_compiler)
        return "its driver has no compiler; install the full driver";
    if (!is_little_endian)
        return "it is big-endian, which Clave does not support";
    return NULL;
}

static void add_devices(const Platform *platform)
{
    cl_device_id ids[MAX_DEVICES];
    cl_uint count = 0;
    const Driver *driver = &platform->driver;
    cl_int status =
        driver->clGetDeviceIDs(platform->id, CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &count);
    if (status != CL_DEVICE_NOT_FOUND)
        keep_failure(status, "list a driver's devices", machine.problem);
    for (cl_uint i = 0; status == CL_SUCCESS && i < count && machine.count < MAX_DEVICES; i++) {
        DeviceHandles *handles = &machine.handles[machine.count];
        Device *device = &machine.devices[machine.count++];
        *handles = (DeviceHandles){driver, platform->id, ids[i]};
        *device = (Device){&opencl_backend, handles, .info.platform = &platform->info};
        read_names(device);
        read_abilities(device);
        device->info.problem = find_problem(device);
    }
}

static void discover(void)
{
    for (size_t i = 0; platform_at(i); i++)
        add_devices(platform_at(i));
    if (platform_at(0))
        fork_watch();
    Device *fastest = NULL;
    for (Device *device = machine.devices; device < machine.devices + machine.count; device++) {
        if (!device->info.problem && (!fastest || device_speed(device) > device_speed(fastest)))
            fastest = device;
    }
    if (fastest)
        fastest->info.is_fastest = 1;
}

clave_status opencl_devices(const Device **devices, size_t *count)
{
    static Once once = ONCE_INITIALIZER;
    run_once(&once, discover);
    *devices = machine.devices;
    *count = 0;
    TRY(fork_check());
    *count = machine.count;
    if (machine.count)
        return CLAVE_OK;
    const char *problem = *machine.problem ? machine.problem : clave_loading_problem();
    return FAIL(
        CLAVE_ERROR_DEVICE,
        "no OpenCL device: %s. Install your GPU's OpenCL driver or, to use the CPU, " CPU_DRIVER
        ". 'clave doctor' says more%s",
        problem ? problem : "no driver offers one", platform_failures());
}

const char *opencl_driver_failures(void)
{
    return platform_failures();
}
