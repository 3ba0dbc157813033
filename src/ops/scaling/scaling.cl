/* Scaling floats, so that intermediates stay in range. A scale is a power of two whose inverse is a
 * normal number too. */
#include "ops/scaling/limits.cl"

INLINE T NAME(inverse)(T scale)
{
    return AS(T, AS(MASK, (T)1) + AS(MASK, (T)1) - AS(MASK, scale));
}

/* Brings a value to between 1 and 2, or as near as any scale can. That of 0 is the greatest. */
INLINE T NAME(scale_for)(T value)
{
    const T least = LEAST_NORMAL(ELEMENT), greatest = 1 / LEAST_NORMAL(ELEMENT);
    const T unit = AS(T, AS(MASK, value) & AS(MASK, (T)INFINITY));
    const T raised = unit > least ? unit : least;
    return NAME(inverse)(MIN(raised, greatest));
}

/* Whether values no larger than `peak` need a scale for their deviations to be squared. */
INLINE MASK NAME(is_extreme)(T peak)
{
    return (peak > (T)GREATEST_ORDINARY(ELEMENT)) |
           ((peak < (T)LEAST_ORDINARY(ELEMENT)) & (peak > (T)0));
}

/* to / from, or 0 in place of a subnormal, which would slow a CPU. */
INLINE T NAME(scale_ratio)(T to, T from)
{
    const MASK bits = AS(MASK, to) - AS(MASK, from) + AS(MASK, (T)1);
    return AS(T, bits > (MASK)0 ? bits : (MASK)0);
}

/* Undoes a scale, for a result that only rounding could take past the greatest float. */
INLINE T NAME(grow_within_range)(T value, T factor)
{
    const T grown = value * factor, greatest = GREATEST_FINITE(ELEMENT);
    const T bounded = grown > greatest ? greatest : grown < -greatest ? -greatest : grown;
    return fabs(value) < (T)INFINITY ? bounded : value;
}

/* The spread of scaling.h, from the squares of the deviations times `scale`. */
INLINE T NAME(spread_of)(T squares, T count, T scale)
{
    const T unit = NAME(inverse)(scale), plain = squares * unit * unit;
    const MASK is_in_range = (plain > (T)LEAST_SQUARES(ELEMENT)) & (plain < (T)INFINITY);
    const MASK is_plain = is_in_range | (squares == (T)0);
    if (LIKELY(!ANY_LANE(!is_plain)))
        return plain;
    return is_plain ? plain : -NAME(grow_within_range)(sqrt(squares / count), unit);
}
