/* NVIDIA's warp instructions. All 32 lanes must call each together. */
#include "compiler/codegen/kernels/shuffles.cl"

INLINE int lane_number(void)
{
    return get_local_id(0) % 32;
}

INLINE uint ballot(bool vote)
{
    uint votes;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
                     : "=r"(votes)
                     : "r"((uint)vote));
    return votes;
}

#define shuffle_up_float(value, lane) as_float(shuffle_up_uint(as_uint(value), lane))
#define shuffle_idx_float(value, lane) as_float(shuffle_idx_uint(as_uint(value), lane))
#define shuffle_up_double(value, lane) as_double(shuffle_up_ulong(as_ulong(value), lane))
#define shuffle_idx_double(value, lane) as_double(shuffle_idx_ulong(as_ulong(value), lane))

/* Words that other groups read while this kernel runs. Each moves whole, past the first cache. */
#define DEFINE_SHARING(type, suffix, constraint)                                                   \
    INLINE type read_shared_##type(global const type *from)                                        \
    {                                                                                              \
        type value;                                                                                \
        __asm__ volatile("ld.volatile.global." suffix " %0, [%1];"                                 \
                         : "=" constraint(value)                                                   \
                         : "l"(from));                                                             \
        return value;                                                                              \
    }                                                                                              \
    INLINE void write_shared_##type(global type *to, type value)                                   \
    {                                                                                              \
        __asm__ volatile("st.volatile.global." suffix " [%0], %1;" ::"l"(to), constraint(value));  \
    }

DEFINE_SHARING(uint, "u32", "r")
DEFINE_SHARING(ulong, "u64", "l")

/* Groups take their tiles in the order in which they start, so that those a tile waits for are
 * running already. */
INLINE Index take_ticket(global uint *counter, local uint *ticket)
{
    if (get_local_id(0) == 0)
        *ticket = atomic_inc(counter);
    barrier(CLK_LOCAL_MEM_FENCE);
    return *ticket;
}
