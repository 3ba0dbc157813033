#include "compiler/ir/number.h"

#include "core/decimal/decimal.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static Number integer(bool is_negative, uint64_t magnitude)
{
    is_negative = is_negative && magnitude;
    return (Number){KIND_SIGNED, is_negative, magnitude,
                    is_negative ? -(double)magnitude : (double)magnitude};
}

static Number from_bits(uint64_t bits, bool is_negative)
{
    return integer(is_negative, is_negative ? 0 - bits : bits);
}

Number number_bool(bool value)
{
    return (Number){KIND_BOOL, false, value, value};
}

Number number_integer(int64_t value)
{
    return from_bits((uint64_t)value, value < 0);
}

Number number_unsigned(uint64_t value)
{
    return integer(false, value);
}

Number number_float(double value)
{
    return (Number){.kind = KIND_FLOAT, .real = value};
}

uint64_t number_bits(Number number)
{
    return number.is_negative ? 0 - number.magnitude : number.magnitude;
}

bool number_identical(Number a, Number b)
{
    return a.kind == b.kind && a.magnitude == b.magnitude && a.real == b.real &&
           !signbit(a.real) == !signbit(b.real);
}

static uint64_t largest_magnitude(clave_type type, bool is_negative)
{
    uint64_t all_ones = UINT64_MAX >> (64 - 8 * type_info[type].size);
    if (type_info[type].kind == KIND_SIGNED)
        return all_ones / 2 + is_negative;
    return is_negative ? 0 : all_ones;
}

bool number_fits(Number number, clave_type type)
{
    return type_is_float(type_of_parts(type)) ||
           number.magnitude <= largest_magnitude(type, number.is_negative);
}

Number number_cast(Number number, clave_type type)
{
    if (type == CLAVE_BOOL)
        return number_bool(number.real != 0);
    if (type_is_float(type_of_parts(type)))
        return number_float(type_of_parts(type) == CLAVE_F32 ? (float)number.real : number.real);
    if (number.kind == KIND_FLOAT) {
        uint64_t largest = largest_magnitude(type, number.real < 0);
        double size = isnan(number.real) ? 0 : fabs(number.real);
        return integer(number.real < 0, size >= (double)largest ? largest : (uint64_t)size);
    }
    uint64_t all_ones = UINT64_MAX >> (64 - 8 * type_info[type].size);
    uint64_t bits = number_bits(number) & all_ones;
    bool is_negative = bits > largest_magnitude(type, false);
    return from_bits(is_negative ? bits | ~all_ones : bits, is_negative);
}

void number_store(Number number, clave_type type, void *element)
{
    number = number_cast(number, type);
    union {
        uint64_t bits; /* devices are little-endian, so narrower integers are its first bytes */
        double f64;
        float f32;
    } value = {type == CLAVE_BOOL ? 0 - number.magnitude : number_bits(number)};
    if (type == CLAVE_F64)
        value.f64 = number.real;
    else if (type == CLAVE_F32)
        value.f32 = (float)number.real;
    memcpy(element, &value, (size_t)type_info[type].size);
}

NumberText number_text(Number number)
{
    NumberText out;
    if (number.kind == KIND_FLOAT)
        decimal_format_f64(number.real, out.text);
    else
        snprintf(out.text, sizeof out.text, "%s%" PRIu64, number.is_negative ? "-" : "",
                 number.magnitude);
    return out;
}

static bool either_is_float(const Number *operands)
{
    return operands[0].kind == KIND_FLOAT || operands[1].kind == KIND_FLOAT;
}

Number number_negate(const Number *operands)
{
    Number a = operands[0];
    return a.kind == KIND_FLOAT ? number_float(-a.real) : integer(!a.is_negative, a.magnitude);
}

Number number_add(const Number *operands)
{
    Number a = operands[0], b = operands[1];
    bool same_sign = a.is_negative == b.is_negative;
    if (either_is_float(operands) || (same_sign && a.magnitude > UINT64_MAX - b.magnitude))
        return number_float(a.real + b.real);
    if (same_sign)
        return integer(a.is_negative, a.magnitude + b.magnitude);
    return a.magnitude > b.magnitude ? integer(a.is_negative, a.magnitude - b.magnitude)
                                     : integer(b.is_negative, b.magnitude - a.magnitude);
}

Number number_subtract(const Number *operands)
{
    if (either_is_float(operands))
        return number_float(operands[0].real - operands[1].real);
    return number_add((Number[]){operands[0], number_negate(&operands[1])});
}

Number number_multiply(const Number *operands)
{
    Number a = operands[0], b = operands[1];
    if (either_is_float(operands) || (b.magnitude && a.magnitude > UINT64_MAX / b.magnitude))
        return number_float(a.real * b.real);
    return integer(a.is_negative != b.is_negative, a.magnitude * b.magnitude);
}

Number number_divide(const Number *operands)
{
    return number_float(operands[0].real / operands[1].real);
}

