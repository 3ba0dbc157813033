#include "backend/opencl/devices/platform.h"

#include "core/error.h"
#include "core/system.h"

#include <clave/unstable/drivers.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PLATFORMS = 32, PLATFORM_NOT_FOUND = -1001 };

/* Apple's handles have no dispatch table, and those of Wine have one for another convention. */
#if defined(_WIN32)
static const char *const loaders[] = {"OpenCL.dll", NULL};
#define HAS_DISPATCH_TABLES false
#elif defined(__APPLE__)
static const char *const loaders[] = {"/System/Library/Frameworks/OpenCL.framework/OpenCL", NULL};
#define HAS_DISPATCH_TABLES false
#else
static const char *const loaders[] = {"libOpenCL.so.1", "libOpenCL.so", NULL};
#define HAS_DISPATCH_TABLES true
#endif

typedef cl_int(CL_API_CALL *ListPlatforms)(cl_uint, cl_platform_id *, cl_uint *);
typedef void *(CL_API_CALL *FindExtension)(const char *);

static struct {
    Platform platforms[MOST_PLATFORMS];
    size_t count;
    char problem[1024], failures[2048];
} machine;

/* ---- One driver, as the loader would load it ------------------------------------------------- */

typedef struct Listing {
    cl_platform_id ids[MOST_PLATFORMS];
    cl_uint count;
    Driver drivers[MOST_PLATFORMS];
} Listing;

static clave_status list_platforms(ListPlatforms list, Listing *listing)
{
    listing->count = 0;
    cl_int status = list ? list(MOST_PLATFORMS, listing->ids, &listing->count) : PLATFORM_NOT_FOUND;
    if (listing->count > MOST_PLATFORMS)
        listing->count = MOST_PLATFORMS;
    if (status != CL_SUCCESS)
        listing->count = 0;
    return status == PLATFORM_NOT_FOUND ? CLAVE_OK : opencl_check(status, "list the platforms");
}

static AnyFunction find_extension(void *library, const char *name)
{
    FindExtension find =
        (FindExtension)system_find_function(library, "clGetExtensionFunctionAddress");
    void *address = find ? find(name) : NULL;
    AnyFunction function;
    memcpy(&function, &address, sizeof function);
    return function;
}

/* The error is only the reason. */
static clave_status open_driver(const char *name, Listing *listing)
{
    void *library = system_load_library(name);
    if (!library)
        return FAIL(CLAVE_ERROR_DEVICE, "%s", system_library_error());
    ListPlatforms list = (ListPlatforms)find_extension(library, "clIcdGetPlatformIDsKHR");
    if (!list)
        return FAIL(CLAVE_ERROR_DEVICE, "it is not an OpenCL driver");
    TRY(list_platforms(list, listing));
    AnyFunction find = find_extension(library, "clIcdSetPlatformDispatchDataKHR")
                           ? find_extension(library, "clIcdGetFunctionAddressForPlatformKHR")
                           : NULL;
    memset(listing->drivers, 0, sizeof listing->drivers);
    for (cl_uint i = 0; i < listing->count; i++)
        TRY(driver_from_platform(listing->ids[i], (FindForPlatform)find, &listing->drivers[i]));
    return CLAVE_OK;
}

static const char *describe_failure(const char *library)
{
    error_format("the driver %s does not load (%s)", library, clave_last_error());
    return clave_last_error();
}

const char *clave_driver_problem(const clave_driver_entry *driver)
{
    Listing listing;
    if (!*driver->library || open_driver(driver->library, &listing) == CLAVE_OK ||
        (!*driver->registration && system_library_is_absent(driver->library, clave_last_error())))
        return NULL;
    return describe_failure(driver->library);
}

/* ---- All of them ----------------------------------------------------------------------------- */

#define ASK(platform, question, answer)                                                            \
    (platform)->driver.clGetPlatformInfo((platform)->id, question, sizeof(answer), answer, NULL)

static void add_platform(cl_platform_id id, const Driver *driver, bool is_unregistered)
{
    for (size_t i = 0; i < machine.count; i++) {
        if (machine.platforms[i].id == id)
            return;
    }
    if (machine.count == MOST_PLATFORMS)
        return;
    Platform *platform = &machine.platforms[machine.count++];
    platform->id = id;
    platform->driver = *driver;
    ASK(platform, CL_PLATFORM_NAME, platform->name);
    ASK(platform, CL_PLATFORM_VENDOR, platform->vendor);
    ASK(platform, CL_PLATFORM_VERSION, platform->version);
    ASK(platform, CL_PLATFORM_EXTENSIONS, platform->extensions);
    platform->info = (clave_platform_info){platform->name, platform->vendor, platform->version,
                                           platform->extensions, is_unregistered};
}

