/* Products of a template's floats, with the exponent kept apart so that none leaves the range. */
#define FRACTION_BITS (FACT(ELEMENT, SIZE) == 4 ? 23 : 52)
#define EXPONENT_BIAS (FACT(ELEMENT, SIZE) == 4 ? 127 : 1023)

/* (significand + residue) * 2^exponent. Zero, infinity and NaN are their own significands. The
 * residue is what rounding has taken: among factors near 1 that is biased, and would add up. */
typedef struct {
    T significand, residue;
    WIDE(long) exponent;
} NAME(Product);

/* Its significand is from 1 to 2. */
INLINE NAME(Product) NAME(product_of)(T value)
{
    const MASK is_small = fabs(value) < (T)1;
    const T normal = is_small ? value * (T)0x1p64f : value;
    const MASK field = AS(MASK, normal) & AS(MASK, (T)INFINITY), one = AS(MASK, (T)1);
    const MASK is_ordinary = (field != (MASK)0) & (field != AS(MASK, (T)INFINITY));
    const MASK exponent = ((field - one) >> FRACTION_BITS) - (is_small ? (MASK)64 : (MASK)0);
    return (NAME(Product)){is_ordinary ? AS(T, AS(MASK, normal) ^ field ^ one) : normal, (T)0,
                           TO(WIDE(long), exponent)};
}

/* Leaves the significand as large as it comes. */
INLINE NAME(Product) NAME(times)(NAME(Product) a, T factor)
{
    const T rounded = a.significand * factor;
    return (NAME(Product)){rounded, fma(a.residue, factor, fma(a.significand, factor, -rounded)),
                           a.exponent};
}

INLINE NAME(Product) NAME(multiply)(NAME(Product) a, NAME(Product) b)
{
    const NAME(Product) part = NAME(times)(a, b.significand);
    const T rest = fma(a.significand, b.residue, part.residue);
    const MASK has_rest = fabs(rest) < fabs(part.significand);
    const T sum = has_rest ? part.significand + rest : part.significand;
    NAME(Product) product = NAME(product_of)(sum);
    /* This is 2 to the power of minus the exponent of a sum that is at least 1/2. */
    const T scale = AS(T, AS(MASK, product.significand) - AS(MASK, sum) + AS(MASK, (T)1));
    product.residue = has_rest ? (rest - (sum - part.significand)) * scale : (T)0;
    product.exponent += a.exponent + b.exponent;
    return product;
}

INLINE T NAME(power_of_two)(MASK exponent)
{
    return AS(T, (exponent + EXPONENT_BIAS) << FRACTION_BITS);
}

/* By two factors, since one cannot reach the subnormals. Only the second rounds. */
INLINE T NAME(value_of)(NAME(Product) product)
{
    const WIDE(long) limit = 2 * (EXPONENT_BIAS - 1);
    const WIDE(long) raised = product.exponent > -limit ? product.exponent : -limit;
    const MASK exponent = TO(MASK, MIN(raised, limit)), part = exponent >> 1;
    return product.significand * NAME(power_of_two)(part) * NAME(power_of_two)(exponent - part);
}
#undef FRACTION_BITS
#undef EXPONENT_BIAS
