#include "io/image/image.h"

#include "core/error.h"
#include "io/image/conversion.h"

#include <stdlib.h>
#include <string.h>

enum { BEST_QUALITY = 100 };

/* Most pictures have a level between black and white in their first few bytes. */
static bool is_overexposed(const Picture *picture)
{
    size_t count = picture_row_bytes(picture) * picture->height, white = 0;
    for (size_t i = 0; i < count; i++) {
        if (picture->pixels[i] != 0 && picture->pixels[i] != UINT8_MAX)
            return false;
        white += picture->pixels[i] != 0;
    }
    return picture->sample_bytes == 1 && white > count / 4 * 3;
}

/* An image, and what it has become on its way into a file. */
typedef struct Saving {
    clave_array *converted;
    Picture picture;
    Encoded file;
} Saving;

static clave_status fetch_picture(const Codec *codec, clave_array *image, Saving *saving)
{
    char formula[CLAVE_CONVERSION_CAPACITY];
    TRY(image_check_is_numbers(image));
    TRY(codec->conversion(clave_array_type(image), clave_array_rank(image),
                          clave_array_shape(image), formula));
    if (strcmp(formula, "a") != 0) {
        TRY(clave_eval(clave_array_context(image), formula, 1, (const char *[]){"a"}, &image,
                       &saving->converted));
        image = saving->converted;
    }
    const int64_t *shape = clave_array_shape(image);
    Picture *picture = &saving->picture;
    *picture = (Picture){(size_t)shape[1], (size_t)shape[0],
                         clave_array_rank(image) == 2 ? 1 : (size_t)shape[2],
                         clave_type_size(clave_array_type(image)), .type = clave_array_type(image)};
    /* Mapping changes the handle, and other threads may be using the caller's. */
    if (!saving->converted)
        TRY(clave_array_share(image, &saving->converted));
    const void *elements;
    TRY(clave_array_map(saving->converted, &elements));
    picture->pixels = (uint8_t *)elements;
    return CLAVE_OK;
}

static clave_status encode(const Codec *codec, int32_t quality, clave_array *image, Saving *saving)
{
    if (quality < 0 || quality > BEST_QUALITY)
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "the quality is from 1 to %d, or 0 for the default, not %d", BEST_QUALITY,
                    quality);
    TRY(codec_check(codec));
    TRY(fetch_picture(codec, image, saving));
    Metadata metadata = metadata_for(image, &saving->picture);
    uint8_t *made = NULL;
    if (codec->takes_profiles && !metadata.profile_size) {
        TRY(profile_of_chunks(&metadata, &made, &metadata.profile_size));
        metadata.profile = made;
    }
    clave_status status = codec->encode(&saving->picture, &metadata, quality, &saving->file);
    free(made);
    return status;
}

clave_status image_write(Draft *draft, const Codec *codec, int32_t quality, clave_array *image,
                         bool *looks_overexposed)
{
    Saving saving = {0};
    clave_status status = encode(codec, quality, image, &saving);
    if (status == CLAVE_ERROR_ARGUMENT)
        error_format("cannot write '%s': %s", draft_name(draft), clave_last_error());
    if (status == CLAVE_OK) {
        *looks_overexposed = is_overexposed(&saving.picture);
        status = draft_write(draft, saving.file.bytes, saving.file.size);
    }
    clave_array_release(saving.converted);
    free(saving.file.bytes);
    return status;
}

clave_status image_encode(const Codec *codec, int32_t quality, clave_array *image, void **bytes,
                          size_t *size)
{
    Saving saving = {0};
    clave_status status = encode(codec, quality, image, &saving);
    clave_array_release(saving.converted);
    if (status != CLAVE_OK) {
        free(saving.file.bytes);
        return status;
    }
    /* The encoders take room for the worst, and the caller may keep this for long. */
    void *trimmed = realloc(saving.file.bytes, saving.file.size);
    *bytes = trimmed ? trimmed : saving.file.bytes;
    *size = saving.file.size;
    return CLAVE_OK;
}
