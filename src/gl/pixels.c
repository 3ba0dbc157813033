#include "gl/pixels.h"

#include "core/error.h"

#include <clave/unstable/surface.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

static clave_status check_shape(size_t rank, const int64_t *shape)
{
    for (size_t axis = 0; axis < rank; axis++) {
        if (shape[axis] == 0)
            return FAIL(CLAVE_ERROR_ARGUMENT, "the picture to show has no pixels");
    }
    if (rank > 3)
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "a picture is height x width x channels, but this has %zu dimensions; pick one "
                    "picture with an index, as in a[0]",
                    rank);
    if (rank == 3 && shape[2] > CLAVE_SURFACE_CHANNELS)
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "a picture is height x width x 1 to 4 channels, but the shape is [%" PRId64
                    ", %" PRId64 ", %" PRId64
                    "]; put the channels last, as stack(..., axis=2) does",
                    shape[0], shape[1], shape[2]);
    return CLAVE_OK;
}

static clave_status write_conversion(clave_type type, size_t rank, const int64_t *shape,
                                     bool keeps_alpha, char *formula)
{
    TRY(check_shape(rank, shape));
    static const char *const as_image[] = {"[None, None, None]", "[None, :, None]", "[..., None]",
                                           ""};
    bool is_color = rank == 1 && (shape[0] == 3 || shape[0] == 4);
    int64_t channels = is_color || rank == 3 ? shape[rank - 1] : 1;
    const char *scale = type == CLAVE_U8 ? " / 255" : type == CLAVE_U16 ? " / 65535" : "";
    const char *color = channels <= 2   ? "a[..., :1]"
                        : channels == 4 ? "a"
                                        : "where(k == 0, a[..., :1], where(k == 1, a[..., 1:2], "
                                          "a[..., 2:]))";
    const char *pixel = channels % 2  ? "color, 1"
                        : keeps_alpha ? "color, a[..., -1:]"
                                      : "clip(color, 0, 1) * alpha + (1 - alpha), 1";
    snprintf(formula, CLAVE_CONVERSION_CAPACITY,
             "a = f32(a)%s%s; k = arange(4); color = %s; alpha = clip(a[..., -1:], 0, 1)\n"
             "unorm8(where(k < 3, %s))",
             is_color ? "[None, None]" : as_image[rank], scale, color, pixel);
    return CLAVE_OK;
}

clave_status pixels_with_alpha(clave_type type, size_t rank, const int64_t *shape,
                               char formula[CLAVE_CONVERSION_CAPACITY])
{
    return write_conversion(type, rank, shape, true, formula);
}

clave_status pixels_over_white(clave_type type, size_t rank, const int64_t *shape,
                               char formula[CLAVE_CONVERSION_CAPACITY])
{
    return write_conversion(type, rank, shape, false, formula);
}
