/* Between arrays and the bytes of image files. */
#ifndef CLAVE_IO_IMAGE_IMAGE_H
#define CLAVE_IO_IMAGE_IMAGE_H

#include "core/file/file.h"
#include "io/image/codec.h"

/* `name` stands for the bytes in messages. */
clave_status image_decode(clave_context *context, const char *name, const void *bytes, size_t size,
                          clave_array **out);

/* Sets `looks_overexposed` as clave_output_looks_overexposed describes. */
clave_status image_write(Draft *draft, const Codec *codec, int32_t quality, clave_array *image,
                         bool *looks_overexposed);

/* The caller frees the bytes. */
clave_status image_encode(const Codec *codec, int32_t quality, clave_array *image, void **bytes,
                          size_t *size);

#endif
