#include "io/image/codec.h"

#include "core/error.h"
#include "core/remedy.h"
#include "io/image/conversion.h"

#include <string.h>

const Codec codec_for_png = {
    "PNG",
    REMEDY("libpng-dev", "libpng16.dll"),
    conversion_for_png,
#ifdef CLAVE_HAS_PNG
    decode_png,
    encode_png,
#endif
#ifdef CLAVE_DELAYS_CODECS
    load_png,
#endif
};

const Codec codec_for_jpeg = {
    "JPEG",
    REMEDY("libjpeg-dev", "jpeg8.dll"),
    conversion_for_jpeg,
#ifdef CLAVE_HAS_JPEG
    decode_jpeg,
    encode_jpeg,
#endif
#ifdef CLAVE_DELAYS_CODECS
    load_jpeg,
#endif
};

const Codec codec_for_webp = {"WebP",
                              REMEDY("libwebpmux3", "libwebpmux.dll"),
                              conversion_for_webp,
                              decode_webp,
                              encode_webp,
                              load_webp,
                              true};
const Codec codec_for_tiff = {"TIFF",
                              REMEDY("libtiff6", "tiff.dll"),
                              conversion_for_tiff,
                              decode_tiff,
                              encode_tiff,
                              load_tiff,
                              true};
const Codec codec_for_bmp = {
    "BMP",   REMEDY("libsdl2-2.0-0", "SDL2.dll"), conversion_for_bmp, decode_bmp, encode_bmp,
    load_bmp};

clave_status codec_check(const Codec *codec)
{
    if (codec->load && !codec->load())
        return FAIL(CLAVE_ERROR_FILE, "%s needs a library: %s", codec->name, codec->remedy);
    if (codec->decode)
        return CLAVE_OK;
#ifdef _WIN32
    return FAIL(CLAVE_ERROR_FILE, "this Clave was built without %s, which the 64-bit zip has",
                codec->name);
#else
    return FAIL(CLAVE_ERROR_FILE, "this Clave was built without %s: %s and build again",
                codec->name, codec->remedy);
#endif
}

/* A '?' in the signature stands for any byte, and a '_' for a zero. */
static bool begins_with(const uint8_t *bytes, size_t size, const char *signature)
{
    for (size_t i = 0; signature[i]; i++) {
        uint8_t wanted = signature[i] == '_' ? 0 : (uint8_t)signature[i];
        if (i == size || (wanted != '?' && wanted != bytes[i]))
            return false;
    }
    return true;
}

const Codec *codec_of_contents(const uint8_t *bytes, size_t size)
{
    static const struct {
        const char *signature;
        const Codec *codec;
    } known[] = {
        {PNG_SIGNATURE, &codec_for_png},   {"\xFF\xD8\xFF", &codec_for_jpeg},
        {"RIFF????WEBP", &codec_for_webp}, {"II*_", &codec_for_tiff},
        {"MM_*", &codec_for_tiff},         {"II+_", &codec_for_tiff},
        {"MM_+", &codec_for_tiff},         {"BM?????????????___", &codec_for_bmp},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (begins_with(bytes, size, known[i].signature))
            return known[i].codec;
    return NULL;
}

const char *foreign_image_name(const uint8_t *bytes, size_t size)
{
    static const char *const formats[][2] = {
        {"GIF8?a", "a GIF image"},
        {"????ftypavi", "an AVIF image"},
        {"????ftyphe", "a HEIC image"},
        {"????ftypmif1", "a HEIC or AVIF image"},
        {"___\x0CjP  ", "a JPEG 2000 image"},
        {"___\x0CJXL ", "a JPEG XL image"},
        {"\xFF\x0A", "a JPEG XL image"},
        {"8BPS", "a Photoshop image"},
        {"v/1\x01", "an OpenEXR image"},
        {"qoif", "a QOI image"},
        {"__\x01_?_", "a Windows icon"},
        {"P5\n", "a PGM image"},
        {"P6\n", "a PPM image"},
        {"<svg", "an SVG drawing"},
        {"%PDF-", "a PDF document"},
    };
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (begins_with(bytes, size, formats[i][0]))
            return formats[i][1];
    return NULL;
}

clave_status refuse_image(const char *name, const uint8_t *bytes, size_t size)
{
    const char *foreign = foreign_image_name(bytes, size);
    if (foreign)
        return FAIL(CLAVE_ERROR_FILE, "'%s' is %s; convert it to PNG or JPEG, which Clave reads",
                    name, foreign);
    if (begins_with(bytes, size, "?PNG"))
        return FAIL(CLAVE_ERROR_FILE,
                    "'%s' is a damaged PNG: its signature is wrong, as after a transfer as text",
                    name);
    return FAIL(CLAVE_ERROR_FILE, "'%s' is not a PNG, JPEG, WebP, TIFF or BMP image: %s", name,
                size ? "it has the signature of none" : "it is empty");
}
