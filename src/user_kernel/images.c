#include "user_kernel/images.h"

#include "runtime/run.h"

/* One row for each pixel. */
static Shape shape_of_pixels(const Attachment *attachment, Pixel pixel)
{
    return (Shape){2, {shape_size(&attachment->items), pixel.channels}};
}

static Array as_pixels(const Attachment *attachment, const Array *dense, clave_type type)
{
    Shape shape = shape_of_pixels(attachment, attachment->formats.given);
    Array pixels = {layout_dense(type, &shape), dense->storage};
    pixels.layout.offset = dense->layout.offset;
    pixels.layout.alignment = dense->layout.alignment;
    return pixels;
}

static clave_status allocate_held(Executor *executor, const Attachment *attachment, clave_type type,
                                  Array *held)
{
    Shape shape = shape_of_pixels(attachment, attachment->formats.held);
    return array_allocate(executor, type, &shape, held);
}

static clave_status convert(clave_context *context, const char *formula, const Array *source,
                            const Array *destination)
{
    const Layout *output = &destination->layout;
    Input input = {"a", INPUT_ARRAY, .layout = &source->layout};
    return run_to_outputs(context, &(Request){formula, &input, 1, .result_count = 1, &output});
}

clave_status images_fill(clave_context *context, const Attachment *attachment, const Array *dense)
{
    Executor *executor = &context->device.executor;
    if (!pixels_need_converting(&attachment->formats))
        return image_fill(executor, &attachment->image, dense->storage->buffer,
                          array_offset_bytes(dense));
    PixelConversion conversion = pixels_conversion_in(&attachment->formats);
    Array given = as_pixels(attachment, dense, conversion.from), held = {0};
    TRY(allocate_held(executor, attachment, conversion.to, &held));
    clave_status status = convert(context, conversion.formula, &given, &held);
    if (status == CLAVE_OK)
        status = image_fill(executor, &attachment->image, held.storage->buffer, 0);
    array_release(&held);
    return status;
}

clave_status images_empty(clave_context *context, const Attachment *attachment, const Array *dense)
{
    Executor *executor = &context->device.executor;
    if (!pixels_need_converting(&attachment->formats))
        return image_empty(executor, &attachment->image, dense->storage->buffer,
                           array_offset_bytes(dense));
    PixelConversion conversion = pixels_conversion_out(&attachment->formats);
    Array given = as_pixels(attachment, dense, conversion.to), held = {0};
    TRY(allocate_held(executor, attachment, conversion.from, &held));
    clave_status status = image_empty(executor, &attachment->image, held.storage->buffer, 0);
    if (status == CLAVE_OK)
        status = convert(context, conversion.formula, &held, &given);
    array_release(&held);
    return status;
}
