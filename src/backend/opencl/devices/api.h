/* OpenCL's types, and its failures in words. */
#ifndef CLAVE_BACKEND_OPENCL_DEVICES_API_H
#define CLAVE_BACKEND_OPENCL_DEVICES_API_H

#include "backend/opencl/devices/driver.h"

#include <clave/clave.h>

/* CLAVE_OK for CL_SUCCESS. Otherwise "could not ACTION", with the status's name and meaning. */
clave_status opencl_check(cl_int status, const char *action);

#endif
