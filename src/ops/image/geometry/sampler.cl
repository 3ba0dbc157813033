/* Each sample is a weighted sum of TAPS x TAPS pixels. A CPU finds the places and weights of WIDTH
 * samples at once, and sums a plane of them for each channel. A GPU's vector is one pixel. */
#include "compiler/codegen/maths/target.cl"
#include "ops/image/curves.cl"
#include "ops/image/pixel.cl"

#pragma OPENCL FP_CONTRACT ON

#if LONG_RUNS
#define LANE_COUNT WIDTH
typedef Plane Lanes;
typedef WIDE(int) Places;
#define to_places(lanes) CONVERT(WIDE(int), lanes)
#define VECTORS CHANNELS
#define EACH_ROW(row) _Pragma("unroll 2") for (int row = 0; row < TAPS; row++)
#define weigh_by_alpha premultiply_planes
#define undo_weighting unpremultiply_planes
#else
#define LANE_COUNT 1
typedef float Lanes;
typedef int Places;
#define to_places(lanes) ((int)(lanes))
#define VECTORS 1
#define EACH_ROW(row) UNROLLED (row, TAPS)
#define weigh_by_alpha(vectors) (*(vectors) = premultiply(*(vectors)))
#define undo_weighting(vectors) (*(vectors) = unpremultiply(*(vectors)))
#endif

