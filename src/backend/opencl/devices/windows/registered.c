#include "backend/opencl/devices/registry.h"
#include "core/error.h"
#include "core/windows/wide.h"

#include <stdio.h>
#include <string.h>

#define VENDORS "SOFTWARE\\Khronos\\OpenCL\\Vendors"

/* Each value is named after a library, and is 0 unless that is switched off. Drivers that register
 * under their adapter are not listed, but their devices are still tested through the loader. */
void registry_add_installed(clave_driver_registry *registry)
{
    HKEY key;
    snprintf(registry->folder, sizeof registry->folder, "HKEY_LOCAL_MACHINE\\" VENDORS);
    if (RegOpenKeyExA(HKEY_LOCAL_MACHINE, VENDORS, 0, KEY_READ, &key) != ERROR_SUCCESS)
        return;
    for (DWORD i = 0; i < CLAVE_MAX_DRIVERS; i++) {
        wchar_t name[MAX_PATH];
        char library[CLAVE_DRIVER_PATH_CAPACITY];
        DWORD length = COUNT_OF(name), is_off = 1, size = sizeof is_off;
        if (RegEnumValueW(key, i, name, &length, NULL, NULL, (BYTE *)&is_off, &size) ==
                ERROR_SUCCESS &&
            !is_off && wide_to_utf8(name, library, sizeof library))
            registry_add(registry, library, strlen(library), registry->folder);
    }
    RegCloseKey(key);
}
