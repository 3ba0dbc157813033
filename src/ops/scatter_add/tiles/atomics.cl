/* Adding to a cell's sum. CARRY goes to its high word each time that the low one wraps. */

/* A 64-bit word as two halves, `stride` apart. Returns whether it wrapped. */
#define DEFINE_ADDING(space)                                                                       \
    INLINE bool add_to_##space##_word(space uint *halves, int stride, ulong amount)                \
    {                                                                                              \
        const uint lower = amount;                                                                 \
        const ulong rest = (amount >> 32) + (lower && atomic_add(halves, lower) + lower < lower);  \
        const uint upper = rest;                                                                   \
        return upper ? atomic_add(halves + stride, upper) + upper < upper : rest != 0;             \
    }

DEFINE_ADDING(local)

#if INLINE_PTX
#include "ops/scan/warp.cl"

INLINE ulong add_to_word(global ulong *word, ulong amount)
{
    ulong before = 0;
#if NEVER_CARRIES
    __asm__ volatile("red.global.add.u64 [%0], %1;" ::"l"(word), "l"(amount));
#else
    __asm__ volatile("atom.global.add.u64 %0, [%1], %2;" : "=l"(before) : "l"(word), "l"(amount));
#endif
    return before;
}

/* The cache takes atomics on neighbouring words as one, if one instruction makes them. So each
 * pair of lanes adds the two words of the even lane's cell, and then of the odd one's. The whole
 * warp must call this together. */
INLINE void add_to_sum(global ulong2 *sums, Place place, Place none, Accumulator accumulator,
                       ulong carry)
{
    const int is_odd = lane_number() % 2, partner = lane_number() ^ 1;
    const Place own = accumulator.low | accumulator.high ? place : none;
    const Place other = JOIN(shuffle_idx_, Place)(own, partner);
    const ulong given = shuffle_idx_ulong(is_odd ? accumulator.low : accumulator.high, partner);
    const Place places[2] = {is_odd ? other : own, is_odd ? own : other};
    const ulong amounts[2] = {is_odd ? given : accumulator.low, is_odd ? accumulator.high : given};
    ulong before[2] = {0, 0};
#pragma unroll
    for (int turn = 0; turn < 2; turn++) {
        if (places[turn] != none)
            before[turn] =
                add_to_word((global ulong *)(sums + places[turn]) + is_odd, amounts[turn]);
    }
#pragma unroll
    for (int turn = 0; turn < 2; turn++) {
        if (carry && !is_odd && before[turn] + amounts[turn] < amounts[turn])
            add_to_word((global ulong *)(sums + places[turn]) + 1, carry);
    }
}
#else
DEFINE_ADDING(global)

INLINE void add_to_sum(global ulong2 *sums, Place place, Place none, Accumulator accumulator,
                       ulong carry)
{
    if (place == none)
        return;
    global uint *halves = (global uint *)(sums + place);
    const bool has_wrapped = add_to_global_word(halves, 1, accumulator.low);
    add_to_global_word(halves + 2, 1, accumulator.high + (has_wrapped ? carry : 0));
}
#endif
