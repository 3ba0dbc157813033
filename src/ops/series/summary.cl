/* What is known of some values, in two forms. Nothing is ever taken out of either, so a NaN or a
 * huge value reaches only the windows that hold it. The file for each statistic defines:
 *
 *   Summary, summary_of(value), merge(a, its count, b, its count)
 *       careful, and of one or more values; its first field is the statistic
 *   Part, NO_PART, add(part, value, near), join(a, b)
 *       cheap, and of a few values, measured from the Summary `near`
 *   extend(near, part, the count of both)
 *       the Summary of both */
#include "ops/series/lanes.cl"

typedef struct {
    Lanes fields[FIELDS];
} Summary;

#if FIELDS == 1
#include "ops/series/summary_plain.cl"
#else
#include "ops/series/summary_deviations.cl"
#endif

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
#define ROOM (2 * (CHUNKS + LANE_COUNT))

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
