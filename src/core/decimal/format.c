/* Floats to their shortest text, by Giulietti's Schubfach method: scale the interval that reads
 * back as the value until it holds an integer, but at most one multiple of ten. */
#include "core/decimal/decimal.h"

#include "core/bits.h"
#include "core/decimal/powers.h"

#include <stdbool.h>
#include <string.h>

/* digits x 10^power */
typedef struct Decimal {
    uint64_t digits;
    int power;
} Decimal;

/* The last bit records whether a fraction was dropped, so comparing with even numbers is exact. */
static uint64_t scale_to_odd(Wide factor, uint64_t value)
{
    Wide product = wide_scale(factor, value);
    return product.high | (product.low > 1);
}

/* At a power of two the float below is half as far away as the one above: is_lopsided. */
static Decimal shortest_decimal(uint64_t significand, int exponent, bool is_lopsided)
{
    /* floor(log10(the interval's width)) */
    int power = (exponent * 1262611 - (is_lopsided ? 524031 : 0)) >> 22;
    int shift = exponent + power_of_ten_exponent(-power) + 1;
    Wide factor = power_of_ten_bits(-power);
    factor.high += ++factor.low == 0;

    /* In quarters. Ties read back as the even float, so an odd one does not own its ends. */
    uint64_t odd = significand & 1, quarters = 4 * significand;
    uint64_t lowest = scale_to_odd(factor, (quarters - 2 + is_lopsided) << shift) + odd;
    uint64_t exact = scale_to_odd(factor, quarters << shift);
    uint64_t highest = scale_to_odd(factor, (quarters + 2) << shift) - odd;

    uint64_t below = exact / 4, tens = below / 10;
    bool fits_below = lowest <= 40 * tens, fits_above = 40 * (tens + 1) <= highest;
    if (tens && fits_below != fits_above)
        return (Decimal){tens + fits_above, power + 1};
    fits_below = lowest <= 4 * below;
    fits_above = 4 * (below + 1) <= highest;
    if (fits_below != fits_above)
        return (Decimal){below + fits_above, power};
    return (Decimal){below + (exact + (below & 1) > 4 * below + 2), power};
}

/* Writes eight digits at once, by splitting every lane of one word in two, three times. */
static void write_eight_digits(uint64_t value, char *text)
{
    uint64_t word = value / 10000 | value % 10000 << 32;
    uint64_t leading = (word * 10486 >> 20) & 0x0000007F0000007F;
    word = leading | (word - 100 * leading) << 16;
    leading = (word * 103 >> 10) & 0x000F000F000F000F;
    word = (leading | (word - 10 * leading) << 8) + 0x3030303030303030;
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = reversed_bytes(word);
#endif
    memcpy(text, &word, sizeof word);
}

/* Digits end at DIGITS_END. The slack after them lets every copy have one fixed size. */
enum { DIGITS_END = 24, DIGITS_CAPACITY = 2 * DIGITS_END };

static const char *write_digits(uint64_t value, char digits[DIGITS_CAPACITY])
{
    char *first = digits + DIGITS_END;
    do {
        first -= 8;
        write_eight_digits(value % 100000000, first);
        value /= 100000000;
    } while (value);
    while (*first == '0' && first < digits + DIGITS_END - 1)
        first++;
    return first;
}

static char *write_exponent(int exponent, char *at)
{
    *at++ = 'e';
    *at++ = exponent < 0 ? '-' : '+';
    exponent = exponent < 0 ? -exponent : exponent;
    if (exponent >= 100)
        *at++ = (char)('0' + exponent / 100);
    *at++ = (char)('0' + exponent / 10 % 10);
    *at++ = (char)('0' + exponent % 10);
    return at;
}

/* Returns the length. `text` needs DIGITS_CAPACITY characters. */
static size_t lay_out(Decimal decimal, char *text)
{
    char digits[DIGITS_CAPACITY];
    memset(digits, '0', sizeof digits);
    const char *first = write_digits(decimal.digits, digits);
    int count = (int)(digits + DIGITS_END - first), point = count + decimal.power;
    while (count > 1 && first[count - 1] == '0')
        count--;
    if (point > 16 || point < -3) {
        text[0] = first[0];
        text[1] = '.';
        memcpy(text + 2, first + 1, 16);
        return (size_t)(write_exponent(point - 1, text + count + (count > 1)) - text);
    }
    if (point <= 0) {
        memset(text, '0', 8);
        text[1] = '.';
        memcpy(text + 2 - point, first, 24);
        return (size_t)count + (size_t)(2 - point);
    }
    memcpy(text, first, 16);
    text[point] = '.';
    text[point + 1] = '0';
    if (count <= point)
        return (size_t)point + 2;
    memcpy(text + point + 1, first + point, 16);
    return (size_t)count + 1;
}

static size_t write_word(const char *word, char *text)
{
    size_t length = strlen(word);
    memcpy(text, word, length + 1);
    return length;
}

static size_t format_float(uint64_t bits, int exponent_bits, int fraction_bits, char *text)
{
    uint64_t one = (uint64_t)1 << fraction_bits, fraction = bits & (one - 1);
    int largest = (1 << exponent_bits) - 1, biased = (int)(bits >> fraction_bits) & largest;
    size_t is_negative = bits >> (exponent_bits + fraction_bits);
    if (biased == largest)
        return write_word(fraction ? "nan" : is_negative ? "-inf" : "inf", text);
    if (biased == 0 && fraction == 0)
        return write_word(is_negative ? "-0.0" : "0.0", text);
    int exponent = (biased ? biased : 1) - largest / 2 - fraction_bits;
    Decimal decimal =
        shortest_decimal(biased ? one + fraction : fraction, exponent, !fraction && biased > 1);
    char roomy[1 + DIGITS_CAPACITY] = "-";
    size_t length = is_negative + lay_out(decimal, roomy + is_negative);
    memcpy(text, roomy, DECIMAL_CAPACITY);
    text[length] = '\0';
    return length;
}

size_t decimal_format_f64(double value, char text[DECIMAL_CAPACITY])
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return format_float(bits, 11, 52, text);
}

size_t decimal_format_f32(float value, char text[DECIMAL_CAPACITY])
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return format_float(bits, 8, 23, text);
}

static size_t format_integer(bool is_negative, uint64_t magnitude, char *text)
{
    char digits[DIGITS_CAPACITY] = {0};
    const char *first = write_digits(magnitude, digits);
    text[0] = '-';
    memcpy(text + is_negative, first, DIGITS_END);
    return is_negative + (size_t)(digits + DIGITS_END - first);
}

size_t decimal_format_i64(int64_t value, char text[DECIMAL_CAPACITY])
{
    return format_integer(value < 0, value < 0 ? -(uint64_t)value : (uint64_t)value, text);
}

size_t decimal_format_u64(uint64_t value, char text[DECIMAL_CAPACITY])
{
    return format_integer(false, value, text);
}
