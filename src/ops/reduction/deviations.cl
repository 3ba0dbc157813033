/* The sum of squared deviations from the mean, in one pass.
 *
 * Every tally measures from a pivot, the first value it saw, so a large common offset cancels
 * exactly. Tallies merge by the formula of Chan, Golub and LeVeque. */

/* These quotients need not round correctly, which on a GPU takes far more code. */
#if FACT(ELEMENT, SIZE) == 4 && !LONG_RUNS
#define RATIO(a, b) ((a)*native_recip(b))
#else
#define RATIO(a, b) ((a) / (b))
#endif

typedef struct {
    T count, pivot, sum, squares;
} NAME(Block);

/* `mean` is measured from the pivot, and `error` is what adding to `squares` rounded away. */
typedef struct {
    T count, pivot, mean, squares, error;
} NAME(State);

INLINE NAME(Block) NAME(start)(void)
{
    return (NAME(Block)){(T)0, (T)0, (T)0, (T)0};
}

INLINE NAME(Block) NAME(step)(NAME(Block) block, T values, BOOL counts, R positions)
{
    const MASK is_counted = TO(MASK, counts);
    const T pivot = block.count == (T)0 ? values : block.pivot;
    const T distance = is_counted ? values - pivot : (T)0;
    return (NAME(Block)){block.count + (is_counted ? (T)1 : (T)0), pivot, block.sum + distance,
                         block.squares + distance * distance};
}

INLINE NAME(State) NAME(empty)(void)
{
    return (NAME(State)){(T)0, (T)0, (T)0, (T)0, (T)0};
}

INLINE NAME(State) NAME(merge)(NAME(State) a, NAME(State) b)
{
    const MASK is_a_empty = a.count == (T)0;
    const T count = a.count + b.count;
    const T share = RATIO(b.count, is_a_empty ? (T)1 : count);
    const T gap = (b.pivot - a.pivot) + (b.mean - a.mean);
    const T distance = a.count * b.count == (T)0 ? (T)0 : gap;
    const T addend = distance * share * distance * a.count + b.squares + (a.error + b.error);
    const T squares = a.squares + addend;
    return (NAME(State)){count, is_a_empty ? b.pivot : a.pivot,
                         is_a_empty ? b.mean : a.mean + distance * share, squares,
                         squares < (T)INFINITY ? addend - (squares - a.squares) : (T)0};
}

INLINE NAME(State) NAME(absorb)(NAME(State) state, NAME(Block) block)
{
    const T mean = RATIO(block.sum, block.count == (T)0 ? (T)1 : block.count);
    const T centred = block.squares - block.sum * mean;
    /* An infinite value makes NaN, but finite ones too far apart make infinity. */
    const T squares = block.squares == (T)INFINITY ? block.squares + (mean - mean) : centred;
    return NAME(merge)(state, (NAME(State)){block.count, block.pivot, mean, squares, (T)0});
}

INLINE T NAME(finish)(NAME(State) state)
{
    return state.squares + state.error;
}
#undef RATIO

#define REMAKE(f, state)                                                                           \
    ((NAME(State)){f(T, state.count), f(T, state.pivot), f(T, state.mean), f(T, state.squares),    \
                   f(T, state.error)})
#include "formula/kernels/reducer.cl"
