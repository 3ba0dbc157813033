/* Surfaces: memory that a device writes and OpenGL reads. They are what the display library needs
 * from the core. No compatibility is promised.
 *
 * A surface belongs to one thread at a time. Nobody else may use its memory from a call that writes
 * it until clave_surface_wait has returned. */
#ifndef CLAVE_UNSTABLE_SURFACE_H
#define CLAVE_UNSTABLE_SURFACE_H

#include <clave/unstable/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/* An OpenGL context, as EGL or the system's own interface knows it. */
typedef struct clave_gl_handles {
    void *display, *context;
    int32_t is_egl;
} clave_gl_handles;

/* As clave_context_create_with_options, but sharing the OpenGL context where the device can. */
CLAVE_API clave_status clave_context_create_sharing(const char *device,
                                                    const clave_options *options,
                                                    const clave_gl_handles *gl,
                                                    clave_context **out);

typedef int32_t clave_surface_kind;
enum {
    CLAVE_SURFACE_SHARED,   /* a buffer of the OpenGL context that the device shares */
    CLAVE_SURFACE_IMPORTED, /* device memory behind a file descriptor */
    CLAVE_SURFACE_IN_PLACE, /* host memory, which kernels write where it lies */
    CLAVE_SURFACE_COPIED    /* host memory, across the bus */
};

/* Whether the context claims to have such surfaces. It may still fail to make one. */
CLAVE_API int32_t clave_surface_is_offered(clave_context *context, clave_surface_kind kind,
                                           const clave_gl_handles *gl);

enum { CLAVE_SURFACE_CHANNELS = 4, CLAVE_SURFACE_ALIGNMENT = 128 };

/* Rows of CLAVE_UNORM8 pixels, with no padding. Each kind reads the fields that it needs. */
typedef struct clave_surface_memory {
    clave_surface_kind kind;
    int64_t width, height;
    uint32_t gl_buffer;
    int32_t descriptor; /* which the surface takes over, if it is made */
    uint64_t exported_bytes;
    void *host; /* aligned to CLAVE_SURFACE_ALIGNMENT */
} clave_surface_memory;

typedef struct clave_surface clave_surface;

/* The kind must be offered. */
CLAVE_API clave_status clave_surface_create(clave_context *context,
                                            const clave_surface_memory *memory,
                                            clave_surface **out);

/* As clave_formula_run. If the first result has just the surface's type and shape, its kernel
 * writes the surface, and results[0] is NULL. */
CLAVE_API clave_status clave_surface_run(clave_surface *surface, clave_formula *formula,
                                         size_t count, clave_array **results);

/* Queues a copy of a formula's result, of the surface's type and shape. */
CLAVE_API clave_status clave_surface_copy(clave_surface *surface, clave_array *pixels);

/* Waits until the pixels are in the memory, but not for work queued since. Reports their fault. */
CLAVE_API clave_status clave_surface_wait(clave_surface *surface);

/* The device has let go of the memory when this returns. */
CLAVE_API void clave_surface_release(clave_surface *surface);

#ifdef __cplusplus
}
#endif
#endif
