#include "gl/desktop.h"

#include "core/error.h"
#include "core/integer.h"
#include "core/libraries.h"
#include "gl/platform.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>

enum {
    GLFW_CONTEXT_VERSION_MAJOR = 0x22002,
    GLFW_CONTEXT_VERSION_MINOR = 0x22003,
    GLFW_DEPTH_BITS = 0x21005,
    GLFW_OPENGL_CORE_PROFILE = 0x32001,
    GLFW_OPENGL_FORWARD_COMPAT = 0x22006,
    GLFW_OPENGL_PROFILE = 0x22008,
    GLFW_PRESS = 1,
    GLFW_REPEAT = 2,
    GLFW_STENCIL_BITS = 0x21006,
    GLFW_VISIBLE = 0x20004,
};

typedef void (*KeyCallback)(void *window, int code, int scan_code, int action, int modifiers);
typedef void (*ButtonCallback)(void *window, int button, int action, int modifiers);
typedef void (*WindowCallback)(void *window);

#define GLFW_FUNCTIONS(F)                                                                          \
    F(void *, CreateWindow, (int width, int height, const char *title, void *, void *))            \
    F(void, DefaultWindowHints, (void))                                                            \
    F(void, DestroyWindow, (void *window))                                                         \
    F(void *, GetCurrentContext, (void))                                                           \
    F(void, GetCursorPos, (void *window, double *x, double *y))                                    \
    F(int, GetError, (const char **description))                                                   \
    F(void, GetFramebufferSize, (void *window, int *width, int *height))                           \
    F(const char *, GetKeyName, (int code, int scan_code))                                         \
    F(void, GetMonitorWorkarea, (void *monitor, int *x, int *y, int *width, int *height))          \
    F(void *, GetPrimaryMonitor, (void))                                                           \
    F(void, GetWindowSize, (void *window, int *width, int *height))                                \
    F(void *, GetWindowUserPointer, (void *window))                                                \
    F(int, Init, (void))                                                                           \
    F(void, MakeContextCurrent, (void *window))                                                    \
    F(void, PollEvents, (void))                                                                    \
    F(KeyCallback, SetKeyCallback, (void *window, KeyCallback))                                    \
    F(ButtonCallback, SetMouseButtonCallback, (void *window, ButtonCallback))                      \
    F(WindowCallback, SetWindowRefreshCallback, (void *window, WindowCallback))                    \
    F(void, SetWindowSize, (void *window, int width, int height))                                  \
    F(void, SetWindowTitle, (void *window, const char *title))                                     \
    F(void, SetWindowUserPointer, (void *window, void *pointer))                                   \
    F(void, ShowWindow, (void *window))                                                            \
    F(void, SwapBuffers, (void *window))                                                           \
    F(void, SwapInterval, (int frames))                                                            \
    F(void, WaitEventsTimeout, (double seconds))                                                   \
    F(void, WindowHint, (int hint, int value))                                                     \
    F(int, WindowShouldClose, (void *window))

static struct {
    GLFW_FUNCTIONS(SYSTEM_DECLARE_POINTER)
} glfw;

static const char *last_problem(void)
{
    const char *description = NULL;
    glfw.GetError(&description);
    return description ? description : "GLFW gives no reason";
}

/* GLFW is never terminated, since the caller may use it too. */
static clave_status start(void)
{
#define IMPORT(Result, name, parameters) {"glfw" #name, &glfw.name},
    static const Import imports[] = {GLFW_FUNCTIONS(IMPORT){0}};
    if (!library_import(LIBRARY_GLFW, imports))
        return FAIL(CLAVE_ERROR_DEVICE,
                    "a window needs GLFW 3.3 or later, but %s does not load; %s",
                    *library_names(LIBRARY_GLFW), gl_platform.get_glfw);
    /* It takes up the user's locale if the program has none. */
    bool has_locale = strcmp(setlocale(LC_CTYPE, NULL), "C") != 0;
    bool is_started = glfw.Init();
    if (!has_locale)
        setlocale(LC_CTYPE, "C");
    return is_started ? CLAVE_OK
                      : FAIL(CLAVE_ERROR_DEVICE, "there is no display to open a window on (%s)",
                             last_problem());
}

static void on_key(void *window, int code, int scan_code, int action, int modifiers)
{
    (void)modifiers;
    Desktop *desktop = glfw.GetWindowUserPointer(window);
    if (action != GLFW_REPEAT)
        keyboard_note(&desktop->keyboard, code, glfw.GetKeyName(code, scan_code),
                      action == GLFW_PRESS);
}

