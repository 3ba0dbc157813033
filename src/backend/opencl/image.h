/* Images and samplers, for users' kernels. An image is filled from a buffer, and emptied into it.
 */
#ifndef CLAVE_BACKEND_OPENCL_IMAGE_H
#define CLAVE_BACKEND_OPENCL_IMAGE_H

#include "backend/buffer.h"

typedef struct ImageKind {
    const char *name; /* in OpenCL C */
    size_t axes;
    bool is_array; /* its first axis counts the layers */
} ImageKind;

/* NULL for any other type. */
const ImageKind *image_kind_named(const char *name);

/* Starts as all zeros. */
typedef struct DeviceImage {
    void *memory;
    size_t sizes[3]; /* the width first, and 1 for an axis that it lacks */
} DeviceImage;

/* `image->sizes` is set already. `channels` is 1, 2 or 4. */
clave_status image_create(Executor *executor, const ImageKind *kind, clave_type type,
                          size_t channels, DeviceImage *image);
void image_release(const Executor *executor, DeviceImage *image);

/* General work, in the terms of queues.h. The pixels lie row-major, from `offset` bytes. */
clave_status image_fill(Executor *executor, const DeviceImage *image, const Buffer *buffer,
                        size_t offset);
clave_status image_empty(Executor *executor, const DeviceImage *image, const Buffer *buffer,
                         size_t offset);

typedef struct Sampler Sampler;

/* The words are those of clave_kernel_set_sampler. */
clave_status sampler_create(const Executor *executor, const char *words, Sampler **out);
/* Waits for queued work, for which a driver need not keep a sampler. */
void sampler_release(Executor *executor, Sampler *sampler);

#endif
