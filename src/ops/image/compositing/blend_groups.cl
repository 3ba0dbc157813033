/* Sprites on a GPU. A group takes a tile, and each work-item sums the source's pixels for its quad,
 * whose four windows mostly overlap. */
#include "ops/image/compositing/bins_groups.cl"
#include "ops/image/compositing/composite_groups.cl"
#include "ops/image/compositing/sprite.cl"

/* A pixel is no term of the sums in which it has no weight, even if it is a NaN. */
INLINE void add_pixel(Plane sums[SOURCE_CHANNELS], float4 pixel, Plane weights)
{
    const float channels[] = {pixel.x, pixel.y, pixel.z, pixel.w};
    const Plane scaled = SOURCE_HAS_ALPHA ? weights * channels[SOURCE_CHANNELS - 1] : weights;
    UNROLLED (c, SOURCE_CHANNELS) {
        const Plane sum = c < SOURCE_COLORS ? sums[c] + scaled * channels[c] : sums[c] + scaled;
        sums[c] = weights != 0.0f ? sum : sums[c];
    }
}

INLINE void resample_quad(HOOKS, const Sprite *sprite, int2 quad, Plane sums[SOURCE_CHANNELS])
{
    const Extent across = sprite->across, down = sprite->down;
    const float2 xs = (float2)(quad.x, quad.x + 1), ys = (float2)(quad.y, quad.y + 1);
    const float2 x = CENTRE(across, xs), y = CENTRE(down, ys);
    const int2 columns = taken_by(across, quad.x, quad.x + 1),
               source_rows = taken_by(down, quad.y, quad.y + 1);
    Plane total = 0.0f;
    Flatness flatness = NOTHING_SEEN;
    UNROLLED (c, SOURCE_CHANNELS)
        sums[c] = 0.0f;
#pragma unroll 1
    for (int column = columns.lo; column <= columns.hi; column++) {
        const float2 by_column =
            (float2)(weight_of(across, x.lo, column), weight_of(across, x.hi, column));
#pragma unroll 2
        for (int row = source_rows.lo; row <= source_rows.hi; row++) {
            const float2 by_row = (float2)(weight_of(down, y.lo, row), weight_of(down, y.hi, row));
            const Plane weights = by_column.xyxy * by_row.xxyy;
            const float4 pixel = load_source(HOOKED, row, column);
            add_pixel(sums, pixel, weights);
            see(&flatness, pixel);
            total += weights;
        }
    }
    finish_sums(sums, total);
    const int in_all[] = {COMPONENTS(flatness.in_all)}, in_any[] = {COMPONENTS(flatness.in_any)};
    UNROLLED (c, SOURCE_CHANNELS)
        sums[c] = level_or((Flatness){(Bits)in_all[c], (Bits)in_any[c]}, sums[c]);
}

INLINE void copy_quad(HOOKS, const Sprite *sprite, int2 quad, Plane planes[SOURCE_CHANNELS])
{
    const int2 corner = quad - (int2)((int)sprite->across.start, (int)sprite->down.start);
    float4 pixels[4];
    UNROLLED (lane, 4)
        pixels[lane] =
            load_source(HOOKED, clamp(corner.y + lane / 2, 0, (int)sprite->down.length - 1),
                        clamp(corner.x + lane % 2, 0, (int)sprite->across.length - 1));
    TRANSPOSE(loaded, pixels);
    UNROLLED (c, SOURCE_CHANNELS)
        planes[c] = loaded[c];
}

INLINE void paint_sprite(HOOKS, Paint *paint, global const Sprite *stored, Box box, int2 quad)
{
    if (is_empty(overlap(box, (Box)(quad, quad + 2))))
        return;
    const Sprite own = *stored, *sprite = &own;
    Plane planes[SOURCE_CHANNELS], colors[COLORS];
    if (sprite->across.reach < 1 && sprite->down.reach < 1)
        copy_quad(HOOKED, sprite, quad, planes);
    else
        resample_quad(HOOKED, sprite, quad, planes);
    const float left = quad.x, top = quad.y;
    const Plane x = QUAD_COLUMNS(Plane, left), y = QUAD_ROWS(Plane, top);
    const Plane shows = COVERED(sprite->across, x) * COVERED(sprite->down, y) * sprite->opacity;
    const Plane alpha = sprite_paint(planes, shows, colors);
    paint_under(paint, colors, alpha);
}

KERNEL(GROUP) void paint_sprites(HOOKS, BINS, global const Sprite *sprites)
{
    const Box tile = tile_box(BINNED, get_group_id(0));
    const int2 quad = own_quad(tile);
    Paint paint = bare_quad(tile, quad);
#if IS_BINNED
    local Sieve sieve;
    local int found[GROUP];
    local Box found_boxes[GROUP];
    Walk walk = start_walk(BINNED, tile);
    do {
        int item = 0;
        const int count = next_items(&walk, &sieve, !is_quad_opaque(&paint), &item);
        found[get_local_id(0)] = item;
        found_boxes[get_local_id(0)] = boxes[item];
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 1
        for (int i = 0; i < count && !is_quad_opaque(&paint); i++)
            paint_sprite(HOOKED, &paint, sprites + found[i], found_boxes[i], quad);
    } while (!walk.has_ended);
#else
    paint_sprite(HOOKED, &paint, sprites, *boxes, quad);
#endif
    store_quad(HOOKED, &paint, tile, quad);
}
