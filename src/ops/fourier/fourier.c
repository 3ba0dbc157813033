/* The functions of NumPy's fft: their arguments. */
#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/complex.h"
#include "compiler/ir/builder/view.h"
#include "ops/fourier/frames.h"
#include "ops/fourier/transform.h"
#include "ops/groups.h"

#include <inttypes.h>
#include <math.h>

enum { A, LENGTHS, AXES, NORM };
enum { ALL_AXES };

typedef struct Variant {
    int64_t axis_count; /* that it takes if none are given */
    bool is_inverse, is_real;
} Variant;

/* Their number, and each in turn. */
static Shape axes_of(const Call *call, int64_t rank)
{
    Builder *builder = call->builder;
    const Value *given = call->arguments;
    int64_t usual = ((const Variant *)call->function->detail)->axis_count;
    size_t count, length_count;
    const Value *items = value_items(&given[AXES], &count);
    value_items(&given[LENGTHS], &length_count);
    Shape axes = {0};
    for (size_t i = 0; value_is_given(&given[AXES]) && i < count; i++)
        builder_add_axis(builder, &axes, value_axis(builder, &items[i], rank));
    if (!value_is_given(&given[AXES])) {
        int64_t wanted = usual                             ? usual
                         : value_is_given(&given[LENGTHS]) ? (int64_t)length_count
                                                           : rank;
        if (wanted > rank)
            VALUE_FAIL(builder, &given[A],
                       "%s needs %" PRId64 " ax%ss here, but the array has %" PRId64,
                       call->function->name, wanted, wanted == 1 ? "i" : "e", rank);
        for (int64_t axis = rank - wanted; axis < rank; axis++)
            builder_add_axis(builder, &axes, axis);
    }
    if (usual == 1 && axes.rank != 1)
        VALUE_FAIL(builder, &given[AXES], "%s takes one axis; for several, write %sn",
                   call->function->name, call->function->name);
    if (value_is_given(&given[LENGTHS]) && (int64_t)length_count != axes.rank)
        VALUE_FAIL(builder, &given[LENGTHS], "give one length for each of the %" PRId64 " axes",
                   axes.rank);
    return axes;
}

static int64_t length_of(const Call *call, int64_t number, int64_t own, int64_t otherwise)
{
    Builder *builder = call->builder;
    const Value *given = &call->arguments[LENGTHS];
    const Value *item = value_is_sequence(given) ? &given->items[number] : given;
    int64_t length = value_is_given(item) ? value_integer(builder, item, "a length") : otherwise;
    length = length == -1 && value_is_sequence(given) ? own : length;
    if (length < 1 || length > LONGEST_TRANSFORM)
        VALUE_FAIL(builder, value_is_given(item) ? item : &call->arguments[A],
                   "a transform needs from 1 to 2^30 points, but this has %" PRId64, length);
    return length;
}

static double scale_of(const Call *call, int64_t length)
{
    enum { BACKWARD, ORTHO, FORWARD };
    static const char *const norms[] = {"backward", "ortho", "forward", NULL};
    bool is_inverse = ((const Variant *)call->function->detail)->is_inverse;
    size_t norm = value_choice(call->builder, &call->arguments[NORM], "norm", norms);
    return norm == ORTHO                      ? 1 / sqrt((double)length)
           : is_inverse == (norm == BACKWARD) ? 1 / (double)length
                                              : 1;
}

/* The real transform takes the last of the axes: before the others, or as an inverse after them. */
static Value build_transform(const Call *call)
{
    Builder *builder = call->builder;
    const Variant *variant = call->function->detail;
    Node *a = value_array(builder, &call->arguments[A]);
    bool takes_reals = variant->is_real && !variant->is_inverse;
    if (takes_reals && node_is_complex(a))
        VALUE_FAIL(builder, &call->arguments[A],
                   "%s needs real numbers; for complex ones, write %s", call->function->name,
                   call->function->name + 1);
    clave_type type = builder_float_type(builder, complex_part(builder, a, REAL));
    a = builder_cast(builder, a, takes_reals ? type : type_complex_of(type));
    Shape axes = axes_of(call, a->shape.rank), given = a->shape;
    for (int64_t step = 0; step < axes.rank; step++) {
        int64_t number = variant->is_real && variant->is_inverse ? step : axes.rank - 1 - step;
        int64_t axis = axes.lengths[number], own = given.lengths[axis];
        bool is_real = variant->is_real && number == axes.rank - 1;
        int64_t length =
            length_of(call, number, own, is_real && variant->is_inverse ? 2 * (own - 1) : own);
        double scale = scale_of(call, length);
        a = is_real ? (takes_reals ? transform_real : transform_to_real)(builder, a, axis, length,
                                                                         scale)
                    : transform_complex(builder, a, axis, length, variant->is_inverse, scale);
    }
    return value_of(a);
}

