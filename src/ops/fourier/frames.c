#include "ops/fourier/frames.h"

#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"

#include <inttypes.h>

enum { USUAL_SIZE = 256 };

static int64_t positive(Builder *builder, const Value *given, const char *what, int64_t otherwise)
{
    int64_t count = value_is_given(given) ? value_integer(builder, given, what) : otherwise;
    if (count < 1)
        VALUE_FAIL(builder, given, "%s must be at least 1", what);
    return count;
}

Value build_spectrogram(const Call *call)
{
    enum { X, SIZE, HOP, WINDOW };
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    Node *x = value_array(builder, &given[X]);
    int64_t size = positive(builder, &given[SIZE], "size", USUAL_SIZE);
    int64_t hop = positive(builder, &given[HOP], "hop", size - size / 2);
    if (x->shape.rank == 0 || shape_row_length(&x->shape) < size)
        VALUE_FAIL(builder, &given[X],
                   "a frame needs %" PRId64 " samples on the last axis, but the shape is %s%s",
                   size, shape_text(&x->shape).text,
                   x->shape.rank == 2 ? "; for a sound's channels, write x.T or mean(x, axis=1)"
                                      : "");
    Node *window = value_is_given(&given[WINDOW])
                       ? value_array(builder, &given[WINDOW])
                       : DECOMPOSE(builder, "hanning(n)", {"n", builder_size(builder, size)});
    if (!shape_equal(&window->shape, &(Shape){1, {size}}))
        VALUE_FAIL(builder, &given[WINDOW],
                   "the window needs %" PRId64 " weights, as size says, but its shape is %s", size,
                   shape_text(&window->shape).text);
    clave_type type =
        type_is_complex(x->type) ? type_info[x->type].stored_as : builder_float_type(builder, x);
    return value_of(DECOMPOSE(
        builder,
        type_is_complex(x->type) ? "abs(fft(frames * window))" : "abs(rfft(frames * window))",
        {"frames", builder_frames(builder, x, size, hop)},
        {"window", builder_stored(builder, builder_cast(builder, window, type))}));
}
