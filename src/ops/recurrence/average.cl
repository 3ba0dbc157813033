/* The exponentially weighted moving average. What is not finite is missing: the mean stays, while
 * its weight against the next value goes on decaying.
 *
 * So the first value that a stretch has is the only one whose share depends on what came before.
 * From the mean just after that value, the mean at the stretch's end is kept * mean + added. */
#include "ops/recurrence/monoid.cl"
#include "ops/scaling/limits.cl"

typedef struct {
    Number alpha, decay;
} Weights;

typedef int Leap;

typedef struct {
    Number first;  /* NaN if there are no values */
    Number common; /* the value that they all have, or else NaN; rounding must not move that */
    Number lead;   /* the decay as far as the first */
    Number kept, added;
    Number weight; /* the decay since the last */
} Summary;

typedef struct {
    Numbers first, common, lead, kept, added, weight;
} Survey;

/* Before the first value, these are NaN and 0. */
typedef struct {
    Numbers mean, weight;
} State;

#define IS_PRESENT(values) (((values) < (Number)INFINITY) & ((values) > (Number)-INFINITY))

INLINE void read_weights(HOOKS, Weights *weights)
{
    weights->alpha = load_weight_0(HOOKED, 0, 0);
    weights->decay = 1 - weights->alpha;
}

INLINE void start_summary(Summary *summary)
{
    *summary = (Summary){NAN, NAN, 1, 1, 0, 1};
}

INLINE void join(Summary *total, const Summary *next, const Weights *weights,
                 global const Leap *leap)
{
    const Number lead = total->weight * next->lead, both = lead + weights->alpha;
    if (next->first != next->first) {
        total->weight *= next->weight;
    } else if (total->first != total->first) {
        *total = *next;
        total->lead = lead;
    } else {
        const Number mixed = (lead * total->added + weights->alpha * next->first) / both;
        total->kept *= lead / both * next->kept;
        total->added = next->kept * mixed + next->added;
        total->common = total->common == next->common ? total->common : NAN;
        total->weight = next->weight;
    }
}

INLINE void resume(State *state, int lane, const Summary *before)
{
    state->mean.each[lane] = before->common == before->common
                                 ? before->common
                                 : before->kept * before->first + before->added;
    state->weight.each[lane] = before->first == before->first ? before->weight : 0;
}

/* With no gap the two weights add up to exactly 1, which saves the division. */
INLINE Lanes advance(State *state, Lanes values, const Weights *weights)
{
    const Lanes mean = state->mean.all;
    if (ALL_LANES(IS_PRESENT(values) & (state->weight.all == 1)))
        return state->mean.all =
                   mean == values ? mean : weights->decay * mean + weights->alpha * values;
    const Lanes weight = state->weight.all * weights->decay;
    const Lanes mixed = (weight * mean + weights->alpha * values) / (weight + weights->alpha);
    const Lanes moved = ((mean != mean) | (mean == values)) ? values : mixed;
    state->weight.all = IS_PRESENT(values) ? (Lanes)1 : weight;
    return state->mean.all = IS_PRESENT(values) ? moved : mean;
}

INLINE void start_survey(Survey *found)
{
    found->first.all = found->common.all = NAN;
    found->lead.all = found->kept.all = found->weight.all = 1;
    found->added.all = 0;
}

/* Decay alone would come to rest on a subnormal number, and those slow a CPU. */
INLINE Lanes faded(Lanes share)
{
    return share < LEAST_NORMAL(Number) ? (Lanes)0 : share;
}

INLINE void survey(Survey *found, Lanes values, const Weights *weights)
{
    const Lanes first = found->first.all, kept = found->kept.all, added = found->added.all;
    const Lanes common = found->common.all == values ? values : (Lanes)NAN;
    if (ALL_LANES(IS_PRESENT(values) & (found->weight.all == 1) & (first == first))) {
        found->kept.all = faded(kept * weights->decay);
        found->added.all = weights->decay * added + weights->alpha * values;
        found->common.all = common;
        return;
    }
    const Lanes weight = faded(found->weight.all * weights->decay);
    const Lanes inverse = 1 / (weight + weights->alpha), share = weight * inverse;
    const LaneBits opens = IS_PRESENT(values) & (first != first);
    const LaneBits follows = IS_PRESENT(values) & (first == first);
    found->first.all = opens ? values : first;
    found->lead.all = opens ? weight : found->lead.all;
    found->common.all = opens ? values : follows ? common : found->common.all;
    found->kept.all = follows ? faded(kept * share) : kept;
    found->added.all = follows ? share * added + weights->alpha * inverse * values : added;
    found->weight.all = IS_PRESENT(values) ? (Lanes)1 : weight;
}

INLINE void conclude(const Survey *found, int lane, Summary *summary)
{
    *summary =
        (Summary){found->first.each[lane], found->common.each[lane], found->lead.each[lane],
                  found->kept.each[lane],  found->added.each[lane],  found->weight.each[lane]};
}
