#include "gl/platform.h"

#include <windows.h>

const GlPlatform gl_platform = {"WGL", "put it beside clave.dll, as in the 64-bit zip",
                                "install your GPU's driver, or put Mesa's opengl32.dll beside the "
                                "program"};

/* Whoever made the context has loaded the library, which need not be the system's. */
static AnyFunction find_export(const char *name)
{
    HMODULE library = GetModuleHandleW(L"opengl32.dll");
    return library ? system_find_function(library, name) : NULL;
}

static void *current(const char *question)
{
    void *(WINAPI * ask)(void) = (__typeof__(ask))find_export(question);
    return ask ? ask() : NULL;
}

clave_gl_handles gl_platform_current(void)
{
    return (clave_gl_handles){current("wglGetCurrentDC"), current("wglGetCurrentContext")};
}

/* The library exports only the functions of OpenGL 1.1, and the driver has only the others. */
AnyFunction gl_platform_find_function(const char *name)
{
    AnyFunction(WINAPI * ask)(const char *) = (__typeof__(ask))find_export("wglGetProcAddress");
    AnyFunction exported = find_export(name);
    return exported ? exported : ask(name);
}
