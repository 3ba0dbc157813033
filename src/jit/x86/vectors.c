/* Lane-by-lane instructions whose result is in a vector register. */
#include "jit/x86/emitter.h"

#define OF_0F(opcode) ((opcode) | MAP_0F | PREFIX_66)
#define OF_38(opcode) ((opcode) | MAP_0F38 | PREFIX_66)
#define OF_3A(opcode) ((opcode) | MAP_0F3A | PREFIX_66)
/* Their prefix gives the type. */
#define FLOATS(opcode) [F32] = (opcode) | MAP_0F, (opcode) | MAP_0F
#define OF_512(opcode) (OF_38(opcode) | ONLY_EVEX)
#define BITWISE(opcode)                                                                            \
    {                                                                                              \
        OF_0F(opcode), OF_0F(opcode), OF_0F(opcode), OF_0F(opcode), OF_0F(opcode), OF_0F(opcode)   \
    }

static const Encoding encodings[OPCODES][LANE_KINDS] = {
    [OP_ADD] = {OF_0F(0xFC), OF_0F(0xFD), OF_0F(0xFE), OF_0F(0xD4), FLOATS(0x58)},
    [OP_SUBTRACT] = {OF_0F(0xF8), OF_0F(0xF9), OF_0F(0xFA), OF_0F(0xFB), FLOATS(0x5C)},
    [OP_MULTIPLY] = {[I16] = OF_0F(0xD5), OF_38(0x40), FLOATS(0x59)},
    [OP_MULTIPLY_HALVES] = {[I64] = OF_0F(0xF4)},
    [OP_DIVIDE] = {FLOATS(0x5E)},
    [OP_SQRT] = {FLOATS(0x51)},
    [OP_AND] = BITWISE(0xDB),
    [OP_OR] = BITWISE(0xEB),
    [OP_XOR] = BITWISE(0xEF),
    [OP_MIN] = {OF_38(0x38), OF_0F(0xEA), OF_38(0x39), OF_512(0x39), FLOATS(0x5D)},
    [OP_MAX] = {OF_38(0x3C), OF_0F(0xEE), OF_38(0x3D), OF_512(0x3D), FLOATS(0x5F)},
    [OP_MIN_UNSIGNED] = {OF_0F(0xDA), OF_38(0x3A), OF_38(0x3B), OF_512(0x3B)},
    [OP_MAX_UNSIGNED] = {OF_0F(0xDE), OF_38(0x3E), OF_38(0x3F), OF_512(0x3F)},
    [OP_SHIFT_LEFT] = {[I32] = OF_38(0x47), OF_38(0x47) | WIDE},
    [OP_SHIFT_RIGHT] = {[I32] = OF_38(0x46), OF_512(0x46)},
    [OP_SHIFT_RIGHT_UNSIGNED] = {[I32] = OF_38(0x45), OF_38(0x45) | WIDE},
    [OP_EQUAL] = {OF_0F(0x74), OF_0F(0x75), OF_0F(0x76), OF_38(0x29), FLOATS(0xC2)},
    [OP_UNEQUAL] = {FLOATS(0xC2)},
    /* For integers these are "greater". */
    [OP_LESS] = {OF_0F(0x64), OF_0F(0x65), OF_0F(0x66), OF_38(0x37), FLOATS(0xC2)},
    [OP_AT_MOST] = {FLOATS(0xC2)},
};

enum {
    VMOVD_IN = OF_0F(0x6E),
    VPXOR = OF_0F(0xEF),
    VPTERNLOG = OF_3A(0x25),
    VCVTSI2S = 0x2A | MAP_0F,
    VCVTPH2PS = OF_38(0x13),
    VCVTPS2PH = OF_3A(0x1D),
};

static Encoding wide_if_long(Form form)
{
    return lane_bytes(form.lane) == 8 ? WIDE_IN_EVEX : 0;
}

static Encoding float_prefix(Form form)
{
    if (form.count == 1)
        return form.lane == F64 ? PREFIX_F2 | WIDE_IN_EVEX : PREFIX_F3;
    return form.lane == F64 ? PREFIX_66 | WIDE_IN_EVEX : 0;
}

static Encoding encoding_of(Opcode opcode, Form form)
{
    static const unsigned predicates[] = {0, 4, 1, 2};
    Encoding encoding = encodings[opcode][form.lane];
    if (encoding & PREFIX_66)
        return encoding | wide_if_long(form);
    encoding |= float_prefix(form);
    return opcode_compares(opcode) ? with_byte(encoding, predicates[opcode - OP_EQUAL]) : encoding;
}

static void combine(Emitter *e, const Value *value, int out)
{
    Form form = value->inputs[0]->form;
    /* Where a value lies follows from the source alone, so even a NaN's sign does. */
    bool is_swapped =
        (value->opcode == OP_LESS && !form_is_float(form)) ||
        (value->opcode <= OP_XOR && location_of(e, value->inputs[0]).kind != IN_REGISTER);
    int first = register_with(e, value->inputs[is_swapped], V0);
    code_vector(e->code, encoding_of(value->opcode, form), form_bytes(form), out, first,
                location_of(e, value->inputs[!is_swapped]));
}

