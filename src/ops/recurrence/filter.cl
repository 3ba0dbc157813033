/* A recursive filter, in transposed direct form II with SciPy's order of operations.
 *
 * A summary is the state that a stretch leaves if it starts from rest. Read as a polynomial, a
 * state is multiplied by z, modulo the denominator, in each step with no input. So one product with
 * z^n takes it over n steps (Fiduccia's method), and that power is the Leap.
 *
 * Where poles lie close together, a rounding error in the state grows by some large factor before
 * it fades. Stepping suffers that once, but a leap's terms are themselves that much larger than
 * their sum, and squaring a leap costs the factor again. Hence triple words, which keep the joins
 * more accurate than the steps for as long as the steps have any accuracy at all. */
#include "ops/recurrence/monoid.cl"
#include "ops/recurrence/triple.cl"

#if ORDER <= 16
#define EACH_DELAY(i) UNROLLED (i, ORDER)
#else
#define EACH_DELAY EACH_TERM
#endif
#define EACH_TERM(i) _Pragma("unroll 1") for (int i = 0; i < ORDER; i++)
#define IS_FINITE(number) (fabs(number) < (Number)INFINITY)
#define FARTHEST_EXPONENT (1 << 16)

typedef struct {
    Number b[ORDER + 1], a[ORDER + 1];
} Weights;

/* The highest power comes first. */
typedef struct {
    Triple terms[ORDER];
} Summary;

/* Times 2^exponent, so that an unstable filter's does not overflow before its results do. */
typedef struct {
    Summary power;
    int exponent;
} Leap;

typedef struct {
    Numbers delays[ORDER];
} State, Survey;

INLINE void read_weights(HOOKS, Weights *weights)
{
#pragma unroll 1
    for (int i = 0; i <= ORDER; i++) {
        weights->b[i] = i < WEIGHT_COUNT_0 ? load_weight_0(HOOKED, 0, i) : 0;
        weights->a[i] = i < WEIGHT_COUNT_1 ? load_weight_1(HOOKED, 0, i) : 0;
    }
}

/* ---- Steps ----------------------------------------------------------------------------------- */

INLINE void resume(State *state, int lane, const Summary *before)
{
    EACH_DELAY (i)
        state->delays[i].each[lane] = before->terms[i].high;
}

INLINE Lanes advance(State *state, Lanes values, const Weights *weights)
{
    const Lanes results = state->delays[0].all + weights->b[0] * values;
    EACH_DELAY (i) {
        const Lanes fed = values * weights->b[i + 1];
        state->delays[i].all =
            (i + 1 < ORDER ? state->delays[i + 1].all + fed : fed) - results * weights->a[i + 1];
    }
    return results;
}

INLINE void start_survey(Survey *found)
{
    EACH_DELAY (i)
        found->delays[i].all = 0;
}

#define survey advance

INLINE void conclude(const Survey *found, int lane, Summary *summary)
{
    EACH_DELAY (i)
        summary->terms[i] = TRIPLE(found->delays[i].each[lane]);
}

/* ---- Leaps ----------------------------------------------------------------------------------- */

INLINE void start_summary(Summary *summary)
{
    EACH_TERM (i)
        summary->terms[i] = TRIPLE(0);
}

/* One round of Horner's rule: sum * z + factor * other. */
NOT_INLINE void shift_and_add(Summary *sum, const Triple *factor, const Summary *other,
                              const Weights *weights)
{
    const Triple highest = sum->terms[0];
    EACH_TERM (i) {
        Triple term = TRIPLE(0);
        if (i + 1 < ORDER)
            term = sum->terms[i + 1];
        add_multiple(&term, -weights->a[i + 1], &highest);
        add_product(&term, factor, &other->terms[i]);
        tidy(&term);
        sum->terms[i] = term;
    }
}

INLINE void multiply(Summary *product, const Summary *other, const Weights *weights)
{
    Summary sum;
    start_summary(&sum);
    EACH_TERM (i)
        shift_and_add(&sum, &product->terms[i], other, weights);
    *product = sum;
}

NOT_INLINE void scale_terms(Summary *summary, int exponent)
{
    Number *words = (Number *)summary;
#pragma unroll 1
    for (int i = 0; i < 3 * ORDER; i++)
        words[i] = ldexp(words[i], exponent);
}

/* Brings the largest term near 1, and returns the exponent that undoes that. */
INLINE int normalize_terms(Summary *summary)
{
    Number largest = 0;
    EACH_TERM (i)
        largest = fmax(largest, fabs(summary->terms[i].high));
    const int exponent = largest > 0 && IS_FINITE(largest) ? ilogb(largest) : 0;
    scale_terms(summary, -exponent);
    return exponent;
}

/* From z^n to z^(2n), or one further. */
NOT_INLINE void double_leap(Leap *leap, bool adds_one, const Weights *weights)
{
    const Summary root = leap->power;
    const Triple zero = TRIPLE(0);
    multiply(&leap->power, &root, weights);
    if (adds_one)
        shift_and_add(&leap->power, &zero, &root, weights);
    leap->exponent = clamp(2 * leap->exponent + normalize_terms(&leap->power), -FARTHEST_EXPONENT,
                           FARTHEST_EXPONENT);
}

KERNEL(GROUP) void find_leaps(HOOKS, global Leap *leaps, Index stretch, Index levels)
{
    if (get_global_id(0) > 0)
        return;
    Weights weights;
    read_weights(HOOKED, &weights);
    Leap leap;
    start_summary(&leap.power);
    leap.power.terms[ORDER - 1].high = 1;
    leap.exponent = 0;
    for (int bit = 63 - (int)clz((ulong)stretch); bit >= 0; bit--)
        double_leap(&leap, stretch >> bit & 1, &weights);
    for (int level = 0; level < levels; level++) {
        for (int i = 0; level > 0 && i < FAN_BITS; i++)
            double_leap(&leap, false, &weights);
        leaps[level] = leap;
    }
}

/* Within this many steps, infinities have all become NaN, or have settled into signs that repeat
 * every two steps. Stretches have an even length. */
INLINE void drift(Summary *total, const Weights *weights)
{
#pragma unroll 1
    for (int round = 0; round < 2 * ORDER; round++) {
        const Number result = total->terms[0].high;
        EACH_TERM (i)
            total->terms[i].high =
                (i + 1 < ORDER ? total->terms[i + 1].high : 0) - result * weights->a[i + 1];
    }
}

INLINE void join(Summary *total, const Summary *next, const Weights *weights,
                 global const Leap *leap)
{
    bool is_finite = true;
    EACH_TERM (i)
        is_finite &= IS_FINITE(total->terms[i].high);
    if (is_finite) {
        const Summary power = leap->power;
        const int exponent = normalize_terms(total) + leap->exponent;
        multiply(total, &power, weights);
        scale_terms(total, exponent);
    } else {
        drift(total, weights);
    }
    EACH_TERM (i) {
        Triple *term = &total->terms[i];
        const Number plain = term->high + next->terms[i].high;
        add_multiple(term, 1, &next->terms[i]);
        tidy(term);
        if (!IS_FINITE(term->high))
            *term = TRIPLE(plain);
    }
}
