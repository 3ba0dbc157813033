/* Values that are computed lane by lane. Every float is rounded, so that nothing is contracted. */
#include "jit/ptx/writer.h"

/* `on_integers` ends with the kind of its type: s, u or b. */
static const struct {
    const char *on_integers, *on_floats;
} names[OPCODES] = {
    [OP_ADD] = {"add.s", "add.rn.f"},
    [OP_SUBTRACT] = {"sub.s", "sub.rn.f"},
    [OP_MULTIPLY] = {"mul.lo.s", "mul.rn.f"},
    [OP_AND] = {"and.b", "and.b"},
    [OP_OR] = {"or.b", "or.b"},
    [OP_XOR] = {"xor.b", "xor.b"},
    [OP_DIVIDE] = {"div.s", "div.rn.f"},
    [OP_DIVIDE_UNSIGNED] = {"div.u"},
    [OP_REMAINDER] = {"rem.s"},
    [OP_REMAINDER_UNSIGNED] = {"rem.u"},
    [OP_MULTIPLY_HIGH] = {"mul.hi.u"},
    [OP_SHIFT_LEFT] = {"shl.b"},
    [OP_SHIFT_RIGHT] = {"shr.s"},
    [OP_SHIFT_RIGHT_UNSIGNED] = {"shr.u"},
    [OP_MIN] = {"min.s"},
    [OP_MAX] = {"max.s"},
    [OP_MIN_UNSIGNED] = {"min.u"},
    [OP_MAX_UNSIGNED] = {"max.u"},
    [OP_FMA] = {NULL, "fma.rn.f"},
    [OP_SQRT] = {NULL, "sqrt.rn.f"},
    [OP_EQUAL] = {"setp.eq.s", "setp.eq.f"},
    [OP_UNEQUAL] = {"setp.ne.s", "setp.neu.f"},
    [OP_LESS] = {"setp.lt.s", "setp.lt.f"},
    [OP_AT_MOST] = {"setp.le.s", "setp.le.f"},
    [OP_LESS_UNSIGNED] = {"setp.lt.u"},
    [OP_AT_MOST_UNSIGNED] = {"setp.le.u"},
    [OP_SELECT] = {"selp.b", "selp.b"},
};

static const char *name_of(const Writer *w, Opcode opcode, Lane lane)
{
    const char *name = lane >= F32 ? names[opcode].on_floats : names[opcode].on_integers;
    if (!name)
        give_up(w);
    return text_format(w->ssa->arena, "%s%d", name, bits_of(lane));
}

static Register input_of(const Writer *w, const Value *value, size_t which, size_t lane)
{
    return w->lanes[value->inputs[which]->id][lane];
}

static Register extended(Writer *w, Register word, Lane lane, bool is_signed)
{
    if (lane >= I32)
        return word;
    const char *operation = lane == I8  ? is_signed ? "cvt.s32.s8" : "cvt.u32.u8"
                            : is_signed ? "cvt.s32.s16"
                                        : "cvt.u32.u16";
    return compute(w, 32, operation, "%s", word);
}

static Register choose(Writer *w, Lane lane, Register a, Register b, Register takes_a)
{
    return compute(w, bits_of(lane), name_of(w, OP_SELECT, lane), "%s, %s, %s", a, b, takes_a);
}

static Register compare(Writer *w, const Value *value, size_t lane)
{
    Register **predicates = &w->predicates[value->id];
    if (!*predicates)
        *predicates = ARENA_NEW(w->ssa->arena, Register, value->form.count);
    (*predicates)[lane] =
        compute(w, 1, name_of(w, value->opcode, value->inputs[0]->form.lane), "%s, %s",
                input_of(w, value, 0, lane), input_of(w, value, 1, lane));
    return choose(w, value->form.lane, value->form.count > 1 ? "-1" : "1", "0",
                  (*predicates)[lane]);
}

static const char *type_of(const Writer *w, Lane lane, bool is_signed)
{
    return text_format(w->ssa->arena, "%c%d",
                       lane >= F32 ? 'f'
                       : is_signed ? 's'
                                   : 'u',
                       bits_of(lane));
}

static Register convert(Writer *w, const Value *value, Register a)
{
    bool is_signed = value->opcode == OP_CONVERT;
    Lane from = value->inputs[0]->form.lane, to = value->form.lane;
    a = is_signed ? a : extended(w, a, from, false);
    const char *rounding = to < F32 ? from >= F32 ? ".rzi" : "" : from == F32 ? "" : ".rn";
    const char *operation = text_format(w->ssa->arena, "cvt%s.%s.%s", rounding,
                                        type_of(w, to, is_signed), type_of(w, from, is_signed));
    a = compute(w, bits_of(to), operation, "%s", a);
    return from < to ? a : extended(w, a, to, true);
}

