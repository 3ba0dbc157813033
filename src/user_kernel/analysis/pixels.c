#include "user_kernel/analysis/pixels.h"

#include "core/error.h"

#include <stdio.h>

/* ---- Choosing -------------------------------------------------------------------------------- */

/* For each kind of call, the type of image that holds every value of an array's type; none where
 * that is 0. As wherever pixels leave an array, u8 and u16 run from black to white. */
static const struct {
    unsigned kind;
    const char *suffix;
    clave_type widest, holders[TYPE_COUNT];
} calls[] = {
    {PIXELS_FLOAT,
     "f",
     CLAVE_F32,
     {[CLAVE_BOOL] = CLAVE_F32,
      [CLAVE_I8] = CLAVE_F32,
      [CLAVE_I16] = CLAVE_F32,
      [CLAVE_U8] = CLAVE_UNORM8,
      [CLAVE_U16] = CLAVE_UNORM16,
      [CLAVE_F16] = CLAVE_F16,
      [CLAVE_F32] = CLAVE_F32,
      [CLAVE_UNORM8] = CLAVE_UNORM8,
      [CLAVE_UNORM16] = CLAVE_UNORM16}},
    {PIXELS_UNSIGNED,
     "ui",
     CLAVE_U32,
     {[CLAVE_BOOL] = CLAVE_U8,
      [CLAVE_U8] = CLAVE_U8,
      [CLAVE_U16] = CLAVE_U16,
      [CLAVE_U32] = CLAVE_U32,
      [CLAVE_UNORM8] = CLAVE_U8,
      [CLAVE_UNORM16] = CLAVE_U16}},
    {PIXELS_SIGNED,
     "i",
     CLAVE_I32,
     {[CLAVE_BOOL] = CLAVE_I8,
      [CLAVE_I8] = CLAVE_I8,
      [CLAVE_I16] = CLAVE_I16,
      [CLAVE_I32] = CLAVE_I32,
      [CLAVE_U8] = CLAVE_I16,
      [CLAVE_U16] = CLAVE_I32,
      [CLAVE_UNORM8] = CLAVE_I16,
      [CLAVE_UNORM16] = CLAVE_I32}},
};

static size_t call_index(const ParameterUse *use)
{
    size_t index = 0;
    while (index < COUNT_OF(calls) && calls[index].kind != use->pixels)
        index++;
    return index;
}

clave_type pixels_call_type(const ParameterUse *use)
{
    return call_index(use) < COUNT_OF(calls) ? calls[call_index(use)].widest : NO_TYPE;
}

static clave_status choose_type(const ParameterUse *use, clave_type given, bool is_written,
                                clave_type *held)
{
    size_t index = call_index(use);
    *held = index < COUNT_OF(calls) ? calls[index].holders[given] : given;
    if (index == COUNT_OF(calls))
        return !use->pixels || use->asks_format
                   ? CLAVE_OK
                   : FAIL(CLAVE_ERROR_ARGUMENT,
                          "the kernel uses it with more than one of the suffixes f, i and ui of "
                          "read_image and write_image, and no format suits them all");
    if (*held && !(is_written && *held == CLAVE_F32 && given != CLAVE_F32))
        return CLAVE_OK;
    const char *widest = clave_type_name(calls[index].widest);
    if (is_written)
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "the kernel calls write_image%s on it, so it takes an array of %s, u8, u16, "
                    "unorm8 or unorm16, not of %s",
                    calls[index].suffix, widest, clave_type_name(given));
    return FAIL(CLAVE_ERROR_ARGUMENT,
                "the kernel calls read_image%s on it, and such an image cannot hold %s; convert "
                "the array to %s%s",
                calls[index].suffix, clave_type_name(given), widest,
                type_is_float(given) && index ? ", or to unorm8 if it runs from 0 to 1" : "");
}

static bool is_unorm(clave_type type)
{
    return type == CLAVE_UNORM8 || type == CLAVE_UNORM16;
}

