/* A bitonic network. Rows are padded to a power of two, and a group sorts a tile of them.
 *
 * A work-item takes the 8 items whose places differ in three adjacent bits, and so does three steps
 * of the network for each trip to local memory. A network is not stable, so a position travels with
 * its key and breaks ties. */
#include "ops/order/key.cl"

#define TILE (8 * GROUP)
#define SLOT(place) ((place) + (place) / 8) /* spread over the banks */

#if !HAS_POSITIONS && KEY_BITS <= 32
typedef uint Item;
#elif !HAS_POSITIONS || KEY_BITS <= 32
typedef ulong Item;
#else
typedef ulong2 Item;
#endif

#if !HAS_POSITIONS
#define PACK(key, at) ((Item)(key))
#define UNPACK(item) ((Key)(item))
#define PRECEDES(a, b) ((a) < (b))
#elif KEY_BITS <= 32
#define PACK(key, at) upsample((uint)(key), (uint)(at))
#define UNPACK(item) ((Position)(item))
#define PRECEDES(a, b) ((a) < (b))
#else
#define PACK(key, at) ((Item)(key, (ulong)(at)))
#define UNPACK(item) ((Position)(item).y)
#define PRECEDES(a, b) ((a).x < (b).x || ((a).x == (b).x && (uint)(a).y < (uint)(b).y))
#endif

INLINE void exchange(Item *items, int distance)
{
#pragma unroll
    for (int i = 0; i < 8; i++) {
        if (i & distance)
            continue;
        const Item a = items[i], b = items[i + distance];
        items[i] = PRECEDES(a, b) ? a : b;
        items[i + distance] = PRECEDES(a, b) ? b : a;
    }
}

/* The steps for `bit` and the two below it. Where a place has the bit `descending`, its items are
 * complemented for the while, which turns their order round. */
INLINE void run_steps(local Item *tile, int bit, int descending)
{
    const int id = get_local_id(0), low = bit < 2 ? 0 : bit - 2;
    const int first = (id >> low << (low + 3)) + (id & ((1 << low) - 1));
    Item items[8];
#pragma unroll
    for (int i = 0; i < 8; i++) {
        const int place = first + (i << low);
        items[i] = tile[SLOT(place)] ^ (Item)(place & descending ? -1 : 0);
    }
    if (bit >= 2)
        exchange(items, 4);
    if (bit >= 1)
        exchange(items, 2);
    exchange(items, 1);
#pragma unroll
    for (int i = 0; i < 8; i++) {
        const int place = first + (i << low);
        tile[SLOT(place)] = items[i] ^ (Item)(place & descending ? -1 : 0);
    }
}

#if HAS_TWINS
/* Whether the twins, which the network has told apart, meet just after `place`. */
INLINE bool twins_meet(local const Item *tile, int place, int last_in_row)
{
    return place < last_in_row && tile[SLOT(place)] == FIRST_TWIN &&
           tile[SLOT(place + 1)] == FIRST_TWIN + 1;
}

INLINE void restore_twins(HOOKS, local Item *tile, int place, int first_in_row, Index row)
{
    while (place > first_in_row && tile[SLOT(place - 1)] == FIRST_TWIN)
        place--;
    for (Index at = 0; at < length; at++) {
        const Key key = load_key(HOOKED, row, at);
        if (ORDER(key) == FIRST_TWIN + 1) {
            tile[SLOT(place)] = key;
            place++;
        }
    }
}
#endif

KERNEL(GROUP) void sort_rows(HOOKS, Index row_bits)
{
    local Item tile[SLOT(TILE)];
    const int id = get_local_id(0), bits = row_bits, within_row = (1 << bits) - 1;
    const Index first_row = (Index)get_group_id(0) * (TILE >> bits);
#pragma unroll 4
    for (int place = id; place < TILE; place += GROUP) {
        const Index row = first_row + (place >> bits), at = place & within_row;
        const Key key = row < rows && at < length ? load_key(HOOKED, row, at) : LAST_KEY;
        tile[SLOT(place)] = PACK(key, at);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    /* Runs of 2^level are merged, from their highest bit down. The last merge always ascends. */
    for (int level = 1, bit = 0; level <= bits; bit = bit < 3 ? level++ : bit - 3) {
        run_steps(tile, bit, (1 << level) & within_row);
        barrier(CLK_LOCAL_MEM_FENCE);
    }

#if HAS_TWINS
    uint meetings = 0;
    for (int i = 0, place = id; i < 8; i++, place += GROUP)
        meetings |= (uint)twins_meet(tile, place, place | within_row) << i;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int place = id; meetings; meetings >>= 1, place += GROUP) {
        if (meetings & 1)
            restore_twins(HOOKED, tile, place, place & ~within_row, first_row + (place >> bits));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#endif

#pragma unroll 4
    for (int place = id; place < TILE; place += GROUP) {
        const Index row = first_row + (place >> bits), at = place & within_row;
        if (row < rows && at < length)
            store(HOOKED, row, at, UNPACK(tile[SLOT(place)]));
    }
}
