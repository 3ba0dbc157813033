/* Images: PNG and JPEG files, and the pixels of a program's own bitmaps. Link clave_io and clave.
 *
 * The conventions of <clave/clave.h> hold. An image is an ordinary array of height x width x
 * channels, top row first: grey, grey and alpha, RGB or RGBA. Its values run from 0 to 1, and its
 * alpha is straight. A matrix counts as a grey image.
 *
 * Wherever pixels leave an array, floats are rounded and clamped, u8 and u16 run from 0 to their
 * greatest value, and bool is black or white. Other integers are refused. Where the pixels can
 * have no alpha, the image is laid over white. These conversions run on the device.
 *
 * Every call returns with the caller's memory free again. */
#ifndef CLAVE_IMAGE_H
#define CLAVE_IMAGE_H

#include <clave/clave.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Files ----------------------------------------------------------------------------------- */

/* A PNG or JPEG image, told by its content and turned upright, as a new array on the device. It is
 * CLAVE_UNORM16 for a 16-bit PNG, and otherwise CLAVE_UNORM8. The path "-" is standard input. */
CLAVE_API clave_status clave_image_read(clave_context *context, const char *path,
                                        clave_array **out);
CLAVE_API clave_status clave_image_decode(clave_context *context, const void *bytes, size_t size,
                                          clave_array **out);

/* The path ends in .png, .jpg or .jpeg, and is replaced only once the new file is whole. A PNG has
 * 16 bits if the array is CLAVE_UNORM16 or CLAVE_U16. `quality` is a JPEG's, from 1 to 100; 0 asks
 * for the default of 90. */
CLAVE_API clave_status clave_image_write(clave_array *image, const char *path, int32_t quality);

/* The same into memory, which clave_image_free releases. `format` is "png", "jpg" or "jpeg". */
CLAVE_API clave_status clave_image_encode(clave_array *image, const char *format, int32_t quality,
                                          void **bytes, size_t *size);
CLAVE_API void clave_image_free(void *bytes);

/* An image that is read or decoded has its file's colour profile and resolution, which are written
 * with it. Formulas, batches and copies pass them on. This call does so for an array that is made
 * in any other way, such as by a kernel or from pixels. With `from` NULL, it takes them away. */
CLAVE_API clave_status clave_image_copy_metadata(const clave_array *from, clave_array *to);

/* ---- Raw pixels ------------------------------------------------------------------------------ */

/* The bytes of one pixel, in the order of memory. X is ignored when read, and written as 255. */
typedef int32_t clave_pixel_format;
enum {
    CLAVE_PIXEL_GRAY = 0,
    CLAVE_PIXEL_RGB = 1,
    CLAVE_PIXEL_BGR = 2,
    CLAVE_PIXEL_RGBX = 3,
    CLAVE_PIXEL_BGRX = 4,
    CLAVE_PIXEL_RGBA = 5,
    CLAVE_PIXEL_BGRA = 6,
    CLAVE_PIXEL_RGBA_PREMULTIPLIED = 7,
    CLAVE_PIXEL_BGRA_PREMULTIPLIED = 8
};

/* In these calls `pixels` is the start of the top row, and `pitch` is the bytes from each row to
 * the next one down: negative for a bottom-up bitmap, or 0 if the rows have no padding. Each makes
 * one transfer, and never writes the padding. */

/* A new CLAVE_UNORM8 array on the device: grey, RGB or RGBA, as the format is. */
CLAVE_API clave_status clave_image_from_pixels(clave_context *context, clave_pixel_format format,
                                               int64_t width, int64_t height, int64_t pitch,
                                               const void *pixels, clave_array **out);

/* Copy into or out of an image of this width and height, with any number of channels. To be written
 * it must be of a float or unorm type. */
CLAVE_API clave_status clave_image_write_pixels(clave_array *image, clave_pixel_format format,
                                                int64_t width, int64_t height, int64_t pitch,
                                                const void *pixels);
CLAVE_API clave_status clave_image_read_pixels(clave_array *image, clave_pixel_format format,
                                               int64_t width, int64_t height, int64_t pitch,
                                               void *pixels);

#ifdef __cplusplus
}
#endif
#endif
