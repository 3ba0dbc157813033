/* OpenCL's types, and its failures in words. Nothing links to OpenCL: every call goes through
 * the dispatch table of its platform, which reaches registered and unregistered drivers alike. */
#ifndef CLAVE_OPENCL_API_H
#define CLAVE_OPENCL_API_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>
#include <clave/clave.h>

typedef cl_icd_dispatch Driver;

/* CLAVE_OK for CL_SUCCESS. Otherwise "could not ACTION", with the status's name and meaning. */
clave_status opencl_check(cl_int status, const char *action);

#endif
