#include "jit/ssa/lanes.h"

#include "core/bits.h"
#include "core/decimal/powers.h"

#include <math.h>
#include <string.h>

typedef int8_t SignedI8;
typedef int16_t SignedI16;
typedef int32_t SignedI32;
typedef int64_t SignedI64;
typedef float SignedF32, UnsignedF32;
typedef double SignedF64, UnsignedF64;
typedef uint8_t UnsignedI8;
typedef uint16_t UnsignedI16;
typedef uint32_t UnsignedI32;
typedef uint64_t UnsignedI64;
typedef int8_t MaskI8;
typedef int16_t MaskI16;
typedef int32_t MaskI32, MaskF32;
typedef int64_t MaskI64, MaskF64;

static int population(uint64_t word)
{
    int count = 0;
    for (; word; word &= word - 1)
        count++;
    return count;
}

static float from_half(uint16_t half)
{
    uint32_t magnitude = half & 0x7FFFU, bits = magnitude << 13;
    float number;
    memcpy(&number, &bits, sizeof bits);
    number *= 0x1p112F;
    if (magnitude >= 0x7C00) {
        bits |= magnitude > 0x7C00 ? 0x7FC00000 : 0x7F800000;
        memcpy(&number, &bits, sizeof bits);
    }
    return copysignf(number, half >> 15 ? -1.0F : 1.0F);
}

static uint16_t to_half(float number)
{
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    uint32_t sign = bits >> 16 & 0x8000, magnitude = bits & 0x7FFFFFFF;
    if (isnan(number))
        return (uint16_t)(sign | 0x7E00 | (magnitude >> 13 & 0x3FF));
    if (fabsf(number) >= 65520)
        return (uint16_t)(sign | 0x7C00);
    if (fabsf(number) < 0x1p-14F)
        return (uint16_t)(sign | (uint32_t)rintf(fabsf(number) * 0x1p24F));
    return (uint16_t)(sign | (magnitude - 0x38000000 + 0xFFF + (magnitude >> 13 & 1)) >> 13);
}

/* Out of range the language leaves the result open, and C would not allow the cast. */
static int64_t truncated(double number)
{
    return fabs(number) < 0x1p63 ? (int64_t)number : INT64_MIN;
}

static int32_t truncated_to_32(double number)
{
    return fabs(number) < 0x1p31 ? (int32_t)number : INT32_MIN;
}

static uint64_t truncated_unsigned(double number)
{
    return number >= 0x1p63 && number < 0x1p64 ? (uint64_t)number : (uint64_t)truncated(number);
}

/* In `formula`, x, y and z are the inputs' lanes. */
#define LOOP(name, Out, In, formula)                                                               \
    static void name(void *restrict out, const void *a, const void *b, const void *c,              \
                     size_t count)                                                                 \
    {                                                                                              \
        for (size_t i = 0; i < count; i++) {                                                       \
            In x = ((const In *)a)[i], y = ((const In *)b)[i], z = ((const In *)c)[i];             \
            (void)y, (void)z;                                                                      \
            ((Out *)out)[i] = (Out)(formula);                                                      \
        }                                                                                          \
    }

/* Each list calls f(opcode, lane, kind of result, kind of input, formula). */
/* clang-format off */
#define ON_ALL(f, lane) \
    f(MIN, lane, Signed, Signed, x < y ? x : y) \
    f(MAX, lane, Signed, Signed, x > y ? x : y) \
    f(EQUAL, lane, Mask, Signed, -(x == y)) \
    f(UNEQUAL, lane, Mask, Signed, -(x != y)) \
    f(LESS, lane, Mask, Signed, -(x < y)) \
    f(AT_MOST, lane, Mask, Signed, -(x <= y)) \
    f(AND, lane, Mask, Mask, (x & y)) \
    f(OR, lane, Mask, Mask, x | y) \
    f(XOR, lane, Mask, Mask, x ^ y) \
    f(SELECT, lane, Mask, Mask, (x & y) | (~x & z))

#define COUNT (y & (8 * sizeof x - 1))
#define ON_INTEGERS(f, lane) \
    ON_ALL(f, lane) \
    f(ADD, lane, Unsigned, Unsigned, x + y) \
    f(SUBTRACT, lane, Unsigned, Unsigned, x - y) \
    f(MULTIPLY, lane, Unsigned, Unsigned, 1U * x * y) \
    f(DIVIDE, lane, Unsigned, Signed, y == -1 ? 0 - (uint64_t)x : (uint64_t)(y ? x / y : 0)) \
    f(REMAINDER, lane, Signed, Signed, y == -1 || !y ? 0 : x % y) \
    f(DIVIDE_UNSIGNED, lane, Unsigned, Unsigned, y ? x / y : 0) \
    f(REMAINDER_UNSIGNED, lane, Unsigned, Unsigned, y ? x % y : 0) \
    f(SHIFT_LEFT, lane, Unsigned, Unsigned, x << COUNT) \
    f(SHIFT_RIGHT, lane, Signed, Signed, x >> COUNT) \
    f(SHIFT_RIGHT_UNSIGNED, lane, Unsigned, Unsigned, x >> COUNT) \
    f(MIN_UNSIGNED, lane, Unsigned, Unsigned, x < y ? x : y) \
    f(MAX_UNSIGNED, lane, Unsigned, Unsigned, x > y ? x : y) \
    f(LEADING_ZEROS, lane, Unsigned, Unsigned, (x ? leading_zeros(x) : 64) - 64 + 8 * sizeof x) \
    f(POPULATION, lane, Unsigned, Unsigned, population(x)) \
    f(LESS_UNSIGNED, lane, Mask, Unsigned, -(x < y)) \
    f(AT_MOST_UNSIGNED, lane, Mask, Unsigned, -(x <= y))

