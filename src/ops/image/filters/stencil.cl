/* Weighted sums of neighbours. For each patch of taps, a tile and its margin are staged. */
#include "ops/image/pixel.cl"

#pragma OPENCL FP_CONTRACT ON

typedef struct {
    int top, left, height, width, first_tap, end_tap;
} Patch;

typedef struct {
    int down, right, weight;
} Tap;

/* A tap, once it is known where its pixel is staged. */
typedef struct {
    int place;
    float weight;
} Term;

#define STAGED_HEIGHT (TILE_HEIGHT + PATCH - 1)

/* `total` is that of the weights. */
INLINE Plane finish_sum(Plane sum, Flatness flatness, float total)
{
    return is_flat(flatness) ? level_of(flatness) * total : sum;
}

#if LONG_RUNS
#define STAGED_WIDTH (TILE_WIDTH + PATCH)
#define PITCH (CHANNELS * STAGED_WIDTH)
#define REPEATS (4 / CHANNELS) /* so that there are enough sums to hide their latency */

/* Any lanes that lie outside the row repeat its ends. */
INLINE void stage_planes(HOOKS, int y, int x, int width, float *to)
{
    const int lanes = LESSER(width, WIDTH), inside = clamp(x, 0, width - lanes);
    Plane planes[CHANNELS];
    load(HOOKED, y, inside, lanes, planes);
    premultiply_planes(planes);
    EACH_CHANNEL (c)
        *(Plane *)(to + c * STAGED_WIDTH) = planes[c];
    if (LIKELY(inside == x && lanes == WIDTH))
        return;
#pragma unroll 1
    for (int c = 0; c < CHANNELS; c++, to += STAGED_WIDTH) {
        const Plane loaded = *(Plane *)to;
#pragma unroll 1
        for (int lane = 0; lane < WIDTH; lane++)
            to[lane] = ((const float *)&loaded)[clamp(x + lane, 0, width - 1) - inside];
    }
}

/* Returns how many there are. A weight of zero makes none. */
INLINE int list_terms(HOOKS, Patch patch, global const Tap *taps, Term *terms)
{
    int count = 0;
#pragma unroll 1
    for (global const Tap *tap = taps + patch.first_tap; tap < taps + patch.end_tap; tap++) {
        terms[count] = (Term){tap->down * PITCH + tap->right, load_weight(HOOKED, 0, tap->weight)};
        count += terms[count].weight != 0;
    }
    return count;
}

/* What the patches so far come to. */
typedef struct {
    Plane sum;
    Flatness flatness;
} Partial;

/* For REPEATS vectors of pixels. The first patch reads no partials, and the last writes `made`. */
INLINE void add_terms(Partial *partials, bool is_first, bool is_last, const float *staged,
                      const Term *terms, int count, float total, Plane *made)
{
    Partial own[REPEATS * CHANNELS];
    UNROLLED (i, REPEATS * CHANNELS)
        own[i] = is_first ? (Partial){(Plane)0.0f, NOTHING_SEEN} : partials[i];
#pragma unroll 1
    for (const Term *term = terms; term < terms + count; term++) {
        UNROLLED (i, REPEATS * CHANNELS) {
            const Plane values = read_plane(staged + term->place + i % CHANNELS * STAGED_WIDTH +
                                            i / CHANNELS * WIDTH);
            own[i].sum += term->weight * values;
            see(&own[i].flatness, values);
        }
    }
    UNROLLED (i, REPEATS * CHANNELS) {
        if (is_last)
            made[i] = finish_sum(own[i].sum, own[i].flatness, total);
        else
            partials[i] = own[i];
    }
}

