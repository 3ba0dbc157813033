/* A Total is a sum of any number of Sums. That of floats keeps what rounding lost, so that its
 * error does not grow with their number. */
#if FACT(Sum, KIND) == 2
#define NOTHING ((Sum)-0.0f) /* 0.0 would change the sign of a sum of -0.0 */
typedef JOIN(Sum, 2) Total;
#define total_of(sum) ((Total)(sum, (Sum)0))
#define total_value(total) ((total).x)

INLINE Total total_merge(Total a, Total b)
{
    const Sum sum = a.x + b.x, from_b = sum - a.x;
    const Sum lost = (a.x - (sum - from_b)) + (b.x - from_b) + (a.y + b.y);
    const Sum better = sum - ((Sum)0 - lost); /* sum + lost would turn -0.0 into 0.0 */
    return LIKELY(fabs(better) < INFINITY) ? (Total)(better, lost - (better - sum)) : total_of(sum);
}
#else
#define NOTHING ((Sum)0)
typedef Sum Total;
#define total_of(sum) (sum)
#define total_value(total) (total)
#define total_merge(a, b) ((a) + (b))
#endif

#define total_add(total, sum) total_merge(total, total_of(sum))
