/* The filters of images: their arguments and their declarations. */
#include "compiler/frontend/recipe.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "ops/groups.h"
#include "ops/image/filters/blur.h"
#include "ops/image/filters/stencil.h"

#include <math.h>

enum { MOST_WEIGHTS = 1 << 22, LONGEST_LIST_TO_ADD = 256 };

static Value build_blur(const Call *call)
{
    Graph *graph = call->graph;
    Image image = image_argument(graph, &call->arguments[0]);
    double sigma = amount_argument(graph, &call->arguments[1], "sigma", 0);
    return image_result(graph, &image, gaussian_blur(graph, image.pixels, sigma));
}

static Value build_box_blur(const Call *call)
{
    Graph *graph = call->graph;
    Image image = image_argument(graph, &call->arguments[0]);
    double radius = amount_argument(graph, &call->arguments[1], "the radius", 0);
    if (radius > LARGEST_BOX_RADIUS)
        VALUE_FAIL(graph, &call->arguments[1],
                   "the radius is past the limit of %d pixels; blur() takes any sigma",
                   LARGEST_BOX_RADIUS);
    return image_result(graph, &image, box_blur(graph, image.pixels, radius));
}

static Value build_motion_blur(const Call *call)
{
    Graph *graph = call->graph;
    const Value *given = call->arguments;
    Image image = image_argument(graph, &given[0]);
    double length = amount_argument(graph, &given[1], "the length", 0);
    if (length > LONGEST_MOTION)
        VALUE_FAIL(graph, &given[1], "the length is past the limit of %d pixels", LONGEST_MOTION);
    double angle =
        value_is_given(&given[2]) ? amount_argument(graph, &given[2], "the angle", -INFINITY) : 0;
    return image_result(graph, &image, motion_blur(graph, image.pixels, length, angle));
}

static Value build_sharpen(const Call *call)
{
    Graph *graph = call->graph;
    const Value *given = call->arguments;
    Image image = image_argument(graph, &given[0]);
    Node *amount =
        value_single(graph, &given[1], "the amount", graph_variable(graph, number_float(1)));
    double sigma = value_is_given(&given[2]) ? amount_argument(graph, &given[2], "sigma", 0) : 1;
    Node *sharp = RECIPE(graph, "where(img == soft, img, img + (img - soft) * f32(amount))",
                         {"img", image.pixels}, {"soft", gaussian_blur(graph, image.pixels, sigma)},
                         {"amount", amount});
    return image_result(graph, &image, image_with_colors(graph, &image, sharp));
}

/* ---- filter2d -------------------------------------------------------------------------------- */

#define NEARLY_WHOLE "where(abs(total - round(total)) <= magnitude * 2.0^-22, round(total), total)"

/* A whole number if it is one but for the weights' rounding. Alpha is divided by it, and so takes
 * more to be zero. The host adds up a list, which spares some launches. */
static Node *total_of(Graph *graph, Node *weights, bool is_for_alpha)
{
    const char *rounded =
        is_for_alpha ? "where(abs(total) > magnitude * 1e-5, " NEARLY_WHOLE ", 0.0)" : NEARLY_WHOLE;
    const Node *list = weights;
    while (list->kind == NODE_CAST && list->type == CLAVE_F32)
        list = list->operands[0];
    if (list->kind != NODE_TABLE || list->elements || list->operand_count > LONGEST_LIST_TO_ADD) {
        const Value *sums =
            graph_recipe(graph, "sum(w), sum(abs(w))", (Ingredient[]){{"w", weights}, {0}}).items;
        return graph_stored(
            graph, RECIPE(graph, rounded, {"total", sums[0].node}, {"magnitude", sums[1].node}));
    }
    Node *total = graph_literal(graph, number_integer(0)), *magnitude = total;
    for (size_t i = 0; i < list->operand_count; i++) {
        total = graph_binary(graph, &operation_add, total, list->operands[i]);
        magnitude = RECIPE(graph, "m + abs(w)", {"m", magnitude}, {"w", list->operands[i]});
    }
    return RECIPE(graph, rounded, {"total", total}, {"magnitude", magnitude});
}

static Value build_filter2d(const Call *call)
{
    Graph *graph = call->graph;
    const Value *given = &call->arguments[1];
    Image image = image_argument(graph, &call->arguments[0]);
    Node *weights = value_node(graph, given);
    int64_t count = shape_size(&weights->shape);
    if (weights->shape.rank != 2 || count == 0)
        VALUE_FAIL(
            graph, given,
            "the weights must be a matrix, such as [[1, 2, 1]] for one row, but their shape is %s",
            shape_text(&weights->shape).text);
    if (count > MOST_WEIGHTS)
        VALUE_FAIL(graph, given, "the weights are past the limit of %d", MOST_WEIGHTS);
    int32_t rows = (int32_t)weights->shape.lengths[0], columns = (int32_t)weights->shape.lengths[1];
    Offset *offsets = ARENA_NEW(graph->arena, Offset, (size_t)count);
    for (int32_t i = 0; i < count; i++)
        offsets[i] = (Offset){i / columns - rows / 2, i % columns - columns / 2};
    weights = read_often(graph, graph_cast(graph, weights, CLAVE_F32));
    Node *total = total_of(graph, weights, has_alpha(image.channels));
    return image_result(graph, &image,
                        stencil_filter(graph, image.pixels, weights, total, offsets));
}

#define DOT "[[0, 0, 9, 0, 0]]"

static const Function functions[] = {
    {"blur", "img, sigma", "A Gaussian blur, whose standard deviation is sigma pixels.",
     "round(blur(" DOT ", 1))", "0.0,2.0,4.0,2.0,0.0", build_blur},
    {"box_blur", "img, radius",
     "The average of the square that reaches radius pixels to each side.",
     "round(box_blur(" DOT ", 1))", "0.0,3.0,3.0,3.0,0.0", build_box_blur},
    {"motion_blur", "img, length, angle=0",
     "The average along a line of that length, at an angle in degrees counterclockwise.",
     "round(motion_blur(" DOT ", 3))", "0.0,3.0,3.0,3.0,0.0", build_motion_blur},
    {"sharpen", "img, amount=1, sigma=1",
     "Adds amount times the detail that blur(img, sigma) takes away.", "round(sharpen(" DOT "))",
     "-0.0,-2.0,14.0,-2.0,-0.0", build_sharpen},
    {"filter2d", "img, weights",
     "The sum of each pixel's neighbours, times a matrix of weights that is centred on it.",
     "filter2d(" DOT ", [[1, 2, 3]])", "0.0,27.0,18.0,9.0,0.0", build_filter2d},
};

const FunctionGroup filter_functions = {"Image filters", functions, COUNT_OF(functions)};
