/* A line that is too long for one kernel is a matrix, transformed along each axis in turn (Bailey's
 * four steps). A length with a large prime factor is a convolution of a smooth length (Bluestein).
 * A real line is a complex one of half the length. */
#include "ops/fourier/transform.h"

#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/complex.h"
#include "compiler/ir/builder/view.h"
#include "compiler/partition/box.h"
#include "core/integer.h"
#include "ops/fourier/lines.h"
#include "ops/fourier/roots.h"

/* A CPU fills its lanes with lines, and so makes several of one that is this long. */
enum { FEWEST_LINES = 4, SHORTEST_SPLIT_LINE = 1024 };
enum { LARGEST_QUICK_RADIX = 109, LONGEST_FILTER_FROM_HOST = 16384 };

static Shape with_length(const Node *node, int64_t axis, int64_t length)
{
    Shape shape = node->shape;
    shape.lengths[axis] = length;
    return shape;
}

static Node *zeros_like(Builder *builder, const Node *node, clave_type type, int64_t axis,
                        int64_t length)
{
    Shape shape = with_length(node, axis, length);
    return builder_fill(builder, builder_literal(builder, number_integer(0)), type, &shape);
}

static Node *resized(Builder *builder, Node *node, int64_t axis, int64_t length)
{
    int64_t missing = length - node->shape.lengths[axis];
    if (missing > 0)
        return builder_concat(
            builder, (Node *[]){node, zeros_like(builder, node, node->type, axis, missing)}, 2,
            axis);
    return builder_part(builder, node, &(Box){node->shape},
                        &(Box){with_length(node, axis, length)});
}

/* With one axis as two. */
static Node *folded(Builder *builder, Node *node, int64_t axis, int64_t inner)
{
    Shape shape = {0};
    for (int64_t own = 0; own < node->shape.rank; own++) {
        builder_add_axis(builder, &shape, node->shape.lengths[own] / (own == axis ? inner : 1));
        if (own == axis)
            builder_add_axis(builder, &shape, inner);
    }
    return builder_reshape(builder, node, &shape);
}

/* A vector, to be broadcast along an axis of the node. */
static Node *along(Builder *builder, Node *vector, const Node *node, int64_t axis)
{
    Shape shape = {node->shape.rank - axis, {vector->shape.lengths[0]}};
    for (int64_t own = 1; own < shape.rank; own++)
        shape.lengths[own] = 1;
    return builder_reshape(builder, vector, &shape);
}

/* ---- Complex lines --------------------------------------------------------------------------- */

/* Of those with no prime factor past 7, the one whose passes cost least. */
static int64_t smooth_length(int64_t least)
{
    enum { PASSES_IN_AND_OUT = 3 };
    int64_t best = 0, least_cost = INT64_MAX;
    for (int64_t odd = 1; odd < 128; odd += 2) {
        int64_t bits = bits_to_count(divide_up(least, odd)),
                passes = PASSES_IN_AND_OUT + divide_up(bits, 3);
        for (int64_t rest = odd; rest > 1; rest /= largest_prime_factor(rest))
            passes++;
        if (largest_prime_factor(odd) <= 7 && (odd << bits) * passes < least_cost) {
            best = odd << bits;
            least_cost = best * passes;
        }
    }
    return best;
}

static bool is_short(const Builder *builder, const Node *z, int64_t axis, int64_t length)
{
    int64_t lines = shape_size(&z->shape) / z->shape.lengths[axis];
    bool lacks_lines = builder->target && builder->target->long_runs && lines < FEWEST_LINES &&
                       length >= SHORTEST_SPLIT_LINE;
    return !lacks_lines && length <= lines_longest(builder, z->type, largest_prime_factor(length),
                                                   axis < z->shape.rank - 1);
}

/* A large radix does better up to a point, and further where the convolution takes several kernels.
 */
static bool needs_convolution(const Builder *builder, const Node *z, int64_t axis, int64_t length)
{
    int64_t prime = largest_prime_factor(length);
    return prime > LARGEST_RADIX || (prime > LARGEST_QUICK_RADIX &&
                                     is_short(builder, z, axis, smooth_length(2 * length - 1)));
}

static bool fits_one_kernel(const Builder *builder, const Node *z, int64_t axis, int64_t length)
{
    return is_short(builder, z, axis, length) && !needs_convolution(builder, z, axis, length);
}

