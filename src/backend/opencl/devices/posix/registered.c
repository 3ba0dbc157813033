#include "backend/opencl/devices/registry.h"
#include "core/error.h"
#include "core/path.h"

#include <dirent.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const well_known_drivers[] = {
    "libnvidia-opencl.so.1",
    "libamdocl64.so",
    "/opt/rocm/lib/libamdocl64.so",
    "/usr/lib/x86_64-linux-gnu/intel-opencl/libigdrcl.so",
    "libintelocl.so",
    "libRusticlOpenCL.so.1",
    "libpocl.so.2",
};

/* A registration is a file whose first line names a library. */
static void add_file(clave_driver_registry *registry, const char *folder, const char *name)
{
    char path[CLAVE_DRIVER_PATH_CAPACITY], line[CLAVE_DRIVER_PATH_CAPACITY] = "";
    snprintf(path, sizeof path, "%s%s%s", folder, *folder ? "/" : "", name);
    FILE *file = fopen(path, "r");
    if (file && !fgets(line, sizeof line, file))
        *line = '\0';
    if (file)
        fclose(file);
    registry_add(registry, line, strcspn(line, "\n"), path);
}

static bool is_registration(const char *name)
{
    const char *extension = strrchr(name, '.');
    return extension && strcmp(extension, ".icd") == 0;
}

static bool add_folder(clave_driver_registry *registry, const char *folder)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0)
        return false;
    snprintf(registry->folder, sizeof registry->folder, "%s", folder);
    for (int i = 0; i < count; i++) {
        if (is_registration(entries[i]->d_name))
            add_file(registry, folder, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return true;
}

/* These variables are those of the ocl-icd loader and of Khronos's. */
static void add_registered(clave_driver_registry *registry)
{
    const char *folder = getenv("OPENCL_VENDOR_PATH"), *vendors = getenv("OCL_ICD_VENDORS");
    folder = folder && *folder ? folder : "/etc/OpenCL/vendors";
    snprintf(registry->folder, sizeof registry->folder, "%s", folder);
    if (!vendors || !*vendors)
        add_folder(registry, folder);
    else if (is_registration(vendors))
        add_file(registry, strchr(vendors, '/') ? "" : folder, vendors);
    else if (!add_folder(registry, vendors))
        registry_add(registry, vendors, strlen(vendors), "the variable OCL_ICD_VENDORS");
    const char *names = getenv("OCL_ICD_FILENAMES");
    for (size_t length; names && (length = strcspn(names += strspn(names, ":"), ":"));
         names += length)
        registry_add(registry, names, length, "the variable OCL_ICD_FILENAMES");
}

/* Whatever its folder and version: libpocl.so.2 is /usr/lib/libpocl.so.2.10.0. */
static bool is_registered(const clave_driver_registry *registry, const char *library)
{
    const char *name = library + path_folder_length(library);
    char stem[CLAVE_DRIVER_PATH_CAPACITY];
    snprintf(stem, sizeof stem, "%.*s.", (int)strcspn(name, "."), name);
    for (size_t i = 0; i < registry->count; i++)
        if (*registry->drivers[i].registration && strstr(registry->drivers[i].library, stem))
            return true;
    return false;
}

void registry_add_installed(clave_driver_registry *registry)
{
    add_registered(registry);
    for (size_t i = 0; i < COUNT_OF(well_known_drivers); i++)
        if (!is_registered(registry, well_known_drivers[i]))
            registry_add(registry, well_known_drivers[i], strlen(well_known_drivers[i]), "");
}
