/* The wide arithmetic that reading and writing decimals share. */
#ifndef CLAVE_CORE_DECIMAL_POWERS_H
#define CLAVE_CORE_DECIMAL_POWERS_H

#include <stddef.h>
#include <stdint.h>

typedef struct Wide {
    uint64_t high, low;
} Wide;

static inline Wide wide_product(uint64_t a, uint64_t b)
{
#ifdef __SIZEOF_INT128__
    __extension__ unsigned __int128 product = (unsigned __int128)a * b;
    return (Wide){(uint64_t)(product >> 64), (uint64_t)product};
#else
    uint64_t a_low = (uint32_t)a, a_high = a >> 32, b_low = (uint32_t)b, b_high = b >> 32;
    uint64_t first = a_high * b_low + (a_low * b_low >> 32);
    uint64_t second = a_low * b_high + (uint32_t)first;
    return (Wide){a_high * b_high + (first >> 32) + (second >> 32), a * b};
#endif
}

/* The top 128 of the product's 192 bits. */
static inline Wide wide_scale(Wide a, uint64_t b)
{
    Wide product = wide_product(a.high, b);
    uint64_t carried = wide_product(a.low, b).high;
    product.low += carried;
    product.high += product.low < carried;
    return product;
}

enum { SMALLEST_POWER = -343, LARGEST_POWER = 324 };

/* The first 128 bits of 10^power, rounded down. */
Wide power_of_ten_bits(int power);

/* floor(log2(10^power)), over the same range. */
static inline int power_of_ten_exponent(int power)
{
    return (power * 1741647) >> 19;
}

/* Starts as all zeros. It has room for 4096 bits; the digits that decide a double need 2700. */
typedef struct Big {
    size_t count;
    uint32_t limbs[128]; /* least significant first */
} Big;

void big_multiply_add(Big *big, uint32_t factor, uint32_t addend);
void big_multiply_power(Big *big, uint32_t base, int64_t power);
int big_compare(const Big *a, const Big *b);

#endif
