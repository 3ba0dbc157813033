/* A hash table of 2^bits entries, with linear probing: a key takes the first free one from its home
 * on. An entry is the key and one more than its position, or 0 if it is free. Which key gets which
 * entry may vary between runs, but what is found does not. */

INLINE uint home_of(ulong key, int bits)
{
    key *= 0x9E3779B97F4A7C15UL;
    return (key ^ key >> 32) * 0xD6E8FEB86659FD93UL >> (64 - bits);
}

#define NEXT(place) (((place) + 1) & ((1u << bits) - 1))

KERNEL(GROUP) void clear_table(HOOKS, global ulong2 *table, Index bits)
{
    EACH_TASK (place, (Index)1 << bits)
        table[place] = 0;
}

KERNEL(GROUP) void fill_table(HOOKS, global ulong *table, Index bits)
{
    EACH_TASK (position, length) {
        const ulong key = load_distinct(HOOKED, 0, position);
        size_t place = home_of(key, bits);
        while (atomic_cmpxchg((global uint *)(table + 2 * place + 1), 0, position + 1))
            place = NEXT(place);
        table[2 * place] = key;
    }
}

#define POSITION(lane, component) positions[lane]

KERNEL(GROUP) void look_up(HOOKS, global const ulong2 *table, Index bits, Index count)
{
    EACH_TASK (task, (count - 1) / WIDTH + 1) {
        const int lanes = MIN(count - task * WIDTH, WIDTH);
        const WIDE(ulong) wanted = load_wanted(HOOKED, 0, task * WIDTH, lanes);
        const ulong keys[WIDTH] = {COMPONENTS(wanted)};
        int positions[WIDTH];
#pragma unroll
        for (int lane = 0; lane < WIDTH; lane++) {
            positions[lane] = home_of(keys[lane], bits);
#if LONG_RUNS && CLANG_BUILTINS
            PREFETCH(table + positions[lane], 0);
#endif
        }
#pragma unroll
        for (int lane = 0; lane < WIDTH; lane++) {
            uint place = positions[lane];
            ulong2 entry = table[place];
            while (!LIKELY(entry.x == keys[lane]) && entry.y)
                entry = table[place = NEXT(place)];
            positions[lane] = (int)entry.y - 1;
        }
        store(HOOKED, 0, task * WIDTH, lanes, (WIDE(int))(EACH_LANE(POSITION)));
    }
}
