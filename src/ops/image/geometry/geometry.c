/* The functions that move an image's pixels: their arguments and their declarations. */
#include "compiler/frontend/recipe.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "core/integer.h"
#include "ops/groups.h"
#include "ops/image/geometry/sampler.h"
#include "ops/image/separable/separable.h"

#include <math.h>

static Curve curve_argument(Graph *graph, const Value *given, Curve otherwise)
{
    static const char *const names[] = {"nearest", "bilinear", "bicubic", "lanczos", NULL};
    return value_is_given(given) ? (Curve)value_choice(graph, given, "the filter", names)
                                 : otherwise;
}

/* From the arguments `filter` and, after it, `edge`. */
static Sampling sampling_arguments(Graph *graph, const Value *given, Edge otherwise)
{
    static const char *const edges[] = {"clamp", "wrap", "zero", NULL};
    return (Sampling){curve_argument(graph, &given[0], CURVE_TRIANGLE),
                      value_is_given(&given[1])
                          ? (Edge)value_choice(graph, &given[1], "the edge", edges)
                          : otherwise};
}

static int64_t side_or(Graph *graph, const Value *given, const char *name, int64_t otherwise)
{
    return value_is_given(given) ? image_side_argument(graph, given, name) : otherwise;
}

/* ---- resize ---------------------------------------------------------------------------------- */

static int64_t in_proportion(Graph *graph, int64_t side, int64_t other, int64_t new_other)
{
    int64_t scaled = greater(1, (side * new_other + other / 2) / other);
    if (scaled > LONGEST_SIDE)
        GRAPH_FAIL(graph, "the other side would be past the limit of %d pixels", LONGEST_SIDE);
    return scaled;
}

static Value build_resize(const Call *call)
{
    Graph *graph = call->graph;
    const Value *given = call->arguments;
    Image image = image_argument(graph, &given[0]);
    int64_t width = side_or(graph, &given[1], "the width", 0),
            height = side_or(graph, &given[2], "the height", 0);
    if (!width && !height)
        GRAPH_FAIL(graph, "give a width, a height or both");
    if (!width)
        width = in_proportion(graph, image.width, image.height, height);
    if (!height)
        height = in_proportion(graph, image.height, image.width, width);
    Curve curve = curve_argument(graph, &given[3], CURVE_CUBIC);
    return image_result(graph, &image, resize_pixels(graph, image.pixels, width, height, curve));
}

/* ---- sample ---------------------------------------------------------------------------------- */

static Value build_sample(const Call *call)
{
    Graph *graph = call->graph;
    const Value *given = call->arguments;
    Image image = image_argument(graph, &given[0]);
    Node *places[2];
    for (size_t i = 0; i < 2; i++)
        places[i] = graph_cast(graph, value_node(graph, &given[1 + i]), CLAVE_F32);
    Shape shape = graph_broadcast_together(graph, places, 2);
    Sampling sampling = sampling_arguments(graph, &given[3], EDGE_CLAMP);
    int64_t count = shape_size(&shape), columns = shape.rank ? shape_row_length(&shape) : 1;
    if (!image.is_matrix)
        graph_add_axis(graph, &shape, image.channels);
    if (count == 0)
        return value_of(graph_fill(graph, graph_size(graph, 0), CLAVE_F32, &shape));
    for (size_t i = 0; i < 2; i++)
        places[i] = graph_reshape(graph, places[i], &(Shape){2, {count / columns, columns}});
    return value_of(graph_reshape(
        graph, sample_pixels(graph, image.pixels, places[0], places[1], sampling), &shape));
}

/* ---- rotate and warp ------------------------------------------------------------------------- */

