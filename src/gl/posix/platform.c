#include "gl/platform.h"

#include "gl/api.h"

static struct {
    void *library;
    void *(*GetCurrentContext)(void);
    void *(*GetCurrentDisplay)(void);
    AnyFunction (*GetProcAddress)(const char *name);
} calls;

#define FIND(member, name) ASSIGN_FUNCTION(calls.member, system_find_function(calls.library, name))

#ifdef __APPLE__

const GlPlatform gl_platform = {"CGL", "install it (with Homebrew: brew install glfw)",
                                "run Clave in a desktop session"};

static void load(void)
{
    calls.library = system_load_library("/System/Library/Frameworks/OpenGL.framework/OpenGL");
    if (calls.library)
        FIND(GetCurrentContext, "CGLGetCurrentContext");
}

#else

const GlPlatform gl_platform = {
    "EGL or GLX", "install it (on Debian and Ubuntu: apt install libglfw3)",
    "install your GPU's OpenGL driver or Mesa (on Debian and Ubuntu: apt install libgl1 "
    "libgl1-mesa-dri)",
    .has_egl = true};

static void load(void)
{
    calls.library = system_load_library("libGL.so.1");
    if (calls.library && FIND(GetProcAddress, "glXGetProcAddressARB") &&
        FIND(GetCurrentDisplay, "glXGetCurrentDisplay"))
        FIND(GetCurrentContext, "glXGetCurrentContext");
}

#endif

clave_gl_handles gl_platform_current(void)
{
    static Once once = ONCE_INITIALIZER;
    run_once(&once, load);
    if (!calls.GetCurrentContext)
        return (clave_gl_handles){0};
    return (clave_gl_handles){calls.GetCurrentDisplay ? calls.GetCurrentDisplay() : NULL,
                              calls.GetCurrentContext()};
}

AnyFunction gl_platform_find_function(const char *name)
{
    return calls.GetProcAddress ? calls.GetProcAddress(name)
                                : system_find_function(calls.library, name);
}
