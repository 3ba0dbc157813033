/* Room for one picture on its way from the device to a texture, and the paths that it can take.
 * Except for slot_wait, these calls change the bound unpack buffer. */
#ifndef CLAVE_GL_SLOT_H
#define CLAVE_GL_SLOT_H

#include "gl/api.h"

/* The fastest first. */
typedef enum Path {
    PATH_SHARED,
    PATH_IMPORTED,
    PATH_MAPPED,
    PATH_COPIED,
    PATH_PLAIN,
    PATH_COUNT
} Path;

extern const char *const path_names[PATH_COUNT];

/* All zeros while it is closed. */
typedef struct TextureSlot {
    int64_t width, height;
    clave_surface *surface;
    unsigned buffer, imported_memory; /* OpenGL's names, or 0 */
    void *pages;                      /* host memory of its own, where it has no buffer */
    const void *start;                /* of the pixels: in the buffer, or else on the host */
    void *uploaded;                   /* a fence behind the last upload, or NULL */
} TextureSlot;

/* The first path that is offered and that carries a pixel. $CLAVE_GL_PATH rules out those before
 * the one that it names. */
clave_status path_choose(const Gl *gl, clave_context *context, Path *out);

/* If `*path` fails but a later one works, it becomes that. */
clave_status slot_open(const Gl *gl, clave_context *context, Path *path, int64_t width,
                       int64_t height, TextureSlot *out);

/* Into the bound texture, which has the slot's size. */
void slot_upload(const Gl *gl, TextureSlot *slot);

/* Until OpenGL has read it, so that the device may write it. */
void slot_wait(const Gl *gl, TextureSlot *slot);

/* With a NULL `gl`, OpenGL's objects are left to go with their context. */
void slot_close(const Gl *gl, TextureSlot *slot);

#endif
