/* OpenGL, found at run time. What Clave uses of it, of EGL and of GLFW is declared in this folder,
 * so that the library builds in GPU containers, which have none of their headers. */
#ifndef CLAVE_GL_API_H
#define CLAVE_GL_API_H

#include "core/system.h"

#include <clave/unstable/surface.h>
#include <stdbool.h>

enum {
    GL_BUFFER_SIZE = 0x8764,
    GL_CLAMP_TO_EDGE = 0x812F,
    GL_CLIENT_STORAGE_BIT = 0x200,
    GL_COLOR_ATTACHMENT0 = 0x8CE0,
    GL_COLOR_BUFFER_BIT = 0x4000,
    GL_DEVICE_UUID_EXT = 0x9597,
    GL_DRAW_FRAMEBUFFER = 0x8CA9,
    GL_EXTENSIONS = 0x1F03,
    GL_FRAMEBUFFER_COMPLETE = 0x8CD5,
    GL_HANDLE_TYPE_OPAQUE_FD_EXT = 0x9586,
    GL_LINEAR = 0x2601,
    GL_MAP_COHERENT_BIT = 0x80,
    GL_MAP_PERSISTENT_BIT = 0x40,
    GL_MAP_READ_BIT = 1,
    GL_MAP_WRITE_BIT = 2,
    GL_MAX_TEXTURE_SIZE = 0x0D33,
    GL_NEAREST = 0x2600,
    GL_NUM_EXTENSIONS = 0x821D,
    GL_PACK_ALIGNMENT = 0x0D05,
    GL_PIXEL_UNPACK_BUFFER = 0x88EC,
    GL_PIXEL_UNPACK_BUFFER_BINDING = 0x88EF,
    GL_READ_FRAMEBUFFER = 0x8CA8,
    GL_RENDERBUFFER = 0x8D41,
    GL_RENDERER = 0x1F01,
    GL_RGB = 0x1907,
    GL_RGBA = 0x1908,
    GL_RGBA8 = 0x8058,
    GL_STREAM_COPY = 0x88E2,
    GL_SYNC_FLUSH_COMMANDS_BIT = 1,
    GL_SYNC_GPU_COMMANDS_COMPLETE = 0x9117,
    GL_TEXTURE_2D = 0x0DE1,
    GL_TEXTURE_BINDING_2D = 0x8069,
    GL_TEXTURE_MIN_FILTER = 0x2801,
    GL_TEXTURE_WRAP_S = 0x2802,
    GL_TEXTURE_WRAP_T = 0x2803,
    GL_TIMEOUT_EXPIRED = 0x911B,
    GL_UNPACK_ALIGNMENT = 0x0CF5,
    GL_UNPACK_ROW_LENGTH = 0x0CF2,
    GL_UNPACK_SKIP_PIXELS = 0x0CF4,
    GL_UNPACK_SKIP_ROWS = 0x0CF3,
    GL_UNSIGNED_BYTE = 0x1401,
    GL_VERSION = 0x1F02,
};

/* Those of OpenGL 3.2, and then those of extensions, which are called only where they are listed.
 */
