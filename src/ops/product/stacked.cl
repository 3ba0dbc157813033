/* The product's operands, where they are stacks in memory. The result is row-major, and its spare
 * lanes may be written. */
#define OPERANDS HOOKS, STACK(a), STACK(b), STACK(c), Index subtracts
#define OPERANDS_PASSED HOOKED, STACK_PASSED(a), STACK_PASSED(b), STACK_PASSED(c), subtracts

INLINE T load_a(OPERANDS, Index matrix, Index row, Index column, int lanes)
{
#if LONG_RUNS
    /* Strips start anywhere, so a whole vector might pass the end of the buffer. */
    if (lanes < WIDTH) {
        Lanes part = {0};
        for (int lane = 0; lane < lanes; lane++)
            part.each[lane] = PLACE(a, matrix, row, column)[lane];
        return part.all;
    }
#endif
    return load_vector(PLACE(a, matrix, row, column));
}

INLINE T load_b(OPERANDS, Index matrix, Index row, Index column, int lanes)
{
    return load_vector(PLACE(b, matrix, row, column));
}

#if CLANG_BUILTINS
#define prefetch_a(operands, matrix, row, column) PREFETCH(PLACE(a, matrix, row, column), 0)
#define prefetch_b(operands, matrix, row, column) PREFETCH(PLACE(b, matrix, row, column), 0)
#else
#define prefetch_a(operands, matrix, row, column)
#define prefetch_b(operands, matrix, row, column)
#endif

INLINE T updated_c(OPERANDS, Index matrix, Index row, Index column, T sums)
{
    return subtracts ? load_vector(PLACE(c, matrix, row, column)) - sums : sums;
}

INLINE void store_c(OPERANDS, Index matrix, Index row, Index column, int lanes, T value)
{
    store_vector(PLACE(c, matrix, row, column), first_lanes(value, lanes));
}
