/* Text to double, by the cheapest of three methods that is sure to be right: one exact float
 * operation (Clinger), a 128-bit product (Eisel and Lemire), or a comparison of big integers. */
#include "core/decimal/decimal.h"

#include "core/bits.h"
#include "core/decimal/powers.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

enum {
    WORD_DIGITS = 19,      /* as many as always fit in 64 bits */
    DECIDING_DIGITS = 768, /* no point halfway between two doubles has more */
    FRACTION_BITS = 52,
    SMALLEST_UNIT = -1074 /* the exponent of the smallest double */
};

/* Up to 2^53 would be exact too, but full-precision data straddles that, and would mispredict. */
#define EXACT_DIGITS_END UINT64_C(1000000000000000)

/* The value is digits x 10^power, or a little more if is_cut. */
typedef struct Decimal {
    const char *begin, *end; /* the digits as written, with their point */
    int64_t written_power;   /* of the last digit written */
    uint64_t digits;
    int64_t power;
    bool is_cut;
} Decimal;

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

/* Adds the last `count` of the eight characters at `at` in one go, if they are all digits. */
static bool take_digit_word(const char *at, ptrdiff_t count, uint64_t *digits)
{
    static const uint32_t scales[] = {1,      10,      100,      1000,     10000,
                                      100000, 1000000, 10000000, 100000000};
    const uint64_t each = 0x0101010101010101;
    uint64_t word;
    memcpy(&word, at, sizeof word);
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = reversed_bytes(word);
#endif
    word = (word ^ '0' * each) & (UINT64_MAX << (64 - 8 * count));
    if ((word | (word + 6 * each)) & (0xF0 * each))
        return false;
    word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FF;
    word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFF;
    *digits = *digits * scales[count] + (uint32_t)(word * 10000 + (word >> 32));
    return true;
}

static const char *take_digits(const char *at, const char *end, uint64_t *digits)
{
    uint64_t value = *digits;
    for (; at < end && is_digit(*at); at++)
        value = value * 10 + (uint64_t)(*at - '0');
    *digits = value;
    return at;
}

/* Fractions are long and of varying length, so a loop over their digits would mispredict. The
 * last word may reach back as far as `begin`. */
static const char *take_fraction(const char *begin, const char *at, const char *end,
                                 uint64_t *digits)
{
    while (end - at > 8 && take_digit_word(at, 8, digits))
        at += 8;
    if (at < end && end - at <= 8 && end - begin >= 8 && take_digit_word(end - 8, end - at, digits))
        return end;
    return take_digits(at, end, digits);
}

/* An "e" with no digits after it is not part of the number. */
static const char *take_exponent(const char *begin, const char *end, int64_t *power)
{
    if (end - begin < 2 || (*begin != 'e' && *begin != 'E'))
        return begin;
    const char *at = begin + 1 + (begin[1] == '-' || begin[1] == '+');
    if (at == end || !is_digit(*at))
        return begin;
    int64_t exponent = 0;
    for (; at < end && is_digit(*at); at++)
        if (exponent < INT64_MAX / 100)
            exponent = exponent * 10 + (*at - '0');
    *power += begin[1] == '-' ? -exponent : exponent;
    return at;
}

static void keep_leading_digits(Decimal *decimal)
{
    decimal->digits = 0;
    int kept = 0;
    for (const char *at = decimal->begin; at < decimal->end; at++) {
        if (*at == '.')
            continue;
        if (kept < WORD_DIGITS) {
            decimal->digits = decimal->digits * 10 + (uint64_t)(*at - '0');
            kept += decimal->digits != 0;
        } else {
            decimal->power++;
            decimal->is_cut |= *at != '0';
        }
    }
}

