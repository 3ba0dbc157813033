/* Conversions and operators, by the rules of OpenCL C. */
#include "jit/c/compiler.h"

Operand int_operand(const Compiler *c, const Type *type, int64_t number)
{
    return operand_of(type, ssa_integer(c->ssa, type->form, number));
}

static const Type *promoted(const Compiler *c, const Type *type)
{
    return type->form.count == 1 && type->form.lane < I32 ? int_type(c) : type;
}

Value *truth_of(Compiler *c, Operand operand, bool by_sign)
{
    operand = fetch(c, operand);
    if (!operand.type->form.count)
        reject(c, "a number is needed");
    Value *value = cast_to(c, operand, promoted(c, operand.type)).value;
    return ssa_with(c->ssa, by_sign && is_vector(operand.type) ? OP_LESS : OP_UNEQUAL, value, 0);
}

/* A small constant is added last, where it can become part of an address. */
static Value *lengthened(Ssa *ssa, Value *sum)
{
    int64_t offset;
    Value *base = ssa_base(sum, &offset);
    if (offset <= -(1 << 20) || offset >= 1 << 20)
        return ssa_convert(ssa, sum, I64, true);
    return ssa_with(ssa, OP_ADD, ssa_convert(ssa, base, I64, true), offset);
}

Operand cast_to(Compiler *c, Operand operand, const Type *type)
{
    operand = fetch(c, operand);
    const Type *from = operand.type;
    if (from == type || (is_aggregate(from) && from->bytes == type->bytes))
        return operand;
    if (type->kind == TYPE_VOID)
        return operand_of(type, operand.value);
    if (!from->form.count || !type->form.count || (is_vector(from) && from->bytes != type->bytes))
        reject(c, "no such conversion");
    if (is_vector(from))
        return operand_of(type, ssa_bitcast(c->ssa, operand.value, type->form));
    Value *value = type->is_bool ? truth_of(c, operand, false) : operand.value;
    bool is_signed = form_is_float(value->form) ? type->is_signed : from->is_signed;
    value = operand.cannot_wrap && type->form.lane == I64
                ? lengthened(c->ssa, value)
                : ssa_convert(c->ssa, value, type->form.lane, is_signed);
    operand = operand_of(type, ssa_splat(c->ssa, value, type->form.count));
    return from->is_bool && is_vector(type) ? apply_unary(c, '-', operand) : operand;
}

const Type *common_type(const Compiler *c, const Type *a, const Type *b)
{
    if (a->kind != TYPE_NUMBER || is_vector(a))
        return a;
    if (b->kind != TYPE_NUMBER || is_vector(b))
        return b;
    a = promoted(c, a);
    b = promoted(c, b);
    if (a->form.lane != b->form.lane)
        return a->form.lane > b->form.lane ? a : b;
    return a->is_signed ? b : a;
}

const Type *mask_type(const Compiler *c, const Type *type)
{
    if (!is_vector(type))
        return int_type(c);
    return number_type(c, form_of_bits(type->form).lane, true, type->count);
}

static Value *negated(const Compiler *c, Value *value)
{
    if (form_is_float(value->form))
        return ssa_binary(c->ssa, OP_XOR, value, ssa_real(c->ssa, value->form, -0.0));
    return ssa_binary(c->ssa, OP_SUBTRACT, ssa_integer(c->ssa, value->form, 0), value);
}

Operand apply_unary(Compiler *c, int word, Operand operand)
{
    operand = fetch(c, operand);
    if (word == '!')
        return apply_binary(c, WORD_EQUAL, operand, int_operand(c, int_type(c), 0), false);
    operand = cast_to(c, operand, promoted(c, operand.type));
    if (!operand.value)
        reject(c, "a number is needed");
    if (word == '~')
        return operand_of(operand.type, ssa_with(c->ssa, OP_XOR, operand.value, -1));
    return word == '-' ? operand_of(operand.type, negated(c, operand.value)) : operand;
}

static Operand move_pointer(Compiler *c, int word, Operand pointer, Operand other)
{
    const Type *distance = number_type(c, I64, true, 1);
    int64_t step = (int64_t)pointer.type->element->bytes;
    Opcode opcode = word == '+' ? OP_ADD : OP_SUBTRACT;
    if (other.type->kind == TYPE_POINTER) {
        Value *bytes = ssa_binary(c->ssa, opcode, pointer.value, other.value);
        return operand_of(distance, ssa_with(c->ssa, OP_DIVIDE, bytes, step));
    }
    /* No index is so near the end of its type that it would wrap. */
    other.cannot_wrap = other.type == int_type(c);
    Value *bytes = ssa_with(c->ssa, OP_MULTIPLY, cast_to(c, other, distance).value, step);
    return operand_of(pointer.type, ssa_binary(c->ssa, opcode, pointer.value, bytes));
}

