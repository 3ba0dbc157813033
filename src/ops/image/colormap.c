#include "ops/image/colormap.h"

#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "ops/image/color.h"
#include "ops/image/image.h"
#include "ops/image/palettes.h"

#include <string.h>

enum { MATRIX, NAME, LOW, HIGH, MISSING };
enum { RGB = 3, MAX_COLORS = 1 << 16 };

/* ---- Colours --------------------------------------------------------------------------------- */

static Node *table_of(Builder *builder, const float *colors, size_t count)
{
    return builder_add(
        builder, (Node){NODE_TABLE, CLAVE_F32, {2, {(int64_t)count, RGB}}, .elements = colors});
}

static void read_color(Builder *builder, const Value *given, const char *text, float *rgb)
{
    float rgba[4];
    if (!color_parse(text, rgba)) {
        builder_note_unknown_name(builder);
        VALUE_FAIL(builder, given, "%s", color_problem(text).text);
    }
    if (rgba[RGB] < 1)
        VALUE_FAIL(builder, given, "colormap gives no alpha, so '%s' must be opaque", text);
    memcpy(rgb, rgba, RGB * sizeof *rgb);
}

static Node *named_table(Builder *builder, const Value *given)
{
    const Palette *palette = palette_argument(builder, given);
    float *colors = arena_allocate(builder->arena, palette->count, sizeof(float[RGB]));
    for (size_t i = 0; i < palette->count * RGB; i++)
        colors[i] = (float)(palette->colors[i / RGB] >> (16 - 8 * (i % RGB)) & 0xff) / 255;
    return table_of(builder, colors, palette->count);
}

/* A list of strings arrives as text: codes, and the distinct words that they stand for. */
static Node *listed_table(Builder *builder, const Value *given)
{
    const Categories *words = given->categories;
    float *colors = arena_allocate(builder->arena, words->count, sizeof(float[RGB]));
    for (size_t i = 0; i < words->count; i++)
        read_color(builder, given, words->words[i], colors + i * RGB);
    return DECOMPOSE(builder, "colors[codes]", {"colors", table_of(builder, colors, words->count)},
                     {"codes", given->node});
}

/* A row of red, green and blue for each of two or more evenly spaced levels. */
static Node *table_argument(Builder *builder, const Value *given)
{
    if (given->kind == VALUE_STRING || !value_is_given(given))
        return named_table(builder, given);
    Node *table = given->kind == VALUE_CATEGORICAL ? listed_table(builder, given)
                                                   : value_node(builder, given);
    const Shape *shape = &table->shape;
    if (shape->rank != 2 || shape->lengths[0] < 2 || shape->lengths[0] > MAX_COLORS ||
        shape->lengths[1] != RGB)
        VALUE_FAIL(builder, given,
                   "a map is a name such as \"magma\", or 2 to %d colours, as in [\"navy\", "
                   "\"white\"] or [[0, 0, 0.5], [1, 1, 1]]",
                   MAX_COLORS);
    return builder_cast(builder, table, CLAVE_F32);
}

static Node *missing_color(Builder *builder, const Value *given)
{
    if (value_is_given(given) && given->kind != VALUE_STRING)
        VALUE_FAIL(builder, given, "missing must be a colour in quotes, such as \"black\"");
    float *color = ARENA_NEW(builder->arena, float, RGB);
    read_color(builder, given, value_is_given(given) ? given->string : "magenta", color);
    return table_of(builder, color, 1);
}

/* ---- Levels ---------------------------------------------------------------------------------- */

/* As floats that tell its values apart, in height x width x 1. */
static Node *matrix_argument(Builder *builder, const Value *given)
{
    Image image = image_argument(builder, given);
    Node *matrix = value_node(builder, given);
    if (image.channels > 1)
        VALUE_FAIL(builder, given,
                   "colormap takes a matrix or one channel, but the shape is %s; pick a channel, "
                   "as in gray(img)[..., 0]",
                   shape_text(&matrix->shape).text);
    if (type_info[matrix->type].size <= 2)
        return image.pixels;
    return builder_reshape(builder,
                           builder_cast(builder, matrix, builder_float_type(builder, matrix)),
                           &image.pixels->shape);
}

