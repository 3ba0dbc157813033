/* The operations that have no instruction, in terms of those that have. */
#include "jit/x86/emitter.h"

static bool is_unsigned(Opcode opcode)
{
    return opcode == OP_DIVIDE_UNSIGNED || opcode == OP_REMAINDER_UNSIGNED ||
           opcode == OP_SHIFT_RIGHT_UNSIGNED || opcode == OP_MIN_UNSIGNED ||
           opcode == OP_MAX_UNSIGNED || opcode == OP_LESS_UNSIGNED ||
           opcode == OP_AT_MOST_UNSIGNED || opcode == OP_LEADING_ZEROS || opcode == OP_POPULATION;
}

static Value *lane_by_lane(Ssa *ssa, Opcode opcode, Form form, Value *const *inputs)
{
    Source sources[WIDEST_VECTOR];
    for (size_t i = 0; i < form.count; i++) {
        Value *a = ssa_lanes(ssa, inputs[0], i, 1);
        Value *b = inputs[1] ? ssa_lanes(ssa, inputs[1], i, 1) : NULL;
        sources[i] = (Source){ssa_apply(ssa, opcode, form_of(form.lane, 1), a, b, NULL), 0};
    }
    return ssa_compose(ssa, sources, form.count);
}

static Value *in_wider_lanes(Ssa *ssa, Opcode opcode, Value *const *inputs, Lane lane)
{
    Value *a = ssa_convert(ssa, inputs[0], lane, !is_unsigned(opcode));
    Value *result = inputs[1] ? ssa_binary(ssa, opcode, a,
                                           ssa_convert(ssa, inputs[1], lane, !is_unsigned(opcode)))
                              : ssa_unary(ssa, opcode, a);
    Lane own = inputs[0]->form.lane;
    if (opcode == OP_LEADING_ZEROS)
        result =
            ssa_with(ssa, OP_SUBTRACT, result, 8 * (int64_t)(lane_bytes(lane) - lane_bytes(own)));
    return opcode_compares(opcode) ? result : ssa_convert(ssa, result, own, true);
}

static Value *sign_bits(Ssa *ssa, Form form)
{
    return ssa_integer(ssa, form, (int64_t)(UINT64_C(1) << (8 * lane_bytes(form.lane) - 1)));
}

static Value *high_half(Ssa *ssa, Value *a)
{
    return ssa_with(ssa, OP_SHIFT_RIGHT_UNSIGNED, a, 32);
}

static Value *low_half(Ssa *ssa, Value *a)
{
    return ssa_with(ssa, OP_AND, a, UINT32_MAX);
}

/* ---- Conversions ----------------------------------------------------------------------------- */

/* Each half goes into the fraction of a double, and only their sum rounds. */
static Value *longs_to_doubles(Ssa *ssa, Value *a, bool is_signed)
{
    Form form = form_of(F64, a->form.count);
    Value *low = ssa_with(ssa, OP_OR, low_half(ssa, a), 0x4330000000000000);
    Value *high =
        ssa_with(ssa, OP_XOR, high_half(ssa, a), 0x4530000000000000 + (is_signed ? 0x80000000 : 0));
    Value *bias = ssa_real(ssa, form, 0x1p84 + 0x1p52 + (is_signed ? 0x1p63 : 0));
    high = ssa_binary(ssa, OP_SUBTRACT, ssa_bitcast(ssa, high, form), bias);
    return ssa_binary(ssa, OP_ADD, high, ssa_bitcast(ssa, low, form));
}

