/* A CPU's product, by Goto's method. DEPTH terms at a time, a slab of b is packed to stay in the
 * second cache, and a strip of a in the first, while ROWS x COLUMNS sums stay in registers. */
#include "ops/product/cores.cl"

#define VECTORS (COLUMNS / WIDTH)
#define LINE (64 / FACT(ELEMENT, SIZE))
/* A packed strip keeps the order that it had: rows of A_PITCH, or columns of STRIP_HEIGHT. */
#define A_PITCH (DEPTH + LINE)
#define STRIP_HEIGHT (DIVIDE_UP(ROWS, WIDTH) * WIDTH)
#define STRIP_SIZE (STRIP_HEIGHT * A_PITCH)
/* A core fetches ahead along a row, but never the next one. */
#define ROWS_AHEAD 4
#define SUMS_PITCH (SLAB + LINE)

INLINE void pack_rows_of_a(OPERANDS, Task task, Index top, Index first, int terms,
                           global ELEMENT *strips)
{
    for (int row = 0; row < STRIPS * ROWS && top + row / ROWS * ROWS < task.bottom; row++) {
        global ELEMENT *to = strips + row / ROWS * STRIP_SIZE + row % ROWS * A_PITCH;
        for (int term = 0; term < terms; term += WIDTH) {
            prefetch_a(OPERANDS_PASSED, task.matrix, top + row + ROWS_AHEAD, first + term);
            store_vector(to + term,
                         load_a(OPERANDS_PASSED, task.matrix, MIN(top + row, task.bottom - 1),
                                first + term, MIN(terms - term, WIDTH)));
        }
    }
}

INLINE void pack_columns_of_a(OPERANDS, Index m, Task task, Index top, Index first, int terms,
                              global ELEMENT *strips)
{
    for (int term = 0; term < terms; term++) {
        for (int strip = 0; strip < STRIPS && top + strip * ROWS < task.bottom; strip++) {
            UNROLLED (vector, STRIP_HEIGHT / WIDTH) {
                const Index row = MIN(top + strip * ROWS + vector * WIDTH, m - 1);
                prefetch_a(OPERANDS_PASSED, task.matrix, row, first + term + 2 * ROWS_AHEAD);
                store_vector(
                    strips + strip * STRIP_SIZE + term * STRIP_HEIGHT + vector * WIDTH,
                    load_a(OPERANDS_PASSED, task.matrix, row, first + term, MIN(m - row, WIDTH)));
            }
        }
    }
}

/* The slab is panels of COLUMNS columns, one after another. */
INLINE global ELEMENT *place_in_slab(global ELEMENT *slab, int terms, int term, int column)
{
    return slab + (column / COLUMNS * terms + term) * COLUMNS + column % COLUMNS;
}

INLINE void pack_rows_of_b(OPERANDS, Task task, Index left, int columns, Index first, int terms,
                           global ELEMENT *slab)
{
    for (int start = 0; start < terms; start += STREAMS) {
        for (int column = 0; column < DIVIDE_UP(columns, COLUMNS) * COLUMNS; column += WIDTH) {
            const int from = column < columns ? column : 0, lanes = MIN(columns - from, WIDTH);
            for (int term = start; term < MIN(start + STREAMS, terms); term++) {
                prefetch_b(OPERANDS_PASSED, task.matrix, first + term + STREAMS, left + from);
                store_vector(
                    place_in_slab(slab, terms, term, column),
                    load_b(OPERANDS_PASSED, task.matrix, first + term, left + from, lanes));
            }
        }
    }
}

INLINE void pack_columns_of_b(OPERANDS, Task task, Index left, int columns, Index first, int terms,
                              global ELEMENT *slab)
{
    for (int column = 0; column < DIVIDE_UP(columns, COLUMNS) * COLUMNS; column += WIDTH) {
        for (int term = 0; term < terms; term += WIDTH) {
            const int lanes = MIN(terms - term, WIDTH);
            T square[WIDTH];
            for (int i = 0; i < WIDTH; i++) {
                prefetch_b(OPERANDS_PASSED, task.matrix, first + term, left + column + WIDTH + i);
                square[i] = load_b(OPERANDS_PASSED, task.matrix, first + term,
                                   left + MIN(column + i, columns - 1), lanes);
            }
            transpose(square);
            UNROLLED (i, WIDTH) {
                if (i < lanes)
                    store_vector(place_in_slab(slab, terms, term + i, column), square[i]);
            }
        }
    }
}

