/* Floats, added as integers in a fixed-point accumulator: a cell's sum is high * 2^LOW_BITS + low,
 * in units of a power of two. A term leaves the top of the low word clear, so that carries out of
 * it are rare. If NEVER_CARRIES it leaves enough for all the rows, and no atomic need answer.
 *
 * In the first round every cell has the same unit, chosen from a sample, and the values that fit it
 * add up exactly. The lowest count_bits of the high word count all the values. A value that does
 * not fit leaves its exponent in the cell's peak, and is added in the second round, where each cell
 * has a unit to suit its own peak. */
#include "ops/scatter_add/tiles/table.cl"

#include "ops/scaling/limits.cl"

#define HAS_SUMS 1
#define HAS_PEAKS 1

#define FRACTION_BITS (FACT(Value, SIZE) == 4 ? 23 : 52)
#define NOT_FINITE (FACT(Value, SIZE) == 4 ? 255 : 2047) /* as a biased exponent */
#define LOW_BITS (NEVER_CARRIES ? 64 - (int)count_bits : 60)
#define LOW_MASK ((1UL << LOW_BITS) - 1)
#define BITS_BELOW_SUM(round) ((round) ? 0 : (int)count_bits)
#define CARRY (NEVER_CARRIES ? 0 : 1UL << (64 - LOW_BITS) << BITS_BELOW_SUM(round))
/* How far a significand can move up, and still leave room for the sum of all the rows. */
#define LONGEST_SHIFT(round)                                                                       \
    (LOW_BITS + 63 - BITS_BELOW_SUM(round) - (int)count_bits - (FRACTION_BITS + 1))

#define SAMPLES 512

/* Biased, and for a subnormal that of the least normal number. */
INLINE int exponent_of(Value value)
{
    const int field = AS(FACT(Value, UNSIGNED), value) >> FRACTION_BITS & NOT_FINITE;
    return field ? field : 1;
}

/* The greatest exponent that the first round is to take, were this sample the largest. */
INLINE uint note_of_sample(HOOKS, TABLE, uint sample)
{
    const Index at = (sample * 0x9E3779B97F4A7C15UL >> 16) % length;
    const int exponent = exponent_of(load_value(HOOKED, 0, at));
    const int margin = 1 + (LONGEST_SHIFT(0) > 0 ? LONGEST_SHIFT(0) / 8 : 0);
    return exponent == NOT_FINITE ? 0 : MIN(exponent + margin, NOT_FINITE - 1);
}

/* Of a finite value, given the greatest exponent that its cell takes in this round. */
INLINE Accumulator term_of(TABLE, Value value, int greatest)
{
    const int exponent = exponent_of(value), wanted = LONGEST_SHIFT(round) - (greatest - exponent);
    ulong size = AS(FACT(Value, UNSIGNED), fabs(value)) - ((ulong)(exponent - 1) << FRACTION_BITS);
    if (round)
        size >>= clamp(-wanted, 0, 63);
    const long whole = value < 0 ? -size : size;
    const int shift = wanted < 0 ? 0 : wanted;
    const bool has_low = shift < LOW_BITS;
    const ulong high = has_low ? whole >> (LOW_BITS - shift) : (ulong)whole << (shift - LOW_BITS);
    return (Accumulator){has_low ? (ulong)whole << shift & LOW_MASK : 0,
                         high << BITS_BELOW_SUM(round), 0};
}

INLINE Accumulator accumulator_of(TABLE, Value value, Place place, int note)
{
    const int exponent = exponent_of(value);
    const bool fits = !(AS(FACT(Value, UNSIGNED), value) << 1) ||
                      (exponent <= note && note - exponent <= LONGEST_SHIFT(0));
    if (fits == (bool)round)
        return (Accumulator){0, !round, round ? 0 : exponent};
    const int greatest = round ? peaks[place] : note;
    /* Such a cell counts its infinities of either sign. NaN is both. */
    if (greatest == NOT_FINITE)
        return (Accumulator){!(value < INFINITY), !(value > -INFINITY), 0};
    Accumulator term = term_of(TABLED, value, greatest);
    term.high += !round;
    return term;
}

INLINE Value sum_of(TABLE, ulong2 words, int bits_below, int unit)
{
    long high = (long)(words.y + (words.x >> LOW_BITS << bits_below)) >> bits_below;
    ulong low = words.x & LOW_MASK;
    const bool is_negative = high < 0;
    if (is_negative) {
        high = -high - (low != 0);
        low = -low & LOW_MASK;
    }
    const Value size = (Value)high * (Value)(1UL << LOW_BITS) + (Value)low;
    return ldexp(is_negative ? -size : size, unit - NOT_FINITE / 2 - FRACTION_BITS);
}

/* Divided by 2^shrink_bits. */
INLINE Value cell_total(TABLE, Index cell, int shrink_bits)
{
    const int peak = peaks[cell];
    const Value sum =
        sum_of(TABLED, sums[cell], count_bits, (int)notes[0] - LONGEST_SHIFT(0) - shrink_bits);
    if (!peak)
        return sum;
    const ulong2 rest = sums[(size_t)cells + cell];
    if (peak == NOT_FINITE)
        return rest.x && rest.y ? NAN : rest.x ? INFINITY : -INFINITY;
    return sum + sum_of(TABLED, rest, 0, peak - LONGEST_SHIFT(1) - shrink_bits);
}

INLINE void store_cell(HOOKS, TABLE, Index cell)
{
    const Value total = cell_total(TABLED, cell, 0);
    const ulong count = sums[cell].y & ((1UL << count_bits) - 1);
    store(HOOKED, 0, cell, ONLY_TOTALS && !count ? (Value)-0.0f : total);
    if (ONLY_TOTALS)
        return;
    store(HOOKED, 0, cells + cell, (Value)count);
    store(HOOKED, 0, 2 * cells + cell,
          fabs(total) < INFINITY ? total * SHRINK : cell_total(TABLED, cell, SHRINK_BITS));
}
