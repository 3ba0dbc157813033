/* Sorting on a CPU. */
#include "ops/order/sort.h"

void sort_in_runs(const Sort *sort)
{
    Target in_groups = *sort->job->target;
    in_groups.group_size = 64;
    sort->job->target = &in_groups;
    if (!sort_by_network(sort))
        sort_by_digits(sort);
}
