/* Windows on a CPU. A tile's rows are staged as planes, each just before its first use. */

/* Any lanes that lie outside the row repeat its ends. */
INLINE void stage_planes(HOOKS, int y, int x, int width, KEY *to)
{
    const int lanes = MIN(width, WIDTH), inside = clamp(x, 0, width - lanes);
    WIDE(VALUE) planes[CHANNELS];
    load(HOOKED, y, inside, lanes, planes);
    UNROLLED (c, CHANNELS)
        *(Lanes *)(to + c * STAGED_WIDTH) = TO_KEYS(planes[c], WIDE(KEY));
    if (LIKELY(inside == x && lanes == WIDTH))
        return;
#pragma unroll 1
    for (int c = 0; c < CHANNELS; c++, to += STAGED_WIDTH) {
        const Lanes loaded = *(Lanes *)to;
#pragma unroll 1
        for (int lane = 0; lane < WIDTH; lane++)
            to[lane] = ((const KEY *)&loaded)[clamp(x + lane, 0, width - 1) - inside];
    }
}

INLINE void filter_and_store(HOOKS, const Taps *taps)
{
    Lanes made[ROWS][MADE_PLANES];
    filter(HOOKED, taps, made);
#pragma unroll 1
    for (int row = 0; row < MIN(ROWS, taps->height - taps->y); row++) {
        WIDE(VALUE) planes[MADE_PLANES];
        UNROLLED (c, MADE_PLANES)
            planes[c] = FROM_KEYS(made[row][c], WIDE(VALUE));
        store(HOOKED, taps->y + row, taps->x, MIN(taps->width - taps->x, WIDTH), planes);
    }
}

KERNEL(GROUP) void filter_windows(HOOKS, Index height, Index width)
{
    KEY staged[STAGED_HEIGHT * PITCH] __attribute__((aligned(sizeof(Lanes))));
    const float2 parameters = parameters_of(HOOKED);
    const Index across = (width - 1) / TILE_WIDTH + 1;
    EACH_TASK (task, across * ((height - 1) / TILE_HEIGHT + 1)) {
        const int top = task / across * TILE_HEIGHT, left = task % across * TILE_WIDTH;
        const int tall = MIN(height - top, TILE_HEIGHT), wide = MIN(width - left, TILE_WIDTH);
        const int staged_wide = (wide + WIDTH - 1) / WIDTH * WIDTH + WINDOW_WIDTH - 1;
        for (int y = 0, ready = 0; y < tall; y += ROWS) {
            for (; ready < y + TAP_ROWS; ready++) {
#pragma unroll 1
                for (int x = 0; x < staged_wide; x += WIDTH)
                    stage_planes(HOOKED, clamp(top + ready - REACH_UP, 0, (int)height - 1),
                                 left + x - REACH_LEFT, width, staged + ready * PITCH + x);
            }
#pragma unroll 1
            for (int x = 0; x < wide; x += WIDTH) {
                const Taps taps = {
                    staged + y * PITCH + x, top + y, left + x, height, width, parameters};
                filter_and_store(HOOKED, &taps);
            }
        }
    }
}