static Node *transform(Builder *builder, Node *z, Transform wanted);

static Node *in_two_steps(Builder *builder, Node *z, Transform wanted)
{
    int64_t length = wanted.length, axis = wanted.axis, second = 1;
    int64_t longest = lines_longest(builder, z->type, largest_prime_factor(length), true);
    for (int64_t factor = 2; factor <= longest && factor < length && second * second < length;
         factor++)
        second = length % factor ? second : factor;
    Node *matrix = folded(builder, resized(builder, z, axis, length), axis, second);
    matrix = transform(builder, matrix,
                       (Transform){axis, length / second, length / second, wanted.is_inverse, 1});
    matrix = lines_transform(builder, matrix,
                             (Transform){axis + 1, second, second, wanted.is_inverse, wanted.scale,
                                         .is_second_step = true});
    Shape shape = with_length(z, axis, length);
    return resized(builder, builder_reshape(builder, matrix, &shape), axis, wanted.kept);
}

/* The circular convolution with what `filter` is the transform of. */
static Node *filtered(Builder *builder, Node *z, Node *filter, Transform wanted)
{
    if (fits_one_kernel(builder, z, wanted.axis, wanted.length))
        return lines_filter(builder, z, filter, wanted);
    z = transform(builder, z, (Transform){wanted.axis, wanted.length, wanted.length, .scale = 1});
    wanted.is_inverse = true;
    return transform(
        builder,
        builder_binary(builder, &operation_multiply, z, along(builder, filter, z, wanted.axis)),
        wanted);
}

/* A short one from the host is more accurate, and spares the device two programs. */
static Node *chirp_filter(Builder *builder, Node *chirp, int64_t padded)
{
    int64_t length = chirp->shape.lengths[0];
    if (padded <= LONGEST_FILTER_FROM_HOST)
        return roots_chirp_filter(builder, type_of_parts(chirp->type), length, padded);
    Node *filter = DECOMPOSE(builder,
                             "at = minimum(arange(m), m - arange(m))\n"
                             "where(at < n, conj(take(c, minimum(at, n - 1))), 0)",
                             {"c", chirp}, {"m", builder_size(builder, padded)},
                             {"n", builder_size(builder, length)});
    return transform(builder, builder_stored(builder, filter),
                     (Transform){0, padded, padded, .scale = 1 / (double)padded});
}

static Node *by_convolution(Builder *builder, Node *z, Transform wanted)
{
    int64_t axis = wanted.axis, length = wanted.length, padded = smooth_length(2 * length - 1);
    Node *chirp = roots_vector(builder, type_info[z->type].stored_as, length, 2 * length, true);
    Node *filter = chirp_filter(builder, chirp, padded);
    if (wanted.is_inverse) {
        chirp = complex_conjugate(builder, chirp);
        filter = complex_conjugate(builder, filter); /* since the chirp is symmetric */
    }
    Node *own = along(builder, resized(builder, chirp, 0, z->shape.lengths[axis]), z, axis);
    z = filtered(builder, builder_binary(builder, &operation_multiply, z, own), filter,
                 (Transform){axis, padded, wanted.kept, .scale = wanted.scale});
    return builder_binary(builder, &operation_multiply, z,
                          along(builder, resized(builder, chirp, 0, wanted.kept), z, axis));
}

static Node *transform(Builder *builder, Node *z, Transform wanted)
{
    if (shape_size(&z->shape) == 0)
        return zeros_like(builder, z, z->type, wanted.axis, wanted.kept);
    z = resized(builder, z, wanted.axis, min_i64(wanted.length, z->shape.lengths[wanted.axis]));
    if (fits_one_kernel(builder, z, wanted.axis, wanted.length))
        return lines_transform(builder, z, wanted);
    return (needs_convolution(builder, z, wanted.axis, wanted.length)
                ? by_convolution
                : in_two_steps)(builder, z, wanted);
}

Node *transform_complex(Builder *builder, Node *z, int64_t axis, int64_t length, bool is_inverse,
                        double scale)
{
    return transform(builder, z, (Transform){axis, length, length, is_inverse, scale});
}

/* ---- Real lines ------------------------------------------------------------------------------ */

