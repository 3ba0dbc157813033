/* Instructions whose result is an integer in a general register. */
#include "jit/x86/emitter.h"

enum {
    GROUP_IMMEDIATE = 0x81, /* with ADD, OR, AND, SUB, XOR or CMP for a register */
    GROUP_BYTE = 0x83,
    GROUP_UNARY = 0xF7,
    GROUP_SHIFT = 0xC1,
    ADD = 0,
    OR = 1,
    AND = 4,
    SUB = 5,
    XOR = 6,
    CMP = 7,
    NEG = 3,
    MUL = 4,
    DIV = 6,
    IDIV = 7,

    LEA = 0x8D,
    IMUL = 0xAF | MAP_0F,
    IMUL_IMMEDIATE = 0x69,
    CMOV = 0x40 | MAP_0F,
    SETCC = 0x90 | MAP_0F,
    MOVZX_BYTE = 0xB6 | MAP_0F | BYTE_REGISTER,
    LZCNT = 0xBD | MAP_0F | PREFIX_F3,
    POPCNT = 0xB8 | MAP_0F | PREFIX_F3,
    SHIFT_BY_REGISTER = 0xF7 | MAP_0F38,
    VUCOMIS = 0x2E | MAP_0F,
    VCMP = 0xC2 | MAP_0F,
    VCVTTS2SI = 0x2C | MAP_0F,
    VMOVD_OUT = 0x7E | MAP_0F | PREFIX_66,
    VMOVMSKP = 0x50 | MAP_0F,
    VPMOVMSKB = 0xD7 | MAP_0F | PREFIX_66,
    KMOVW_OUT = 0x93 | MAP_0F,
    KMOVQ_OUT = KMOVW_OUT | PREFIX_F2 | WIDE,
};

enum { BELOW = 2, NOT_BELOW, EQUAL, UNEQUAL, NOT_ABOVE, ABOVE, LESS = 12, AT_MOST = 14 };

static Encoding width_of(const Value *value)
{
    return lane_bytes(value->form.lane) == 8 ? WIDE : 0;
}

static bool is_small(Location location)
{
    return location.kind == IMMEDIATE && location.number == (int32_t)location.number;
}

static void apply_number(Emitter *e, int operation, Encoding width, Location to, int64_t number)
{
    bool is_byte = number == (int8_t)number;
    code_scalar(e->code, (is_byte ? GROUP_BYTE : GROUP_IMMEDIATE) | width, operation, to);
    code_bytes(e->code, (uint64_t)number, is_byte ? 1 : 4);
}

static void apply(Emitter *e, int operation, int reg, const Value *operand)
{
    Location location = location_of(e, operand);
    if (is_small(location))
        apply_number(e, operation, width_of(operand), in_register(reg), location.number);
    else
        code_scalar(e->code, (Encoding)(8 * operation + 3) | width_of(operand), reg,
                    operand_with(e, operand, RCX));
}

unsigned emit_test(Emitter *e, const Instruction *instruction)
{
    static const unsigned codes[] = {EQUAL, UNEQUAL, LESS, AT_MOST, BELOW, NOT_ABOVE};
    const Value *a = instruction->inputs[0], *b = instruction->inputs[1];
    if (form_is_float(a->form)) {
        code_vector(e->code, VUCOMIS | (a->form.lane == F64 ? PREFIX_66 : 0), 16,
                    register_with(e, b, V0), 0, location_of(e, a));
        return instruction->test == OP_LESS ? ABOVE : NOT_BELOW;
    }
    if (b)
        apply(e, CMP, register_with(e, a, RAX), b);
    else
        apply_number(e, CMP, 0, operand_with(e, a, RAX), 0);
    return codes[instruction->test - OP_EQUAL];
}

static int compare(Emitter *e, const Value *value, int out)
{
    const Value *a = value->inputs[0];
    if (form_is_float(a->form) && value->opcode <= OP_UNEQUAL) {
        Encoding encoding = VCMP | (a->form.lane == F64 ? PREFIX_F2 : PREFIX_F3);
        code_vector(e->code, with_byte(encoding, value->opcode == OP_EQUAL ? 0 : 4), 16, V0,
                    register_with(e, a, V0), location_of(e, value->inputs[1]));
        code_vector(e->code, VMOVD_OUT, 16, V0, 0, in_register(out));
        apply_number(e, AND, 0, in_register(out), 1);
        return out;
    }
    unsigned code = emit_test(e, &(Instruction){value, value->inputs, .test = value->opcode});
    code_scalar(e->code, SETCC + code, 0, in_register(RAX));
    code_scalar(e->code, MOVZX_BYTE, out, in_register(RAX));
    return out;
}

