/* A texture, and the ring of slots that feeds it. */
#ifndef CLAVE_GL_TEXTURE_H
#define CLAVE_GL_TEXTURE_H

#include "gl/slot.h"

#include <clave/gl.h>

/* With a slot to spare, the device never waits for OpenGL to read the last picture. */
enum { MAX_QUEUED = 3, SLOT_COUNT = MAX_QUEUED + 1 };

struct clave_gl_texture {
    Gl gl;
    clave_context *context;
    clave_formula *identity; /* passes an array to the conversion, and keeps the context alive */
    clave_conversion conversion;
    Path path;
    TextureSlot slots[SLOT_COUNT];
    size_t oldest, queued;
    int64_t likely_width, likely_height; /* of the next picture: those of the last one queued */
    unsigned name;
    int64_t width, height;
};

#endif
