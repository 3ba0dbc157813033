/* What a file says of its picture's colours and size. It stays with the array as its annotation. */
#ifndef CLAVE_IO_IMAGE_METADATA_H
#define CLAVE_IO_IMAGE_METADATA_H

#include "io/image/picture.h"

#define INCHES_PER_METRE (1 / 0.0254)

/* All zeros if it is unknown. */
typedef struct Resolution {
    double x, y;   /* pixels per metre */
    bool is_ratio; /* they have no unit, and give only a pixel's proportions */
} Resolution;

/* PNG's own ways to describe colours, which are kept as they are written. */
typedef enum ColorChunk { CHUNK_SRGB, CHUNK_GAMA, CHUNK_CHRM, CHUNK_CICP, COLOR_CHUNKS } ColorChunk;

typedef struct ChunkKind {
    char name[5];
    size_t length;
} ChunkKind;

extern const ChunkKind color_chunk_kinds[COLOR_CHUNKS];

enum { LONGEST_COLOR_CHUNK = 32, LARGEST_PROFILE = 255 * 65519 /* all that a JPEG can hold */ };

typedef struct Metadata {
    int orientation; /* as EXIF has it, from 1 to 8 */
    bool is_grey;
    Resolution resolution;
    bool has_chunk[COLOR_CHUNKS];
    uint8_t chunks[COLOR_CHUNKS][LONGEST_COLOR_CHUNK];
    size_t profile_size;
    uint8_t *profile; /* ICC. A decoder's is from malloc. */
} Metadata;

static inline uint32_t big_endian_at(const uint8_t *bytes)
{
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

/* Takes the orientation, and the resolution unless the file itself has given one with a unit. */
void metadata_take_exif(Metadata *metadata, const uint8_t *bytes, size_t size);

/* Copies it, unless it is too large. */
clave_status metadata_take_profile(Metadata *metadata, const uint8_t *bytes, size_t size);

/* For an image that has been turned upright. */
clave_status metadata_attach(Metadata metadata, clave_array *image);

/* Whatever of the image's holds for a picture that is made of it. It borrows the profile. */
Metadata metadata_for(const clave_array *image, const Picture *picture);

/* The ICC profile that says what the chunks do, from malloc; or none, if that is sRGB or nonsense.
 */
clave_status profile_of_chunks(const Metadata *metadata, uint8_t **profile, size_t *size);

#endif
