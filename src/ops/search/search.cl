/* For each wanted key, how many of the sorted keys come before it.
 *
 * A binary search of a large array misses the cache at most of its steps. So for many searches a
 * static B+ tree is built first. Its lowest level has the last key of each leaf of 2^leaf_bits,
 * each level above has every FAN-th of the one below, and a node of FAN keys is one small read. The
 * top level lies first. On a CPU a work-item makes several SEARCHES side by side, so that their
 * misses overlap. */
#define LAST_KEY ((Key)FACT(Key, GREATEST))
#define EACH_SEARCH(i) _Pragma("unroll") for (int i = 0; i < SEARCHES; i++)

/* Of the level whose keys each stand for 2^bits. Its last node is filled up with LAST_KEY. */
INLINE Index level_size(Index length, int bits)
{
    return ((length >> bits >> FAN_BITS) + 1) * FAN;
}

KERNEL(GROUP) void build_tree(HOOKS, global Key *tree, Index top_bits, Index size)
{
    EACH_TASK (place, size) {
        Index within = place;
        int bits = top_bits;
        for (; within >= level_size(length, bits); bits -= FAN_BITS)
            within -= level_size(length, bits);
        tree[place] =
            within < length >> bits ? load_sorted(HOOKED, 0, ((within + 1) << bits) - 1) : LAST_KEY;
    }
}

/* The lanes of a comparison that hold. A CPU has instructions for the builtin's form. */
#define COUNT_4(mask) -((mask).s0 + (mask).s1 + (mask).s2 + (mask).s3)
#define COUNT_8(mask) COUNT_4((mask).lo + (mask).hi)
#define COUNT_16(mask) COUNT_8((mask).lo + (mask).hi)
#define COUNT(width, mask) JOIN(COUNT_, width)(mask)
#if defined(__CLAVE_HOST)
#undef COUNT
#define COUNT(width, mask) __count_signs(mask)
#elif LONG_RUNS && CLANG_BUILTINS
#if __has_builtin(__builtin_reduce_add)
#undef COUNT
#define COUNT(width, mask) __builtin_reduce_add((mask) & (char)1)
#endif
#endif

INLINE int count_before(global const Key *node, Key key)
{
    const JOIN(FACT(Key, SIGNED), FAN) is_before = *(global const JOIN(Key, FAN) *)node < key;
    return COUNT(FAN, is_before);
}

INLINE void find_leaves(HOOKS, global const Key *tree, int top_bits, int leaf_bits, const Key *keys,
                        Index *places)
{
    EACH_SEARCH (i)
        places[i] = 0;
    for (int bits = top_bits; bits >= leaf_bits; bits -= FAN_BITS) {
#if LONG_RUNS && CLANG_BUILTINS
        EACH_SEARCH (i)
            PREFETCH(tree + places[i] * FAN, 0);
#endif
        EACH_SEARCH (i)
            places[i] = places[i] * FAN + count_before(tree + places[i] * FAN, keys[i]);
        tree += level_size(length, bits);
    }
}

INLINE void search_leaves(HOOKS, int leaf_bits, const Key *keys, Index *places)
{
    EACH_SEARCH (i) {
        places[i] <<= leaf_bits;
        prefetch_sorted(HOOKED, 0, places[i]);
    }
    for (int bit = leaf_bits - 1; bit >= (SEARCHES == 1 ? 0 : 4); bit--) {
        Index steps[SEARCHES];
        Key before[SEARCHES];
        EACH_SEARCH (i) {
            steps[i] = MIN((Index)1 << bit, length - places[i]);
            before[i] = load_sorted(HOOKED, 0, places[i] + steps[i] - 1);
        }
        EACH_SEARCH (i)
            places[i] += steps[i] & -(Index)(before[i] < keys[i]);
    }
#if SEARCHES > 1
    /* The last four steps are one comparison of vectors. */
#pragma unroll 1
    for (int i = 0; i < SEARCHES; i++) {
        const int lanes = MIN(length - places[i], WIDTH);
        if (lanes == 0)
            continue;
        const WIDE(FACT(Key, SIGNED)) is_before = load_leaf(HOOKED, 0, places[i], lanes) < keys[i];
        const int count = COUNT(WIDTH, is_before);
        places[i] += MIN(count, lanes);
    }
#endif
}

INLINE void find_places(HOOKS, global const Key *tree, int top_bits, int leaf_bits, Key *keys,
                        Index *places)
{
    /* To go after the equal keys is to go before the next key, if there is one. */
    EACH_SEARCH (i)
        keys[i] += GOES_AFTER;
    find_leaves(HOOKED, tree, top_bits, leaf_bits, keys, places);
    search_leaves(HOOKED, leaf_bits, keys, places);
    EACH_SEARCH (i)
        places[i] = GOES_AFTER && keys[i] == 0 ? length : places[i];
}

#define PLACE(lane, component) (Place) places[lane]

KERNEL(GROUP)
void search(HOOKS, global const Key *tree, Index top_bits, Index leaf_bits, Index count)
{
    EACH_TASK (task, (count - 1) / SEARCHES + 1) {
        Index places[SEARCHES];
#if SEARCHES == 1
        Key key = load_wanted(HOOKED, 0, task);
        find_places(HOOKED, tree, top_bits, leaf_bits, &key, places);
        store(HOOKED, 0, task, places[0]);
#else
        const int lanes = MIN(count - task * WIDTH, WIDTH);
        const WIDE(Key) wanted = load_wanted(HOOKED, 0, task * WIDTH, lanes);
        Key keys[WIDTH] = {COMPONENTS(wanted)};
        find_places(HOOKED, tree, top_bits, leaf_bits, keys, places);
        store(HOOKED, 0, task * WIDTH, lanes, (WIDE(Place))(EACH_LANE(PLACE)));
#endif
    }
}
