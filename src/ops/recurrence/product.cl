/* The running product of floats, which overflows and underflows where it would from left to right.
 *
 * A summary keeps its product's exponent apart, and so has no range to leave. But a running product
 * that has once become 0 or infinite stays so. Which of those happens first within a stretch
 * depends only on the size s that enters it, and steadily: it overflows if s * peak reaches
 * 2^HIGHEST, underflows if s * trough does not, and otherwise comes through. Each partial product
 * narrows the gap from peak up to trough, which are levels: integers that order as sizes do. */
#include "ops/recurrence/monoid.cl"
#include "ops/recurrence/no_weights.cl"
#include "ops/scaling/limits.cl"

#if FACT(Number, SIZE) == 4
#define DIGITS 23
#define HIGHEST 128
#define LEVEL_DIGITS 20
#else
#define DIGITS 52
#define HIGHEST 1024
#define LEVEL_DIGITS 48
#endif
#define BIAS (HIGHEST - 1)
#define RANGE (HIGHEST + BIAS + DIGITS) /* of exponents, down to what rounds to 0 */
#define FRACTION (((Bits)1 << DIGITS) - 1)
#define LEVEL(exponent) ((exponent) * ((Bits)1 << LEVEL_DIGITS))
#define CLAMP(value, low, high) ((value) < (low) ? (low) : (value) > (high) ? (high) : (value))

typedef struct {
    Number significand; /* from 1 up to 2 */
    Number residue;     /* what rounding has taken from that, as in scaling/wide_product.cl */
    Number kind;        /* the product of the signs, and of any zeros, infinities and NaNs */
    Bits exponent, peak, trough;
} Summary;

typedef union {
    LaneBits all;
    Bits each[LANE_COUNT];
} Integers;

typedef struct {
    Numbers significand, residue, kind;
    Integers exponent, peak, trough;
} Survey;

typedef Numbers State;

INLINE void start_summary(Summary *summary)
{
    *summary = (Summary){1, 0, 1, 0, 0, LEVEL(RANGE)};
}

INLINE Number significand_of(Bits fraction)
{
    return AS(Number, (Bits)(fraction & FRACTION | AS(Bits, (Number)1)));
}

/* A level of what follows `total`, as one from the start of it. */
INLINE Bits level_after(const Summary *total, Bits level)
{
    const Bits fraction = (level & (LEVEL(1) - 1)) << (DIGITS - LEVEL_DIGITS);
    const Bits product = AS(Bits, total->significand * significand_of(fraction));
    const Bits moved = (product >> (DIGITS - LEVEL_DIGITS)) +
                       LEVEL(total->exponent + (level >> LEVEL_DIGITS) - BIAS);
    return CLAMP(moved, total->peak, total->trough);
}

INLINE void join(Summary *total, const Summary *next, const Weights *weights,
                 global const Leap *leap)
{
    const Number rounded = total->significand * next->significand;
    const Number residue = fma(total->residue, next->significand + next->residue,
                               fma(total->significand, next->residue,
                                   fma(total->significand, next->significand, -rounded)));
    const Bits product = AS(Bits, rounded);
    const Bits exponent = total->exponent + next->exponent + (product >> DIGITS) - BIAS;
    *total = (Summary){significand_of(product),        rounded < 2 ? residue : residue * 0.5f,
                       total->kind * next->kind,       CLAMP(exponent, -2 * RANGE, 2 * RANGE),
                       level_after(total, next->peak), level_after(total, next->trough)};
}

INLINE void resume(State *state, int lane, const Summary *before)
{
    const Number size = before->peak >= LEVEL(HIGHEST) ? INFINITY
                        : before->trough < LEVEL(HIGHEST)
                            ? 0
                            : ldexp(before->significand + before->residue, (int)before->exponent);
    state->each[lane] = size * before->kind;
}

INLINE Lanes advance(State *state, Lanes values, const Weights *weights)
{
    return state->all *= values;
}

INLINE void start_survey(Survey *found)
{
    found->significand.all = found->kind.all = 1;
    found->residue.all = 0;
    found->exponent.all = found->peak.all = 0;
    found->trough.all = LEVEL(RANGE);
}

/* A zero or an infinity counts as a factor so extreme that it closes the gap. */
INLINE void survey(Survey *found, Lanes values, const Weights *weights)
{
    const LaneBits one = AS(Bits, (Number)1), infinity = AS(Bits, (Number)INFINITY);
    const LaneBits size = AS(LaneBits, values) & ~AS(Bits, (Number)-0.0f);
    Lanes kind = AS(Lanes, AS(LaneBits, values) ^ size | one);
    LaneBits normal = size, exponent = found->exponent.all - 2 * BIAS;
    if (!ALL_LANES((size > FRACTION) & (size < infinity))) {
        const Lanes raised = AS(Lanes, size) * (Number)(FRACTION + 1);
        normal = size > FRACTION ? size : AS(LaneBits, raised);
        exponent -= size > FRACTION ? (LaneBits)0 : (LaneBits)DIGITS;
        exponent = size == 0 ? -4 * RANGE : size >= infinity ? 4 * RANGE : exponent;
        kind = ((size == 0) | (size >= infinity)) ? values : kind;
    }
    const Lanes factor = AS(Lanes, normal & FRACTION | one);
    const Lanes rounded = found->significand.all * factor;
    const Lanes residue =
        fma(found->residue.all, factor, fma(found->significand.all, factor, -rounded));
    found->residue.all = rounded < (Lanes)2 ? residue : residue * (Number)0.5f;
    const LaneBits product = AS(LaneBits, rounded);
    exponent += (normal >> DIGITS) + (product >> DIGITS);
    exponent = CLAMP(exponent, (LaneBits)(-2 * RANGE), (LaneBits)(2 * RANGE));
    const LaneBits level = LEVEL(exponent) + ((product & FRACTION) >> (DIGITS - LEVEL_DIGITS));
    const LaneBits peak = found->peak.all, trough = found->trough.all;
    found->peak.all = CLAMP(level, peak, trough);
    found->trough.all = CLAMP(level + LEVEL(RANGE), peak, trough);
    found->significand.all = AS(Lanes, product & FRACTION | one);
    found->exponent.all = exponent;
    found->kind.all *= kind;
}

INLINE void conclude(const Survey *found, int lane, Summary *summary)
{
    *summary = (Summary){found->significand.each[lane], found->residue.each[lane],
                         found->kind.each[lane],        found->exponent.each[lane],
                         found->peak.each[lane],        found->trough.each[lane]};
}
