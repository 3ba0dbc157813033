/* What the kernels of the radix sort share.
 *
 * `starts` has tables with a Count for each digit, and `states` one such table for each tile. In a
 * group, work-item d looks after digit d. */
#define Sum Count
#include "ops/order/key.cl"
#include "ops/scan/group.cl"

#define DIGITS (1 << DIGIT_BITS)
#define PASSES ((KEY_BITS + DIGIT_BITS - 1) / DIGIT_BITS)
#define TILE (GROUP * ITEMS)
#define WARPS (GROUP / 32)

INLINE uint digit_of(Key key, int pass)
{
    return (uint)(ORDER(key) >> pass * DIGIT_BITS) & (DIGITS - 1);
}

/* One for each pass; used only with inline PTX. */
typedef struct Note {
    uint tickets_taken;
    uint is_uniform; /* there is one row, and all its keys have the same digit */
} Note;

typedef struct Tile {
    Index number;      /* among all */
    Index row, within; /* and its number in that */
    Index at;          /* of its first key in the row */
    int size;
} Tile;

INLINE Tile tile_numbered(Index number, Index tiles, Index length)
{
    const Index row = number / tiles, within = number - row * tiles, at = within * TILE;
    return (Tile){number, row, within, at, MIN(length - at, TILE)};
}

/* Each group has so many tables, for successive parts of a row. Every count becomes the place in
 * the row of the first key that it counted. */
KERNEL(GROUP) void find_starts(HOOKS, global Count *starts, Index tables, global Note *notes)
{
    local Sum space[GROUP_SCAN_SPACE];
    const int digit = get_local_id(0);
    const Index own_tables = digit < DIGITS ? tables : 0;
    starts += get_group_id(0) * tables * DIGITS + digit;
    Count count = 0, all;
    for (Index table = 0; table < own_tables; table++)
        count += starts[table * DIGITS];
    if (INLINE_PTX && rows == 1 && count == length)
        notes[get_group_id(0)].is_uniform = true;
    Count start = scan_group(count, space, &all);
    for (Index table = 0; table < own_tables; table++) {
        const Count next = start + starts[table * DIGITS];
        starts[table * DIGITS] = start;
        start = next;
    }
}
