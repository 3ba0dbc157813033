/* The functions that draw. */
#include "compiler/frontend/recipe.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "draw/arguments.h"
#include "draw/brush.h"
#include "draw/text.h"
#include "ops/groups.h"

/* ---- Canvases -------------------------------------------------------------------------------- */

/* Literals make a table, so that one kernel serves every colour. */
static Node *join_channels(Graph *graph, Node **channels, int64_t count)
{
    bool are_literals = true;
    for (int64_t i = 0; i < count; i++)
        are_literals &= node_is_number(channels[i]) && !channels[i]->is_variable;
    if (are_literals)
        return graph_add(graph,
                         (Node){NODE_TABLE, CLAVE_F32, {1, {count}}, channels, (size_t)count});
    for (int64_t i = 0; i < count; i++)
        channels[i] = graph_cast(graph, channels[i], CLAVE_F32);
    Shape shape = graph_broadcast_together(graph, channels, (size_t)count);
    return graph_stack(graph, channels, (size_t)count, shape.rank);
}

static Value build_canvas(const Call *call)
{
    Graph *graph = call->graph;
    const Value *given = call->arguments;
    int64_t width = image_side_argument(graph, &given[0], "width");
    int64_t height = image_side_argument(graph, &given[1], "height");
    Node *channels[MOST_CHANNELS];
    color_argument(graph, &given[2], channels);
    Node *alpha = channels[MOST_CHANNELS - 1];
    bool is_opaque = node_is_number(alpha) && !graph_holds(graph, alpha, &operation_less, 1);
    Shape shape = {IMAGE_RANK, {height, width, MOST_CHANNELS - is_opaque}};
    Node *color = join_channels(graph, channels, shape.lengths[AXIS_CHANNEL]);
    return value_of(graph_broadcast(graph, color, &shape));
}

/* ---- Shapes ---------------------------------------------------------------------------------- */

/* A function's parameters are the image, so many numbers, the colour, the stroke and the opacity.
 */
typedef struct Figure {
    size_t numbers;
    ShapeKind filled, stroked;
    bool is_closed;
} Figure;

static Layer layer_of(const Call *call)
{
    const Figure *figure = call->function->detail;
    const Value *numbers = &call->arguments[1], *stroke = numbers + figure->numbers + 1;
    Layer layer = {value_is_given(stroke) ? figure->stroked : figure->filled,
                   .is_closed = figure->is_closed};
    for (size_t i = 0; i < figure->numbers; i++)
        layer.fields[FIELD_X0 + i] = value_node(call->graph, &numbers[i]);
    layer.fields[FIELD_STROKE] = numbers_argument(call->graph, stroke, 1);
    return layer;
}

static Brush brush_for(const Call *call, const Image *image, Shape shapes)
{
    const Figure *figure = call->function->detail;
    const Value *color = &call->arguments[1 + figure->numbers], *opacity = color + 2;
    return brush_arguments(call->graph, image, color, opacity, &shapes);
}

static Value build_shape(const Call *call)
{
    Image image = unit_image_argument(call->graph, &call->arguments[0]);
    Layer layer = layer_of(call);
    /* A circle's radius serves for both. */
    if (!layer.fields[FIELD_Y1])
        layer.fields[FIELD_Y1] = layer.fields[FIELD_X1];
    Brush brush = brush_for(call, &image, graph_common_shape(call->graph, layer.fields, FIELD_RED));
    return brush_paint(call->graph, &brush, layer, false);
}

static int64_t count_points(Graph *graph, const Value *given, Node *x, Node *y)
{
    Node *both[] = {graph_array(graph, x), graph_array(graph, y)};
    Shape shape = graph_broadcast_together(graph, both, 2);
    if (shape.rank == 0)
        VALUE_FAIL(graph, given,
                   "x and y must hold the points along their last axis, as [0, 10, 5] does");
    return shape_row_length(&shape);
}

