/* What the parts of a row carry to those after them, in plain OpenCL. The kernel runs twice: first
 * `is_counting`, to leave each part's own total, and again once add_up has turned those into the
 * totals of the parts before. */
#include "ops/scan/total.cl"

typedef Total Carry;

/* A group for each row. */
KERNEL(GROUP) void add_up(HOOKS, global Carry *carries, Index parts)
{
    local Total shares[GROUP];
    const int id = get_local_id(0);
    const Index share = (parts - 1) / GROUP + 1, end = LESSER((id + 1) * share, parts);
    carries += get_group_id(0) * parts;
    Total total = total_of(NOTHING);
    for (Index part = id * share; part < end; part++)
        total = total_merge(total, carries[part]);
    shares[id] = total;
    barrier(CLK_LOCAL_MEM_FENCE);
    total = total_of(NOTHING);
    for (int other = 0; other < id; other++)
        total = total_merge(total, shares[other]);
    for (Index part = id * share; part < end; part++) {
        const Total own = carries[part];
        carries[part] = total;
        total = total_merge(total, own);
    }
}

#define take_part(carries, parts, ticket) get_group_id(0)

/* The sum of the tiles before this one in its row. */
INLINE Sum carry_into(global Carry *carries, Index tile, Index parts, Index is_counting, Sum own,
                      local Sum *space)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    if (is_counting && get_local_id(0) == 0)
        carries[tile] = total_of(own);
    return is_counting || parts == 1 ? NOTHING : total_value(carries[tile]);
}
