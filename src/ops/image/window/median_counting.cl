/* Medians of large windows, by bisection: the greatest key that at most half of the values lie
 * under. */
#include "ops/image/window/window.cl"

#define ONE_IF(condition) ((condition) ? (Lanes)1 : (Lanes)0)

/* A lane may be a byte, so the count has three digits. Past half, it sets the top bit. */
#define BASE 64
#define START (BASE * BASE * BASE / 2 - (WINDOW_WIDTH * WINDOW_HEIGHT / 2 + 1))

INLINE Lanes raised_to(HOOKS, const Taps *taps, int plane, Lanes found, Lanes trial)
{
    Lanes low = (Lanes)(START % BASE), middle = (Lanes)(START / BASE % BASE),
          high = (Lanes)(START / BASE / BASE);
#pragma unroll 1
    for (int y = 0; y < WINDOW_HEIGHT; y++) {
#pragma unroll 1
        for (int first = 0; first < WINDOW_WIDTH; first += BASE) {
#pragma unroll 4
            for (int x = first; x < MIN(first + BASE, WINDOW_WIDTH); x++)
                low += ONE_IF(TAP(plane, y, x) < trial);
            middle += ONE_IF(low >= (Lanes)BASE);
            high += ONE_IF(middle >= (Lanes)BASE);
            low &= (Lanes)(BASE - 1);
            middle &= (Lanes)(BASE - 1);
        }
    }
    return high < (Lanes)(BASE / 2) ? trial : found;
}

INLINE void filter(HOOKS, const Taps *taps, Lanes made[ROWS][MADE_PLANES])
{
#pragma unroll 1
    for (int plane = 0; plane < PLANES; plane++) {
        Lanes found = (Lanes)FACT(KEY, LEAST);
#pragma unroll 1
        for (int bit = 8 * FACT(KEY, SIZE) - 1; bit >= 0; bit--)
            found = raised_to(HOOKED, taps, plane, found, found ^ (Lanes)(KEY)(1UL << bit));
        made[0][plane] = found;
    }
}
