/* Each sample is a weighted sum of TAPS x TAPS pixels. A CPU finds the places and weights of WIDTH
 * samples at once, and then sums each with its channels in the lanes. */
#include "ops/image/curves.cl"
#include "ops/image/pixel.cl"

#pragma OPENCL FP_CONTRACT ON

#if LONG_RUNS
#define LANE_COUNT WIDTH
typedef Plane Lanes;
typedef WIDE(int) Places;
#define to_places(lanes) CONVERT(WIDE(int), lanes)
#else
#define LANE_COUNT 1
typedef float Lanes;
typedef int Places;
#define to_places(lanes) ((int)(lanes))
#endif

typedef union {
    struct {
        Places places[TAPS];
        Lanes weights[TAPS];
    };
    struct {
        int place[TAPS][LANE_COUNT];
        float weight[TAPS][LANE_COUNT];
    };
} Taps;

/* NaN comes out as `least`. */
INLINE Lanes held_within(Lanes value, float least, float greatest)
{
    const Lanes raised = value > least ? value : (Lanes)least;
    return raised < greatest ? raised : (Lanes)greatest;
}

/* For a place that lies `past` the tap before the middle. */
INLINE void find_weights(Lanes past, Lanes *weights)
{
    Lanes total = 0.0f;
    UNROLLED (i, TAPS) {
        const Lanes distance =
            i < TAPS / 2 ? past + (float)(TAPS / 2 - 1 - i) : (float)(i + 1 - TAPS / 2) - past;
        const Lanes square = distance * distance;
        weights[i] = TAPS == 1   ? (Lanes)1.0f
                     : TAPS == 2 ? 1.0f - distance
                     : TAPS == 4 ? CUBIC(distance)
                                 : LANCZOS(square);
        total += weights[i];
    }
    UNROLLED (i, TAPS > 4 ? TAPS : 0)
        weights[i] /= total;
}

INLINE void find_taps(Lanes at, int length, Taps *taps)
{
    const float period = length;
    const Lanes near =
        WRAPS ? held_within(at, -0x1p30f, 0x1p30f) : held_within(at, -TAPS, period + TAPS);
    const Lanes before = floor(TAPS == 1 ? near + 0.5f : near);
    find_weights(near - before, taps->weights);
    Lanes first = before - (float)((TAPS - 1) / 2);
    if (WRAPS)
        first = held_within(first - period * floor((first + 0.5f) / period), 0.0f, period - 1.0f);
    Places place = to_places(first);
    UNROLLED (i, TAPS) {
        const Places raised = place > 0 ? place : (Places)0;
        taps->places[i] = WRAPS ? place : raised < length ? raised : (Places)(length - 1);
        if (ENDS_IN_ZEROS)
            taps->weights[i] = taps->places[i] == place ? taps->weights[i] : (Lanes)0.0f;
        else
            taps->weights[i] = at == at ? taps->weights[i] : (Lanes)0.0f;
        place = WRAPS && i + 1 < TAPS ? (place + 1 < length ? place + 1 : (Places)0) : place + 1;
    }
}

/* One tap mixes nothing, and so keeps the colour of what cannot be seen. */
INLINE float4 sum_taps(HOOKS, const Taps *down, const Taps *across, int lane)
{
    Pixel sum = 0.0f;
    UNROLLED (row, TAPS) {
        Pixel part = 0.0f;
        UNROLLED (i, TAPS) {
            const float4 pixel = load(HOOKED, down->place[row][lane], across->place[i][lane]);
            part += across->weight[i][lane] * narrow(TAPS > 1 ? premultiply(pixel) : pixel);
        }
        sum += down->weight[row][lane] * part;
    }
    return widen(sum);
}

#if LONG_RUNS
KERNEL(GROUP)
void sample_pixels(HOOKS, Index height, Index width, Index source_height, Index source_width)
{
    const Index tiles_across = (width - 1) / TILE_WIDTH + 1;
    EACH_TASK (task, tiles_across * ((height - 1) / TILE_HEIGHT + 1)) {
        const Index top = task / tiles_across * TILE_HEIGHT,
                    left = task % tiles_across * TILE_WIDTH;
        for (Index y = top; y < LESSER(top + TILE_HEIGHT, height); y++) {
#pragma unroll 1
            for (Index x = left; x < LESSER(left + TILE_WIDTH, width); x += WIDTH) {
                const int lanes = LESSER(width - x, WIDTH);
                Plane at_x, at_y, planes[4];
                load_x(HOOKED, y, x, lanes, &at_x);
                load_y(HOOKED, y, x, lanes, &at_y);
                Taps down, across;
                find_taps(at_y, source_height, &down);
                find_taps(at_x, source_width, &across);
                PixelRun run;
#pragma unroll 1
                for (int lane = 0; lane < WIDTH; lane++)
                    run.each[lane] = sum_taps(HOOKED, &down, &across, lane);
                planes_of(&run, planes);
                if (TAPS > 1)
                    unpremultiply_planes(planes);
                store(HOOKED, y, x, lanes, planes);
            }
        }
    }
}
#else
KERNEL(GROUP)
void sample_pixels(HOOKS, Index height, Index width, Index source_height, Index source_width)
{
    const Index tiles_across = (width - 1) / TILE_WIDTH + 1;
    const Index tile_row = (Index)get_group_id(0) / tiles_across;
    const Index y = tile_row * TILE_HEIGHT + (int)get_local_id(0) / TILE_WIDTH;
    const Index x = ((Index)get_group_id(0) - tile_row * tiles_across) * TILE_WIDTH +
                    (int)get_local_id(0) % TILE_WIDTH;
    if (y >= height || x >= width)
        return;
    Taps down, across;
    find_taps(load_y(HOOKED, y, x).x, source_height, &down);
    find_taps(load_x(HOOKED, y, x).x, source_width, &across);
    const float4 sum = sum_taps(HOOKED, &down, &across, 0);
    store(HOOKED, y, x, TAPS > 1 ? unpremultiply(sum) : sum);
}
#endif
