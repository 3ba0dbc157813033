/* Sprites on a CPU. What a tile takes of a source is staged a piece at a time. Each row of the tile
 * sums that piece's rows into a line, and each vector of it then weights the line's pixels. */
#include "ops/image/compositing/bins_runs.cl"
#include "ops/image/compositing/composite_runs.cl"
#include "ops/image/compositing/sprite.cl"

/* Enough for a whole tile, unless the source shrinks. */
#define PIECE (TILE_WIDTH + WIDTH)
#define VECTORS (TILE_WIDTH / WIDTH)

typedef union {
    Plane planes[SOURCE_CHANNELS][PIECE / WIDTH];
    float pixels[SOURCE_CHANNELS][PIECE];
} Line;

/* What a vector of the tile takes from a piece's columns. */
typedef struct {
    Plane weights[PIECE];
    int first, end;
} Band;

typedef struct {
    Plane sums[TILE_HEIGHT][VECTORS][SOURCE_CHANNELS];
    Plane column_totals[VECTORS];
    float row_totals[TILE_HEIGHT];
    Flatness flatness[SOURCE_CHANNELS]; /* of all that the tile takes */
} Sums;

INLINE Plane columns_from(int x)
{
    return (float)x + LANE_NUMBERS(float, WIDTH);
}

/* `piece` is a box of the source. */
INLINE void stage_piece(HOOKS, Box piece, int source_width, Line *lines, Flatness *flatness)
{
    for (int y = piece.y; y < piece.w; y++) {
#pragma unroll 1
        for (int x = piece.x, v = 0; x < piece.z; x += WIDTH, v++) {
            Plane planes[SOURCE_CHANNELS];
            load_source(HOOKED, y, x, LESSER(source_width - x, WIDTH), planes);
            const Bits is_taken = LANE_NUMBERS(int, WIDTH) < piece.z - x;
            UNROLLED (c, SOURCE_CHANNELS)
                see(&flatness[c], is_taken ? planes[c] : (Plane)planes[c].s0);
            UNROLLED (c, SOURCE_CHANNELS)
                lines[y - piece.y].planes[c][v] = SOURCE_HAS_ALPHA && c < SOURCE_COLORS
                                                      ? planes[c] * planes[SOURCE_CHANNELS - 1]
                                                      : planes[c];
        }
    }
}

/* Returns the total of the weights. */
INLINE Plane find_band(Extent across, int x, Box box, Box piece, Band *band)
{
    const int2 taken = taken_by(across, x, LESSER(x + WIDTH, box.z) - 1);
    const Plane centre = CENTRE(across, columns_from(x));
    band->first = GREATER(taken.lo, piece.x) - piece.x;
    band->end = LESSER(taken.hi + 1, piece.z) - piece.x;
    Plane total = 0.0f;
    for (int i = band->first; i < band->end; i++) {
        const Plane distance = fabs((float)(piece.x + i) - centre) * across.squeeze;
        total += band->weights[i] = CUBIC(distance);
    }
    return total;
}

/* Returns the total of the weights. */
INLINE float sum_rows(Extent down, int y, Box piece, const Line *lines, Line *sum)
{
    const int2 taken = taken_by(down, y, y);
    const int first = GREATER(taken.lo, piece.y), count = LESSER(taken.hi + 1, piece.w) - first;
    float weights[PIECE], total = 0.0f;
#pragma unroll 1
    for (int i = 0; i < count; i++)
        total += weights[i] = weight_of(down, CENTRE(down, (float)y), first + i);
#pragma unroll 1
    for (int v = 0; v * WIDTH < piece.z - piece.x; v++) {
        Plane planes[SOURCE_CHANNELS] = {0};
#pragma unroll 1
        for (int i = 0; i < count; i++) {
            if (weights[i] == 0)
                continue;
            UNROLLED (c, SOURCE_CHANNELS)
                planes[c] += weights[i] * lines[first - piece.y + i].planes[c][v];
        }
        UNROLLED (c, SOURCE_CHANNELS)
            sum->planes[c][v] = planes[c];
    }
    return total;
}

INLINE void add_band(const Band *band, const Line *line, bool is_first, Plane sums[SOURCE_CHANNELS])
{
    Plane planes[SOURCE_CHANNELS];
    UNROLLED (c, SOURCE_CHANNELS)
        planes[c] = is_first ? 0.0f : sums[c];
#pragma unroll 1
    for (int i = band->first; i < band->end; i++) {
        const Plane weights = band->weights[i];
        UNROLLED (c, SOURCE_CHANNELS)
            planes[c] = weights != 0.0f ? planes[c] + weights * line->pixels[c][i] : planes[c];
    }
    UNROLLED (c, SOURCE_CHANNELS)
        sums[c] = planes[c];
}

