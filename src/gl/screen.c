#include "gl/screen.h"

#include "core/error.h"
#include "core/integer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

bool picture_fills_window(Size picture)
{
    return picture.width <= 1 || picture.height <= 1;
}

static int64_t in_proportion(int64_t length, int64_t to, int64_t from)
{
    return max_i64(1, (length * to + from / 2) / from);
}

Viewport picture_place(Size picture, Size window)
{
    Size size = window;
    if (picture_fills_window(picture))
        return (Viewport){.size = size};
    if (picture.width * window.height > picture.height * window.width)
        size.height = in_proportion(picture.height, window.width, picture.width);
    else
        size.width = in_proportion(picture.width, window.height, picture.height);
    return (Viewport){(window.width - size.width) / 2, (window.height - size.height) / 2, size};
}

static clave_status bind_hidden(const Gl *gl, Screen *screen, Size size)
{
    if (!screen->hidden) {
        gl->GenFramebuffers(1, &screen->hidden);
        gl->GenRenderbuffers(1, &screen->hidden_pixels);
    }
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, screen->hidden);
    if (screen->hidden_size.width == size.width && screen->hidden_size.height == size.height)
        return CLAVE_OK;
    gl->BindRenderbuffer(GL_RENDERBUFFER, screen->hidden_pixels);
    gl->RenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, (int)size.width, (int)size.height);
    gl->FramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                screen->hidden_pixels);
    if (gl->CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        return FAIL(CLAVE_ERROR_MEMORY, "OpenGL cannot draw %" PRId64 " x %" PRId64 " pixels",
                    size.width, size.height);
    screen->hidden_size = size;
    return CLAVE_OK;
}

/* Returns the size of what it bound. A blit reads only four pixels for each that it writes, so a
 * picture that shrinks by more than half is read from a mipmap. */
static Size bind_source(const Gl *gl, Screen *screen, const clave_gl_texture *texture, Size wanted)
{
    Size size = {texture->width, texture->height};
    int level = 0;
    for (; size.width > 2 * wanted.width || size.height > 2 * wanted.height; level++)
        size = (Size){max_i64(1, size.width / 2), max_i64(1, size.height / 2)};
    if (level > 0) {
        gl->BindTexture(GL_TEXTURE_2D, texture->name);
        gl->GenerateMipmap(GL_TEXTURE_2D);
    }
    if (!screen->source)
        gl->GenFramebuffers(1, &screen->source);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, screen->source);
    gl->FramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                             texture->name, level);
    return size;
}

/* Pixels stay sharp where they are large enough to be seen, as a simulation's cells are. */
static bool stays_sharp(int64_t from, int64_t to)
{
    return to == from || to >= 2 * from;
}

clave_status screen_draw(const Gl *gl, Screen *screen, const clave_gl_texture *texture, Size size,
                         bool is_hidden)
{
    if (is_hidden)
        TRY(bind_hidden(gl, screen, size));
    else
        gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    Size picture = texture ? (Size){texture->width, texture->height} : (Size){0};
    Viewport place = picture_place(picture, size);
    if (!picture.width || place.size.width < size.width || place.size.height < size.height) {
        gl->ClearColor(0, 0, 0, 1);
        gl->Clear(GL_COLOR_BUFFER_BIT);
    }
    if (!picture.width)
        return CLAVE_OK;
    Size from = bind_source(gl, screen, texture, place.size);
    bool is_sharp =
        stays_sharp(from.width, place.size.width) && stays_sharp(from.height, place.size.height);
    /* OpenGL counts rows from the bottom. */
    int64_t top = size.height - place.top;
    gl->BlitFramebuffer(0, 0, (int)from.width, (int)from.height, (int)place.left, (int)top,
                        (int)(place.left + place.size.width), (int)(top - place.size.height),
                        GL_COLOR_BUFFER_BIT, is_sharp ? GL_NEAREST : GL_LINEAR);
    return CLAVE_OK;
}

clave_status screen_read(const Gl *gl, const Screen *screen, clave_context *context,
                         clave_array **out)
{
    enum { CHANNELS = 3 };
    Size size = screen->hidden_size;
    size_t row_bytes = (size_t)size.width * CHANNELS, bytes = row_bytes * (size_t)size.height;
    char *upright = malloc(2 * bytes);
    if (!upright)
        return FAIL_NO_MEMORY();
    char *bottom_up = upright + bytes;
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, screen->hidden);
    gl->PixelStorei(GL_PACK_ALIGNMENT, 1);
    gl->ReadPixels(0, 0, (int)size.width, (int)size.height, GL_RGB, GL_UNSIGNED_BYTE, bottom_up);
    for (size_t start = 0; start < bytes; start += row_bytes)
        memcpy(upright + start, bottom_up + bytes - row_bytes - start, row_bytes);
    clave_status status = clave_array_create(
        context, CLAVE_UNORM8, 3, (int64_t[]){size.height, size.width, CHANNELS}, upright, out);
    free(upright);
    return status;
}
