/* Painting on a CPU. A work-item takes a tile, and visits only the pixels of each item's box: in
 * columns a vector wide, so that whatever depends on x alone is computed once for all rows. */
#include "ops/draw/bins_runs.cl"
#include "ops/draw/composite_runs.cl"
#include "ops/draw/coverage.cl"

#define EACH_COLUMN(x, box) _Pragma("unroll 1") for (int x = (box).x; x < (box).z; x += WIDTH)
#define EACH_ROW(y, at, tile, x, rows)                                                             \
    Plane y = (float)(rows).x;                                                                     \
    _Pragma("unroll 1") for (long at = place_in_tile(tile, x, (rows).x),                           \
                             end_ = at + ((rows).y - (rows).x) * PITCH;                            \
                             at < end_; at += PITCH, y += 1.0f)

INLINE Plane columns_from(int x)
{
    return (float)x + LANE_NUMBERS(float, WIDTH);
}

/* `value` in the lanes that lie in the box, and 0 in the rest. */
INLINE Plane within(Box box, int x, Plane value)
{
    return LANE_NUMBERS(int, WIDTH) < box.z - x ? value : (Plane)0.0f;
}

/* The rows of the box in which a slanting line can meet this column. */
INLINE int2 rows_of_line(const Item *item, Box box, int x)
{
    if (box.z - box.x <= WIDTH || fabs(item->place.z) < 0.01f)
        return box.yw;
    const float inverse = 1.0f / item->place.z, slope = item->place.w * inverse;
    const float middle = item->place.y + (x + WIDTH / 2 - item->place.x) * slope;
    const float reach = WIDTH / 2 * fabs(slope) + item->size.y * fabs(inverse);
    return (int2)((int)CLAMP(middle - reach, box.y, box.w),
                  (int)CLAMP(middle + reach + 1.0f, box.y, box.w));
}

INLINE void paint_as(int kind, const Item *item, Box box, Box tile, Sheet *sheet,
                     global const uchar *atlas)
{
    Plane colors[COLORS];
    spread_color(item->color, colors);
    EACH_COLUMN (x, box) {
        const Plane alpha = within(box, x, item->color.w), columns = columns_from(x);
        const int2 rows = kind == ITEM_BAR ? rows_of_line(item, box, x) : box.yw;
        EACH_ROW (y, at, tile, x, rows)
            paint_under_sheet(sheet, at, colors, alpha * cover(item, kind, atlas, columns, y));
    }
}

#define PAINT_AS(kind)                                                                             \
    case kind:                                                                                     \
        paint_as(kind, item, box, tile, sheet, atlas);                                             \
        break

INLINE void paint_item(int kind, const Item *item, Box box, Box tile, Sheet *sheet,
                       global const uchar *atlas)
{
    switch (kind) {
        PAINT_AS(ITEM_BLOCK);
        PAINT_AS(ITEM_FRAME);
        PAINT_AS(ITEM_DISC);
        PAINT_AS(ITEM_HOOP);
        PAINT_AS(ITEM_OVAL);
        PAINT_AS(ITEM_BAR);
        PAINT_AS(ITEM_GLYPH);
        PAINT_AS(ITEM_SCALED_GLYPH);
    }
}

/* ---- Paths ----------------------------------------------------------------------------------- */

/* The one whose pieces are being gathered in a layer, which is all zeros between paths. */
typedef struct Path {
    int number;
    Box box;
    float backdrop; /* the winding from edges on the left of the tile */
    float4 color;
} Path;

INLINE void gather_segment(const Item *item, Box box, Box tile, Layer *gathered)
{
    EACH_COLUMN (x, box) {
        const Plane inside = within(box, x, 1.0f), columns = columns_from(x);
        const int2 rows = rows_of_line(item, box, x);
        EACH_ROW (y, at, tile, x, rows) {
            const Plane covered = inside * cover_line(item, true, columns, y);
            WRITE_LAYER(*gathered, at, MOST(READ_LAYER(*gathered, at), covered));
        }
    }
}

INLINE void gather_edge(const Item *item, Box box, Box tile, Layer *gathered)
{
    EACH_COLUMN (x, box) {
        const Plane inside = within(box, x, 1.0f), columns = columns_from(x);
        EACH_ROW (y, at, tile, x, box.yw)
            WRITE_LAYER(*gathered, at,
                        READ_LAYER(*gathered, at) + inside * wind_edge(item, tile, columns, y));
    }
}

INLINE void add_to_path(Path *path, const Item *item, Box box, Box tile, Layer *gathered)
{
    path->box = (Box)(LESSER(path->box.xy, box.xy), GREATER(path->box.zw, box.zw));
    if (kind_of(item) == ITEM_SEGMENT)
        gather_segment(item, box, tile, gathered);
    else if (is_left_of(item, tile))
        path->backdrop += edge_crossing(item, tile);
    else
        gather_edge(item, box, tile, gathered);
}

INLINE void paint_path(const Path *path, Box tile, Sheet *sheet, Layer *gathered)
{
    Plane colors[COLORS];
    spread_color(path->color, colors);
    EACH_COLUMN (x, path->box) {
        const Plane alpha = within(path->box, x, path->color.w);
        EACH_ROW (y, at, tile, x, path->box.yw) {
            const Plane covered = cover_path(READ_LAYER(*gathered, at) + path->backdrop);
            paint_under_sheet(sheet, at, colors, alpha * covered);
            WRITE_LAYER(*gathered, at, (Plane)0.0f);
        }
    }
}

/* ---- A tile ---------------------------------------------------------------------------------- */

INLINE void start_fetching(BINS, global const Item *items, const int *found, int count)
{
#if CLANG_BUILTINS
    for (int i = 0; i < count; i++) {
        PREFETCH(boxes + found[i], 0);
        PREFETCH(items + found[i], 0);
        PREFETCH(items + found[i], sizeof(Item) - 1);
    }
#endif
}

KERNEL(1) void paint(HOOKS, BINS, global const uchar *atlas)
{
    global const Item *items = (global const Item *)(boxes + item_count);
    const Box tile = own_tile(BINNED);
    Sheet sheet;
    Layer gathered;
    clear_sheet(&sheet);
    clear_layer(&gathered);
    Path path = {NO_PATH};
    Walk walk = start_walk(BINNED, tile);
    int found[HANDFUL];
    for (int count; (count = next_items(&walk, found)) && !is_sheet_opaque(&sheet, tile);) {
        start_fetching(BINNED, items, found, count);
        for (int i = 0; i < count; i++) {
            Item item = items[found[i]];
            const Box box = reach_in_tile(&item, boxes[found[i]], tile);
            const int kind = is_empty(box) ? ITEM_NOTHING : simplify(&item, box);
            if (kind == ITEM_NOTHING)
                continue;
            if (item.path != path.number) {
                paint_path(&path, tile, &sheet, &gathered);
                path = (Path){item.path, item.path == NO_PATH ? 0 : box, 0.0f, item.color};
            }
            if (item.path == NO_PATH)
                paint_item(kind, &item, box, tile, &sheet, atlas);
            else
                add_to_path(&path, &item, box, tile, &gathered);
        }
    }
    paint_path(&path, tile, &sheet, &gathered);
    store_sheet(HOOKED, &sheet, tile);
}
