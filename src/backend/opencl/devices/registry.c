#include "backend/opencl/devices/registry.h"

#include "core/system.h"

#include <stdio.h>
#include <string.h>

static clave_driver_registry machine;

void registry_add(clave_driver_registry *registry, const char *library, size_t length,
                  const char *registration)
{
    if (registry->count == CLAVE_MAX_DRIVERS)
        return;
    clave_driver_entry *driver = &registry->drivers[registry->count++];
    snprintf(driver->library, sizeof driver->library, "%.*s", (int)length, library);
    snprintf(driver->registration, sizeof driver->registration, "%s", registration);
}

static void read_registry(void)
{
    const char *only_driver = system_variable("CLAVE_DRIVER");
    if (only_driver)
        registry_add(&machine, only_driver, strlen(only_driver), "the variable CLAVE_DRIVER");
    else
        registry_add_installed(&machine);
}

const clave_driver_registry *clave_drivers(void)
{
    static Once once = ONCE_INITIALIZER;
    run_once(&once, read_registry);
    return &machine;
}
