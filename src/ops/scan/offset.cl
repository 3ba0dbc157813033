/* What comes before a part of a row: the total of earlier batches of parts, and that of the earlier
 * parts of its own batch.
 *
 * A running sum is nested. At each level, from a vector's lanes up to these batches, a stretch adds
 * one offset to its own running sums, and the next stretch's offset is exactly the last of the
 * results. No two offsets are added together first. Rounding keeps order, so sums of floats never
 * fall at a value that is not negative, and stand still at a zero. */
#include "ops/scan/total.cl"

typedef struct {
    Total batches, parts;
} Offset;

#define NO_OFFSET ((Offset){total_of(NOTHING), total_of(NOTHING)})
#define offset_plus(offset, sums) total_plus((offset).batches, total_plus((offset).parts, sums))
