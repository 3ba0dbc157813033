// Divides a huge angle, significand 2^exponent, by pi/2 (the method of Payne and Hanek). Digits of
// 2/pi that only add full turns are skipped, and the integer product wraps at one full turn.
// Both precisions share it.
#ifndef HAS_QUARTER_TURNS
#define HAS_QUARTER_TURNS
#include "compiler/codegen/maths/two_over_pi.cl"

// whole + (fraction + beyond 2^-64) 2^-62 quarter turns, the last term at most 1/2 in size.
typedef struct {
    uint whole;
    long fraction;
    ulong beyond;
} quarter_turns;

// Word `index` of 2^exponent 2/pi mod 4, whose point follows two bits. For exponent >= -62.
INLINE ulong two_over_pi_word(int exponent, int index)
{
    uint start = exponent + 62;
    constant ulong *words = two_over_pi_words + start / 64 + index;
    return (words[0] << (start % 64)) | (words[1] >> 1 >> (63 - start % 64));
}

INLINE quarter_turns nearest_quarter_turn(ulong high, ulong low)
{
    ulong whole = (high + (1ul << 61)) >> 62;
    return (quarter_turns){(uint)whole, as_long(high - (whole << 62)), low};
}

// For a significand below 2^32; leaves `beyond` zero.
INLINE quarter_turns short_quarter_turns(ulong significand, int exponent)
{
    ulong carry = (significand * (two_over_pi_word(exponent, 1) >> 32)) >> 32;
    return nearest_quarter_turn(significand * two_over_pi_word(exponent, 0) + carry, 0);
}

INLINE quarter_turns long_quarter_turns(ulong significand, int exponent)
{
    ulong middle = two_over_pi_word(exponent, 1);
    ulong carry = mul_hi(significand, two_over_pi_word(exponent, 2));
    ulong low = significand * middle + carry;
    ulong high = significand * two_over_pi_word(exponent, 0) + mul_hi(significand, middle);
    return nearest_quarter_turn(high + (low < carry), low);
}

#endif
