#include "compiler/codegen/division.h"

#include "core/integer.h"

enum {
    MAX_PARTIAL_BYTES = 16 << 20,
    MIN_STEPS_PER_MEMBER = 4,
    MIN_CACHED_STEPS_PER_MEMBER = 32,
    MIN_STEPS_PER_RUN = 1024,
    NEIGHBOURS_FOR_COALESCING = 32,
    ROWS_FOR_PREFETCHING = 16,
    LONGEST_CROSSED_RUN = 64,
    ROWS_IN_CACHE = 128,
    MERGED_PARTS_PER_UNIT = 8,
    BUSY_ENOUGH = 4, /* a GPU is, with one in so many of the work-items that are wanted */
    FEW_STEPS = 16,  /* take no longer than a launch does */
};

/* How many times the steps make up `fewest`, which is what is worth a worker's start. */
static int64_t shares(const Workload *workload, int64_t fewest)
{
    return workload->steps_are_long ? workload->steps : workload->steps / fewest;
}

static int64_t group_within(const Workload *workload, const Target *target, int64_t most)
{
    return power_of_two_within(min_i64(most, target->local_bytes / workload->state_bytes));
}

static int64_t wanted_items(const Workload *workload, const Target *target)
{
    return target->compute_units * target->reduce_groups *
           group_within(workload, target, target->group_size);
}

static int64_t smallest_team(const Workload *workload)
{
    return workload->steps_are_adjacent ? min_i64(workload->neighbours, workload->steps) : 1;
}

static int64_t team_size(const Workload *workload, const Target *target)
{
    int64_t most = group_within(workload, target, target->group_size);
    if (!workload->steps_are_adjacent) {
        int64_t neighbours = power_of_two_within(2 * workload->tasks - 1);
        most = min_i64(most / min_i64(neighbours, NEIGHBOURS_FOR_COALESCING),
                       wanted_items(workload, target) / workload->tasks);
    }
    return power_of_two_within(
        min_i64(most, max_i64(smallest_team(workload), shares(workload, MIN_STEPS_PER_MEMBER))));
}

/* A CPU fetches ahead along rows, never down columns, so it crosses a few rows at a time. */
static bool crosses_rows(const Workload *workload)
{
    return workload->run < min_i64(workload->steps, LONGEST_CROSSED_RUN) &&
           !workload->steps_are_cached && workload->tasks > 1;
}

static int64_t part_count(const Workload *workload, const Target *target, int64_t team)
{
    int64_t parts = wanted_items(workload, target) / team / workload->tasks;
    /* A lone result's parts cost next to nothing to merge, and each step is a wait for memory. */
    int64_t fewest = workload->steps_are_cached ? MIN_CACHED_STEPS_PER_MEMBER
                     : workload->tasks > 1      ? 2 * MIN_STEPS_PER_MEMBER
                                                : MIN_STEPS_PER_MEMBER;
    if (!target->long_runs)
        return min_i64(parts, shares(workload, fewest) / team);
    if (crosses_rows(workload))
        return workload->steps / workload->run / ROWS_FOR_PREFETCHING;
    return min_i64(parts, shares(workload, MIN_STEPS_PER_RUN));
}

Division divide_work(const Workload *workload, const Target *target, bool may_split)
{
    int64_t team = team_size(workload, target);
    int64_t parts = may_split ? part_count(workload, target, team) : 1;
    int64_t most = max_i64(1, MAX_PARTIAL_BYTES / workload->state_bytes / workload->tasks);
    if (target->long_runs && crosses_rows(workload))
        most = min_i64(most, target->compute_units * MERGED_PARTS_PER_UNIT);
    if (!target->long_runs || most < target->compute_units * 2)
        parts = min_i64(parts, most);
    int64_t steps_per_part = divide_up(divide_up(workload->steps, max_i64(1, parts)), team) * team;
    parts = divide_up(workload->steps, steps_per_part);
    return (Division){parts, steps_per_part, team,
                      group_within(workload, target, target->group_size), divide_up(parts, most)};
}

int64_t division_states(const Division *division)
{
    return divide_up(division->parts, division->parts_merged);
}

Division divide_rows(const Workload *workload, const Target *target, int64_t most_steps)
{
    Division division = divide_work(workload, target, false);
    if (!workload->steps_are_adjacent)
        return division;
    int64_t to_fill = wanted_items(workload, target) / BUSY_ENOUGH / workload->tasks;
    int64_t team = max_i64(INT64_C(1) << bits_to_count(divide_up(workload->steps, most_steps)),
                           min_i64(max_i64(smallest_team(workload), to_fill), workload->steps));
    int64_t most = min_i64(target->largest_group, target->held_bytes / workload->state_bytes);
    team = power_of_two_within(min_i64(team, max_i64(most, division.group_size)));
    return (Division){1, divide_up(workload->steps, team) * team, team,
                      max_i64(team, division.group_size), 1};
}

bool division_suffices(const Workload *workload, const Target *target, Division division)
{
    if (!target->long_runs)
        return workload->steps / division.team <= FEW_STEPS ||
               workload->tasks * division.team * BUSY_ENOUGH >= wanted_items(workload, target);
    if (crosses_rows(workload))
        return workload->steps / workload->run < ROWS_IN_CACHE;
    return workload->steps <= MIN_STEPS_PER_RUN || workload->tasks >= 2 * target->compute_units;
}