typedef struct {
    union {
        Places places[TAPS];
        int place[TAPS][LANE_COUNT];
    };
    Places masks[TAPS]; /* no bits for a tap that reads zeros, and otherwise all */
    Lanes weights[TAPS];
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

/* At a pixel's centre all the taps read that pixel, so that no neighbour's NaN or infinity meets a
 * weight of zero. Each of these weights doubles the sum so far, which rounds nothing. */
INLINE float weight_at_centre(int tap)
{
    return 1.0f / (1 << (TAPS - (tap ? tap : 1)));
}

INLINE void find_taps(Lanes at, int length, Taps *taps)
{
    const float period = length;
    Lanes near = WRAPS ? held_within(at, -0x1p30f, 0x1p30f) : held_within(at, -TAPS, period + TAPS);
    /* What cos(pi / 2) leaves of a zero, in a matrix that turns, is lost at any other pixel. */
    near = fabs(near) < 0x1p-24f ? (Lanes)0.0f : near;
    const Lanes before = VECTOR_FLOOR(near), past = near - before;
    const Places is_centre = past == 0.0f;
    find_weights(past, taps->weights);
    Lanes first = TAPS == 1 ? (past < 0.5f ? before : before + 1.0f)
                            : (is_centre ? before : before - (float)(TAPS / 2 - 1));
    if (WRAPS)
        first = held_within(first - period * VECTOR_FLOOR((first + 0.5f) / period), 0.0f,
                            period - 1.0f);
    const Places step = to_places(VECTOR_CEIL(past));
    Places place = to_places(first);
    UNROLLED (i, TAPS) {
        const Places raised = place > 0 ? place : (Places)0;
        taps->places[i] = WRAPS ? place : raised < length ? raised : (Places)(length - 1);
        taps->masks[i] =
            (ENDS_IN_ZEROS ? taps->places[i] == place : at == at) ? (Places)(-1) : (Places)0;
        taps->weights[i] = is_centre ? (Lanes)weight_at_centre(i) : taps->weights[i];
        place += step;
        if (WRAPS)
            place = place < length ? place : (Places)0;
    }
}

#if LONG_RUNS
/* Neighbours lie in different vectors, so that no shuffle has to cross 16 bytes. */
typedef union {
    float4 each[4][WIDTH / 4];
    Plane vectors[4];
} PixelRun;

/* Within every four of the sixteen lanes, two of `a` and then two of `b`. */
#define PICK(a, b, i, j)                                                                           \
    (Plane)(a.lo.lo.i, a.lo.lo.j, b.lo.lo.i, b.lo.lo.j, a.lo.hi.i, a.lo.hi.j, b.lo.hi.i,           \
            b.lo.hi.j, a.hi.lo.i, a.hi.lo.j, b.hi.lo.i, b.hi.lo.j, a.hi.hi.i, a.hi.hi.j,           \
            b.hi.hi.i, b.hi.hi.j)

/* Gives four planes, whatever CHANNELS is. */
INLINE void planes_of(const PixelRun *run, Plane *planes)
{
    const Plane *v = run->vectors;
    UNROLLED (pair, 2) {
        const Plane first = pair ? PICK(v[0], v[1], z, w) : PICK(v[0], v[1], x, y);
        const Plane second = pair ? PICK(v[2], v[3], z, w) : PICK(v[2], v[3], x, y);
        planes[2 * pair] = PICK(first, second, x, z);
        planes[2 * pair + 1] = PICK(first, second, y, w);
    }
}

/* All are fetched before any is used, so that their waits for memory overlap. */
typedef struct {
    PixelRun runs[TAPS][TAPS];
} Window;

INLINE void fetch_window(HOOKS, const Taps *down, const Taps *across, Window *window)
{
#pragma unroll 1
    for (size_t quad = 0; quad < WIDTH / 4; quad++) {
        EACH_ROW (row) {
            UNROLLED (lane, 4) {
                UNROLLED (i, TAPS)
                    window->runs[row][i].each[lane][quad] =
                        load(HOOKED, down->place[row][4 * quad + lane],
                             across->place[i][4 * quad + lane]);
            }
        }
    }
}
#endif

INLINE void apply_masks(Plane *vectors, Places masks)
{
    UNROLLED (v, VECTORS)
        vectors[v] = WIDE(as_float)(WIDE(as_int)(vectors[v]) & masks);
}

/* Taps that are all one pixel are flat, and so keep its bits, and the colour of what cannot be
 * seen. */
INLINE void sum_taps(HOOKS, const Taps *down, const Taps *across, Plane *sums)
{
    Flatness flatness[VECTORS];
    UNROLLED (v, VECTORS) {
        sums[v] = 0.0f;
        flatness[v] = NOTHING_SEEN;
    }
#if LONG_RUNS
    Window window;
    fetch_window(HOOKED, down, across, &window);
#endif
    EACH_ROW (row) {
        Plane parts[VECTORS];
        UNROLLED (i, TAPS) {
            Plane tap[4];
#if LONG_RUNS
            planes_of(&window.runs[row][i], tap);
#else
            *tap = load(HOOKED, down->places[row], across->places[i]);
#endif
            if (ENDS_IN_ZEROS)
                apply_masks(tap, down->masks[row] & across->masks[i]);
            UNROLLED (v, VECTORS)
                see(&flatness[v], tap[v]);
            weigh_by_alpha(tap);
            UNROLLED (v, VECTORS)
                parts[v] = across->weights[i] * tap[v] + (i ? parts[v] : (Plane)0.0f);
        }
        UNROLLED (v, VECTORS)
            sums[v] += down->weights[row] * parts[v];
    }
    undo_weighting(sums);
    UNROLLED (v, VECTORS)
        sums[v] = level_or(flatness[v], sums[v]);
    if (!ENDS_IN_ZEROS)
        apply_masks(sums, down->masks[0] & across->masks[0]);
}

#if LONG_RUNS
INLINE Bits is_near(Plane at, int length)
{
    return (at > (float)-TAPS) & (at < (float)length + TAPS);
}

/* Starts to fetch for a later row, as if every fourth sample went on as it came from `trail`. */
INLINE void look_ahead(HOOKS, const Taps *down, const Taps *across, int8 lasts, int8 *trail)
{
    enum { ROWS_AHEAD = 6 };
    const int8 here = (int8)(down->places[0].s26ae, across->places[0].s26ae);
    const int8 ahead = min(max(here + ROWS_AHEAD * (here - *trail), 0), lasts);
    *trail = here;
    fetch_ahead(HOOKED, ahead.s0, ahead.s4);
    fetch_ahead(HOOKED, ahead.s1, ahead.s5);
    fetch_ahead(HOOKED, ahead.s2, ahead.s6);
    fetch_ahead(HOOKED, ahead.s3, ahead.s7);
}

KERNEL(GROUP)
void sample_pixels(HOOKS, Index height, Index width, Index source_height, Index source_width)
{
    const Index tiles_across = (width - 1) / TILE_WIDTH + 1;
    const int8 lasts = (int8)((int4)((int)source_height - 1), (int4)((int)source_width - 1));
    EACH_TASK (task, tiles_across * ((height - 1) / TILE_HEIGHT + 1)) {
        const Index top = task / tiles_across * TILE_HEIGHT,
                    left = task % tiles_across * TILE_WIDTH;
        int8 trails[TILE_WIDTH / WIDTH] = {0};
        for (Index y = top; y < MIN(top + TILE_HEIGHT, height); y++) {
#pragma unroll 1
            for (Index x = left; x < MIN(left + TILE_WIDTH, width); x += WIDTH) {
                const int lanes = MIN(width - x, WIDTH);
                Plane at_x, at_y, planes[CHANNELS] = {0.0f};
                load_x(HOOKED, y, x, lanes, &at_x);
                load_y(HOOKED, y, x, lanes, &at_y);
                if (!ENDS_IN_ZEROS ||
                    ANY(is_near(at_x, source_width) & is_near(at_y, source_height))) {
                    Taps down, across;
                    find_taps(at_y, source_height, &down);
                    find_taps(at_x, source_width, &across);
                    look_ahead(HOOKED, &down, &across, lasts, trails + (x - left) / WIDTH);
                    sum_taps(HOOKED, &down, &across, planes);
                }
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
    float4 pixel;
    sum_taps(HOOKED, &down, &across, &pixel);
    store(HOOKED, y, x, pixel);
}
#endif
