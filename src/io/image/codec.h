/* The formats of image files. */
#ifndef CLAVE_IO_IMAGE_CODEC_H
#define CLAVE_IO_IMAGE_CODEC_H

#include "io/image/metadata.h"

#include <clave/unstable/core.h>

#define PNG_SIGNATURE "\x89PNG\r\n\x1A\n"

/* The bytes are from malloc. */
typedef struct Encoded {
    uint8_t *bytes;
    size_t size;
} Encoded;

/* These two leave memory in what they fill in, for the caller to free, even on failure. A
 * decoder's CLAVE_ERROR_FILE continues a sentence that begins with the file's name. */
typedef clave_status Decoder(const uint8_t *bytes, size_t size, Metadata *metadata,
                             Picture *picture);
typedef clave_status Encoder(const Picture *picture, const Metadata *metadata, int quality,
                             Encoded *encoded);

Decoder decode_png, decode_jpeg, decode_webp, decode_tiff, decode_bmp;
Encoder encode_png, encode_jpeg, encode_webp, encode_tiff, encode_bmp;

/* Whether the library is there. */
bool load_png(void), load_jpeg(void), load_webp(void), load_tiff(void), load_bmp(void);

typedef struct Codec {
    const char *name, *remedy;   /* for want of its library */
    clave_conversion conversion; /* to pixels that it can hold; just "a" if they are already */
    Decoder *decode;             /* both NULL in a build without the library */
    Encoder *encode;
    bool (*load)(void);  /* NULL if its library is linked in */
    bool takes_profiles; /* and none of PNG's chunks */
} Codec;

extern const Codec codec_for_png, codec_for_jpeg, codec_for_webp, codec_for_tiff, codec_for_bmp;

/* Fails, saying what to do, if the library is missing. */
clave_status codec_check(const Codec *codec);

/* NULL if the bytes are of none of those. */
const Codec *codec_of_contents(const uint8_t *bytes, size_t size);

/* Such as "a GIF image", if the bytes are of a format that is known but not read; otherwise NULL.
 */
const char *foreign_image_name(const uint8_t *bytes, size_t size);

/* Says why bytes that have no codec are no image. `name` is the file's. */
clave_status refuse_image(const char *name, const uint8_t *bytes, size_t size);

#endif
