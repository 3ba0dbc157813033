/* Each block says only where the next begins, and a GPU follows such a chain slowly. So a frame is
 * cut into stretches, and in each a group guesses where the chain enters: at the first place from
 * which plausible sizes lead out of the stretch. The host follows the real chain, and only looks
 * words up among the guesses, so a wrong one costs time and nothing else. */

/* Whether the chain from `at` stays plausible. Unless `steps` is NULL, it gets each place and word.
 */
INLINE bool follow(global const uchar *bytes, uint at, uint end, uint largest, uint overhead,
                   global uint2 *steps)
{
    for (uint step = 0; step < GUESSED_STEPS && at < end; step++) {
        uint word = word_from_bytes(bytes + at), size = word & 0x7FFFFFFF;
        if (steps)
            steps[step] = (uint2)(at, word);
        if (size - 1 >= largest)
            return false;
        at += size + overhead;
    }
    return true;
}

/* `size` counts the places at which a whole word begins. */
kernel void guess_blocks(global uint2 *guesses, global const uchar *input, ulong first, ulong size,
                         uint stretch, uint largest, uint overhead)
{
    local uint entry;
    ulong start = get_group_id(0) * (ulong)stretch;
    global const uchar *bytes = input + first + start;
    global uint2 *steps = guesses + get_group_id(0) * GUESSED_STEPS;
    uint end = min(size - start, (ulong)stretch), window = min(end, largest + overhead);
    for (uint step = get_local_id(0); step < GUESSED_STEPS; step += get_local_size(0))
        steps[step] = (uint2)(~0u);
    if (get_local_id(0) == 0)
        entry = end;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    uint at = get_local_id(0);
    while (at < window && !follow(bytes, at, end, largest, overhead, 0))
        at += get_local_size(0);
    if (at < window)
        atomic_min(&entry, at);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        follow(bytes, entry, end, largest, overhead, steps);
}
