/* For outlined kernels, whose groups have one work-item; see outline.h. Only a kernel's own body
 * may ask which group it is. */
INLINE size_t own_group_id(void)
{
    return get_group_id(0);
}

INLINE size_t own_group_count(void)
{
    return get_num_groups(0);
}

#define GRID size_t group_id_, size_t group_count_
#define GRID_PASSED own_group_id(), own_group_count()
#define HOOKS_PASSED HOOKED

#define get_group_id(axis) group_id_
#define get_global_id(axis) group_id_
#define get_num_groups(axis) group_count_
#define get_global_size(axis) group_count_
#define get_local_id(axis) ((size_t)0)
#define get_local_size(axis) ((size_t)1)

#define local private
#undef barrier
#define barrier(fences)
