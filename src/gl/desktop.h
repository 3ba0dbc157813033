/* A window on the desktop and what its user does, through GLFW. */
#ifndef CLAVE_GL_DESKTOP_H
#define CLAVE_GL_DESKTOP_H

#include "gl/keyboard.h"
#include "gl/screen.h"

/* Starts as all zeros, and must not move while it is open. */
typedef struct Desktop {
    void *window;
    Size size; /* in pixels, as are the mouse's coordinates */
    double mouse_x, mouse_y;
    int32_t held_buttons;
    int32_t buttons; /* those, and any that were pressed and let go within the last poll */
    Keyboard keyboard;
    bool is_damaged, is_closing;
} Desktop;

/* It is hidden at first. */
clave_status desktop_open(Desktop *desktop, const char *title, Size size);
void desktop_close(Desktop *desktop);

/* To as much of the size as fits the screen, in proportion. */
void desktop_resize(Desktop *desktop, Size size);
void desktop_show(Desktop *desktop);
void desktop_set_title(const Desktop *desktop, const char *title);

void desktop_make_current(const Desktop *desktop);
void desktop_swap(const Desktop *desktop);
void desktop_poll(Desktop *desktop, double seconds);

#endif
