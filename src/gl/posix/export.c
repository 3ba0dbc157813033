#include "gl/export.h"

#include "core/error.h"
#include "core/libraries.h"

#include <string.h>
#include <unistd.h>

enum {
    CU_MEM_ALLOCATION_TYPE_PINNED = 1,
    CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR = 1,
    CU_MEM_LOCATION_TYPE_DEVICE = 1,
};

/* CUmemAllocationProp */
typedef struct Allocation {
    int type, handle_types, location_type, device;
    void *for_windows;
    uint8_t flags[8];
} Allocation;

/* Each returns 0 on success, and none needs a context. */
#define CUDA_FUNCTIONS(F)                                                                          \
    F(int, Init, (unsigned flags))                                                                 \
    F(int, DeviceGet, (int *device, int index))                                                    \
    F(int, DeviceGetUuid, (uint8_t uuid[], int device))                                            \
    F(int, MemCreate, (uint64_t handle[], size_t bytes, const Allocation *, uint64_t flags))       \
    F(int, MemExportToShareableHandle, (int *descriptor, uint64_t handle, int type, uint64_t))     \
    F(int, MemGetAllocationGranularity, (size_t bytes[], const Allocation *, int option))          \
    F(int, MemRelease, (uint64_t handle))

static struct {
    CUDA_FUNCTIONS(SYSTEM_DECLARE_POINTER)
} cuda;

static bool find_device(const uint8_t *uuid, int *device)
{
#define IMPORT(Result, name, parameters) {"cu" #name, &cuda.name},
    static const Import imports[] = {CUDA_FUNCTIONS(IMPORT){0}};
    if (!library_import(LIBRARY_CUDA, imports) || cuda.Init(0) != 0)
        return false;
    for (int index = 0; cuda.DeviceGet(device, index) == 0; index++) {
        uint8_t own[CLAVE_UUID_BYTES];
        if (cuda.DeviceGetUuid(own, *device) == 0 && memcmp(own, uuid, sizeof own) == 0)
            return true;
    }
    return false;
}

clave_status export_create(const uint8_t uuid[CLAVE_UUID_BYTES], uint64_t bytes, Export *out)
{
    Allocation allocation = {CU_MEM_ALLOCATION_TYPE_PINNED,
                             CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, CU_MEM_LOCATION_TYPE_DEVICE};
    size_t grain;
    if (!find_device(uuid, &allocation.device) ||
        cuda.MemGetAllocationGranularity(&grain, &allocation, 0) != 0)
        return FAIL(CLAVE_ERROR_DEVICE, "no driver exports this device's memory");
    *out = (Export){-1, -1, (bytes + grain - 1) / grain * grain};
    uint64_t handle;
    if (cuda.MemCreate(&handle, (size_t)out->bytes, &allocation, 0) != 0)
        return FAIL(CLAVE_ERROR_MEMORY, "the device has no memory to export");
    int type = allocation.handle_types;
    bool is_exported = cuda.MemExportToShareableHandle(&out->for_opencl, handle, type, 0) == 0 &&
                       cuda.MemExportToShareableHandle(&out->for_opengl, handle, type, 0) == 0;
    cuda.MemRelease(handle);
    if (is_exported)
        return CLAVE_OK;
    export_close(out);
    return FAIL(CLAVE_ERROR_DEVICE, "could not export the device's memory");
}

void export_close(const Export *memory)
{
    if (memory->for_opencl >= 0)
        close(memory->for_opencl);
    if (memory->for_opengl >= 0)
        close(memory->for_opengl);
}