KERNEL(GROUP)
void sum_neighbours(HOOKS, Index height, Index width, global const Patch *patches,
                    Index patch_count, global const Tap *taps)
{
    float staged[STAGED_HEIGHT * PITCH] __attribute__((aligned(sizeof(Plane))));
    Partial partials[TILE_HEIGHT][TILE_WIDTH / WIDTH * CHANNELS];
    Plane made[TILE_WIDTH / WIDTH * CHANNELS];
    const float total = load_total(HOOKED, 0, 0);
    Term terms[PATCH * PATCH];
    const Index across = (width - 1) / TILE_WIDTH + 1;
    EACH_TASK (task, across * ((height - 1) / TILE_HEIGHT + 1)) {
        const int top = task / across * TILE_HEIGHT, left = task % across * TILE_WIDTH;
        const int tall = LESSER(height - top, TILE_HEIGHT), wide = LESSER(width - left, TILE_WIDTH);
        for (int p = 0; p < patch_count; p++) {
            const Patch patch = patches[p];
            const int count = list_terms(HOOKED, patch, taps, terms);
            const bool is_last = p == patch_count - 1;
            /* Each row is staged just before its first use, so memory works while arithmetic does.
             */
            for (int y = 1 - patch.height; y < tall; y++) {
                const int newest = y + patch.height - 1;
#pragma unroll 1
                for (int x = 0; x < wide + patch.width - 1; x += WIDTH)
                    stage_planes(HOOKED, clamp(top + patch.top + newest, 0, (int)height - 1),
                                 left + patch.left + x, width, staged + newest * PITCH + x);
#pragma unroll 1
                for (int x = 0; y >= 0 && x < wide; x += REPEATS * WIDTH)
                    add_terms(partials[y] + x / WIDTH * CHANNELS, p == 0, is_last,
                              staged + y * PITCH + x, terms, count, total,
                              made + x / WIDTH * CHANNELS);
#pragma unroll 1
                for (int x = 0; y >= 0 && is_last && x < wide; x += WIDTH)
                    store(HOOKED, top + y, left + x, LESSER(wide - x, WIDTH),
                          made + x / WIDTH * CHANNELS);
            }
        }
    }
}
#else
#define PITCH (TILE_WIDTH + PATCH - 1)
#define ROWS_APART (GROUP / TILE_WIDTH)
#define ROWS_EACH (TILE_HEIGHT / ROWS_APART)

KERNEL(GROUP)
void sum_neighbours(HOOKS, Index height, Index width, global const Patch *patches,
                    Index patch_count, global const Tap *taps)
{
    local Pixel staged[STAGED_HEIGHT * PITCH];
    local Term terms[PATCH * PATCH] __attribute__((aligned(sizeof(Term))));
    const Index across = (width - 1) / TILE_WIDTH + 1, tile_row = (Index)get_group_id(0) / across;
    const int top = tile_row * TILE_HEIGHT,
              left = ((Index)get_group_id(0) - tile_row * across) * TILE_WIDTH;
    const int own = get_local_id(0), own_y = own / TILE_WIDTH, own_x = own % TILE_WIDTH;
    Pixel sums[ROWS_EACH] = {0};
    Flatness flatness[ROWS_EACH];
    UNROLLED (k, ROWS_EACH)
        flatness[k] = NOTHING_SEEN;
#pragma unroll 1
    for (int p = 0; p < patch_count; p++) {
        const Patch patch = patches[p];
        const int count = patch.end_tap - patch.first_tap, wide = TILE_WIDTH + patch.width - 1;
        const uint reciprocal = (1 << 20) / wide + 1;
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 4
        for (int i = own; i < wide * (TILE_HEIGHT + patch.height - 1); i += GROUP) {
            const int y = i * reciprocal >> 20, x = i - y * wide;
            staged[y * PITCH + x] =
                narrow(premultiply(load(HOOKED, clamp(top + patch.top + y, 0, (int)height - 1),
                                        clamp(left + patch.left + x, 0, (int)width - 1))));
        }
#pragma unroll 1
        for (int i = own; i < count; i += GROUP) {
            const Tap tap = taps[patch.first_tap + i];
            terms[i] = (Term){tap.down * PITCH + tap.right, load_weight(HOOKED, 0, tap.weight)};
        }
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 2
        for (int i = 0; i < count; i++) {
            const Term term = terms[i];
            if (term.weight == 0)
                continue;
            UNROLLED (k, ROWS_EACH) {
                const Pixel pixel = staged[(own_y + k * ROWS_APART) * PITCH + own_x + term.place];
                sums[k] += term.weight * pixel;
                see(&flatness[k], widen(pixel));
            }
        }
    }
    UNROLLED (k, ROWS_EACH) {
        const int y = top + own_y + k * ROWS_APART;
        if (y < height && left + own_x < width)
            store(HOOKED, y, left + own_x,
                  finish_sum(widen(sums[k]), flatness[k], load_total(HOOKED, 0, 0)));
    }
}
#endif
