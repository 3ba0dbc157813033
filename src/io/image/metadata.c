#include "io/image/metadata.h"

#include "core/error.h"
#include "io/image/exif.h"

#include <clave/image.h>
#include <clave/unstable/annotation.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_TRANSPOSED = 5, PROFILE_SPACE_AT = 16 };

const ChunkKind color_chunk_kinds[COLOR_CHUNKS] = {
    [CHUNK_SRGB] = {"sRGB", 1},
    [CHUNK_GAMA] = {"gAMA", 4},
    [CHUNK_CHRM] = {"cHRM", 32},
    [CHUNK_CICP] = {"cICP", 4},
};

void metadata_take_exif(Metadata *metadata, const uint8_t *bytes, size_t size)
{
    metadata->orientation = exif_orientation(bytes, size);
    Resolution given = exif_resolution(bytes, size);
    if (given.x > 0 && (metadata->resolution.x == 0 || metadata->resolution.is_ratio))
        metadata->resolution = given;
}

clave_status metadata_take_profile(Metadata *metadata, const uint8_t *bytes, size_t size)
{
    if (size == 0 || size > LARGEST_PROFILE)
        return CLAVE_OK;
    metadata->profile = malloc(size);
    if (!metadata->profile)
        return FAIL_NO_MEMORY();
    memcpy(metadata->profile, bytes, metadata->profile_size = size);
    return CLAVE_OK;
}

/* The annotation is the struct, and then the profile. */
clave_status metadata_attach(Metadata metadata, clave_array *image)
{
    Resolution stored = metadata.resolution;
    if (metadata.orientation >= FIRST_TRANSPOSED)
        metadata.resolution = (Resolution){stored.y, stored.x, stored.is_ratio};
    metadata.is_grey = clave_array_shape(image)[2] < 3;
    size_t size = sizeof metadata + metadata.profile_size;
    Metadata *whole = malloc(size);
    if (!whole)
        return FAIL_NO_MEMORY();
    *whole = metadata;
    if (metadata.profile_size)
        memcpy(whole + 1, metadata.profile, metadata.profile_size);
    clave_status status = clave_array_annotate(image, whole, size);
    free(whole);
    return status;
}

static bool is_profile_for(const Metadata *metadata, const char space[4])
{
    return metadata->profile_size >= PROFILE_SPACE_AT + 4 &&
           memcmp(metadata->profile + PROFILE_SPACE_AT, space, 4) == 0;
}

/* Neither format lets a profile be for other channels than the picture's. A gamma still holds for a
 * grey that is made of colours, but says nothing of colours that are made of a grey. */
Metadata metadata_for(const clave_array *image, const Picture *picture)
{
    size_t size;
    const Metadata *kept = clave_array_annotation(image, &size);
    bool is_grey = picture->channels < 3;
    if (!kept || (kept->is_grey && !is_grey))
        return (Metadata){.resolution = kept ? kept->resolution : (Resolution){0}};
    Metadata metadata = *kept;
    metadata.profile = (uint8_t *)(kept + 1);
    if (is_grey != kept->is_grey || is_profile_for(&metadata, is_grey ? "RGB " : "GRAY") ||
        is_profile_for(&metadata, "CMYK"))
        metadata.profile_size = 0;
    metadata.is_grey = is_grey;
    metadata.has_chunk[CHUNK_SRGB] &= metadata.profile_size == 0;
    return metadata;
}

clave_status clave_image_copy_metadata(const clave_array *from, clave_array *to)
{
    REQUIRE(to);
    size_t size = 0;
    const void *bytes = from ? clave_array_annotation(from, &size) : NULL;
    return clave_array_annotate(to, bytes, size);
}
