/* Images and samplers, for users' kernels. An image is filled from a buffer, and emptied into it.
 */
#ifndef CLAVE_BACKEND_OPENCL_IMAGE_H
#define CLAVE_BACKEND_OPENCL_IMAGE_H

#include "backend/opencl/buffer.h"

typedef struct ImageKind {
    const char *name; /* in OpenCL C */
    size_t axes;
    cl_mem_object_type type;
} ImageKind;

/* NULL for any other type. */
const ImageKind *image_kind_named(const char *name);

/* Starts as all zeros. */
typedef struct Image {
    cl_mem memory;
    size_t sizes[3]; /* the width first, and 1 for an axis that it lacks */
} Image;

/* `image->sizes` is set already. `channels` is 1, 2 or 4. */
clave_status image_create(Queue *queue, const ImageKind *kind, clave_type type, size_t channels,
                          Image *image);
void image_release(const Queue *queue, Image *image);

/* General work, in the terms of lanes.h. The pixels lie row-major, from `offset` bytes. */
clave_status image_fill(Queue *queue, const Image *image, const Buffer *buffer, size_t offset);
clave_status image_empty(Queue *queue, const Image *image, const Buffer *buffer, size_t offset);

/* The words are those of clave_kernel_set_sampler. */
clave_status sampler_create(const Queue *queue, const char *words, cl_sampler *out);
/* Waits for queued work, for which a driver need not keep a sampler. */
void sampler_release(Queue *queue, cl_sampler sampler);

#endif
