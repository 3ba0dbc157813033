/* What one pass of a batch computes. */
#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "draw/batch/batch.h"
#include "draw/brush.h"
#include "draw/paint.h"

enum { IMAGE, RECORDS, GLYPHS, INK, CLIP, PAINT, FIRST_NUMBER, SECOND_NUMBER };
enum { MAX_GROUPS = 64 };

/* As Ramp has it. */
static Node *ramp_pixels(Builder *builder, Node *ramp, bool is_radial, const Image *image)
{
    const Value *parts =
        builder_decompose(
            builder,
            "stops = reshape(a[10:], [-1, 5])\n"
            "a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], stops[:, 1:], stops[:, 0]",
            (Binding[]){{"a", ramp}, {0}})
            .items;
    Node *numbers[10];
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        numbers[i] = is_radial && i == 3 ? NULL : parts[i].node;
    Value gradient = gradient_value(builder, numbers, parts[10].node, parts[11].node);
    return gradient_pixels(builder, &gradient, numbers + 4, image->height, image->width);
}

/* The two numbers are the mode and the filter. */
static Node *paint_sprites(Builder *builder, const Value *given, const Image *image, Node *clip)
{
    Image sheet = unit_image_argument(builder, &given[PAINT]);
    Turning turning = {value_integer(builder, &given[FIRST_NUMBER], "the mode"),
                       value_integer(builder, &given[SECOND_NUMBER], "the filter")};
    Node *drawn = blend_turned(builder, image->pixels, &sheet, given[RECORDS].node, turning);
    if (!clip)
        return drawn;
    return DECOMPOSE(builder, "where(m > 0, where(m < 1, img + (drawn - img) * m, drawn), img)",
                     {"m", clip}, {"img", image->pixels}, {"drawn", drawn});
}

/* For a picture, the two numbers are where in it the image starts. */
static Value build_draw(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Image image = unit_image_argument(builder, &given[IMAGE]);
    Ink ink = (Ink)value_integer(builder, &given[INK], "the ink");
    Node *clip = NULL, *picture = NULL;
    if (!node_is_number(given[CLIP].node)) {
        Shape shape = {IMAGE_RANK, {image.height, image.width, 1}};
        clip = builder_paint_records(
            builder, builder_fill(builder, builder_size(builder, 0), CLAVE_F32, &shape),
            given[CLIP].node, NULL);
    }
    if (ink == INK_SPRITES)
        return image_result(builder, &image, paint_sprites(builder, given, &image, clip));
    if (ink == INK_PICTURE)
        picture = brush_tile(builder, unit_image_argument(builder, &given[PAINT]).pixels,
                             given[FIRST_NUMBER].node, given[SECOND_NUMBER].node, &image);
    else if (ink != INK_COLOR)
        picture = ramp_pixels(builder, given[PAINT].node, ink == INK_RADIAL, &image);
    Node *drawn = builder_paint_records(
        builder, picture || clip ? brush_sheet(builder, &image) : image.pixels, given[RECORDS].node,
        node_is_number(given[GLYPHS].node) ? NULL : given[GLYPHS].node);
    return image_result(builder, &image,
                        picture || clip ? brush_lay(builder, &image, drawn, picture, clip) : drawn);
}

Catalogue batch_catalogue(Catalogue language)
{
    static const Function draw = {"draw", "image, records, glyphs, ink, clip, paint, first, second",
                                  .build = build_draw};
    static const FunctionGroup own = {"Batches", &draw, 1}, *groups[MAX_GROUPS];
    static Mutex lock = MUTEX_INITIALIZER;
    mutex_lock(&lock);
    for (size_t i = 0; !groups[0] && i + 2 < MAX_GROUPS && language[i]; i++)
        groups[i + 1] = language[i];
    if (!groups[0])
        groups[0] = &own;
    mutex_unlock(&lock);
    return groups;
}
