/* A running sum of floats, by Kahan's summation. Its offsets nest as those of ops/scan/offset.cl
 * do, so results stay in order, provided that the summaries are joined one by one. */
#include "ops/recurrence/monoid.cl"
#include "ops/recurrence/no_weights.cl"

/* `excess` is what rounding has added. */
typedef struct {
    Number sum, excess;
} Summary;

typedef struct {
    Numbers sum, excess;
} Survey;

typedef struct {
    Survey before, own;
} State;

#define ADD(Type, sum, excess, value)                                                              \
    {                                                                                              \
        const Type addend = value - excess, next = sum + addend, taken = next - sum;               \
        const Type added = ((next - taken) - sum) + (taken - addend);                              \
        sum = next;                                                                                \
        excess = added == added ? added : (Type)0;                                                 \
    }

/* 0.0 would change the sign of a sum of -0.0. */
INLINE void start_summary(Summary *summary)
{
    *summary = (Summary){-0.0f, 0};
}

INLINE void join(Summary *total, const Summary *next, const Weights *weights,
                 global const Leap *leap){ADD(Number, total->sum, total->excess, next->sum)}

INLINE void start_survey(Survey *found)
{
    found->sum.all = (Number)-0.0f;
    found->excess.all = (Number)0;
}

INLINE void survey(Survey *found, Lanes values,
                   const Weights *weights){ADD(Lanes, found->sum.all, found->excess.all, values)}

INLINE void conclude(const Survey *found, int lane, Summary *summary)
{
    *summary = (Summary){found->sum.each[lane], 0};
}

INLINE void resume(State *state, int lane, const Summary *before)
{
    state->before.sum.each[lane] = before->sum;
    state->before.excess.each[lane] = before->excess;
    start_survey(&state->own);
}

INLINE Lanes advance(State *state, Lanes values, const Weights *weights)
{
    survey(&state->own, values, weights);
    return state->before.sum.all + (state->own.sum.all - state->before.excess.all);
}
