/* A CPU's transform: a line in each lane. Lines that lie along memory are transposed on the way in
 * and out. */
#define Number T
#define Cells global Complex *
#define Roots global const Root *
#define ROOTS_OF(pass) (ROOTS + (pass).roots)
#define LARGEST_RADIX 9
#if HAS_ODD_RADICES
#define ODD_RADICES(f) f(3) f(5) f(7) f(9)
#else
#define ODD_RADICES(f)
#endif
#define MATRIX_RADICES(f)
#define RADICES(f) f(8) f(4) f(2) ODD_RADICES(f)
#define EACH_BUTTERFLY(first, j, radix, stride)                                                    \
    for (int block_ = 0; block_ < n; block_ += (radix) * (stride))                                 \
        for (int j = 0, first = block_; j < (stride); j++, first++)
#define EACH_LARGE_TASK(first, j, block, blocks, radix, stride)                                    \
    EACH_BUTTERFLY (first, j, radix, stride)                                                       \
        for (int block = 0; block < (blocks); block++)
#include "ops/fourier/passes.cl"

/* How far ahead to fetch: along a line, and from one that is strided. */
#define VECTORS_AHEAD 4
#define STRIDES_AHEAD 12

#define LINE_STEP (STORES_ALONG ? 1 : WIDTH)

/* Returns which of the two has the results. */
INLINE Cells run_passes(TABLES, Cells cells, Cells spare, bool is_backwards)
{
    for (int i = 0; i < pass_count; i++) {
        const Pass pass = ((global const Pass *)pass_table)[is_backwards ? pass_count - 1 - i : i];
#define RUN_IF(number)                                                                             \
    if (pass.radix == number)                                                                      \
        run_pass(TABLES_PASSED, cells, (Pass){number, pass.stride, pass.twiddles, pass.roots},     \
                 is_backwards);
        RADICES(RUN_IF)
#if HAS_LARGE_RADICES
        if (pass.radix > LARGEST_RADIX) {
            Cells from = cells;
            run_large_pass(TABLES_PASSED, from, spare, pass);
            cells = spare;
            spare = from;
        }
#endif
    }
    return cells;
}

INLINE Complex prepare(TABLES, Complex value, Line line, Index at)
{
    value.imaginary *= (ELEMENT)turn;
#if IS_SECOND_STEP
    const Parted root = root_between_steps(TABLES_PASSED, line.on[FIRST_STEP_AXIS] * at);
    Complex rest = spread(root.little);
#if LOADS_ALONG
    const T low = load_vector(table + 2 * (extra + at * WIDTH)),
            high = load_vector(table + 2 * (extra + at * WIDTH) + WIDTH);
    rest = plus(rest, times(spread(root.whole),
                            (Complex){(T)(low.even, high.even), (T)(low.odd, high.odd)}));
#endif
    value = times(value, plus(spread(root.coarse), rest));
#endif
    return value;
}

INLINE Complex result_at(TABLES, Cells cells, Index at)
{
    const Complex value = cells[IS_FILTERED ? at : places[at]];
    return finished(TABLES_PASSED,
                    FROM_REAL ? untangled(TABLES_PASSED, value, cells[places[n - at]], at).own
                              : value);
}

INLINE void transpose_parts(T parts[2][WIDTH])
{
    transpose(parts[0]);
    transpose(parts[1]);
}

INLINE void load_along(HOOKS, TABLES, const Line *own, Cells cells)
{
    for (Index at = 0; at < given; at += WIDTH) {
        const int lanes = MIN(given - at, WIDTH);
        T parts[2][WIDTH];
#pragma unroll 1
        for (int lane = 0; lane < WIDTH; lane++) {
            T pair[2];
            prefetch_line(HOOKED, SOURCE(own[lane], at + VECTORS_AHEAD * WIDTH), WIDTH);
            load(HOOKED, SOURCE(own[lane], at), lanes, pair);
            parts[0][lane] = pair[0];
            parts[1][lane] = pair[1];
        }
        transpose_parts(parts);
        UNROLLED (i, WIDTH) {
            if (i < lanes)
                cells[at + i] =
                    prepare(TABLES_PASSED, (Complex){parts[0][i], parts[1][i]}, own[0], at + i);
        }
    }
}

