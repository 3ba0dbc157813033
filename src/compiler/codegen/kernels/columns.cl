/* Between `lanes` rows of at least four elements, `pitch` apart, and a vector for each column. They
 * move four columns at a time, through shuffles that stay within each four lanes. */
#define QUAD JOIN(ELEMENT, 4)
#define QUADS_4(f, a, b) f(0, a, b)
#define QUADS_8(f, a, b) f(0, a.lo, b.lo), f(4, a.hi, b.hi)
#define QUADS_16(f, a, b)                                                                          \
    f(0, a.s0123, b.s0123), f(4, a.s4567, b.s4567), f(8, a.s89ab, b.s89ab), f(12, a.scdef, b.scdef)
#define QUADS(f, a, b) ((T)(WIDE(QUADS_)(f, a, b)))

#define ZIP_LOW(first, a, b) (a).s0, (b).s0, (a).s1, (b).s1
#define ZIP_HIGH(first, a, b) (a).s2, (b).s2, (a).s3, (b).s3
#define LOAD_QUAD(first, a, b) JOIN(load_, QUAD)(from + (first + row) * pitch + at)
#define STORE_QUAD(first, a, b) JOIN(store_, QUAD)(to + (first + row) * pitch + at, a)

INLINE void NAME(transpose_quads)(T *to, const T *from)
{
    const T low_even = QUADS(ZIP_LOW, from[0], from[2]), low_odd = QUADS(ZIP_LOW, from[1], from[3]);
    const T high_even = QUADS(ZIP_HIGH, from[0], from[2]),
            high_odd = QUADS(ZIP_HIGH, from[1], from[3]);
    to[0] = QUADS(ZIP_LOW, low_even, low_odd);
    to[1] = QUADS(ZIP_HIGH, low_even, low_odd);
    to[2] = QUADS(ZIP_LOW, high_even, high_odd);
    to[3] = QUADS(ZIP_HIGH, high_even, high_odd);
}

/* The last four columns may overlap those before. */
#define EACH_FOUR_COLUMNS(at)                                                                      \
    _Pragma("unroll 1") for (int next = 0, at = 0; next < length;                                  \
                             next += 4, at = MIN(next, length - 4))

/* Rows that follow each other end to end are fetched a batch ahead. */
#if CLANG_BUILTINS
#define LOOK_AHEAD(rows, at)                                                                       \
    _Pragma("unroll") for (int byte = 0; byte < 4 * sizeof(T); byte += 64)                         \
        PREFETCH(rows + WIDTH * (pitch + at), byte)
#else
#define LOOK_AHEAD(rows, at)
#endif

NOT_INLINE void NAME(load_columns)(T *columns, global const ELEMENT *from, long pitch, int length,
                                   int lanes)
{
    if (lanes < WIDTH) {
        for (int i = 0; i < length * WIDTH; i++)
            ((ELEMENT *)columns)[i] = from[MIN(i % WIDTH, lanes - 1) * pitch + i / WIDTH];
        return;
    }
    EACH_FOUR_COLUMNS (at) {
        T rows[4];
        LOOK_AHEAD(from, at);
#pragma unroll
        for (int row = 0; row < 4; row++)
            rows[row] = QUADS(LOAD_QUAD, , );
        NAME(transpose_quads)(columns + at, rows);
    }
}

NOT_INLINE void NAME(store_columns)(const T *columns, global ELEMENT *to, long pitch, int length,
                                    int lanes)
{
    if (lanes < WIDTH) {
        for (int i = 0; i < length * WIDTH; i++) {
            if (i % WIDTH < lanes)
                to[i % WIDTH * pitch + i / WIDTH] = ((const ELEMENT *)columns)[i];
        }
        return;
    }
    EACH_FOUR_COLUMNS (at) {
        T rows[4];
        LOOK_AHEAD(to, at);
        NAME(transpose_quads)(rows, columns + at);
#pragma unroll
        for (int row = 0; row < 4; row++)
            WIDE(QUADS_)(STORE_QUAD, rows[row], );
    }
}
