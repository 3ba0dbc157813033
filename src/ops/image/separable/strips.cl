/* A separable filter on a CPU. A task walks down a strip of the image, SIDE rows at a time.
 *
 * A line is SIDE pixels, channel after channel, and either direction is a weighted sum of lines.
 * For the pass along the rows the pixels are transposed, so that a line is part of a column, and
 * its results are transposed back. Lines wait in rings, which stay in the cache. */
#include "ops/image/separable/strips_boxes.cl"
#include "ops/image/separable/strips_levels.cl"

INLINE Line weighted_sum(Ring ring, Support support, global const float *weights)
{
    if (support.only >= 0)
        return *line_at(ring, support.only);
    weights += support.offset;
    Line sum;
    UNROLLED (i, CHANNELS * SIDE / 16)
        sum.wide[i] = *weights * line_at(ring, support.first)->wide[i];
#pragma unroll 1
    for (int place = support.first + 1; place < end_of(support); place++)
        add_line(&sum, line_at(ring, place), *++weights);
    return sum;
}

INLINE void sum_lines(Ring ring, global const Support *supports, int count,
                      global const float *weights, Line *made)
{
#if IS_BOX
    sum_boxes(ring, supports, count, weights, made);
#else
#pragma unroll 1
    for (int i = 0; i < count; i++)
        made[i] = weighted_sum(ring, supports[i], weights);
#endif
}

/* Transposes the two squares that lie side by side. Each step is one instruction of AVX. */
INLINE void transpose_halves(float8 *rows)
{
    float8 pairs[4];
    UNROLLED (i, 2) {
        const float8 a = rows[2 * i], b = rows[2 * i + 1];
        pairs[2 * i] = (float8)(a.s0, b.s0, a.s1, b.s1, a.s4, b.s4, a.s5, b.s5);
        pairs[2 * i + 1] = (float8)(a.s2, b.s2, a.s3, b.s3, a.s6, b.s6, a.s7, b.s7);
    }
    UNROLLED (i, 2) {
        const float8 a = pairs[i], b = pairs[i + 2];
        rows[2 * i] = (float8)(a.s01, b.s01, a.s45, b.s45);
        rows[2 * i + 1] = (float8)(a.s23, b.s23, a.s67, b.s67);
    }
}

/* Between WIDTH lines at one of their planes, and WIDTH others at one of theirs. Loading halves
 * costs less than swapping them in registers. */
INLINE void transpose_lines(const Line *from, int from_plane, global Line *to, int to_plane)
{
#pragma unroll 1
    for (int c = 0; c < CHANNELS; c++) {
        UNROLLED (side, 2) {
            const int quad = 2 * from_plane + side;
            float8 rows[4];
            UNROLLED (i, 4)
                rows[i] = (float8)(from[i].quads[c][quad], from[i + 4].quads[c][quad]);
            transpose_halves(rows);
            UNROLLED (i, 4)
                to[4 * side + i].planes[c][to_plane] = rows[i];
        }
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
            fetch_ahead(HOOKED, MIN(y + SIDE, source_height - 1), x);
            load(HOOKED, MIN(y, source_height - 1), x, MIN(source_width - x, WIDTH), planes);
            if (MIXES)
                premultiply_planes(planes);
            EACH_CHANNEL (c)
                loaded[i].planes[c][0] = planes[c];
        }
        transpose_lines(loaded, 0, columns, plane);
    }
}

/* Makes WIDTH columns of the result from x on, and adds them to SIDE lines of `rows`. */
INLINE void filter_across(Ring columns, global const Support *supports, global const float *weights,
                          int x, int width, global Line *rows)
{
    const int count = MIN(width - x, WIDTH);
    Line made[WIDTH];
    sum_lines(columns, supports + x, count, weights, made);
#pragma unroll 1
    for (int i = count; i < WIDTH; i++)
        made[i] = made[0];
    if (MIXES)
        keep_levels_across(columns, supports[x], supports[x + count - 1], made);
#pragma unroll 1
    for (int plane = 0; plane < PLANES; plane++)
        transpose_lines(made, plane, rows + plane * WIDTH, x % SIDE / WIDTH);
}

