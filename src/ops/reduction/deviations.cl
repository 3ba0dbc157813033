/* The spread of scaling.h, in one pass.
 *
 * Every tally measures from a pivot, the first value it saw, so a large common offset cancels
 * exactly. If the peak of its values is extreme, it takes them again times a scale, so that their
 * squares stay in range. Tallies merge by the formula of Chan, Golub and LeVeque. */
#include "ops/scaling/scaling.cl"

typedef struct {
    T count, peak, scale, pivot, sum, squares;
} NAME(Block);

/* `mean` is measured from the pivot, and `error` is what adding to `squares` rounded away. */
typedef struct {
    T count, peak, scale, pivot, mean, squares, error;
} NAME(State);

INLINE NAME(Block) NAME(start)(NAME(State) state)
{
    return (NAME(Block)){(T)0, state.peak, state.scale, (T)0, (T)0, (T)0};
}

INLINE NAME(Block) NAME(step)(NAME(Block) block, T values, BOOL counts, R positions)
{
    const MASK is_counted = TO(MASK, counts);
    const T size = is_counted ? fabs(values) : (T)0, scaled = values * block.scale;
    block.peak = AT_LEAST(size, block.peak);
    block.pivot = block.count == (T)0 ? scaled : block.pivot;
    const T distance = is_counted ? scaled - block.pivot : (T)0;
    block.count += is_counted ? (T)1 : (T)0;
    block.sum += distance;
    block.squares += distance * distance;
    return block;
}

INLINE NAME(State) NAME(empty)(void)
{
    return (NAME(State)){(T)0, (T)0, (T)1, (T)0, (T)0, (T)0, (T)0};
}

INLINE bool NAME(must_retry)(NAME(State) state)
{
    return ANY_LANE(NAME(is_extreme)(state.peak));
}

INLINE NAME(State) NAME(retry)(NAME(State) state)
{
    return (NAME(State)){(T)0, (T)0, NAME(scale_for)(state.peak), (T)0, (T)0, (T)0, (T)0};
}

INLINE NAME(State) NAME(rescale)(NAME(State) state, T scale)
{
    const T ratio = NAME(scale_ratio)(scale, state.scale);
    return (NAME(State)){state.count,
                         state.peak,
                         scale,
                         state.pivot * ratio,
                         state.mean * ratio,
                         state.squares * ratio * ratio,
                         state.error * ratio * ratio};
}

/* Of two States with one scale, of which the second has the peak of both. */
INLINE NAME(State) NAME(join)(NAME(State) a, NAME(State) b)
{
    const MASK is_a_empty = a.count == (T)0;
    const T count = a.count + b.count;
    const T share = b.count / (is_a_empty ? (T)1 : count);
    const T gap = (b.pivot - a.pivot) + (b.mean - a.mean);
    const T distance = a.count * b.count == (T)0 ? (T)0 : gap;
    const T addend = distance * share * distance * a.count + b.squares + (a.error + b.error);
    const T squares = a.squares + addend;
    return (NAME(State)){count,
                         b.peak,
                         b.scale,
                         is_a_empty ? b.pivot : a.pivot,
                         is_a_empty ? b.mean : a.mean + distance * share,
                         squares,
                         addend - (squares - a.squares)};
}

INLINE NAME(State) NAME(merge)(NAME(State) a, NAME(State) b)
{
    const MASK is_a_greater = a.peak > b.peak;
    const T scale = is_a_greater ? a.scale : b.scale;
    b.peak = is_a_greater ? a.peak : b.peak;
    return NAME(join)(NAME(rescale)(a, scale), NAME(rescale)(b, scale));
}

INLINE NAME(State) NAME(absorb)(NAME(State) state, NAME(Block) block)
{
    const T mean = block.sum / (block.count == (T)0 ? (T)1 : block.count);
    return NAME(join)(state, (NAME(State)){block.count, block.peak, block.scale, block.pivot, mean,
                                           block.squares - block.sum * mean, (T)0});
}

INLINE T NAME(finish)(NAME(State) state)
{
    return NAME(spread_of)(state.squares + state.error, state.count, state.scale);
}

#define REMAKE(f, state)                                                                           \
    ((NAME(State)){f(T, state.count), f(T, state.peak), f(T, state.scale), f(T, state.pivot),      \
                   f(T, state.mean), f(T, state.squares), f(T, state.error)})
#include "compiler/codegen/kernels/reducer.cl"
