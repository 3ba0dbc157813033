/* WebP, through libwebp and its library for the container, which are loaded at run time. */
#include "core/error.h"
#include "core/libraries.h"
#include "io/image/codec.h"

#include <stdlib.h>
#include <string.h>

/* The libraries take any caller with the same high byte. */
enum { DECODER_VERSION = 0x200, MUX_VERSION = 0x100 };
enum { MUX_OK = 1, DEFAULT_QUALITY = 90, LOSSLESS_QUALITY = 100 };

typedef struct Features {
    int width, height, has_alpha, has_animation, format;
    uint32_t unused[5];
} Features;

typedef struct Data {
    const uint8_t *bytes;
    size_t size;
} Data;

#define DECODING (const uint8_t *, size_t, uint8_t *pixels, size_t, int pitch)
#define ENCODING const uint8_t *, int width, int height, int pitch

/* Each without its "WebP". The container's library brings the other with it. */
#define WEBP_FUNCTIONS(F)                                                                          \
    F(int, GetFeaturesInternal, (const uint8_t *, size_t, Features *, int version))                \
    F(uint8_t *, DecodeRGBInto, DECODING)                                                          \
    F(uint8_t *, DecodeRGBAInto, DECODING)                                                         \
    F(size_t, EncodeRGB, (ENCODING, float quality, const uint8_t **))                              \
    F(size_t, EncodeRGBA, (ENCODING, float quality, const uint8_t **))                             \
    F(size_t, EncodeLosslessRGB, (ENCODING, const uint8_t **))                                     \
    F(size_t, EncodeLosslessRGBA, (ENCODING, const uint8_t **))                                    \
    F(void, Free, (const void *))                                                                  \
    F(void *, MuxCreateInternal, (const Data *, int copies, int version))                          \
    F(int, MuxGetChunk, (void *, const char *, Data *))                                            \
    F(int, MuxSetChunk, (void *, const char *, const Data *, int copies))                          \
    F(int, MuxAssemble, (void *, Data *))                                                          \
    F(void, MuxDelete, (void *))

static struct {
    WEBP_FUNCTIONS(SYSTEM_DECLARE_POINTER)
} webp;

bool load_webp(void)
{
#define IMPORT(Result, name, parameters) {"WebP" #name, &webp.name},
    static const Import imports[] = {WEBP_FUNCTIONS(IMPORT){0}};
    return library_import(LIBRARY_WEBP, imports);
}

static clave_status read_metadata(Data file, Metadata *metadata)
{
    void *mux = webp.MuxCreateInternal(&file, false, MUX_VERSION);
    Data chunk;
    if (mux && webp.MuxGetChunk(mux, "EXIF", &chunk) == MUX_OK)
        metadata_take_exif(metadata, chunk.bytes, chunk.size);
    clave_status status = mux && webp.MuxGetChunk(mux, "ICCP", &chunk) == MUX_OK
                              ? metadata_take_profile(metadata, chunk.bytes, chunk.size)
                              : CLAVE_OK;
    webp.MuxDelete(mux);
    return status;
}

clave_status decode_webp(const uint8_t *bytes, size_t size, Metadata *metadata, Picture *picture)
{
    Features features;
    if (webp.GetFeaturesInternal(bytes, size, &features, DECODER_VERSION) != 0)
        return FAIL(CLAVE_ERROR_FILE, "is a damaged WebP: its header is wrong or cut short");
    if (features.has_animation)
        return FAIL(CLAVE_ERROR_FILE,
                    "is an animated WebP; save one of its frames as a still picture");
    TRY(picture_check_size((size_t)features.width, (size_t)features.height));
    *picture =
        (Picture){(size_t)features.width, (size_t)features.height, features.has_alpha ? 4 : 3, 1};
    TRY(picture_allocate(picture));
    size_t pitch = picture_row_bytes(picture);
    if (!(features.has_alpha ? webp.DecodeRGBAInto : webp.DecodeRGBInto)(
            bytes, size, picture->pixels, pitch * picture->height, (int)pitch))
        return FAIL(CLAVE_ERROR_FILE, "is a damaged WebP: its pixels are wrong or cut short");
    return read_metadata((Data){bytes, size}, metadata);
}

static Data compress(const Picture *picture, int quality)
{
    Data made = {0};
    int width = (int)picture->width, height = (int)picture->height,
        pitch = (int)picture_row_bytes(picture);
    bool has_alpha = picture->channels == 4;
    if (quality == LOSSLESS_QUALITY)
        made.size = (has_alpha ? webp.EncodeLosslessRGBA : webp.EncodeLosslessRGB)(
            picture->pixels, width, height, pitch, &made.bytes);
    else
        made.size = (has_alpha ? webp.EncodeRGBA : webp.EncodeRGB)(
            picture->pixels, width, height, pitch, (float)(quality ? quality : DEFAULT_QUALITY),
            &made.bytes);
    return made;
}

static Data with_profile(Data plain, Data profile)
{
    Data whole = {0};
    void *mux = webp.MuxCreateInternal(&plain, false, MUX_VERSION);
    if (mux && webp.MuxSetChunk(mux, "ICCP", &profile, false) == MUX_OK)
        webp.MuxAssemble(mux, &whole);
    webp.MuxDelete(mux);
    webp.Free(plain.bytes);
    return whole;
}

clave_status encode_webp(const Picture *picture, const Metadata *metadata, int quality,
                         Encoded *encoded)
{
    Data file = compress(picture, quality);
    if (file.size && metadata->profile_size)
        file = with_profile(file, (Data){metadata->profile, metadata->profile_size});
    encoded->bytes = file.size ? malloc(file.size) : NULL;
    if (encoded->bytes)
        memcpy(encoded->bytes, file.bytes, encoded->size = file.size);
    webp.Free(file.bytes);
    if (!file.size)
        return FAIL(CLAVE_ERROR_ARGUMENT, "libwebp cannot encode this picture; save it as PNG");
    return encoded->bytes ? CLAVE_OK : FAIL_NO_MEMORY();
}
