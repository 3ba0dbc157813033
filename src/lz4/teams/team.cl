/* A team is 32 work-items that share a block. Here it is a work-group, and warp.cl is the fast
 * twin. All its lanes must call each of these together. */

typedef struct Team {
    uint values[32];
} Team;

INLINE int lane_number(void)
{
    return get_local_id(0);
}

/* What any lane has written, all can now read. */
INLINE void team_sync(void)
{
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

INLINE void team_show(local Team *team, uint value)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    team->values[lane_number()] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE uint lanes_showing(local Team *team, uint value)
{
    uint lanes = 0;
    for (int lane = 0; lane < 32; lane++)
        lanes |= (uint)(team->values[lane] == value) << lane;
    return lanes;
}

INLINE uint team_ballot(local Team *team, bool vote)
{
    team_show(team, vote);
    return lanes_showing(team, true);
}

INLINE uint team_shuffle(local Team *team, uint value, uint lane)
{
    team_show(team, value);
    return team->values[lane % 32];
}

/* Of this lane and those below. */
INLINE uint team_sum_through(local Team *team, uint value)
{
    team_show(team, value);
    for (int lane = 0; lane < lane_number(); lane++)
        value += team->values[lane];
    return value;
}

/* The lanes with the same key, which has so many bits. */
INLINE uint team_peers(local Team *team, uint key, int bits)
{
    team_show(team, key);
    return lanes_showing(team, key);
}

/* The lanes met from `first` on, as far as one that is its own `next`: 2^doublings at most. */
INLINE uint team_path(local Team *team, uint next, uint first, int doublings)
{
    team_show(team, next);
    uint path = 0;
    for (uint lane = first % 32; !(path >> lane & 1); lane = team->values[lane])
        path |= 1u << lane;
    return path;
}

/* The ancestor that is its own parent. */
INLINE uint team_root(local Team *team, uint parent)
{
    team_show(team, parent);
    while (team->values[parent] != parent)
        parent = team->values[parent];
    return parent;
}

/* Four bytes from within eight. */
INLINE uint funnel(uint low, uint high, uint bits)
{
    return ((ulong)high << 32 | low) >> bits % 32;
}
