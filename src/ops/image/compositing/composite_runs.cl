/* A tile's paint on a CPU: planes in the cache, worked on in vectors that start at any pixel. */
#include "ops/image/compositing/composite.cl"

/* A vector may run past the tile's right side. */
#define PITCH (TILE_WIDTH + WIDTH)
#define LAYER_SIZE (TILE_HEIGHT * PITCH)

typedef union Layer {
    Plane vectors[LAYER_SIZE / WIDTH];
    float pixels[LAYER_SIZE];
} Layer;

typedef struct Sheet {
    Layer colors[COLORS], alpha;
} Sheet;

#define READ_LAYER(layer, at) read_plane((layer).pixels + (at))
#define WRITE_LAYER(layer, at, plane) write_plane((layer).pixels + (at), plane)

/* Where a pixel of the image lies in a layer. */
INLINE long place_in_tile(Box tile, int x, int y)
{
    return (y - tile.y) * PITCH + x - tile.x;
}

INLINE void clear_layer(Layer *layer)
{
    for (int i = 0; i < LAYER_SIZE / WIDTH; i++)
        layer->vectors[i] = 0.0f;
}

INLINE void clear_sheet(Sheet *sheet)
{
    UNROLLED (c, COLORS)
        clear_layer(&sheet->colors[c]);
    clear_layer(&sheet->alpha);
}

INLINE Paint read_sheet(const Sheet *sheet, long at)
{
    Paint paint;
    UNROLLED (c, COLORS)
        paint.colors[c] = READ_LAYER(sheet->colors[c], at);
    paint.alpha = READ_LAYER(sheet->alpha, at);
    return paint;
}

INLINE void paint_under_sheet(Sheet *sheet, long at, const Plane colors[COLORS], Plane alpha)
{
    Paint paint = read_sheet(sheet, at);
    paint_under(&paint, colors, alpha);
    UNROLLED (c, COLORS)
        WRITE_LAYER(sheet->colors[c], at, paint.colors[c]);
    WRITE_LAYER(sheet->alpha, at, paint.alpha);
}

/* Whether nothing more can show. Soon answered where something can. */
INLINE bool is_sheet_opaque(const Sheet *sheet, Box tile)
{
    for (int y = tile.y; y < tile.w; y++) {
        for (int x = tile.x; x < tile.z; x += WIDTH) {
            const Plane alpha = READ_LAYER(sheet->alpha, place_in_tile(tile, x, y));
            if (ANY((alpha < OPAQUE) & (LANE_NUMBERS(int, WIDTH) < tile.z - x)))
                return false;
        }
    }
    return true;
}

INLINE void store_sheet(HOOKS, const Sheet *sheet, Box tile)
{
    for (int y = tile.y; y < tile.w; y++) {
#pragma unroll 1
        for (int x = tile.x; x < tile.z; x += WIDTH) {
            const int lanes = LESSER(tile.z - x, WIDTH);
            const Paint paint = read_sheet(sheet, place_in_tile(tile, x, y));
            Plane planes[CHANNELS];
            load_background(HOOKED, y, x, lanes, planes);
            paint_over(&paint, planes);
            store(HOOKED, y, x, lanes, planes);
        }
    }
}
