/* What the product's kernels share. They multiply `m` x `k` matrices by `k` x `n` ones, a task for
 * each block of a result and each part of its terms. Whoever includes them says where the operands
 * are:
 *
 *   OPERANDS, OPERANDS_PASSED      parameters, for these four
 *   T    load_a(OPERANDS, matrix, row, column, lanes), and load_b alike
 *   T    updated_c(OPERANDS, matrix, row, column, T sums)     what is to be stored there
 *   void store_c(OPERANDS, matrix, row, column, lanes, T value)
 *
 * On a CPU, prefetch_a and prefetch_b take a place in the same way, which need not exist.
 * The lanes of a load run down a column where `a_runs_down` or `b_runs_down` says so. */
#define SIZES                                                                                      \
    Index matrices, Index m, Index n, Index k, Index block_rows, Index block_columns, Index parts, \
        Index part_terms, global ELEMENT *partials
#define SIZES_PASSED matrices, m, n, k, block_rows, block_columns, parts, part_terms, partials

typedef struct {
    Index matrix, part;
    Index top, bottom, left, right;
    Index first, end; /* of its terms */
} Task;

INLINE Index count_blocks(SIZES)
{
    return DIVIDE_UP(m, block_rows) * DIVIDE_UP(n, block_columns);
}

INLINE Task task_of(SIZES, Index matrix, Index number)
{
    const Index down = DIVIDE_UP(m, block_rows), across = DIVIDE_UP(n, block_columns);
    const Index part = number / (down * across), first = part * part_terms;
    const int2 block = block_in_swaths(number - part * down * across, down, across);
    const Index top = block.y * block_rows, left = block.x * block_columns;
    return (Task){matrix, part,
                  top,    top + MIN(block_rows, m - top),
                  left,   left + MIN(block_columns, n - left),
                  first,  first + MIN(part_terms, k - first)};
}

INLINE long partial_of(SIZES, Index part, Index matrix, Index row, Index column)
{
    return (((long)part * matrices + matrix) * m + row) * (DIVIDE_UP(n, WIDTH) * WIDTH) + column;
}

/* A delivery has two halves, so that several can read before any writes. */
INLINE T prepare_delivery(OPERANDS, SIZES, Task task, Index row, Index column, T sums)
{
    return MAY_SPLIT && parts > 1 ? sums
                                  : updated_c(OPERANDS_PASSED, task.matrix, row, column, sums);
}

INLINE void finish_delivery(OPERANDS, SIZES, Task task, Index row, Index column, T value)
{
    if (MAY_SPLIT && parts > 1)
        store_vector(partials + partial_of(SIZES_PASSED, task.part, task.matrix, row, column),
                     value);
    else
        store_c(OPERANDS_PASSED, task.matrix, row, column, MIN(n - column, WIDTH), value);
}

INLINE void deliver(OPERANDS, SIZES, Task task, Index row, Index column, T sums)
{
    finish_delivery(OPERANDS_PASSED, SIZES_PASSED, task, row, column,
                    prepare_delivery(OPERANDS_PASSED, SIZES_PASSED, task, row, column, sums));
}

#if MAY_SPLIT
INLINE T load_partial(SIZES, Index part, Index matrix, Index row, Index column)
{
    if (!MIRRORS || MIN(column + WIDTH, n) <= row + 1)
        return load_vector(partials + partial_of(SIZES_PASSED, part, matrix, row, column));
    Lanes sums;
    UNROLLED (lane, WIDTH) {
        const Index own = MIN(column + lane, n - 1);
        sums.each[lane] =
            partials[partial_of(SIZES_PASSED, part, matrix, max(row, own), min(row, own))];
    }
    return sums.all;
}

/* MERGERS work-items share the parts of each vector. */
KERNEL(GROUP_SIZE)
void merge_parts(OPERANDS, SIZES, Index vectors)
{
    local T shares[GROUP_SIZE];
    const int together = GROUP_SIZE / MERGERS, item = get_local_id(0);
    const Index across = DIVIDE_UP(n, WIDTH);
    const Index rounds = DIVIDE_UP(vectors, together * (Index)get_num_groups(0));
    for (Index round = 0; round < rounds; round++) {
        const Index vector = ((Index)get_group_id(0) * rounds + round) * together + item % together;
        const Index row = vector / across, column = (vector - row * across) * WIDTH;
        T sums = 0;
        for (Index part = item / together; part < parts && vector < vectors; part += MERGERS)
            sums += load_partial(SIZES_PASSED, part, row / m, row % m, column);
        shares[item] = sums;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < together && vector < vectors) {
            for (int merger = 1; merger < MERGERS; merger++)
                sums += shares[merger * together + item];
            store_c(OPERANDS_PASSED, row / m, row % m, column, MIN(n - column, WIDTH),
                    updated_c(OPERANDS_PASSED, row / m, row % m, column, sums));
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
#endif