static Register combine(Writer *w, const Value *value, size_t lane)
{
    Opcode opcode = value->opcode;
    Lane own = value->form.lane;
    Register a = input_of(w, value, 0, lane), b = input_of(w, value, 1, lane);
    if (own >= F32 && (opcode == OP_MIN || opcode == OP_MAX))
        return choose(w, own, a, b,
                      compute(w, 1, name_of(w, OP_LESS, own), "%s, %s", opcode == OP_MIN ? a : b,
                              opcode == OP_MIN ? b : a));
    if (opcode == OP_DIVIDE_UNSIGNED || opcode == OP_REMAINDER_UNSIGNED ||
        opcode == OP_SHIFT_RIGHT_UNSIGNED) {
        a = extended(w, a, own, false);
        b = extended(w, b, own, false);
    }
    if (own == I64 && opcode >= OP_SHIFT_LEFT && opcode <= OP_SHIFT_RIGHT_UNSIGNED)
        b = compute(w, 32, "cvt.u32.u64", "%s", b);
    Register result = compute(w, bits_of(own), name_of(w, opcode, own), "%s, %s", a, b);
    return opcode >= OP_AND && opcode <= OP_XOR ? result : extended(w, result, own, true);
}

static Register count_signs(Writer *w, const Value *vector)
{
    Register count = "0";
    for (size_t i = 0; i < vector->form.count; i++) {
        Register is_set = compute(w, 1, name_of(w, OP_LESS, form_of_bits(vector->form).lane),
                                  "%s, 0", w->lanes[vector->id][i]);
        count = compute(w, 32, "add.s32", "%s, %s", choose(w, I32, "1", "0", is_set), count);
    }
    return count;
}

static Register round_to_whole(Writer *w, const Value *value, Register a)
{
    int bits = bits_of(value->form.lane);
    char direction = "nmpz"[value->opcode - OP_RINT];
    return compute(w, bits, text_format(w->ssa->arena, "cvt.r%ci.f%d.f%d", direction, bits, bits),
                   "%s", a);
}

Register write_operation(Writer *w, const Value *value, size_t lane)
{
    Opcode opcode = value->opcode;
    Lane own = value->form.lane;
    Register a = input_of(w, value, 0, lane);
    if (opcode_compares(opcode))
        return compare(w, value, lane);
    if (opcode >= OP_RINT && opcode <= OP_TRUNC)
        return round_to_whole(w, value, a);
    switch (opcode) {
    case OP_SELECT:
        return choose(w, own, input_of(w, value, 1, lane), input_of(w, value, 2, lane),
                      predicate_of(w, value->inputs[0], lane));
    case OP_CONVERT:
    case OP_CONVERT_UNSIGNED:
        return convert(w, value, a);
    case OP_FROM_HALF:
        return compute(w, 32, "cvt.f32.f16", "%s", compute(w, 16, "cvt.u16.u32", "%s", a));
    case OP_TO_HALF:
        return compute(w, 32, "cvt.s32.s16", "%s", compute(w, 16, "cvt.rn.f16.f32", "%s", a));
    case OP_SIGNS:
        return count_signs(w, value->inputs[0]);
    case OP_SQRT:
        return compute(w, bits_of(own), name_of(w, opcode, own), "%s", a);
    case OP_FMA:
        return compute(w, bits_of(own), name_of(w, opcode, own), "%s, %s, %s", a,
                       input_of(w, value, 1, lane), input_of(w, value, 2, lane));
    default:
        if (value->input_count != 2)
            give_up(w);
        return combine(w, value, lane);
    }
}

/* ---- The same bits in other lanes, by way of 32-bit words ---- */

static Register word_of(Writer *w, const Value *value, size_t word)
{
    const Register *lanes = w->lanes[value->id];
    size_t size = lane_bytes(value->form.lane);
    if (size == 8)
        return compute(w, 32, "cvt.u32.u64", "%s",
                       compute(w, 64, "shr.u64", "%s, %zu", lanes[word / 2], word % 2 * 32));
    size_t first = word * 4 / size;
    Register packed = lanes[first];
    for (size_t i = 1; i < 4 / size && first + i < value->form.count; i++)
        packed = compute(w, 32, "bfi.b32", "%s, %s, %zu, %zu", lanes[first + i], packed,
                         8 * size * i, 8 * size);
    return packed;
}

void write_bitcast(Writer *w, const Value *value)
{
    const Value *a = value->inputs[0];
    size_t size = lane_bytes(value->form.lane);
    Register word = NULL;
    for (size_t i = 0; i < value->form.count; i++) {
        Register *lane = &w->lanes[value->id][i];
        if (size == lane_bytes(a->form.lane)) {
            *lane = w->lanes[a->id][i];
            continue;
        }
        word = i * size % 4 ? word : word_of(w, a, i * size / 4);
        *lane = size == 8 ? compute(w, 64, "mov.b64", "{%s, %s}", word, word_of(w, a, 2 * i + 1))
                : size == 4
                    ? word
                    : compute(w, 32, "bfe.s32", "%s, %zu, %zu", word, i * size % 4 * 8, 8 * size);
    }
}
