/* Where drivers are registered with the OpenCL loader, which posix/ and windows/ each know. */
#ifndef CLAVE_BACKEND_OPENCL_DEVICES_REGISTRY_H
#define CLAVE_BACKEND_OPENCL_DEVICES_REGISTRY_H

#include <clave/unstable/drivers.h>

void registry_add_installed(clave_driver_registry *registry);
void registry_add(clave_driver_registry *registry, const char *library, size_t length,
                  const char *registration);

#endif
