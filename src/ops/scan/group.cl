/* Sums across a work-group of GROUP, of the type Sum.
 *
 * With inline PTX a team is a warp, whose members exchange values in registers. Without, it is a
 * single work-item, and all goes through local memory. */
#include "ops/scan/total.cl"

#if INLINE_PTX
#include "ops/scan/warp.cl"
#define TEAM 32
#define SHUFFLE(kind, value, lane) JOIN(shuffle_##kind##_, Sum)(value, lane)

/* The sum up to and with this member. */
INLINE Sum team_scan(Sum value)
{
#pragma unroll
    for (int distance = 1; distance < 32; distance *= 2) {
        const Sum before = SHUFFLE(up, value, distance);
        value += lane_number() >= distance ? before : NOTHING;
    }
    return value;
}

INLINE Sum team_last(Sum value)
{
    return SHUFFLE(idx, value, 31);
}

INLINE Sum team_previous(Sum value)
{
    const Sum before = SHUFFLE(up, value, 1);
    return lane_number() ? before : NOTHING;
}
#else
#define TEAM 1
#define team_scan(value) (value)
#define team_last(value) (value)
#define team_previous(value) NOTHING
#endif

#define TEAMS (GROUP / TEAM)
#define BLOCK 16 /* teams that one work-item adds up, where there are many */
#define GROUP_SCAN_SPACE (TEAMS + TEAMS / BLOCK)

/* The sums of the teams before one: those in its own block, and those in earlier blocks. */
typedef struct {
    Sum in_block, blocks;
} TeamOffset;

/* Given its team's sum, each work-item gets that of the teams before, and of all. Everyone must
 * call it, and pass a barrier before the space is used again. */
INLINE TeamOffset scan_teams(Sum own, local Sum *space, Sum *all)
{
    const int id = get_local_id(0), team = id / TEAM;
    if (id % TEAM == 0)
        space[team] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    Sum within_block = NOTHING, before = NOTHING;
#if TEAMS > 2 * BLOCK
    local Sum *blocks = space + TEAMS;
    const int count = TEAMS / BLOCK, block = team / BLOCK;
    if (id < count) {
        Sum running = NOTHING;
        for (int i = id * BLOCK; i < (id + 1) * BLOCK; i++) {
            const Sum next = space[i];
            space[i] = running;
            running += next;
        }
        blocks[id] = running;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    within_block = space[team];
#else
    local Sum *blocks = space;
    const int count = TEAMS, block = team;
#endif
    *all = NOTHING;
    for (int i = 0; i < count; i++) {
        before = i == block ? *all : before;
        *all += blocks[i];
    }
    return (TeamOffset){within_block, before};
}

/* The sum of the work-items before this one. */
INLINE Sum scan_group(Sum own, local Sum *space, Sum *all)
{
    const Sum within_team = team_scan(own);
    const TeamOffset before = scan_teams(team_last(within_team), space, all);
    return before.blocks + before.in_block + team_previous(within_team);
}