static int choose(Emitter *e, const Instruction *instruction, int out)
{
    const Value *a = instruction->inputs[2], *b = instruction->inputs[3];
    unsigned code = emit_test(e, instruction);
    bool is_reversed =
        is_register(location_of(e, a), out) ||
        (location_of(e, a).kind == IMMEDIATE && !is_register(location_of(e, b), out));
    move_to(e, a->form, in_register(out), location_of(e, is_reversed ? a : b));
    code_scalar(e->code, (CMOV + (code ^ is_reversed)) | WIDE, out,
                operand_with(e, is_reversed ? b : a, RCX));
    return out;
}

static int combine(Emitter *e, const Value *value, int out)
{
    static const int operations[] = {
        [OP_ADD] = ADD, [OP_AND] = AND, [OP_OR] = OR, [OP_XOR] = XOR, [OP_SUBTRACT] = SUB};
    bool is_swapped =
        value->opcode != OP_SUBTRACT && is_register(location_of(e, value->inputs[1]), out);
    const Value *a = value->inputs[is_swapped], *b = value->inputs[!is_swapped];
    Location first = location_of(e, a), second = location_of(e, b);
    if (value->opcode == OP_ADD && first.kind == IN_REGISTER && first.base != out &&
        (is_small(second) || second.kind == IN_REGISTER)) {
        Location sum = in_memory(first.base, second.number);
        sum.index = second.kind == IN_REGISTER ? second.base : NO_INDEX;
        code_scalar(e->code, LEA | width_of(value), out, sum);
        return out;
    }
    if (value->opcode == OP_MULTIPLY && is_small(second)) {
        code_scalar(e->code, IMUL_IMMEDIATE | width_of(value), out, operand_with(e, a, RAX));
        code_bytes(e->code, (uint64_t)second.number, 4);
        return out;
    }
    out = is_register(second, out) && !is_register(first, out) ? RAX : out;
    move_to(e, value->form, in_register(out), first);
    if (value->opcode == OP_MULTIPLY)
        code_scalar(e->code, IMUL | width_of(value), out, operand_with(e, b, RCX));
    else
        apply(e, operations[value->opcode], out, b);
    return out;
}

static int shift(Emitter *e, const Value *value, int out)
{
    static const int operations[] = {4, 7, 5};
    static const Encoding prefixes[] = {PREFIX_66, PREFIX_F3, PREFIX_F2};
    size_t which = value->opcode - OP_SHIFT_LEFT;
    Location count = location_of(e, value->inputs[1]);
    if (count.kind == IMMEDIATE) {
        move_to(e, value->form, in_register(out), location_of(e, value->inputs[0]));
        code_scalar(e->code, with_byte(GROUP_SHIFT | width_of(value), count.number & 63),
                    operations[which], in_register(out));
    } else {
        int by = register_with(e, value->inputs[1], RCX);
        code_vector(e->code, SHIFT_BY_REGISTER | prefixes[which] | width_of(value), 16, out, by,
                    operand_with(e, value->inputs[0], RAX));
    }
    return out;
}

/* The processor would trap on a divisor of 0, and may on -1. Either is made 1 here, and the
 * dividend negated. */
static int divide(Emitter *e, const Value *value)
{
    bool is_signed = value->opcode == OP_DIVIDE || value->opcode == OP_REMAINDER;
    Encoding width = width_of(value);
    move_to(e, value->form, in_register(RAX), location_of(e, value->inputs[0]));
    move_to(e, value->form, in_register(RCX), location_of(e, value->inputs[1]));
    code_scalar(e->code, LEA | width, RDX, in_memory(RCX, is_signed));
    apply_number(e, CMP, width, in_register(RDX), is_signed);
    code_bytes(e->code, 0x70 + ABOVE, 2);
    size_t from = e->code->bytes.count;
    code_scalar(e->code, GROUP_UNARY | width, NEG, in_register(RAX));
    move_to(e, value->form, in_register(RCX), (Location){IMMEDIATE, .number = 1});
    e->code->bytes.items[from - 1] = (uint8_t)(e->code->bytes.count - from);
    if (is_signed)
        code_bytes(e->code, width ? 0x9948 : 0x99, width ? 2 : 1); /* cqo or cdq */
    else
        code_scalar(e->code, 8 * XOR + 3, RDX, in_register(RDX));
    code_scalar(e->code, GROUP_UNARY | width, is_signed ? IDIV : DIV, in_register(RCX));
    return value->opcode == OP_DIVIDE || value->opcode == OP_DIVIDE_UNSIGNED ? RAX : RDX;
}

