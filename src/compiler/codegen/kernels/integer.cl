/* Integer operators, by NumPy's rules. None of them traps. */

/* Dividing by 0, or the least value by -1, would trap, so those lanes divide by 1. */
INLINE T NAME(safe_divisor)(T b)
{
#if IS_SIGNED
    b = b == (T)(-1) ? (T)1 : b;
#endif
    return b == (T)0 ? (T)1 : b;
}

INLINE T NAME(floor_divide)(T a, T b)
{
    const T divisor = NAME(safe_divisor)(b);
    T quotient = a / divisor;
#if IS_SIGNED
    quotient += (quotient * divisor != a) & ((a ^ b) < (T)0);
    quotient = b == (T)(-1) ? -a : quotient;
#endif
    return b == (T)0 ? (T)0 : quotient;
}

INLINE T NAME(remainder)(T a, T b)
{
    const T rest = a % NAME(safe_divisor)(b);
#if IS_SIGNED
    return rest + (b & (rest != (T)0) & ((rest ^ b) < (T)0));
#else
    return rest;
#endif
}

/* The exponent is not negative. */
INLINE T NAME(power)(T base, T exponent)
{
    T power = (T)1;
    for (; ANY(exponent > (T)0); exponent >>= (T)1) {
        power = (exponent & (T)1) != (T)0 ? power * base : power;
        base *= base;
    }
    return power;
}

/* OpenCL wraps the count of a shift. Here a count that is negative or too large shifts all out. */
#define BITS (8 * FACT(ELEMENT, SIZE))
#define IS_IN_RANGE(count) ((count & (T)(-BITS)) == (T)0)

INLINE T NAME(shift_left)(T a, T count)
{
    return IS_IN_RANGE(count) ? a << count : (T)0;
}

INLINE T NAME(shift_right)(T a, T count)
{
    return IS_IN_RANGE(count) ? a >> count : a >> (T)(BITS - 1) >> (T)1;
}
#undef BITS
