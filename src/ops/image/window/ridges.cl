/* Non-maximum suppression: of sobel.cl's steepest gradients, those that peak in their direction. */
#include "ops/image/window/window.cl"

typedef LANES_OF(int) Bits;

/* Sizes are compared by their bits. Beyond the image they are 0. */
INLINE Bits size_at(HOOKS, const Taps *taps, int y, int x)
{
    const Bits column = COLUMNS_FROM(taps->x + x - 1);
    const int kept = (uint)(taps->y + y - 1) < (uint)taps->height ? ~3 : 0;
    const Bits size = AS(LANES_OF(int), TAP(0, y, x)) & kept;
    return x == 0   ? (column >= 0 ? size : (Bits)0)
           : x == 2 ? (column < taps->width ? size : (Bits)0)
                    : size;
}

INLINE void filter(HOOKS, const Taps *taps, Lanes made[ROWS][MADE_PLANES])
{
    Bits sizes[TAP_ROWS][3];
    UNROLLED (y, TAP_ROWS) {
        UNROLLED (x, 3)
            sizes[y][x] = size_at(HOOKED, taps, y, x);
    }
    UNROLLED (y, ROWS) {
        const Bits direction = AS(LANES_OF(int), TAP(0, y + 1, 1)) & 3, own = sizes[y + 1][1];
        /* Of two equals along a row or a column, the first is the peak. */
        const Bits across = max(sizes[y + 1][0], sizes[y + 1][2] - 1),
                   down = max(sizes[y][1], sizes[y + 2][1] - 1),
                   falling = max(sizes[y][0], sizes[y + 2][2]),
                   rising = max(sizes[y][2], sizes[y + 2][0]);
        const Bits rival =
            direction < 2 ? (direction == 0 ? across : down) : (direction == 2 ? falling : rising);
        made[y][0] = AS(LANES_OF(float), own > rival ? own : (Bits)0);
    }
}
