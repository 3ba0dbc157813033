/* The root of a sum of squares, compensated as float_sum.cl's is. A sum that overflows, or that may
 * have lost terms to underflow, is taken again with its values scaled. */
#include "ops/scaling/limits.cl"

/* Takes any value that is too small or too large to be squared to where it can be. */
#define FAR_float 0x1p90f
#define FAR_double 0x1p600
#define FAR JOIN(FAR_, ELEMENT)
#define LEAST_SQUARED_float 0x1p-40f
#define LEAST_SQUARED_double 0x1p-400

typedef struct {
    T sum, scale, peak;
} NAME(Block);
typedef struct {
    T sum, error, scale, peak;
} NAME(State);

INLINE NAME(Block) NAME(start)(NAME(State) state)
{
    return (NAME(Block)){(T)0, state.scale, state.peak};
}

INLINE NAME(Block) NAME(step)(NAME(Block) block, T values, BOOL counts, R positions)
{
    const T size = TO(MASK, counts) ? fabs(values) : (T)0, scaled = size * block.scale;
    return (NAME(Block)){block.sum + scaled * scaled, block.scale,
                         size > block.peak ? size : block.peak};
}

INLINE NAME(State) NAME(empty)(void)
{
    return (NAME(State)){(T)0, (T)0, (T)1, (T)0};
}

INLINE NAME(State) NAME(absorb)(NAME(State) state, NAME(Block) block)
{
    const T addend = block.sum + state.error;
    const T sum = state.sum + addend;
    const T taken = sum - state.sum;
    const T error = (state.sum - (sum - taken)) + (addend - taken);
    return (NAME(State)){sum, error == error ? error : (T)0, state.scale, block.peak};
}

/* What suits values up to this size. */
INLINE T NAME(scale_for_peak)(T peak)
{
    return peak > (T)GREATEST_ORDINARY(ELEMENT)                        ? (T)(1 / FAR)
           : (peak < (T)JOIN(LEAST_SQUARED_, ELEMENT)) & (peak > (T)0) ? (T)FAR
                                                                       : (T)1;
}

INLINE bool NAME(must_retry)(NAME(State) state)
{
    return ANY_LANE(NAME(scale_for_peak)(state.peak) != (T)1);
}

INLINE NAME(State) NAME(retry)(NAME(State) state)
{
    return (NAME(State)){(T)0, (T)0, NAME(scale_for_peak)(state.peak), (T)0};
}

/* At the scale of the one with the greater values. */
INLINE NAME(State) NAME(merge)(NAME(State) a, NAME(State) b)
{
    const T peak = a.peak > b.peak ? a.peak : b.peak, scale = a.peak > b.peak ? a.scale : b.scale;
    const T for_a = scale < a.scale ? scale / a.scale : (T)1,
            for_b = scale < b.scale ? scale / b.scale : (T)1;
    const NAME(State) first = {a.sum * for_a * for_a, (T)0, scale};
    NAME(State) both = NAME(absorb)(first, (NAME(Block)){b.sum * for_b * for_b, scale, peak});
    both.error += a.error * for_a * for_a + b.error * for_b * for_b;
    return both;
}

INLINE T NAME(finish)(NAME(State) state)
{
    return sqrt(state.sum + state.error) / state.scale;
}

#define REMAKE(f, state)                                                                           \
    ((NAME(State)){f(T, state.sum), f(T, state.error), f(T, state.scale), f(T, state.peak)})
#include "compiler/codegen/kernels/reducer.cl"