static void on_button(void *window, int button, int action, int modifiers)
{
    (void)modifiers;
    enum { NAMED_BUTTONS = 3 };
    Desktop *desktop = glfw.GetWindowUserPointer(window);
    int32_t bit = button < NAMED_BUTTONS ? 1 << button : 0;
    if (action == GLFW_PRESS) {
        desktop->held_buttons |= bit;
        desktop->buttons |= bit;
    } else {
        desktop->held_buttons &= ~bit;
    }
}

static void on_damage(void *window)
{
    Desktop *desktop = glfw.GetWindowUserPointer(window);
    desktop->is_damaged = true;
}

/* A minimised window has no size, and keeps its last. */
static void measure(Desktop *desktop)
{
    int width = 0, height = 0;
    glfw.GetFramebufferSize(desktop->window, &width, &height);
    if (width > 0 && height > 0 &&
        (width != desktop->size.width || height != desktop->size.height)) {
        desktop->size = (Size){width, height};
        desktop->is_damaged = true;
    }
}

clave_status desktop_open(Desktop *desktop, const char *title, Size size)
{
    static const int hints[][2] = {{GLFW_CONTEXT_VERSION_MAJOR, 3},
                                   {GLFW_CONTEXT_VERSION_MINOR, 2},
                                   {GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE},
                                   {GLFW_OPENGL_FORWARD_COMPAT, 1}, /* macOS has no other */
                                   {GLFW_DEPTH_BITS, 0},
                                   {GLFW_STENCIL_BITS, 0},
                                   {GLFW_VISIBLE, 0}};
    TRY(start());
    glfw.DefaultWindowHints();
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        glfw.WindowHint(hints[i][0], hints[i][1]);
    void *window = glfw.CreateWindow((int)size.width, (int)size.height, title, NULL, NULL);
    if (!window)
        return FAIL(CLAVE_ERROR_DEVICE, "the display has no OpenGL 3.2 (%s); %s", last_problem(),
                    gl_platform.get_driver);
    glfw.DefaultWindowHints();
    *desktop = (Desktop){window, size};
    glfw.SetWindowUserPointer(window, desktop);
    glfw.SetKeyCallback(window, on_key);
    glfw.SetWindowRefreshCallback(window, on_damage);
    glfw.SetMouseButtonCallback(window, on_button);
    glfw.MakeContextCurrent(window);
    glfw.SwapInterval(1);
    measure(desktop);
    return CLAVE_OK;
}

void desktop_close(Desktop *desktop)
{
    glfw.DestroyWindow(desktop->window);
}

void desktop_resize(Desktop *desktop, Size size)
{
    int width = 0, height = 0;
    void *monitor = glfw.GetPrimaryMonitor();
    if (monitor)
        glfw.GetMonitorWorkarea(monitor, NULL, NULL, &width, &height);
    if (width > 0 && height > 0 && (size.width > width || size.height > height))
        size = picture_place(size, (Size){width, height}).size;
    glfw.SetWindowSize(desktop->window, (int)size.width, (int)size.height);
    measure(desktop);
}

void desktop_show(Desktop *desktop)
{
    glfw.ShowWindow(desktop->window);
    measure(desktop);
}

void desktop_set_title(const Desktop *desktop, const char *title)
{
    glfw.SetWindowTitle(desktop->window, title);
}

void desktop_make_current(const Desktop *desktop)
{
    if (glfw.GetCurrentContext() != desktop->window)
        glfw.MakeContextCurrent(desktop->window);
}

void desktop_swap(const Desktop *desktop)
{
    glfw.SwapBuffers(desktop->window);
}

/* GLFW places the pointer in the desktop's units, which a dense screen has several pixels to. */
static void read_mouse(Desktop *desktop)
{
    int width = 0, height = 0;
    double x = 0, y = 0;
    glfw.GetWindowSize(desktop->window, &width, &height);
    glfw.GetCursorPos(desktop->window, &x, &y);
    desktop->mouse_x = x * (double)desktop->size.width / (double)max_i64(width, 1);
    desktop->mouse_y = y * (double)desktop->size.height / (double)max_i64(height, 1);
}

void desktop_poll(Desktop *desktop, double seconds)
{
    const double day = 24 * 60 * 60;
    desktop->buttons = 0;
    if (seconds > 0)
        glfw.WaitEventsTimeout(seconds < day ? seconds : day);
    else
        glfw.PollEvents();
    measure(desktop);
    read_mouse(desktop);
    desktop->buttons |= desktop->held_buttons;
    desktop->is_closing = glfw.WindowShouldClose(desktop->window);
}
