/* The functions of images that keep or find their structure: arguments and declarations. */
#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "core/integer.h"
#include "ops/groups.h"
#include "ops/image/regions/components.h"
#include "ops/image/window/median.h"
#include "ops/image/window/window.h"

#include <inttypes.h>
#include <math.h>

/* An extreme's window is done in one pass up to the first side, and then in lines of the second. */
enum { LARGEST_SQUARE = 7, LONGEST_LINE = 33, LONGEST_EXTREME = 4095 };
enum { SOBEL_LENGTH, SOBEL_ACROSS, SOBEL_DOWN, SOBEL_STEEPEST };

static const WindowRule extreme = {"ops/image/window/extreme.cl", "extremes", true, 4},
                        bilateral = {"ops/image/window/bilateral.cl", "bilateral means", false, 2},
                        sobel = {"ops/image/window/sobel.cl", "gradients", false, 4},
                        ridges = {"ops/image/window/ridges.cl", "peaks", false, 4};

static int64_t size_argument(Builder *builder, const Value *given, int64_t otherwise, int64_t most)
{
    int64_t size = value_is_given(given) ? value_integer(builder, given, "the size") : otherwise;
    if (size < 1 || size > most)
        VALUE_FAIL(builder, given, "the size must be from 1 to %" PRId64 " pixels, not %" PRId64,
                   most, size);
    return size;
}

static int64_t odd_size_argument(Builder *builder, const Value *given, int64_t otherwise)
{
    int64_t size = size_argument(builder, given, otherwise, LONGEST_WINDOW);
    if (size % 2 == 0)
        VALUE_FAIL(builder, given,
                   "the size must be odd, so that the window has a middle; use %" PRId64
                   " or %" PRId64,
                   size - 1, size + 1);
    return size;
}

/* ---- Ranks, which keep the image's type ------------------------------------------------------ */

/* A kernel's true is -1, which would come before false. */
static Node *rankable(Builder *builder, const Image *image)
{
    return image->stored->type == CLAVE_BOOL ? builder_cast(builder, image->stored, CLAVE_U8)
                                             : image->stored;
}

static Value ranked(Builder *builder, const Image *image, Node *pixels)
{
    return image_result(builder, image, builder_cast(builder, pixels, image->stored->type));
}

static Value build_median(const Call *call)
{
    Builder *builder = call->builder;
    Image image = image_argument(builder, &call->arguments[0]);
    int64_t side = odd_size_argument(builder, &call->arguments[1], 3);
    return ranked(builder, &image, median_filter(builder, rankable(builder, &image), side));
}

/* The extreme of extremes is that of the two reaches together. */
static Value build_extreme(const Call *call)
{
    Builder *builder = call->builder;
    Image image = image_argument(builder, &call->arguments[0]);
    int64_t width = size_argument(builder, &call->arguments[1], 3, LONGEST_EXTREME);
    int64_t height = size_argument(builder, &call->arguments[2], width, LONGEST_EXTREME);
    bool is_small = max_i64(width, height) <= LARGEST_SQUARE;
    Node *pixels = rankable(builder, &image);
    while (width > 1 || height > 1) {
        int64_t wide = min_i64(width, LONGEST_LINE);
        int64_t tall = is_small || wide == 1 ? min_i64(height, LONGEST_LINE) : 1;
        Window window = {&extreme, wide, tall, wide / 2, tall / 2, call->function->detail != NULL};
        pixels = window_filter(builder, window, pixels, image.channels, NULL);
        width -= wide - 1;
        height -= tall - 1;
    }
    return ranked(builder, &image, pixels);
}

/* ---- Smoothing and edges --------------------------------------------------------------------- */

static Value build_bilateral(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Image image = image_argument(builder, &given[0]);
    double sigma = value_is_given(&given[1]) ? amount_argument(builder, &given[1], "sigma", 0) : 3;
    if (!value_is_given(&given[3]) && sigma * 3 >= LONGEST_WINDOW)
        VALUE_FAIL(builder, &given[1], "sigma must be under %d, unless size= gives the window",
                   LONGEST_WINDOW / 3);
    int64_t side =
        odd_size_argument(builder, &given[3], 2 * max_i64(1, llrint(fmin(sigma * 1.5, 1e6))) + 1);
    Node *spread = value_single(builder, &given[2], "color_sigma",
                                builder_variable(builder, number_float(0.1 * image_white(&image))));
    Node *parameters =
        DECOMPOSE(builder, "s = f32([space, color]); -0.72134752 / maximum(s * s, 1e-30)",
                  {"space", builder_variable(builder, number_float(sigma))}, {"color", spread});
    return image_result(builder, &image,
                        window_filter(builder, window_centred(&bilateral, side, 0), image.pixels,
                                      image.channels, parameters));
}

