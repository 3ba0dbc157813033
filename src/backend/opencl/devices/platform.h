/* The machine's drivers, each of which OpenCL calls a platform: loaded once, and never unloaded. */
#ifndef CLAVE_BACKEND_OPENCL_DEVICES_PLATFORM_H
#define CLAVE_BACKEND_OPENCL_DEVICES_PLATFORM_H

#include "backend/opencl/devices/api.h"

#include <clave/unstable/core.h>

enum { NAME_CAPACITY = 256, EXTENSIONS_CAPACITY = 8192 };

typedef struct Platform {
    Driver driver;
    cl_platform_id id;
    clave_platform_info info; /* its strings point below */
    char name[NAME_CAPACITY], vendor[NAME_CAPACITY], version[NAME_CAPACITY];
    char extensions[EXTENSIONS_CAPACITY];
} Platform;

/* NULL past the last. */
const Platform *platform_at(size_t index);

/* For the end of an error: a line break and the reason for each driver that does not load. */
const char *platform_failures(void);

#endif
