/* Painting on a CPU. A work-item takes a tile, and visits only the pixels of each item's box: in
 * columns a vector wide, so that whatever depends on x alone is computed once for all rows. */
#include "ops/image/compositing/bins_runs.cl"
#include "ops/image/compositing/composite_runs.cl"

#include "draw/kernels/coverage.cl"
#include "draw/kernels/culling.cl"

#define EACH_COLUMN(x, box) _Pragma("unroll 1") for (int x = (box).x; x < (box).z; x += WIDTH)
#define EACH_ROW(y, at, tile, x, rows)                                                             \
    Plane y = (float)(rows).x;                                                                     \
    _Pragma("unroll 1") for (long at = place_in_tile(tile, x, (rows).x),                           \
                             end_ = at + ((rows).y - (rows).x) * PITCH;                            \
                             at < end_; at += PITCH, y += 1.0f)

#define FAR 1e9f /* from any item */

INLINE Plane columns_from(int x)
{
    return (float)x + LANE_NUMBERS(float, WIDTH);
}

/* Chooses by whether each lane lies in the box. */
INLINE Plane within(Box box, int x, Plane inside, Plane outside)
{
    return LANE_NUMBERS(int, WIDTH) < box.z - x ? inside : outside;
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
        const Plane alpha = within(box, x, item->color.w, 0.0f), columns = columns_from(x);
        const int2 rows = kind == ITEM_BAR ? rows_of_line(item, box, x) : box.yw;
        EACH_ROW (y, at, tile, x, rows)
            paint_under_sheet(sheet, at, colors, alpha * cover(item, kind, atlas, columns, y));
    }
}

/* What depends on y alone is computed for WIDTH rows at a time, and then read a row at a time. */
typedef union Rows {
    Plane vectors[TILE_HEIGHT / WIDTH + 1];
    float each[TILE_HEIGHT + WIDTH];
} Rows;

#define EACH_VECTOR(i, y, first, count)                                                            \
    Plane y = columns_from(first);                                                                 \
    _Pragma("unroll 1") for (int i = 0; i * WIDTH < (count); i++, y += WIDTH)

/* A disc on its way down a column, with the area that it had at the last row's bottom. */
typedef struct Disc {
    float2 radii;
    Column column;
    Plane above;
} Disc;

typedef struct Chords {
    Rows at, sign, share;
} Chords;

INLINE void find_chords(Chords *chords, Box box, float centre, float radius)
{
    EACH_VECTOR (i, y, box.y, box.w - box.y + 1) {
        const Chord chord = chord_of(y, centre, radius);
        chords->at.vectors[i] = chord.at;
        chords->sign.vectors[i] = chord.sign;
        chords->share.vectors[i] = chord.share;
    }
}

INLINE Chord chord_in(const Chords *chords, long row)
{
    return (Chord){chords->at.each[row], chords->sign.each[row], chords->share.each[row]};
}

INLINE Disc start_disc(const Chords *chords, float centre, float2 radii, int x)
{
    const Column column = column_of(columns_from(x), centre, radii.x);
    return (Disc){radii, column, area_down_to(column, chord_in(chords, 0))};
}

INLINE Plane cover_next_row(Disc *disc, const Chords *chords, long row)
{
    const Plane above = disc->above;
    disc->above = area_down_to(disc->column, chord_in(chords, row + 1));
    return scale_disc(disc->above - above, disc->radii);
}

INLINE void paint_disc(bool has_hole, const Item *item, Box box, Box tile, Sheet *sheet)
{
    Plane colors[COLORS];
    spread_color(item->color, colors);
    Chords outer, inner;
    find_chords(&outer, box, item->place.y, item->place.w);
    if (has_hole)
        find_chords(&inner, box, item->place.y, item->size.y);
    EACH_COLUMN (x, box) {
        const Plane alpha = within(box, x, item->color.w, 0.0f);
        Disc whole = start_disc(&outer, item->place.x, item->place.zw, x);
        Disc hole = has_hole ? start_disc(&inner, item->place.x, item->size, x) : whole;
        const long top = place_in_tile(tile, x, box.y);
#pragma unroll 1
        for (long row = 0; row < box.w - box.y; row++) {
            Plane covered = cover_next_row(&whole, &outer, row);
            if (has_hole)
                covered = take_out_hole(covered, cover_next_row(&hole, &inner, row));
            paint_under_sheet(sheet, top + row * PITCH, colors, alpha * covered);
        }
    }
}

