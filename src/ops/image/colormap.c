#include "ops/image/colormap.h"

#include "compiler/frontend/recipe.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "ops/image/color.h"
#include "ops/image/image.h"
#include "ops/image/palettes.h"

#include <string.h>

enum { MATRIX, NAME, LOW, HIGH, MISSING };
enum { RGB = 3, MOST_COLORS = 1 << 16 };

/* ---- Colours --------------------------------------------------------------------------------- */

static Node *table_of(Graph *graph, const float *colors, size_t count)
{
    return graph_add(graph,
                     (Node){NODE_TABLE, CLAVE_F32, {2, {(int64_t)count, RGB}}, .elements = colors});
}

static void read_color(Graph *graph, const Value *given, const char *text, float *rgb)
{
    float rgba[4];
    if (!color_parse(text, rgba))
        VALUE_FAIL(graph, given, "%s", color_complaint(text).text);
    if (rgba[RGB] < 1)
        VALUE_FAIL(graph, given, "colormap gives no alpha, so '%s' must be opaque", text);
    memcpy(rgb, rgba, RGB * sizeof *rgb);
}

static Node *named_table(Graph *graph, const Value *given)
{
    const Palette *palette = palette_argument(graph, given);
    float *colors = arena_allocate(graph->arena, palette->count, sizeof(float[RGB]));
    for (size_t i = 0; i < palette->count * RGB; i++)
        colors[i] = (float)(palette->colors[i / RGB] >> (16 - 8 * (i % RGB)) & 0xff) / 255;
    return table_of(graph, colors, palette->count);
}

/* A list of strings arrives as text: codes, and the distinct words that they stand for. */
static Node *listed_table(Graph *graph, const Value *given)
{
    const Categories *words = given->categories;
    float *colors = arena_allocate(graph->arena, words->count, sizeof(float[RGB]));
    for (size_t i = 0; i < words->count; i++)
        read_color(graph, given, words->words[i], colors + i * RGB);
    return RECIPE(graph, "colors[codes]", {"colors", table_of(graph, colors, words->count)},
                  {"codes", given->node});
}

/* A row of red, green and blue for each of two or more evenly spaced levels. */
static Node *table_argument(Graph *graph, const Value *given)
{
    if (given->kind == VALUE_STRING || !value_is_given(given))
        return named_table(graph, given);
    Node *table = given->kind == VALUE_TEXT ? listed_table(graph, given) : value_node(graph, given);
    const Shape *shape = &table->shape;
    if (shape->rank != 2 || shape->lengths[0] < 2 || shape->lengths[0] > MOST_COLORS ||
        shape->lengths[1] != RGB)
        VALUE_FAIL(graph, given,
                   "a map is a name such as \"magma\", or 2 to %d colours, as in [\"navy\", "
                   "\"white\"] or [[0, 0, 0.5], [1, 1, 1]]",
                   MOST_COLORS);
    return graph_cast(graph, table, CLAVE_F32);
}

static Node *missing_color(Graph *graph, const Value *given)
{
    if (value_is_given(given) && given->kind != VALUE_STRING)
        VALUE_FAIL(graph, given, "missing must be a colour in quotes, such as \"black\"");
    float *color = ARENA_NEW(graph->arena, float, RGB);
    read_color(graph, given, value_is_given(given) ? given->string : "magenta", color);
    return table_of(graph, color, 1);
}

/* ---- Levels ---------------------------------------------------------------------------------- */

/* As floats that tell its values apart, in height x width x 1. */
static Node *matrix_argument(Graph *graph, const Value *given)
{
    Image image = image_argument(graph, given);
    Node *matrix = value_node(graph, given);
    if (image.channels > 1)
        VALUE_FAIL(graph, given,
                   "colormap takes a matrix or one channel, but the shape is %s; pick a channel, "
                   "as in gray(img)[..., 0]",
                   shape_text(&matrix->shape).text);
    if (type_info[matrix->type].size <= 2)
        return image.pixels;
    return graph_reshape(graph, graph_cast(graph, matrix, graph_float_type(graph, matrix)),
                         &image.pixels->shape);
}

