/* Arithmetic on sizes. */
#ifndef CLAVE_CORE_INTEGER_H
#define CLAVE_CORE_INTEGER_H

#include <stdint.h>

static inline int64_t min_i64(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t max_i64(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t magnitude(int64_t a)
{
    return a < 0 ? -a : a;
}

static inline int64_t divide_up(int64_t a, int64_t b)
{
    return a / b + (a % b > 0);
}

static inline int64_t round_up(int64_t a, int64_t step)
{
    return divide_up(a, step) * step;
}

static inline int64_t greatest_common_divisor(int64_t a, int64_t b)
{
    while (b) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* Where one of `parts` even shares begins. The first ones get what is left over. */
static inline int64_t share_start(int64_t count, int64_t part, int64_t parts)
{
    return part * (count / parts) + min_i64(part, count % parts);
}

/* Of sizes that are not negative; INT64_MAX if it would overflow. */
static inline int64_t saturated_product(int64_t a, int64_t b)
{
    return b && a > INT64_MAX / b ? INT64_MAX : a * b;
}

/* The largest power of two that is at most `limit`, and at least 1. */
static inline int64_t power_of_two_within(int64_t limit)
{
    int64_t power = 1;
    while (power <= limit / 2)
        power *= 2;
    return power;
}

/* The bits that it takes to count so many things: the logarithm, rounded up. */
static inline int bits_to_count(int64_t count)
{
    int bits = 0;
    while (INT64_C(1) << bits < count)
        bits++;
    return bits;
}

#endif