INLINE void multiply_panel(global const ELEMENT *strip, bool runs_down, global const ELEMENT *panel,
                           int terms, global ELEMENT *totals, bool is_first)
{
    T sums[ROWS][VECTORS];
    UNROLLED (row, ROWS) {
#if CLANG_BUILTINS
        PREFETCH(totals + row * SUMS_PITCH, 0);
#endif
        UNROLLED (vector, VECTORS)
            sums[row][vector] = 0;
    }
#pragma unroll 4
    for (long term = 0; term < terms; term++) {
        UNROLLED (row, ROWS) {
            const T a = strip[runs_down ? term * STRIP_HEIGHT + row : row * A_PITCH + term];
            UNROLLED (vector, VECTORS)
                sums[row][vector] = multiply_add(
                    a, load_vector(panel + term * COLUMNS + vector * WIDTH), sums[row][vector]);
        }
    }
    UNROLLED (row, ROWS) {
        UNROLLED (vector, VECTORS) {
            global ELEMENT *total = totals + row * SUMS_PITCH + vector * WIDTH;
            store_vector(total,
                         is_first ? sums[row][vector] : load_vector(total) + sums[row][vector]);
        }
    }
}

/* Strips are packed as the first slab meets them. They are kept only if another slab follows, and
 * their totals only if the task has several rounds of terms. */
INLINE void multiply_slab(OPERANDS, SIZES, bool a_runs_down, Task task, Index left, int columns,
                          Index first, int terms, global ELEMENT *slab, global ELEMENT *strips,
                          global ELEMENT *totals)
{
    const bool keeps_strips = task.right - task.left > SLAB, keeps_totals = part_terms > DEPTH;
    for (Index top = task.top, number = 0; top < task.bottom; top += ROWS, number++) {
        global ELEMENT *strip = strips + (keeps_strips ? number : number % STRIPS) * STRIP_SIZE;
        global ELEMENT *own = totals + (keeps_totals ? number : 0) * ROWS * SUMS_PITCH;
        if (left == task.left && number % STRIPS == 0 && a_runs_down)
            pack_columns_of_a(OPERANDS_PASSED, m, task, top, first, terms, strip);
        else if (left == task.left && number % STRIPS == 0)
            pack_rows_of_a(OPERANDS_PASSED, task, top, first, terms, strip);
        const int wanted = MIRRORS ? MIN(top + ROWS - left, columns) : columns;
        for (int column = 0; column < wanted; column += COLUMNS)
            multiply_panel(strip, a_runs_down, slab + column * terms, terms, own + column,
                           first == task.first);
        for (int row = 0; first + terms == task.end && row < MIN(task.bottom - top, ROWS); row++) {
            for (int column = 0; column < wanted; column += WIDTH)
                deliver(OPERANDS_PASSED, SIZES_PASSED, task, top + row, left + column,
                        load_vector(own + row * SUMS_PITCH + column));
        }
    }
}

INLINE void multiply_task(OPERANDS, SIZES, bool a_runs_down, bool b_runs_down, Task task,
                          global ELEMENT *slab, long strips_size)
{
    global ELEMENT *strips = slab + DEPTH * SLAB;
    for (Index first = task.first; first < task.end; first += DEPTH) {
        const int terms = MIN(task.end - first, DEPTH);
        global ELEMENT *totals = strips + strips_size;
        for (Index left = task.left; left < task.right; left += SLAB) {
            const int columns = MIN(task.right - left, SLAB);
            if (b_runs_down)
                pack_columns_of_b(OPERANDS_PASSED, task, left, columns, first, terms, slab);
            else
                pack_rows_of_b(OPERANDS_PASSED, task, left, columns, first, terms, slab);
            multiply_slab(OPERANDS_PASSED, SIZES_PASSED, a_runs_down, task, left, columns, first,
                          terms, slab, strips, totals);
            totals += part_terms > DEPTH ? block_rows * SUMS_PITCH : 0;
        }
    }
}
