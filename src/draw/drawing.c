/* The functions that draw. */
#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "draw/arguments.h"
#include "draw/brush.h"
#include "draw/gradient.h"
#include "draw/text.h"
#include "ops/groups.h"

/* ---- Canvases -------------------------------------------------------------------------------- */

/* Literals make a table, so that one kernel serves every colour. */
static Node *join_channels(Builder *builder, Node **channels, int64_t count)
{
    bool are_literals = true;
    for (int64_t i = 0; i < count; i++)
        are_literals &= node_is_number(channels[i]) && !channels[i]->is_variable;
    if (are_literals)
        return builder_add(builder,
                           (Node){NODE_TABLE, CLAVE_F32, {1, {count}}, channels, (size_t)count});
    for (int64_t i = 0; i < count; i++)
        channels[i] = builder_cast(builder, channels[i], CLAVE_F32);
    Shape shape = builder_broadcast_together(builder, channels, (size_t)count);
    return builder_stack(builder, channels, (size_t)count, shape.rank);
}

static Value build_canvas(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    int64_t width = image_side_argument(builder, &given[0], "width");
    int64_t height = image_side_argument(builder, &given[1], "height");
    if (given[2].kind == VALUE_GRADIENT)
        return value_of(gradient_pixels(builder, &given[2], NULL, height, width));
    Node *channels[MAX_CHANNELS];
    color_argument(builder, &given[2], channels);
    Node *alpha = channels[MAX_CHANNELS - 1];
    bool is_opaque = node_is_number(alpha) && !builder_holds(builder, alpha, &operation_less, 1);
    Shape shape = {IMAGE_RANK, {height, width, MAX_CHANNELS - is_opaque}};
    Node *color = join_channels(builder, channels, shape.lengths[AXIS_CHANNEL]);
    return value_of(builder_broadcast(builder, color, &shape));
}

/* ---- Shapes ---------------------------------------------------------------------------------- */

/* A function's parameters are the image, so many numbers, the colour and the stroke. */
typedef struct Form {
    size_t numbers;
    FigureKind figure;
    ShapeKind filled, stroked;
} Form;

static Layer layer_of(const Call *call)
{
    const Form *form = call->function->detail;
    const Value *numbers = &call->arguments[1], *stroke = call_argument(call, "stroke");
    Layer layer = {value_is_given(stroke) ? form->stroked : form->filled,
                   .is_closed = form->figure == FIGURE_POLYGON};
    for (size_t i = 0; i < form->numbers; i++)
        layer.fields[FIELD_X0 + i] = value_node(call->builder, &numbers[i]);
    layer.fields[FIELD_STROKE] = numbers_argument(call->builder, stroke, 1);
    return layer;
}

/* NULL if the call fills its figures. */
static Node *stroke_of(const Call *call, bool is_line)
{
    const Value *stroke = call_argument(call, "stroke");
    return is_line || value_is_given(stroke) ? numbers_argument(call->builder, stroke, 1) : NULL;
}

static Value build_shape(const Call *call)
{
    Builder *builder = call->builder;
    const Form *form = call->function->detail;
    Image image = unit_image_argument(builder, &call->arguments[0]);
    Layer layer = layer_of(call);
    Node **fields = layer.fields;
    /* A circle's radius serves for both. */
    if (!fields[FIELD_Y1])
        fields[FIELD_Y1] = fields[FIELD_X1];
    const Value *radius = form->figure == FIGURE_RECT ? call_argument(call, "radius") : NULL;
    Node *rounding = radius && value_is_given(radius) ? value_node(builder, radius) : NULL;
    if (rounding || call_needs_outlines(call))
        return brush_paint_figures(
            call, &image,
            &(Figures){
                form->figure,
                {fields[FIELD_X0], fields[FIELD_Y0], fields[FIELD_X1], fields[FIELD_Y1], rounding},
                .stroke = stroke_of(call, form->figure == FIGURE_LINE)});
    Shape shapes = builder_common_shape(builder, fields, FIELD_RED);
    Brush brush = brush_arguments(call, &image, &shapes);
    return brush_paint(builder, &brush, layer, false);
}

static Value build_arc(const Call *call)
{
    Builder *builder = call->builder;
    Image image = unit_image_argument(builder, &call->arguments[0]);
    bool is_pie = value_flag(builder, call_argument(call, "pie"), "pie", false);
    Figures arcs = {is_pie ? FIGURE_PIE : FIGURE_ARC, .stroke = stroke_of(call, !is_pie)};
    for (size_t i = 0; i < FIGURE_NUMBERS; i++)
        arcs.numbers[i] = value_node(builder, &call->arguments[1 + i]);
    return brush_paint_figures(call, &image, &arcs);
}

