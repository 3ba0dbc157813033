/* A stable partition by one digit, in place, for more items than the spare room holds. Items gather
 * in a block for each digit; full blocks go back where items were read, and then change places. */
#include "ops/order/runs/radix.cl"

enum { BLOCK_DIGIT_BITS = 7, BLOCK_DIGITS = 1 << BLOCK_DIGIT_BITS };

/* The spare room has a block for each digit, and one to move blocks through. */
INLINE Items block_at(Items items, Index block)
{
    return items_from(items, block * BLOCK);
}

/* Notes each full block's digit in `goals`, and gives how many there are. */
INLINE Index fill_blocks(Items items, Items spare, global Index *goals, Index count, Prefix prefix,
                         Index *counts)
{
    Index blocks = 0;
    for (Index at = 0; at < count; at++) {
        const Item item = get(items, at);
        const int digit = (int)prefix_of(item.key, prefix);
        const int place = counts[digit]++ & (BLOCK - 1);
        put(spare, digit * BLOCK + place, item);
        if (place == BLOCK - 1) {
            copy_items(block_at(items, blocks), block_at(spare, digit), BLOCK);
            goals[blocks++] = digit;
        }
    }
    return blocks;
}

INLINE void order_blocks(Items items, Items spare, global Index *goals, Index blocks,
                         const Index *counts)
{
    Index next[BLOCK_DIGITS];
    next[0] = 0;
    for (int digit = 1; digit < BLOCK_DIGITS; digit++)
        next[digit] = next[digit - 1] + counts[digit - 1] / BLOCK;
    for (Index block = 0; block < blocks; block++)
        goals[block] = next[goals[block]]++;

    const Items held = block_at(spare, BLOCK_DIGITS);
    for (Index block = 0; block < blocks; block++) {
        for (Index goal; (goal = goals[block]) != block;) {
            copy_items(held, block_at(items, goal), BLOCK);
            copy_items(block_at(items, goal), block_at(items, block), BLOCK);
            copy_items(block_at(items, block), held, BLOCK);
            goals[block] = goals[goal];
            goals[goal] = goal;
        }
    }
}

/* Moves each digit's blocks up, to let in the items that filled no block. */
INLINE void admit_remainders(Items items, Items spare, Index end, Index blocks, const Index *counts)
{
    const Items held = block_at(spare, BLOCK_DIGITS);
    for (int digit = BLOCK_DIGITS - 1; digit >= 0; digit--) {
        const Index remainder = counts[digit] % BLOCK;
        end -= remainder;
        copy_items(items_from(items, end), block_at(spare, digit), remainder);
        for (Index left = counts[digit] / BLOCK; left > 0; left--) {
            end -= BLOCK;
            copy_items(held, block_at(items, --blocks), BLOCK);
            copy_items(items_from(items, end), held, BLOCK);
        }
    }
}

/* `goals` has room for a number for each whole block of the items. */
INLINE void partition_in_place(Items items, Items spare, global Index *goals, Index count,
                               Prefix prefix)
{
    Index counts[BLOCK_DIGITS] = {0};
    const Index blocks = fill_blocks(items, spare, goals, count, prefix, counts);
    order_blocks(items, spare, goals, blocks, counts);
    admit_remainders(items, spare, count, blocks, counts);
}