/* With a `detail`, back again. */
static Value build_shift(const Call *call)
{
    Builder *builder = call->builder;
    Node *x = value_array(builder, &call->arguments[0]);
    int64_t axes = value_axes(builder, &call->arguments[1], x->shape.rank);
    for (int64_t axis = 0; axis < x->shape.rank; axis++) {
        int64_t shift = x->shape.lengths[axis] / 2 * (call->function->detail ? -1 : 1);
        if (axes >> axis & 1)
            x = DECOMPOSE(builder, "roll(x, shift, axis=axis)", {"x", x},
                          {"shift", builder_size(builder, shift)},
                          {"axis", builder_size(builder, axis)});
    }
    return value_of(x);
}

/* Its detail makes them. */
static Value build_frequencies(const Call *call)
{
    if (value_integer(call->builder, &call->arguments[0], "n") < 1)
        VALUE_FAIL(call->builder, &call->arguments[0], "a transform needs at least 1 point");
    return build_decomposition(call);
}

#define ONE "a, n=None, axis=-1, norm=None"
#define TWO "a, s=None, axes=None, norm=None"
#define AS(...) build_transform, (&(const Variant){__VA_ARGS__})

static const Function functions[] = {
    {"fft", ONE,
     "The discrete Fourier transform of n points. norm is \"backward\", \"ortho\" or \"forward\".",
     "fft([1, 2])", "3.0+0.0j -1.0+0.0j", AS(1)},
    {"ifft", ONE, "The inverse of fft.", "real(ifft([3, -1]))", "1.0 2.0", AS(1, true)},
    {"rfft", ONE,
     "The first n // 2 + 1 terms of the fft of real numbers; the rest are their conjugates.",
     "abs(rfft([1, 0, -1, 0]))", "0.0 2.0 0.0", AS(1, false, true)},
    {"irfft", ONE, "The inverse of rfft. Give n, unless it is even.", "irfft([3, -1])", "1.0 2.0",
     AS(1, true, true)},
    {"fft2", TWO, "fft along two axes, by default the last, with the lengths s.",
     "real(fft2([[1, 2], [3, 4]]))", "10.0,-2.0 -4.0,0.0", AS(2)},
    {"ifft2", TWO, "The inverse of fft2.", "real(ifft2([[4, 0], [0, 0]]))", "1.0,1.0 1.0,1.0",
     AS(2, true)},
    {"rfft2", TWO, "rfft along the last of two axes, and then fft along the other.",
     "abs(rfft2([[1, 2], [3, 4]]))", "10.0,2.0 4.0,0.0", AS(2, false, true)},
    {"irfft2", TWO, "The inverse of rfft2.", "irfft2([[4, 0], [0, 0]])", "1.0,1.0 1.0,1.0",
     AS(2, true, true)},
    {"fftn", TWO, "fft along any axes, by default all.", "fftn([1, 2])", "3.0+0.0j -1.0+0.0j",
     AS(ALL_AXES)},
    {"ifftn", TWO, "The inverse of fftn.", "real(ifftn([3, -1]))", "1.0 2.0", AS(ALL_AXES, true)},
    {"rfftn", TWO, "rfft along the last of some axes, and then fft along the others.",
     "abs(rfftn([1, 0, -1, 0]))", "0.0 2.0 0.0", AS(ALL_AXES, false, true)},
    {"irfftn", TWO, "The inverse of rfftn.", "irfftn([3, -1])", "1.0 2.0",
     AS(ALL_AXES, true, true)},
    {"fftfreq", "n, d=1", "The frequency of each term of fft, for samples that are d apart.",
     "fftfreq(4)", "0.0 0.25 -0.5 -0.25", build_frequencies,
     "k = arange(n); where(2 * k < n, k, k - n) * (1 / (n * d))"},
    {"rfftfreq", "n, d=1", "The same for rfft.", "rfftfreq(4, 1 / 8)", "0.0 2.0 4.0",
     build_frequencies, "arange(n // 2 + 1) * (1 / (n * d))"},
    {"fftshift", "x, axes=None", "Moves frequency 0 to the middle.", "fftshift([0, 1, -1])",
     "-1 0 1", build_shift},
    {"ifftshift", "x, axes=None", "The inverse of fftshift.", "ifftshift([-1, 0, 1])", "0 1 -1",
     build_shift, "back"},
    {"hanning", "n", "Hann's window: n weights that rise from 0 to 1 and fall again.", "hanning(3)",
     "0.0 1.0 0.0", DECOMPOSED("0.5 + 0.5 * cos(pi * arange(1 - n, n, 2) / max(n - 1, 1))")},
    {"spectrogram", "x, size=256, hop=None, window=None",
     "abs(rfft(frame * window)), with a row for each whole frame along the last axis. By default "
     "frames overlap by half, and the window is hanning(size).",
     "spectrogram([1, 1, 1, -1], 2, 2, [1, 1])", "2.0,0.0 0.0,2.0", build_spectrogram},
};

const FunctionGroup fourier_functions = {"Fourier transforms", functions, COUNT_OF(functions)};
