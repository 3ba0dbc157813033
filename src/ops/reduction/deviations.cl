/* A reducer for the spread of scaling.h, in one pass. */
#include "ops/reduction/moments.cl"

/* `squares` are those of the distances from the pivot. */
typedef struct {
    T count;
    NAME(Series) series;
    T squares;
} NAME(Block);

/* Here they are measured from the mean. */
typedef struct {
    T count;
    NAME(Series) series;
    NAME(Moment) squares;
} NAME(State);

INLINE NAME(Block) NAME(start)(NAME(State) state)
{
    return (NAME(Block)){(T)0, NAME(fresh_series)(state.series.peak, state.series.scale), (T)0};
}

INLINE NAME(Block) NAME(step)(NAME(Block) block, T values, BOOL counts, R positions)
{
    const MASK is_counted = TO(MASK, counts), is_empty = block.count == (T)0;
    const T distance = NAME(add_value)(&block.series, values, is_empty, is_counted);
    block.count += is_counted ? (T)1 : (T)0;
    block.squares += distance * distance;
    return block;
}

INLINE NAME(State) NAME(empty)(void)
{
    return (NAME(State)){(T)0, NAME(fresh_series)((T)0, (T)1), {(T)0, (T)0}};
}

INLINE bool NAME(must_retry)(NAME(State) state)
{
    return ANY_LANE(NAME(is_extreme)(state.series.peak));
}

INLINE NAME(State) NAME(retry)(NAME(State) state)
{
    NAME(State) ready = NAME(empty)();
    ready.series.scale = NAME(scale_for)(state.series.peak);
    return ready;
}

/* Of two States with one scale, of which the second has the peak of both. */
INLINE NAME(State) NAME(join)(NAME(State) x, NAME(State) y)
{
    const MASK is_x_empty = x.count == (T)0, lacks_one = x.count * y.count == (T)0;
    const T count = x.count + y.count;
    const T share = y.count / (is_x_empty ? (T)1 : count);
    const T distance = NAME(between_means)(x.series, y.series, lacks_one);
    const T between = distance * share * distance * x.count;
    return (NAME(State)){count, NAME(move_mean)(x.series, y.series, is_x_empty, distance * share),
                         NAME(add_moments)(x.squares, y.squares, between)};
}

/* The same State, with the peak and the scale of `lead`. */
INLINE NAME(State) NAME(follow)(NAME(State) state, NAME(Series) lead)
{
    const T ratio = NAME(take_scale)(&state.series, lead);
    state.squares = NAME(scale_moment)(state.squares, ratio, ratio);
    return state;
}

INLINE NAME(State) NAME(merge)(NAME(State) x, NAME(State) y)
{
    const NAME(Series) lead = NAME(higher_series)(x.series, y.series);
    return NAME(join)(NAME(follow)(x, lead), NAME(follow)(y, lead));
}

INLINE NAME(State) NAME(absorb)(NAME(State) state, NAME(Block) block)
{
    const T sum = block.series.offset, mean = sum / (block.count == (T)0 ? (T)1 : block.count);
    block.series.offset = mean;
    return NAME(join)(state,
                      (NAME(State)){block.count, block.series, {block.squares - sum * mean, (T)0}});
}

INLINE T NAME(finish)(NAME(State) state)
{
    return NAME(spread_of)(state.squares.sum + state.squares.error, state.count,
                           state.series.scale);
}

#define REMAKE(f, state)                                                                           \
    ((NAME(State)){f(T, state.count), REMAKE_SERIES(f, state.series),                              \
                   REMAKE_MOMENT(f, state.squares)})
#include "compiler/codegen/kernels/reducer.cl"