/* Compares the whole text with the point halfway from significand x 2^unit to the next double. */
static int compare_with_halfway(const Decimal *decimal, uint64_t significand, int unit)
{
    Big written = {0};
    int64_t power = decimal->written_power;
    bool has_more = false;
    int kept = 0;
    for (const char *at = decimal->begin; at < decimal->end; at++) {
        if (*at == '.')
            continue;
        if (kept < DECIDING_DIGITS) {
            big_multiply_add(&written, 10, (uint32_t)(*at - '0'));
            kept += written.count != 0;
        } else {
            power++;
            has_more |= *at != '0';
        }
    }
    uint64_t odd = 2 * significand + 1;
    Big halfway = {.count = odd >> 32 ? 2 : 1, .limbs = {(uint32_t)odd, (uint32_t)(odd >> 32)}};
    int64_t twos = power - (unit - 1);
    big_multiply_power(power > 0 ? &written : &halfway, 5, power > 0 ? power : -power);
    big_multiply_power(twos > 0 ? &written : &halfway, 2, twos > 0 ? twos : -twos);
    int order = big_compare(&written, &halfway);
    return order ? order : has_more;
}

static double round_product(const Decimal *decimal)
{
    if (decimal->digits == 0 || decimal->power < SMALLEST_POWER)
        return 0;
    if (decimal->power > DBL_MAX_10_EXP)
        return INFINITY;
    int power = (int)decimal->power, unused = leading_zeros(decimal->digits);
    Wide product = wide_scale(power_of_ten_bits(power), decimal->digits << unused);
    int exponent = power_of_ten_exponent(power) + 1 - unused; /* of product.high's last bit */
    int dropped = 62 - FRACTION_BITS + (int)(product.high >> 63);
    if (exponent + dropped < SMALLEST_UNIT)
        dropped = SMALLEST_UNIT - exponent;
    if (dropped > 65)
        return 0;
    int unit = exponent + dropped;
    if (unit + FRACTION_BITS >= DBL_MAX_EXP)
        return INFINITY;

    /* The product falls short by under 2 in its low word, or under 20 in its high word if digits
     * were cut. That matters only just below halfway. */
    uint64_t significand = 0;
    bool rounds_up = false, is_sure = false;
    if (dropped < 64) {
        significand = product.high >> dropped;
        uint64_t half = (uint64_t)1 << (dropped - 1), rest = product.high & (2 * half - 1);
        uint64_t shortfall = decimal->is_cut ? 20 : product.low >= UINT64_MAX - 2;
        rounds_up = rest >= half;
        is_sure = half - rest > shortfall || (rest == half && product.low);
    }
    if (!is_sure) {
        int order = compare_with_halfway(decimal, significand, unit);
        rounds_up = order > 0 || (order == 0 && (significand & 1));
    }
    significand += rounds_up;

    /* Adding lets the significand's leading bit, and any carry, spill into the exponent. */
    uint64_t bits = ((uint64_t)(unit - SMALLEST_UNIT) << FRACTION_BITS) + significand;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static double nearest_double(const Decimal *decimal)
{
    static const double exact[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                   1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                   1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (FLT_EVAL_METHOD != 0 || decimal->digits >= EXACT_DIGITS_END || decimal->power < -22 ||
        decimal->power > 22)
        return round_product(decimal);
    double digits = (double)(int64_t)decimal->digits;
    return decimal->power < 0 ? digits / exact[-decimal->power] : digits * exact[decimal->power];
}

const char *decimal_parse(const char *begin, const char *end, double *value)
{
    if (begin == end)
        return begin;
    Decimal decimal = {.begin = begin + (*begin == '-' || *begin == '+')};
    const char *at = take_digits(decimal.begin, end, &decimal.digits);
    ptrdiff_t digit_count = at - decimal.begin;
    if (at < end && *at == '.') {
        const char *fraction = ++at;
        at = take_fraction(begin, at, end, &decimal.digits);
        digit_count += at - fraction;
        decimal.power = fraction - at;
    }
    if (digit_count == 0)
        return begin;
    decimal.end = at;
    at = take_exponent(at, end, &decimal.power);
    decimal.written_power = decimal.power;
    if (digit_count > WORD_DIGITS)
        keep_leading_digits(&decimal);
    *value = copysign(nearest_double(&decimal), 0.5 - (*begin == '-'));
    return at;
}
