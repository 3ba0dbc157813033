/* The products of segments of any length. Each level of a tree has the product of every whole FAN
 * of the level below, so a segment takes fewer than 2 * FAN factors from each. The levels lie end
 * to end, and the values count as the lowest, just before the tree's start. */
#if FACT(Value, KIND) == 2
#define Product WIDE_PRODUCT(Product)
#define product_of WIDE_PRODUCT(product_of)
#define multiply WIDE_PRODUCT(multiply)
#define value_of WIDE_PRODUCT(value_of)
#else
typedef Value Product;
#define product_of(value) (value)
#define multiply(a, b) ((a) * (b))
#define value_of(product) (product)
#endif

INLINE Product multiply_range(HOOKS, global const Product *tree, Index first, Index stop)
{
    Product product = product_of(1);
    for (Index place = first; place < stop; place++)
        product = multiply(product, place < 0 ? product_of(load_value(HOOKED, 0, place + length))
                                              : tree[place]);
    return product;
}

KERNEL(GROUP) void multiply_blocks(HOOKS, global Product *tree, Index below, Index size)
{
    EACH_TASK (block, size / FAN) {
        const Index first = below + block * FAN;
        tree[below + size + block] = multiply_range(HOOKED, tree, first, first + FAN);
    }
}

KERNEL(GROUP) void multiply_segments(HOOKS, global const Product *tree, Index count)
{
    EACH_TASK (segment, count) {
        Index first = load_start(HOOKED, 0, segment), stop = first + load_count(HOOKED, 0, segment);
        Product product = product_of(1);
        for (Index level = -length, size = length; first < stop; level += size, size /= FAN) {
            const Index head = MIN((first + FAN - 1) / FAN * FAN, stop);
            const Index tail = max(head, stop / FAN * FAN);
            product = multiply(product, multiply_range(HOOKED, tree, level + first, level + head));
            product = multiply(product, multiply_range(HOOKED, tree, level + tail, level + stop));
            first = head / FAN;
            stop = tail / FAN;
        }
        store(HOOKED, 0, segment, value_of(product));
    }
}
