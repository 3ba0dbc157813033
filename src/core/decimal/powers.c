#include "core/decimal/powers.h"

#include "core/bits.h"
#include "core/system.h"

void big_multiply_add(Big *big, uint32_t factor, uint32_t addend)
{
    uint64_t carry = addend;
    for (size_t i = 0; i < big->count; i++) {
        carry += (uint64_t)big->limbs[i] * factor;
        big->limbs[i] = (uint32_t)carry;
        carry >>= 32;
    }
    if (carry)
        big->limbs[big->count++] = (uint32_t)carry;
}

void big_multiply_power(Big *big, uint32_t base, int64_t power)
{
    while (power > 0) {
        uint32_t factor = 1;
        for (; power > 0 && (uint64_t)factor * base <= UINT32_MAX; power--)
            factor *= base;
        big_multiply_add(big, factor, 0);
    }
}

int big_compare(const Big *a, const Big *b)
{
    if (a->count != b->count)
        return a->count < b->count ? -1 : 1;
    for (size_t i = a->count; i-- > 0;)
        if (a->limbs[i] != b->limbs[i])
            return a->limbs[i] < b->limbs[i] ? -1 : 1;
    return 0;
}

static void big_divide(Big *big, uint32_t divisor)
{
    uint64_t rest = 0;
    for (size_t i = big->count; i-- > 0;) {
        rest = rest << 32 | big->limbs[i];
        big->limbs[i] = (uint32_t)(rest / divisor);
        rest %= divisor;
    }
    if (big->limbs[big->count - 1] == 0)
        big->count--;
}

/* The number must have five limbs or more. */
static Wide leading_bits(const Big *big)
{
    const uint32_t *top = &big->limbs[big->count - 5];
    int unused = leading_zeros(top[4]) - 32;
    uint64_t parts[4];
    for (int i = 0; i < 4; i++)
        parts[i] = ((uint64_t)top[i + 1] << 32 | top[i]) << unused >> 32;
    return (Wide){parts[3] << 32 | parts[2], parts[1] << 32 | parts[0]};
}

static Wide powers[LARGEST_POWER - SMALLEST_POWER + 1];

/* Powers of five have the same bits as powers of ten. Each run starts from a power of two large
 * enough to keep five limbs throughout. */
static void compute_powers(void)
{
    Big rising = {.count = 5, .limbs = {[4] = 1}};
    for (int power = 0; power <= LARGEST_POWER; power++) {
        powers[power - SMALLEST_POWER] = leading_bits(&rising);
        big_multiply_add(&rising, 5, 0);
    }
    Big falling = {.count = 32, .limbs = {[31] = 1}};
    for (int power = -1; power >= SMALLEST_POWER; power--) {
        big_divide(&falling, 5);
        powers[power - SMALLEST_POWER] = leading_bits(&falling);
    }
}

Wide power_of_ten_bits(int power)
{
    static Once once = ONCE_INITIALIZER;
    run_once(&once, compute_powers);
    return powers[power - SMALLEST_POWER];
}
