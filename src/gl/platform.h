/* The system's own way to OpenGL: GLX, WGL or CGL. posix/ and windows/ each provide it. */
#ifndef CLAVE_GL_PLATFORM_H
#define CLAVE_GL_PLATFORM_H

#include "core/system.h"

#include <clave/unstable/surface.h>

typedef struct GlPlatform {
    const char *interfaces;            /* through which a program makes a context */
    const char *get_glfw, *get_driver; /* advice for a user who lacks them */
    bool has_egl;                      /* without it, only a window has a context */
} GlPlatform;

extern const GlPlatform gl_platform;

/* Its context is NULL if none is current. */
clave_gl_handles gl_platform_current(void);

/* Only while it has a context. */
AnyFunction gl_platform_find_function(const char *name);

#endif
