/* A reducer for Pearson's correlation, in one pass. The second series comes in place of positions.
 *
 * As in reduction/deviations.cl, each series has a running scale and is measured from a pivot, and
 * tallies merge by the formula of Chan, Golub and LeVeque. The scales cancel in the result. */
#include "ops/scaling/scaling.cl"

/* `offset` is from the pivot: in a Block the sum of the distances, and in a State their mean. */
typedef struct {
    T scale, pivot, offset;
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
    const NAME(Series) a = {state.a.scale, (T)0, (T)0}, b = {state.b.scale, (T)0, (T)0};
    return (NAME(Block)){(T)0, a, b, (T)0, (T)0, (T)0};
}

/* Takes the other scale if that is less. Returns what the values were multiplied by. */
INLINE T NAME(lower_scale)(NAME(Series) * series, T other)
{
    const T scale = LESSER(other, series->scale), ratio = NAME(scale_ratio)(scale, series->scale);
    *series = (NAME(Series)){scale, series->pivot * ratio, series->offset * ratio};
    return ratio;
}

/* Returns the distance from the pivot. */
INLINE T NAME(add_value)(NAME(Series) * series, T value, MASK is_first, MASK is_counted)
{
    const T scaled = value * series->scale;
    series->pivot = is_first ? scaled : series->pivot;
    const T distance = is_counted ? scaled - series->pivot : (T)0;
    series->offset += distance;
    return distance;
}

INLINE NAME(Block) NAME(step)(NAME(Block) block, T first, BOOL counts, R second)
{
    const MASK is_counted = TO(MASK, counts), is_empty = block.count == (T)0;
    first = is_counted ? first : (T)0;
    second = is_counted ? second : (T)0;
    if (!LIKELY(!ANY_LANE((fabs(first * block.a.scale) > (T)SCALED_LIMIT) |
                          (fabs(second * block.b.scale) > (T)SCALED_LIMIT)))) {
        const T for_a = NAME(lower_scale)(&block.a, NAME(scale_for)(first));
        const T for_b = NAME(lower_scale)(&block.b, NAME(scale_for)(second));
        block.aa = block.aa * for_a * for_a;
        block.ab = block.ab * for_a * for_b;
        block.bb = block.bb * for_b * for_b;
    }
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
    const NAME(Series) series = {(T)GREATEST_SCALE(ELEMENT), (T)0, (T)0};
    const NAME(Moment) none = {(T)0, (T)0};
    return (NAME(State)){(T)0, series, series, none, none, none};
}

INLINE NAME(Moment) NAME(scale_moment)(NAME(Moment) moment, T first, T second)
{
    return (NAME(Moment)){moment.sum * first * second, moment.error * first * second};
}

INLINE NAME(State) NAME(lower_scales)(NAME(State) state, T scale_a, T scale_b)
{
    const T for_a = NAME(lower_scale)(&state.a, scale_a);
    const T for_b = NAME(lower_scale)(&state.b, scale_b);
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
    return (NAME(Series)){x.scale, is_x_empty ? y.pivot : x.pivot,
                          is_x_empty ? y.offset : x.offset + shift};
}

/* Of two States with the same scales. */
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
    return NAME(join)(NAME(lower_scales)(x, y.a.scale, y.b.scale),
                      NAME(lower_scales)(y, x.a.scale, x.b.scale));
}

INLINE NAME(State) NAME(absorb)(NAME(State) state, NAME(Block) block)
{
    const T each = (T)1 / (block.count == (T)0 ? (T)1 : block.count);
    const T a = block.a.offset, b = block.b.offset;
    return NAME(join)(NAME(lower_scales)(state, block.a.scale, block.b.scale),
                      (NAME(State)){block.count,
                                    {block.a.scale, block.a.pivot, a * each},
                                    {block.b.scale, block.b.pivot, b * each},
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
    return (aa > (T)0) & (bb > (T)0) ? bounded : (T)NAN;
}

#define REMAKE(f, state)                                                                           \
    ((NAME(State)){f(T, state.count),                                                              \
                   {f(T, state.a.scale), f(T, state.a.pivot), f(T, state.a.offset)},               \
                   {f(T, state.b.scale), f(T, state.b.pivot), f(T, state.b.offset)},               \
                   {f(T, state.aa.sum), f(T, state.aa.error)},                                     \
                   {f(T, state.ab.sum), f(T, state.ab.error)},                                     \
                   {f(T, state.bb.sum), f(T, state.bb.error)}})
#include "formula/kernels/reducer.cl"
