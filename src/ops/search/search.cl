/* For each wanted key, how many of the sorted keys come before it.
 *
 * A binary search of a large array misses the cache at most of its steps. So for many searches a
 * tree is built first. Its lowest level has the last key of each leaf of 2^leaf_bits, each level
 * above has every FAN-th of the one below, and a node of FAN keys is one small read. The top level
 * lies first. The lanes of a vector search side by side, so that their misses overlap. */
#define MASKS(width) JOIN(FACT(Key, SIGNED), width)
#define LAST_KEY ((Key)FACT(Key, GREATEST))
#define EACH_SEARCH(lane) _Pragma("unroll") for (int lane = 0; lane < WIDTH; lane++)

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

INLINE int count_before(global const Key *node, Key key)
{
    const JOIN(Key, FAN) keys = *(global const JOIN(Key, FAN) *)node;
    const MASKS(FAN) before = keys < key;
#if FAN == 16
    const MASKS(4) four = before.lo.lo + before.lo.hi + before.hi.lo + before.hi.hi;
#elif FAN == 8
    const MASKS(4) four = before.lo + before.hi;
#else
    const MASKS(4) four = before;
#endif
    const MASKS(2) two = four.lo + four.hi;
    return -(two.x + two.y);
}

INLINE void find_leaves(HOOKS, global const Key *tree, int top_bits, int leaf_bits, const Key *keys,
                        Index *places)
{
    EACH_SEARCH (lane)
        places[lane] = 0;
    for (int bits = top_bits; bits >= leaf_bits; bits -= FAN_BITS) {
#if LONG_RUNS && CLANG_BUILTINS
        EACH_SEARCH (lane)
            PREFETCH(tree + places[lane] * FAN, 0);
#endif
        EACH_SEARCH (lane)
            places[lane] = places[lane] * FAN + count_before(tree + places[lane] * FAN, keys[lane]);
        tree += level_size(length, bits);
    }
}

#define OF_LANE(lane, component) each[lane]
#define SORTED_BEFORE(lane, component) load_sorted(HOOKED, 0, further.component - 1)

/* As vectors, so that no step becomes a branch. */
INLINE WIDE(Index) search_leaves(HOOKS, int leaf_bits, WIDE(Key) keys, const Index *each)
{
    WIDE(Index) places = (WIDE(Index))(EACH_LANE(OF_LANE)) << leaf_bits;
    for (int bit = leaf_bits - 1; bit >= 0; bit--) {
        const WIDE(Index) step = (Index)1 << bit, further = places + LESSER(step, length - places);
        const WIDE(Key) before = (WIDE(Key))(EACH_LANE(SORTED_BEFORE));
        places = TO(WIDE(Index), before < keys) ? further : places;
    }
    return places;
}

KERNEL(GROUP)
void search(HOOKS, global const Key *tree, Index top_bits, Index leaf_bits, Index count)
{
    EACH_TASK (task, (count - 1) / WIDTH + 1) {
        const Index at = task * WIDTH;
        const int lanes = LESSER(count - at, WIDTH);
        /* To go after the equal keys is to go before the next key, if there is one. */
        const WIDE(Key) keys = load_wanted(HOOKED, 0, at, lanes) + (Key)GOES_AFTER;
        const Key each[WIDTH] = {COMPONENTS(keys)};
        Index leaves[WIDTH];
        find_leaves(HOOKED, tree, top_bits, leaf_bits, each, leaves);
        WIDE(Index) places = search_leaves(HOOKED, leaf_bits, keys, leaves);
        if (GOES_AFTER)
            places = TO(WIDE(Index), keys == (Key)0) ? (WIDE(Index))length : places;
        store(HOOKED, 0, at, lanes, TO(WIDE(Place), places));
    }
}
