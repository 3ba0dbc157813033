/* The functions of images that work a pixel at a time. They are ordinary nodes, so they fuse. */
#include "compiler/frontend/recipe.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "ops/groups.h"
#include "ops/image/colormap.h"
#include "ops/image/image.h"

/* A number, or f32 that broadcasts to the image: a vector goes by channel, a matrix by pixel. */
static Node *strength_argument(Graph *graph, const Value *given, const Image *image)
{
    Node *amount = value_node(graph, given);
    if (node_is_number(amount))
        return amount;
    Shape written = amount->shape, shape = written;
    amount = graph_cast(graph, amount, CLAVE_F32);
    if (shape.rank == AXIS_CHANNEL) {
        graph_add_axis(graph, &shape, 1);
        amount = graph_reshape(graph, amount, &shape);
    }
    /* Alpha needs no amount of its own. */
    if (image->channels == 4 && shape.rank > 0 && shape.lengths[shape.rank - 1] == 3)
        amount = RECIPE(graph, "concat([a, a[..., 2:]], axis=-1)", {"a", amount});
    if (!shape_spreads_to(&amount->shape, &image->pixels->shape))
        VALUE_FAIL(graph, given,
                   "expected a number, one for each channel, or a matrix with one for each pixel, "
                   "but the shape is %s and the image's is %s",
                   shape_text(&written).text, shape_text(&image->pixels->shape).text);
    return amount;
}

/* The detail is a recipe for the colours, of `img` and the `amount` if the function takes one. */
static Value build_adjustment(const Call *call)
{
    Graph *graph = call->graph;
    Image image = unit_image_argument(graph, &call->arguments[0]);
    Node *amount = call->is_bound[1] ? strength_argument(graph, &call->arguments[1], &image) : NULL;
    Node *colors = RECIPE(graph, call->function->detail, {"img", image.pixels},
                          {amount ? "amount" : NULL, amount});
    return image_result(graph, &image, image_with_colors(graph, &image, colors));
}

static Value build_gamma(const Call *call)
{
    Node *gamma = value_node(call->graph, &call->arguments[1]);
    if (node_is_number(gamma) && graph_holds(call->graph, gamma, &operation_less_equal, 0))
        VALUE_FAIL(call->graph, &call->arguments[1], "g must be above 0; 1 changes nothing");
    return build_adjustment(call);
}

static Value build_gray(const Call *call)
{
    Graph *graph = call->graph;
    Image image = unit_image_argument(graph, &call->arguments[0]);
    if (image.channels < 3)
        return image_result(graph, &image, image.pixels);
    Node *gray = RECIPE(graph,
                        "r = img[..., 0:1]; g = img[..., 1:2]; b = img[..., 2:3]\n"
                        "where(r == g and g == b, g, 0.299 * r + 0.587 * g + 0.114 * b)",
                        {"img", image.pixels});
    if (!has_alpha(image.channels))
        return value_of(gray);
    Image last_two = {RECIPE(graph, "img[..., 2:4]", {"img", image.pixels}), image.height,
                      image.width, 2};
    return value_of(image_with_colors(graph, &last_two, gray));
}

static const Function functions[] = {
    {"gray", "img", "The luma, by the weights of Rec. 601. Alpha is kept.",
     "gray([[[1.0, 0, 0], [0, 1, 0]]])", "0.299 0.587", build_gray, .alias = "grey"},
    {"brightness", "img, factor", "Multiplies the colours; 1 changes nothing.",
     "brightness([[0.25, 0.5]], 1.5)", "0.375,0.75", build_adjustment, "img * amount"},
    {"contrast", "img, factor", "Scales the colours' distance from mid-grey; 1 changes nothing.",
     "contrast([[0.25, 0.5]], 1.5)", "0.125,0.5", build_adjustment,
     "img * amount + 0.5 * (1 - amount)"},
    {"gamma", "img, g", "Raises the colours to the power 1/g; above 1 brightens.",
     "gamma([[0.25, 1]], 2)", "0.5,1.0", build_gamma,
     "raised = exp2(log2(abs(img)) * (1 / amount))\n"
     "where(amount == 1, img, where(img < 0, -raised, raised))"},
    {"invert", "img", "The negative: 1 less each colour.", "invert([[0.25, 1]])", "0.75,0.0",
     build_adjustment, "1 - img"},
    {"colormap", "a, name=\"viridis\", low=None, high=None, missing=\"magenta\"",
     "A matrix as an RGB picture, or a vector as colours, by viridis, magma, inferno, plasma, "
     "turbo, coolwarm, gray or a "
     "list of colours.",
     "colormap([[0, 1, 4]], [\"black\", \"red\"])", "0.0,0.0,0.0 0.25,0.0,0.0 1.0,0.0,0.0",
     build_colormap},
};

const FunctionGroup adjustment_functions = {"Colours", functions, COUNT_OF(functions)};
