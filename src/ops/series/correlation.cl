/* A reducer for Pearson's correlation, in one pass. The second series comes in place of positions.
 *
 * As in reduction/deviations.cl, each series is measured from a pivot, and tallies merge by the
 * formula of Chan, Golub and LeVeque. */
#if FACT(ELEMENT, SIZE) == 4 && !LONG_RUNS
#define RECIPROCAL(count) native_recip(count)
#else
#define RECIPROCAL(count) ((T)1 / (count))
#endif

/* a and b are the sums of the distances from the pivots, and aa, ab and bb of their products. */
typedef struct {
    T count, pivot_a, pivot_b, a, b, aa, ab, bb;
} NAME(Block);

/* `error` is what adding to `sum` rounded away. */
typedef struct {
    T sum, error;
} NAME(Moment);

/* The means are measured from the pivots, and the moments from the means. */
typedef struct {
    T count, pivot_a, pivot_b, mean_a, mean_b;
    NAME(Moment) aa, ab, bb;
} NAME(State);

INLINE NAME(Block) NAME(start)(void)
{
    return (NAME(Block)){(T)0, (T)0, (T)0, (T)0, (T)0, (T)0, (T)0, (T)0};
}

INLINE NAME(Block) NAME(step)(NAME(Block) block, T first, BOOL counts, R second)
{
    const MASK is_counted = TO(MASK, counts), is_empty = block.count == (T)0;
    const T pivot_a = is_empty ? first : block.pivot_a, pivot_b = is_empty ? second : block.pivot_b;
    const T a = is_counted ? first - pivot_a : (T)0, b = is_counted ? second - pivot_b : (T)0;
    return (NAME(Block)){block.count + (is_counted ? (T)1 : (T)0),
                         pivot_a,
                         pivot_b,
                         block.a + a,
                         block.b + b,
                         fma(a, a, block.aa),
                         fma(a, b, block.ab),
                         fma(b, b, block.bb)};
}

INLINE NAME(State) NAME(empty)(void)
{
    const NAME(Moment) none = {(T)0, (T)0};
    return (NAME(State)){(T)0, (T)0, (T)0, (T)0, (T)0, none, none, none};
}

/* An overflow makes NaN, which is the right end for the correlation too. */
INLINE NAME(Moment) NAME(add_moments)(NAME(Moment) x, NAME(Moment) y, T between)
{
    const T addend = between + y.sum + (x.error + y.error), sum = x.sum + addend;
    return (NAME(Moment)){sum, addend - (sum - x.sum)};
}

INLINE NAME(State) NAME(merge)(NAME(State) x, NAME(State) y)
{
    const MASK is_x_empty = x.count == (T)0, lacks_one = x.count * y.count == (T)0;
    const T count = x.count + y.count;
    const T share = y.count * RECIPROCAL(is_x_empty ? (T)1 : count), weight = share * x.count;
    const T a = lacks_one ? (T)0 : (y.pivot_a - x.pivot_a) + (y.mean_a - x.mean_a);
    const T b = lacks_one ? (T)0 : (y.pivot_b - x.pivot_b) + (y.mean_b - x.mean_b);
    return (NAME(State)){count,
                         is_x_empty ? y.pivot_a : x.pivot_a,
                         is_x_empty ? y.pivot_b : x.pivot_b,
                         is_x_empty ? y.mean_a : x.mean_a + a * share,
                         is_x_empty ? y.mean_b : x.mean_b + b * share,
                         NAME(add_moments)(x.aa, y.aa, a * a * weight),
                         NAME(add_moments)(x.ab, y.ab, a * b * weight),
                         NAME(add_moments)(x.bb, y.bb, b * b * weight)};
}

INLINE NAME(State) NAME(absorb)(NAME(State) state, NAME(Block) block)
{
    const T each = RECIPROCAL(block.count == (T)0 ? (T)1 : block.count);
    return NAME(merge)(state, (NAME(State)){block.count,
                                            block.pivot_a,
                                            block.pivot_b,
                                            block.a * each,
                                            block.b * each,
                                            {block.aa - block.a * block.a * each, (T)0},
                                            {block.ab - block.a * block.b * each, (T)0},
                                            {block.bb - block.b * block.b * each, (T)0}});
}

/* With no product of moments to overflow, and exactly 1 for a series and itself. */
INLINE T NAME(finish)(NAME(State) state)
{
    const T aa = state.aa.sum + state.aa.error, bb = state.bb.sum + state.bb.error;
    const T ratio = (state.ab.sum + state.ab.error) / aa * (sqrt(aa) / sqrt(bb));
    const T bounded = ratio > (T)1 ? (T)1 : ratio < (T)-1 ? (T)-1 : ratio;
    return (aa > (T)0) & (bb > (T)0) ? bounded : (T)NAN;
}
#undef RECIPROCAL

#define REMAKE(f, state)                                                                           \
    ((NAME(State)){f(T, state.count),                                                              \
                   f(T, state.pivot_a),                                                            \
                   f(T, state.pivot_b),                                                            \
                   f(T, state.mean_a),                                                             \
                   f(T, state.mean_b),                                                             \
                   {f(T, state.aa.sum), f(T, state.aa.error)},                                     \
                   {f(T, state.ab.sum), f(T, state.ab.error)},                                     \
                   {f(T, state.bb.sum), f(T, state.bb.error)}})
#include "formula/kernels/reducer.cl"
