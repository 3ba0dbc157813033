/* Sobel's gradients. VARIANT asks for their length, for one of them, or for what Canny's edges
 * take: of the steepest colour, the sum of their sizes, with the direction in its last two bits. */
#include "ops/image/window/window.cl"

enum { SOBEL_LENGTH, SOBEL_ACROSS, SOBEL_DOWN, SOBEL_STEEPEST };

typedef LANES_OF(int) Bits;

INLINE void find_gradients(HOOKS, const Taps *taps, int plane, Lanes *across, Lanes *down)
{
    Lanes steps[TAP_ROWS], sums[TAP_ROWS];
    UNROLLED (y, TAP_ROWS) {
        const Lanes left = TAP(plane, y, 0), middle = TAP(plane, y, 1), right = TAP(plane, y, 2);
        steps[y] = right - left;
        sums[y] = (left + right) + (middle + middle);
    }
    UNROLLED (row, ROWS) {
        across[row] = (steps[row] + steps[row + 2]) + (steps[row + 1] + steps[row + 1]);
        down[row] = sums[row + 2] - sums[row];
    }
}

/* 0 is along a row, 1 along a column, 2 down to the right, and 3 down to the left. The tangent of
 * 22.5 degrees has 15 bits, as in OpenCV, so that it is exact for 8-bit pixels. */
INLINE Lanes with_direction(Lanes across, Lanes down)
{
    const Lanes x = fabs(across), y = fabs(down), shallow = x * (13573.0f / 32768);
    const Bits slant =
        (AS(LANES_OF(int), across) ^ AS(LANES_OF(int), down)) < 0 ? (Bits)3 : (Bits)2;
    const Bits direction = y < shallow ? (Bits)0 : y - (x + x) > shallow ? (Bits)1 : slant;
    return AS(LANES_OF(float), (AS(LANES_OF(int), x + y) & ~3) | direction);
}

INLINE void filter(HOOKS, const Taps *taps, Lanes made[ROWS][MADE_PLANES])
{
    Lanes steepest_x[ROWS], steepest_y[ROWS];
    UNROLLED (c, COLORS) {
        Lanes across[ROWS], down[ROWS];
        find_gradients(HOOKED, taps, c, across, down);
        UNROLLED (row, ROWS) {
            const Lanes x = across[row], y = down[row];
            if (VARIANT != SOBEL_STEEPEST) {
                made[row][c % MADE_PLANES] = VARIANT == SOBEL_ACROSS ? x
                                             : VARIANT == SOBEL_DOWN ? y
                                                                     : sqrt(x * x + y * y);
            } else if (c == 0) {
                steepest_x[row] = x;
                steepest_y[row] = y;
            } else {
                const Lanes best = fabs(steepest_x[row]) + fabs(steepest_y[row]);
                steepest_x[row] = fabs(x) + fabs(y) > best ? x : steepest_x[row];
                steepest_y[row] = fabs(x) + fabs(y) > best ? y : steepest_y[row];
            }
        }
    }
    UNROLLED (row, ROWS) {
        if (VARIANT == SOBEL_STEEPEST)
            made[row][0] = with_direction(steepest_x[row], steepest_y[row]);
        else if (COLORS < CHANNELS)
            made[row][MADE_PLANES - 1] = TAP(CHANNELS - 1, row + 1, 1);
    }
}