clave_status pixels_match(const Parameter *parameter, const ParameterUse *use, const Layout *layout,
                          bool is_written, Shape *items, PixelFormats *formats)
{
    static const char *const shapes[] = {"width", "height, width", "depth, height, width"};
    const ImageKind *kind = parameter->image_kind;
    if (!kind)
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "arrays stand only for image1d_t, image2d_t, image3d_t and the two _array_t, "
                    "written without a typedef");
    const Shape *shape = &layout->shape;
    int64_t axes = (int64_t)kind->axes;
    int64_t channels = shape->rank == axes + 1 ? shape->lengths[axes] : shape->rank == axes;
    if (channels < 1 || channels > MOST_CHANNELS || shape_size(shape) == 0)
        return FAIL(
            CLAVE_ERROR_ARGUMENT,
            "it takes an array of shape (%s), or with a last axis of 1 to 4 channels, not %s",
            shapes[axes - 1], shape_text(shape).text);
    *items = *shape;
    items->rank = axes;
    items->lengths[axes] = 0;
    /* A grey picture would otherwise read as a red one. */
    bool is_picture = is_unorm(layout->type) && kind->type == CL_MEM_OBJECT_IMAGE2D;
    *formats = (PixelFormats){{layout->type, channels},
                              {.channels = is_picture || channels == 3 ? MOST_CHANNELS : channels},
                              is_picture};
    return choose_type(use, layout->type, is_written, &formats->held.type);
}

/* ---- Converting ------------------------------------------------------------------------------ */

static bool keeps_bits(const PixelFormats *formats)
{
    return type_info[formats->given.type].size == type_info[formats->held.type].size;
}

bool pixels_need_converting(const PixelFormats *formats)
{
    return !keeps_bits(formats) || formats->given.channels != formats->held.channels;
}

/* Values that only move do so as integers, which a NaN survives. */
static clave_type as_integer(clave_type type)
{
    return type == CLAVE_BOOL  ? CLAVE_U8
           : type == CLAVE_F32 ? CLAVE_U32
                               : type_info[type].stored_as;
}

/* In the terms of as_integer. */
static int opaque_level(const PixelFormats *formats)
{
    clave_type given = as_integer(formats->given.type), held = formats->held.type;
    if (held == CLAVE_F16 || held == CLAVE_F32)
        return !keeps_bits(formats) ? 1 : held == CLAVE_F16 ? 0x3C00 : 0x3F800000;
    return given == CLAVE_U16 ? UINT16_MAX : held == CLAVE_I8 ? INT8_MAX : UINT8_MAX;
}

PixelConversion pixels_conversion_in(const PixelFormats *formats)
{
    static const char *const arrangements[][3] = {
        {"r, o * 0, o * 0, o", "r, a[..., 1], o * 0, o", "r, a[..., 1], a[..., 2], o"},
        {"r, r, r, o", "r, r, r, a[..., 1]", "r, a[..., 1], a[..., 2], o"}};
    clave_type from = as_integer(formats->given.type);
    PixelConversion conversion = {from, keeps_bits(formats) ? from : formats->held.type, "a"};
    if (formats->given.channels != formats->held.channels)
        snprintf(conversion.formula, sizeof conversion.formula,
                 "r = a[..., 0]; o = r * 0 + %d; stack([%s], axis=-1)", opaque_level(formats),
                 arrangements[formats->is_picture][formats->given.channels - 1]);
    return conversion;
}

/* What is too large is clamped, as an image of the array's own type would have it. */
PixelConversion pixels_conversion_out(const PixelFormats *formats)
{
    static const char *const choices[][3] = {{"a[..., :1]", "a[..., :2]", "a[..., :3]"},
                                             {"a[..., :1]", "a[..., ::3]", "a[..., :3]"}};
    clave_type to = as_integer(formats->given.type);
    const char *chosen = formats->given.channels == formats->held.channels
                             ? "a"
                             : choices[formats->is_picture][formats->given.channels - 1];
    PixelConversion conversion = {keeps_bits(formats) ? to : formats->held.type, to};
    if (keeps_bits(formats))
        snprintf(conversion.formula, sizeof conversion.formula, "%s", chosen);
    else
        snprintf(conversion.formula, sizeof conversion.formula, "%s(clip(%s, 0, %d))",
                 clave_type_name(to), chosen, opaque_level(formats));
    return conversion;
}
