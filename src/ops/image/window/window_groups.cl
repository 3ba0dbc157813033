/* Windows on a GPU. A group stages its tile if that fits, and each work-item makes a column. */
KERNEL(GROUP) void filter_windows(HOOKS, Index height, Index width)
{
    const Index across = (width - 1) / TILE_WIDTH + 1, tile_row = (Index)get_group_id(0) / across;
    const int top = tile_row * TILE_HEIGHT,
              left = ((Index)get_group_id(0) - tile_row * across) * TILE_WIDTH;
    const int own = get_local_id(0), own_y = own / TILE_WIDTH * ROWS, own_x = own % TILE_WIDTH;
#if IS_STAGED
    local KEY staged[STAGED_HEIGHT * PITCH];
#pragma unroll 5
    for (int first = 0; first < STAGED_HEIGHT * STAGED_WIDTH; first += GROUP) {
        /* Spare work-items load too, so that no branch keeps the loads from overlapping. */
        const uint i = first + own, y = i / STAGED_WIDTH, x = i % STAGED_WIDTH;
        const WIDE(VALUE) pixel = load(HOOKED, clamp(top + (int)y - REACH_UP, 0, (int)height - 1),
                                       clamp(left + (int)x - REACH_LEFT, 0, (int)width - 1));
        const VALUE values[] = {COMPONENTS(pixel)};
        UNROLLED (c, CHANNELS) {
            if (y < STAGED_HEIGHT)
                staged[y * PITCH + c * STAGED_WIDTH + x] = TO_KEYS(values[c], KEY);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    const Taps taps = {
#if IS_STAGED
        staged + own_y * PITCH + own_x,
#endif
        top + own_y,
        left + own_x,
        height,
        width,
        parameters_of(HOOKED)
    };
    if (taps.y >= height || taps.x >= width)
        return;
    Lanes made[ROWS][MADE_PLANES];
    filter(HOOKED, &taps, made);
    UNROLLED (row, ROWS) {
        VALUE values[4] = {0};
        UNROLLED (c, MADE_PLANES)
            values[c] = FROM_KEYS(made[row][c], VALUE);
        if (taps.y + row < height)
            store(HOOKED, taps.y + row, taps.x,
                  (WIDE(VALUE))(values[0], values[1], values[2], values[3]));
    }
}