/* NULL if it is left out. */
static Node *bound_argument(Graph *graph, const Value *given, const Node *matrix)
{
    if (!value_is_given(given))
        return NULL;
    Node *bound = value_node(graph, given);
    if (bound->shape.rank > 0)
        VALUE_FAIL(graph, given, "low and high are single values, but this has shape %s",
                   shape_text(&bound->shape).text);
    return graph_cast(graph, bound, matrix->type);
}

/* Each value's place from 0 to 1. Halves keep the widest range from overflowing, and a range of
 * nothing gives 0 / 0, which goes to the middle. */
static Node *find_levels(const Call *call, Node *matrix)
{
    Graph *graph = call->graph;
    Node *low = bound_argument(graph, &call->arguments[LOW], matrix);
    Node *high = bound_argument(graph, &call->arguments[HIGH], matrix);
    Node *least = RECIPE(graph, "min(where(isfinite(a), a, inf))", {"a", matrix});
    Node *greatest = RECIPE(graph, "max(where(isfinite(a), a, -inf))", {"a", matrix});
    /* One bound alone must not turn the map round. */
    if (low && !high)
        high = graph_binary(graph, &operation_maximum, greatest, low);
    else if (high && !low)
        low = graph_binary(graph, &operation_minimum, least, high);
    return RECIPE(graph,
                  "level = f32((a * 0.5 - low * 0.5) / (high * 0.5 - low * 0.5))\n"
                  "where(isnan(level), 0.5, clip(level, 0, 1))",
                  {"a", matrix}, {"low", low ? low : least}, {"high", high ? high : greatest});
}

/* The table's row `index + offset` at each pixel. The index is known to be in range. */
static Node *look_up(Graph *graph, Node *table, Node *index, int64_t offset)
{
    Shape shape = index->shape;
    shape.lengths[AXIS_CHANNEL] = RGB;
    Mapping mapping = {
        {{.start = offset, .axis = NO_AXIS, .computed = 1}, {.step = 1, .axis = AXIS_CHANNEL}}};
    return graph_view(graph, (Node *[]){table, index}, 2, &shape, mapping);
}

static Node *map_colors(const Call *call, Node *matrix)
{
    Graph *graph = call->graph;
    Node *table = table_argument(graph, &call->arguments[NAME]);
    Node *steps = graph_size(graph, table->shape.lengths[0] - 1);
    Node *place = graph_binary(graph, &operation_multiply, find_levels(call, matrix), steps);
    Node *index =
        RECIPE(graph, "clip(i32(place), 0, steps - 1)", {"place", place}, {"steps", steps});
    Node *wide_index = graph_cast(graph, index, CLAVE_I64);
    return RECIPE(graph,
                  "share = place - f32(index)\n"
                  "where(isnan(a), missing, below * (1 - share) + above * share)",
                  {"a", matrix}, {"place", place}, {"index", index},
                  {"below", look_up(graph, table, wide_index, 0)},
                  {"above", look_up(graph, table, wide_index, 1)},
                  {"missing", missing_color(graph, &call->arguments[MISSING])});
}

Value build_colormap(const Call *call)
{
    Graph *graph = call->graph;
    Value given = call->arguments[MATRIX];
    Node *values = given.kind == VALUE_STRING ? NULL : value_node(graph, &given);
    if (!values || values->shape.rank != 1)
        return value_of(map_colors(call, matrix_argument(graph, &given)));
    /* A colour for each of some points. */
    int64_t count = values->shape.lengths[0];
    if (count == 0)
        return value_of(graph_fill(graph, graph_size(graph, 0), CLAVE_F32, &(Shape){2, {0, RGB}}));
    given.kind = VALUE_NODE;
    given.node = graph_reshape(graph, values, &(Shape){2, {1, count}});
    return value_of(graph_reshape(graph, map_colors(call, matrix_argument(graph, &given)),
                                  &(Shape){2, {count, RGB}}));
}
