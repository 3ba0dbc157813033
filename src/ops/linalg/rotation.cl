/* A step of Jacobi's method, from both sides: the rotations that make [a b; c d] diagonal. The
 * matrix is scaled to about 1. A Number is one element, or one of each of several matrices. */
#define EPSILON (FACT(ELEMENT, SIZE) == 4 ? 0x1p-23f : 0x1p-52f)
/* Far more than any matrix is known to need. */
#define MAX_SWEEPS 64

typedef struct {
    Number cosine, sine;
} Rotation;

typedef struct {
    Rotation left, right;
} Rotations;

INLINE Choice matters(Number b, Number c)
{
    return (fabs(b) > EPSILON / 4) | (fabs(c) > EPSILON / 4);
}

INLINE void rotate_pair(Rotation by, Number *p, Number *q)
{
    const Number first = *p;
    *p = by.cosine * first - by.sine * *q;
    *q = by.sine * first + by.cosine * *q;
}

INLINE Rotation diagonalizing(Number a, Number b, Number d)
{
    const Number gap = d - a, twice = 2 * b;
    const Number below = fabs(gap) + sqrt(gap * gap + twice * twice);
    const Number tangent =
        fabs(b) > EPSILON * EPSILON ? (gap < 0 ? -twice : twice) / below : (Number)0;
    const Number cosine = 1 / sqrt(1 + tangent * tangent);
    return (Rotation){cosine, tangent * cosine};
}

INLINE Rotation symmetrizing(Number a, Number b, Number c, Number d)
{
    const Number trace = a + d, skew = trace < 0 ? c - b : b - c;
    const Number scale = 1 / sqrt(trace * trace + skew * skew);
    const Choice is_skewed = fabs(skew) > EPSILON * EPSILON;
    return (Rotation){is_skewed ? fabs(trace) * scale : (Number)1,
                      is_skewed ? skew * scale : (Number)0};
}

INLINE Rotations rotations_for(Number a, Number b, Number c, Number d)
{
    const Choice is_needed = matters(b, c);
    b = is_needed ? b : (Number)0;
    c = is_needed ? c : (Number)0;
    if (IS_SYMMETRIC) {
        const Rotation both = diagonalizing(a, fabs(b) > fabs(c) ? b : c, d);
        return (Rotations){both, both};
    }
    const Rotation first = symmetrizing(a, b, c, d);
    rotate_pair(first, &a, &c);
    rotate_pair(first, &b, &d);
    const Rotation right = diagonalizing(a, b, d);
    return (Rotations){{right.cosine * first.cosine - right.sine * first.sine,
                        right.sine * first.cosine + right.cosine * first.sine},
                       right};
}

/* In a round of a tournament among an even number, the partner of each. */
INLINE int2 pair_in_round(int pair, int round, int count)
{
    const int circle = count - 1;
    return (int2)((round + pair) % circle, pair ? (round + circle - pair) % circle : circle);
}
