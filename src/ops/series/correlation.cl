/* A reducer for Pearson's correlation, in one pass. The second series comes in place of positions.
 *
 * As in reduction/deviations.cl, each series has a peak and a scale and is measured from a pivot,
 * and tallies merge by the formula of Chan, Golub and LeVeque. The scales cancel in the result. */
#include "ops/scaling/scaling.cl"

/* `offset` is from the pivot: in a Block the sum of the distances, and in a State their mean. */
typedef struct {
    T peak, scale, pivot, offset;
} NAME(Series);

/* aa, ab and bb are the sums of the products of the distances from the pivots. */
typedef struct {
    T count;
    NAME(Series) a, b;
    T aa, ab, bb;
} NAME(Block);

/* `error` is what adding to `sum` rounded away. */
typedef struct {
    T sum, error;
} NAME(Moment);

/* The moments are measured from the means. */
typedef struct {
    T count;
    NAME(Series) a, b;
    NAME(Moment) aa, ab, bb;
} NAME(State);

INLINE NAME(Block) NAME(start)(NAME(State) state)
{
    const NAME(Series) a = {state.a.peak, state.a.scale, (T)0, (T)0};
    const NAME(Series) b = {state.b.peak, state.b.scale, (T)0, (T)0};
    return (NAME(Block)){(T)0, a, b, (T)0, (T)0, (T)0};
}

/* Returns the distance from the pivot. */
INLINE T NAME(add_value)(NAME(Series) * series, T value, MASK is_first, MASK is_counted)
{
    const T size = is_counted ? fabs(value) : (T)0, scaled = value * series->scale;
    series->peak = AT_LEAST(size, series->peak);
    series->pivot = is_first ? scaled : series->pivot;
    const T distance = is_counted ? scaled - series->pivot : (T)0;
    series->offset += distance;
    return distance;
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
    const NAME(Series) series = {(T)0, (T)1, (T)0, (T)0};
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

/* Takes the other's peak and scale, unless its own peak is greater. Returns the change of scale. */
INLINE T NAME(match_series)(NAME(Series) * series, NAME(Series) other)
{
    const MASK keeps_own = series->peak > other.peak;
    const T scale = keeps_own ? series->scale : other.scale;
    const T ratio = NAME(scale_ratio)(scale, series->scale);
    *series = (NAME(Series)){keeps_own ? series->peak : other.peak, scale, series->pivot * ratio,
                             series->offset * ratio};
    return ratio;
}

INLINE NAME(Moment) NAME(scale_moment)(NAME(Moment) moment, T first, T second)
{
    return (NAME(Moment)){moment.sum * first * second, moment.error * first * second};
}

INLINE NAME(State) NAME(match)(NAME(State) state, NAME(State) other)
{
    const T for_a = NAME(match_series)(&state.a, other.a);
    const T for_b = NAME(match_series)(&state.b, other.b);
    state.aa = NAME(scale_moment)(state.aa, for_a, for_a);
    state.ab = NAME(scale_moment)(state.ab, for_a, for_b);
    state.bb = NAME(scale_moment)(state.bb, for_b, for_b);
    return state;
}

INLINE NAME(Moment) NAME(add_moments)(NAME(Moment) x, NAME(Moment) y, T between)
{
    const T addend = between + y.sum + (x.error + y.error), sum = x.sum + addend;
    return (NAME(Moment)){sum, addend - (sum - x.sum)};
}

INLINE NAME(Series) NAME(move_mean)(NAME(Series) x, NAME(Series) y, MASK is_x_empty, T shift)
{
    return (NAME(Series)){y.peak, y.scale, is_x_empty ? y.pivot : x.pivot,
                          is_x_empty ? y.offset : x.offset + shift};
}

/* Of two States with the same scales, of which the second has the peaks of both. */
INLINE NAME(State) NAME(join)(NAME(State) x, NAME(State) y)
{
    const MASK is_x_empty = x.count == (T)0, lacks_one = x.count * y.count == (T)0;
    const T count = x.count + y.count;
    const T share = y.count / (is_x_empty ? (T)1 : count), weight = share * x.count;
    const T a = lacks_one ? (T)0 : (y.a.pivot - x.a.pivot) + (y.a.offset - x.a.offset);
    const T b = lacks_one ? (T)0 : (y.b.pivot - x.b.pivot) + (y.b.offset - x.b.offset);
    return (NAME(State)){count,
                         NAME(move_mean)(x.a, y.a, is_x_empty, a * share),
                         NAME(move_mean)(x.b, y.b, is_x_empty, b * share),
                         NAME(add_moments)(x.aa, y.aa, a * a * weight),
                         NAME(add_moments)(x.ab, y.ab, a * b * weight),
                         NAME(add_moments)(x.bb, y.bb, b * b * weight)};
}

INLINE NAME(State) NAME(merge)(NAME(State) x, NAME(State) y)
{
    x = NAME(match)(x, y);
    return NAME(join)(x, NAME(match)(y, x));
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
    ((NAME(State)){                                                                                \
        f(T, state.count),                                                                         \
        {f(T, state.a.peak), f(T, state.a.scale), f(T, state.a.pivot), f(T, state.a.offset)},      \
        {f(T, state.b.peak), f(T, state.b.scale), f(T, state.b.pivot), f(T, state.b.offset)},      \
        {f(T, state.aa.sum), f(T, state.aa.error)},                                                \
        {f(T, state.ab.sum), f(T, state.ab.error)},                                                \
        {f(T, state.bb.sum), f(T, state.bb.error)}})
#include "compiler/codegen/kernels/reducer.cl"
