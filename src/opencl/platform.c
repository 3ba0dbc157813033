#include "opencl/platform.h"

#include "base/system.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PLATFORMS = 32 };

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
    char problem[1024];
} machine;

#define ASK(platform, question, answer)                                                            \
    (platform)->driver.clGetPlatformInfo((platform)->id, question, sizeof(answer), answer, NULL)

/* `shared` is NULL where each platform has a table of its own. */
static void add_platform(cl_platform_id id, const Driver *shared, bool is_unregistered)
{
    for (size_t i = 0; i < machine.count; i++) {
        if (machine.platforms[i].id == id)
            return;
    }
    Platform *platform = &machine.platforms[machine.count++];
    platform->id = id;
    if (shared)
        platform->driver = *shared;
    else
        driver_from_platform(id, &platform->driver);
    ASK(platform, CL_PLATFORM_NAME, platform->name);
    ASK(platform, CL_PLATFORM_VENDOR, platform->vendor);
    ASK(platform, CL_PLATFORM_VERSION, platform->version);
    ASK(platform, CL_PLATFORM_EXTENSIONS, platform->extensions);
    platform->info = (clave_platform_info){platform->name, platform->vendor, platform->version,
                                           platform->extensions, is_unregistered};
}

static void add_platforms(ListPlatforms list, const Driver *shared, bool is_unregistered)
{
    cl_platform_id ids[MOST_PLATFORMS];
    cl_uint count = 0;
    if (!list || list(MOST_PLATFORMS, ids, &count) != CL_SUCCESS)
        return;
    for (cl_uint i = 0; i < count && machine.count < MOST_PLATFORMS; i++)
        add_platform(ids[i], shared, is_unregistered);
}

static void add_registered_drivers(void)
{
    void *loader = system_load_first(loaders);
    Driver exported;
    if (loader && (HAS_DISPATCH_TABLES || driver_from_library(loader, &exported)))
        add_platforms((ListPlatforms)system_find_function(loader, "clGetPlatformIDs"),
                      HAS_DISPATCH_TABLES ? NULL : &exported, false);
    else
        snprintf(machine.problem, sizeof machine.problem, "the OpenCL loader, %s, is %s", *loaders,
                 loader ? "older than OpenCL 1.2" : "not installed");
}

/* Does what the loader would. Returns why it could not, or NULL. */
static const char *add_driver(const char *name, bool is_unregistered)
{
    void *library = system_load_library(name);
    if (!library)
        return system_library_error();
    FindExtension find =
        (FindExtension)system_find_function(library, "clGetExtensionFunctionAddress");
    void *address = find ? find("clIcdGetPlatformIDsKHR") : NULL;
    if (!address)
        return "it is not an OpenCL driver";
    ListPlatforms list;
    memcpy(&list, &address, sizeof list);
    add_platforms(list, NULL, is_unregistered);
    return NULL;
}

static void discover(void)
{
    const char *only_driver = system_variable("CLAVE_DRIVER");
    if (only_driver) {
        const char *reason = add_driver(only_driver, false);
        if (reason)
            snprintf(machine.problem, sizeof machine.problem, "the driver %s does not load (%s)",
                     only_driver, reason);
        return;
    }
    add_registered_drivers();
    /* GPU containers often mount this library without the file that registers it. */
    if (HAS_DISPATCH_TABLES)
        add_driver("libnvidia-opencl.so.1", true);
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

const clave_platform_info *clave_platform_at(size_t index)
{
    return platform_at(index) ? &platform_at(index)->info : NULL;
}

const char *clave_loading_problem(void)
{
    discover_once();
    return *machine.problem ? machine.problem : NULL;
}
