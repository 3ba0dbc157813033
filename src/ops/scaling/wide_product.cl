/* Products of a template's floats, with the exponent kept apart so that none leaves the range. */
#define FRACTION_BITS (FACT(ELEMENT, SIZE) == 4 ? 23 : 52)
#define EXPONENT_BIAS (FACT(ELEMENT, SIZE) == 4 ? 127 : 1023)

/* significand * 2^exponent. Zero, infinity and NaN are their own significands. */
typedef struct {
    T significand;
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
    return (NAME(Product)){is_ordinary ? AS(T, AS(MASK, normal) ^ field ^ one) : normal,
                           TO(WIDE(long), exponent)};
}

INLINE NAME(Product) NAME(multiply)(NAME(Product) a, NAME(Product) b)
{
    NAME(Product) product = NAME(product_of)(a.significand * b.significand);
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
