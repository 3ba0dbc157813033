/* A product of complex numbers. Their imaginary parts come in the place of positions, and the
 * variant of the result is its imaginary part. */
typedef struct {
    T real, imaginary;
} NAME(State);
typedef NAME(State) NAME(Block);

INLINE NAME(State) NAME(empty)(void)
{
    return (NAME(State)){(T)1, (T)0};
}

/* Skipping a factor of 1 keeps an infinity from meeting its 0. */
INLINE NAME(State) NAME(merge)(NAME(State) a, NAME(State) b)
{
    const MASK skips_a = (a.real == (T)1) & (a.imaginary == (T)0),
               skips_b = (b.real == (T)1) & (b.imaginary == (T)0);
    return (NAME(State)){skips_a   ? b.real
                         : skips_b ? a.real
                                   : a.real * b.real - a.imaginary * b.imaginary,
                         skips_a   ? b.imaginary
                         : skips_b ? a.imaginary
                                   : a.real * b.imaginary + a.imaginary * b.real};
}

INLINE NAME(Block) NAME(start)(NAME(State) state)
{
    return NAME(empty)();
}

INLINE NAME(Block) NAME(step)(NAME(Block) block, T values, BOOL counts, R positions)
{
    return NAME(merge)(block, (NAME(State)){TO(MASK, counts) ? values : (T)1,
                                            TO(MASK, counts) ? positions : (T)0});
}

INLINE NAME(State) NAME(absorb)(NAME(State) state, NAME(Block) block)
{
    return NAME(merge)(state, block);
}

INLINE T NAME(finish)(NAME(State) state)
{
    return state.real;
}

INLINE T NAME(finish1)(NAME(State) state)
{
    return state.imaginary;
}

#define REMAKE(f, state) ((NAME(State)){f(T, state.real), f(T, state.imaginary)})
#include "compiler/codegen/kernels/reducer.cl"
