/* Conversions. Narrowing a vector is slow, so one that is widened again is kept wide. */
#include "jit/ssa/ssa.h"

enum { MOST_LOGIC = 4 }; /* levels between the two */

static bool is_between_integers(const Value *value)
{
    return (value->opcode == OP_CONVERT || value->opcode == OP_CONVERT_UNSIGNED) &&
           !form_is_float(value->form) && !form_is_float(value->inputs[0]->form);
}

static bool is_bitwise(const Value *value)
{
    return value->opcode >= OP_AND && value->opcode <= OP_XOR;
}

/* A formula's bool is 0 or 1, and is made so. */
static bool negates_truth(const Value *value)
{
    return value->opcode == OP_SUBTRACT && ssa_is(value->inputs[0], 0) &&
           ssa_is_truth(value->inputs[1]);
}

static bool was_narrowed(const Value *value, Lane lane, int depth)
{
    if (is_between_integers(value))
        return value->inputs[0]->form.lane == lane ||
               (value->inputs[0]->form.lane > value->form.lane && ssa_is_truth(value));
    bool joins = value->opcode == OP_COMPOSE && value->input_count > 1 && ssa_is_truth(value);
    if (!depth || !(is_bitwise(value) || negates_truth(value) || joins))
        return false;
    for (size_t i = 0; i < value->input_count; i++) {
        if (was_narrowed(value->inputs[i], lane, depth - 1))
            return true;
    }
    return false;
}

static Value *widen_operands(Ssa *ssa, Value *a, Lane lane, bool is_signed)
{
    is_signed |= a->opcode == OP_SUBTRACT;
    Value *first = ssa_convert(ssa, a->inputs[0], lane, is_signed);
    return ssa_binary(ssa, a->opcode, first, ssa_convert(ssa, a->inputs[1], lane, is_signed));
}

static Value *convert_again(Ssa *ssa, const Value *a, Lane lane, bool is_signed)
{
    Value *source = a->inputs[0];
    bool was_signed = a->opcode == OP_CONVERT;
    bool keeps_truth = (a->form.count == 1 || (is_signed && was_signed)) && ssa_is_truth(source);
    if (lane < a->form.lane || keeps_truth)
        return ssa_convert(ssa, source, lane, was_signed);
    if (is_signed || source->form.lane != lane || a->form.count == 1)
        return NULL;
    return ssa_with(ssa, OP_AND, source, (INT64_C(1) << 8 * lane_bytes(a->form.lane)) - 1);
}

Value *ssa_simplify_conversion(Ssa *ssa, Value *a, Lane lane, bool is_signed)
{
    if (a->form.lane == lane)
        return a;
    if (lane >= F32 || form_is_float(a->form))
        return NULL;
    if (lane < a->form.lane && !is_signed)
        return ssa_convert(ssa, a, lane, true);
    if (is_between_integers(a))
        return convert_again(ssa, a, lane, is_signed);
    if (lane > a->form.lane) {
        bool passes = a->form.count > 1 && (is_bitwise(a) || negates_truth(a));
        return passes && was_narrowed(a, lane, MOST_LOGIC) ? widen_operands(ssa, a, lane, is_signed)
                                                           : NULL;
    }
    if (a->opcode == OP_AND && ssa_is(a->inputs[1], (INT64_C(1) << 8 * lane_bytes(lane)) - 1))
        return ssa_convert(ssa, a->inputs[0], lane, true);
    return NULL;
}

Value *ssa_convert(Ssa *ssa, Value *a, Lane lane, bool is_signed)
{
    a = ssa_resolved(a);
    Value *scalar = a->form.count > 1 && a->form.lane != lane ? ssa_splatted(ssa, a) : NULL;
    if (scalar)
        return ssa_splat(ssa, ssa_convert(ssa, scalar, lane, is_signed), a->form.count);
    is_signed |= form_is_float(a->form) && lane >= F32;
    /* Before it is cut into halves, which would hide where it came from. */
    Value *simpler = ssa_simplify_conversion(ssa, a, lane, is_signed);
    Opcode opcode = is_signed ? OP_CONVERT : OP_CONVERT_UNSIGNED;
    return simpler ? simpler : ssa_apply(ssa, opcode, form_of(lane, a->form.count), a, NULL, NULL);
}
