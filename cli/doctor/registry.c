#include "registry.h"

#include "../host.h"

#include <stdio.h>
#include <string.h>

void registry_add(Registry *registry, const char *library, size_t length, const char *registration)
{
    if (registry->count == MOST_DRIVERS)
        return;
    DriverEntry *driver = &registry->drivers[registry->count++];
    snprintf(driver->library, PATH_CAPACITY, "%.*s", (int)length, library);
    snprintf(driver->registration, PATH_CAPACITY, "%s", registration);
}

const char *library_file_name(const char *library)
{
    const char *slash = strrchr(library, '/');
    return slash ? slash + 1 : library;
}

void registry_read(Registry *registry)
{
    registry->count = 0;
    const char *only_driver = host_variable("CLAVE_DRIVER");
    if (only_driver && *only_driver)
        registry_add(registry, only_driver, strlen(only_driver), "the variable CLAVE_DRIVER");
    else
        registry_add_installed(registry);
}
