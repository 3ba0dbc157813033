/* A Total is a sum of any number of Sums. That of floats also keeps what rounding has added to it,
 * as in Kahan's summation, so that its error does not grow with their number.
 *
 * total_plus(total, sums) is the value that total_add would leave, bit for bit, for a Sum or each
 * of a vector. It never falls as `sums` rises, and for 0 it is the total's own value. */
#if FACT(Sum, KIND) == 2
#define NOTHING ((Sum)-0.0f) /* 0.0 would change the sign of a sum of -0.0 */
typedef JOIN(Sum, 2) Total;
#define total_of(sum) ((Total)(sum, (Sum)0))
#define total_value(total) ((total).x)
#define total_plus(total, sums) ((total).x + ((sums) - (total).y))

INLINE Total total_add(Total total, Sum sum)
{
    const Sum addend = sum - total.y, next = total.x + addend, taken = next - total.x;
    const Sum excess = ((next - taken) - total.x) + (taken - addend);
    return (Total)(next, fabs(excess) < INFINITY ? excess : 0);
}
#else
#define NOTHING ((Sum)0)
typedef Sum Total;
#define total_of(sum) (sum)
#define total_value(total) (total)
#define total_plus(total, sums) ((total) + (sums))
#define total_add total_plus
#endif
