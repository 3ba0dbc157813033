/* A GPU's transform: a group takes TOGETHER lines, in a program made for their LENGTH. The first
 * pass reads from memory and the last writes to it, so only what lies between is in local memory.
 * There the lines are PITCH apart, and each stride of the first pass is padded to a BLOCK. */
#define Number ELEMENT
#define Cells local Complex *
#define Roots constant Root *
#define ROOTS_OF(pass) (radix_roots + (pass).roots)
constant JOIN(ELEMENT, 2) radix_roots[] = {RADIX_ROOTS};

#define BLOCK (FIRST_STRIDE | 1)

/* Up to a whole number of turns, so that their count is known. */
#define EACH_SHARE(i, count)                                                                       \
    _Pragma("unroll 4") for (uint turn_ = 0, i = get_local_id(0); turn_ < DIVIDE_UP(count, TEAM);  \
                             turn_++, i += TEAM) if ((count) % TEAM == 0 || i < (count))

/* The last pass takes its butterflies in the order of their results. */
INLINE uint start_of(uint butterfly, uint radix, uint stride, global const int *places)
{
    const uint line = butterfly / (LENGTH / radix), own = butterfly % (LENGTH / radix);
    const uint at = own / stride * stride * radix + own % stride;
    return line * PITCH +
           (stride == 1 ? places[own] : at + at / FIRST_STRIDE * (BLOCK - FIRST_STRIDE));
}

#define EACH_BUTTERFLY(first, j, radix, stride)                                                    \
    EACH_SHARE (butterfly_, TOGETHER * LENGTH / (radix))                                           \
        for (int j = butterfly_ % (stride), first = start_of(butterfly_, radix, stride, places),   \
                 once_ = 1;                                                                        \
             once_; once_ = 0)
#define EACH_LARGE_TASK(first, j, block, blocks, radix, stride)                                    \
    for (uint task_ = get_local_id(0), count_ = TOGETHER * LENGTH / (radix), j, first, block;      \
         block = task_ / count_, j = task_ % count_ % (stride),                                    \
              first = start_of(task_ % count_, radix, stride, places), block < (blocks);           \
         task_ += TEAM)
#include "ops/fourier/passes.cl"

typedef struct {
    Line line;
    bool exists;
    int start, at; /* of the line among the cells, and within it */
} Spot;

/* So that neighbouring work-items have neighbours in memory. Each line has `extent` spots. */
INLINE Spot spot_of(TABLES, uint number, bool is_along, uint extent)
{
    const uint own = is_along ? number / extent : number % TOGETHER;
    const Index line = (Index)get_group_id(0) * TOGETHER + own;
    return (Spot){line_of(MIN(line, lines - 1), lengths, 1), TOGETHER == 1 || line < lines,
                  own * PITCH, is_along ? number % extent : number / TOGETHER};
}

INLINE Complex element_at(HOOKS, TABLES, Line line, Index at, bool is_given)
{
    const T pair = load(HOOKED, SOURCE(line, is_given ? at : MIN(at, given - 1)));
    return spread(is_given || at < given ? (T)(pair.x, pair.y * (ELEMENT)turn) : (T)0);
}

INLINE void deliver(HOOKS, TABLES, Spot spot, Index at, Complex value)
{
    value = finished(TABLES_PASSED, value);
    if (spot.exists && (STORES_ALL || at < kept))
        store(HOOKED, TARGET(spot.line, at), (T)(value.real, value.imaginary));
}

/* A second step's twiddle factor has two parts: one for the butterfly, and one that is the same for
 * the whole line, so that neither scatters its reads much. A line that was given short has
 * WHOLE_LEGS for every butterfly, then one that some have, and then zeros. */
INLINE void load_and_pass(HOOKS, TABLES, Cells cells, Pass pass)
{
    const int radix = pass.radix, stride = pass.stride;
    EACH_SHARE (number, TOGETHER * stride) {
        const Spot spot = spot_of(TABLES_PASSED, number, LOADS_ALONG, stride);
        Complex x[LARGEST_RADIX];
        EACH_BELOW (k, radix) {
            const int at = spot.at + k * stride;
            x[k] = k > WHOLE_LEGS
                       ? (Complex){0, 0}
                       : element_at(HOOKED, TABLES_PASSED, spot.line, at, k < WHOLE_LEGS);
            if (TO_REAL)
                x[k] = tangled(TABLES_PASSED, x[k],
                               element_at(HOOKED, TABLES_PASSED, spot.line, LENGTH - at, true), at)
                           .own;
        }
#if IS_SECOND_STEP
        const Index across = spot.line.on[FIRST_STEP_AXIS];
        const Complex own = spread(root_between_steps(TABLES_PASSED, across * spot.at).whole);
        EACH_BELOW (k, radix) {
            const Root shared = root_between_steps(TABLES_PASSED, across * k * stride).whole;
            x[k] = times(x[k], k ? times(own, spread(shared)) : own);
        }
#endif
        butterfly(x, radix, ROOTS_OF(pass));
        twiddle(TABLES_PASSED, x, pass, spot.at);
        EACH_BELOW (k, radix)
            cells[spot.start + spot.at + k * BLOCK] = x[k];
    }
}

