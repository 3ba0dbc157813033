/* A work-group that shares one small matrix. On a CPU it has one work-item. */
#define EACH_GROUP_TASK(task, count)                                                               \
    for (Index share_ = ((count)-1) / (Index)get_num_groups(0) + 1,                                \
               task = (Index)get_group_id(0) * share_, end_ = MIN((count), task + share_);         \
         task < end_; task++)

/* Whoever has this has set `item` and `team`. */
#define EACH_SHARE(i, first, end) for (int i = (first) + item; i < (end); i += team)

#define sync_team() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

/* A lower triangle, a row after another. */
#define PACKED(row, column) ((row) * ((row) + 1) / 2 + (column))

INLINE ELEMENT less_product(ELEMENT value, ELEMENT a, ELEMENT b)
{
#pragma OPENCL FP_CONTRACT ON
    return value - a * b;
}
