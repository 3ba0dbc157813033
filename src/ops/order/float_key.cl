/* Between floats and their keys. Flipping bits puts floats in order, with the negative NaNs first.
 * Subtracting the number of those then wraps them round to the end. */
#if IS_FLOAT
#define KEY RESULT
#else
#define KEY ELEMENT
#endif
#define TOP (8 * FACT(KEY, SIZE) - 1)
#define SIGN ((KEY)1 << TOP)
#define NEGATIVE_NANS (((KEY)1 << (FACT(KEY, SIZE) == 4 ? 23 : 52)) - 1)

#if IS_FLOAT
INLINE R NAME(reversible_key)(T value)
{
    return (AS(R, value) ^ (AS(R, AS(MASK, value) >> TOP) | SIGN)) - NEGATIVE_NANS;
}

INLINE R NAME(key)(T value)
{
    const R bits = AS(R, value), size = bits & (SIGN - 1);
    const R key = (AS(MASK, value) < 0 ? SIGN - size : SIGN + size) - NEGATIVE_NANS;
    return size > SIGN - 1 - NEGATIVE_NANS ? (R)FACT(KEY, GREATEST) : key;
}
#else
INLINE R NAME(value)(T key)
{
    const T flipped = key + NEGATIVE_NANS;
    return AS(R, flipped ^ (AS(T, AS(MASK, flipped ^ SIGN) >> TOP) | SIGN));
}
#endif
#undef KEY
#undef TOP
#undef SIGN
#undef NEGATIVE_NANS