Number number_remainder(const Number *operands)
{
    Number a = operands[0], b = operands[1];
    if (either_is_float(operands)) {
        double rest = fmod(a.real, b.real);
        if (rest == 0)
            return number_float(copysign(0, b.real));
        return number_float((rest < 0) != (b.real < 0) ? rest + b.real : rest);
    }
    uint64_t rest = b.magnitude ? a.magnitude % b.magnitude : 0;
    bool wraps = rest && a.is_negative != b.is_negative;
    return integer(b.is_negative, wraps ? b.magnitude - rest : rest);
}

Number number_floor_divide(const Number *operands)
{
    Number a = operands[0], b = operands[1];
    if (either_is_float(operands)) {
        double rest = fmod(a.real, b.real);
        double quotient = round((a.real - rest) / b.real) - (rest && (rest < 0) != (b.real < 0));
        return number_float(b.real == 0     ? a.real / b.real
                            : quotient == 0 ? copysign(0, a.real / b.real)
                                            : quotient);
    }
    if (b.magnitude == 0)
        return number_integer(0);
    bool is_negative = a.is_negative != b.is_negative;
    return integer(is_negative,
                   a.magnitude / b.magnitude + (is_negative && a.magnitude % b.magnitude));
}

Number number_power(const Number *operands)
{
    Number base = operands[0], exponent = operands[1];
    if (either_is_float(operands) || exponent.is_negative)
        return number_float(pow(base.real, exponent.real));
    Number power = number_integer(1);
    for (uint64_t bits = exponent.magnitude; bits; bits /= 2) {
        if (bits & 1)
            power = number_multiply((Number[]){power, base});
        base = number_multiply((Number[]){base, base});
    }
    return power.kind == KIND_FLOAT ? number_float(pow(operands[0].real, exponent.real)) : power;
}

Number number_less(const Number *operands)
{
    if (either_is_float(operands))
        return number_bool(operands[0].real < operands[1].real);
    return number_bool(number_subtract(operands).real < 0);
}

Number number_equal(const Number *operands)
{
    if (either_is_float(operands))
        return number_bool(operands[0].real == operands[1].real);
    return number_bool(number_subtract(operands).real == 0);
}

Number number_less_equal(const Number *operands)
{
    return number_bool(number_less(operands).magnitude || number_equal(operands).magnitude);
}

Number number_not_equal(const Number *operands)
{
    return number_bool(!number_equal(operands).magnitude);
}

static Number bitwise_result(const Number *operands, uint64_t bits, bool is_negative)
{
    bool is_bool = operands[0].kind == KIND_BOOL && operands[1].kind == KIND_BOOL;
    return is_bool ? number_bool(bits) : from_bits(bits, is_negative);
}

Number number_and(const Number *operands)
{
    return bitwise_result(operands, number_bits(operands[0]) & number_bits(operands[1]),
                          operands[0].is_negative && operands[1].is_negative);
}

Number number_or(const Number *operands)
{
    return bitwise_result(operands, number_bits(operands[0]) | number_bits(operands[1]),
                          operands[0].is_negative || operands[1].is_negative);
}

Number number_xor(const Number *operands)
{
    return bitwise_result(operands, number_bits(operands[0]) ^ number_bits(operands[1]),
                          operands[0].is_negative != operands[1].is_negative);
}

Number number_invert(const Number *operands)
{
    if (operands[0].kind == KIND_BOOL)
        return number_bool(!operands[0].magnitude);
    return number_subtract((Number[]){number_integer(-1), operands[0]});
}

/* As for arrays, a negative count shifts every bit out. */
Number number_shift_left(const Number *operands)
{
    if (operands[1].is_negative || operands[0].magnitude == 0)
        return number_integer(0);
    Number scale = number_power((Number[]){number_integer(2), operands[1]});
    return number_multiply((Number[]){operands[0], scale});
}

Number number_shift_right(const Number *operands)
{
    if (operands[1].is_negative || operands[1].magnitude >= 64)
        return number_integer(-operands[0].is_negative);
    Number scale = number_unsigned(UINT64_C(1) << operands[1].magnitude);
    return number_floor_divide((Number[]){operands[0], scale});
}

static Number pick(const Number *operands, bool takes_first)
{
    Number picked = operands[takes_first ? 0 : 1];
    if (either_is_float(operands))
        return number_float(picked.real);
    return operands[0].kind == operands[1].kind ? picked
                                                : integer(picked.is_negative, picked.magnitude);
}

Number number_minimum(const Number *operands)
{
    return pick(operands, isnan(operands[0].real) || number_less(operands).magnitude);
}

Number number_maximum(const Number *operands)
{
    return pick(operands, !isnan(operands[1].real) && !number_less(operands).magnitude);
}

Number number_select(const Number *operands)
{
    return pick(operands + 1, operands[0].real != 0);
}
