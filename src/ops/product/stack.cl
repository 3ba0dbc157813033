/* Stacks of matrices in memory; see stack.h. */
#define STACK_OF(type, name)                                                                       \
    global type *name, long name##_offset, long name##_matrix_step, long name##_row_step,          \
        long name##_column_step
#define STACK(name) STACK_OF(ELEMENT, name)
#define STACK_PASSED(name)                                                                         \
    name, name##_offset, name##_matrix_step, name##_row_step, name##_column_step
#define PLACE(name, matrix, row, column)                                                           \
    (name + name##_offset + (matrix)*name##_matrix_step + (row)*name##_row_step +                  \
     (column)*name##_column_step)

typedef union {
    T all;
    ELEMENT each[WIDTH];
} Lanes;

#if LONG_RUNS
#define load_vector MEMORY(load)
#define store_vector MEMORY(store)
#else
#define load_vector(from) (*(global const T *)(from))
#define store_vector(to, value) (*(global T *)(to) = (value))
#endif

#define DIVIDE_UP(a, b) (((a) + (b)-1) / (b))

INLINE T first_lanes(T value, int lanes)
{
    return LANE_NUMBERS(FACT(ELEMENT, SIGNED), WIDTH) < (MASK)lanes ? value : (T)0;
}

/* Rounded once, where the device can. */
INLINE T multiply_add(T a, T b, T sum)
{
#pragma OPENCL FP_CONTRACT ON
    return a * b + sum;
}

INLINE void transpose(T *square)
{
#pragma unroll
    for (int round = 1; round < WIDTH; round *= 2) {
        T dealt[WIDTH];
        UNROLLED (i, WIDTH / 2) {
            dealt[i] = (T)(square[2 * i].even, square[2 * i + 1].even);
            dealt[WIDTH / 2 + i] = (T)(square[2 * i].odd, square[2 * i + 1].odd);
        }
        UNROLLED (i, WIDTH)
            square[i] = dealt[i];
    }
}

/* Blocks that run at about the same time come from a swath of a few rows, and so share operands. */
INLINE int2 block_in_swaths(Index number, Index down, Index across)
{
    const Index top = number / (8 * across) * 8, within = number - top * across;
    const Index height = MIN(8, down - top);
    return (int2)(within / height, top + within % height);
}
