#include "io/image/image.h"

#include "core/error.h"
#include "core/file/watch.h"
#include "core/system.h"

#include <clave/image.h>
#include <stdio.h>
#include <stdlib.h>

static clave_status decode_upright(const char *name, const uint8_t *bytes, size_t size,
                                   Metadata *metadata, Picture *picture)
{
    const Codec *codec = codec_of_contents(bytes, size);
    if (!codec)
        return refuse_image(name, bytes, size);
    if (codec_check(codec) != CLAVE_OK)
        return FAIL(CLAVE_ERROR_FILE, "cannot read '%s': %s", name, clave_last_error());
    clave_status status = codec->decode(bytes, size, metadata, picture);
    if (status == CLAVE_ERROR_FILE)
        return FAIL(status, "'%s' %s", name, clave_last_error());
    if (status != CLAVE_OK)
        return FAIL(status, "cannot read '%s': %s", name, clave_last_error());
    return picture_turn_upright(picture, metadata->orientation);
}

/* Replaces the image by one with straight alpha, in which 0 is black. */
static clave_status make_plain(const Picture *picture, clave_array **image)
{
    char formula[CLAVE_CONVERSION_CAPACITY];
    snprintf(formula, sizeof formula, "o = a[..., -1:]; %s(where(arange(%zu) < %zu, %s, a))",
             clave_type_name(picture->type), picture->channels,
             picture->channels - (picture->channels % 2 == 0),
             picture->is_negative ? "1 - a" : "where(o > 0, a / o, 0)");
    clave_array *stored = *image;
    clave_status status =
        clave_eval(clave_array_context(stored), formula, 1, (const char *[]){"a"}, &stored, image);
    clave_array_release(stored);
    return status;
}

/* Takes over the pixels. */
static clave_status make_array(clave_context *context, const Picture *picture,
                               const Metadata *metadata, clave_array **out)
{
    int64_t shape[] = {(int64_t)picture->height, (int64_t)picture->width,
                       (int64_t)picture->channels};
    clave_type type = picture->type != CLAVE_BOOL  ? picture->type
                      : picture->sample_bytes == 2 ? CLAVE_UNORM16
                                                   : CLAVE_UNORM8;
    TRY(clave_array_move_in(context, type, COUNT_OF(shape), shape, picture->pixels,
                            system_free_pages, out));
    if (picture->is_premultiplied || picture->is_negative)
        TRY(make_plain(picture, out));
    clave_status status = metadata_attach(*metadata, *out);
    if (status != CLAVE_OK) {
        clave_array_release(*out);
        *out = NULL;
    }
    return status;
}

clave_status image_decode(clave_context *context, const char *name, const void *bytes, size_t size,
                          clave_array **out)
{
    Picture picture = {0};
    Metadata metadata = {.orientation = 1};
    clave_status status = decode_upright(name, bytes, size, &metadata, &picture);
    if (status == CLAVE_OK)
        status = make_array(context, &picture, &metadata, out);
    else
        system_free_pages(picture.pixels);
    free(metadata.profile);
    return status;
}

clave_status clave_image_decode(clave_context *context, const void *bytes, size_t size,
                                clave_array **out)
{
    REQUIRE(out);
    *out = NULL;
    REQUIRE(context);
    REQUIRE(bytes);
    return image_decode(context, "the data", bytes, size, out);
}

clave_status clave_image_read(clave_context *context, const char *path, clave_array **out)
{
    REQUIRE(out);
    *out = NULL;
    REQUIRE(context);
    REQUIRE(path);
    FileContents contents;
    TRY(file_load(path, &contents));
    clave_status status =
        image_decode(context, file_input_name(path), contents.bytes, contents.size, out);
    if (watch_check(contents.bytes) != CLAVE_OK) {
        clave_array_release(*out);
        *out = NULL;
        status = CLAVE_ERROR_FILE;
    }
    file_unload(&contents);
    return status;
}