/* The last pass; or of a filter, the first once more. */
INLINE void pass_and_store(HOOKS, TABLES, Cells cells, Pass pass)
{
    const int radix = pass.radix;
    EACH_SHARE (number, TOGETHER * LENGTH / radix) {
        const Spot spot = spot_of(TABLES_PASSED, number, STORES_ALONG, LENGTH / radix);
        Complex x[LARGEST_RADIX];
        EACH_BELOW (k, radix)
            x[k] = cells[spot.start + (IS_FILTERED ? spot.at + k * BLOCK : places[spot.at] + k)];
        twiddle(TABLES_PASSED, x, pass, spot.at);
        butterfly(x, radix, ROOTS_OF(pass));
        EACH_BELOW (k, radix)
            deliver(HOOKED, TABLES_PASSED, spot, spot.at + k * (LENGTH / radix), x[k]);
    }
}

/* Returns where the results are, and leaves the other cells as the spare ones. */
INLINE Cells run_any_pass(TABLES, Cells cells, Cells *spare, Pass pass, bool is_backwards)
{
#if HAS_LARGE_RADICES
    if (pass.radix > LARGEST_RADIX) {
        Cells results = *spare;
        run_large_pass(TABLES_PASSED, cells, results, pass);
        *spare = cells;
        return results;
    }
#endif
    run_pass(TABLES_PASSED, cells, pass, is_backwards);
    return cells;
}

#define RUN(pass, is_backwards)                                                                    \
    cells = run_any_pass(TABLES_PASSED, cells, &spare, pass, is_backwards);                        \
    barrier(CLK_LOCAL_MEM_FENCE);
#define FORWARDS(pass) RUN(pass, false)
#define BACKWARDS(pass) RUN(pass, true)

#if IS_FILTERED
/* The last pass, the filter, and the same pass backwards. */
INLINE void filter_in_pass(HOOKS, TABLES, Cells cells, Pass pass)
{
    const int count = LENGTH / pass.radix;
    EACH_SHARE (number, TOGETHER * count) {
        Cells own = cells + start_of(number, pass.radix, 1, places);
        Complex x[LARGEST_RADIX];
        EACH_BELOW (k, pass.radix)
            x[k] = own[k];
        butterfly(x, pass.radix, ROOTS_OF(pass));
        EACH_BELOW (k, pass.radix)
            x[k] = filtered(HOOKED, x[k], number % count + k * count);
        butterfly(x, pass.radix, ROOTS_OF(pass));
        EACH_BELOW (k, pass.radix)
            own[k] = x[k];
    }
}
#endif

#define HALF (LENGTH / 2 + 1)

/* Where no pass can store. */
INLINE void store_cells(HOOKS, TABLES, Cells cells)
{
    EACH_SHARE (number, TOGETHER * (FROM_REAL ? HALF : LENGTH)) {
        const Spot spot = spot_of(TABLES_PASSED, number, STORES_ALONG, FROM_REAL ? HALF : LENGTH);
        Opposites both = {cells[spot.start + places[spot.at]]};
        if (FROM_REAL)
            both = untangled(TABLES_PASSED, both.own, cells[spot.start + places[LENGTH - spot.at]],
                             spot.at);
        deliver(HOOKED, TABLES_PASSED, spot, spot.at, both.own);
        if (FROM_REAL && 2 * spot.at < LENGTH)
            deliver(HOOKED, TABLES_PASSED, spot, LENGTH - spot.at, both.opposite);
    }
}

KERNEL(TEAM)
void transform(HOOKS, TABLES)
{
    local Complex all_cells[(1 + HAS_LARGE_RADICES) * TOGETHER * PITCH];
    Cells cells = all_cells;
    Cells spare = all_cells + HAS_LARGE_RADICES * TOGETHER * PITCH;
    n = LENGTH;
    load_and_pass(HOOKED, TABLES_PASSED, cells, FIRST_PASS);
    barrier(CLK_LOCAL_MEM_FENCE);
    MIDDLE_PASSES(FORWARDS)
#if IS_FILTERED
#if FILTERS_REALS
    EACH_SHARE (number, TOGETHER * HALF)
        filter_opposites(HOOKED, TABLES_PASSED, cells + number / HALF * PITCH, number % HALF);
#else
    filter_in_pass(HOOKED, TABLES_PASSED, cells, LAST_PASS);
#endif
    barrier(CLK_LOCAL_MEM_FENCE);
    MIDDLE_PASSES_BACKWARDS(BACKWARDS)
    pass_and_store(HOOKED, TABLES_PASSED, cells, FIRST_PASS);
#elif ENDS_IN_A_PASS
    pass_and_store(HOOKED, TABLES_PASSED, cells, LAST_PASS);
#else
    store_cells(HOOKED, TABLES_PASSED, cells);
#endif
}