/* The greatest x of each polygon. It is NaN if any coordinate is, and then no edge is drawn. */
static Node *right_side(Graph *graph, Node *x, Node *y)
{
    return RECIPE(graph, "max(where(isnan(f32(y)), nan, f32(x)), axis=-1, keepdims=true)", {"x", x},
                  {"y", y});
}

static Value build_path(const Call *call)
{
    Graph *graph = call->graph;
    Image image = unit_image_argument(graph, &call->arguments[0]);
    Layer layer = layer_of(call);
    Node *x = layer.fields[FIELD_X1] = layer.fields[FIELD_X0];
    Node *y = layer.fields[FIELD_Y1] = layer.fields[FIELD_Y0];
    layer.points = count_points(graph, &call->arguments[1], x, y);
    layer.fields[FIELD_STROKE] = spread_along_last_axis(graph, layer.fields[FIELD_STROKE]);
    Shape paths = graph_common_shape(graph, layer.fields, FIELD_RED);
    paths.lengths[--paths.rank] = 0;
    Brush brush = brush_for(call, &image, paths);
    if (layer.points < 2)
        return image_result(graph, &image, image.pixels);
    if (layer.kind == SHAPE_EDGE)
        layer.fields[FIELD_DETAIL] = right_side(graph, x, y);
    return brush_paint(graph, &brush, layer, true);
}

#define FILLED ", color, *, stroke=None, opacity=1"
#define STROKED ", color, *, stroke=1, opacity=1"
/* An example: red on black adds up to the area that was drawn. */
#define AREA(name, numbers) "round(sum(" name "(canvas(20, 20, \"black\"), " numbers ", \"red\")))"

static const Function functions[] = {
    {"canvas", "width, height, color",
     "An image of one colour: RGB if that is opaque, and otherwise RGBA.",
     "canvas(640, 480, \"yellow\")[0, 0]", "1.0 1.0 0.0", build_canvas},
    {"rect", "img, x, y, width, height" FILLED,
     "Draws rectangles from their top left corners. With a stroke's width, only their outlines.",
     AREA("rect", "2, 2, 10, 4.5"), "45.0", build_shape,
     &(const Figure){4, SHAPE_RECT, SHAPE_STROKED_RECT}},
    {"line", "img, x0, y0, x1, y1" STROKED, "Draws straight lines, cut square at their ends.",
     AREA("line", "2, 2, 14, 18"), "20.0", build_shape, &(const Figure){4, SHAPE_LINE, SHAPE_LINE}},
    {"circle", "img, x, y, radius" FILLED, "Draws circles round their centres.",
     AREA("circle", "10, 10, 5"), "79.0", build_shape,
     &(const Figure){3, SHAPE_ELLIPSE, SHAPE_STROKED_ELLIPSE}},
    {"ellipse", "img, x, y, radius_x, radius_y" FILLED, "Draws ellipses round their centres.",
     AREA("ellipse", "10, 10, 8, 2"), "50.0", build_shape,
     &(const Figure){4, SHAPE_ELLIPSE, SHAPE_STROKED_ELLIPSE}},
    {"polyline", "img, x, y" STROKED,
     "Joins the points along the last axis, with round joints and ends. A NaN leaves a gap.",
     AREA("polyline", "[-5, 9, 9], [4, 4, 25]"), "25.0", build_path,
     &(const Figure){2, SHAPE_SEGMENT, SHAPE_SEGMENT}},
    {"polygon", "img, x, y" FILLED,
     "Fills the polygons whose corners lie along the last axis, by the non-zero winding rule.",
     AREA("polygon", "[2, 12, 2], [2, 2, 8]"), "30.0", build_path,
     &(const Figure){2, SHAPE_EDGE, SHAPE_SEGMENT, true}},
    {"text", "img, x, y, words, size, color, *, font=None, align=\"left\", stroke=None, opacity=1",
     "Writes words, or a column of them, with y on the baseline and size in pixels to the em.",
     "max(text(canvas(99, 40, \"black\"), 5, 30, \"Hello\", 32, \"red\"))", "1.0", build_text},
};

const FunctionGroup drawing_functions = {"Drawing", functions, COUNT_OF(functions)};
