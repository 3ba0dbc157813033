#include "gl/api.h"

#include "core/error.h"
#include "gl/egl.h"
#include "gl/platform.h"

#include <stdio.h>
#include <string.h>

bool gl_is_current(const Gl *gl)
{
    return (gl->handles.is_egl ? egl_current() : gl_platform_current()).context ==
           gl->handles.context;
}

static int ask(const Gl *gl, unsigned question)
{
    int answer = 0;
    gl->GetIntegerv(question, &answer);
    return answer;
}

static bool lists(const Gl *gl, const char *extension)
{
    for (int i = ask(gl, GL_NUM_EXTENSIONS); i-- > 0;) {
        if (strcmp(gl->GetStringi(GL_EXTENSIONS, (unsigned)i), extension) == 0)
            return true;
    }
    return false;
}

clave_status gl_open(Gl *gl)
{
    *gl = (Gl){egl_current()};
    if (!gl->handles.context)
        gl->handles = gl_platform_current();
    if (!gl->handles.context)
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "no OpenGL context is current on this thread; make one through %s, or open a "
                    "window of <clave/window.h>",
                    gl_platform.interfaces);
    AnyFunction (*find)(const char *) =
        gl->handles.is_egl ? egl_find_function : gl_platform_find_function;
#define FIND(result, name, parameters) ASSIGN_FUNCTION(gl->name, find("gl" #name));
    GL_FUNCTIONS(FIND)
    /* That of OpenGL ES begins with words, and so counts as 0.0. */
    const char *version = gl->GetString ? gl->GetString(GL_VERSION) : NULL;
    int major = 0, minor = 0;
    if (!version || sscanf(version, "%d.%d", &major, &minor) != 2 || 100 * major + minor < 302)
        return FAIL(CLAVE_ERROR_DEVICE, "desktop OpenGL 3.2 or later is needed, but this is '%s'",
                    version ? version : "unknown");
    gl->longest_side = ask(gl, GL_MAX_TEXTURE_SIZE);
    gl->has_buffer_storage = lists(gl, "GL_ARB_buffer_storage");
    gl->imports_memory = lists(gl, "GL_EXT_memory_object_fd");
    return CLAVE_OK;
}

/* ---- The caller's state ---------------------------------------------------------------------- */

static const struct {
    unsigned name;
    int value;
} upload_settings[] = {{GL_UNPACK_ALIGNMENT, CLAVE_SURFACE_CHANNELS},
                       {GL_UNPACK_ROW_LENGTH, 0},
                       {GL_UNPACK_SKIP_ROWS, 0},
                       {GL_UNPACK_SKIP_PIXELS, 0}};

UploadState gl_begin_upload(const Gl *gl, unsigned texture)
{
    UploadState saved = {ask(gl, GL_TEXTURE_BINDING_2D), ask(gl, GL_PIXEL_UNPACK_BUFFER_BINDING)};
    for (size_t i = 0; i < COUNT_OF(upload_settings); i++) {
        saved.settings[i] = ask(gl, upload_settings[i].name);
        gl->PixelStorei(upload_settings[i].name, upload_settings[i].value);
    }
    gl->BindTexture(GL_TEXTURE_2D, texture);
    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    return saved;
}

void gl_end_upload(const Gl *gl, const UploadState *saved)
{
    for (size_t i = 0; i < COUNT_OF(upload_settings); i++)
        gl->PixelStorei(upload_settings[i].name, saved->settings[i]);
    gl->BindTexture(GL_TEXTURE_2D, (unsigned)saved->texture);
    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, (unsigned)saved->buffer);
}