/* Each step is a loop of its own, so that none waits for a line's sums or divisions. */
INLINE void filter_down(HOOKS, Ring ring, global const Support *supports,
                        global const float *weights, int top, int count, int x, Columns columns)
{
    Line made[SIDE];
    sum_lines(ring, supports + top, count, weights, made);
#pragma unroll 1
    for (int i = 0; MIXES && HAS_ALPHA && i < count; i++) {
        UNROLLED (plane, PLANES) {
            const Plane inverse = inverse_of_alphas(made[i].planes[CHANNELS - 1][plane]);
            UNROLLED (c, COLORS)
                made[i].planes[c][plane] *= inverse;
        }
    }
#pragma unroll 1
    for (int i = 0; MIXES && i < count; i += WIDTH)
        keep_levels_down(HOOKED, ring, supports + top + i, MIN(count - i, WIDTH), columns,
                         made + i);
#pragma unroll 1
    for (int i = 0; i < count; i++) {
#pragma unroll 2
        for (int plane = 0; plane < PLANES; plane++) {
            const int lanes = MIN(columns.count - plane * WIDTH, WIDTH);
            Plane planes[CHANNELS];
            EACH_CHANNEL (c)
                planes[c] = made[i].planes[c][plane];
            if (lanes > 0)
                store(HOOKED, top + i, x + plane * WIDTH, lanes, planes);
        }
    }
}

/* Each SIDE of a strip has a ring of rows. */
#define ROWS_AT(x) ((Ring){held + ((x)-left) / SIDE * RING_SIZE(ring_rows), ring_rows - 1})

KERNEL(1)
void filter_both_ways(HOOKS, Index height, Index width, Index source_height, Index source_width,
                      TABLES, Index strip, Index band, Index ring_columns, Index ring_rows,
                      global Line *rings)
{
    rings += get_group_id(0) * RING_SIZE(ring_columns + strip / SIDE * ring_rows);
    const Ring columns = {rings, ring_columns - 1};
    global Line *held = rings + RING_SIZE(ring_columns);
    const int strips = (width - 1) / strip + 1;
    EACH_TASK (task, strips * ((height - 1) / band + 1)) {
        const int left = task % strips * strip, right = MIN(left + strip, width);
        const int top = task / strips * band, bottom = MIN(top + band, height);
        int next_row = 0;
        for (int y = top; y < bottom; y += SIDE) {
            const int stop = MIN(y + SIDE, bottom);
            next_row = max(next_row, down_supports[y].first & -SIDE);
            for (; next_row < end_of(down_supports[stop - 1]); next_row += SIDE) {
                int next_column = 0;
                for (int x = left; x < right; x += WIDTH) {
                    const int needed = end_of(across_supports[MIN(x + WIDTH, right) - 1]);
                    next_column = max(next_column, across_supports[x].first & -WIDTH);
                    for (; next_column < needed; next_column += WIDTH) {
                        load_columns(HOOKED, next_row, next_column, source_height, source_width,
                                     line_at(columns, next_column));
                        note_block(columns, next_column);
                    }
                    filter_across(columns, across_supports, across_weights, x, width,
                                  line_at(ROWS_AT(x), next_row));
                    const bool ends_lines = (x + WIDTH) % SIDE == 0 || x + WIDTH >= right;
                    for (int row = 0; ends_lines && row < SIDE; row += WIDTH)
                        note_block(ROWS_AT(x), next_row + row);
                }
            }
            for (int x = left; x < right; x += SIDE)
                filter_down(HOOKED, ROWS_AT(x), down_supports, down_weights, y, stop - y, x,
                            (Columns){across_supports + x, width - x, source_width});
        }
    }
}
