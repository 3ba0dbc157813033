/* What the command needs from a window. Link clave_gl. No compatibility is promised. */
#ifndef CLAVE_UNSTABLE_WINDOW_H
#define CLAVE_UNSTABLE_WINDOW_H

#include <clave/window.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { CLAVE_WINDOW_LONGEST_SIDE = 16384 };
/* Of a window that has yet to take its first picture's size. */
enum { CLAVE_WINDOW_WIDTH = 1280, CLAVE_WINDOW_HEIGHT = 720 };

/* A window on no screen, which draws with the GPU that `device` names if OpenGL can use that. */
CLAVE_API clave_status clave_window_open_offscreen(const char *device, int64_t width,
                                                   int64_t height, clave_window **out);

/* As if the user had pressed a key, or let it go. With no window it only checks the key's name. */
CLAVE_API clave_status clave_window_set_key(clave_window *window, const char *key, int32_t is_down);

/* Presenting in two steps, as clave_gl_texture_queue_formula and clave_gl_texture_update. */
CLAVE_API clave_status clave_window_queue_formula(clave_window *window, clave_formula *formula,
                                                  size_t count, clave_array **results);
CLAVE_API clave_status clave_window_show_next(clave_window *window);

/* Blocks until OpenGL has drawn all that was shown. */
CLAVE_API void clave_window_wait(clave_window *window);

/* The window's pixels as OpenGL drew them, in a new RGB array. */
CLAVE_API clave_status clave_window_read(clave_window *window, clave_context *context,
                                         clave_array **out);

/* OpenGL's name for what draws. */
CLAVE_API const char *clave_window_renderer(const clave_window *window);
/* As clave_gl_texture_path; NULL until a picture has been queued. */
CLAVE_API const char *clave_window_path(const clave_window *window);

#ifdef __cplusplus
}
#endif
#endif
