/* What the parts of a row carry to those after them, in plain OpenCL: reduce-then-scan. The kernel
 * runs twice: first `is_counting`, to leave each part's own sum, and again once add_up has turned
 * those into Offsets. */
#include "ops/scan/offset.cl"

typedef union {
    Sum own;
    Offset before;
} Carry;

/* A group for each row, and a work-item for each batch. */
KERNEL(GROUP) void add_up(HOOKS, global Carry *carries, Index parts)
{
    local Sum batches[GROUP];
    const int id = get_local_id(0);
    const Index share = (parts - 1) / GROUP + 1, end = MIN((id + 1) * share, parts);
    carries += get_group_id(0) * parts;
    Total total = total_of(NOTHING);
    for (Index part = id * share; part < end; part++)
        total = total_add(total, carries[part].own);
    batches[id] = total_value(total);
    barrier(CLK_LOCAL_MEM_FENCE);
    Offset before = NO_OFFSET;
    for (int other = 0; other < id; other++)
        before.batches = total_add(before.batches, batches[other]);
    for (Index part = id * share; part < end; part++) {
        const Sum own = carries[part].own;
        carries[part].before = before;
        before.parts = total_add(before.parts, own);
    }
}

/* It needs no local memory, and PoCL 5.0 aborts on any that goes unused. */
#define CARRY_SPACE
#define TAKE_PART(carries, parts) get_group_id(0)
#define CARRY_INTO carry_into

INLINE Offset offset_of(global const Carry *carries, Index part, Index parts)
{
    if (parts == 1)
        return NO_OFFSET;
    const Offset before = carries[part].before;
    /* The compiler need not add what a single batch leaves empty. */
    return (Offset){GROUP > 1 ? before.batches : total_of(NOTHING), before.parts};
}

/* Of this tile, in its row. */
INLINE Offset carry_into(global Carry *carries, Index tile, Index parts, Index is_counting, Sum own)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    if (is_counting && get_local_id(0) == 0)
        carries[tile].own = own;
    return offset_of(carries, tile, is_counting ? 1 : parts);
}
