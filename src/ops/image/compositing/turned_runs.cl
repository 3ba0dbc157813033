/* Turned sprites on a CPU. A work-item holds its tile as planes, and lays each sprite on them. */
#include "ops/image/compositing/bins_runs.cl"
#include "ops/image/compositing/composite_runs.cl"
#include "ops/image/compositing/turned.cl"

/* To the columns of each row, from the sprite's corner, between which the depths are in range. */
INLINE void narrow_to(const Span *span, float inverse, Plane y, Plane *first, Plane *last)
{
    const Plane one = (-0.5f - span->normal.y * y) * inverse,
                other = one + (span->length + 1.0f) * inverse;
    *first = MAX(*first, MIN(one, other));
    *last = MIN(*last, MAX(one, other));
}

INLINE float inverse_of(float slope)
{
    return 1.0f / (fabs(slope) < 1e-9f ? 1e-9f : slope);
}

#define MAX_STARTS (TILE_HEIGHT * TILE_WIDTH / WIDTH)
#define AT_A_TIME 16

/* Lists the first pixel of each vector that the sprite may cover, and returns how many there are.
 */
INLINE int list_starts(const Sprite *sprite, Box box, int2 *starts)
{
    const float across = inverse_of(sprite->across.normal.x),
                down = inverse_of(sprite->down.normal.x);
    int count = 0;
#pragma unroll 1
    for (int top = box.y; top < box.w; top += WIDTH) {
        const Plane y = (top + 0.5f - sprite->corner.y) + LANE_NUMBERS(float, WIDTH);
        Plane first = -INFINITY, last = INFINITY;
        narrow_to(&sprite->across, across, y, &first, &last);
        narrow_to(&sprite->down, down, y, &first, &last);
        union {
            Bits vectors[2];
            int each[2][WIDTH];
        } ends = {{CONVERT(WIDE(int), held(first + sprite->corner.x, box.x, box.z)),
                   CONVERT(WIDE(int), held(last + (sprite->corner.x + 0.5f), box.x, box.z))}};
#pragma unroll 1
        for (int row = 0; row < MIN(WIDTH, box.w - top); row++) {
            const int x = ends.each[0][row];
            UNROLLED (v, TILE_WIDTH / WIDTH)
                starts[count + v] = (int2)(x + v * WIDTH, top + row);
            count += (uint)max(ends.each[1][row] - x + WIDTH - 1, 0) / WIDTH;
        }
    }
    return count;
}

/* Finding, fetching and laying are loops of their own, since one would wait for each in turn. */
NOT_INLINE void paint_sprite(HOOKS, SHEET, const Sprite *restrict sprite, Box box, Box tile,
                             Layer *restrict layers)
{
    int2 all_starts[MAX_STARTS];
    Spots spots[AT_A_TIME];
    Texels texels[AT_A_TIME];
    union {
        Bits vectors[AT_A_TIME * TAPS];
        int each[AT_A_TIME * TAPS * WIDTH];
    } places;
    const int total = list_starts(sprite, box, all_starts);
    for (int done = 0; done < total; done += AT_A_TIME) {
        const int count = MIN(total - done, AT_A_TIME), *starts = (const int *)(all_starts + done);
#pragma unroll 1
        for (int i = 0; i < count; i++) {
            const int x = starts[2 * i], y = starts[2 * i + 1];
            Spots own = find_spots(sprite, (float)x + LANE_NUMBERS(float, WIDTH), (Plane)(float)y,
                                   source_width - 2.0f);
            own.shows = LANE_NUMBERS(int, WIDTH) < box.z - x ? own.shows : (Plane)0.0f;
            spots[i] = own;
            UNROLLED (row, HAS_WORDS ? TAPS : 0)
                places.vectors[i * TAPS + row] = row_of_tap(&own, row) * (int)pitch + (own.x << 2);
        }
#if HAS_WORDS
        typedef ulong __attribute__((aligned(1))) Pair;
#pragma unroll 1
        for (long i = 0; i < count; i++) {
            UNROLLED (lane, TAPS * WIDTH)
                ((volatile ulong *)texels[i].pairs)[lane] = *(
                    global const Pair *)(words + first_byte + places.each[i * TAPS * WIDTH + lane]);
        }
#endif
#pragma unroll 1
        for (int i = 0; i < count; i++) {
            const long at = place_in_tile(tile, starts[2 * i], starts[2 * i + 1]);
            Plane planes[CHANNELS];
            EACH_CHANNEL (c)
                planes[c] = READ_LAYER(layers[c], at);
            lay_sprite(HOOKED, &texels[i], &spots[i], planes);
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
