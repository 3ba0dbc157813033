/* What the walks of every shape share. Each has one body for both of its kernels, and `resumes`,
 * which is constant, says whether that makes results or summaries. */
#define WALK global Summary *summaries, Index has_summaries, Index parts, Index stretch
#define WALK_PASSED summaries, has_summaries, parts, stretch

#if STORES_WORDS
/* A program that gives summaries never resumes, and has no such hook. */
INLINE void store(HOOKS, Index row, Index at, int lanes, Values results)
{
}
#endif

typedef struct {
    State state;
    Survey found;
} Walker;

/* Lane i has summary number first + i * pitch, if it is one of the `lanes` that are in use. */
INLINE void start_walker(Walker *walker, WALK, Index first, Index pitch, int lanes, bool resumes)
{
    if (!resumes) {
        start_survey(&walker->found);
        return;
    }
    State state;
    EACH_LANE_OF (lane) {
        Summary before;
        start_summary(&before);
        if (has_summaries && lane < lanes)
            before = summaries[first + lane * pitch];
        resume(&state, lane, &before);
    }
    walker->state = state;
}

INLINE LANES_OF(Value)
    take_step(Walker *walker, LANES_OF(Value) values, const Weights *weights, bool resumes)
{
    if (resumes)
        return TO_LANES(Value, advance(&walker->state, TO_LANES(Number, values), weights));
    survey(&walker->found, TO_LANES(Number, values), weights);
    return values;
}

INLINE void finish_survey(const Walker *walker, WALK, Index first, Index pitch, int lanes)
{
    const Survey found = walker->found;
#pragma unroll 1
    for (int lane = 0; lane < lanes; lane++) {
        Summary summary;
        conclude(&found, lane, &summary);
        summaries[first + lane * pitch] = summary;
    }
}
