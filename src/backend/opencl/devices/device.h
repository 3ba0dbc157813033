/* The machine's devices: found once, and never changed. */
#ifndef CLAVE_BACKEND_OPENCL_DEVICES_DEVICE_H
#define CLAVE_BACKEND_OPENCL_DEVICES_DEVICE_H

#include "backend/opencl/devices/platform.h"

#include <stdbool.h>

enum { MOST_DEVICES = 64, PROBLEM_CAPACITY = 256 };

typedef struct Device {
    const Driver *driver;
    cl_platform_id platform;
    cl_device_id id;
    clave_device_info info; /* its strings point below */
    char name[NAME_CAPACITY], vendor[NAME_CAPACITY];
    char version[NAME_CAPACITY], driver_version[NAME_CAPACITY];
    char silence[PROBLEM_CAPACITY]; /* what its driver would not tell, or empty */
    size_t largest_group, parameter_bytes;
    bool is_cpu, has_unified_memory, rounds_division_correctly;
} Device;

clave_status device_list(const Device **devices, size_t *count);

/* Millions of simple operations a second: a guess from the device's own description. */
double device_speed(const Device *device);

/* Of the devices that a request names: whichever suits the work, the fastest, or all at once. */
typedef enum DeviceWish { WISH_ANY, WISH_ONE, WISH_EACH } DeviceWish;

DeviceWish device_wish(const char *request);

/* The usable devices that `request` names (see clave_context_create), fastest first. */
clave_status device_choose(const char *request, const Device *chosen[MOST_DEVICES], size_t *count);

#endif
