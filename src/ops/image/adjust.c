/* The functions of images that work a pixel at a time. They are ordinary nodes, so they fuse. */
#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "ops/groups.h"
#include "ops/image/colormap.h"
#include "ops/image/image.h"

/* The detail is a decomposition for the colours, of `img` and the `amount` if the function takes
 * one. */
static Value build_adjustment(const Call *call)
{
    Builder *builder = call->builder;
    Image image = unit_image_argument(builder, &call->arguments[0]);
    Node *amount =
        call->is_bound[1] ? image_amount_argument(builder, &call->arguments[1], &image) : NULL;
    Node *colors = DECOMPOSE(builder, call->function->detail, {"img", image.pixels},
                             {amount ? "amount" : NULL, amount});
    return image_result(builder, &image, image_with_colors(builder, &image, colors));
}

static Value build_gamma(const Call *call)
{
    Node *gamma = value_node(call->builder, &call->arguments[1]);
    if (node_is_number(gamma) && builder_holds(call->builder, gamma, &operation_less_equal, 0))
        VALUE_FAIL(call->builder, &call->arguments[1], "g must be above 0; 1 changes nothing");
    return build_adjustment(call);
}

static Value build_gray(const Call *call)
{
    Builder *builder = call->builder;
    Image image = unit_image_argument(builder, &call->arguments[0]);
    if (image.channels < 3)
        return image_result(builder, &image, image.pixels);
    Node *gray = DECOMPOSE(builder,
                           "r = img[..., 0:1]; g = img[..., 1:2]; b = img[..., 2:3]\n"
                           "where(r == g and g == b, g, 0.299 * r + 0.587 * g + 0.114 * b)",
                           {"img", image.pixels});
    if (!has_alpha(image.channels))
        return value_of(gray);
    Image last_two = {DECOMPOSE(builder, "img[..., 2:4]", {"img", image.pixels}), image.height,
                      image.width, 2};
    return value_of(image_with_colors(builder, &last_two, gray));
}

/* The detail makes three channels, x, y and z, from a, b and c. */
static Value build_color_space(const Call *call)
{
    Builder *builder = call->builder;
    Image image = unit_image_argument(builder, &call->arguments[0]);
    const char *text = text_format(
        builder->arena,
        "a, b, c = img[..., 0], img[..., %d], img[..., %d]\n%s\nstack([x, y, z%s], axis=2)",
        image.channels > 2, 2 * (image.channels > 2), (const char *)call->function->detail,
        has_alpha(image.channels) ? ", img[..., -1]" : "");
    return value_of(DECOMPOSE(builder, text, {"img", image.pixels}));
}

static Value build_from_hsv(const Call *call)
{
    if (image_argument(call->builder, &call->arguments[0]).channels < 3)
        VALUE_FAIL(
            call->builder, &call->arguments[0],
            "expected hue, saturation and value as channels, as stack([h, s, v], axis=2) gives");
    return build_color_space(call);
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
    {"hsv", "img", "Hue, saturation and value, each from 0 to 1. Alpha is kept.",
     "hsv([[[0.0, 1, 1]]])[0]", "0.5,1.0,1.0", build_color_space,
     "z = maximum(maximum(a, b), c); chroma = z - minimum(minimum(a, b), c)\n"
     "side = where(z == a, b - c, where(z == b, c - a, a - b)) / chroma\n"
     "turn = (side + where(z == a, f32(0), where(z == b, f32(2), f32(4)))) / 6\n"
     "x = where(chroma == 0, 0, where(turn < 0, turn + 1, turn))\n"
     "y = where(chroma == 0, 0, chroma / z)"},
    {"from_hsv", "img", "The way back from hsv. The hue goes round, so it may be any number.",
     "from_hsv([[[1.5, 1, 1]]])[0]", "0.0,1.0,1.0", build_from_hsv,
     "h = (a - floor(a)) * 6\n"
     "x = c - c * b * clip(2 - abs(h - 3), 0, 1); y = c - c * b * clip(abs(h - 2) - 1, 0, 1)\n"
     "z = c - c * b * clip(abs(h - 4) - 1, 0, 1)"},
    {"colormap", "a, name=\"viridis\", low=None, high=None, missing=\"magenta\"",
     "A matrix as an RGB picture, or a vector as colours, by viridis, magma, inferno, plasma, "
     "turbo, coolwarm, gray or a "
     "list of colours.",
     "colormap([[0, 1, 4]], [\"black\", \"red\"])", "0.0,0.0,0.0 0.25,0.0,0.0 1.0,0.0,0.0",
     build_colormap},
};

const FunctionGroup adjustment_functions = {"Colours", functions, COUNT_OF(functions)};