/* `places` is a recipe whose two results say where each pixel (x, y) of the result comes from. */
static Value transform(Graph *graph, const Image *image, const char *places,
                       Ingredient *ingredients, const Shape *shape, Sampling sampling)
{
    ingredients[0] =
        (Ingredient){"x", graph_cast(graph, graph_coordinates(graph, shape, AXIS_X), CLAVE_F32)};
    ingredients[1] =
        (Ingredient){"y", graph_cast(graph, graph_coordinates(graph, shape, AXIS_Y), CLAVE_F32)};
    const Value *from = graph_recipe(graph, places, ingredients).items;
    return image_result(graph, image,
                        sample_pixels(graph, image->pixels,
                                      graph_broadcast(graph, from[0].node, shape),
                                      graph_broadcast(graph, from[1].node, shape), sampling));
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
    Graph *graph = call->graph;
    const Value *given = call->arguments;
    Image image = image_argument(graph, &given[0]);
    Node *angle = value_single(graph, &given[1], "the angle", graph_size(graph, 0));
    Shape shape = {2, {image.height, image.width}};
    if (value_flag(graph, &given[4], "expand", false)) {
        double degrees = amount_argument(graph, &given[1], "with expand, the angle", -INFINITY);
        shape = (Shape){2,
                        {turned_side(image.height, image.width, degrees),
                         turned_side(image.width, image.height, degrees)}};
    }
    Ingredient ingredients[] = {
        {0},
        {0},
        {"angle",
         node_is_number(angle) ? angle : read_often(graph, graph_cast(graph, angle, CLAVE_F32))},
        {"width", graph_size(graph, image.width)},
        {"height", graph_size(graph, image.height)},
        {"to_width", graph_size(graph, shape.lengths[AXIS_X])},
        {"to_height", graph_size(graph, shape.lengths[AXIS_Y])},
        {0}};
    return transform(graph, &image, places, ingredients, &shape,
                     sampling_arguments(graph, &given[2], EDGE_ZERO));
}

static Value build_warp(const Call *call)
{
    static const char places[] =
        "x = x - m[0, 2]; y = y - m[1, 2]; area = m[0, 0] * m[1, 1] - m[0, 1] * m[1, 0]\n"
        "(m[1, 1] * x - m[0, 1] * y) / area, (m[0, 0] * y - m[1, 0] * x) / area";
    Graph *graph = call->graph;
    const Value *given = call->arguments;
    Image image = image_argument(graph, &given[0]);
    Node *matrix = value_node(graph, &given[1]);
    if (!shape_equal(&matrix->shape, &(Shape){2, {2, 3}}))
        VALUE_FAIL(graph, &given[1],
                   "the matrix must be [[a, b, c], [d, e, f]], which moves (x, y) to (a*x + b*y + "
                   "c, d*x + e*y + f), but its shape is %s",
                   shape_text(&matrix->shape).text);
    Shape shape = {2,
                   {side_or(graph, &given[3], "the height", image.height),
                    side_or(graph, &given[2], "the width", image.width)}};
    Ingredient ingredients[] = {
        {0}, {0}, {"m", read_often(graph, graph_cast(graph, matrix, CLAVE_F32))}, {0}};
    return transform(graph, &image, places, ingredients, &shape,
                     sampling_arguments(graph, &given[4], EDGE_ZERO));
}

static const Function functions[] = {
    {"resize", "img, width=None, height=None, filter=\"bicubic\"",
     "The image at another size; a side that is left out keeps the proportions. The other filters "
     "are \"nearest\", \"bilinear\" and \"lanczos\".",
     "resize([[0, 4]], 4, 1, \"bilinear\")", "0.0,1.0,3.0,4.0", build_resize},
    {"rotate", "img, angle, *, filter=\"bilinear\", edge=\"zero\", expand=false",
     "Turns the image counterclockwise about its centre, by degrees; expand makes room for its "
     "corners.",
     "rotate([[1, 2], [3, 4]], 90)", "2.0,4.0 1.0,3.0", build_rotate},
    {"warp", "img, matrix, width=None, height=None, *, filter=\"bilinear\", edge=\"zero\"",
     "Moves each pixel (x, y) to (a*x + b*y + c, d*x + e*y + f), for the matrix [[a, b, c], [d, e, "
     "f]].",
     "warp([[2, 4, 8]], [[1, 0, 0.5], [0, 1, 0]])", "1.0,3.0,6.0", build_warp},
    {"sample", "img, x, y, *, filter=\"bilinear\", edge=\"clamp\"",
     "The image at column x and row y, between its pixels too. The other edges are \"wrap\" and "
     "\"zero\".",
     "sample([[2, 4, 8]], [0.5, 9], 0)", "3.0 8.0", build_sample},
};

const FunctionGroup geometry_functions = {"Resampling", functions, COUNT_OF(functions)};