static clave_status add_driver(const char *name, bool is_unregistered)
{
    Listing listing;
    TRY(open_driver(name, &listing));
    for (cl_uint i = 0; i < listing.count; i++)
        add_platform(listing.ids[i], &listing.drivers[i], is_unregistered);
    return CLAVE_OK;
}

/* An older loader knows nothing of the tag and would call through the table, so the functions are
 * asked of the platform's own library. False if that is none of those that are registered. */
static bool add_tagged_platform(cl_platform_id id)
{
    const clave_driver_registry *registry = clave_drivers();
    for (size_t i = 0; i < registry->count && *registry->drivers[i].registration; i++) {
        Listing own = {0};
        clave_status status = open_driver(registry->drivers[i].library, &own);
        for (cl_uint j = 0; j < own.count; j++) {
            if (own.ids[j] != id)
                continue;
            if (status == CLAVE_OK)
                add_platform(id, &own.drivers[j], false);
            return true;
        }
    }
    return false;
}

static void add_from_loader(cl_platform_id id, const Driver *exported)
{
    Driver own = {0};
    if (!HAS_DISPATCH_TABLES || (platform_has_icd2_tag(id) && !add_tagged_platform(id)))
        add_platform(id, exported, false);
    else if (driver_from_platform(id, NULL, &own) == CLAVE_OK)
        add_platform(id, &own, false);
}

static clave_status add_registered_drivers(void)
{
    void *loader = system_load_library(*loaders);
    if (!loader) {
        error_format("the OpenCL loader, %s, is not installed or does not load (%s)", *loaders,
                     system_library_error());
        loader = system_load_first(loaders + 1);
    }
    if (!loader)
        return CLAVE_ERROR_DEVICE;
    Driver exported;
    if (!driver_from_library(loader, &exported) && !HAS_DISPATCH_TABLES)
        return FAIL(CLAVE_ERROR_DEVICE, "the OpenCL loader, %s, is older than OpenCL 1.2",
                    *loaders);
    Listing listing;
    if (list_platforms((ListPlatforms)system_find_function(loader, "clGetPlatformIDs"), &listing) !=
        CLAVE_OK)
        return FAIL(CLAVE_ERROR_DEVICE, "the OpenCL loader, %s, %s", *loaders, clave_last_error());
    for (cl_uint i = 0; i < listing.count; i++)
        add_from_loader(listing.ids[i], &exported);
    return CLAVE_OK;
}

static void discover(void)
{
    const char *only_driver = system_variable("CLAVE_DRIVER");
    if (only_driver) {
        if (add_driver(only_driver, false) != CLAVE_OK)
            snprintf(machine.problem, sizeof machine.problem, "%s", describe_failure(only_driver));
        return;
    }
    if (add_registered_drivers() != CLAVE_OK)
        snprintf(machine.problem, sizeof machine.problem, "%s", clave_last_error());
    /* GPU containers often mount this library without the file that registers it. */
    if (HAS_DISPATCH_TABLES)
        add_driver("libnvidia-opencl.so.1", true);
}

/* The loader passes over a driver that does not load without a word, so each is tried again. */
static void find_failures(void)
{
    const clave_driver_registry *registry = clave_drivers();
    size_t length = 0;
    for (size_t i = 0; i < registry->count && length < sizeof machine.failures; i++) {
        const char *problem = clave_driver_problem(&registry->drivers[i]);
        if (problem && strcmp(problem, machine.problem) != 0)
            length += (size_t)snprintf(machine.failures + length, sizeof machine.failures - length,
                                       "\n  %s", problem);
    }
}

static void discover_once(void)
{
    static Once once = ONCE_INITIALIZER;
    run_once(&once, discover);
}

const Platform *platform_at(size_t index)
{
    discover_once();
    return index < machine.count ? &machine.platforms[index] : NULL;
}

const char *platform_failures(void)
{
    static Once once = ONCE_INITIALIZER;
    discover_once();
    run_once(&once, find_failures);
    return machine.failures;
}

const clave_platform_info *clave_platform_at(size_t index)
{
    return platform_at(index) ? &platform_at(index)->info : NULL;
}

const char *clave_loading_problem(void)
{
    discover_once();
    return *machine.problem ? machine.problem : NULL;
}