#define GL_FUNCTIONS(F)                                                                            \
    F(void, BindBuffer, (unsigned target, unsigned name))                                          \
    F(void, BindFramebuffer, (unsigned target, unsigned name))                                     \
    F(void, BindRenderbuffer, (unsigned target, unsigned name))                                    \
    F(void, BindTexture, (unsigned target, unsigned name))                                         \
    F(void, BlitFramebuffer, (int, int, int, int, int, int, int, int, unsigned, unsigned filter))  \
    F(void, BufferData, (unsigned target, ptrdiff_t bytes, const void *, unsigned usage))          \
    F(unsigned, CheckFramebufferStatus, (unsigned target))                                         \
    F(void, Clear, (unsigned mask))                                                                \
    F(void, ClearColor, (float, float, float, float))                                              \
    F(unsigned, ClientWaitSync, (void *fence, unsigned flags, uint64_t nanoseconds))               \
    F(void, DeleteBuffers, (int count, const unsigned *names))                                     \
    F(void, DeleteSync, (void *fence))                                                             \
    F(void, DeleteTextures, (int count, const unsigned *names))                                    \
    F(void *, FenceSync, (unsigned condition, unsigned flags))                                     \
    F(void, Finish, (void))                                                                        \
    F(void, Flush, (void))                                                                         \
    F(void, FramebufferRenderbuffer, (unsigned target, unsigned place, unsigned, unsigned name))   \
    F(void, FramebufferTexture2D, (unsigned target, unsigned place, unsigned, unsigned name, int)) \
    F(void, GenBuffers, (int count, unsigned *names))                                              \
    F(void, GenFramebuffers, (int count, unsigned *names))                                         \
    F(void, GenRenderbuffers, (int count, unsigned *names))                                        \
    F(void, GenTextures, (int count, unsigned *names))                                             \
    F(void, GenerateMipmap, (unsigned target))                                                     \
    F(void, GetBufferParameteriv, (unsigned target, unsigned question, int *answer))               \
    F(void, GetBufferSubData, (unsigned target, ptrdiff_t offset, ptrdiff_t bytes, void *))        \
    F(unsigned, GetError, (void))                                                                  \
    F(void, GetIntegerv, (unsigned question, int *answer))                                         \
    F(const char *, GetString, (unsigned question))                                                \
    F(const char *, GetStringi, (unsigned question, unsigned index))                               \
    F(void *, MapBufferRange, (unsigned target, ptrdiff_t offset, ptrdiff_t bytes, unsigned))      \
    F(void, PixelStorei, (unsigned setting, int value))                                            \
    F(void, ReadPixels, (int, int, int width, int height, unsigned format, unsigned type, void *)) \
    F(void, RenderbufferStorage, (unsigned target, unsigned format, int width, int height))        \
    F(void, TexImage2D, (unsigned, int, int, int, int, int, unsigned, unsigned, const void *))     \
    F(void, TexParameteri, (unsigned target, unsigned setting, int value))                         \
    F(void, TexSubImage2D, (unsigned, int, int, int, int, int, unsigned, unsigned, const void *))  \
    F(void, BufferStorage, (unsigned target, ptrdiff_t bytes, const void *, unsigned flags))       \
    F(void, BufferStorageMemEXT, (unsigned target, ptrdiff_t bytes, unsigned name, uint64_t))      \
    F(void, CreateMemoryObjectsEXT, (int count, unsigned *names))                                  \
    F(void, DeleteMemoryObjectsEXT, (int count, const unsigned *names))                            \
    F(void, GetUnsignedBytei_vEXT, (unsigned question, unsigned index, uint8_t *answer))           \
    F(void, ImportMemoryFdEXT, (unsigned name, uint64_t bytes, unsigned type, int descriptor))

/* For lists of functions such as that: keeps the address that was found for one. */
#define ASSIGN_FUNCTION(member, address) ((member) = (__typeof__(member))(address))

#ifdef _WIN32
#define DECLARE_GL_FUNCTION(result, name, parameters) result(__stdcall *name) parameters;
#else
#define DECLARE_GL_FUNCTION SYSTEM_DECLARE_POINTER
#endif

/* One context. */
typedef struct Gl {
    clave_gl_handles handles;
    int64_t longest_side;
    bool has_buffer_storage, imports_memory;
    GL_FUNCTIONS(DECLARE_GL_FUNCTION)
} Gl;

/* Of the calling thread's current context. */
clave_status gl_open(Gl *gl);

bool gl_is_current(const Gl *gl);

/* What sending pixels to a texture depends on, and so has to change. */
typedef struct UploadState {
    int texture, buffer, settings[4];
} UploadState;

/* Binds the texture and no buffer, for rows with no padding. Returns the state to go back to. */
UploadState gl_begin_upload(const Gl *gl, unsigned texture);
void gl_end_upload(const Gl *gl, const UploadState *saved);

#endif
