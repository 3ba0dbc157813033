/* Stream compaction on a CPU, with no branch that depends on the data: every value is written to
 * the end of a small buffer, and the end moves on only for those chosen. */
#define BUFFERED 16 /* vectors */

typedef union Buffer {
    WIDE(Value) vectors[BUFFERED + 1];
    Value each[(BUFFERED + 1) * WIDTH];
} Buffer;

INLINE WIDE(char) load_chosen(HOOKS, Index row, Index at, Index stop)
{
    if (LIKELY(at + WIDTH <= stop))
        return load_mask(HOOKED, row, at, WIDTH);
    return load_mask(HOOKED, row, at, stop - at) & (LANE_NUMBERS(char, WIDTH) < (char)(stop - at));
}

INLINE Sum count_run(HOOKS, Index row, Index at, Index stop)
{
    Sum count = 0;
    while (at < stop) {
        WIDE(char) counts = 0;
        for (const Index end = MIN(at + CHAR_MAX * WIDTH, stop); at < end; at += WIDTH)
            counts -= load_chosen(HOOKED, row, at, stop);
        const char each[WIDTH] = {COMPONENTS(counts)};
        for (int lane = 0; lane < WIDTH; lane++)
            count += each[lane];
    }
    return count;
}

/* Returns the new number of values in the buffer. */
INLINE size_t append(Buffer *buffer, size_t size, WIDE(Value) values, WIDE(char) mask)
{
#if defined(__COMPRESSES) && FACT(Value, SIZE) >= 4 && WIDTH >= 4 && FACT(Value, SIZE) * WIDTH <= 64
    const WIDE(FACT(Value, SIGNED)) chosen = CONVERT(WIDE(FACT(Value, SIGNED)), mask);
    const WIDE(Value) packed = __compress(values, chosen);
    __builtin_memcpy(buffer->each + size, &packed, sizeof packed);
    return size + __count_signs(chosen);
#else
    const Value each[WIDTH] = {COMPONENTS(values)};
    const char chosen[WIDTH] = {COMPONENTS(mask)};
#pragma unroll
    for (int lane = 0; lane < WIDTH; lane++) {
        buffer->each[size] = each[lane];
        size -= chosen[lane];
    }
    return size;
#endif
}

INLINE Index choose_in_run(HOOKS, Index row, Index at, Index stop, Index place)
{
    Buffer buffer;
    size_t size = 0;
    while (at < stop || size > 0) {
        for (; at < stop && size < BUFFERED * WIDTH; at += WIDTH) {
            const WIDE(Value) values = load_values(HOOKED, row, at, MIN(stop - at, WIDTH));
            const WIDE(char) mask = load_chosen(HOOKED, row, at, stop);
            if (ANY(mask))
                size = append(&buffer, size, values, mask);
        }
        const Index written = MIN(size, BUFFERED * WIDTH);
        for (Index i = 0; i < written; i += WIDTH)
            store(HOOKED, row, place + i, MIN(written - i, WIDTH), buffer.vectors[i / WIDTH]);
        buffer.vectors[0] = buffer.vectors[BUFFERED];
        size -= written;
        place += written;
    }
    return place;
}

KERNEL(GROUP)
void choose(HOOKS, global Carry *carries, Index parts, Index is_counting, Index part_length,
            global long *count)
{
    EACH_TASK (task, rows * parts) {
        const Index row = task / parts, at = (task - row * parts) * part_length;
        const Index stop = at + MIN(part_length, length - at);
        if (is_counting) {
            carries[task].own = count_run(HOOKED, row, at, stop);
            continue;
        }
        const Offset offset = offset_of(carries, task, parts);
        const Index end = choose_in_run(HOOKED, row, at, stop, offset_plus(offset, 0));
        if (stop == length)
            count[row] = end;
    }
}
