/* The public calls on raw pixels. The caller's bitmap is borrowed, as an array with its pitch for a
 * stride, and a formula converts from it or into it. */
#include "core/error.h"
#include "core/integer.h"
#include "io/image/conversion.h"
#include "io/image/picture.h"

#include <clave/image.h>
#include <inttypes.h>
#include <string.h>

enum { BITMAP_RANK = 3 };

typedef struct Bitmap {
    PixelKind kind;
    int64_t shape[BITMAP_RANK], strides[BITMAP_RANK];
    void *pixels;
} Bitmap;

static clave_status describe(clave_pixel_format format, int64_t width, int64_t height,
                             int64_t pitch, const void *pixels, Bitmap *out)
{
    static const char *const channels[] = {
        [CLAVE_PIXEL_GRAY] = "y",
        [CLAVE_PIXEL_RGB] = "rgb",
        [CLAVE_PIXEL_BGR] = "bgr",
        [CLAVE_PIXEL_RGBX] = "rgbx",
        [CLAVE_PIXEL_BGRX] = "bgrx",
        [CLAVE_PIXEL_RGBA] = "rgbo",
        [CLAVE_PIXEL_BGRA] = "bgro",
        [CLAVE_PIXEL_RGBA_PREMULTIPLIED] = "rgbo",
        [CLAVE_PIXEL_BGRA_PREMULTIPLIED] = "bgro",
    };
    if (format < 0 || (size_t)format >= COUNT_OF(channels))
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "%d is not a pixel format; use one such as CLAVE_PIXEL_BGRA", format);
    if (min_i64(width, height) < 1 || max_i64(width, height) > LONGEST_PICTURE_SIDE)
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "a bitmap's sides are from 1 to 2^24 pixels, not %" PRId64 " x %" PRId64, width,
                    height);
    if (!pixels)
        return FAIL(CLAVE_ERROR_ARGUMENT, "the bitmap's pixels are NULL");
    int64_t pixel_bytes = (int64_t)strlen(channels[format]), row_bytes = width * pixel_bytes;
    if (pitch && pitch > -row_bytes && pitch < row_bytes)
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "the pitch is %" PRId64 ", but a row takes %" PRId64 " bytes; it is in bytes, "
                    "not pixels",
                    pitch, row_bytes);
    *out = (Bitmap){{channels[format], format >= CLAVE_PIXEL_RGBA_PREMULTIPLIED, CLAVE_UNORM8},
                    {height, width, pixel_bytes},
                    {pitch ? pitch : row_bytes, pixel_bytes, 1},
                    (void *)pixels};
    return CLAVE_OK;
}

static size_t packed_bytes(const Bitmap *bitmap)
{
    return (size_t)(bitmap->shape[0] * bitmap->shape[1] * bitmap->shape[2]);
}

/* Whether a plain copy will do, with no kernel. */
static bool lies_as(const Bitmap *bitmap, PixelKind kind)
{
    return pixel_kinds_match(bitmap->kind, kind) &&
           bitmap->strides[0] == bitmap->shape[1] * bitmap->shape[2];
}

static clave_status check_image(const clave_array *image, const Bitmap *bitmap, PixelKind *kind)
{
    TRY(pixel_kind_of_array(image, kind));
    const int64_t *shape = clave_array_shape(image);
    if (shape[0] != bitmap->shape[0] || shape[1] != bitmap->shape[1])
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "the image is %" PRId64 " wide and %" PRId64 " high, but the bitmap is %" PRId64
                    " wide and %" PRId64 " high",
                    shape[1], shape[0], bitmap->shape[1], bitmap->shape[0]);
    return CLAVE_OK;
}

static clave_status borrow(clave_context *context, const Bitmap *bitmap, clave_array **out)
{
    return clave_array_borrow(context, bitmap->kind.type, BITMAP_RANK, bitmap->shape,
                              bitmap->strides, bitmap->pixels, out);
}

/* Even after a failure, no queued work may outlast the caller's memory. */
static clave_status give_back(clave_array *borrowed, clave_status status)
{
    clave_status waited = clave_array_wait(borrowed);
    clave_array_release(borrowed);
    return status == CLAVE_OK ? waited : status;
}

/* Into `*image`, or into a new array there if that is NULL. */
static clave_status upload(clave_context *context, const Bitmap *bitmap, PixelKind kind,
                           clave_array **image)
{
    char formula[CLAVE_CONVERSION_CAPACITY];
    conversion_between(bitmap->kind, kind, formula);
    const char *name = "a";
    clave_array *source;
    TRY(borrow(context, bitmap, &source));
    return give_back(source, *image ? clave_eval_into(context, formula, 1, &name, &source, *image)
                                    : clave_eval(context, formula, 1, &name, &source, image));
}

clave_status clave_image_from_pixels(clave_context *context, clave_pixel_format format,
                                     int64_t width, int64_t height, int64_t pitch,
                                     const void *pixels, clave_array **out)
{
    REQUIRE(out);
    *out = NULL;
    REQUIRE(context);
    Bitmap bitmap;
    TRY(describe(format, width, height, pitch, pixels, &bitmap));
    const char *colors = strchr(bitmap.kind.channels, 'o') ? "rgbo" : "rgb";
    PixelKind kind = {format == CLAVE_PIXEL_GRAY ? "y" : colors, false, CLAVE_UNORM8};
    if (lies_as(&bitmap, kind))
        return clave_array_create(context, CLAVE_UNORM8, BITMAP_RANK, bitmap.shape, pixels, out);
    clave_status status = upload(context, &bitmap, kind, out);
    if (status != CLAVE_OK) {
        clave_array_release(*out);
        *out = NULL;
    }
    return status;
}

clave_status clave_image_write_pixels(clave_array *image, clave_pixel_format format, int64_t width,
                                      int64_t height, int64_t pitch, const void *pixels)
{
    Bitmap bitmap;
    PixelKind kind;
    TRY(describe(format, width, height, pitch, pixels, &bitmap));
    TRY(check_image(image, &bitmap, &kind));
    if (kind.type < CLAVE_F16)
        return FAIL(CLAVE_ERROR_ARGUMENT, "pixels go into an image of floats or unorm, not of %s",
                    clave_type_name(kind.type));
    if (lies_as(&bitmap, kind))
        return clave_array_write(image, pixels, packed_bytes(&bitmap));
    return upload(clave_array_context(image), &bitmap, kind, &image);
}

clave_status clave_image_read_pixels(clave_array *image, clave_pixel_format format, int64_t width,
                                     int64_t height, int64_t pitch, void *pixels)
{
    Bitmap bitmap;
    PixelKind kind;
    TRY(describe(format, width, height, pitch, pixels, &bitmap));
    TRY(check_image(image, &bitmap, &kind));
    if (lies_as(&bitmap, kind))
        return clave_array_read(image, pixels, packed_bytes(&bitmap));
    char formula[CLAVE_CONVERSION_CAPACITY];
    /* So that u8 values, which go as they are, are not taken for levels past white. */
    if (kind.type == CLAVE_U8 && pixel_kinds_match(kind, bitmap.kind) && !kind.is_matrix)
        bitmap.kind.type = CLAVE_U8;
    conversion_between(kind, bitmap.kind, formula);
    clave_context *context = clave_array_context(image);
    clave_array *destination;
    TRY(borrow(context, &bitmap, &destination));
    return give_back(destination, clave_eval_into(context, formula, 1, (const char *[]){"a"},
                                                  &image, destination));
}
