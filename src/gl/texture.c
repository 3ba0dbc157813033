/* The public calls on textures. */
#include "gl/texture.h"

#include "core/error.h"
#include "core/integer.h"
#include "gl/pixels.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

clave_status clave_gl_context_create(const char *device, const clave_options *options,
                                     clave_context **out)
{
    REQUIRE(out);
    *out = NULL;
    Gl gl;
    TRY(gl_open(&gl));
    return clave_context_create_sharing(device, options, &gl.handles, out);
}

static clave_status check_current(const clave_gl_texture *texture)
{
    if (!texture)
        return FAIL(CLAVE_ERROR_ARGUMENT, "the texture is NULL");
    if (!gl_is_current(&texture->gl))
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "the OpenGL context that the texture was created in is not current");
    return CLAVE_OK;
}

/* ---- Creating -------------------------------------------------------------------------------- */

static clave_status open_texture(clave_gl_texture *texture)
{
    const Gl *gl = &texture->gl;
    TRY(clave_formula_create(texture->context, "picture", NULL, &texture->identity));
    gl->GenTextures(1, &texture->name);
    UploadState saved = gl_begin_upload(gl, texture->name);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    clave_status status = path_choose(gl, texture->context, &texture->path);
    gl_end_upload(gl, &saved);
    return status;
}

clave_status clave_gl_texture_create(clave_context *context, clave_gl_texture **out)
{
    REQUIRE(out);
    *out = NULL;
    REQUIRE(context);
    Gl gl;
    TRY(gl_open(&gl));
    clave_gl_texture *texture = malloc(sizeof *texture);
    if (!texture)
        return FAIL_NO_MEMORY();
    *texture = (clave_gl_texture){gl, context, .conversion = pixels_with_alpha, .likely_width = 1,
                                  .likely_height = 1};
    clave_status status = open_texture(texture);
    if (status == CLAVE_OK)
        *out = texture;
    else
        clave_gl_texture_release(texture);
    return status;
}

void clave_gl_texture_release(clave_gl_texture *texture)
{
    if (!texture)
        return;
    const Gl *gl = gl_is_current(&texture->gl) ? &texture->gl : NULL;
    for (size_t i = 0; i < SLOT_COUNT; i++)
        slot_close(gl, &texture->slots[i]);
    if (gl)
        gl->DeleteTextures(1, &texture->name);
    clave_formula_release(texture->identity);
    free(texture);
}

/* ---- Queueing -------------------------------------------------------------------------------- */

/* Readies the slot for the device to write a picture of this size. */
static clave_status prepare(clave_gl_texture *texture, TextureSlot *slot, int64_t width,
                            int64_t height)
{
    const Gl *gl = &texture->gl;
    if (max_i64(width, height) > gl->longest_side)
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "the picture is %" PRId64 " x %" PRId64 " pixels, past OpenGL's limit of "
                    "%" PRId64 " a side; make it smaller with resize",
                    width, height, gl->longest_side);
    slot_wait(gl, slot);
    if (slot->width == width && slot->height == height)
        return CLAVE_OK;
    slot_close(gl, slot);
    UploadState saved = gl_begin_upload(gl, texture->name);
    clave_status status = slot_open(gl, texture->context, &texture->path, width, height, slot);
    gl_end_upload(gl, &saved);
    return status;
}

/* A picture's size is known only once it has run. So one that differs from the last is copied.
 * The first has a slot too, of one pixel, so that it runs on the same device as the rest. */
static clave_status run_into(clave_gl_texture *texture, TextureSlot *slot, clave_formula *formula,
                             size_t count, clave_array **results)
{
    TRY(prepare(texture, slot, texture->likely_width, texture->likely_height));
    TRY(clave_surface_run(slot->surface, formula, count, results));
    if (!results[0])
        return CLAVE_OK;
    const int64_t *shape = clave_array_shape(results[0]);
    TRY(prepare(texture, slot, shape[1], shape[0]));
    texture->likely_width = slot->width;
    texture->likely_height = slot->height;
    return clave_surface_copy(slot->surface, results[0]);
}

clave_status clave_gl_texture_queue_formula(clave_gl_texture *texture, clave_formula *formula,
                                            size_t count, clave_array **results)
{
    clave_array *only;
    if (count == 1 && !results)
        results = &only;
    REQUIRE(results);
    memset(results, 0, count * sizeof *results);
    REQUIRE(formula);
    TRY(check_current(texture));
    if (clave_formula_context(formula) != texture->context)
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "the formula belongs to another context than the texture");
    if (texture->queued == MAX_QUEUED)
        return FAIL(CLAVE_ERROR_ARGUMENT, "%d pictures are queued already; update the texture",
                    MAX_QUEUED);
    TextureSlot *slot = &texture->slots[(texture->oldest + texture->queued) % SLOT_COUNT];
    TRY(clave_formula_convert_result(formula, 0, texture->conversion));
    clave_status status = run_into(texture, slot, formula, count, results);
    clave_formula_convert_result(formula, 0, NULL);
    texture->queued += status == CLAVE_OK;
    for (size_t i = 0; i < (status == CLAVE_OK ? 1 : count); i++) {
        clave_array_release(results[i]);
        results[i] = NULL;
    }
    return status;
}

clave_status clave_gl_texture_queue(clave_gl_texture *texture, clave_array *picture)
{
    REQUIRE(texture);
    TRY(clave_formula_set_array(texture->identity, "picture", picture));
    clave_status status = clave_gl_texture_queue_formula(texture, texture->identity, 1, NULL);
    /* So that the formula lets go of the array. */
    clave_formula_set_integer(texture->identity, "picture", 0);
    return status;
}

/* ---- Updating -------------------------------------------------------------------------------- */

clave_status clave_gl_texture_update(clave_gl_texture *texture)
{
    TRY(check_current(texture));
    if (texture->queued == 0)
        return CLAVE_OK;
    const Gl *gl = &texture->gl;
    TextureSlot *slot = &texture->slots[texture->oldest];
    texture->oldest = (texture->oldest + 1) % SLOT_COUNT;
    texture->queued--;
    TRY(clave_surface_wait(slot->surface));
    UploadState saved = gl_begin_upload(gl, texture->name);
    if (texture->width != slot->width || texture->height != slot->height)
        gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, (int)slot->width, (int)slot->height, 0, GL_RGBA,
                       GL_UNSIGNED_BYTE, NULL);
    texture->width = slot->width;
    texture->height = slot->height;
    slot_upload(gl, slot);
    gl_end_upload(gl, &saved);
    return CLAVE_OK;
}

uint32_t clave_gl_texture_name(const clave_gl_texture *texture)
{
    return texture ? texture->name : 0;
}

void clave_gl_texture_size(const clave_gl_texture *texture, int64_t *width, int64_t *height)
{
    if (width)
        *width = texture ? texture->width : 0;
    if (height)
        *height = texture ? texture->height : 0;
}

const char *clave_gl_texture_path(const clave_gl_texture *texture)
{
    return texture ? path_names[texture->path] : NULL;
}
