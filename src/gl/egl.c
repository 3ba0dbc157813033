#include "gl/egl.h"

#include "core/error.h"
#include "core/libraries.h"
#include "core/text.h"

#include <string.h>

enum {
    EGL_CONTEXT_MAJOR_VERSION = 0x3098,
    EGL_CONTEXT_MINOR_VERSION = 0x30FB,
    EGL_DEVICE_UUID_EXT = 0x335C,
    EGL_EXTENSIONS = 0x3055,
    EGL_NONE = 0x3038,
    EGL_OPENGL_API = 0x30A2,
    EGL_PLATFORM_DEVICE_EXT = 0x313F,
};

#define EGL_FUNCTIONS(F)                                                                           \
    F(unsigned, BindAPI, (unsigned api))                                                           \
    F(void *, CreateContext, (void *display, void *config, void *shared, const int *attributes))   \
    F(unsigned, DestroyContext, (void *display, void *context))                                    \
    F(void *, GetCurrentContext, (void))                                                           \
    F(void *, GetCurrentDisplay, (void))                                                           \
    F(AnyFunction, GetProcAddress, (const char *name))                                             \
    F(unsigned, Initialize, (void *display, int *major, int *minor))                               \
    F(unsigned, MakeCurrent, (void *display, void *draw, void *read, void *context))

#define EGL_EXTENSION_FUNCTIONS(F)                                                                 \
    F(void *, GetPlatformDisplayEXT, (unsigned platform, void *device, const int *attributes))     \
    F(unsigned, QueryDeviceBinaryEXT, (void *device, int question, int most, void *, int *size))   \
    F(const char *, QueryDeviceStringEXT, (void *device, int question))                            \
    F(unsigned, QueryDevicesEXT, (int most, void **devices, int *count))

static struct {
    EGL_FUNCTIONS(SYSTEM_DECLARE_POINTER)
    EGL_EXTENSION_FUNCTIONS(SYSTEM_DECLARE_POINTER)
} egl;

static bool is_installed(void)
{
#define IMPORT(Result, name, parameters) {"egl" #name, &egl.name},
    static const Import imports[] = {EGL_FUNCTIONS(IMPORT){0}};
    return library_import(LIBRARY_EGL, imports);
}

clave_gl_handles egl_current(void)
{
    if (!is_installed())
        return (clave_gl_handles){0};
    return (clave_gl_handles){egl.GetCurrentDisplay(), egl.GetCurrentContext(), .is_egl = 1};
}

AnyFunction egl_find_function(const char *name)
{
    return egl.GetProcAddress(name);
}

/* ---- Contexts of our own --------------------------------------------------------------------- */

typedef enum Fitness { FITNESS_SAME_DEVICE, FITNESS_HARDWARE, FITNESS_SOFTWARE } Fitness;

static Fitness fitness_of(void *device, const uint8_t *uuid)
{
    const char *extensions = egl.QueryDeviceStringEXT(device, EGL_EXTENSIONS);
    if (!extensions || text_has_word(extensions, "EGL_MESA_device_software"))
        return FITNESS_SOFTWARE;
    uint8_t own[CLAVE_UUID_BYTES];
    int size;
    bool is_same = text_has_word(extensions, "EGL_EXT_device_persistent_id") &&
                   egl.QueryDeviceBinaryEXT(device, EGL_DEVICE_UUID_EXT, sizeof own, own, &size) &&
                   memcmp(own, uuid, sizeof own) == 0;
    return is_same ? FITNESS_SAME_DEVICE : FITNESS_HARDWARE;
}

/* A display is never terminated, since the rest of the process may have the same one. */
static bool create_on(void *device, clave_gl_handles *out)
{
    static const int version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 2,
                                  EGL_NONE};
    *out = (clave_gl_handles){egl.GetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, NULL),
                              .is_egl = 1};
    if (out->display && egl.Initialize(out->display, NULL, NULL) && egl.BindAPI(EGL_OPENGL_API))
        out->context = egl.CreateContext(out->display, NULL, NULL, version);
    if (out->context && !egl.MakeCurrent(out->display, NULL, NULL, out->context)) {
        egl.DestroyContext(out->display, out->context);
        out->context = NULL;
    }
    return out->context != NULL;
}

clave_status egl_create_context(const uint8_t uuid[CLAVE_UUID_BYTES], clave_gl_handles *out)
{
    if (!is_installed())
        return FAIL(CLAVE_ERROR_DEVICE,
                    "drawing offscreen needs EGL, but libEGL.so.1 does not load; install it (on "
                    "Debian and Ubuntu: apt install libegl1)");
#define FIND_EXTENSION(result, name, parameters)                                                   \
    ASSIGN_FUNCTION(egl.name, egl.GetProcAddress("egl" #name));
    EGL_EXTENSION_FUNCTIONS(FIND_EXTENSION)
    void *devices[32];
    int count = 0;
    if (egl.QueryDevicesEXT && egl.QueryDeviceStringEXT && egl.GetPlatformDisplayEXT)
        egl.QueryDevicesEXT(COUNT_OF(devices), devices, &count);
    for (Fitness fitness = 0; fitness <= FITNESS_SOFTWARE; fitness++) {
        for (int i = 0; i < count; i++) {
            if (fitness_of(devices[i], uuid) == fitness && create_on(devices[i], out))
                return CLAVE_OK;
        }
    }
    return FAIL(CLAVE_ERROR_DEVICE,
                "EGL has no device that offers OpenGL 3.2; install your GPU's OpenGL driver or "
                "Mesa (on Debian and Ubuntu: apt install libegl-mesa0 libgl1-mesa-dri)");
}

void egl_make_current(const clave_gl_handles *handles)
{
    if (egl.GetCurrentContext() != handles->context)
        egl.MakeCurrent(handles->display, NULL, NULL, handles->context);
}

void egl_destroy_context(const clave_gl_handles *handles)
{
    egl.MakeCurrent(handles->display, NULL, NULL, NULL);
    egl.DestroyContext(handles->display, handles->context);
}