static Operand shift(Compiler *c, int word, Operand a, Operand b)
{
    const Type *type = promoted(c, a.type);
    Opcode right = type->is_signed ? OP_SHIFT_RIGHT : OP_SHIFT_RIGHT_UNSIGNED;
    Value *count = ssa_convert(c->ssa, b.value, type->form.lane, false);
    count = ssa_with(c->ssa, OP_AND, count, 8 * (int64_t)lane_bytes(type->form.lane) - 1);
    if (!is_vector(b.type))
        count = ssa_splat(c->ssa, count, type->form.count);
    Value *value = cast_to(c, a, type).value;
    return operand_of(
        type, ssa_binary(c->ssa, word == WORD_SHIFT_LEFT ? OP_SHIFT_LEFT : right, value, count));
}

/* As Clang does it, so that a driver gives the same bits: the left product is preferred. */
static Value *contract(const Compiler *c, int word, Operand a, Operand b)
{
    Form form = a.type->form;
    if (a.factors[0]) {
        Value *addend = word == '-' ? negated(c, b.value) : b.value;
        return ssa_apply(c->ssa, OP_FMA, form, a.factors[0], a.factors[1], addend);
    }
    Value *factor = word == '-' ? negated(c, b.factors[0]) : b.factors[0];
    return ssa_apply(c->ssa, OP_FMA, form, factor, b.factors[1], a.value);
}

static const struct {
    Opcode if_signed, if_unsigned;
    bool is_reversed;
} operations[] = {
    ['+'] = {OP_ADD, OP_ADD},
    ['-'] = {OP_SUBTRACT, OP_SUBTRACT},
    ['*'] = {OP_MULTIPLY, OP_MULTIPLY},
    ['/'] = {OP_DIVIDE, OP_DIVIDE_UNSIGNED},
    ['%'] = {OP_REMAINDER, OP_REMAINDER_UNSIGNED},
    ['&'] = {OP_AND, OP_AND},
    ['|'] = {OP_OR, OP_OR},
    ['^'] = {OP_XOR, OP_XOR},
    ['<'] = {OP_LESS, OP_LESS_UNSIGNED},
    ['>'] = {OP_LESS, OP_LESS_UNSIGNED, true},
    [WORD_AT_MOST] = {OP_AT_MOST, OP_AT_MOST_UNSIGNED},
    [WORD_AT_LEAST] = {OP_AT_MOST, OP_AT_MOST_UNSIGNED, true},
    [WORD_EQUAL] = {OP_EQUAL, OP_EQUAL},
    [WORD_UNEQUAL] = {OP_UNEQUAL, OP_UNEQUAL},
    /* Of vectors, which take both sides. */
    [WORD_AND] = {OP_AND, OP_AND},
    [WORD_OR] = {OP_OR, OP_OR},
};

Operand apply_binary(Compiler *c, int word, Operand a, Operand b, bool may_contract)
{
    a = fetch(c, a);
    b = fetch(c, b);
    if (!a.type->form.count || !b.type->form.count)
        reject(c, "a number is needed");
    if (word == WORD_SHIFT_LEFT || word == WORD_SHIFT_RIGHT)
        return shift(c, word, a, b);
    const Type *type = common_type(c, a.type, b.type);
    bool is_sum = word == '+' || word == '-';
    if (is_sum && type->kind == TYPE_POINTER)
        return type == a.type ? move_pointer(c, word, a, b) : move_pointer(c, word, b, a);
    a = cast_to(c, a, type);
    b = cast_to(c, b, type);
    if (is_sum && may_contract && (a.factors[0] || b.factors[0]))
        return operand_of(type, contract(c, word, a, b));
    if (word == WORD_AND || word == WORD_OR) {
        type = mask_type(c, type);
        a.value = truth_of(c, a, false);
        b.value = truth_of(c, b, false);
    }
    Opcode opcode = type->is_signed ? operations[word].if_signed : operations[word].if_unsigned;
    Value *value = operations[word].is_reversed ? ssa_binary(c->ssa, opcode, b.value, a.value)
                                                : ssa_binary(c->ssa, opcode, a.value, b.value);
    Operand result = operand_of(opcode_compares(opcode) ? mask_type(c, type) : type, value);
    int64_t inner;
    ssa_base(a.value, &inner);
    result.cannot_wrap = is_sum && type == int_type(c) && b.value->opcode == OP_CONSTANT && !inner;
    if (word == '*' && form_is_float(type->form) && value->opcode != OP_CONSTANT) {
        result.factors[0] = a.value;
        result.factors[1] = b.value;
    }
    return result;
}
