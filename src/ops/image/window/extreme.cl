/* The least value in each window, or with a VARIANT the greatest. */
#include "ops/image/window/window.cl"

INLINE Lanes extreme(Lanes a, Lanes b)
{
    return VARIANT ? GREATER(a, b) : LESSER(a, b);
}

INLINE Lanes extreme_of_row(HOOKS, const Taps *taps, int plane, int y)
{
    Lanes found = TAP(plane, y, 0);
    UNROLLED (x, WINDOW_WIDTH - 1)
        found = extreme(found, TAP(plane, y, x + 1));
    return found;
}

INLINE void filter(HOOKS, const Taps *taps, Lanes made[ROWS][MADE_PLANES])
{
    UNROLLED (plane, PLANES) {
        Lanes lines[TAP_ROWS];
        UNROLLED (y, TAP_ROWS)
            lines[y] = extreme_of_row(HOOKED, taps, plane, y);
        /* Every window has the rows from this one to the first window's last. */
        const int shared = MIN(ROWS, WINDOW_HEIGHT) - 1;
        Lanes common = lines[shared];
        UNROLLED (y, WINDOW_HEIGHT - 1 - shared)
            common = extreme(common, lines[shared + 1 + y]);
        UNROLLED (row, ROWS) {
            Lanes found = WINDOW_HEIGHT >= ROWS ? common : lines[row];
            UNROLLED (y, WINDOW_HEIGHT) {
                if (WINDOW_HEIGHT < ROWS || row + y < shared || row + y >= WINDOW_HEIGHT)
                    found = extreme(found, lines[row + y]);
            }
            made[row][plane] = found;
        }
    }
}
