/* A team as a warp. team.cl says what these functions do. */

typedef uint Team;

INLINE void team_sync(void)
{
    __asm__ volatile("bar.warp.sync -1;" ::: "memory");
}

INLINE uint team_ballot(local Team *team, bool vote)
{
    return ballot(vote);
}

INLINE uint team_shuffle(local Team *team, uint value, uint lane)
{
    return shuffle_idx_uint(value, lane);
}

INLINE uint team_sum_through(local Team *team, uint value)
{
#pragma unroll
    for (int distance = 1; distance < 32; distance *= 2) {
        uint below = shuffle_up_uint(value, distance);
        value += lane_number() >= distance ? below : 0;
    }
    return value;
}

INLINE uint team_peers(local Team *team, uint key, int bits)
{
    uint peers = ~0u;
#pragma unroll
    for (int bit = 0; bit < bits; bit++) {
        bool is_set = key >> bit & 1;
        uint votes = ballot(is_set);
        peers &= is_set ? votes : ~votes;
    }
    return peers;
}

INLINE uint team_path(local Team *team, uint next, uint first, int doublings)
{
    uint path = 1u << lane_number();
#pragma unroll
    for (int i = 0; i < doublings; i++) {
        path |= shuffle_idx_uint(path, next);
        next = shuffle_idx_uint(next, next);
    }
    return shuffle_idx_uint(path, first);
}

INLINE uint team_root(local Team *team, uint parent)
{
    for (uint known = lane_number(); ballot(parent != known);) {
        known = parent;
        parent = shuffle_idx_uint(parent, parent);
    }
    return parent;
}

INLINE uint funnel(uint low, uint high, uint bits)
{
    uint word;
    __asm__("shf.r.wrap.b32 %0, %1, %2, %3;" : "=r"(word) : "r"(low), "r"(high), "r"(bits));
    return word;
}
