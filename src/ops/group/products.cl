/* The products of segments of any length. Each level of a tree has the product of every whole FAN
 * of the level below, so a segment takes fewer than 2 * FAN factors from each. The levels lie end
 * to end, and the values count as the lowest, just before the tree's start. */
INLINE Value factor_at(HOOKS, global const Value *tree, Index place)
{
    return place < 0 ? load_value(HOOKED, 0, place + length) : tree[place];
}

INLINE Value product_of(HOOKS, global const Value *tree, Index first, Index stop)
{
    Value product = 1;
    for (Index place = first; place < stop; place++)
        product *= factor_at(HOOKED, tree, place);
    return product;
}

KERNEL(GROUP) void multiply_blocks(HOOKS, global Value *tree, Index below, Index size)
{
    EACH_TASK (block, size / FAN) {
        const Index first = below + block * FAN;
        tree[below + size + block] = product_of(HOOKED, tree, first, first + FAN);
    }
}

KERNEL(GROUP) void multiply_segments(HOOKS, global const Value *tree, Index count)
{
    EACH_TASK (segment, count) {
        Index first = load_start(HOOKED, 0, segment), stop = first + load_count(HOOKED, 0, segment);
        Value product = 1;
        for (Index level = -length, size = length; first < stop; level += size, size /= FAN) {
            const Index head = LESSER((first + FAN - 1) / FAN * FAN, stop);
            const Index tail = max(head, stop / FAN * FAN);
            product *= product_of(HOOKED, tree, level + first, level + head);
            product *= product_of(HOOKED, tree, level + tail, level + stop);
            first = head / FAN;
            stop = tail / FAN;
        }
        store(HOOKED, 0, segment, product);
    }
}
