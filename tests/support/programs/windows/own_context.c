/* Fills a texture in a context made through WGL alone, and prints what OpenGL then holds. */
#include <clave/gl.h>
#include <stdio.h>
#include <windows.h>

/* After <windows.h>, which it needs. */
#include <GL/gl.h>

static void make_context(void)
{
    PIXELFORMATDESCRIPTOR format = {sizeof format, 1, PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL};
    HDC surface = GetDC(CreateWindowA("STATIC", "", 0, 0, 0, 9, 9, NULL, NULL, NULL, NULL));
    SetPixelFormat(surface, ChoosePixelFormat(surface, &format), &format);
    wglMakeCurrent(surface, wglCreateContext(surface));
}

int main(void)
{
    clave_context *context;
    clave_gl_texture *texture;
    clave_array *picture;
    if (clave_gl_context_create(NULL, NULL, &context) != CLAVE_OK)
        puts(clave_last_error());
    make_context();
    if (clave_gl_context_create(NULL, NULL, &context) ||
        clave_gl_texture_create(context, &texture) ||
        clave_eval(context, "[[[1, 0, 0.2], [0, 0.4, 1]]]", 0, NULL, NULL, &picture) ||
        clave_gl_texture_queue(texture, picture) || clave_gl_texture_update(texture))
        return fputs(clave_last_error(), stderr) != EOF;
    unsigned char bytes[8];
    glBindTexture(GL_TEXTURE_2D, clave_gl_texture_name(texture));
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
    for (size_t i = 0; i < sizeof bytes; i++)
        printf("%d ", bytes[i]);
    return 0;
}
