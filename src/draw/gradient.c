#include "draw/gradient.h"

#include "compiler/frontend/categorical.h"
#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "draw/arguments.h"
#include "draw/outlines.h"
#include "ops/image/color.h"

enum { PLACES = 4, COLORS = PLACES, STOPS, PARTS };

Value gradient_value(Builder *builder, Node *const places[PLACES], Node *colors, Node *stops)
{
    Value *parts = ARENA_NEW(builder->arena, Value, PARTS);
    for (size_t i = 0; i < PLACES; i++)
        parts[i] = places[i] ? value_of(places[i]) : (Value){VALUE_NONE};
    parts[COLORS] = value_of(builder_cast(builder, colors, CLAVE_F32));
    parts[STOPS] = value_of(builder_cast(builder, stops, CLAVE_F32));
    return (Value){VALUE_GRADIENT, .items = parts, .count = PARTS};
}

static bool are_opaque(const Categories *names)
{
    float rgba[4];
    for (size_t i = 0; i < names->count; i++) {
        if (!color_parse(names->words[i], rgba) || rgba[3] < 1)
            return false;
    }
    return true;
}

Value build_gradient(const Call *call)
{
    Builder *builder = call->builder;
    size_t count = call->function->detail ? PLACES - 1 : PLACES;
    const Value *given = &call->arguments[count], *given_stops = given + 1;
    Node *places[PLACES] = {0};
    for (size_t i = 0; i < count; i++)
        places[i] = value_single(builder, &call->arguments[i], "a gradient's place", NULL);
    Node *colors = given->kind == VALUE_STRING ? NULL : colors_argument(builder, given);
    const int64_t *lengths = colors ? colors->shape.lengths : NULL;
    if (!colors || colors->shape.rank != 2 || lengths[1] < 3 || lengths[1] > 4 || lengths[0] < 2 ||
        lengths[0] > MAX_STOPS)
        VALUE_FAIL(
            builder, given,
            "a gradient takes from 2 to %d colours, as in [\"red\", \"blue\"] or an n x 3 array",
            MAX_STOPS);
    if (given->categories && are_opaque(given->categories))
        colors = DECOMPOSE(builder, "colors[:, :3]", {"colors", colors});
    Node *stops = value_is_given(given_stops) ? value_array(builder, given_stops)
                                              : DECOMPOSE(builder, "f32(arange(n)) / (n - 1)",
                                                          {"n", builder_size(builder, lengths[0])});
    if (!shape_equal(&stops->shape, &(Shape){1, {lengths[0]}}))
        VALUE_FAIL(builder, given_stops, "stops= takes a number from 0 to 1 for each colour");
    return gradient_value(builder, places, colors, stops);
}

/* How far along the gradient each pixel's centre lies. */
static Node *share_of_way(Builder *builder, const Value *parts, Node *const *m, const Shape *shape)
{
    static const char *const ways[] = {
        "hypot(x - f32(x0), y - f32(y0)) / f32(x1)",
        "dx = x1 - x0; dy = y1 - y0; square = dx * dx + dy * dy\n"
        "(x - f32(x0)) * f32(dx / square) + (y - f32(y0)) * f32(dy / square)"};
    const Value *at =
        builder_decompose(
            builder,
            "x = f32(x) + 0.5 - f32(c); y = f32(y) + 0.5 - f32(f); area = a * e - b * d\n"
            "f32(e / area) * x - f32(b / area) * y, f32(a / area) * y - f32(d / area) * x",
            (Binding[]){{"x", builder_coordinates(builder, shape, AXIS_X)},
                        {"y", builder_coordinates(builder, shape, AXIS_Y)},
                        {"a", m[0]},
                        {"b", m[1]},
                        {"c", m[2]},
                        {"d", m[3]},
                        {"e", m[4]},
                        {"f", m[5]},
                        {0}})
            .items;
    return DECOMPOSE(builder, ways[parts[3].node != NULL], {"x", at[0].node}, {"y", at[1].node},
                     {"x0", parts[0].node}, {"y0", parts[1].node}, {"x1", parts[2].node},
                     {parts[3].node ? "y1" : NULL, parts[3].node});
}

Node *gradient_pixels(Builder *builder, const Value *gradient, Node *const *transform,
                      int64_t height, int64_t width)
{
    Node *identity[6], *colors = builder_stored(builder, gradient->items[COLORS].node);
    transform_argument(builder, NULL, identity);
    Shape shape = {IMAGE_RANK, {height, width, colors->shape.lengths[1]}};
    Node *share = share_of_way(builder, gradient->items, transform ? transform : identity, &shape);
    Node *pixels = DECOMPOSE(builder, "colors[0]", {"colors", colors});
    for (int64_t i = 1; i < colors->shape.lengths[0]; i++)
        pixels = DECOMPOSE(builder,
                           "rise = (t - stops[i - 1]) * (1 / (stops[i] - stops[i - 1]))\n"
                           "mixed = colors[i - 1] + (colors[i] - colors[i - 1]) * rise\n"
                           "where(t < stops[i - 1], before, where(t < stops[i], mixed, colors[i]))",
                           {"t", share}, {"stops", gradient->items[STOPS].node}, {"colors", colors},
                           {"before", pixels}, {"i", builder_literal(builder, number_integer(i))});
    return builder_broadcast(builder, pixels, &shape);
}
