/* Reducers whose whole state is one value. */
#if defined(VARIANT_prod)
#define IDENTITY 1
#define COMBINE(a, b) (a) * (b)
#elif defined(VARIANT_any)
#define IDENTITY 0
#define COMBINE(a, b) a | b
#elif defined(VARIANT_all)
#define IDENTITY (-1)
#define COMBINE(a, b) (a) & (b)
#elif defined(VARIANT_min)
#define IDENTITY FACT(ELEMENT, GREATEST)
#define COMBINE(a, b) ((b < a) | (b != b)) ? b : a
#elif defined(VARIANT_max)
#define IDENTITY FACT(ELEMENT, LEAST)
#define COMBINE(a, b) ((b > a) | (b != b)) ? b : a
#elif defined(VARIANT_nanmin)
#define IDENTITY NAN
#define COMBINE(a, b) ((b < a) | (a != a)) ? b : a
#elif defined(VARIANT_nanmax)
#define IDENTITY NAN
#define COMBINE(a, b) ((b > a) | (a != a)) ? b : a
#endif

typedef T NAME(Block);
typedef T NAME(State);

INLINE T NAME(empty)(void)
{
    return (T)((ELEMENT)IDENTITY);
}

INLINE T NAME(start)(NAME(State) state)
{
    return NAME(empty)();
}

INLINE T NAME(merge)(T a, T b)
{
    return COMBINE(a, b);
}

INLINE T NAME(step)(T block, T values, BOOL counts, R positions)
{
    return NAME(merge)(block, TO(MASK, counts) ? values : NAME(empty)());
}

INLINE T NAME(absorb)(T state, T block)
{
    return NAME(merge)(state, block);
}

INLINE T NAME(finish)(T state)
{
    return state;
}
#undef IDENTITY
#undef COMBINE

#define REMAKE(f, state) (f(T, state))
#include "compiler/codegen/kernels/reducer.cl"
