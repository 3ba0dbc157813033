/* Running sums on a GPU: a group for each tile, which it keeps in registers. */
#include "ops/scan/tile.cl"
#include "ops/scan/vector.cl"

KERNEL(GROUP)
void scan(HOOKS, global Carry *carries, Index parts, Index is_counting, Index part_length)
{
    local Sum space[GROUP_SCAN_SPACE], carry;
    local uint ticket;
    const Index tile = take_part(carries, parts, &ticket), row = tile / parts;
    const Index start = (tile - row * parts) * TILE, at = start + first_own_element();
    const bool is_whole = start + TILE <= length;
    Sums values[VECTORS];
    if (is_whole) {
        EACH_VECTOR (v)
            values[v] = load(HOOKED, row, at + v * STRIDE, WIDTH);
    } else {
        EACH_VECTOR (v)
            values[v] = load_padded(HOOKED, row, at + v * STRIDE);
    }
    Sum sums[VECTORS];
    EACH_VECTOR (v) {
        values[v] = scan_vector(values[v]);
        sums[v] = last_lane(values[v]);
    }
    const Sum own = scan_tile(sums, space);
    EACH_VECTOR (v)
        values[v] += sums[v];
    const Sum before = carry_into(carries, tile, parts, is_counting, own, &carry);
    if (is_counting)
        return;
    EACH_VECTOR (v) {
        const Index left = length - at - v * STRIDE;
        if (is_whole || left >= WIDTH)
            store(HOOKED, row, at + v * STRIDE, WIDTH, values[v] + before);
        else if (left > 0)
            store(HOOKED, row, at + v * STRIDE, left, values[v] + before);
    }
}
