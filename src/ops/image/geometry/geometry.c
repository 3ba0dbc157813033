/* The functions that move an image's pixels: their arguments and their declarations. */
#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "compiler/partition/box.h"
#include "core/integer.h"
#include "ops/groups.h"
#include "ops/image/geometry/sampler.h"
#include "ops/image/separable/separable.h"

#include <math.h>

static Curve curve_argument(Builder *builder, const Value *given, Curve otherwise)
{
    static const char *const names[] = {"nearest", "bilinear", "bicubic", "lanczos", NULL};
    return value_is_given(given) ? (Curve)value_choice(builder, given, "the filter", names)
                                 : otherwise;
}

/* From the arguments `filter` and, after it, `edge`. */
static Sampling sampling_arguments(Builder *builder, const Value *given, Edge otherwise)
{
    static const char *const edges[] = {"clamp", "wrap", "zero", NULL};
    return (Sampling){curve_argument(builder, &given[0], CURVE_TRIANGLE),
                      value_is_given(&given[1])
                          ? (Edge)value_choice(builder, &given[1], "the edge", edges)
                          : otherwise};
}

static int64_t side_or(Builder *builder, const Value *given, const char *name, int64_t otherwise)
{
    return value_is_given(given) ? image_side_argument(builder, given, name) : otherwise;
}

/* ---- resize ---------------------------------------------------------------------------------- */

static int64_t in_proportion(Builder *builder, int64_t side, int64_t other, int64_t new_other)
{
    int64_t scaled = max_i64(1, (side * new_other + other / 2) / other);
    if (scaled > LONGEST_SIDE)
        BUILDER_FAIL(builder, "the other side would be past the limit of %d pixels", LONGEST_SIDE);
    return scaled;
}

static Value build_resize(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Image image = image_argument(builder, &given[0]);
    int64_t width = side_or(builder, &given[1], "the width", 0),
            height = side_or(builder, &given[2], "the height", 0);
    if (!width && !height)
        BUILDER_FAIL(builder, "give a width, a height or both");
    if (!width)
        width = in_proportion(builder, image.width, image.height, height);
    if (!height)
        height = in_proportion(builder, image.height, image.width, width);
    Curve curve = curve_argument(builder, &given[3], CURVE_CUBIC);
    return image_result(builder, &image,
                        resize_pixels(builder, image.pixels, width, height, curve));
}

static Value build_fit(const Call *call)
{
    static const char *const modes[] = {"contain", "cover", NULL};
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Image image = image_argument(builder, &given[0]);
    int64_t width = image_side_argument(builder, &given[1], "the width");
    int64_t height = side_or(builder, &given[2], "the height", width);
    bool covers = value_choice(builder, &given[3], "the mode", modes);
    bool goes_by_width = (width * image.height <= height * image.width) != covers;
    int64_t wide =
        goes_by_width ? width : in_proportion(builder, image.width, image.height, height);
    int64_t tall =
        goes_by_width ? in_proportion(builder, image.height, image.width, width) : height;
    Node *pixels = resize_pixels(builder, image.pixels, wide, tall,
                                 curve_argument(builder, &given[4], CURVE_CUBIC));
    if (covers) {
        Box middle = {{IMAGE_RANK, {height, width, image.channels}},
                      {(tall - height) / 2, (wide - width) / 2}};
        pixels = builder_part(builder, pixels, &(Box){pixels->shape}, &middle);
    }
    return image_result(builder, &image, pixels);
}

/* ---- crop ------------------------------------------------------------------------------------ */

static Value build_crop(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Image image = image_argument(builder, &given[0]);
    Node *x = value_single(builder, &given[1], "x", NULL),
         *y = value_single(builder, &given[2], "y", NULL);
    int64_t width = image_side_argument(builder, &given[3], "the width");
    int64_t height = image_side_argument(builder, &given[4], "the height");
    bool is_slice = true;
    for (size_t i = 0; i < 2; i++) {
        Node *start = i ? y : x;
        double room = (double)(i ? image.height - height : image.width - width);
        is_slice = is_slice && node_is_number(start) && !type_is_float(start->type) &&
                   !builder_holds(builder, start, &operation_less, 0) &&
                   builder_holds(builder, start, &operation_less_equal, room);
    }
    const char *text = is_slice ? "img[y : y + height, x : x + width]"
                                : "down = i64(floor(y + 0.5)) + arange(height); across = "
                                  "i64(floor(x + 0.5)) + arange(width)\n"
                                  "rows = clip(down, 0, img.shape[0] - 1); columns = clip(across, "
                                  "0, img.shape[1] - 1)\n"
                                  "part = img[rows][:, columns]\n"
                                  "where((rows == down)[:, None, None] and (columns == across)[:, "
                                  "None], part, zeros_like(part))";
    Node *pixels = DECOMPOSE(builder, text, {"img", image.stored}, {"x", x}, {"y", y},
                             {"width", builder_size(builder, width)},
                             {"height", builder_size(builder, height)});
    return image_result(builder, &image, builder_cast(builder, pixels, image.stored->type));
}

