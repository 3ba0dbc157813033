/* A device of the machine, which never changes once it is found. */
#ifndef CLAVE_BACKEND_DEVICE_H
#define CLAVE_BACKEND_DEVICE_H

#include "backend/backend.h"

#include <clave/unstable/core.h>

enum { MAX_DEVICES = 64, NAME_CAPACITY = 256, PROBLEM_CAPACITY = 256 };

typedef struct Device {
    const Backend *backend;
    const void *handles;    /* the back end's own */
    clave_device_info info; /* its strings point below */
    char name[NAME_CAPACITY], vendor[NAME_CAPACITY];
    char version[NAME_CAPACITY], driver_version[NAME_CAPACITY];
    char silence[PROBLEM_CAPACITY]; /* what its driver would not tell, or empty */
    size_t largest_group, parameter_bytes;
    bool is_cpu, has_unified_memory, rounds_division_correctly;
    bool is_host;    /* it needs no driver, and its work is done when a launch returns */
    bool interprets; /* so it is far slower than its processors could be */
} Device;

/* Millions of simple operations a second: a guess from the device's own description. */
double device_speed(const Device *device);

#endif
