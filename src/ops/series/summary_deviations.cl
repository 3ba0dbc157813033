/* The sum of squared deviations from the mean. See summary.cl.
 *
 * The mean is measured from a pivot, which is one of the values, so a common offset cancels exactly
 * and equal values give exactly 0. Summaries merge by the formula of Chan, Golub and LeVeque. */
enum { SQUARES, PIVOT, MEAN };

/* It need not round correctly, which on a GPU takes far more code. */
#if FACT(Value, SIZE) == 4 && !LONG_RUNS
#define RECIPROCAL(count) native_recip(count)
#else
#define RECIPROCAL(count) (1 / (count))
#endif

typedef struct {
    Lanes sum, squares;
} Part;

#define NO_PART ((Part){(Lanes)-0.0f, (Lanes)-0.0f})

/* An infinity has NaN for its deviation. */
INLINE Summary summary_of(Lanes value)
{
    return (Summary){{value - value, value, (Lanes)0}};
}

INLINE Part add(Part part, Lanes value, Summary near)
{
    const Lanes distance = value - near.fields[PIVOT] - near.fields[MEAN];
    return (Part){part.sum + distance, fma(distance, distance, part.squares)};
}

INLINE Part join(Part a, Part b)
{
    return (Part){a.sum + b.sum, a.squares + b.squares};
}

/* The fused product cannot overflow, so finite values too far apart make infinity and not NaN.
 * Squares that underflow can leave the difference below 0. */
INLINE Summary extend(Summary near, Part part, Value count)
{
    const Lanes shift = part.sum * RECIPROCAL(count);
    const Lanes centred = fma(-shift, part.sum, part.squares);
    near.fields[SQUARES] += (Lanes)0 > centred ? (Lanes)0 : centred;
    near.fields[MEAN] += shift;
    return near;
}

INLINE Summary merge(Summary a, Value a_count, Summary b, Value b_count)
{
    const Value share = b_count * RECIPROCAL(a_count + b_count);
    const Lanes distance = (b.fields[PIVOT] - a.fields[PIVOT]) + (b.fields[MEAN] - a.fields[MEAN]);
    a.fields[SQUARES] =
        fma(distance * (share * a_count), distance, a.fields[SQUARES] + b.fields[SQUARES]);
    a.fields[MEAN] = fma(distance, (Lanes)share, a.fields[MEAN]);
    return a;
}
