/* Arrays as textures, in the caller's own OpenGL context. Link clave_gl and clave.
 *
 * The conventions of <clave/clave.h> hold, except that a texture belongs to one thread at a time.
 *
 * Context   It is desktop OpenGL 3.2 or later, made through EGL, GLX, WGL or CGL. A texture's
 *           calls, its release included, need the context that was current when it was created.
 *           They leave every binding and setting as they found it.
 * Pictures  A picture is an image as in <clave/image.h>, where integers but u8 and u16 run from 0
 *           to 1 too. A single value is one grey pixel, a vector of 3 or 4 is one colour, and any
 *           other vector is one grey row.
 * Frames    Queueing a picture starts the device on it, and updating puts it in the texture. To
 *           let the device work while OpenGL draws, queue the next picture before each update. */
#ifndef CLAVE_GL_H
#define CLAVE_GL_H

#include <clave/clave.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct clave_gl_texture clave_gl_texture;

/* As clave_context_create_with_options, but sharing the current OpenGL context if the device can.
 * Such a context is released before OpenGL's is. Any other serves too, by another path. */
CLAVE_API clave_status clave_gl_context_create(const char *device, const clave_options *options,
                                               clave_context **out);

/* A texture for the arrays of one context. Until its first update it has no pixels. */
CLAVE_API clave_status clave_gl_texture_create(clave_context *context, clave_gl_texture **out);

/* Up to three pictures may be queued. The array may be changed or released straight afterwards. */
CLAVE_API clave_status clave_gl_texture_queue(clave_gl_texture *texture, clave_array *picture);

/* As clave_formula_run, except that the first result is queued and results[0] is NULL. This is the
 * faster way, since the formula's own last kernel writes the pixels. With one result, `results` may
 * be NULL. */
CLAVE_API clave_status clave_gl_texture_queue_formula(clave_gl_texture *texture,
                                                      clave_formula *formula, size_t count,
                                                      clave_array **results);

/* Waits for the oldest queued picture, and gives the texture its size and pixels. A picture with a
 * fault is reported and dropped. With none queued, this does nothing. */
CLAVE_API clave_status clave_gl_texture_update(clave_gl_texture *texture);

/* OpenGL's name for it, which never changes: a GL_TEXTURE_2D of GL_RGBA8, with straight alpha, no
 * mipmaps, and the picture's top row first. */
CLAVE_API uint32_t clave_gl_texture_name(const clave_gl_texture *texture);

/* As of the last update. An answer that is not wanted may be NULL. */
CLAVE_API void clave_gl_texture_size(const clave_gl_texture *texture, int64_t *width,
                                     int64_t *height);

/* How pixels reach it: the first of these that works. More may be added.
 *
 *   "shared"    they stay on the device, through cl_khr_gl_sharing
 *   "imported"  they stay on the device, in memory that OpenCL and OpenGL both import
 *   "mapped"    a CPU device writes them straight into a mapped buffer of OpenGL's
 *   "copied"    they cross the bus, through pinned memory into such a buffer
 *   "plain"     OpenGL reads them from ordinary host memory */
CLAVE_API const char *clave_gl_texture_path(const clave_gl_texture *texture);

CLAVE_API void clave_gl_texture_release(clave_gl_texture *texture);

#ifdef __cplusplus
}
#endif
#endif