static Value build_path(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = &call->arguments[1];
    Image image = unit_image_argument(builder, &call->arguments[0]);
    const Categories *texts = given->categories;
    if (given->kind != VALUE_STRING && given->kind != VALUE_CATEGORICAL)
        VALUE_FAIL(builder, given,
                   "expected a path in \"quotes\", such as \"M 0 0 L 9 9\", a list of them, or a "
                   "column of text");
    size_t count = texts ? texts->count : 1;
    Path *paths = ARENA_NEW(builder->arena, Path, count + 1);
    for (size_t i = 0; i < (texts ? texts->present_count : 1); i++) {
        paths[i].arena = builder->arena;
        if (path_parse(&paths[i], texts ? texts->words[i] : given->string) != CLAVE_OK)
            VALUE_FAIL(builder, given, "%s", arena_text(builder->arena, clave_last_error()));
    }
    return brush_paint_figures(call, &image,
                               &(Figures){FIGURE_PATH,
                                          {[2] = builder_literal(builder, number_integer(1))},
                                          .stroke = stroke_of(call, false),
                                          .paths = paths,
                                          .path_index = texts ? given->node : NULL});
}

static int64_t count_points(Builder *builder, const Value *given, Node *x, Node *y)
{
    Node *both[] = {builder_array(builder, x), builder_array(builder, y)};
    Shape shape = builder_broadcast_together(builder, both, 2);
    if (shape.rank == 0)
        VALUE_FAIL(builder, given,
                   "x and y must hold the points along their last axis, as [0, 10, 5] does");
    return shape_row_length(&shape);
}

/* The greatest x of each polygon. It is NaN if any coordinate is, and then no edge is drawn. */
static Node *right_side(Builder *builder, Node *x, Node *y)
{
    return DECOMPOSE(builder, "max(where(isnan(f32(y)), nan, f32(x)), axis=-1, keepdims=true)",
                     {"x", x}, {"y", y});
}

static Value build_points(const Call *call)
{
    Builder *builder = call->builder;
    Image image = unit_image_argument(builder, &call->arguments[0]);
    Layer layer = layer_of(call);
    Node *x = layer.fields[FIELD_X1] = layer.fields[FIELD_X0];
    Node *y = layer.fields[FIELD_Y1] = layer.fields[FIELD_Y0];
    layer.points = count_points(builder, &call->arguments[1], x, y);
    FigureKind kind = ((const Form *)call->function->detail)->figure;
    if (call_needs_outlines(call))
        return brush_paint_figures(
            call, &image,
            &(Figures){kind, .x = x, .y = y, .stroke = stroke_of(call, kind == FIGURE_POLYLINE)});
    layer.fields[FIELD_STROKE] = spread_along_last_axis(builder, layer.fields[FIELD_STROKE]);
    Shape paths = builder_common_shape(builder, layer.fields, FIELD_RED);
    paths.lengths[--paths.rank] = 0;
    Brush brush = brush_arguments(call, &image, &paths);
    if (layer.points < 2)
        return image_result(builder, &image, image.pixels);
    if (layer.kind == SHAPE_EDGE)
        layer.fields[FIELD_DETAIL] = right_side(builder, x, y);
    return brush_paint(builder, &brush, layer, true);
}

/* Literals stay literals, so that a figure which they place is outlined only once. */
static Value build_affine(const Call *call)
{
    Builder *builder = call->builder;
    Value parts =
        CALL_DECOMPOSE(call,
                       "c = cos(radians(angle)) * scale; s = sin(radians(angle)) * scale\n"
                       "c, s, x * 1.0, -s, c, y * 1.0",
                       {0});
    Node *nodes[6];
    bool are_numbers = true;
    for (size_t i = 0; i < COUNT_OF(nodes); i++)
        are_numbers &= node_is_number(nodes[i] = parts.items[i].node);
    if (are_numbers)
        return value_of(builder_add(
            builder,
            (Node){
                NODE_TABLE, builder->graph->default_float, {2, {2, 3}}, nodes, COUNT_OF(nodes)}));
    for (size_t i = 0; i < COUNT_OF(nodes); i++)
        nodes[i] = builder_cast(builder, nodes[i], CLAVE_F32);
    Shape shape = builder_broadcast_together(builder, nodes, COUNT_OF(nodes));
    Node *rows[] = {builder_stack(builder, nodes, 3, shape.rank),
                    builder_stack(builder, nodes + 3, 3, shape.rank)};
    return value_of(builder_stack(builder, rows, 2, shape.rank));
}

