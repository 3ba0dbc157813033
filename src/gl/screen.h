/* Drawing a texture to fit a window, in a context that is Clave's own. */
#ifndef CLAVE_GL_SCREEN_H
#define CLAVE_GL_SCREEN_H

#include "gl/texture.h"

typedef struct Size {
    int64_t width, height;
} Size;

/* Where a picture lies in a window, from the top left. */
typedef struct Viewport {
    int64_t left, top;
    Size size;
} Viewport;

/* Whether it has a single row or column, or no pixels at all. */
bool picture_fills_window(Size picture);
Viewport picture_place(Size picture, Size window);

/* Starts as all zeros. Its objects go with their context. */
typedef struct Screen {
    unsigned source;                /* a framebuffer over the texture */
    unsigned hidden, hidden_pixels; /* one to draw into, in place of a window's */
    Size hidden_size;
} Screen;

/* The texture may be NULL. */
clave_status screen_draw(const Gl *gl, Screen *screen, const clave_gl_texture *texture, Size size,
                         bool is_hidden);

/* What was last drawn hidden, as a new RGB array. */
clave_status screen_read(const Gl *gl, const Screen *screen, clave_context *context,
                         clave_array **out);

#endif
