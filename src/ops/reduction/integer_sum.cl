/* A sum in 64 bits. A block of narrow integers cannot overflow twice their width. */
#if FACT(ELEMENT, SIZE) == 1
typedef WIDE(short) NAME(Block);
#define TO_BLOCK(values) CONVERT(WIDE(short), values)
#elif FACT(ELEMENT, SIZE) == 2
typedef WIDE(int) NAME(Block);
#define TO_BLOCK(values) CONVERT(WIDE(int), values)
#else
typedef R NAME(Block);
#define TO_BLOCK(values) CONVERT(R, values)
#endif
typedef R NAME(State);

INLINE NAME(Block) NAME(start)(void)
{
    return (NAME(Block))0;
}

INLINE NAME(Block) NAME(step)(NAME(Block) block, T values, BOOL counts, R positions)
{
    return block + TO_BLOCK(CONVERT(MASK, counts) ? values : (T)0);
}

INLINE R NAME(empty)(void)
{
    return (R)0;
}

INLINE R NAME(absorb)(R state, NAME(Block) block)
{
    return state + CONVERT(R, block);
}

INLINE R NAME(merge)(R a, R b)
{
    return a + b;
}

INLINE R NAME(fold)(R state)
{
#pragma unroll
    for (int distinct = WIDTH; distinct > 1; distinct /= 2)
        state = EVEN(R, state) + ODD(R, state);
    return state;
}

INLINE R NAME(finish)(R state)
{
    return state;
}
#undef TO_BLOCK