/* NULL if it is left out. */
static Node *bound_argument(Builder *builder, const Value *given, const Node *matrix)
{
    if (!value_is_given(given))
        return NULL;
    Node *bound = value_node(builder, given);
    if (bound->shape.rank > 0)
        VALUE_FAIL(builder, given, "low and high are single values, but this has shape %s",
                   shape_text(&bound->shape).text);
    return builder_cast(builder, bound, matrix->type);
}

/* Each value's place from 0 to 1. Halves keep the widest range from overflowing, and a range of
 * nothing gives 0 / 0, which goes to the middle. */
static Node *find_levels(const Call *call, Node *matrix)
{
    Builder *builder = call->builder;
    Node *low = bound_argument(builder, &call->arguments[LOW], matrix);
    Node *high = bound_argument(builder, &call->arguments[HIGH], matrix);
    Node *least = DECOMPOSE(builder, "min(where(isfinite(a), a, inf))", {"a", matrix});
    Node *greatest = DECOMPOSE(builder, "max(where(isfinite(a), a, -inf))", {"a", matrix});
    /* One bound alone must not turn the map round. */
    if (low && !high)
        high = builder_binary(builder, &operation_maximum, greatest, low);
    else if (high && !low)
        low = builder_binary(builder, &operation_minimum, least, high);
    return DECOMPOSE(builder,
                     "level = f32((a * 0.5 - low * 0.5) / (high * 0.5 - low * 0.5))\n"
                     "where(isnan(level), 0.5, clip(level, 0, 1))",
                     {"a", matrix}, {"low", low ? low : least}, {"high", high ? high : greatest});
}

/* The table's row `index + offset` at each pixel. The index is known to be in range. */
static Node *look_up(Builder *builder, Node *table, Node *index, int64_t offset)
{
    Shape shape = index->shape;
    shape.lengths[AXIS_CHANNEL] = RGB;
    Mapping mapping = {
        {{.start = offset, .axis = NO_AXIS, .computed = 1}, {.step = 1, .axis = AXIS_CHANNEL}}};
    return builder_view(builder, (Node *[]){table, index}, 2, &shape, mapping);
}

static Node *map_colors(const Call *call, Node *matrix)
{
    Builder *builder = call->builder;
    Node *table = table_argument(builder, &call->arguments[NAME]);
    Node *steps = builder_size(builder, table->shape.lengths[0] - 1);
    Node *place = builder_binary(builder, &operation_multiply, find_levels(call, matrix), steps);
    Node *index =
        DECOMPOSE(builder, "clip(i32(place), 0, steps - 1)", {"place", place}, {"steps", steps});
    Node *wide_index = builder_cast(builder, index, CLAVE_I64);
    return DECOMPOSE(builder,
                     "share = place - f32(index)\n"
                     "where(isnan(a), missing, below * (1 - share) + above * share)",
                     {"a", matrix}, {"place", place}, {"index", index},
                     {"below", look_up(builder, table, wide_index, 0)},
                     {"above", look_up(builder, table, wide_index, 1)},
                     {"missing", missing_color(builder, &call->arguments[MISSING])});
}

Value build_colormap(const Call *call)
{
    Builder *builder = call->builder;
    Value given = call->arguments[MATRIX];
    Node *values = given.kind == VALUE_STRING ? NULL : value_node(builder, &given);
    if (!values || values->shape.rank != 1)
        return value_of(map_colors(call, matrix_argument(builder, &given)));
    /* A colour for each of some points. */
    int64_t count = values->shape.lengths[0];
    if (count == 0)
        return value_of(
            builder_fill(builder, builder_size(builder, 0), CLAVE_F32, &(Shape){2, {0, RGB}}));
    given.kind = VALUE_NODE;
    given.node = builder_reshape(builder, values, &(Shape){2, {1, count}});
    return value_of(builder_reshape(builder, map_colors(call, matrix_argument(builder, &given)),
                                    &(Shape){2, {count, RGB}}));
}
