/* An image that a kernel writes has four channels, and integers of 32 bits. The picture that is
 * meant follows from those that the kernel was given. */
#include "../print/messages.h"
#include "launch.h"

#include <string.h>

enum { CHANNELS = 4 };

/* What the given pictures have, or zeros if there are none. */
typedef struct Model {
    int64_t max_channels;
    bool has_alpha;
    size_t level_bytes; /* of the first that has 8 or 16 bits */
} Model;

static Model model_of(const UserLaunch *launch)
{
    Model model = {0};
    for (size_t i = 0; i < launch->parameter_count; i++) {
        const LaunchParameter *parameter = &launch->parameters[i];
        const ValueShape *shape = &parameter->layout.shape;
        if (!parameter->given_as || parameter->info->is_write_only ||
            (!parameter->layout.is_picture && parameter->info->image_axes != 2))
            continue;
        int64_t channels = shape->rank == 3 ? shape->lengths[2] : 1;
        size_t bytes = clave_type_size(parameter->layout.storage);
        model.max_channels = channels > model.max_channels ? channels : model.max_channels;
        model.has_alpha |= channels % 2 == 0;
        if (!model.level_bytes && bytes <= 2 && parameter->layout.storage != CLAVE_F16)
            model.level_bytes = bytes;
    }
    return model;
}

static double level_at(const OutputElements *picture, int64_t index)
{
    const void *elements = picture->elements;
    switch (picture->type) {
    case CLAVE_U8:
        return ((const uint8_t *)elements)[index];
    case CLAVE_U16:
        return ((const uint16_t *)elements)[index];
    case CLAVE_U32:
        return ((const uint32_t *)elements)[index];
    case CLAVE_I32:
        return ((const int32_t *)elements)[index];
    default:
        return ((const float *)elements)[index];
    }
}

/* Levels are clamped, as a kernel's image of 8 or 16 bits would have them. */
static clave_status narrow(OutputElements *picture, size_t level_bytes)
{
    int64_t count = shape_size(&picture->shape);
    double highest = 0;
    for (int64_t i = 0; i < count && !level_bytes; i++)
        highest = level_at(picture, i) > highest ? level_at(picture, i) : highest;
    if (highest > UINT16_MAX)
        return FAIL(CLAVE_ERROR_ARGUMENT,
                    "its values reach %.0f, which no picture can hold; save it as .npy", highest);
    bool is_wide = level_bytes == 2 || highest > UINT8_MAX;
    double white = is_wide ? UINT16_MAX : UINT8_MAX;
    for (int64_t i = 0; i < count; i++) {
        double level = level_at(picture, i);
        uint16_t clamped = (uint16_t)(level < 0 ? 0 : level > white ? white : level);
        if (is_wide)
            memcpy(picture->elements + 2 * i, &clamped, sizeof clamped);
        else
            picture->elements[i] = (char)clamped;
    }
    picture->type = is_wide ? CLAVE_U16 : CLAVE_U8;
    return CLAVE_OK;
}

/* A filter's arithmetic on all four channels leaves an alpha of 0 as readily as one of 1, and a
 * kernel for grey images sets only the first. Whatever else it wrote there was meant. */
static int64_t channels_meant(const OutputElements *picture, const Model *model)
{
    double white = picture->type == CLAVE_U8    ? UINT8_MAX
                   : picture->type == CLAVE_U16 ? UINT16_MAX
                                                : 1;
    bool is_clear = true, is_opaque = model->max_channels > 0;
    bool is_grey = model->max_channels == 1, is_red = is_grey;
    for (int64_t i = 0; i < shape_size(&picture->shape) && (is_clear || is_opaque); i += CHANNELS) {
        double red = level_at(picture, i), green = level_at(picture, i + 1);
        double blue = level_at(picture, i + 2), alpha = level_at(picture, i + 3) / white;
        is_clear &= alpha < 0.005;
        is_opaque &= alpha > 0.999;
        is_grey &= green == red && blue == red;
        is_red &= green == 0 && blue == 0;
    }
    return !is_clear && !is_opaque ? CHANNELS : is_grey || is_red ? 1 : 3;
}

static void keep_channels(OutputElements *picture, int64_t count)
{
    size_t size = clave_type_size(picture->type), kept = (size_t)count * size;
    size_t pixels = (size_t)shape_size(&picture->shape) / CHANNELS;
    for (size_t i = 0; i < pixels && count < CHANNELS; i++)
        memmove(picture->elements + i * kept, picture->elements + i * CHANNELS * size, kept);
    picture->shape.lengths[2] = count;
}

clave_status launch_finish_picture(const UserLaunch *launch, const LaunchParameter *parameter,
                                   OutputElements *picture)
{
    Model model = model_of(launch);
    if (parameter->info->kind == CLAVE_PARAMETER_IMAGE &&
        (picture->type == CLAVE_U32 || picture->type == CLAVE_I32))
        TRY(narrow(picture, model.level_bytes));
    bool has_levels =
        picture->type == CLAVE_U8 || picture->type == CLAVE_U16 || picture->type == CLAVE_F32;
    if (has_levels && !parameter->given_as && !model.has_alpha && picture->shape.rank == 3 &&
        picture->shape.lengths[2] == CHANNELS)
        keep_channels(picture, channels_meant(picture, &model));
    return CLAVE_OK;
}