/* ---- sample ---------------------------------------------------------------------------------- */

static Value build_sample(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Image image = image_argument(builder, &given[0]);
    Node *places[2];
    for (size_t i = 0; i < 2; i++)
        places[i] = builder_cast(builder, value_node(builder, &given[1 + i]), CLAVE_F32);
    Shape shape = builder_broadcast_together(builder, places, 2);
    Sampling sampling = sampling_arguments(builder, &given[3], EDGE_CLAMP);
    int64_t count = shape_size(&shape), columns = shape.rank ? shape_row_length(&shape) : 1;
    if (!image.is_matrix)
        builder_add_axis(builder, &shape, image.channels);
    if (count == 0)
        return value_of(builder_fill(builder, builder_size(builder, 0), CLAVE_F32, &shape));
    for (size_t i = 0; i < 2; i++)
        places[i] = builder_reshape(builder, places[i], &(Shape){2, {count / columns, columns}});
    return value_of(builder_reshape(
        builder, sample_pixels(builder, image.pixels, places[0], places[1], sampling), &shape));
}

/* ---- rotate and warp ------------------------------------------------------------------------- */

/* `places` is a decomposition whose two results say where each pixel (x, y) of the result comes
 * from. */
static Value transform(Builder *builder, const Image *image, const char *places, Binding *bindings,
                       const Shape *shape, Sampling sampling)
{
    bindings[0] = (Binding){
        "x", builder_cast(builder, builder_coordinates(builder, shape, AXIS_X), CLAVE_F32)};
    bindings[1] = (Binding){
        "y", builder_cast(builder, builder_coordinates(builder, shape, AXIS_Y), CLAVE_F32)};
    const Value *from = builder_decompose(builder, places, bindings).items;
    return image_result(builder, image,
                        sample_pixels(builder, image->pixels,
                                      builder_broadcast(builder, from[0].node, shape),
                                      builder_broadcast(builder, from[1].node, shape), sampling));
}

/* The room that a turned image needs, which is Pillow's. */
static int64_t turned_side(int64_t side, int64_t other, double degrees)
{
    double angle = fmod(degrees, 180) * M_PI / 180;
    double reach = (fabs(cos(angle)) * (double)side + fabs(sin(angle)) * (double)other) / 2;
    if (fmod(degrees, 90) == 0)
        return llround(2 * reach);
    return (int64_t)(ceil((double)side / 2 + reach) - floor((double)side / 2 - reach));
}

static Value build_rotate(const Call *call)
{
    /* Quarter turns are exact. */
    static const char places[] =
        "turn = angle % 360; c = cos(radians(turn)); s = sin(radians(turn))\n"
        "c = f32(where(turn % 90 == 0, round(c), c)); s = f32(where(turn % 90 == 0, round(s), s))\n"
        "x = x - (to_width - 1) / 2; y = y - (to_height - 1) / 2\n"
        "c * x - s * y + (width - 1) / 2, s * x + c * y + (height - 1) / 2";
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Image image = image_argument(builder, &given[0]);
    Node *angle = value_single(builder, &given[1], "the angle", builder_size(builder, 0));
    Shape shape = {2, {image.height, image.width}};
    if (value_flag(builder, &given[4], "expand", false)) {
        double degrees = amount_argument(builder, &given[1], "with expand, the angle", -INFINITY);
        shape = (Shape){2,
                        {turned_side(image.height, image.width, degrees),
                         turned_side(image.width, image.height, degrees)}};
    }
    Binding bindings[] = {
        {0},
        {0},
        {"angle", node_is_number(angle)
                      ? angle
                      : read_often(builder, builder_cast(builder, angle, CLAVE_F32))},
        {"width", builder_size(builder, image.width)},
        {"height", builder_size(builder, image.height)},
        {"to_width", builder_size(builder, shape.lengths[AXIS_X])},
        {"to_height", builder_size(builder, shape.lengths[AXIS_Y])},
        {0}};
    return transform(builder, &image, places, bindings, &shape,
                     sampling_arguments(builder, &given[2], EDGE_ZERO));
}