INLINE void store_along(HOOKS, TABLES, const Line *own, int count, Cells cells)
{
    for (Index at = 0; at < kept; at += WIDTH) {
        T parts[2][WIDTH];
        UNROLLED (i, WIDTH) {
            const Complex value = result_at(TABLES_PASSED, cells, MIN(at + i, kept - 1));
            parts[0][i] = value.real;
            parts[1][i] = value.imaginary;
        }
        transpose_parts(parts);
#pragma unroll 1
        for (int lane = 0; lane < count; lane++) {
            const T pair[] = {parts[0][lane], parts[1][lane]};
            store(HOOKED, TARGET(own[lane], at), MIN(kept - at, WIDTH), pair);
        }
    }
}

INLINE void load_across(HOOKS, TABLES, Line line, int count, Cells cells)
{
    for (Index at = 0; at < given; at++) {
        T pair[2];
        prefetch_line(HOOKED, SOURCE(line, at + STRIDES_AHEAD), WIDTH);
        load(HOOKED, SOURCE(line, at), count, pair);
        cells[at] = prepare(TABLES_PASSED, (Complex){pair[0], pair[1]}, line, at);
    }
}

INLINE void store_across(HOOKS, TABLES, Line line, int count, Cells cells)
{
    for (Index at = 0; at < kept; at++) {
        const Complex value = result_at(TABLES_PASSED, cells, at);
        const T pair[] = {value.real, value.imaginary};
        store(HOOKED, TARGET(line, at), count, pair);
    }
}

KERNEL(1)
void transform(HOOKS, TABLES)
{
    Cells cells = (Cells)room + get_group_id(0) * (1 + HAS_LARGE_RADICES) * (n + 1);
    EACH_TASK (task, DIVIDE_UP(lines, WIDTH)) {
        Line own[WIDTH] = {line_of(task * WIDTH, lengths, LINE_STEP)};
        const int last = OTHER_AXES ? OTHER_AXES - 1 : 0;
        const int count =
            MIN(STORES_ALONG ? lines - task * WIDTH : lengths[last] - own[0].on[last], WIDTH);
        for (int lane = 1; LOADS_ALONG && lane < WIDTH; lane++)
            own[lane] = line_of(task * WIDTH + MIN(lane, count - 1), lengths, LINE_STEP);
        if (LOADS_ALONG)
            load_along(HOOKED, TABLES_PASSED, own, cells);
        else
            load_across(HOOKED, TABLES_PASSED, own[0], count, cells);
        for (Index at = given; at < n; at++)
            cells[at] = (Complex){0, 0};
        for (Index at = 0; TO_REAL && 2 * at <= n; at++) {
            const Opposites both = tangled(TABLES_PASSED, cells[at], cells[n - at], at);
            cells[n - at] = both.opposite;
            cells[at] = both.own;
        }
        Cells results = run_passes(TABLES_PASSED, cells, cells + n + 1, false);
#if IS_FILTERED
        for (Index at = 0; FILTERS_REALS && 2 * at <= n; at++)
            filter_opposites(HOOKED, TABLES_PASSED, cells, at);
        for (Index at = 0; !FILTERS_REALS && at < n; at++)
            cells[places[at]] = filtered(HOOKED, cells[places[at]], at);
        run_passes(TABLES_PASSED, cells, cells, true);
#endif
        if (STORES_ALONG)
            store_along(HOOKED, TABLES_PASSED, own, count, results);
        else
            store_across(HOOKED, TABLES_PASSED, own[0], count, results);
    }
}
