/* A window that shows arrays, for a program that knows no OpenGL. Link clave_gl and clave.
 *
 * The conventions of <clave/clave.h> hold, except that all windows belong to the main thread.
 * Opening, presenting and polling make the window's own OpenGL context current. */
#ifndef CLAVE_WINDOW_H
#define CLAVE_WINDOW_H

#include <clave/clave.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct clave_window clave_window;

/* With a width and height of 0, it appears with its first picture, and at that picture's size. */
CLAVE_API clave_status clave_window_open(const char *title, int64_t width, int64_t height,
                                         clave_window **out);

CLAVE_API clave_status clave_window_set_title(clave_window *window, const char *title);

/* Shows a picture (see <clave/gl.h>) of any context, in step with the screen. It is laid over
 * white, and fitted between black bars. One with a single row or column fills the window. */
CLAVE_API clave_status clave_window_present(clave_window *window, clave_array *picture);

/* Takes in what the user has done, waiting up to `seconds` if that is nothing, and redraws the
 * window if it needs it. Returns 1, or 0 once the user has asked to close it. The calls below
 * answer as of the last poll, and an answer that is not wanted may be NULL. */
CLAVE_API int32_t clave_window_poll(clave_window *window, double seconds);

/* In pixels. */
CLAVE_API void clave_window_size(const clave_window *window, int64_t *width, int64_t *height);

/* A key is called by what it types without shift, such as "a" or "7", or is one of: space escape
 * enter tab backspace insert delete left right up down page_up page_down home end shift control
 * alt, and f1 to f12.
 *
 * This takes the oldest press not yet taken, or gives NULL. It is valid until the next poll. */
CLAVE_API const char *clave_window_next_key(clave_window *window);
CLAVE_API int32_t clave_window_key_is_down(const clave_window *window, const char *key);

enum { CLAVE_MOUSE_LEFT = 1, CLAVE_MOUSE_RIGHT = 2, CLAVE_MOUSE_MIDDLE = 4 };

/* Gives the pointer's place in the picture's pixels, from its top left; or in the window's, if the
 * picture fills it. Returns the sum of the buttons that are down or have just been clicked. */
CLAVE_API int32_t clave_window_mouse(const clave_window *window, double *x, double *y);

/* Closing NULL does nothing. */
CLAVE_API void clave_window_close(clave_window *window);

#ifdef __cplusplus
}
#endif
#endif
