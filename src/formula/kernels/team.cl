/* Merges a team's States into its first member's, by halves. Members are `spacing` work-items
 * apart, and the whole work-group makes the call. */
INLINE NAME(State) NAME(merge_team)(NAME(State) state, local ulong16 *scratch, int member,
                                    int team_bits, int spacing)
{
    local NAME(State) *own = (local NAME(State) *)scratch + get_local_id(0);
    for (int keeping = (1 << team_bits) / 2; keeping > 0; keeping /= 2) {
        if (member >= keeping && member < 2 * keeping)
            *own = state;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (member < keeping)
            state = NAME(merge)(state, own[keeping * spacing]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return state;
}
