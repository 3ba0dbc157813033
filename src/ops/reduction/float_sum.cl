/* A float sum. Blocks add up plainly, and the state keeps what adding them rounds away, so the
 * error does not grow with the length. */
typedef T NAME(Block);
typedef struct {
    T sum, error;
} NAME(State);

INLINE T NAME(start)(NAME(State) state)
{
    return (T)0;
}

INLINE T NAME(step)(T block, T values, BOOL counts, R positions)
{
    return block + (TO(MASK, counts) ? values : (T)0);
}

INLINE NAME(State) NAME(empty)(void)
{
    return (NAME(State)){(T)0, (T)0};
}

/* Knuth's two-sum. Beside an infinity the error comes out as NaN, and is dropped. */
INLINE NAME(State) NAME(absorb)(NAME(State) state, T block)
{
    const T addend = block + state.error;
    const T sum = state.sum + addend;
    const T taken = sum - state.sum;
    const T error = (state.sum - (sum - taken)) + (addend - taken);
    return (NAME(State)){sum, error == error ? error : (T)0};
}

INLINE NAME(State) NAME(merge)(NAME(State) a, NAME(State) b)
{
    NAME(State) both = NAME(absorb)((NAME(State)){a.sum, (T)0}, b.sum);
    both.error += a.error + b.error;
    return both;
}

INLINE T NAME(finish)(NAME(State) state)
{
    return state.sum + state.error;
}

#define REMAKE(f, state) ((NAME(State)){f(T, state.sum), f(T, state.error)})
#include "formula/kernels/reducer.cl"