static Value *unsigned_to_float(Ssa *ssa, Value *a, Form form)
{
    if (a->form.lane == I64) {
        Value *odd = ssa_binary(ssa, OP_OR, ssa_with(ssa, OP_SHIFT_RIGHT_UNSIGNED, a, 1),
                                ssa_with(ssa, OP_AND, a, 1));
        Value *half = ssa_convert(ssa, odd, form.lane, true);
        return ssa_select(ssa, ssa_with(ssa, OP_LESS, a, 0), ssa_binary(ssa, OP_ADD, half, half),
                          ssa_convert(ssa, a, form.lane, true));
    }
    if (form.count == 1)
        return ssa_convert(ssa, ssa_convert(ssa, a, I64, false), form.lane, true);
    int64_t shift;
    if (a->opcode == OP_SHIFT_RIGHT_UNSIGNED && ssa_is_uniform(a->inputs[1], &shift))
        return ssa_convert(ssa, a, form.lane, true);
    Value *high = ssa_convert(ssa, ssa_with(ssa, OP_SHIFT_RIGHT_UNSIGNED, a, 16), form.lane, true);
    Value *low = ssa_convert(ssa, ssa_with(ssa, OP_AND, a, 0xFFFF), form.lane, true);
    return ssa_apply(ssa, OP_FMA, form, high, ssa_real(ssa, form, 0x1p16), low);
}

/* A number that is too great converts to the sign bit alone. */
static Value *float_to_unsigned(Ssa *ssa, Value *a, Lane lane)
{
    Value *limit = ssa_real(ssa, a->form, lane == I64 ? 0x1p63 : 0x1p31);
    Value *small = ssa_convert(ssa, a, lane, true);
    Value *rest = ssa_convert(ssa, ssa_binary(ssa, OP_SUBTRACT, a, limit), lane, true);
    Value *is_great = ssa_with(ssa, OP_SHIFT_RIGHT, small, lane == I64 ? 63 : 31);
    return ssa_binary(ssa, OP_OR, small, ssa_binary(ssa, OP_AND, rest, is_great));
}

static Value *rewrite_conversion(Ssa *ssa, Opcode opcode, Form form, Value *const *inputs)
{
    Value *a = inputs[0];
    bool is_signed = opcode == OP_CONVERT;
    if (form_is_float(a->form) == form_is_float(form))
        return NULL;
    Lane integer = form_is_float(form) ? a->form.lane : form.lane;
    if (integer < I32)
        return ssa_convert(ssa, ssa_convert(ssa, a, I32, is_signed || form.lane < I32), form.lane,
                           true);
    if (has_avx512(ssa) && form.count > 1 && (is_signed || form_is_float(form)))
        return NULL;
    if (integer == I64 && form.count > 1 && !has_avx512(ssa))
        return form.lane == F64 ? longs_to_doubles(ssa, a, is_signed)
                                : lane_by_lane(ssa, opcode, form, inputs);
    if (is_signed)
        return NULL;
    return form_is_float(form) ? unsigned_to_float(ssa, a, form)
                               : float_to_unsigned(ssa, a, form.lane);
}

/* ---- Vectors of integers --------------------------------------------------------------------- */

static bool fits_low_half(const Value *a)
{
    int64_t number;
    if (a->opcode == OP_SHIFT_RIGHT_UNSIGNED)
        return ssa_is_uniform(a->inputs[1], &number) && number >= 32;
    if (a->opcode == OP_AND)
        return fits_low_half(a->inputs[1]);
    if (a->opcode == OP_XOR)
        return fits_low_half(a->inputs[0]) && fits_low_half(a->inputs[1]);
    if (a->opcode == OP_COMPOSE && a->input_count == 1)
        return fits_low_half(a->inputs[0]);
    return (a->opcode == OP_CONVERT_UNSIGNED && a->inputs[0]->form.lane < I64) ||
           (ssa_is_uniform(a, &number) && number == (uint32_t)number);
}

static Value *multiply_longs(Ssa *ssa, Value *a, Value *b)
{
    Value *cross = ssa_integer(ssa, a->form, 0);
    if (!fits_low_half(a))
        cross = ssa_binary(ssa, OP_MULTIPLY_HALVES, high_half(ssa, a), b);
    if (!fits_low_half(b))
        cross = ssa_binary(ssa, OP_ADD, cross,
                           ssa_binary(ssa, OP_MULTIPLY_HALVES, a, high_half(ssa, b)));
    Value *low = ssa_binary(ssa, OP_MULTIPLY_HALVES, a, b);
    return ssa_binary(ssa, OP_ADD, low, ssa_with(ssa, OP_SHIFT_LEFT, cross, 32));
}