static void shift(Emitter *e, const Value *value, int out)
{
    static const int operations[] = {6, 4, 2};
    int64_t count;
    if (!ssa_is_uniform(value->inputs[1], &count)) {
        combine(e, value, out);
        return;
    }
    bool is_signed_long = value->opcode == OP_SHIFT_RIGHT && value->form.lane == I64;
    Encoding encoding = is_signed_long ? OF_0F(0x72) | ONLY_EVEX : OF_0F(0x70U + value->form.lane);
    encoding |= wide_if_long(value->form);
    code_vector(e->code, with_byte(encoding, count & 63), form_bytes(value->form),
                operations[value->opcode - OP_SHIFT_LEFT], out,
                in_register(register_with(e, value->inputs[0], V0)));
}

/* The scalar forms merge into a second register, which is best the input's own. */
static void apply_unary_float(Emitter *e, const Value *value, int out)
{
    Form form = value->form;
    Encoding encoding = encoding_of(OP_SQRT, form);
    if (value->opcode != OP_SQRT) {
        enum { VROUNDPS = OF_3A(0x08), QUIETLY = 8 };
        encoding = (VROUNDPS + (form.lane == F64) + (form.count == 1 ? 2 : 0)) | wide_if_long(form);
        encoding = with_byte(encoding, QUIETLY + value->opcode - OP_RINT);
    }
    int input = register_with(e, value->inputs[0], V0);
    code_vector(e->code, encoding, form_bytes(form), out, form.count == 1 ? input : 0,
                in_register(input));
}

static bool is_in_register(Emitter *e, const Value *value)
{
    return location_of(e, value).kind == IN_REGISTER;
}

/* For when only one input may be in memory, and two are. */
static void fuse_with_scratch(Emitter *e, const Instruction *instruction, Encoding encoding,
                              int out, const Value *second, const Value *third)
{
    Form whole = form_of(I8, e->ssa->machine->vector_bytes), form = instruction->value->form;
    int scratch = out == V0 ? V1 : V0;
    bool is_borrowed = scratch == V1 && instruction->lacks_scratch && !is_in_register(e, second);
    if (is_borrowed)
        move_to(e, whole, e->spare, in_register(V1));
    code_vector(e->code, encoding, form_bytes(form), out, register_with(e, second, scratch),
                location_of(e, third));
    if (is_borrowed)
        move_to(e, whole, in_register(V1), e->spare);
}

static void multiply_and_add(Emitter *e, const Instruction *instruction, int out)
{
    enum { VFMADD132 = OF_38(0x98), VFMADD213 = OF_38(0xA8), VFMADD231 = OF_38(0xB8) };
    Form form = instruction->value->form;
    Value *const *inputs = instruction->inputs;
    const Value *a = inputs[0], *b = inputs[1], *c = inputs[2];
    if (is_register(location_of(e, b), out) || (!is_in_register(e, a) && is_in_register(e, b))) {
        a = inputs[1];
        b = inputs[0];
    }
    Encoding type = (form.count == 1) | instruction->negates_addend << 1 |
                    instruction->negates_product << 2 | (form.lane == F64 ? WIDE : 0);
    if (!is_register(location_of(e, a), out)) {
        move_to(e, form, in_register(out), location_of(e, c));
        fuse_with_scratch(e, instruction, VFMADD231 | type, out, a, b);
    } else if (is_in_register(e, b)) {
        fuse_with_scratch(e, instruction, VFMADD213 | type, out, b, c);
    } else {
        fuse_with_scratch(e, instruction, VFMADD132 | type, out, c, b);
    }
}

/* For a choice between scalars. */
static int mask_of_test(Emitter *e, const Instruction *instruction)
{
    enum { SETCC = 0x90 | MAP_0F, MOVSX_BYTE = 0xBE | MAP_0F | WIDE, NEG_BYTE = 0xF6 };
    const Value *a = instruction->inputs[0];
    if (forms_equal(a->form, instruction->value->form)) {
        code_vector(e->code, encoding_of(instruction->test, a->form), 16, V2,
                    register_with(e, a, V2), location_of(e, instruction->inputs[1]));
        return V2;
    }
    code_scalar(e->code, SETCC + emit_test(e, instruction), 0, in_register(RAX));
    code_scalar(e->code, NEG_BYTE, 3, in_register(RAX));
    code_scalar(e->code, MOVSX_BYTE, RAX, in_register(RAX));
    code_vector(e->code, VMOVD_IN | WIDE, 16, V2, 0, in_register(RAX));
    return V2;
}

