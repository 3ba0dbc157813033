/* A reducer for Pearson's correlation, in one pass. The second series comes in place of positions.
 * The scales cancel in the result. */
#include "ops/reduction/moments.cl"

/* aa, ab and bb are the sums of the products of the distances from the pivots. */
typedef struct {
    T count;
    NAME(Series) a, b;
    T aa, ab, bb;
} NAME(Block);

/* The moments are measured from the means. */
typedef struct {
    T count;
    NAME(Series) a, b;
    NAME(Moment) aa, ab, bb;
} NAME(State);

INLINE NAME(Block) NAME(start)(NAME(State) state)
{
    const NAME(Series) a = NAME(fresh_series)(state.a.peak, state.a.scale);
    const NAME(Series) b = NAME(fresh_series)(state.b.peak, state.b.scale);
    return (NAME(Block)){(T)0, a, b, (T)0, (T)0, (T)0};
}

INLINE NAME(Block) NAME(step)(NAME(Block) block, T first, BOOL counts, R second)
{
    const MASK is_counted = TO(MASK, counts), is_empty = block.count == (T)0;
    const T a = NAME(add_value)(&block.a, first, is_empty, is_counted);
    const T b = NAME(add_value)(&block.b, second, is_empty, is_counted);
    block.count += is_counted ? (T)1 : (T)0;
    block.aa = fma(a, a, block.aa);
    block.ab = fma(a, b, block.ab);
    block.bb = fma(b, b, block.bb);
    return block;
}

INLINE NAME(State) NAME(empty)(void)
{
    const NAME(Series) series = NAME(fresh_series)((T)0, (T)1);
    const NAME(Moment) none = {(T)0, (T)0};
    return (NAME(State)){(T)0, series, series, none, none, none};
}

INLINE bool NAME(must_retry)(NAME(State) state)
{
    return ANY_LANE(NAME(is_extreme)(state.a.peak) | NAME(is_extreme)(state.b.peak));
}

INLINE NAME(State) NAME(retry)(NAME(State) state)
{
    NAME(State) ready = NAME(empty)();
    ready.a.scale = NAME(scale_for)(state.a.peak);
    ready.b.scale = NAME(scale_for)(state.b.peak);
    return ready;
}

/* The same State, with the peaks and the scales of these. */
INLINE NAME(State) NAME(follow)(NAME(State) state, NAME(Series) a, NAME(Series) b)
{
    const T for_a = NAME(take_scale)(&state.a, a), for_b = NAME(take_scale)(&state.b, b);
    state.aa = NAME(scale_moment)(state.aa, for_a, for_a);
    state.ab = NAME(scale_moment)(state.ab, for_a, for_b);
    state.bb = NAME(scale_moment)(state.bb, for_b, for_b);
    return state;
}

/* Of two States with the same scales, of which the second has the peaks of both. */
INLINE NAME(State) NAME(join)(NAME(State) x, NAME(State) y)
{
    const MASK is_x_empty = x.count == (T)0, lacks_one = x.count * y.count == (T)0;
    const T count = x.count + y.count;
    const T share = y.count / (is_x_empty ? (T)1 : count), weight = share * x.count;
    const T a = NAME(between_means)(x.a, y.a, lacks_one);
    const T b = NAME(between_means)(x.b, y.b, lacks_one);
    return (NAME(State)){count,
                         NAME(move_mean)(x.a, y.a, is_x_empty, a * share),
                         NAME(move_mean)(x.b, y.b, is_x_empty, b * share),
                         NAME(add_moments)(x.aa, y.aa, a * a * weight),
                         NAME(add_moments)(x.ab, y.ab, a * b * weight),
                         NAME(add_moments)(x.bb, y.bb, b * b * weight)};
}

INLINE NAME(State) NAME(merge)(NAME(State) x, NAME(State) y)
{
    const NAME(Series) a = NAME(higher_series)(x.a, y.a), b = NAME(higher_series)(x.b, y.b);
    return NAME(join)(NAME(follow)(x, a, b), NAME(follow)(y, a, b));
}

INLINE NAME(State) NAME(absorb)(NAME(State) state, NAME(Block) block)
{
    const T each = (T)1 / (block.count == (T)0 ? (T)1 : block.count);
    const T a = block.a.offset, b = block.b.offset;
    return NAME(join)(state, (NAME(State)){block.count,
                                           {block.a.peak, block.a.scale, block.a.pivot, a * each},
                                           {block.b.peak, block.b.scale, block.b.pivot, b * each},
                                           {block.aa - a * a * each, (T)0},
                                           {block.ab - a * b * each, (T)0},
                                           {block.bb - b * b * each, (T)0}});
}

/* With no product of moments to overflow, and exactly 1 for a series and itself. */
INLINE T NAME(finish)(NAME(State) state)
{
    const T aa = state.aa.sum + state.aa.error, bb = state.bb.sum + state.bb.error;
    const T ratio = (state.ab.sum + state.ab.error) / aa * (sqrt(aa) / sqrt(bb));
    const T bounded = ratio > (T)1 ? (T)1 : ratio < (T)-1 ? (T)-1 : ratio;
    const MASK both_vary = (aa > (T)0) & (bb > (T)0);
    return both_vary ? bounded : (T)NAN;
}

#define REMAKE(f, state)                                                                           \
    ((NAME(State)){f(T, state.count), REMAKE_SERIES(f, state.a), REMAKE_SERIES(f, state.b),        \
                   REMAKE_MOMENT(f, state.aa), REMAKE_MOMENT(f, state.ab),                         \
                   REMAKE_MOMENT(f, state.bb)})
#include "compiler/codegen/kernels/reducer.cl"
