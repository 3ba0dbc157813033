/* Scaling floats, so that intermediates stay in range. A scale is a power of two whose inverse is a
 * normal number too. */
#include "ops/scaling/limits.cl"

#define GREATEST_SCALE(type) (1 / LEAST_NORMAL(type))
/* A running scale changes only if it takes a value past this. Sums of squares have room for it. */
#define SCALED_LIMIT 0x1p16f

INLINE T NAME(inverse)(T scale)
{
    return AS(T, AS(MASK, (T)1) + AS(MASK, (T)1) - AS(MASK, scale));
}

/* Brings a value to between 1 and 2, or as near as any scale can. That of 0 is the greatest. */
INLINE T NAME(scale_for)(T value)
{
    const T least = LEAST_NORMAL(ELEMENT), greatest = GREATEST_SCALE(ELEMENT);
    const T unit = AS(T, AS(MASK, value) & AS(MASK, (T)INFINITY));
    const T raised = unit > least ? unit : least;
    return NAME(inverse)(LESSER(raised, greatest));
}

/* lesser / greater, or 0 in place of a subnormal, which would slow a CPU. */
INLINE T NAME(scale_ratio)(T lesser, T greater)
{
    const MASK bits = AS(MASK, lesser) - AS(MASK, greater) + AS(MASK, (T)1);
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
    return is_plain ? plain : -NAME(grow_within_range)(sqrt(squares / count), unit);
}
