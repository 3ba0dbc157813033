/* What a rule sees of the pixels round it. It includes this, and defines
 *
 *     void filter(HOOKS, const Taps *taps, Lanes made[ROWS][MADE_PLANES])
 *
 * which makes ROWS results, one under another, from tap(HOOKED, taps, plane, y, x). Those count
 * from the top left of the first result's window. Lanes holds neighbours in a row on a CPU, and one
 * value on a GPU. A plane is a channel, except IN_BYTES, where the only one has all as they lie. */
#define COLORS (CHANNELS - (CHANNELS % 2 == 0))
#define TAP_ROWS (ROWS + WINDOW_HEIGHT - 1)
#define TAP(plane, y, x) tap(HOOKED, taps, plane, y, x)

#if LONG_RUNS
#define LANES_OF(type) WIDE(type)
#define LANES_TO(type, value) CONVERT(WIDE(type), value)
#define COLUMNS_FROM(x) ((x) + LANE_NUMBERS(int, WIDTH))
#else
#define LANES_OF(type) type
#define LANES_TO(type, value) ((type)(value))
#define COLUMNS_FROM(x) (x)
#endif

#if !IN_BYTES
#define PLANES CHANNELS
#define MADE_PLANES MADE_CHANNELS
typedef LANES_OF(KEY) Lanes;
#else
#define PLANES 1
#define MADE_PLANES 1
#if defined(__CLAVE_HOST)
typedef uchar64 Lanes;
#elif CLANG_BUILTINS
typedef uchar Lanes __attribute__((ext_vector_type(64)));
#else
typedef uchar16 Lanes;
#endif
#endif

#if CLANG_BUILTINS && !defined(__CLAVE_HOST)
#define LESSER(a, b) MIN(a, b)
#define GREATER(a, b) ((a) < (b) ? (b) : (a))
#else
#define LESSER min
#define GREATER max
#endif

/* A float's key is an integer of the same order, in which NaN comes last. */
#if HAS_SIGNS
#define FLIPPED(bits) ((bits) < 0 ? (bits) ^ (KEY)FACT(KEY, GREATEST) : (bits))
#define TO_KEYS(values, type)                                                                      \
    ((values) == (values) ? FLIPPED(AS(type, values)) : (type)FACT(KEY, GREATEST))
#else
#define FLIPPED(bits) (bits)
#define TO_KEYS(values, type) AS(type, values)
#endif
#define FROM_KEYS(keys, type) AS(type, FLIPPED(keys))

#if LONG_RUNS && CLANG_BUILTINS
typedef Lanes Unaligned __attribute__((aligned(sizeof(KEY))));
#define READ_LANES(space, from) ((Lanes) * (space const Unaligned *)(from))
#define WRITE_LANES(space, to, lanes) (*(space Unaligned *)(to) = (lanes))
#else
#define READ_LANES(space, from) vload16(0, from)
#define WRITE_LANES(space, to, lanes) vstore16(lanes, 0, to)
#endif

#define STAGED_WIDTH                                                                               \
    (TILE_WIDTH + (LONG_RUNS ? (WINDOW_WIDTH + WIDTH - 2) / WIDTH * WIDTH : WINDOW_WIDTH - 1))
#define STAGED_HEIGHT (TILE_HEIGHT + WINDOW_HEIGHT - 1)
#define PITCH (CHANNELS * STAGED_WIDTH)

typedef struct Taps {
#if IN_BYTES
    global const uchar *lines[TAP_ROWS];
#elif LONG_RUNS
    const KEY *staged;
#elif IS_STAGED
    local const KEY *staged;
#endif
    int y, x, height, width; /* of the first result, and of the image */
    float2 parameters;
} Taps;

INLINE Lanes tap(HOOKS, const Taps *taps, int plane, int y, int x)
{
#if IN_BYTES
    return READ_LANES(global, taps->lines[y] + taps->x + x * CHANNELS);
#elif LONG_RUNS
    return READ_LANES(, taps->staged + y * PITCH + plane * STAGED_WIDTH + x);
#elif IS_STAGED
    return taps->staged[y * PITCH + plane * STAGED_WIDTH + x];
#else
    const WIDE(VALUE) pixel = load(HOOKED, clamp(taps->y + y - REACH_UP, 0, taps->height - 1),
                                   clamp(taps->x + x - REACH_LEFT, 0, taps->width - 1));
    const VALUE value = plane == 0   ? pixel.x
                        : plane == 1 ? pixel.y
                        : plane == 2 ? pixel.z
                                     : pixel.w;
    return TO_KEYS(value, KEY);
#endif
}

INLINE float2 parameters_of(HOOKS)
{
#if HAS_PARAMETERS
    return (float2)(load_parameter(HOOKED, 0, 0), load_parameter(HOOKED, 0, 1));
#else
    return 0.0f;
#endif
}
