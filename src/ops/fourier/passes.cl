/* The passes over some lines in fast memory, and what comes just before and after them. Whoever
 * includes this says where those are, and who takes which:
 *
 *   Cells                                      a pointer to them
 *   Roots, ROOTS_OF(pass)                      a pointer to the roots of a radix
 *   EACH_BUTTERFLY(first, j, radix, stride)    where each starts, and its place within its stride
 *   EACH_LARGE_TASK(first, j, block, blocks, radix, stride)   the same, for each block of results
 */
#include "ops/fourier/butterflies.cl"

typedef struct {
    int radix, stride, twiddles, roots;
} Pass;

/* Oclgrind cannot run what inlining makes of `restrict`. */
#if CLANG_BUILTINS
#define UNALIASED restrict
#else
#define UNALIASED
#endif

#define TABLES                                                                                     \
    global const ELEMENT *UNALIASED table, global const int *pass_table,                           \
        global const int *UNALIASED places, Index pass_count, Index n, Index given, Index kept,    \
        Index extra, Index fine_bits, Index turn, ELEMENT scale, global ELEMENT *room,             \
        global const long *lengths, Index lines
#define TABLES_PASSED                                                                              \
    table, pass_table, places, pass_count, n, given, kept, extra, fine_bits, turn, scale, room,    \
        lengths, lines
#define ROOTS ((global const Root *)table)

/* Its coordinates on the other axes. */
typedef struct {
    Index on[OTHER_AXES + 1];
} Line;

/* The last of those axes counts as a multiple of `step`. */
INLINE Line line_of(Index number, global const long *lengths, int step)
{
    Line line = {{0}};
    UNROLLED (i, OTHER_AXES - 1) {
        const int axis = OTHER_AXES - 1 - i;
        const Index count = i ? (Index)lengths[axis] : DIVIDE_UP((Index)lengths[axis], step) * step;
        line.on[axis] = number % count;
        number /= count;
    }
    line.on[0] = number;
    return line;
}

/* A GPU multiplies faster than it reads, and so makes most of them from two others. */
INLINE void twiddle(TABLES, Complex *x, Pass pass, int j)
{
    global const Root *factors = ROOTS + pass.twiddles + j;
    if (pass.stride == 1)
        return;
#define FACTOR(k) spread(factors[((k)-1) * pass.stride])
    EACH_BELOW (k, pass.radix) {
        if (k == 0)
            continue;
        x[k] = times(x[k], !LONG_RUNS && k > 4 && k % 4 ? times(FACTOR(k - k % 4), FACTOR(k % 4))
                                                        : FACTOR(k));
    }
}

/* Backwards, the passes take what they left in its scrambled order, and give its transform in the
 * natural one. */
INLINE void run_pass(TABLES, Cells cells, Pass pass, bool is_backwards)
{
    EACH_BUTTERFLY (first, j, pass.radix, pass.stride) {
        Complex x[LARGEST_RADIX];
        EACH_BELOW (k, pass.radix)
            x[k] = cells[first + k * pass.stride];
        if (is_backwards)
            twiddle(TABLES_PASSED, x, pass, j);
        butterfly(x, pass.radix, ROOTS_OF(pass));
        if (!is_backwards)
            twiddle(TABLES_PASSED, x, pass, j);
        EACH_BELOW (k, pass.radix)
            cells[first + k * pass.stride] = x[k];
    }
}

#if HAS_LARGE_RADICES
#define PAIRS 2

typedef struct {
    Complex even[PAIRS], odd[PAIRS];
} Sums;

INLINE Sums sum_terms(Cells x, Pass pass, int first, int end, global const Root *roots)
{
    Sums sums = {0};
    for (int i = first; i < end; i++) {
        const Complex a = x[(1 + i) * pass.stride], b = x[(pass.radix - 1 - i) * pass.stride];
        UNROLLED (pair, PAIRS) {
            const Root root = roots[i * PAIRS + pair];
            sums.even[pair] = add_multiple(sums.even[pair], plus(a, b), root.x);
            sums.odd[pair] = add_multiple(sums.odd[pair], minus(a, b), root.y);
        }
    }
    return sums;
}

