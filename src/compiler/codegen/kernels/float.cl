/* Float // and %, by NumPy's rules: the remainder is exact, and has the divisor's sign. */
#if OWN_MATHS && FACT(ELEMENT, SIZE) == 4
#define CALL(function) function##_f32
#elif OWN_MATHS
#define CALL(function) function##_f64
#else
#define CALL(function) function
#endif

INLINE T NAME(remainder)(T a, T b)
{
    const T rest = CALL(fmod)(a, b);
    const T wrapped = (rest < (T)0) != (b < (T)0) ? rest + b : rest;
    return rest == (T)0 ? CALL(copysign)((T)0, b) : wrapped;
}

INLINE T NAME(floor_divide)(T a, T b)
{
    const T rest = CALL(fmod)(a, b);
    const T truncated = (a - rest) / b;
    const T wrapped = (rest < (T)0) != (b < (T)0) ? truncated - (T)1 : truncated;
    const T nearly_whole = rest == (T)0 ? truncated : wrapped;
    const T below = CALL(floor)(nearly_whole);
    const T whole = nearly_whole - below > (T)0.5f ? below + (T)1 : below;
    return b == (T)0 ? a / b : nearly_whole == (T)0 ? CALL(copysign)((T)0, a / b) : whole;
}
#undef CALL