#define STYLED ", dash=None, dash_offset=0, join=None, cap=None, transform=None, clip=None"
#define FILLED ", color, *, stroke=None, opacity=1"
#define STROKED ", color, *, stroke=1, opacity=1"
/* An example: red on black adds up to the area that was drawn. */
#define AREA(name, numbers) "round(sum(" name "(canvas(20, 20, \"black\"), " numbers ", \"red\")))"

static const Function functions[] = {
    {"canvas", "width, height, color",
     "An image of one colour or a gradient: RGB if that is opaque, and otherwise RGBA.",
     "canvas(640, 480, \"yellow\")[0, 0]", "1.0 1.0 0.0", build_canvas},
    {"rect", "img, x, y, width, height" FILLED ", radius=None" STYLED,
     "Draws rectangles from their top left corners. With a stroke's width, only their outlines. A "
     "radius rounds them.",
     AREA("rect", "2, 2, 10, 4.5"), "45.0", build_shape,
     &(const Form){4, FIGURE_RECT, SHAPE_RECT, SHAPE_STROKED_RECT}},
    {"line", "img, x0, y0, x1, y1" STROKED STYLED,
     "Draws straight lines, cut square at their ends.", AREA("line", "2, 2, 14, 18"), "20.0",
     build_shape, &(const Form){4, FIGURE_LINE, SHAPE_LINE, SHAPE_LINE}},
    {"circle", "img, x, y, radius" FILLED STYLED, "Draws circles round their centres.",
     AREA("circle", "10, 10, 5"), "79.0", build_shape,
     &(const Form){3, FIGURE_ELLIPSE, SHAPE_ELLIPSE, SHAPE_STROKED_ELLIPSE}},
    {"ellipse", "img, x, y, radius_x, radius_y" FILLED STYLED,
     "Draws ellipses round their centres.", AREA("ellipse", "10, 10, 8, 2"), "50.0", build_shape,
     &(const Form){4, FIGURE_ELLIPSE, SHAPE_ELLIPSE, SHAPE_STROKED_ELLIPSE}},
    {"polyline", "img, x, y" STROKED STYLED,
     "Joins the points along the last axis, with round joints and ends. A NaN leaves a gap.",
     AREA("polyline", "[-5, 9, 9], [4, 4, 25]"), "25.0", build_points,
     &(const Form){2, FIGURE_POLYLINE, SHAPE_SEGMENT, SHAPE_SEGMENT}},
    {"polygon", "img, x, y" FILLED ", rule=\"nonzero\"" STYLED,
     "Fills the polygons whose corners lie along the last axis. The other rule is \"evenodd\".",
     AREA("polygon", "[2, 12, 2], [2, 2, 8]"), "30.0", build_points,
     &(const Form){2, FIGURE_POLYGON, SHAPE_EDGE, SHAPE_SEGMENT}},
    {"arc", "img, x, y, radius, start, end" STROKED ", pie=false" STYLED,
     "Draws arcs of circles, between angles in degrees counterclockwise. A pie is filled to its "
     "centre.",
     AREA("arc", "10, 10, 7, 0, 90"), "11.0", build_arc},
    {"path", "img, data" FILLED ", rule=\"nonzero\"" STYLED,
     "Fills paths in SVG's syntax, with lines, Béziers and arcs. With a stroke's width, draws "
     "their lines.",
     AREA("path", "\"M 2 2 h 10 v 6 Z\""), "30.0", build_path},
    {"affine", "x=0, y=0, angle=0, scale=1",
     "The matrix for transform= or warp that scales, turns counterclockwise, and then moves to (x, "
     "y).",
     "affine(5, 7, scale=2)[0]", "2.0 0.0 5.0", build_affine},
    {"linear_gradient", "x0, y0, x1, y1, colors, stops=None",
     "A colour that runs through the colours from one point to another. Their stops are from 0 to "
     "1.",
     "canvas(2, 1, linear_gradient(0, 0, 2, 0, [\"black\", \"red\"]))[0, :, 0]", "0.25 0.75",
     build_gradient},
    {"radial_gradient", "x, y, radius, colors, stops=None", "The same, outwards from a centre.",
     "canvas(2, 1, radial_gradient(0, 0.5, 1, [\"red\", \"black\"]))[0, :, 0]", "0.5 0.0",
     build_gradient, "radial"},
    {"text",
     "img, x, y, words, size, color, *, font=None, align=\"left\", stroke=None, opacity=1, "
     "value=None, decimals=None, transform=None, clip=None",
     "Writes words, numbers or a column of them, with y on the baseline and size in pixels to the "
     "em. A value takes the place of {}.",
     "max(text(canvas(99, 40, \"black\"), 5, 30, \"Hello\", 32, \"red\"))", "1.0", build_text},
};

const FunctionGroup drawing_functions = {"Drawing", functions, COUNT_OF(functions)};
