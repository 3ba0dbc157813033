/* A separable filter on a CPU. A task walks down a strip of the image, SIDE rows at a time.
 *
 * A line is SIDE pixels, channel after channel, and either direction is a weighted sum of lines.
 * For the pass along the rows the pixels are transposed, so that a line is part of a column, and
 * its results are transposed back. Lines wait in rings, which stay in the cache. */
#include "ops/image/span.cl"

#define PLANES (SIDE / WIDTH)

typedef union {
    Plane planes[CHANNELS][PLANES];
    float16 wide[CHANNELS * SIDE / 16];
} Line;

INLINE Line weighted_sum(global const Line *ring, int mask, Span span, global const float *weights)
{
    Line sum;
    weights += span.offset;
    UNROLLED (i, CHANNELS * SIDE / 16)
        sum.wide[i] = weights[0] * ring[span.first & mask].wide[i];
#pragma unroll 1
    for (int tap = 1; tap < span.count; tap++) {
        global const Line *line = &ring[(span.first + tap) & mask];
        UNROLLED (i, CHANNELS * SIDE / 16)
            sum.wide[i] += weights[tap] * line->wide[i];
    }
    return sum;
}

/* Each step is one instruction of AVX. */
INLINE void transpose(float8 *square)
{
    float8 pairs[8], fours[8];
    UNROLLED (i, 4) {
        const float8 a = square[2 * i], b = square[2 * i + 1];
        pairs[2 * i] = (float8)(a.s0, b.s0, a.s1, b.s1, a.s4, b.s4, a.s5, b.s5);
        pairs[2 * i + 1] = (float8)(a.s2, b.s2, a.s3, b.s3, a.s6, b.s6, a.s7, b.s7);
    }
    UNROLLED (i, 4) {
        const float8 a = pairs[i + (i & 2)], b = pairs[i + (i & 2) + 2];
        fours[2 * i] = (float8)(a.s01, b.s01, a.s45, b.s45);
        fours[2 * i + 1] = (float8)(a.s23, b.s23, a.s67, b.s67);
    }
    UNROLLED (i, 4) {
        square[i] = (float8)(fours[i].lo, fours[i + 4].lo);
        square[i + 4] = (float8)(fours[i].hi, fours[i + 4].hi);
    }
}

/* Between WIDTH lines at one of their planes, and WIDTH others at one of theirs. */
INLINE void transpose_lines(const Line *from, int from_plane, global Line *to, int to_plane)
{
#pragma unroll 1
    for (int c = 0; c < CHANNELS; c++) {
        Plane square[WIDTH];
        UNROLLED (i, WIDTH)
            square[i] = from[i].planes[c][from_plane];
        transpose(square);
        UNROLLED (i, WIDTH)
            to[i].planes[c][to_plane] = square[i];
    }
}

/* WIDTH columns, from the SIDE rows that start at `top`. */
INLINE void load_columns(HOOKS, int top, int x, int source_height, int source_width,
                         global Line *columns)
{
    Line loaded[WIDTH];
#pragma unroll 1
    for (int plane = 0; plane < PLANES; plane++) {
#pragma unroll 1
        for (int i = 0; i < WIDTH; i++) {
            const int y = top + plane * WIDTH + i;
            Plane planes[CHANNELS];
            prefetch(HOOKED, LESSER(y + SIDE, source_height - 1), x);
            load(HOOKED, LESSER(y, source_height - 1), x, LESSER(source_width - x, WIDTH), planes);
            if (PREMULTIPLIES)
                premultiply_planes(planes);
            EACH_CHANNEL (c)
                loaded[i].planes[c][0] = planes[c];
        }
        transpose_lines(loaded, 0, columns, plane);
    }
}

/* Makes WIDTH columns of the result from x on, and adds them to SIDE lines of `rows`. */
INLINE void filter_across(global const Line *columns, int mask, global const Span *spans,
                          global const float *weights, int x, int width, global Line *rows)
{
    Line made[WIDTH];
#pragma unroll 1
    for (int i = 0; i < WIDTH; i++)
        made[i] = weighted_sum(columns, mask, spans[LESSER(x + i, width - 1)], weights);
#pragma unroll 1
    for (int plane = 0; plane < PLANES; plane++)
        transpose_lines(made, plane, rows + plane * WIDTH, x % SIDE / WIDTH);
}

INLINE void store_line(HOOKS, int y, int x, int width, const Line *line)
{
#pragma unroll 1
    for (int plane = 0; plane < PLANES && x < width; plane++, x += WIDTH) {
        Plane planes[CHANNELS];
        EACH_CHANNEL (c)
            planes[c] = line->planes[c][plane];
        if (UNPREMULTIPLIES)
            unpremultiply_planes(planes);
        store(HOOKED, y, x, LESSER(width - x, WIDTH), planes);
    }
}

KERNEL(1)
void filter_both_ways(HOOKS, TABLES, Index height, Index width, Index source_height,
                      Index source_width, Index strip, Index band, Index ring_columns,
                      Index ring_rows, global Line *rings)
{
    global Line *columns = rings + get_group_id(0) * (ring_columns + strip / SIDE * ring_rows);
    global Line *held = columns + ring_columns; /* a ring of rows for each SIDE of the strip */
    const int strips = (width - 1) / strip + 1;
    EACH_TASK (task, strips * ((height - 1) / band + 1)) {
        const int left = task % strips * strip, right = LESSER(left + strip, width);
        const int top = task / strips * band, bottom = LESSER(top + band, height);
        int next_row = 0;
        for (int y = top; y < bottom; y += SIDE) {
            const int stop = LESSER(y + SIDE, bottom);
            next_row = max(next_row, down_spans[y].first & -SIDE);
            for (; next_row < end_of(down_spans[stop - 1]); next_row += SIDE) {
                int next_column = 0;
                for (int x = left; x < right; x += WIDTH) {
                    const int needed = end_of(across_spans[LESSER(x + WIDTH, right) - 1]);
                    next_column = max(next_column, across_spans[x].first & -WIDTH);
                    for (; next_column < needed; next_column += WIDTH)
                        load_columns(HOOKED, next_row, next_column, source_height, source_width,
                                     columns + (next_column & (ring_columns - 1)));
                    filter_across(columns, ring_columns - 1, across_spans, across_weights, x, width,
                                  held + (x - left) / SIDE * ring_rows +
                                      (next_row & (ring_rows - 1)));
                }
            }
            for (int x = left; x < right; x += SIDE) {
                for (int row = y; row < stop; row++) {
                    const Line line = weighted_sum(held + (x - left) / SIDE * ring_rows,
                                                   ring_rows - 1, down_spans[row], down_weights);
                    store_line(HOOKED, row, x, width, &line);
                }
            }
        }
    }
}
