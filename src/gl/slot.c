#include "gl/slot.h"

#include "core/error.h"
#include "core/system.h"
#include "gl/export.h"

#include <string.h>

const char *const path_names[PATH_COUNT] = {"shared", "imported", "mapped", "copied", "plain"};

static ptrdiff_t bytes_of(const TextureSlot *slot)
{
    return (ptrdiff_t)(slot->width * slot->height * CLAVE_SURFACE_CHANNELS);
}

/* The error is taken back, since the caller of the library did not cause it. */
static clave_status fail_in_opengl(const Gl *gl)
{
    gl->GetError();
    return FAIL(CLAVE_ERROR_MEMORY, "OpenGL has no memory for the picture");
}

static clave_status check_storage(const Gl *gl)
{
    int bytes = 0;
    gl->GetBufferParameteriv(GL_PIXEL_UNPACK_BUFFER, GL_BUFFER_SIZE, &bytes);
    return bytes ? CLAVE_OK : fail_in_opengl(gl);
}

/* ---- Opening, on each path ------------------------------------------------------------------- */

typedef struct Opening {
    const Gl *gl;
    clave_context *context;
    TextureSlot *slot;
    clave_surface_memory memory;
} Opening;

static clave_status create_surface(Opening *opening)
{
    return clave_surface_create(opening->context, &opening->memory, &opening->slot->surface);
}

static clave_status open_shared(Opening *opening)
{
    const Gl *gl = opening->gl;
    gl->BufferData(GL_PIXEL_UNPACK_BUFFER, bytes_of(opening->slot), NULL, GL_STREAM_COPY);
    TRY(check_storage(gl));
    /* OpenCL may take over only what OpenGL has finished with. */
    gl->Finish();
    opening->memory.gl_buffer = opening->slot->buffer;
    return create_surface(opening);
}

static clave_status import_twice(Opening *opening, Export *exported)
{
    const Gl *gl = opening->gl;
    TextureSlot *slot = opening->slot;
    opening->memory.descriptor = exported->for_opencl;
    opening->memory.exported_bytes = exported->bytes;
    TRY(create_surface(opening));
    exported->for_opencl = -1;
    gl->CreateMemoryObjectsEXT(1, &slot->imported_memory);
    gl->ImportMemoryFdEXT(slot->imported_memory, exported->bytes, GL_HANDLE_TYPE_OPAQUE_FD_EXT,
                          exported->for_opengl);
    /* Even if that failed: to leak a descriptor is safer than to close one twice. */
    exported->for_opengl = -1;
    gl->BufferStorageMemEXT(GL_PIXEL_UNPACK_BUFFER, bytes_of(slot), slot->imported_memory, 0);
    return check_storage(gl);
}

static clave_status open_imported(Opening *opening)
{
    Export exported;
    TRY(export_create(clave_context_device(opening->context)->uuid,
                      (uint64_t)bytes_of(opening->slot), &exported));
    clave_status status = import_twice(opening, &exported);
    export_close(&exported);
    return status;
}

static clave_status open_mapped(Opening *opening)
{
    const Gl *gl = opening->gl;
    /* Some kernels read their result back, which would crawl in memory made only for writing. */
    bool is_read = opening->memory.kind == CLAVE_SURFACE_IN_PLACE;
    unsigned access = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT |
                      (is_read ? GL_MAP_READ_BIT : 0);
    ptrdiff_t bytes = bytes_of(opening->slot) + CLAVE_SURFACE_ALIGNMENT;
    gl->BufferStorage(GL_PIXEL_UNPACK_BUFFER, bytes, NULL,
                      access | (is_read ? GL_CLIENT_STORAGE_BIT : 0));
    TRY(check_storage(gl));
    char *mapped = gl->MapBufferRange(GL_PIXEL_UNPACK_BUFFER, 0, bytes, access);
    if (!mapped)
        return fail_in_opengl(gl);
    uintptr_t offset = -(uintptr_t)mapped % CLAVE_SURFACE_ALIGNMENT;
    opening->slot->start = (const void *)offset; /* NOLINT(performance-no-int-to-ptr) */
    opening->memory.host = mapped + offset;
    return create_surface(opening);
}

static clave_status open_plain(Opening *opening)
{
    TextureSlot *slot = opening->slot;
    slot->pages = system_allocate_pages((size_t)bytes_of(slot));
    if (!slot->pages)
        return FAIL_NO_MEMORY();
    slot->start = opening->memory.host = slot->pages;
    if (clave_surface_is_offered(opening->context, CLAVE_SURFACE_IN_PLACE, NULL))
        opening->memory.kind = CLAVE_SURFACE_IN_PLACE;
    return create_surface(opening);
}

