/* The public calls that save an image. */
#include "core/error.h"
#include "io/format.h"
#include "io/image/image.h"

#include <clave/image.h>
#include <stdlib.h>

clave_status clave_image_write(clave_array *image, const char *path, int32_t quality)
{
    REQUIRE(image);
    REQUIRE(path);
    if (clave_format_of(path) != CLAVE_FORMAT_IMAGE)
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "cannot write '%s': an image's path ends in .png, .jpg, .webp, .tif or .bmp",
                    path);
    clave_output *output;
    TRY(clave_output_create(path, &output));
    clave_output_set_quality(output, quality);
    clave_status status = clave_output_write(output, 1, &path, &image);
    if (status == CLAVE_OK)
        status = clave_output_commit(output);
    clave_output_release(output);
    return status;
}

clave_status clave_image_encode(clave_array *image, const char *format, int32_t quality,
                                void **bytes, size_t *size)
{
    REQUIRE(bytes);
    *bytes = NULL;
    REQUIRE(size);
    *size = 0;
    REQUIRE(format);
    const Format *named = format_named(format);
    if (!named || !named->codec)
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "the format is \"png\", \"jpg\", \"webp\", \"tif\" or \"bmp\", not \"%s\"",
                    format);
    return image_encode(named->codec, quality, image, bytes, size);
}

void clave_image_free(void *bytes)
{
    free(bytes);
}
