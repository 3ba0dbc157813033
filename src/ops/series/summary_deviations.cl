/* The spread of scaling.h. See summary.cl.
 *
 * The mean is measured from a pivot, which is one of the values, so a common offset cancels exactly
 * and equal values give exactly 0. All are held times a scale, which the quick way leaves at 1.
 * Summaries merge by the formula of Chan, Golub and LeVeque. */
enum { SQUARES, PIVOT, MEAN, SCALE };

typedef struct {
    Lanes sum, squares;
} Part;

#define NO_PART ((Part){(Lanes)-0.0f, (Lanes)-0.0f})

/* An infinity has NaN for its deviation. */
INLINE Summary quick_of(Lanes value)
{
    return (Summary){{value - value, value, (Lanes)0, (Lanes)1}};
}

/* It never rises with the peak, and is 1 for any of ordinary size. */
INLINE Lanes scale_for(Lanes peak)
{
    const Flags is_ordinary =
        (peak >= (Lanes)LEAST_ORDINARY(Value)) & (peak <= (Lanes)GREATEST_ORDINARY(Value));
    return is_ordinary ? (Lanes)1 : SCALING(scale_for)(peak);
}

INLINE Summary summary_of(Lanes value)
{
    const Lanes scale = scale_for(fabs(value));
    return (Summary){{value - value, value * scale, (Lanes)0, scale}};
}

INLINE Summary rescale(Summary summary, Lanes scale, Lanes ratio)
{
    return (Summary){{summary.fields[SQUARES] * ratio * ratio, summary.fields[PIVOT] * ratio,
                      summary.fields[MEAN] * ratio, scale}};
}

INLINE Summary quicken(Summary summary)
{
    return rescale(summary, (Lanes)1, SCALING(inverse)(summary.fields[SCALE]));
}

/* Takes the other scale if that is less. */
INLINE Summary lower_scale(Summary summary, Lanes other)
{
    const Lanes scale = MIN(other, summary.fields[SCALE]);
    return rescale(summary, scale, SCALING(scale_ratio)(scale, summary.fields[SCALE]));
}

#define make_room(near, peak) lower_scale(near, scale_for(peak))

INLINE Part add(Part part, Lanes value, Summary near)
{
    const Lanes distance = fma(value, near.fields[SCALE], -near.fields[PIVOT]) - near.fields[MEAN];
    return (Part){part.sum + distance, fma(distance, distance, part.squares)};
}

INLINE Part join(Part a, Part b)
{
    return (Part){a.sum + b.sum, a.squares + b.squares};
}

/* Squares that underflow can leave the difference below 0. */
INLINE Summary extend(Summary near, Part part, Value count)
{
    const Lanes shift = part.sum * (1 / count);
    const Lanes centred = fma(-shift, part.sum, part.squares);
    near.fields[SQUARES] += (Lanes)0 > centred ? (Lanes)0 : centred;
    near.fields[MEAN] += shift;
    return near;
}

INLINE Summary merge(Summary a, Value a_count, Summary b, Value b_count)
{
    if (!LIKELY(!ANY_FLAG(a.fields[SCALE] != b.fields[SCALE]))) {
        a = lower_scale(a, b.fields[SCALE]);
        b = lower_scale(b, a.fields[SCALE]);
    }
    const Value share = b_count / (a_count + b_count);
    const Lanes distance = (b.fields[PIVOT] - a.fields[PIVOT]) + (b.fields[MEAN] - a.fields[MEAN]);
    a.fields[SQUARES] =
        fma(distance * (share * a_count), distance, a.fields[SQUARES] + b.fields[SQUARES]);
    a.fields[MEAN] = fma(distance, (Lanes)share, a.fields[MEAN]);
    return a;
}

INLINE Lanes result_of(Summary summary, Value count)
{
    return SCALING(spread_of)(summary.fields[SQUARES], (Lanes)count, summary.fields[SCALE]);
}

INLINE Lanes quick_result(Summary summary, Value count)
{
    const Lanes squares = summary.fields[SQUARES];
    const Flags is_large_enough = (squares > (Lanes)LEAST_SQUARES(Value)) |
                                  (fabs(summary.fields[PIVOT]) > (Lanes)LEAST_ORDINARY(Value));
    return is_large_enough ? squares : (Lanes)NAN;
}
