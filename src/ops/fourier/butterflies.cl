/* Complex arithmetic and the smallest transforms. A Number is one element, or one of each of
 * several lines. transform_N takes N elements, and every `step`th of some roots. Whoever includes
 * this lists those that it needs:
 *
 *   ODD_RADICES(f)       f(radix) for each that is done directly
 *   MATRIX_RADICES(f)    f(radix, rows, columns) for each that is made of two others
 *   RADICES(f)           f(radix) for each that a pass has */
typedef struct __attribute__((aligned(LONG_RUNS ? sizeof(Number) : 2 * sizeof(Number)))) {
    Number real, imaginary;
} Complex;

#define Root JOIN(ELEMENT, 2)

/* Its bound is known before inlining, or a compiler might leave it as a loop. */
#define EACH_BELOW(k, radix)                                                                       \
    UNROLLED (k, LARGEST_RADIX)                                                                    \
        if (k < (radix))

INLINE Complex spread(Root root)
{
    return (Complex){root.x, root.y};
}

INLINE Complex plus(Complex a, Complex b)
{
    return (Complex){a.real + b.real, a.imaginary + b.imaginary};
}

INLINE Complex minus(Complex a, Complex b)
{
    return (Complex){a.real - b.real, a.imaginary - b.imaginary};
}

INLINE Complex scaled(Complex a, ELEMENT real, ELEMENT imaginary)
{
    return (Complex){a.real * real, a.imaginary * imaginary};
}

INLINE Complex by_minus_i(Complex a)
{
    return (Complex){a.imaginary, -a.real};
}

INLINE Complex times(Complex a, Complex b)
{
#pragma OPENCL FP_CONTRACT ON
    return (Complex){a.real * b.real - a.imaginary * b.imaginary,
                     a.real * b.imaginary + a.imaginary * b.real};
}

INLINE Complex add_multiple(Complex sum, Complex a, ELEMENT factor)
{
#pragma OPENCL FP_CONTRACT ON
    return (Complex){a.real * factor + sum.real, a.imaginary * factor + sum.imaginary};
}

INLINE void transform_2(Complex *x, Roots roots, int step)
{
    const Complex first = x[0];
    x[0] = plus(first, x[1]);
    x[1] = minus(first, x[1]);
}

INLINE void transform_4(Complex *x, Roots roots, int step)
{
    const Complex even = plus(x[0], x[2]), odd = minus(x[0], x[2]);
    const Complex sum = plus(x[1], x[3]), turned = by_minus_i(minus(x[1], x[3]));
    x[0] = plus(even, sum);
    x[1] = plus(odd, turned);
    x[2] = minus(even, sum);
    x[3] = minus(odd, turned);
}

INLINE void transform_8(Complex *x, Roots roots, int step)
{
    const ELEMENT root_of_half = roots[step].x;
    Complex halves[2][4];
    UNROLLED (i, 4) {
        halves[0][i] = plus(x[i], x[i + 4]);
        halves[1][i] = minus(x[i], x[i + 4]);
    }
    Complex *odd = halves[1];
    odd[1] = scaled(plus(odd[1], by_minus_i(odd[1])), root_of_half, root_of_half);
    odd[2] = by_minus_i(odd[2]);
    odd[3] = scaled(minus(by_minus_i(odd[3]), odd[3]), root_of_half, root_of_half);
    UNROLLED (i, 2)
        transform_4(halves[i], roots, step);
    UNROLLED (i, 8)
        x[i] = halves[i % 2][i / 2];
}

/* Results k and radix - k share their sums: one over the cosines, and one over the sines. */
#define DEFINE_ODD(radix)                                                                          \
    INLINE void transform_##radix(Complex *x, Roots roots, int step)                               \
    {                                                                                              \
        Complex sums[radix / 2], differences[radix / 2], total = x[0];                             \
        UNROLLED (j, radix / 2) {                                                                  \
            sums[j] = plus(x[1 + j], x[radix - 1 - j]);                                            \
            differences[j] = minus(x[1 + j], x[radix - 1 - j]);                                    \
            total = plus(total, sums[j]);                                                          \
        }                                                                                          \
        UNROLLED (k, radix / 2) {                                                                  \
            Complex even = x[0], odd = {0, 0};                                                     \
            UNROLLED (j, radix / 2) {                                                              \
                const int power = (j + 1) * (k + 1) % radix;                                       \
                const Root root = roots[MIN(power, radix - power) * step];                         \
                even = add_multiple(even, sums[j], root.x);                                        \
                odd = add_multiple(odd, differences[j], 2 * power < radix ? root.y : -root.y);     \
            }                                                                                      \
            x[1 + k] = minus(even, by_minus_i(odd));                                               \
            x[radix - 1 - k] = plus(even, by_minus_i(odd));                                        \
        }                                                                                          \
        x[0] = total;                                                                              \
    }
ODD_RADICES(DEFINE_ODD)

INLINE Complex by_root(Complex value, Roots roots, int power, int radix)
{
    return power == 0           ? value
           : 4 * power == radix ? by_minus_i(value)
                                : times(value, spread(roots[power]));
}

/* Along each axis in turn. */
#define DEFINE_MATRIX(radix, rows, columns)                                                        \
    INLINE void transform_##radix(Complex *x, Roots roots, int step)                               \
    {                                                                                              \
        Complex matrix[rows][columns];                                                             \
        UNROLLED (i, columns) {                                                                    \
            Complex column[rows];                                                                  \
            UNROLLED (k, rows)                                                                     \
                column[k] = x[i + k * columns];                                                    \
            transform_##rows(column, roots, columns);                                              \
            UNROLLED (k, rows)                                                                     \
                matrix[k][i] = by_root(column[k], roots, i * k, radix);                            \
        }                                                                                          \
        UNROLLED (k, rows) {                                                                       \
            transform_##columns(matrix[k], roots, rows);                                           \
            UNROLLED (i, columns)                                                                  \
                x[k + rows * i] = matrix[k][i];                                                    \
        }                                                                                          \
    }
MATRIX_RADICES(DEFINE_MATRIX)

INLINE void butterfly(Complex *x, int radix, Roots roots)
{
#define TRANSFORM_IF(number)                                                                       \
    if (radix == number)                                                                           \
        transform_##number(x, roots, 1);
    RADICES(TRANSFORM_IF)
}
