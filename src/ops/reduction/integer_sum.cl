/* A sum in 64 bits. A block of narrow integers cannot overflow twice their width. */
#if FACT(ELEMENT, SIZE) == 1
typedef WIDE(short) NAME(Block);
#define TO_BLOCK(values) TO(WIDE(short), values)
#elif FACT(ELEMENT, SIZE) == 2
typedef WIDE(int) NAME(Block);
#define TO_BLOCK(values) TO(WIDE(int), values)
#else
typedef R NAME(Block);
#define TO_BLOCK(values) TO(R, values)
#endif
typedef R NAME(State);

INLINE NAME(Block) NAME(start)(NAME(State) state)
{
    return (NAME(Block))0;
}

INLINE NAME(Block) NAME(step)(NAME(Block) block, T values, BOOL counts, R positions)
{
    return block + TO_BLOCK(TO(MASK, counts) ? values : (T)0);
}

INLINE R NAME(empty)(void)
{
    return (R)0;
}

INLINE R NAME(absorb)(R state, NAME(Block) block)
{
    return state + TO(R, block);
}

INLINE R NAME(merge)(R a, R b)
{
    return a + b;
}

INLINE R NAME(finish)(R state)
{
    return state;
}
#undef TO_BLOCK

#define REMAKE(f, state) (f(R, state))
#include "compiler/codegen/kernels/reducer.cl"