static int convert(Emitter *e, const Value *value, int out)
{
    static const Encoding extensions[][2] = {{MOVZX_BYTE, 0xBE | MAP_0F | WIDE},
                                             {0xB7 | MAP_0F, 0xBF | MAP_0F | WIDE},
                                             {0x8B, 0x63 | WIDE},
                                             {0x8B, 0x8B}};
    const Value *a = value->inputs[0];
    if (form_is_float(a->form))
        code_vector(e->code,
                    VCVTTS2SI | (a->form.lane == F64 ? PREFIX_F2 : PREFIX_F3) | width_of(value), 16,
                    out, 0, location_of(e, a));
    else
        code_scalar(e->code, extensions[a->form.lane][value->opcode == OP_CONVERT], out,
                    operand_with(e, a, RAX));
    return out;
}

static int take_mask(Emitter *e, const Instruction *instruction, int out)
{
    size_t count = instruction->mask.items[0]->form.count;
    Encoding prefix = count == 8 ? PREFIX_66 : count == 16 ? 0 : PREFIX_F2;
    emit_mask(e, instruction);
    code_vector(e->code, KMOVW_OUT | prefix | (count == 64 ? WIDE : 0), 16, out, 0, in_register(1));
    if (count == 64 || instruction->value->number)
        code_scalar(e->code, POPCNT | WIDE, out, in_register(out));
    return out;
}

static int gather_signs(Emitter *e, const Value *a, bool counts, int out)
{
    size_t bytes = form_bytes(a->form), step = lane_bytes(a->form.lane);
    if (bytes > 32) {
        take_signs(e, a, 1);
        code_vector(e->code, KMOVQ_OUT, 16, RAX, 0, in_register(1));
        code_scalar(e->code, POPCNT | WIDE, out, in_register(RAX));
        return out;
    }
    Encoding encoding = step < 4 ? VPMOVMSKB : VMOVMSKP | (step == 8 ? PREFIX_66 : 0);
    code_vector(e->code, encoding, bytes, out, 0, in_register(register_with(e, a, V0)));
    uint64_t lanes = (UINT64_C(1) << (step < 4 ? bytes : a->form.count)) - 1;
    if (bytes < 16 || step == 2)
        apply_number(e, AND, 0, in_register(out),
                     (int32_t)(lanes & (step == 2 ? 0xAAAAAAAA : lanes)));
    if (counts)
        code_scalar(e->code, POPCNT, out, in_register(out));
    return out;
}

/* Returns the register where it has left the result. */
static int compute(Emitter *e, const Instruction *instruction, int out)
{
    const Value *value = instruction->value, *a = value->inputs[0];
    switch (value->opcode) {
    case OP_DIVIDE:
    case OP_DIVIDE_UNSIGNED:
    case OP_REMAINDER:
    case OP_REMAINDER_UNSIGNED:
        return divide(e, value);
    case OP_MULTIPLY_HIGH:
        move_to(e, a->form, in_register(RAX), location_of(e, a));
        code_scalar(e->code, GROUP_UNARY | WIDE, MUL, operand_with(e, value->inputs[1], RCX));
        return RDX;
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT:
    case OP_SHIFT_RIGHT_UNSIGNED:
        return shift(e, value, out);
    case OP_LEADING_ZEROS:
    case OP_POPULATION:
        code_scalar(e->code, (value->opcode == OP_POPULATION ? POPCNT : LZCNT) | width_of(a), out,
                    operand_with(e, a, RAX));
        return out;
    case OP_SELECT:
        return choose(e, instruction, out);
    case OP_CONVERT:
    case OP_CONVERT_UNSIGNED:
        return convert(e, value, out);
    case OP_BITCAST:
        code_vector(e->code, VMOVD_OUT | width_of(value), 16, register_with(e, a, V0), 0,
                    in_register(out));
        return out;
    case OP_SIGNS:
        return instruction->mask.count ? take_mask(e, instruction, out)
                                       : gather_signs(e, a, value->number, out);
    default:
        return opcode_compares(value->opcode) ? compare(e, value, out) : combine(e, value, out);
    }
}

void emit_scalar(Emitter *e, const Instruction *instruction)
{
    const Value *value = instruction->value;
    if (value->opcode >= OP_DIVIDE && value->opcode <= OP_MULTIPLY_HIGH)
        e->in_rdx = NULL;
    deliver(e, value, compute(e, instruction, register_for(e, value, RAX)));
}