/* As DEFINE_ODD, a few PAIRS of results at a time. Summing in two halves lessens the errors. */
INLINE void run_large_pass(TABLES, Cells from, Cells to, Pass pass)
{
    const int radix = pass.radix, stride = pass.stride, terms = radix / 2;
    EACH_LARGE_TASK (first, j, block, terms / PAIRS + 1, radix, stride) {
        global const Root *roots = ROOTS + pass.roots + block * terms * PAIRS;
        global const Root *twiddles = ROOTS + pass.twiddles - stride + j;
        const Sums low = sum_terms(from + first, pass, 0, terms / 2, roots);
        const Sums high = sum_terms(from + first, pass, terms / 2, terms, roots);
        UNROLLED (pair, PAIRS) {
            const int k = block * PAIRS + pair;
            const Complex sum = plus(plus(from[first], low.even[pair]), high.even[pair]);
            const Complex turned = by_minus_i(plus(low.odd[pair], high.odd[pair]));
            if (k == 0) {
                to[first] = sum;
            } else if (k <= terms) {
                to[first + k * stride] = times(minus(sum, turned), spread(twiddles[k * stride]));
                to[first + (radix - k) * stride] =
                    times(plus(sum, turned), spread(twiddles[(radix - k) * stride]));
            }
        }
    }
}
#endif

#if IS_SECOND_STEP
typedef struct {
    Root coarse, little, whole; /* the last is the sum of the others */
} Parted;

INLINE Parted root_between_steps(TABLES, Index power)
{
    const Index fine_count = (Index)1 << fine_bits;
    global const Root *fine = ROOTS + extra + (LONG_RUNS && LOADS_ALONG ? n * WIDTH : 0);
    const Root coarse = fine[fine_count + (power >> fine_bits)];
    const Root step = fine[power & (fine_count - 1)];
    const Root little = coarse.x * step + (Root)(-coarse.y * step.y, coarse.y * step.x);
    return (Parted){coarse, little, coarse + little};
}
#endif

/* A real line's even and odd elements are transformed together, and told apart by their symmetry.
 * For the inverse, the same step puts them together. */
typedef struct {
    Complex own, opposite; /* at a place, and at n less that */
} Opposites;

INLINE Opposites untangled(TABLES, Complex own, Complex opposite, Index at)
{
    const Complex mirror = scaled(opposite, 1, -1), even = plus(own, mirror);
    const Complex odd = times(by_minus_i(minus(own, mirror)), spread(ROOTS[extra + at]));
    return (Opposites){plus(even, odd), scaled(minus(even, odd), 1, -1)};
}

/* The first and the middle terms of a real line's transform are real, whatever was given. */
INLINE Opposites tangled(TABLES, Complex value, Complex opposite, Index at)
{
    if (at == 0)
        value.imaginary = opposite.imaginary = 0;
    return untangled(TABLES_PASSED, value, opposite, at);
}

#if IS_FILTERED
INLINE Complex filtered(HOOKS, Complex value, Index at)
{
    return scaled(times(value, spread(load_filter(HOOKED, at))), 1, -1);
}

/* For real lines, between the passes and the same backwards. */
INLINE void filter_opposites(HOOKS, TABLES, Cells cells, Index at)
{
    const Complex value = cells[places[at]];
    Opposites both = untangled(TABLES_PASSED, value, cells[places[n - at]], at);
    both = tangled(TABLES_PASSED, filtered(HOOKED, both.own, at),
                   filtered(HOOKED, both.opposite, n - at), at);
    cells[places[n - at]] = both.opposite;
    cells[places[at]] = both.own;
}
#endif

/* The inverse transform is the conjugate's, conjugated. */
INLINE Complex finished(TABLES, Complex value)
{
    return scaled(value, scale, IS_FILTERED ? -scale : scale * (ELEMENT)turn);
}