static Value *multiply_high(Ssa *ssa, Value *a, Value *b)
{
    Value *a_high = high_half(ssa, a), *b_high = high_half(ssa, b);
    Value *carry = high_half(ssa, ssa_binary(ssa, OP_MULTIPLY_HALVES, a, b));
    Value *first = ssa_binary(ssa, OP_ADD, ssa_binary(ssa, OP_MULTIPLY_HALVES, a_high, b), carry);
    Value *second = ssa_binary(ssa, OP_MULTIPLY_HALVES, a, b_high);
    second = ssa_binary(ssa, OP_ADD, second, low_half(ssa, first));
    Value *high = ssa_binary(ssa, OP_MULTIPLY_HALVES, a_high, b_high);
    high = ssa_binary(ssa, OP_ADD, high, high_half(ssa, first));
    return ssa_binary(ssa, OP_ADD, high, high_half(ssa, second));
}

/* A double's quotient of 32-bit integers never rounds up to the next integer. */
static Value *divide(Ssa *ssa, Opcode opcode, Value *a, Value *b)
{
    bool is_signed = !is_unsigned(opcode);
    Value *dividend = ssa_convert(ssa, a, F64, is_signed);
    Value *quotient = ssa_binary(ssa, OP_DIVIDE, dividend, ssa_convert(ssa, b, F64, is_signed));
    quotient = ssa_convert(ssa, quotient, a->form.lane, is_signed);
    if (opcode == OP_DIVIDE || opcode == OP_DIVIDE_UNSIGNED)
        return quotient;
    return ssa_binary(ssa, OP_SUBTRACT, a, ssa_binary(ssa, OP_MULTIPLY, quotient, b));
}

static Value *rewrite_shift(Ssa *ssa, Opcode opcode, Value *const *inputs)
{
    Value *a = inputs[0], *b = inputs[1];
    Lane lane = a->form.lane;
    int64_t count;
    if (!ssa_is_uniform(b, &count) && lane < I32)
        return in_wider_lanes(ssa, opcode, inputs, I32);
    if (opcode == OP_SHIFT_RIGHT && (lane == I8 || (lane == I64 && !has_avx512(ssa)))) {
        if (ssa_is(b, lane == I8 ? 7 : 63))
            return ssa_with(ssa, OP_LESS, a, 0);
        Value *sign = ssa_binary(ssa, OP_SHIFT_RIGHT_UNSIGNED, sign_bits(ssa, a->form), b);
        Value *shifted = ssa_binary(ssa, OP_SHIFT_RIGHT_UNSIGNED, a, b);
        return ssa_binary(ssa, OP_SUBTRACT, ssa_binary(ssa, OP_XOR, shifted, sign), sign);
    }
    if (lane != I8)
        return NULL;
    Value *pairs = ssa_bitcast(ssa, a, form_of(I16, a->form.count / 2));
    Value *shifted = ssa_bitcast(ssa, ssa_with(ssa, opcode, pairs, count), a->form);
    return ssa_with(ssa, OP_AND, shifted, opcode == OP_SHIFT_LEFT ? 0xFF << count : 0xFF >> count);
}

static Value *by_choice(Ssa *ssa, Opcode opcode, Value *a, Value *b)
{
    Opcode less = is_unsigned(opcode) ? OP_LESS_UNSIGNED : OP_LESS;
    bool is_min = opcode == OP_MIN || opcode == OP_MIN_UNSIGNED;
    Value *takes_a = is_min ? ssa_binary(ssa, less, a, b) : ssa_binary(ssa, less, b, a);
    if (a->form.count == 1)
        return ssa_select(ssa, takes_a, a, b);
    /* As floats, or the choice would be simplified to the operation that it replaces. */
    Form form = form_of(F64, a->form.count);
    Value *chosen = ssa_select(ssa, takes_a, ssa_bitcast(ssa, a, form), ssa_bitcast(ssa, b, form));
    return ssa_bitcast(ssa, chosen, a->form);
}