static Value build_warp(const Call *call)
{
    static const char places[] =
        "x = x - m[0, 2]; y = y - m[1, 2]; area = m[0, 0] * m[1, 1] - m[0, 1] * m[1, 0]\n"
        "(m[1, 1] * x - m[0, 1] * y) / area, (m[0, 0] * y - m[1, 0] * x) / area";
    /* Cramer's rule, for the two equations that are linear once multiplied by the depth. */
    static const char in_perspective[] =
        "a = m[0, 0] - x * m[2, 0]; b = m[0, 1] - x * m[2, 1]; e = x * m[2, 2] - m[0, 2]\n"
        "c = m[1, 0] - y * m[2, 0]; d = m[1, 1] - y * m[2, 1]; f = y * m[2, 2] - m[1, 2]\n"
        "area = a * d - b * c; (e * d - b * f) / area, (a * f - e * c) / area";
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Image image = image_argument(builder, &given[0]);
    Node *matrix = value_node(builder, &given[1]);
    bool is_affine = shape_equal(&matrix->shape, &(Shape){2, {2, 3}});
    if (!is_affine && !shape_equal(&matrix->shape, &(Shape){2, {3, 3}}))
        VALUE_FAIL(builder, &given[1],
                   "the matrix must be [[a, b, c], [d, e, f]], which moves (x, y) to (a*x + b*y + "
                   "c, d*x + e*y + f), or have a third row for perspective, but its shape is %s",
                   shape_text(&matrix->shape).text);
    Shape shape = {2,
                   {side_or(builder, &given[3], "the height", image.height),
                    side_or(builder, &given[2], "the width", image.width)}};
    Binding bindings[] = {
        {0}, {0}, {"m", read_often(builder, builder_cast(builder, matrix, CLAVE_F32))}, {0}};
    return transform(builder, &image, is_affine ? places : in_perspective, bindings, &shape,
                     sampling_arguments(builder, &given[4], EDGE_ZERO));
}

static const Function functions[] = {
    {"resize", "img, width=None, height=None, filter=\"bicubic\"",
     "The image at another size; a side that is left out keeps the proportions. The other filters "
     "are \"nearest\", \"bilinear\" and \"lanczos\".",
     "resize([[0, 4]], 4, 1, \"bilinear\")", "0.0,1.0,3.0,4.0", build_resize},
    {"fit", "img, width, height=None, mode=\"contain\", filter=\"bicubic\"",
     "Scales the image in proportion to fit in a box, which is square if it has no height. "
     "\"cover\" fills the box, and cuts off the rest.",
     "shape(fit(zeros([300, 400]), 100))", "75 100", build_fit},
    {"crop", "img, x, y, width, height",
     "The rectangle with its top left corner at (x, y). What lies outside the image is zeros.",
     "crop([[1, 2, 3]], 1, 0, 3, 1)", "2,3,0", build_crop},
    {"rotate", "img, angle, *, filter=\"bilinear\", edge=\"zero\", expand=false",
     "Turns the image counterclockwise about its centre, by degrees; expand makes room for its "
     "corners.",
     "rotate([[1, 2], [3, 4]], 90)", "2.0,4.0 1.0,3.0", build_rotate},
    {"warp", "img, matrix, width=None, height=None, *, filter=\"bilinear\", edge=\"zero\"",
     "Moves each pixel (x, y) to (a*x + b*y + c, d*x + e*y + f), for the matrix [[a, b, c], [d, e, "
     "f]]. A third row, [g, h, i], divides both by g*x + h*y + i.",
     "warp([[2, 4, 8]], [[1, 0, 0.5], [0, 1, 0]])", "1.0,3.0,6.0", build_warp},
    {"sample", "img, x, y, *, filter=\"bilinear\", edge=\"clamp\"",
     "The image at column x and row y, between its pixels too. The other edges are \"wrap\" and "
     "\"zero\".",
     "sample([[2, 4, 8]], [0.5, 9], 0)", "3.0 8.0", build_sample},
};

const FunctionGroup geometry_functions = {"Resampling", functions, COUNT_OF(functions)};
