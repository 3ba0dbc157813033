/* The end of every reducer's template. Before it comes REMAKE(f, state), the State made of
 * f(type, field) for each field. */
#if LONG_RUNS
#define EVEN(type, value) ((type)((value).even, (value).even))
#define ODD(type, value) ((type)((value).odd, (value).odd))

/* Merges every lane into each. */
INLINE NAME(State) NAME(fold)(NAME(State) state)
{
#pragma unroll
    for (int distinct = WIDTH; distinct > 1; distinct /= 2)
        state = NAME(merge)(REMAKE(EVEN, state), REMAKE(ODD, state));
    return state;
}
#else
/* Merges a team's States into its first member's, by halves. Members are `spacing` work-items
 * apart, and the whole work-group makes the call. */
INLINE NAME(State) NAME(merge_team)(NAME(State) state, local NAME(State) * own, int member,
                                    int team_bits, int spacing)
{
#pragma unroll 1
    for (int keeping = (1 << team_bits) >> 1; keeping > 0; keeping >>= 1) {
        if (member >= keeping && member < 2 * keeping)
            *own = state;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (member < keeping)
            state = NAME(merge)(state, own[keeping * spacing]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return state;
}
#endif
#undef REMAKE