static const struct {
    clave_surface_kind kind;
    clave_status (*open)(Opening *opening);
} paths[PATH_COUNT] = {
    [PATH_SHARED] = {CLAVE_SURFACE_SHARED, open_shared},
    [PATH_IMPORTED] = {CLAVE_SURFACE_IMPORTED, open_imported},
    [PATH_MAPPED] = {CLAVE_SURFACE_IN_PLACE, open_mapped},
    [PATH_COPIED] = {CLAVE_SURFACE_COPIED, open_mapped},
    [PATH_PLAIN] = {CLAVE_SURFACE_COPIED, open_plain},
};

/* ---- Choosing a path ------------------------------------------------------------------------- */

static bool draws_with(const Gl *gl, const clave_context *context)
{
    uint8_t uuid[CLAVE_UUID_BYTES] = {0};
    gl->GetUnsignedBytei_vEXT(GL_DEVICE_UUID_EXT, 0, uuid);
    return memcmp(uuid, clave_context_device(context)->uuid, sizeof uuid) == 0;
}

static bool is_offered(const Gl *gl, clave_context *context, Path path)
{
    if (!clave_surface_is_offered(context, paths[path].kind, &gl->handles))
        return false;
    if (path == PATH_IMPORTED)
        return gl->imports_memory && draws_with(gl, context);
    return paths[path].open != open_mapped || gl->has_buffer_storage;
}

clave_status slot_open(const Gl *gl, clave_context *context, Path *path, int64_t width,
                       int64_t height, TextureSlot *out)
{
    clave_status status = CLAVE_ERROR_DEVICE;
    for (Path tried = *path; tried < PATH_COUNT; tried++) {
        if (!is_offered(gl, context, tried))
            continue;
        *out = (TextureSlot){width, height};
        if (tried != PATH_PLAIN)
            gl->GenBuffers(1, &out->buffer);
        gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, out->buffer);
        status =
            paths[tried].open(&(Opening){gl, context, out, {paths[tried].kind, width, height}});
        if (status == CLAVE_OK) {
            *path = tried;
            break;
        }
        slot_close(gl, out);
    }
    return status;
}

/* A driver that lists sharing may refuse it only at first use, or never say that it failed. */
static bool carries_pixel(const Gl *gl, clave_context *context, const TextureSlot *slot)
{
    const uint8_t sent[CLAVE_SURFACE_CHANNELS] = {0xC1, 0xA7, 0xE0, 0x5D};
    uint8_t received[sizeof sent] = {0};
    clave_array *pixel;
    if (clave_array_create(context, CLAVE_UNORM8, 3, (int64_t[]){1, 1, sizeof sent}, sent,
                           &pixel) == CLAVE_OK &&
        clave_surface_copy(slot->surface, pixel) == CLAVE_OK &&
        clave_surface_wait(slot->surface) == CLAVE_OK)
        gl->GetBufferSubData(GL_PIXEL_UNPACK_BUFFER, (ptrdiff_t)slot->start, sizeof received,
                             received);
    clave_array_release(pixel);
    return memcmp(sent, received, sizeof sent) == 0;
}

static clave_status first_allowed_path(Path *out)
{
    const char *name = system_variable("CLAVE_GL_PATH");
    for (*out = 0; *out < PATH_COUNT; ++*out) {
        if (!name || strcmp(name, path_names[*out]) == 0)
            return CLAVE_OK;
    }
    return FAIL(CLAVE_ERROR_DEVICE,
                "CLAVE_GL_PATH is '%s'; the paths are shared, imported, mapped, copied and plain",
                name);
}

clave_status path_choose(const Gl *gl, clave_context *context, Path *out)
{
    TRY(first_allowed_path(out));
    for (;; ++*out) {
        TextureSlot slot;
        TRY(slot_open(gl, context, out, 1, 1, &slot));
        bool works = *out == PATH_PLAIN || carries_pixel(gl, context, &slot);
        slot_close(gl, &slot);
        if (works)
            return CLAVE_OK;
    }
}

/* ---- Using ----------------------------------------------------------------------------------- */

void slot_upload(const Gl *gl, TextureSlot *slot)
{
    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, slot->buffer);
    gl->TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, (int)slot->width, (int)slot->height, GL_RGBA,
                      GL_UNSIGNED_BYTE, slot->start);
    if (slot->buffer)
        slot->uploaded = gl->FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
}

void slot_wait(const Gl *gl, TextureSlot *slot)
{
    enum { SECOND = 1000 * 1000 * 1000 };
    if (!slot->uploaded)
        return;
    while (gl->ClientWaitSync(slot->uploaded, GL_SYNC_FLUSH_COMMANDS_BIT, SECOND) ==
           GL_TIMEOUT_EXPIRED)
        ;
    gl->DeleteSync(slot->uploaded);
    slot->uploaded = NULL;
}

void slot_close(const Gl *gl, TextureSlot *slot)
{
    if (gl)
        slot_wait(gl, slot);
    clave_surface_release(slot->surface);
    if (gl)
        gl->DeleteBuffers(1, &slot->buffer);
    if (gl && slot->imported_memory)
        gl->DeleteMemoryObjectsEXT(1, &slot->imported_memory);
    system_free_pages(slot->pages);
    *slot = (TextureSlot){0};
}
