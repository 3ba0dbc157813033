/* Ranks of bytes on a CPU, straight from row to row. Only a vector near a row's end reads a copy,
 * in which the edge repeats. A row has at least a vector of bytes. */
#define STEP ((int)sizeof(Lanes))
#define BEFORE (REACH_LEFT * CHANNELS)
#define SPAN (STEP + (WINDOW_WIDTH - 1) * CHANNELS)

/* `first` may lie before the line, and its span end after it. */
NOT_INLINE void copy_edge(global const uchar *line, int bytes, int first, global uchar *to)
{
    const int start = clamp(-first, 0, SPAN), end = MIN(bytes - first, SPAN);
    for (int i = 0; i < start; i++)
        to[i] = line[(uint)(first + i + BEFORE) % CHANNELS];
    int i = start;
    for (; i + 16 <= end; i += 16)
        WIDE(vstore)(WIDE(vload)(0, line + first + i), 0, to + i);
    for (; i < end; i++)
        to[i] = line[first + i];
    for (; i < SPAN; i++)
        to[i] = to[i - CHANNELS];
}

/* Makes so many vectors of each of the rows. */
NOT_INLINE void filter_stretch(HOOKS, const Taps *given, int count, global uchar *const *to)
{
    Taps taps = *given;
#pragma unroll 1
    for (taps.x = 0; taps.x < count * STEP; taps.x += STEP) {
        Lanes made[ROWS][1];
        filter(HOOKED, &taps, made);
        UNROLLED (row, ROWS)
            WRITE_LANES(global, to[ROWS - 1 - row] + taps.x, made[ROWS - 1 - row][0]);
    }
}

KERNEL(1)
void filter_windows(HOOKS, Index height, Index width, global const uchar *source,
                    long source_offset, long source_pitch, global uchar *result, long result_offset,
                    long result_pitch, global uchar *edges)
{
    global uchar *edge = edges + get_group_id(0) * TAP_ROWS * EDGE_PITCH;
    const int bytes = width * CHANNELS;
    EACH_TASK (band, (height - 1) / ROWS + 1) {
        const int top = band * ROWS, last = height - 1;
        for (int x = 0, count; x < bytes; x += count * STEP) {
            /* A last vector overlaps the one before. */
            x = MIN(x, bytes - STEP);
            const int room = bytes - (x - BEFORE) - SPAN;
            const bool is_inside = x >= BEFORE && room >= 0;
            count = is_inside ? room / STEP + 1 : 1;
            Taps taps;
#pragma unroll 1
            for (int y = 0; y < TAP_ROWS; y++) {
                global const uchar *line =
                    source + source_offset + clamp(top + y - REACH_UP, 0, last) * source_pitch;
                taps.lines[y] = is_inside ? line + x - BEFORE : edge + y * EDGE_PITCH;
                if (!is_inside)
                    copy_edge(line, bytes, x - BEFORE, edge + y * EDGE_PITCH);
            }
            /* Rows past the last lie on it, and are written before it. */
            global uchar *to[ROWS];
            for (int row = 0; row < ROWS; row++)
                to[row] = result + result_offset + MIN(top + row, last) * result_pitch + x;
            filter_stretch(HOOKED, &taps, count, to);
        }
    }
}
