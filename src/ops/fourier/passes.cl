/* The passes over some lines in fast memory, and what comes just before and after them. Whoever
 * includes this says where those are:
 *
 *   Cells, CELL(cells, i)                  a pointer to them, and number i of all the lines in a
 * row EACH_BUTTERFLY(first, j, count, radix, stride)  where each starts, and its place within its
 * stride sync_cells() */
#include "ops/fourier/butterflies.cl"

typedef struct {
    int radix, stride, twiddles, roots;
} Pass;

#define TABLES                                                                                     \
    global ELEMENT *room, global const ELEMENT *table, global const int *pass_table,               \
        global const int *places, global const long *lengths, Index pass_count, Index n,           \
        Index given, Index kept, Index lines, Index together, Index extra, Index fine_bits,        \
        Index turn, ELEMENT scale
#define TABLES_PASSED                                                                              \
    room, table, pass_table, places, lengths, pass_count, n, given, kept, lines, together, extra,  \
        fine_bits, turn, scale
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

INLINE void run_pass(Cells cells, int count, Pass pass, int radix, global const Root *all)
{
    Root roots[8];
    UNROLLED (k, radix)
        roots[k] = all[pass.roots + k];
    EACH_BUTTERFLY (first, j, count, radix, pass.stride) {
        Complex x[8];
        UNROLLED (k, radix)
            x[k] = CELL(cells, first + k * pass.stride);
        if (radix == 8)
            transform_eight(x, roots[1].x);
        else if (radix == 4)
            transform_four(x);
        else if (radix == 2)
            transform_two(&x[0], &x[1]);
        else
            transform_odd(x, radix, roots);
        UNROLLED (k, radix) {
            if (k > 0 && pass.stride > 1)
                x[k] = times(x[k], spread(all[pass.twiddles + (k - 1) * pass.stride + j]));
            CELL(cells, first + k * pass.stride) = x[k];
        }
    }
}

#if HAS_LARGE_RADICES
/* As transform_odd, a pair of results at a time. Two running sums of each kind halve the errors. */
INLINE void run_large_pass(Cells from, Cells to, int count, Pass pass, global const Root *all)
{
    const int radix = pass.radix, stride = pass.stride, pairs = radix / 2 + 1;
    for (int task = get_local_id(0); task < count / radix * pairs; task += GROUP_SIZE) {
        const int butterfly = task / pairs, k = task - butterfly * pairs, j = butterfly % stride;
        const int first = (butterfly - j) * radix + j;
        Complex even[2] = {{0, 0}, CELL(from, first)}, odd[2] = {{0, 0}, {0, 0}};
        for (int i = 1, power = 0; i < pairs; i += 2) {
            UNROLLED (side, 2) {
                if (i + side == pairs)
                    break;
                power += power + k < radix ? k : k - radix;
                const Complex a = CELL(from, first + (i + side) * stride),
                              b = CELL(from, first + (radix - i - side) * stride);
                even[side] = add_multiple(even[side], plus(a, b), all[pass.roots + power].x);
                odd[side] = add_multiple(odd[side], minus(a, b), all[pass.roots + power].y);
            }
        }
        const Complex sum = plus(even[0], even[1]), turned = by_minus_i(plus(odd[0], odd[1]));
        global const Root *twiddles = all + pass.twiddles - stride + j;
        CELL(to, first + k * stride) =
            k ? times(minus(sum, turned), spread(twiddles[k * stride])) : sum;
        if (k)
            CELL(to, first + (radix - k) * stride) =
                times(plus(sum, turned), spread(twiddles[(radix - k) * stride]));
    }
}
#endif

/* Returns which of the two has the results. */
INLINE Cells run_passes(TABLES, Cells cells, Cells spare, int count)
{
    for (int i = 0; i < pass_count; i++) {
        const Pass pass = ((global const Pass *)pass_table)[i];
        sync_cells();
#define RUN_IF(number)                                                                             \
    if (pass.radix == number)                                                                      \
    run_pass(cells, count, pass, number, ROOTS)
        RUN_IF(8);
        RUN_IF(4);
        RUN_IF(2);
#if HAS_ODD_RADICES
        RUN_IF(3);
        RUN_IF(5);
        RUN_IF(7);
#endif
#if HAS_LARGE_RADICES
        if (pass.radix > 8) {
            Cells from = cells;
            run_large_pass(from, spare, count, pass, ROOTS);
            cells = spare;
            spare = from;
        }
#endif
    }
    sync_cells();
    return cells;
}

/* The inverse transform is the conjugate's, conjugated. */
INLINE Complex prepare(TABLES, Complex value, Line line, Index at)
{
    value.imaginary *= (ELEMENT)turn;
#if IS_SECOND_STEP
    const Index power = line.on[FIRST_STEP_AXIS] * at, fine_count = (Index)1 << fine_bits;
    global const Root *fine = ROOTS + extra + (LONG_RUNS && LOADS_ALONG ? n * WIDTH : 0);
    const Root coarse = fine[fine_count + (power >> fine_bits)],
               step = fine[power & (fine_count - 1)];
    const Root little = coarse.x * step + (Root)(-coarse.y * step.y, coarse.y * step.x);
    Complex rest = spread(little);
#if LONG_RUNS && LOADS_ALONG
    const T low = load_vector(table + 2 * (extra + at * WIDTH)),
            high = load_vector(table + 2 * (extra + at * WIDTH) + WIDTH);
    rest = plus(rest, times(spread(coarse + little),
                            (Complex){(T)(low.even, high.even), (T)(low.odd, high.odd)}));
#endif
    value = times(value, plus(spread(coarse), rest));
#endif
    return value;
}

/* A real line's even and odd elements are transformed together, and told apart by their symmetry.
 * For the inverse, the same step puts them together. */
INLINE Complex untangled(TABLES, Complex value, Complex opposite, Index at)
{
    const Complex mirror = scaled(opposite, 1, -1);
    return plus(plus(value, mirror),
                times(by_minus_i(minus(value, mirror)), spread(ROOTS[extra + at])));
}

/* The first and the middle terms of a real line's transform are real, whatever was given. */
INLINE Complex tangled(TABLES, Complex value, Complex opposite, Index at)
{
    if (at == 0)
        value.imaginary = opposite.imaginary = 0;
    return untangled(TABLES_PASSED, value, opposite, at);
}

INLINE Complex result_at(TABLES, Cells cells, int first, Index at)
{
    const Complex value = CELL(cells, first + places[at]);
    if (FROM_REAL)
        return scaled(untangled(TABLES_PASSED, value, CELL(cells, first + places[n - at]), at),
                      scale / 2, scale / 2);
    return scaled(value, scale, scale * (ELEMENT)turn);
}
