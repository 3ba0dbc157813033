/* The public calls on windows. */
#include "core/error.h"
#include "core/integer.h"
#include "gl/desktop.h"
#include "gl/egl.h"
#include "gl/pixels.h"
#include "gl/platform.h"

#include <clave/unstable/window.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

struct clave_window {
    Desktop desktop;      /* offscreen its window is never shown, if it has one at all */
    clave_gl_handles egl; /* all zeros if it has */
    bool is_offscreen, awaits_size;
    Gl gl;
    char renderer[128];
    Screen screen;
    clave_gl_texture *texture; /* for the context of the last picture, or NULL */
};

static void make_current(const clave_window *window)
{
    if (window->desktop.window)
        desktop_make_current(&window->desktop);
    else
        egl_make_current(&window->egl);
}

/* ---- Opening --------------------------------------------------------------------------------- */

/* Begins a call that opens a window, whose context is then made before end_opening. */
static clave_status begin_opening(int64_t width, int64_t height, clave_window **out)
{
    if (!out)
        return FAIL(CLAVE_ERROR_ARGUMENT, "the place for the new window is NULL");
    *out = NULL;
    bool awaits_size = width == 0 && height == 0;
    if (!awaits_size &&
        (min_i64(width, height) < 1 || max_i64(width, height) > CLAVE_WINDOW_LONGEST_SIDE))
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "a window's sides are from 1 to %d pixels, not %" PRId64 " x %" PRId64,
                    CLAVE_WINDOW_LONGEST_SIDE, width, height);
    *out = calloc(1, sizeof **out);
    if (!*out)
        return FAIL_NO_MEMORY();
    (*out)->awaits_size = awaits_size;
    (*out)->desktop.size =
        awaits_size ? (Size){CLAVE_WINDOW_WIDTH, CLAVE_WINDOW_HEIGHT} : (Size){width, height};
    return CLAVE_OK;
}

static clave_status end_opening(clave_status status, clave_window **out)
{
    clave_window *window = *out;
    if (status == CLAVE_OK)
        status = gl_open(&window->gl);
    if (status != CLAVE_OK) {
        clave_window_close(window);
        *out = NULL;
        return status;
    }
    snprintf(window->renderer, sizeof window->renderer, "%s", window->gl.GetString(GL_RENDERER));
    if (!window->is_offscreen && !window->awaits_size)
        desktop_show(&window->desktop);
    return CLAVE_OK;
}

clave_status clave_window_open(const char *title, int64_t width, int64_t height, clave_window **out)
{
    TRY(begin_opening(width, height, out));
    Desktop *desktop = &(*out)->desktop;
    return end_opening(desktop_open(desktop, title ? title : "Clave", desktop->size), out);
}

static clave_status create_offscreen_context(clave_window *window, const clave_device_info *device)
{
    if (gl_platform.has_egl)
        return egl_create_context(device->uuid, &window->egl);
    Size size = window->desktop.size;
    TRY(desktop_open(&window->desktop, "Clave", (Size){1, 1}));
    window->desktop.size = size;
    return CLAVE_OK;
}

clave_status clave_window_open_offscreen(const char *device, int64_t width, int64_t height,
                                         clave_window **out)
{
    TRY(begin_opening(width, height, out));
    (*out)->is_offscreen = true;
    size_t index, count;
    clave_status status = clave_device_choose(device, 1, &index, &count);
    if (status == CLAVE_OK)
        status = create_offscreen_context(*out, count ? clave_device_at(index) : clave_host());
    return end_opening(status, out);
}

void clave_window_close(clave_window *window)
{
    if (!window)
        return;
    if (window->texture) {
        make_current(window);
        clave_gl_texture_release(window->texture);
    }
    if (window->desktop.window)
        desktop_close(&window->desktop);
    if (window->egl.context)
        egl_destroy_context(&window->egl);
    free(window);
}

clave_status clave_window_set_title(clave_window *window, const char *title)
{
    REQUIRE(window);
    REQUIRE(title);
    if (!window->is_offscreen)
        desktop_set_title(&window->desktop, title);
    return CLAVE_OK;
}

const char *clave_window_renderer(const clave_window *window)
{
    return window->renderer;
}

const char *clave_window_path(const clave_window *window)
{
    return clave_gl_texture_path(window->texture);
}

/* ---- Presenting ------------------------------------------------------------------------------ */

static Size picture_size(const clave_window *window)
{
    Size size;
    clave_gl_texture_size(window->texture, &size.width, &size.height);
    return size;
}