static Value build_sobel(const Call *call)
{
    static const char *const directions[] = {"both", "x", "y", NULL};
    Builder *builder = call->builder;
    Image image = image_argument(builder, &call->arguments[0]);
    size_t variant = value_choice(builder, &call->arguments[1], "the direction", directions);
    return image_result(builder, &image,
                        window_filter(builder, window_centred(&sobel, 3, (int64_t)variant),
                                      image.pixels, image.channels, NULL));
}

static Node *level_argument(Builder *builder, const Value *given, const Image *image,
                            double otherwise)
{
    clave_type type = image->stored->type;
    Node *level =
        value_single(builder, given, "a threshold",
                     builder_variable(builder, number_float(otherwise * image_white(image))));
    if (type_info[type].computes_as != type && type != CLAVE_F16 && node_is_number(level) &&
        !builder_holds(builder, level, &operation_less, 8))
        VALUE_FAIL(
            builder, given,
            "no gradient is so steep in an image that runs from 0 to 1; divide the threshold "
            "by 255");
    /* With room for the rounding of 50 / 255. */
    return type == CLAVE_UNORM8 ? DECOMPOSE(builder, "level * 255 + 1e-3", {"level", level})
                                : level;
}

/* 8-bit pixels are taken as whole numbers, so that equal gradients are equal. */
static Value build_canny(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Image image = image_argument(builder, &given[0]);
    Node *pixels = image.stored->type == CLAVE_UNORM8
                       ? DECOMPOSE(builder, "round(img * 255)", {"img", image.pixels})
                       : image.pixels;
    pixels = window_filter(builder, window_centred(&sobel, 3, SOBEL_STEEPEST), pixels, 1, NULL);
    Node *strengths =
        DECOMPOSE(builder,
                  "low, high = f32(minimum(low, high)), f32(maximum(low, high))\n"
                  "u8(where(peaks > high, 3, where(peaks > low, 1, 0)))",
                  {"peaks", window_filter(builder, window_centred(&ridges, 3, 0), pixels, 1, NULL)},
                  {"low", level_argument(builder, &given[1], &image, 0.2)},
                  {"high", level_argument(builder, &given[2], &image, 0.6)});
    return image_matrix_result(
        builder, &image,
        components_with_seeds(builder, builder_reshape(builder, strengths,
                                                       &(Shape){2, {image.height, image.width}})));
}

static Value build_label(const Call *call)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Image image = image_argument(builder, &given[0]);
    int64_t neighbours =
        value_is_given(&given[1]) ? value_integer(builder, &given[1], "the connectivity") : 8;
    if (neighbours != 4 && neighbours != 8)
        VALUE_FAIL(builder, &given[1], "the connectivity is 8, or 4 to leave out the corners");
    static const char *const lit[] = {"on[..., 0]", "on[..., 0] and on[..., 1]",
                                      "on[..., 0] or on[..., 1] or on[..., 2]",
                                      "(on[..., 0] or on[..., 1] or on[..., 2]) and on[..., 3]"};
    Node *mask = image.is_matrix ? builder_truth(builder, value_node(builder, &given[0]))
                                 : DECOMPOSE(builder, lit[image.channels - 1],
                                             {"on", builder_truth(builder, image.stored)});
    return image_matrix_result(builder, &image, components_label(builder, mask, neighbours == 8));
}

static const Function functions[] = {
    {"median_filter", "img, size=3",
     "The median of the square round each pixel, whose side is odd.",
     "median_filter([[1, 9, 2, 3]], 3)", "1,2,3,3", build_median},
    {"erode", "img, size=3, height=None",
     "The least value in the square round each pixel, or with a height in a rectangle.",
     "erode([[5, 5, 0, 5, 5]], 3)", "5,0,0,0,5", build_extreme},
    {"dilate", "img, size=3, height=None", "As erode, but the greatest value.",
     "dilate([[0, 0, 5, 0, 0]], 3)", "0,5,5,5,0", build_extreme, "greatest"},
    {"bilateral", "img, sigma=3, color_sigma=0.1, size=None",
     "A blur that keeps edges: neighbours count less as they lie further off, and as their colours "
     "differ.",
     "round(bilateral([[0.0, 0, 1, 1]]), 3)", "0.0,0.0,1.0,1.0", build_bilateral},
    {"sobel", "img, direction=\"both\"",
     "The length of Sobel's gradient, or its signed part along \"x\" or \"y\".",
     "sobel([[0, 0, 1, 1]])", "0.0,4.0,4.0,0.0", build_sobel},
    {"canny", "img, low=0.2, high=0.6",
     "Canny's thin edges: where the gradient peaks above low, in lines that somewhere pass high.",
     "i32(canny([[0.0, 0, 1, 1]]))", "0,1,0,0", build_canny},
    {"label", "mask, connectivity=8",
     "Numbers the connected regions that are not zero, from 1. With 4, corners do not connect.",
     "label([[1, 0, 1], [1, 0, 0]])", "1,0,2 1,0,0", build_label},
};

const FunctionGroup feature_functions = {"Edges and regions", functions, COUNT_OF(functions)};
