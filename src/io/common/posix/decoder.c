#include "io/common/decoder.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

static iconv_t converter_of(const Decoder *decoder)
{
    return (iconv_t)decoder->handle; /* NOLINT(performance-no-int-to-ptr) */
}

bool decoder_open(const char *name, Decoder *decoder)
{
    *decoder = (Decoder){(intptr_t)iconv_open("UTF-8", name)};
    return decoder->handle != -1;
}

void decoder_close(const Decoder *decoder)
{
    iconv_close(converter_of(decoder));
}

/* The bytes of one code unit, which is as many as the character 0 takes. */
static size_t unit_size(const Decoder *decoder)
{
    char zeros[4] = {0}, decoded, *at = zeros, *out = &decoded;
    iconv(converter_of(decoder), &at, &(size_t){sizeof zeros}, &out, &(size_t){1});
    return at > zeros ? (size_t)(at - zeros) : 1;
}

char *decoder_run(Decoder *decoder, const char *begin, const char *end, char *out)
{
    static const unsigned char replacement[] = {0xEF, 0xBF, 0xBD}; /* U+FFFD */
    char *at = (char *)begin;
    size_t left = (size_t)(end - begin), room = DECODED_GROWTH * left;
    while (iconv(converter_of(decoder), &at, &left, &out, &room) == (size_t)-1 && left) {
        if (errno == E2BIG || room < sizeof replacement)
            return NULL;
        size_t skipped = unit_size(decoder);
        skipped = skipped < left ? skipped : left;
        memcpy(out, replacement, sizeof replacement);
        out += sizeof replacement;
        room -= sizeof replacement;
        at += skipped;
        left -= skipped;
        decoder->damaged_count++;
    }
    /* An encoding that combines accents holds its last letter back until now. */
    iconv(converter_of(decoder), NULL, NULL, &out, &room);
    return out;
}