static int choose(Emitter *e, const Instruction *instruction, int out)
{
    enum { VBLENDVPS = OF_3A(0x4A), VBLENDVPD, VPBLENDVB, FIRST_CHOOSES = 0xCA };
    Form form = instruction->value->form;
    size_t bytes = form_bytes(form), size = lane_bytes(form.lane);
    Value *const *choices = instruction->inputs + instruction->input_count - 2;
    if (bytes > 32) {
        bool is_in_use = is_register(location_of(e, choices[0]), out) ||
                         is_register(location_of(e, choices[1]), out) || out == V0;
        out = is_in_use ? V2 : out;
        move_to(e, form, in_register(out), location_of(e, instruction->inputs[0]));
        code_vector(e->code, with_byte(VPTERNLOG, FIRST_CHOOSES), bytes, out,
                    register_with(e, choices[0], V0), location_of(e, choices[1]));
        return out;
    }
    int mask = form.count > 1 ? register_with(e, instruction->inputs[0], V2)
                              : mask_of_test(e, instruction);
    Encoding encoding = size == 8 ? VBLENDVPD : size == 4 ? VBLENDVPS : VPBLENDVB;
    code_vector(e->code, with_byte(encoding, (unsigned)mask << 4), bytes, out,
                register_with(e, choices[1], V0), location_of(e, choices[0]));
    return out;
}

static Encoding conversion_of(const Value *value)
{
    static const Encoding conversions[LANE_KINDS][LANE_KINDS] = {
        [I8] = {[I16] = OF_38(0x20), OF_38(0x21), OF_38(0x22)},
        [I16] = {[I32] = OF_38(0x23), OF_38(0x24), VCVTPH2PS},
        [I32] = {[I64] = OF_38(0x25), 0x5B | MAP_0F, 0xE6 | MAP_0F | PREFIX_F3},
        [F32] = {[I32] = 0x5B | MAP_0F | PREFIX_F3, [F64] = 0x5A | MAP_0F},
        [F64] = {[I32] = OF_0F(0xE6) | WIDE_IN_EVEX, [F32] = OF_0F(0x5A) | WIDE_IN_EVEX}};
    static const Encoding wide[2][LANE_KINDS][LANE_KINDS] = {
        {[I64] = {[F32] = 0x5B | MAP_0F | WIDE, 0xE6 | MAP_0F | PREFIX_F3 | WIDE},
         [F32] = {[I64] = OF_0F(0x7A)},
         [F64] = {[I64] = OF_0F(0x7A) | WIDE}},
        {[I32] = {[F32] = 0x7A | MAP_0F | PREFIX_F2, 0x7A | MAP_0F | PREFIX_F3},
         [I64] = {[F32] = 0x7A | MAP_0F | PREFIX_F2 | WIDE, 0x7A | MAP_0F | PREFIX_F3 | WIDE}}};
    Lane from = value->inputs[0]->form.lane, to = value->form.lane;
    if (wide[value->opcode == OP_CONVERT_UNSIGNED][from][to])
        return wide[value->opcode == OP_CONVERT_UNSIGNED][from][to] | ONLY_EVEX;
    Encoding encoding = conversions[from][to];
    return encoding + (value->opcode == OP_CONVERT_UNSIGNED ? 0x10 : 0);
}

static void convert(Emitter *e, const Value *value, int out)
{
    const Value *a = value->inputs[0];
    size_t bytes =
        form_bytes(form_bytes(a->form) > form_bytes(value->form) ? a->form : value->form);
    if (value->opcode == OP_TO_HALF) {
        code_vector(e->code, with_byte(VCVTPS2PH, 0), bytes, register_with(e, a, V0), 0,
                    in_register(out));
    } else if (value->form.count > 1) {
        code_vector(e->code, conversion_of(value), bytes, out, 0, location_of(e, a));
    } else if (form_is_float(a->form)) {
        int input = register_with(e, a, V0);
        code_vector(e->code, 0x5A | MAP_0F | float_prefix(a->form), 16, out, input,
                    in_register(input));
    } else {
        code_vector(e->code, VPXOR, 16, out, out, in_register(out));
        code_vector(e->code,
                    VCVTSI2S | (float_prefix(value->form) & ~WIDE_IN_EVEX) |
                        (a->form.lane == I64 ? WIDE : 0),
                    16, out, out, operand_with(e, a, RAX));
    }
}

void emit_vector(Emitter *e, const Instruction *instruction)
{
    const Value *value = instruction->value, *a = value->inputs[0];
    Opcode opcode = value->opcode;
    int out = register_for(e, value, V0);
    if (instruction->mask.count || opcode == OP_COMPRESS) {
        emit_masked(e, instruction);
        return;
    }
    if (opcode == OP_CONVERT && !form_is_float(a->form) && value->form.lane < a->form.lane) {
        emit_narrowing(e, value);
        return;
    }
    if (opcode == OP_SELECT)
        out = choose(e, instruction, out);
    else if (opcode == OP_FMA)
        multiply_and_add(e, instruction, out);
    else if (opcode >= OP_SHIFT_LEFT && opcode <= OP_SHIFT_RIGHT_UNSIGNED)
        shift(e, value, out);
    else if (opcode >= OP_SQRT && opcode <= OP_TRUNC)
        apply_unary_float(e, value, out);
    else if (opcode >= OP_CONVERT && opcode <= OP_TO_HALF)
        convert(e, value, out);
    else if (opcode != OP_BITCAST)
        combine(e, value, out);
    else if (is_in_vector_register(a->form))
        out = register_with(e, a, out);
    else
        code_vector(e->code, VMOVD_IN | WIDE, 16, out, 0, operand_with(e, a, RAX));
    deliver(e, value, out);
}