static Value *rewrite_comparison(Ssa *ssa, Opcode opcode, Value *a, Value *b)
{
    if (opcode == OP_EQUAL || opcode == OP_LESS || form_bytes(a->form) > 32)
        return NULL;
    if (opcode == OP_LESS_UNSIGNED) {
        Value *sign = sign_bits(ssa, a->form), *flipped = ssa_binary(ssa, OP_XOR, a, sign);
        return ssa_binary(ssa, OP_LESS, flipped, ssa_binary(ssa, OP_XOR, b, sign));
    }
    Value *opposite =
        opcode == OP_UNEQUAL
            ? ssa_binary(ssa, OP_EQUAL, a, b)
            : ssa_binary(ssa, opcode == OP_AT_MOST ? OP_LESS : OP_LESS_UNSIGNED, b, a);
    return ssa_with(ssa, OP_XOR, opposite, -1);
}

static Value *rewrite_integers(Ssa *ssa, Opcode opcode, Form form, Value *const *inputs)
{
    Value *a = inputs[0], *b = inputs[1];
    switch (opcode) {
    case OP_MULTIPLY:
        if (form.lane == I8)
            return in_wider_lanes(ssa, opcode, inputs, I16);
        return form.lane == I64 ? multiply_longs(ssa, a, b) : NULL;
    case OP_MULTIPLY_HIGH:
        return multiply_high(ssa, a, b);
    case OP_DIVIDE:
    case OP_DIVIDE_UNSIGNED:
    case OP_REMAINDER:
    case OP_REMAINDER_UNSIGNED:
        return form.lane == I64 ? lane_by_lane(ssa, opcode, form, inputs)
                                : divide(ssa, opcode, a, b);
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT:
    case OP_SHIFT_RIGHT_UNSIGNED:
        return rewrite_shift(ssa, opcode, inputs);
    case OP_MIN:
    case OP_MAX:
    case OP_MIN_UNSIGNED:
    case OP_MAX_UNSIGNED:
        return form.lane == I64 && !has_avx512(ssa) ? by_choice(ssa, opcode, a, b) : NULL;
    case OP_LEADING_ZEROS:
    case OP_POPULATION:
        return lane_by_lane(ssa, opcode, form, inputs);
    default:
        return opcode_compares(opcode) ? rewrite_comparison(ssa, opcode, a, b) : NULL;
    }
}

Value *x86_rewrite(Ssa *ssa, Opcode opcode, Form form, Value *const *inputs)
{
    Value *a = inputs[0];
    if (opcode == OP_CONVERT || opcode == OP_CONVERT_UNSIGNED)
        return rewrite_conversion(ssa, opcode, form, inputs);
    if (opcode == OP_FROM_HALF || opcode == OP_TO_HALF) {
        if (form.count > 1)
            return NULL;
        Value *four =
            ssa_apply(ssa, opcode, form_of(form.lane, 4), ssa_splat(ssa, a, 4), NULL, NULL);
        return ssa_lanes(ssa, four, 0, 1);
    }
    if (opcode == OP_SELECT || form_is_float(a->form))
        return NULL;
    if (form.count > 1)
        return rewrite_integers(ssa, opcode, form, inputs);
    if (a->form.lane < I32)
        return in_wider_lanes(ssa, opcode, inputs, I32);
    bool is_extreme = opcode >= OP_MIN && opcode <= OP_MAX_UNSIGNED;
    return is_extreme ? by_choice(ssa, opcode, a, inputs[1]) : NULL;
}
