/* A float sum. Blocks add up plainly, and the state keeps what adding them rounds away, so the
 * error does not grow with the length. A sum that comes near to overflow is taken again, shrunk.
 * The two results make the WideSum of scaling.h. */
#include "ops/scaling/limits.cl"

typedef struct {
    T sum, scale;
} NAME(Block);
typedef struct {
    T sum, error, scale;
} NAME(State);

INLINE NAME(Block) NAME(start)(NAME(State) state)
{
    return (NAME(Block)){(T)0, state.scale};
}

INLINE NAME(Block) NAME(step)(NAME(Block) block, T values, BOOL counts, R positions)
{
#pragma OPENCL FP_CONTRACT ON /* the product is exact, so this only saves an instruction */
    block.sum = (TO(MASK, counts) ? values : (T)0) * block.scale + block.sum;
    return block;
}

INLINE NAME(State) NAME(empty)(void)
{
    return (NAME(State)){(T)0, (T)0, (T)1};
}

/* Knuth's two-sum. Beside an infinity the error comes out as NaN, and is dropped. */
INLINE NAME(State) NAME(absorb)(NAME(State) state, NAME(Block) block)
{
    const T addend = block.sum + state.error;
    const T sum = state.sum + addend;
    const T taken = sum - state.sum;
    const T error = (state.sum - (sum - taken)) + (addend - taken);
    return (NAME(State)){sum, error == error ? error : (T)0, state.scale};
}

INLINE MASK NAME(has_room)(NAME(State) state)
{
    return fabs(state.sum + state.error) < (T)(GREATEST_FINITE(ELEMENT) * SHRINK);
}

INLINE bool NAME(must_retry)(NAME(State) state)
{
    return ANY_LANE(!NAME(has_room)(state));
}

INLINE NAME(State) NAME(retry)(NAME(State) state)
{
    return (NAME(State)){(T)0, (T)0, NAME(has_room)(state) ? (T)1 : (T)SHRINK};
}

INLINE NAME(State) NAME(merge)(NAME(State) a, NAME(State) b)
{
    const T for_a = b.scale < a.scale ? b.scale : (T)1, for_b = a.scale < b.scale ? a.scale : (T)1;
    const NAME(State) first = {a.sum * for_a, (T)0, a.scale * for_a};
    NAME(State) both = NAME(absorb)(first, (NAME(Block)){b.sum * for_b});
    both.error += a.error * for_a + b.error * for_b;
    return both;
}

INLINE T NAME(finish)(NAME(State) state)
{
    return (state.sum + state.error) * (state.scale < (T)1 ? (T)GROW : (T)1);
}

INLINE T NAME(finish1)(NAME(State) state)
{
    return (state.sum + state.error) * (state.scale < (T)1 ? (T)1 : (T)SHRINK);
}

#define REMAKE(f, state) ((NAME(State)){f(T, state.sum), f(T, state.error), f(T, state.scale)})
#include "compiler/codegen/kernels/reducer.cl"
