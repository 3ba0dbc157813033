/* Complex arithmetic and the smallest transforms. A Number is one element, or one of each of
 * several lines. */
typedef struct {
    Number real, imaginary;
} Complex;

#define Root JOIN(ELEMENT, 2)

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

INLINE void transform_two(Complex *a, Complex *b)
{
    const Complex first = *a;
    *a = plus(first, *b);
    *b = minus(first, *b);
}

INLINE void transform_four(Complex *x)
{
    transform_two(&x[0], &x[2]);
    transform_two(&x[1], &x[3]);
    const Complex even = x[0], odd = x[2], sum = x[1], turned = by_minus_i(x[3]);
    x[0] = plus(even, sum);
    x[1] = plus(odd, turned);
    x[2] = minus(even, sum);
    x[3] = minus(odd, turned);
}

INLINE void transform_eight(Complex *x, ELEMENT root_of_half)
{
    Complex halves[2][4];
    UNROLLED (i, 4) {
        halves[0][i] = plus(x[i], x[i + 4]);
        halves[1][i] = minus(x[i], x[i + 4]);
    }
    Complex *odd = halves[1];
    odd[1] = scaled(plus(odd[1], by_minus_i(odd[1])), root_of_half, root_of_half);
    odd[2] = by_minus_i(odd[2]);
    odd[3] = scaled(minus(by_minus_i(odd[3]), odd[3]), root_of_half, root_of_half);
    transform_four(halves[0]);
    transform_four(halves[1]);
    UNROLLED (i, 8)
        x[i] = halves[i % 2][i / 2];
}

/* Results k and radix - k share their sums: one over the cosines, and one over the sines. */
INLINE void transform_odd(Complex *x, int radix, const Root *roots)
{
    Complex sums[4], differences[4], total = x[0];
    UNROLLED (j, radix / 2) {
        sums[j] = plus(x[1 + j], x[radix - 1 - j]);
        differences[j] = minus(x[1 + j], x[radix - 1 - j]);
        total = plus(total, sums[j]);
    }
    UNROLLED (k, radix / 2) {
        Complex even = x[0], odd = {0, 0};
        UNROLLED (j, radix / 2) {
            const Root root = roots[(j + 1) * (k + 1) % radix];
            even = add_multiple(even, sums[j], root.x);
            odd = add_multiple(odd, differences[j], root.y);
        }
        x[1 + k] = minus(even, by_minus_i(odd));
        x[radix - 1 - k] = plus(even, by_minus_i(odd));
    }
    x[0] = total;
}
