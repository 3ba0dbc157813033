/* What every algorithm's program has. */
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed" /* unrolling is a hint, and -w does not hush it   \
                                                  */
#endif

#define KERNEL(group_size) kernel __attribute__((reqd_work_group_size(group_size, 1, 1)))
#define UNROLLED(i, count) _Pragma("unroll") for (int i = 0; i < (count); i++)

/* The lanes of a vector of WIDTH, with commas between. */
#define COMPONENTS(v) WIDE(COMPONENTS_)(v)
#define COMPONENTS_2(v) (v).s0, (v).s1
#define COMPONENTS_4(v) COMPONENTS_2((v).lo), COMPONENTS_2((v).hi)
#define COMPONENTS_8(v) COMPONENTS_4((v).lo), COMPONENTS_4((v).hi)
#define COMPONENTS_16(v) COMPONENTS_8((v).lo), COMPONENTS_8((v).hi)

/* Shares `count` tasks among the groups that job_groups gave. */
#define EACH_TASK(task, count)                                                                     \
    for (Index share_ = ((count)-1) / (Index)get_num_groups(0) + 1,                                \
               end_ = LESSER((count), ((Index)get_group_id(0) + 1) * share_),                      \
               task = (Index)get_group_id(0) * share_ + (Index)get_local_id(0);                    \
         task < end_; task += get_local_size(0))
