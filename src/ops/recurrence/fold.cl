/* An exact, associative operation, FOLD, with its IDENTITY. Its state and summary are just its last
 * result. */
#include "ops/recurrence/monoid.cl"
#include "ops/recurrence/no_weights.cl"

/* A NaN stays, and so does the first of equal values. */
#define GREATER(total, next) ((((next) > (total)) | ((next) != (next))) ? (next) : (total))
#define LESSER(total, next) ((((next) < (total)) | ((next) != (next))) ? (next) : (total))
#define SUM(total, next) ((total) + (next))
#define PRODUCT(total, next) ((total) * (next))

typedef Number Summary;
typedef Numbers State, Survey;

INLINE void start_summary(Summary *summary)
{
    *summary = IDENTITY;
}

INLINE void join(Summary *total, const Summary *next, const Weights *weights,
                 global const Leap *leap)
{
    *total = FOLD(*total, *next);
}

INLINE void resume(State *state, int lane, const Summary *before)
{
    state->each[lane] = *before;
}

INLINE Lanes advance(State *state, Lanes values, const Weights *weights)
{
    return state->all = FOLD(state->all, values);
}

INLINE void start_survey(Survey *found)
{
    found->all = (Number)IDENTITY;
}

#define survey advance

INLINE void conclude(const Survey *found, int lane, Summary *summary)
{
    *summary = found->each[lane];
}
