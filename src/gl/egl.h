/* EGL: the caller's current context, and contexts that need no display. */
#ifndef CLAVE_GL_EGL_H
#define CLAVE_GL_EGL_H

#include "core/system.h"
#include "gl/api.h"

/* Its context is NULL if EGL has none current, or is not installed. */
clave_gl_handles egl_current(void);

/* Only while EGL has a context. */
AnyFunction egl_find_function(const char *name);

/* On the device with this UUID if possible, and on hardware before software. */
clave_status egl_create_context(const uint8_t uuid[CLAVE_UUID_BYTES], clave_gl_handles *out);
void egl_make_current(const clave_gl_handles *handles);
void egl_destroy_context(const clave_gl_handles *handles);

#endif
