/* What the reducers of variance and correlation share: Welford's method, a Block at a time.
 *
 * A series is measured from a pivot, the first value that it saw, so a large common offset cancels
 * exactly. If the peak of its values is extreme, it takes them again times a scale, so that their
 * squares stay in range. States merge by the formula of Chan, Golub and LeVeque. */
#include "ops/scaling/scaling.cl"

/* `offset` is from the pivot: in a Block the sum of the distances, and in a State their mean. */
typedef struct {
    T peak, scale, pivot, offset;
} NAME(Series);

/* `error` is what adding to `sum` rounded away. */
typedef struct {
    T sum, error;
} NAME(Moment);

INLINE NAME(Series) NAME(fresh_series)(T peak, T scale)
{
    return (NAME(Series)){peak, scale, (T)0, (T)0};
}

/* Returns the distance from the pivot. */
INLINE T NAME(add_value)(NAME(Series) * series, T value, MASK is_first, MASK is_counted)
{
    const T size = is_counted ? fabs(value) : (T)0, scaled = value * series->scale;
    series->peak = AT_LEAST(size, series->peak);
    series->pivot = is_first ? scaled : series->pivot;
    const T distance = is_counted ? scaled - series->pivot : (T)0;
    series->offset += distance;
    return distance;
}

/* Has the greater of their peaks, and the scale that goes with it. */
INLINE NAME(Series) NAME(higher_series)(NAME(Series) x, NAME(Series) y)
{
    const MASK is_x_higher = x.peak > y.peak;
    return NAME(fresh_series)(is_x_higher ? x.peak : y.peak, is_x_higher ? x.scale : y.scale);
}

/* Takes the peak and the scale of `lead`. Returns the change of scale. */
INLINE T NAME(take_scale)(NAME(Series) * series, NAME(Series) lead)
{
    const T ratio = NAME(scale_ratio)(lead.scale, series->scale);
    *series = (NAME(Series)){lead.peak, lead.scale, series->pivot * ratio, series->offset * ratio};
    return ratio;
}

INLINE NAME(Moment) NAME(scale_moment)(NAME(Moment) moment, T first, T second)
{
    return (NAME(Moment)){moment.sum * first * second, moment.error * first * second};
}

INLINE NAME(Moment) NAME(add_moments)(NAME(Moment) x, NAME(Moment) y, T between)
{
    const T addend = between + y.sum + (x.error + y.error), sum = x.sum + addend;
    return (NAME(Moment)){sum, addend - (sum - x.sum)};
}

INLINE NAME(Series) NAME(move_mean)(NAME(Series) x, NAME(Series) y, MASK is_x_empty, T shift)
{
    return (NAME(Series)){y.peak, y.scale, is_x_empty ? y.pivot : x.pivot,
                          is_x_empty ? y.offset : x.offset + shift};
}

/* From the mean of x to that of y, which have one scale. */
INLINE T NAME(between_means)(NAME(Series) x, NAME(Series) y, MASK lacks_one)
{
    return lacks_one ? (T)0 : (y.pivot - x.pivot) + (y.offset - x.offset);
}

/* The parts of a REMAKE; see reducer.cl. */
#define REMAKE_SERIES(f, series)                                                                   \
    {                                                                                              \
        f(T, series.peak), f(T, series.scale), f(T, series.pivot), f(T, series.offset)             \
    }
#define REMAKE_MOMENT(f, moment)                                                                   \
    {                                                                                              \
        f(T, moment.sum), f(T, moment.error)                                                       \
    }
