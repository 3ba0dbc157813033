#include "compiler/ir/numeral.h"

#include "core/decimal/decimal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The significant digits, from the first that is not 0. */
typedef struct Digits {
    const char *at;
    int64_t whole_count; /* how many of them come before the point; below 0 for less than 0.1 */
    int sign;
} Digits;

static Digits digits_of(const char *word)
{
    enum { FARTHEST_POINT = 1000000 };
    const char *begin = word + strspn(word, "+-"), *exponent = strpbrk(begin, "eE");
    const char *point = begin + strcspn(begin, ".eE"), *first = begin + strspn(begin, "0.");
    long long power = exponent ? strtoll(exponent + 1, NULL, 10) : 0;
    power = llabs(power / 2) < FARTHEST_POINT ? power
            : power < 0                       ? -2 * FARTHEST_POINT
                                              : 2 * FARTHEST_POINT;
    int sign = *first < '1' || *first > '9' ? 0 : *word == '-' ? -1 : 1;
    return (Digits){first, sign ? point - first + (first > point) + power : 0, sign};
}

static bool has_digit(Digits *digits)
{
    digits->at += *digits->at == '.';
    return *digits->at >= '0' && *digits->at <= '9';
}

/* Zeros follow the last. */
static int take_digit(Digits *digits)
{
    return has_digit(digits) ? *digits->at++ - '0' : 0;
}

bool numeral_parse(const char *word, Numeral *numeral)
{
    *numeral = (Numeral){.is_negative = *word == '-', .is_huge = true};
    const char *end = word + strlen(word);
    if (strcmp(word, "nan") == 0 || strcmp(word + numeral->is_negative, "inf") == 0) {
        numeral->real = *word == 'n' ? NAN : numeral->is_negative ? -INFINITY : INFINITY;
        return true;
    }
    if (word == end || decimal_parse(word, end, &numeral->real) != end)
        return false;
    numeral->is_written_out = !strpbrk(word, "eE");
    numeral->is_integer = numeral->is_written_out && !strchr(word, '.');
    if (isinf(numeral->real))
        return true;
    numeral->is_huge = false;
    Digits digits = digits_of(word);
    for (int64_t i = 0; i < digits.whole_count; i++) {
        uint64_t digit = (uint64_t)take_digit(&digits);
        numeral->is_huge |= numeral->magnitude > (UINT64_MAX - digit) / 10;
        numeral->magnitude = numeral->magnitude * 10 + digit;
    }
    while (has_digit(&digits))
        numeral->has_fraction |= take_digit(&digits) != 0;
    return true;
}

int numeral_compare(const char *a, const char *b)
{
    Digits first = digits_of(a), second = digits_of(b);
    if (first.sign != second.sign)
        return first.sign - second.sign;
    if (first.whole_count != second.whole_count)
        return first.whole_count < second.whole_count ? -first.sign : first.sign;
    while (has_digit(&first) || has_digit(&second)) {
        int gap = take_digit(&first) - take_digit(&second);
        if (gap)
            return gap * first.sign;
    }
    return 0;
}
