/* Triple-word arithmetic: a number as the unevaluated sum of three, by Knuth's two-sum and a fused
 * multiply-add. A sum's error is near the cube of a Number's precision, times its largest term. */
typedef struct {
    Number high, middle, low;
} Triple;

#define TRIPLE(number) ((Triple){number, 0, 0})

/* Returns what rounding left out of the sum. */
INLINE Number add_exactly(Number *sum, Number term)
{
    const Number old = *sum, next = old + term, taken = next - old;
    *sum = next;
    return (old - (next - taken)) + (term - taken);
}

/* These leave a sum whose words may overlap, until it is tidied. */
INLINE void add_small(Triple *sum, Number term)
{
    sum->low += add_exactly(&sum->middle, term);
}

INLINE void add_large(Triple *sum, Number term)
{
    add_small(sum, add_exactly(&sum->high, term));
}

INLINE void add_small_product(Triple *sum, Number a, Number b)
{
    add_small(sum, a * b);
    sum->low += fma(a, b, -(a * b));
}

INLINE void add_multiple(Triple *sum, Number a, const Triple *b)
{
    add_large(sum, a * b->high);
    add_small(sum, fma(a, b->high, -(a * b->high)));
    add_small_product(sum, a, b->middle);
    sum->low += a * b->low;
}

INLINE void add_product(Triple *sum, const Triple *a, const Triple *b)
{
    add_multiple(sum, a->high, b);
    add_small_product(sum, a->middle, b->high);
    sum->low += a->middle * b->middle + a->low * b->high;
}

/* Twice, since the high words may cancel. */
INLINE void tidy(Triple *sum)
{
    UNROLLED (round, 2) {
        sum->middle = add_exactly(&sum->high, sum->middle);
        sum->low = add_exactly(&sum->middle, sum->low);
    }
    sum->middle = add_exactly(&sum->high, sum->middle);
}
