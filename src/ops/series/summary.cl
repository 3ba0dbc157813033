/* What is known of some values, in two forms. Nothing is ever taken out of either, so a NaN or a
 * huge value reaches only the windows that hold it. The file for each statistic defines:
 *
 *   Summary, summary_of(value), merge(a, its count, b, its count), result_of(Summary, its count)
 *       careful, and of one or more values of any size; its first field is NaN if one of them is
 *   Part, NO_PART, add(part, value, near), join(a, b)
 *       cheap, and of a few values, measured from the Summary `near`
 *   extend(near, part, the count of both)
 *       the Summary of both
 *   make_room(near, peak)
 *       readies `near` for a Part whose values are no larger than that
 *
 * Most windows need none of that care, and take a quick way first:
 *
 *   quick_of(value), quicken(Summary)
 *       a `near` that is right for values of ordinary size
 *   quick_result(Summary, its count)
 *       which is not finite if the values called for care */
#include "ops/series/lanes.cl"

typedef struct {
    Lanes fields[FIELDS];
} Summary;

#if FIELDS == 1
#include "ops/series/summary_greatest.cl"
#elif FIELDS == 2
#include "ops/series/summary_sum.cl"
#else
#include "ops/series/summary_deviations.cl"
#endif

#if FIELDS == 1
#define needs_care(result) ((Flags)0)
#else
#define needs_care(result) (!(fabs(result) < (Lanes)INFINITY))
#endif

/* Adds the first `count` values, which are at most STRETCH, to make `total`. */
INLINE Summary extend_with_care(Summary near, const Lanes *values, int count, Value total)
{
    Lanes peak = 0;
#if FIELDS > 2
    UNROLLED (k, STRETCH) {
        if (k >= count)
            break;
        peak = AT_LEAST(fabs(values[k]), peak);
    }
#endif
    near = make_room(near, peak);
    Part part = NO_PART;
    UNROLLED (k, STRETCH) {
        if (k >= count)
            break;
        part = add(part, values[k], near);
    }
    return extend(near, part, total);
}

/* Of the first `count`. */
INLINE Summary summarize_values(const Lanes *values, int count)
{
    return extend_with_care(summary_of(values[0]), values + 1, MIN(count, STRETCH) - 1, count);
}

/* The result for a window of at most STRETCH values, whose last lies at `end`. */
RARE Lanes short_window_with_care(TILE_SPACE const Value *end, int window)
{
    Lanes values[STRETCH];
    UNROLLED (k, STRETCH)
        values[k] = read_lanes(end - MIN(k, window - 1));
    return result_of(summarize_values(values, window), window);
}

/* Mends the first of a stretch's results, and moves it to the end. A loop that takes them in this
 * way need not be unrolled for them to stay in registers. */
INLINE void mend_next(Lanes *results, Lanes careful)
{
    const Lanes last = needs_care(results[0]) ? careful : results[0];
    UNROLLED (k, STRETCH - 1)
        results[k] = results[k + 1];
    results[STRETCH - 1] = last;
}

#if HAS_OWN_TILE
#define FIRST_LANE(lanes) (lanes).s0
#else
#define FIRST_LANE(lanes) (lanes)
#endif

/* In global memory a Summary has one lane. */
INLINE Summary fetch_summary(global const Value *summaries, Index at)
{
    Summary summary;
    UNROLLED (field, FIELDS)
        summary.fields[field] = summaries[at * FIELDS + field];
    return summary;
}

INLINE void keep_summary(global Value *summaries, Index at, Summary summary)
{
    UNROLLED (field, FIELDS)
        summaries[at * FIELDS + field] = FIRST_LANE(summary.fields[field]);
}

/* In a tile's memory each field has a row of ROOM, which holds the lanes side by side. */
#define ROOM (2 * (STRETCHES + LANE_COUNT))

INLINE Summary read_summary(TILE_SPACE const Value *place)
{
    Summary summary;
    UNROLLED (field, FIELDS)
        summary.fields[field] = read_lanes(place + field * ROOM);
    return summary;
}

/* The place is aligned for Lanes. */
INLINE void write_summary(TILE_SPACE Value *place, Summary summary)
{
    UNROLLED (field, FIELDS)
        *(TILE_SPACE Lanes *)(place + field * ROOM) = summary.fields[field];
}
