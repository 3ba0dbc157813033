/* The bilateral filter. The parameters turn the squares of a distance and of a difference in colour
 * into the base 2 logarithm of a weight. */
#include "ops/image/window/window.cl"

#pragma OPENCL FP_CONTRACT ON

#define RADIUS (WINDOW_WIDTH / 2)

/* Within 4e-6 of 2^x, or else under 2^-100. A NaN gives that too. */
INLINE Lanes weight_of(Lanes x)
{
    x = AT_LEAST(x, (Lanes)-120.0f);
#if INLINE_PTX
    return native_exp2(x);
#else
    const Lanes rounded = x + 0x1.8p23f, rest = x - (rounded - 0x1.8p23f);
    const Lanes power =
        1.0f +
        rest * (0.69312420f + rest * (0.24022349f + rest * (0.05590643f + rest * 0.00967102f)));
    return AS(LANES_OF(float), AS(LANES_OF(uint), power) + (AS(LANES_OF(uint), rounded) << 23));
#endif
}

INLINE void filter(HOOKS, const Taps *taps, Lanes made[ROWS][MADE_PLANES])
{
    Lanes own[ROWS][CHANNELS], sums[ROWS][COLORS], totals[ROWS];
    UNROLLED (row, ROWS) {
        UNROLLED (c, CHANNELS)
            own[row][c] = TAP(c, row + RADIUS, RADIUS);
        UNROLLED (c, COLORS)
            sums[row][c] = 0.0f;
        totals[row] = 0.0f;
    }
#pragma unroll 1
    for (int y = -RADIUS, reach = 0; y <= RADIUS; y++) {
        while ((reach + 1) * (reach + 1) + y * y <= RADIUS * RADIUS)
            reach++;
        while (reach * reach + y * y > RADIUS * RADIUS)
            reach--;
#pragma unroll 1
        for (int x = -reach; x <= reach; x++) {
            const float spatial = taps->parameters.x * (float)(x * x + y * y);
            UNROLLED (row, ROWS) {
                Lanes steps[COLORS], apart = 0.0f;
                UNROLLED (c, COLORS) {
                    steps[c] = TAP(c, row + RADIUS + y, RADIUS + x) - own[row][c];
                    apart = c ? apart + fabs(steps[c]) : fabs(steps[c]);
                }
                Lanes weight = weight_of(apart * apart * taps->parameters.y + spatial);
                if (COLORS < CHANNELS)
                    weight *= TAP(CHANNELS - 1, row + RADIUS + y, RADIUS + x);
                UNROLLED (c, COLORS)
                    sums[row][c] += weight * steps[c];
                totals[row] += weight;
            }
        }
    }
    UNROLLED (row, ROWS) {
        const Lanes share = totals[row] > 1e-30f ? 1.0f / totals[row] : (Lanes)0.0f;
        UNROLLED (c, CHANNELS)
            made[row][c] = c < COLORS ? own[row][c] + sums[row][c % COLORS] * share : own[row][c];
    }
}