static Node *transform_real_rows(Builder *builder, Node *x, int64_t length, double scale)
{
    int64_t last = x->shape.rank - 1, half = length / 2;
    int64_t given = min_i64(length, round_up(x->shape.lengths[last], 2));
    Node *z = complex_from_interleaved(builder,
                                       folded(builder, resized(builder, x, last, given), last, 2));
    if (fits_one_kernel(builder, z, last, half))
        return lines_transform(builder, z,
                               (Transform){last, half, half + 1, .scale = scale, .is_real = true});
    return DECOMPOSE(
        builder,
        "z = concat(z, z[..., :1], axis=-1); mirror = conj(z[..., ::-1]); odd = z - mirror\n"
        "z + mirror + complex(odd.imag, -odd.real) * roots",
        {"z", transform(builder, z, (Transform){last, half, half, .scale = scale / 2})},
        {"roots", roots_vector(builder, x->type, half + 1, length, false)});
}

Node *transform_real(Builder *builder, Node *x, int64_t axis, int64_t length, double scale)
{
    if (length % 2 == 0 && axis == x->shape.rank - 1 && shape_size(&x->shape) > 0)
        return transform_real_rows(builder, x, length, scale);
    return transform(builder, builder_cast(builder, x, type_complex_of(x->type)),
                     (Transform){axis, length, length / 2 + 1, .scale = scale});
}

/* For a long line, it does what `tangled` in passes.cl does. */
static Node *transform_rows_to_pairs(Builder *builder, Node *z, int64_t length, double scale)
{
    int64_t last = z->shape.rank - 1, half = length / 2;
    if (fits_one_kernel(builder, z, last, half))
        return lines_transform(builder, z,
                               (Transform){last, half, half, true, scale, .is_real = true});
    Node *roots = roots_vector(builder, type_info[z->type].stored_as, half, length, false);
    Node *both = DECOMPOSE(
        builder,
        "real_ends(v) = complex(v.real, where(at == 0, 0, v.imag))\n"
        "own, mirror = real_ends(z[..., :-1]), conj(real_ends(z[..., :0:-1]))\n"
        "odd = (own - mirror) * conj(roots); own + mirror + complex(-odd.imag, odd.real)",
        {"z", z}, {"roots", roots}, {"at", builder_coordinates(builder, &roots->shape, 0)});
    return transform_complex(builder, both, last, half, true, scale);
}

Node *transform_to_real(Builder *builder, Node *z, int64_t axis, int64_t length, double scale)
{
    z = resized(builder, z, axis, length / 2 + 1);
    if (length % 2 == 0 && axis == z->shape.rank - 1 && shape_size(&z->shape) > 0) {
        Shape shape = with_length(z, axis, length);
        return builder_reshape(
            builder,
            complex_interleaved(builder, transform_rows_to_pairs(builder, z, length, scale)),
            &shape);
    }
    /* Each of the other terms stands for its conjugate too. */
    z = DECOMPOSE(builder, "where(at == 0 or 2 * at == n, z.real, 2 * z)", {"z", z},
                  {"at", builder_coordinates(builder, &z->shape, axis)},
                  {"n", builder_size(builder, length)});
    return complex_part(builder, transform_complex(builder, z, axis, length, true, scale), REAL);
}

Node *transform_filter_rows(Builder *builder, Node *x, Node *filter, int64_t kept)
{
    int64_t last = x->shape.rank - 1, length = x->shape.lengths[last], half = length / 2;
    double scale = 1 / (double)length;
    Node *wide = builder_cast(builder, x, type_of_parts(filter->type));
    Node *z = complex_from_interleaved(builder, folded(builder, wide, last, 2));
    if (fits_one_kernel(builder, z, last, half)) {
        z = lines_filter(builder, z, builder_stored(builder, filter),
                         (Transform){last, half, kept / 2, .scale = scale, .is_real = true});
    } else {
        z = builder_binary(builder, &operation_multiply,
                           transform_real_rows(builder, wide, length, 1), filter);
        z = resized(builder, transform_rows_to_pairs(builder, z, length, scale), last, kept / 2);
    }
    Shape shape = with_length(x, last, kept);
    Node *pairs = builder_cast(builder, complex_interleaved(builder, z), x->type);
    return builder_reshape(builder, builder_stored(builder, pairs), &shape);
}
