/* Turned sprites on a CPU. A work-item holds its tile as planes, and lays each sprite on them. */
#include "ops/image/compositing/bins_runs.cl"
#include "ops/image/compositing/composite_runs.cl"
#include "ops/image/compositing/turned.cl"

/* The columns of a row, from the sprite's corner, between which its depths are in range. */
INLINE float2 columns_within(const Span *span, float inverse, float y)
{
    const float first = (-0.5f - span->normal.y * y) * inverse,
                second = first + (span->length + 1.0f) * inverse;
    return (float2)(MIN(first, second), MAX(first, second));
}

INLINE float inverse_of(float slope)
{
    return 1.0f / (fabs(slope) < 1e-9f ? 1e-9f : slope);
}

NOT_INLINE void paint_sprite(HOOKS, SHEET, const Sprite *restrict sprite, Box box, Box tile,
                             Layer *restrict layers)
{
    const float across = inverse_of(sprite->across.normal.x),
                down = inverse_of(sprite->down.normal.x);
#pragma unroll 1
    for (int y = box.y; y < box.w; y++) {
        const float own_y = y + 0.5f - sprite->corner.y;
        const float2 one = columns_within(&sprite->across, across, own_y),
                     other = columns_within(&sprite->down, down, own_y);
        const float first = MAX(one.x, other.x) + sprite->corner.x,
                    last = MIN(one.y, other.y) + sprite->corner.x + 0.5f;
        const int end = MIN(MAX(last, (float)box.x), (float)box.z);
#pragma unroll 1
        for (int x = MIN(MAX(first, (float)box.x), (float)box.z); x < end; x += WIDTH) {
            const Plane shows =
                LANE_NUMBERS(int, WIDTH) < box.z - x ? (Plane)sprite->opacity : (Plane)0.0f;
            Plane planes[CHANNELS], colors[COLORS], alpha;
            if (!find_paint(HOOKED, IN_SHEET, sprite, (float)x + LANE_NUMBERS(float, WIDTH),
                            (Plane)(float)y, shows, colors, &alpha))
                continue;
            const long at = place_in_tile(tile, x, y);
            EACH_CHANNEL (c)
                planes[c] = READ_LAYER(layers[c], at);
            lay_over(planes, colors, alpha);
            EACH_CHANNEL (c)
                WRITE_LAYER(layers[c], at, planes[c]);
        }
    }
}

INLINE void move_tile(HOOKS, Box tile, Layer *layers, bool is_loading)
{
    for (int y = tile.y; y < tile.w; y++) {
#pragma unroll 1
        for (int x = tile.x; x < tile.z; x += WIDTH) {
            const long at = place_in_tile(tile, x, y);
            Plane planes[CHANNELS];
            if (is_loading)
                load_background(HOOKED, y, x, MIN(tile.z - x, WIDTH), planes);
            EACH_CHANNEL (c) {
                if (is_loading) {
                    WRITE_LAYER(layers[c], at, planes[c]);
                    WRITE_LAYER(layers[c], at + WIDTH, (Plane)0.0f);
                } else {
                    planes[c] = READ_LAYER(layers[c], at);
                }
            }
            if (!is_loading)
                store(HOOKED, y, x, MIN(tile.z - x, WIDTH), planes);
        }
    }
}

KERNEL(1) void paint_sprites(HOOKS, BINS, global const Sprite *sprites, SHEET)
{
    const Box tile = tile_box(BINNED, get_group_id(0));
    Layer layers[CHANNELS];
    move_tile(HOOKED, tile, layers, true);
    Walk walk = start_walk(BINNED, tile);
    int found[HANDFUL];
    for (int count; (count = next_items(&walk, found));) {
        for (int i = 0; i < count; i++) {
            const Sprite sprite = sprites[found[i]];
            paint_sprite(HOOKED, IN_SHEET, &sprite, overlap(boxes[found[i]], tile), tile, layers);
        }
    }
    move_tile(HOOKED, tile, layers, false);
}
