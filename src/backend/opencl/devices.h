/* OpenCL's devices: found once, and never changed. */
#ifndef CLAVE_BACKEND_OPENCL_DEVICES_H
#define CLAVE_BACKEND_OPENCL_DEVICES_H

#include "backend/device.h"

/* Fails, and says what to install, if there are none. */
clave_status opencl_devices(const Device **devices, size_t *count);

/* For the end of an error: a line break and the reason for each driver that does not load. */
const char *opencl_driver_failures(void);

#endif