/* Calls keep the build short, and `restrict` lets the loops keep the item in registers. */
#define PAINT_AS(kind)                                                                             \
    case kind:                                                                                     \
        paint_as(kind, item, box, tile, sheet, atlas);                                             \
        break

NOT_INLINE void paint_item(int kind, const Item *restrict item, Box box, Box tile, Sheet *sheet,
                           global const uchar *atlas)
{
    switch (kind) {
        PAINT_AS(ITEM_BLOCK);
        PAINT_AS(ITEM_FRAME);
        PAINT_AS(ITEM_OVAL);
        PAINT_AS(ITEM_BAR);
        PAINT_AS(ITEM_GLYPH);
        PAINT_AS(ITEM_SCALED_GLYPH);
    case ITEM_DISC:
        paint_disc(false, item, box, tile, sheet);
        break;
    case ITEM_HOOP:
        paint_disc(true, item, box, tile, sheet);
        break;
    }
}

/* ---- Paths ----------------------------------------------------------------------------------- */

/* The one whose pieces are being gathered. */
typedef struct Path {
    int number, kind;
    Box box;
    float half_width;
    float backdrop; /* the winding from edges on the left of the tile */
    float4 color;
} Path;

/* All zeros between paths. A polygon needs only the first layer. */
typedef struct Gathered {
    Layer layers[QUARTERS];
} Gathered;

INLINE void gather_segment(const Item *item, Box box, Box tile, Gathered *gathered)
{
    EACH_COLUMN (x, box) {
        const Plane columns = within(box, x, columns_from(x), -FAR);
        const int2 rows = rows_of_line(item, box, x);
        EACH_ROW (y, at, tile, x, rows) {
            const Pair offsets = offsets_from_line(item, columns, y);
            UNROLLED (quarter, QUARTERS) {
                const Plane before = READ_LAYER(gathered->layers[quarter], at);
                const Plane near = nearness(item, offsets, quarter);
                WRITE_LAYER(gathered->layers[quarter], at, FAST_MAX(near, before));
            }
        }
    }
}

typedef struct Crossings {
    Rows height, middle, everywhere, even, whole, slope, bend;
} Crossings;

INLINE void find_crossings(Crossings *crossings, const Item *item, Box box, Box tile)
{
    EACH_VECTOR (i, y, box.y, box.w - box.y) {
        const Crossing crossing = cross_row(item, tile, y);
        crossings->height.vectors[i] = crossing.height;
        crossings->middle.vectors[i] = crossing.middle;
        crossings->everywhere.vectors[i] = crossing.everywhere;
        crossings->even.vectors[i] = crossing.slant.even;
        crossings->whole.vectors[i] = crossing.slant.whole;
        crossings->slope.vectors[i] = crossing.slant.slope;
        crossings->bend.vectors[i] = crossing.slant.bend;
    }
}

INLINE Crossing crossing_in(const Crossings *all, long row)
{
    return (Crossing){
        all->height.each[row],
        all->middle.each[row],
        all->everywhere.each[row],
        {all->even.each[row], all->whole.each[row], all->slope.each[row], all->bend.each[row]}};
}

NOT_INLINE void gather_edge(const Item *restrict item, Box box, Box tile, Layer *windings)
{
    Crossings crossings;
    find_crossings(&crossings, item, box, tile);
    EACH_COLUMN (x, box) {
        const Plane inside = within(box, x, 1.0f, 0.0f), columns = columns_from(x);
        const long top = place_in_tile(tile, x, box.y);
#pragma unroll 1
        for (long row = 0, at = top; row < box.w - box.y; row++, at += PITCH) {
            const float offset = x + WIDTH / 2 - crossings.middle.each[row];
            Plane winding =
                crossings.everywhere.each[row] + (offset > 0 ? crossings.height.each[row] : 0);
            if (fabs(offset) < crossings.whole.each[row] + WIDTH / 2)
                winding = wind(crossing_in(&crossings, row), columns);
            WRITE_LAYER(*windings, at, READ_LAYER(*windings, at) + inside * winding);
        }
    }
}

