#include "ops/image/opacity.h"

#include "compiler/frontend/recipe.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"

#include <inttypes.h>

bool is_for_each_item(const Shape *values, const Shape *items)
{
    Shape both;
    return shape_broadcast(values, items, &both) && shape_size(&both) <= shape_size(items);
}

bool is_for_each_pixel(const Shape *values, const Image *image)
{
    Shape sides = {2, {values->lengths[AXIS_Y], values->lengths[AXIS_X]}};
    return values->rank >= AXIS_CHANNEL && values->rank <= IMAGE_RANK &&
           values->lengths[AXIS_CHANNEL] <= MOST_CHANNELS &&
           shape_spreads_to(&sides, &(Shape){2, {image->height, image->width}});
}

Node *mask_argument(Graph *graph, const Value *opacity, const Shape *items, const Image *image)
{
    Node *mask = value_is_given(opacity) ? value_node(graph, opacity) : NULL;
    if (!mask || is_for_each_item(&mask->shape, items))
        return NULL;
    if (!is_for_each_pixel(&mask->shape, image) || mask->shape.lengths[AXIS_CHANNEL] > 1)
        VALUE_FAIL(graph, opacity,
                   "the opacity, of shape %s, and the places, of shape %s, do not match; give one "
                   "number, one for each place, or a matrix of shape (%" PRId64 ", %" PRId64
                   ") with one for each pixel",
                   shape_text(&mask->shape).text, shape_text(items).text, image->height,
                   image->width);
    return unit_image_argument(graph, opacity).pixels;
}

Node *pixels_masked(Graph *graph, Node *pixels, Node *mask)
{
    const char *split = has_alpha(pixels->shape.lengths[AXIS_CHANNEL])
                            ? "img[..., :-1], clip(img[..., -1:], 0, 1) * clip(mask, 0, 1)"
                            : "img, clip(mask, 0, 1)";
    const Value *both =
        graph_recipe(graph, split, (Ingredient[]){{"img", pixels}, {"mask", mask}, {0}}).items;
    Shape colors, alpha;
    shape_broadcast(&both[0].node->shape, &both[1].node->shape, &colors);
    alpha = colors;
    alpha.lengths[AXIS_CHANNEL] = 1;
    return RECIPE(graph, "concat([colors, alpha], axis=-1)",
                  {"colors", graph_broadcast(graph, both[0].node, &colors)},
                  {"alpha", graph_broadcast(graph, both[1].node, &alpha)});
}
