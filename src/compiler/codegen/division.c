#include "compiler/codegen/division.h"

#include "core/integer.h"

enum {
    MOST_PARTIAL_BYTES = 16 << 20,
    FEWEST_STEPS_PER_MEMBER = 4,
    FEWEST_STEPS_PER_RUN = 1024,
    NEIGHBOURS_FOR_COALESCING = 32,
    ROWS_FOR_PREFETCHING = 64,
};

/* How many times the steps make up `fewest`, which is what is worth a worker's start. */
static int64_t shares(const Workload *workload, int64_t fewest)
{
    return workload->steps_are_long ? workload->steps : workload->steps / fewest;
}

static int64_t team_size(const Workload *workload, int64_t wanted_items)
{
    int64_t most = workload->group_size;
    if (!workload->steps_are_adjacent) {
        int64_t neighbours = power_of_two_within(2 * workload->tasks - 1);
        most = lesser(most / lesser(neighbours, NEIGHBOURS_FOR_COALESCING),
                      wanted_items / workload->tasks);
    }
    return power_of_two_within(lesser(most, shares(workload, FEWEST_STEPS_PER_MEMBER)));
}

static int64_t part_count(const Workload *workload, const Target *target, int64_t wanted_items,
                          int64_t team)
{
    int64_t parts = wanted_items / team / workload->tasks;
    if (!target->long_runs)
        return lesser(parts, shares(workload, 2 * (int64_t)FEWEST_STEPS_PER_MEMBER) / team);
    /* A CPU fetches ahead along rows, never down columns, so it crosses a few rows at a time. */
    if (!workload->steps_are_adjacent && workload->tasks > 1)
        return workload->steps / ROWS_FOR_PREFETCHING;
    return lesser(parts, shares(workload, FEWEST_STEPS_PER_RUN));
}

Division divide_work(const Workload *workload, const Target *target, bool may_split)
{
    int64_t wanted_items = target->compute_units * target->reduce_groups * workload->group_size;
    int64_t team = team_size(workload, wanted_items);
    int64_t parts = may_split ? part_count(workload, target, wanted_items, team) : 1;
    parts = greater(1, lesser(parts, MOST_PARTIAL_BYTES / workload->state_bytes / workload->tasks));
    int64_t steps_per_part = divide_up(divide_up(workload->steps, parts), team) * team;
    return (Division){divide_up(workload->steps, steps_per_part), steps_per_part, team};
}