INLINE void add_to_path(Path *path, const Item *item, Box box, Box tile, Gathered *gathered)
{
    path->box = (Box)(MIN(path->box.xy, box.xy), MAX(path->box.zw, box.zw));
    if (kind_of(item) == ITEM_SEGMENT)
        gather_segment(item, box, tile, gathered);
    else if (is_left_of(item, tile))
        path->backdrop += backdrop_of(item, tile);
    else
        gather_edge(item, box, tile, gathered->layers);
}

INLINE Plane take_from_layer(Layer *layer, long at)
{
    const Plane taken = READ_LAYER(*layer, at);
    WRITE_LAYER(*layer, at, (Plane)0.0f);
    return taken;
}

INLINE Plane take_coverage(const Path *path, Gathered *gathered, long at)
{
    if (path->kind == ITEM_EDGE)
        return cover_polygon(take_from_layer(gathered->layers, at) + path->backdrop, path->number);
    Plane nearest[QUARTERS];
    UNROLLED (quarter, QUARTERS)
        nearest[quarter] = take_from_layer(&gathered->layers[quarter], at);
    return cover_stroke(nearest, path->half_width);
}

NOT_INLINE void paint_path(const Path *restrict path, Box tile, Sheet *sheet, Gathered *gathered)
{
    Plane colors[COLORS];
    spread_color(path->color, colors);
    EACH_COLUMN (x, path->box) {
        const Plane alpha = within(path->box, x, path->color.w, 0.0f);
        EACH_ROW (y, at, tile, x, path->box.yw)
            paint_under_sheet(sheet, at, colors, alpha * take_coverage(path, gathered, at));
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

/* Ends one path, if any, and starts that of the item, if any. Most tiles never need the layers. */
INLINE void change_path(Path *path, const Item *item, Box box, Box tile, Sheet *sheet,
                        Gathered *gathered, int *cleared)
{
    paint_path(path, tile, sheet, gathered);
    const int kind = kind_of(item);
    for (; *cleared < (kind == ITEM_SEGMENT ? QUARTERS : kind == ITEM_EDGE); ++*cleared)
        clear_layer(&gathered->layers[*cleared]);
    *path =
        (Path){item->path, kind, item->path == NO_PATH ? 0 : box, item->size.y, 0.0f, item->color};
}

KERNEL(1) void paint(HOOKS, BINS, global const uchar *atlas)
{
    global const Item *items = (global const Item *)(boxes + item_count);
    const Box tile = tile_box(BINNED, get_group_id(0));
    Sheet sheet;
    clear_sheet(&sheet);
    Gathered gathered;
    int cleared = 0, found[HANDFUL];
    Path path = {NO_PATH};
    Walk walk = start_walk(BINNED, tile);
    for (int count; (count = next_items(&walk, found)) && !is_sheet_opaque(&sheet, tile);) {
        start_fetching(BINNED, items, found, count);
        for (int i = 0; i < count; i++) {
            Item item = items[found[i]];
            const Box box = reach_in_tile(&item, boxes[found[i]], tile);
            const int kind = is_empty(box) ? ITEM_NOTHING : simplify(&item, box);
            if (kind == ITEM_NOTHING)
                continue;
            if (item.path != path.number)
                change_path(&path, &item, box, tile, &sheet, &gathered, &cleared);
            if (item.path == NO_PATH)
                paint_item(kind, &item, box, tile, &sheet, atlas);
            else
                add_to_path(&path, &item, box, tile, &gathered);
        }
    }
    paint_path(&path, tile, &sheet, &gathered);
    store_sheet(HOOKED, &sheet, tile);
}
