/* What is sorted: keys and, for argsort, the positions that they came from. */
#include "ops/order/runs/lanes.cl"

typedef struct {
    Key key;
    Origin position;
} Item;

typedef struct {
    global Key *keys;
    global Origin *positions; /* never touched unless HAS_POSITIONS */
} Items;

INLINE Items items_from(Items items, Index first)
{
    return (Items){items.keys + first, items.positions + (HAS_POSITIONS ? first : 0)};
}

INLINE Item get(Items items, long at)
{
    return (Item){items.keys[at], HAS_POSITIONS ? items.positions[at] : 0};
}

INLINE void put(Items items, long at, Item item)
{
    items.keys[at] = item.key;
    if (HAS_POSITIONS)
        items.positions[at] = item.position;
}

#if CLANG_BUILTINS
#define COPY_RUN(to, from) __builtin_memcpy(to, from, WIDTH * sizeof *(to))
#else
#define COPY_RUN(to, from)
#endif

/* The two must not overlap. */
NOT_INLINE void copy_items(Items to, Items from, Index count)
{
    Index at = 0;
    for (; CLANG_BUILTINS && at + WIDTH <= count; at += WIDTH) {
        COPY_RUN(to.keys + at, from.keys + at);
        if (HAS_POSITIONS)
            COPY_RUN(to.positions + at, from.positions + at);
    }
    for (; at < count; at++)
        put(to, at, get(from, at));
}

INLINE Keys read_keys(global const Key *from)
{
    Lanes keys;
    for (int lane = 0; lane < WIDTH; lane++)
        keys.each[lane] = from[lane];
    return keys.all;
}

INLINE Result result_at(Items items, long at)
{
    return HAS_POSITIONS ? items.positions[at] : items.keys[at];
}

/* A constant count makes this one load. */
INLINE WIDE(Result) whole_results_at(Items items, long at)
{
    Results results;
    for (int lane = 0; lane < WIDTH; lane++)
        results.each[lane] = result_at(items, at + lane);
    return results.all;
}

INLINE WIDE(Result) first_results_at(Items items, long at, int lanes)
{
    Results results = {0};
    for (int lane = 0; lane < lanes; lane++)
        results.each[lane] = result_at(items, at + lane);
    return results.all;
}

/* Gives sorted items to the store hook, as the elements of a row from `first` on. */
INLINE void store_items(HOOKS, Index row, Index first, Items items, Index count)
{
    for (Index at = 0; at < count; at += WIDTH) {
        const int lanes = MIN(WIDTH, count - at);
        store(HOOKED, row, first + at, lanes,
              LIKELY(lanes == WIDTH) ? whole_results_at(items, at)
                                     : first_results_at(items, at, lanes));
    }
}