#define FOR_FLOAT(name) name##f
#define FOR_DOUBLE(name) name
#define ON_FLOATS(f, lane, named) \
    ON_ALL(f, lane) \
    f(ADD, lane, Signed, Signed, x + y) \
    f(SUBTRACT, lane, Signed, Signed, x - y) \
    f(MULTIPLY, lane, Signed, Signed, (x * y)) \
    f(DIVIDE, lane, Signed, Signed, x / y) \
    f(FMA, lane, Signed, Signed, named(fma)(x, y, z)) \
    f(SQRT, lane, Signed, Signed, named(sqrt)(x)) \
    f(RINT, lane, Signed, Signed, named(rint)(x)) \
    f(FLOOR, lane, Signed, Signed, named(floor)(x)) \
    f(CEIL, lane, Signed, Signed, named(ceil)(x)) \
    f(TRUNC, lane, Signed, Signed, named(trunc)(x))

#define OPERATIONS(f) \
    ON_INTEGERS(f, I8) ON_INTEGERS(f, I16) ON_INTEGERS(f, I32) ON_INTEGERS(f, I64) \
    ON_FLOATS(f, F32, FOR_FLOAT) ON_FLOATS(f, F64, FOR_DOUBLE) \
    f(MULTIPLY_HIGH, I64, Unsigned, Unsigned, wide_product(x, y).high) \
    f(MULTIPLY_HALVES, I64, Unsigned, Unsigned, (x & UINT32_MAX) * (y & UINT32_MAX))

/* And these f(from, to, formula if signed, formula if not). */
#define TO_FLOATS(f, from) f(from, F32, x, x) f(from, F64, x, x)
#define FROM_INTEGER(f, from) \
    f(from, I8, x, x) f(from, I16, x, x) f(from, I32, x, x) f(from, I64, x, x) TO_FLOATS(f, from)
#define FROM_FLOAT(f, from) \
    f(from, I8, truncated_to_32(x), truncated_to_32(x)) \
    f(from, I16, truncated_to_32(x), truncated_to_32(x)) \
    f(from, I32, truncated_to_32(x), truncated(x)) \
    f(from, I64, truncated(x), truncated_unsigned(x)) \
    TO_FLOATS(f, from)
#define CONVERSIONS(f) \
    FROM_INTEGER(f, I8) FROM_INTEGER(f, I16) FROM_INTEGER(f, I32) FROM_INTEGER(f, I64) \
    FROM_FLOAT(f, F32) FROM_FLOAT(f, F64)
/* clang-format on */

#define DEFINE_OPERATION(opcode, lane, Out, In, formula)                                           \
    LOOP(loop_##opcode##_##lane, Out##lane, In##lane, formula)
#define DEFINE_CONVERSION(from, to, if_signed, if_unsigned)                                        \
    LOOP(signed_##from##_##to, Signed##to, Signed##from, if_signed)                                \
    LOOP(unsigned_##from##_##to, Unsigned##to, Unsigned##from, if_unsigned)

/* NOLINTBEGIN(bugprone-signed-char-misuse): a lane of 8 bits is a number. */
OPERATIONS(DEFINE_OPERATION)
CONVERSIONS(DEFINE_CONVERSION)
/* NOLINTEND(bugprone-signed-char-misuse) */
LOOP(loop_from_half, float, uint16_t, from_half(x))
LOOP(loop_to_half, uint16_t, float, to_half(x))

#define LIST_OPERATION(opcode, lane, ...) [OP_##opcode][lane] = loop_##opcode##_##lane,
#define LIST_CONVERSION(from, to, ...) [from][to] = {signed_##from##_##to, unsigned_##from##_##to},

LaneLoop *lanes_loop(Opcode opcode, Form result, Form operand)
{
    static LaneLoop *const operations[OPCODES][LANE_KINDS] = {[OP_FROM_HALF][I16] = loop_from_half,
                                                              [OP_TO_HALF][F32] = loop_to_half,
                                                              OPERATIONS(LIST_OPERATION)};
    static LaneLoop *const conversions[LANE_KINDS][LANE_KINDS][2] = {CONVERSIONS(LIST_CONVERSION)};
    if (opcode == OP_CONVERT || opcode == OP_CONVERT_UNSIGNED)
        return conversions[operand.lane][result.lane][opcode == OP_CONVERT_UNSIGNED];
    return operations[opcode][operand.lane];
}
