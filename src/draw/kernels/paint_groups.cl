/* Painting on a GPU. A group takes a tile. Each work-item fetches one of its items and finds the
 * patches that it reaches, and then each patch paints just its own. */
#include "ops/image/compositing/bins_groups.cl"
#include "ops/image/compositing/composite_groups.cl"

#include "draw/kernels/coverage.cl"
#include "draw/kernels/culling.cl"

typedef struct Staging {
    Item items[GROUP];
    Box boxes[GROUP];
    union {
        uchar each[GROUP]; /* a bit for each patch */
        uint fours[GROUP / 4];
    } reaches;
} Staging;

INLINE uint patches_reached(const Item *item, int kind, Box box, Box tile)
{
    uint reached = 0;
    UNROLLED (patch, PATCHES) {
        const Box shared = overlap(box, patch_box(tile, patch));
        const bool is_line = kind == ITEM_BAR || kind == ITEM_SEGMENT;
        if (!is_empty(shared) && !(is_line && line_misses(item, patch_box(tile, patch))))
            reached |= 1 << patch;
    }
    return reached;
}

INLINE uint stage_item(local Staging *staging, Item item, Box box, Box tile)
{
    box = reach_in_tile(&item, box, tile);
    const int kind = is_empty(box) ? ITEM_NOTHING : simplify(&item, box);
    if (kind == ITEM_NOTHING)
        return 0;
    item.tag = TAG(kind, detail_of(&item));
    staging->items[get_local_id(0)] = item;
    staging->boxes[get_local_id(0)] = box;
    return patches_reached(&item, kind, box, tile);
}

/* A work-item's pixels, and the path whose pieces it is gathering. */
typedef struct Quad {
    int2 corner;
    Paint paint;
    int path;
    float4 path_color;
    float half_width; /* negative for a polygon, which needs only the first of these */
    Plane gathered[QUARTERS];
} Quad;

INLINE void paint_quad(Quad *quad, float4 color, Plane covered)
{
    Plane colors[COLORS];
    spread_color(color, colors);
    paint_under(&quad->paint, colors, color.w * covered);
}

INLINE void end_path(Quad *quad)
{
    if (quad->path == NO_PATH)
        return;
    paint_quad(quad, quad->path_color,
               quad->half_width < 0.0f ? cover_polygon(quad->gathered[0], quad->path)
                                       : cover_stroke(quad->gathered, quad->half_width));
    UNROLLED (quarter, QUARTERS)
        quad->gathered[quarter] = 0.0f;
}

INLINE void paint_item(Quad *quad, const Item *item, local const Box *box, Box tile,
                       global const uchar *atlas)
{
    const float left = quad->corner.x, top = quad->corner.y;
    const Plane x = QUAD_COLUMNS(Plane, left), y = QUAD_ROWS(Plane, top);
    const int kind = kind_of(item);
    if (item->path != quad->path) {
        end_path(quad);
        quad->path = item->path;
        quad->path_color = item->color;
        quad->half_width = kind == ITEM_SEGMENT ? item->size.y : -1.0f;
    }
    if (kind == ITEM_EDGE) {
        quad->gathered[0] += is_left_of(item, tile) ? (Plane)backdrop_of(item, tile)
                                                    : wind(cross_row(item, tile, y), x);
    } else if (kind == ITEM_SEGMENT) {
        const Pair offsets = offsets_from_line(item, x, y);
        UNROLLED (quarter, QUARTERS) {
            const Plane near = nearness(item, offsets, quarter);
            quad->gathered[quarter] = FAST_MAX(near, quad->gathered[quarter]);
        }
    } else {
        Plane covered = cover(item, kind, atlas, x, y);
        if (kind == ITEM_BAR || kind == ITEM_OVAL || kind == ITEM_SCALED_GLYPH)
            covered = lanes_within(*box, quad->corner) ? covered : (Plane)0.0f;
        paint_quad(quad, item->color, covered);
    }
}

INLINE void paint_staged(Quad *quad, local const Staging *staging, int count, Box tile,
                         global const uchar *atlas)
{
    for (int first = 0; first < count; first += 4) {
        uint own = staging->reaches.fours[first / 4] >> own_patch() & 0x01010101;
        while (own) {
            const int bit = clz(own), at = first + bit / 8;
            const Item item = staging->items[at];
            paint_item(quad, &item, &staging->boxes[at], tile, atlas);
            own ^= 0x80000000u >> bit;
        }
    }
}

/* Where an item's byte lies, so that the first of four is a word's highest. */
#ifdef __ENDIAN_LITTLE__
#define BYTE_OF(item) ((item) ^ 3)
#else
#define BYTE_OF(item) (item)
#endif

KERNEL(GROUP) void paint(HOOKS, BINS, global const uchar *atlas)
{
    local Sieve sieve;
    local Staging staging;
    global const Item *items = (global const Item *)(boxes + item_count);
    const Box tile = tile_box(BINNED, get_group_id(0));
    Quad quad = {own_quad(tile), bare_quad(tile, own_quad(tile)), NO_PATH};
    Walk walk = start_walk(BINNED, tile);
    do {
        const bool wants_more = !is_quad_opaque(&quad.paint);
        int item = 0;
        const int count = next_items(&walk, &sieve, wants_more, &item);
        staging.reaches.each[BYTE_OF(get_local_id(0))] =
            get_local_id(0) < count ? stage_item(&staging, items[item], boxes[item], tile) : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        paint_staged(&quad, &staging, wants_more ? count : 0, tile, atlas);
    } while (!walk.has_ended);
    end_path(&quad);
    store_quad(HOOKED, &quad.paint, tile, quad.corner);
}