/* Flat in every lane, or else in none. */
INLINE Flatness join_lanes(Flatness flatness)
{
    const Bits first = flatness.in_any.s0;
    return ANY((flatness.in_all != first) | (flatness.in_any != first)) ? NOTHING_SEEN : flatness;
}

INLINE void resample(HOOKS, const Sprite *sprite, Box box, Sums *sums)
{
    const int2 columns = taken_by(sprite->across, box.x, box.z - 1),
               source_rows = taken_by(sprite->down, box.y, box.w - 1);
    const int vectors = (box.z - box.x - 1) / WIDTH + 1;
    Line lines[PIECE], line;
    Band bands[VECTORS];
    Flatness flatness[SOURCE_CHANNELS];
    UNROLLED (c, SOURCE_CHANNELS)
        flatness[c] = NOTHING_SEEN;
    for (int left = columns.lo; left <= columns.hi; left += PIECE) {
        Box piece = (Box)(left, 0, LESSER(left + PIECE, columns.hi + 1), 0);
        for (int v = 0; v < vectors; v++) {
            const Plane total = find_band(sprite->across, box.x + v * WIDTH, box, piece, &bands[v]);
            sums->column_totals[v] = left == columns.lo ? total : sums->column_totals[v] + total;
        }
        for (piece.y = source_rows.lo; piece.y <= source_rows.hi; piece.y += PIECE) {
            const bool is_first = left == columns.lo && piece.y == source_rows.lo;
            piece.w = LESSER(piece.y + PIECE, source_rows.hi + 1);
            stage_piece(HOOKED, piece, sprite->across.length, lines, flatness);
            for (int y = 0; y < box.w - box.y; y++) {
                const int2 taken = taken_by(sprite->down, box.y + y, box.y + y);
                if (!is_first && (taken.hi < piece.y || taken.lo >= piece.w))
                    continue;
                const float total = sum_rows(sprite->down, box.y + y, piece, lines, &line);
                if (left == columns.lo)
                    sums->row_totals[y] = is_first ? total : sums->row_totals[y] + total;
                for (int v = 0; v < vectors; v++)
                    add_band(&bands[v], &line, is_first, sums->sums[y][v]);
            }
        }
    }
    UNROLLED (c, SOURCE_CHANNELS)
        sums->flatness[c] = join_lanes(flatness[c]);
}

INLINE void paint_sprite(HOOKS, Sprite sprite, Box box, Box tile, Sheet *sheet)
{
    if (is_empty(box))
        return;
    const Extent across = sprite.across, down = sprite.down;
    const bool is_aligned = across.reach < 1 && down.reach < 1;
    Sums sums;
    if (!is_aligned)
        resample(HOOKED, &sprite, box, &sums);
    for (int y = box.y; y < box.w; y++) {
        const float row_shows = COVERED(down, (float)y) * sprite.opacity;
#pragma unroll 1
        for (int x = box.x, v = 0; x < box.z; x += WIDTH, v++) {
            Plane planes[SOURCE_CHANNELS], colors[COLORS];
            if (is_aligned) {
                load_source(HOOKED, y - (int)down.start, x - (int)across.start,
                            LESSER((int)across.end - x, WIDTH), planes);
            } else {
                UNROLLED (c, SOURCE_CHANNELS)
                    planes[c] = sums.sums[y - box.y][v][c];
                finish_sums(planes, sums.column_totals[v] * sums.row_totals[y - box.y]);
                UNROLLED (c, SOURCE_CHANNELS)
                    planes[c] = level_or(sums.flatness[c], planes[c]);
            }
            const Plane at = columns_from(x);
            const Plane shows = at < (float)box.z ? COVERED(across, at) * row_shows : (Plane)0.0f;
            const Plane alpha = sprite_paint(planes, shows, colors);
            paint_under_sheet(sheet, place_in_tile(tile, x, y), colors, alpha);
        }
    }
}

KERNEL(1) void paint_sprites(HOOKS, BINS, global const Sprite *sprites)
{
    const Box tile = tile_box(BINNED, get_group_id(0));
    Sheet sheet;
    clear_sheet(&sheet);
#if IS_BINNED
    Walk walk = start_walk(BINNED, tile);
    int found[HANDFUL];
    for (int count; (count = next_items(&walk, found)) && !is_sheet_opaque(&sheet, tile);) {
        for (int i = 0; i < count; i++)
            paint_sprite(HOOKED, sprites[found[i]], overlap(boxes[found[i]], tile), tile, &sheet);
    }
#else
    paint_sprite(HOOKED, *sprites, overlap(*boxes, tile), tile, &sheet);
#endif
    store_sheet(HOOKED, &sheet, tile);
}
