/* The functions of images that go by the spread of their values. */
#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "ops/groups.h"
#include "ops/image/image.h"

static bool has_bytes(const Image *image)
{
    return image->stored->type == CLAVE_U8 || image->stored->type == CLAVE_UNORM8;
}

static Node *literal(Builder *builder, double value)
{
    return builder_literal(builder, number_float(value));
}

static Node *colors_of(Builder *builder, const Image *image)
{
    return has_alpha(image->channels) ? DECOMPOSE(builder, "img[..., :-1]", {"img", image->pixels})
                                      : image->pixels;
}

/* The last of 256 bins on the dark side of the split with the greatest variance between the sides.
 */
static Node *otsu_bin(Builder *builder, Node *bins)
{
    return DECOMPOSE(
        builder,
        "counts = histogram(bins, 256, [0, 256])\n"
        "dark = f64(cumsum(counts)); sums = f64(cumsum(counts * arange(256)))\n"
        "spread = sums[-1] * dark - sums * dark[-1]; sizes = dark * (dark[-1] - dark)\n"
        "f32(argmax(where(sizes > 0, spread * spread / sizes, 0)))",
        {"bins", bins});
}

#define FINITE_RANGE "nanmin(where(isinf(a), nan, a)), nanmax(where(isinf(a), nan, a))"

static Value build_threshold(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Image image = image_argument(builder, &given[0]);
    Node *gray = DECOMPOSE(builder, "gray(img)[..., 0]", {"img", image.pixels}), *level;
    if (value_is_given(&given[1])) {
        level = value_node(builder, &given[1]);
        if (level->shape.rank == IMAGE_RANK)
            level = DECOMPOSE(builder, "gray(f32(a))[..., 0]", {"a", level});
    } else if (has_bytes(&image)) {
        gray = DECOMPOSE(builder, "round(gray * scale)", {"gray", gray},
                         {"scale", literal(builder, UINT8_MAX / image_white(&image))});
        level = otsu_bin(builder, gray);
    } else {
        const Value *range =
            builder_decompose(builder, FINITE_RANGE, (Binding[]){{"a", gray}, {0}}).items;
        Node *low = range[0].node, *high = range[1].node;
        Node *bins = DECOMPOSE(builder, "floor((a - low) / (high - low) * 256)", {"a", gray},
                               {"low", low}, {"high", high});
        level = DECOMPOSE(builder, "low + (bin + 0.5) / 256 * (high - low)", {"low", low},
                          {"high", high}, {"bin", otsu_bin(builder, bins)});
    }
    if (!shape_spreads_to(&level->shape, &gray->shape))
        VALUE_FAIL(builder, &given[1],
                   "the level must be a number, or one for each pixel, but its shape is %s",
                   shape_text(&level->shape).text);
    return image_matrix_result(builder, &image,
                               builder_binary(builder, &operation_less, level, gray));
}

static Value build_levels(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Image image = image_argument(builder, &given[0]);
    const Value *range = builder_decompose(builder, FINITE_RANGE,
                                           (Binding[]){{"a", colors_of(builder, &image)}, {0}})
                             .items;
    Node *ends[2];
    for (size_t i = 0; i < 2; i++)
        ends[i] = value_is_given(&given[1 + i])
                      ? image_amount_argument(builder, &given[1 + i], &image)
                      : range[i].node;
    Node *colors = DECOMPOSE(
        builder,
        "clip(where(black == white, f32(img >= white), (img - black) / (white - black)), 0, 1)",
        {"img", image.pixels}, {"black", ends[0]}, {"white", ends[1]});
    image.pixels = DECOMPOSE(builder, "img / white", {"img", image.pixels},
                             {"white", literal(builder, image_white(&image))});
    Value result = image_result(builder, &image, image_with_colors(builder, &image, colors));
    return value_is_given(&given[3]) ? CALL_DECOMPOSE(call, "gamma(img, g)", {"img", result.node})
                                     : result;
}

static Value build_equalize(const Call *call)
{
    Builder *builder = call->builder;
    Image image = image_argument(builder, &call->arguments[0]);
    if (image_white(&image) == 1)
        unit_image_argument(builder, &call->arguments[0]);
    int64_t top = has_bytes(&image) ? UINT8_MAX : UINT16_MAX;
    Node *colors =
        DECOMPOSE(builder,
                  "n = img.shape[2]; size = n * (top + 1)\n"
                  "level = round(clip(where(isnan(img), 0, img) * (top / white), 0, top))\n"
                  "place = i32(level) + i32(arange(n)) * (top + 1)\n"
                  "below = cumsum(reshape(histogram(place, size, [0, size]), [n, -1]), axis=1)\n"
                  "total = below[:, -1:]; darkest = min(where(below > 0, below, total), axis=1, "
                  "keepdims=true)\n"
                  "spread = round(f32(below - darkest) * (top / f32(total - darkest)))\n"
                  "table = where(total > darkest, spread, f32(arange(top + 1))) / (top / white)\n"
                  "where(isnan(img), nan, ravel(table)[place])",
                  {"img", image.pixels}, {"top", builder_literal(builder, number_integer(top))},
                  {"white", literal(builder, image_white(&image))});
    return image_result(builder, &image, image_with_colors(builder, &image, colors));
}

static const Function functions[] = {
    {"threshold", "img, level=None",
     "Whether each pixel's luma is above the level, which is by default chosen by Otsu's method.",
     "i32(threshold([[0.1, 0.2, 0.7, 0.9]]))", "0,0,1,1", build_threshold},
    {"levels", "img, black=None, white=None, g=1",
     "Stretches the colours from black to white, by default the least and the greatest, over 0 to "
     "1, "
     "and then applies gamma g.",
     "levels([[2, 3, 6]])", "0.0,0.25,1.0", build_levels},
    {"equalize", "img", "Spreads each colour's values evenly, by its histogram.",
     "round(equalize([[0.1, 0.2, 0.9]]), 2)", "0.0,0.5,1.0", build_equalize, .alias = "equalise"},
};

const FunctionGroup tone_functions = {"Tones", functions, COUNT_OF(functions)};