static clave_status prepare_texture(clave_window *window, clave_context *context)
{
    make_current(window);
    if (window->texture && window->texture->context == context)
        return CLAVE_OK;
    clave_gl_texture *texture;
    TRY(clave_gl_texture_create(context, &texture));
    texture->conversion = pixels_over_white;
    clave_gl_texture_release(window->texture);
    window->texture = texture;
    return CLAVE_OK;
}

static clave_status draw(clave_window *window)
{
    TRY(screen_draw(&window->gl, &window->screen, window->texture, window->desktop.size,
                    window->is_offscreen));
    if (window->is_offscreen)
        window->gl.Flush();
    else
        desktop_swap(&window->desktop);
    window->desktop.is_damaged = false;
    return CLAVE_OK;
}

static void take_size_of(clave_window *window, Size picture)
{
    window->awaits_size = false;
    if (!picture_fills_window(picture) && window->is_offscreen)
        window->desktop.size = picture;
    else if (!picture_fills_window(picture))
        desktop_resize(&window->desktop, picture);
    if (!window->is_offscreen)
        desktop_show(&window->desktop);
}

clave_status clave_window_queue_formula(clave_window *window, clave_formula *formula, size_t count,
                                        clave_array **results)
{
    TRY(prepare_texture(window, clave_formula_context(formula)));
    return clave_gl_texture_queue_formula(window->texture, formula, count, results);
}

clave_status clave_window_show_next(clave_window *window)
{
    make_current(window);
    TRY(clave_gl_texture_update(window->texture));
    if (window->awaits_size)
        take_size_of(window, picture_size(window));
    return draw(window);
}

clave_status clave_window_present(clave_window *window, clave_array *picture)
{
    REQUIRE(window);
    REQUIRE(picture);
    TRY(prepare_texture(window, clave_array_context(picture)));
    TRY(clave_gl_texture_queue(window->texture, picture));
    return clave_window_show_next(window);
}

void clave_window_wait(clave_window *window)
{
    make_current(window);
    window->gl.Finish();
}

/* What lies under another window may never be drawn, so a window on the desktop is drawn again. */
clave_status clave_window_read(clave_window *window, clave_context *context, clave_array **out)
{
    make_current(window);
    if (!window->is_offscreen || !window->screen.hidden)
        TRY(screen_draw(&window->gl, &window->screen, window->texture, window->desktop.size, true));
    return screen_read(&window->gl, &window->screen, context, out);
}

/* ---- The user -------------------------------------------------------------------------------- */

int32_t clave_window_poll(clave_window *window, double seconds)
{
    if (!window || window->is_offscreen)
        return window != NULL;
    desktop_poll(&window->desktop, seconds);
    make_current(window);
    if (window->desktop.is_damaged)
        draw(window);
    return !window->desktop.is_closing;
}

void clave_window_size(const clave_window *window, int64_t *width, int64_t *height)
{
    if (width)
        *width = window ? window->desktop.size.width : 0;
    if (height)
        *height = window ? window->desktop.size.height : 0;
}

const char *clave_window_next_key(clave_window *window)
{
    return window ? keyboard_take_press(&window->desktop.keyboard) : NULL;
}

int32_t clave_window_key_is_down(const clave_window *window, const char *key)
{
    return window && key && keyboard_holds(&window->desktop.keyboard, key);
}

clave_status clave_window_set_key(clave_window *window, const char *key, int32_t is_down)
{
    REQUIRE(key);
    TRY(keyboard_check_name(key));
    if (window)
        keyboard_pretend(&window->desktop.keyboard, key, is_down);
    return CLAVE_OK;
}

static void find_mouse(const clave_window *window, double *x, double *y)
{
    const Desktop *desktop = &window->desktop;
    Size picture = picture_size(window);
    Viewport place = picture_place(picture, desktop->size);
    if (picture_fills_window(picture))
        picture = place.size;
    *x = (desktop->mouse_x - (double)place.left) * (double)picture.width / (double)place.size.width;
    *y =
        (desktop->mouse_y - (double)place.top) * (double)picture.height / (double)place.size.height;
}

int32_t clave_window_mouse(const clave_window *window, double *x, double *y)
{
    double across = 0, down = 0;
    if (window)
        find_mouse(window, &across, &down);
    if (x)
        *x = across;
    if (y)
        *y = down;
    return window ? window->desktop.buttons : 0;
}
