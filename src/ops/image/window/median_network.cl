/* Medians of small windows, by the selection network that median.c has written. */
#include "ops/image/window/window.cl"

INLINE void filter(HOOKS, const Taps *taps, Lanes made[ROWS][MADE_PLANES])
{
#if LONG_RUNS || WINDOW_WIDTH > 5
#pragma unroll 1
#else
#pragma unroll
#endif
    for (int plane = 0; plane < PLANES; plane++) {
        NETWORK
    }
}
