/* Lane-by-lane values, simplified as they are made. No rule changes a float's bits. */
#include "core/bits.h"
#include "jit/ssa/lanes.h"

static const Form truth_form = {I32, 1};

Value *ssa_base(Value *address, int64_t *offset)
{
    *offset = 0;
    bool has_offset = address->opcode == OP_ADD && !form_is_float(address->form) &&
                      ssa_is_uniform(address->inputs[1], offset);
    return has_offset ? address->inputs[0] : address;
}

static bool is_truth(const Value *value, int depth)
{
    if (opcode_compares(value->opcode))
        return true;
    int64_t truth = value->form.count > 1 ? -1 : 1;
    if (value->opcode == OP_CONSTANT)
        return ssa_is(value, 0) || ssa_is(value, truth);
    if (value->opcode == OP_SHIFT_RIGHT)
        return truth < 0 && ssa_is(value->inputs[1], 8 * (int64_t)lane_bytes(value->form.lane) - 1);
    if (!depth || form_is_float(value->form))
        return false;
    switch (value->opcode) {
    case OP_COMPOSE:
    case OP_CONVERT:
    case OP_PAIR:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_SELECT:
        for (size_t i = 0; i < value->input_count; i++) {
            const Value *input = value->inputs[i];
            if ((input->form.count > 1) != (truth < 0) || !is_truth(input, depth - 1))
                return false;
        }
        return true;
    default:
        return false;
    }
}

bool ssa_is_truth(const Value *value)
{
    return is_truth(value, 6);
}

static Value *fold(Ssa *ssa, Opcode opcode, Form form, Value **inputs, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!inputs[i] || inputs[i]->opcode != OP_CONSTANT)
            return NULL;
    }
    _Alignas(16) unsigned char result[WIDEST_VECTOR];
    const Value *last = inputs[count - 1];
    lanes_loop(opcode, form, last->form)(result, inputs[0]->data, inputs[count > 1]->data,
                                         last->data, form.count);
    if (opcode_compares(opcode) && form.count == 1)
        return ssa_integer(ssa, form, result[0] & 1);
    return ssa_constant(ssa, form, result);
}

/* Constants move outwards, where they join and become part of an address. */
static Value *simplify_sum(Ssa *ssa, Value *a, Value *b)
{
    int64_t first, second;
    Value *left = ssa_base(a, &first), *right = ssa_base(b, &second);
    if (ssa_is_uniform(b, &second))
        return first ? ssa_with(ssa, OP_ADD, left, (int64_t)((uint64_t)first + (uint64_t)second))
                     : NULL;
    if ((!first && !second) || a->form.count > 1)
        return NULL;
    Value *sum = ssa_binary(ssa, OP_ADD, left, right);
    return ssa_with(ssa, OP_ADD, sum, (int64_t)((uint64_t)first + (uint64_t)second));
}

static Value *divide_by_power(Ssa *ssa, Opcode opcode, Value *a, int64_t divisor)
{
    int64_t shift = trailing_zeros((uint64_t)divisor), bits = 8 * (int64_t)lane_bytes(a->form.lane);
    if (opcode == OP_DIVIDE_UNSIGNED)
        return ssa_with(ssa, OP_SHIFT_RIGHT_UNSIGNED, a, shift);
    if (opcode == OP_REMAINDER_UNSIGNED)
        return ssa_with(ssa, OP_AND, a, divisor - 1);
    Value *bias = ssa_with(ssa, OP_AND, ssa_with(ssa, OP_SHIFT_RIGHT, a, bits - 1), divisor - 1);
    Value *biased = ssa_binary(ssa, OP_ADD, a, bias);
    if (opcode == OP_DIVIDE)
        return ssa_with(ssa, OP_SHIFT_RIGHT, biased, shift);
    return ssa_binary(ssa, OP_SUBTRACT, a, ssa_with(ssa, OP_AND, biased, -divisor));
}

static Value *scale_sum(Ssa *ssa, Opcode opcode, Value *a, Value *b)
{
    int64_t offset;
    Value *base = ssa_base(a, &offset);
    if (!offset || a->form.count > 1)
        return NULL;
    Value *scaled = ssa_binary(ssa, opcode, base, b);
    return ssa_binary(ssa, OP_ADD, scaled, ssa_binary(ssa, opcode, a->inputs[1], b));
}

static Value *negate_truth(Ssa *ssa, Value *a)
{
    static const Opcode opposites[] = {OP_UNEQUAL,          OP_EQUAL,        OP_AT_MOST, OP_LESS,
                                       OP_AT_MOST_UNSIGNED, OP_LESS_UNSIGNED};
    bool has_opposite = opcode_compares(a->opcode) && a->form.count == 1 &&
                        (a->opcode <= OP_UNEQUAL || !form_is_float(a->inputs[0]->form));
    if (has_opposite)
        return ssa_binary(ssa, opposites[a->opcode - OP_EQUAL], a->inputs[1], a->inputs[0]);
    return ssa_with(ssa, OP_XOR, a, a->form.count > 1 ? -1 : 1);
}

static Value *compare_with_zero(Ssa *ssa, Opcode opcode, Value *a)
{
    bool is_vector = a->form.count > 1;
    if (!is_vector && a->form.lane != I32)
        return NULL;
    if (is_vector && opcode != OP_LESS && a->opcode == OP_SUBTRACT && ssa_is(a->inputs[0], 0))
        return ssa_with(ssa, opcode, a->inputs[1], 0);
    if (!ssa_is_truth(a) || (opcode == OP_LESS && !is_vector))
        return NULL;
    return opcode == OP_EQUAL ? negate_truth(ssa, a) : a;
}

static Value *simplify_with(Ssa *ssa, Opcode opcode, Value *a, Value *b, int64_t number)
{
    bool is_power = number > 0 && !(number & (number - 1));
    switch (opcode) {
    case OP_SUBTRACT:
        return ssa_with(ssa, OP_ADD, a, (int64_t)(0 - (uint64_t)number));
    case OP_MULTIPLY:
        if (is_power)
            return ssa_with(ssa, OP_SHIFT_LEFT, a, trailing_zeros((uint64_t)number));
        return number ? scale_sum(ssa, opcode, a, b) : b;
    case OP_DIVIDE:
    case OP_DIVIDE_UNSIGNED:
    case OP_REMAINDER:
    case OP_REMAINDER_UNSIGNED:
        return is_power ? divide_by_power(ssa, opcode, a, number) : NULL;
    case OP_SHIFT_LEFT:
        return number ? scale_sum(ssa, opcode, a, b) : a;
    case OP_AND:
        return number == -1 ? a : number ? NULL : b;
    case OP_OR:
        return number == -1 ? b : number ? NULL : a;
    case OP_XOR:
        if (a->opcode == OP_XOR && a->inputs[1] == b)
            return a->inputs[0];
        return number ? NULL : a;
    case OP_ADD:
    case OP_SHIFT_RIGHT:
    case OP_SHIFT_RIGHT_UNSIGNED:
        return number ? NULL : a;
    case OP_EQUAL:
    case OP_UNEQUAL:
    case OP_LESS:
        return number ? NULL : compare_with_zero(ssa, opcode, a);
    default:
        return NULL;
    }
}

static Value *simplify_integers(Ssa *ssa, Opcode opcode, Value *a, Value *b)
{
    int64_t number, first, second;
    Value *simpler = ssa_is_uniform(b, &number) ? simplify_with(ssa, opcode, a, b, number) : NULL;
    if (simpler)
        return simpler;
    if (opcode == OP_SUBTRACT && ssa_base(a, &first) == ssa_base(b, &second))
        return ssa_integer(ssa, a->form, (int64_t)((uint64_t)first - (uint64_t)second));
    if (opcode == OP_SUBTRACT && b->opcode == OP_SUBTRACT && ssa_is(b->inputs[0], 0))
        return ssa_binary(ssa, OP_ADD, a, b->inputs[1]);
    if (a == b && (opcode == OP_AND || opcode == OP_OR))
        return a;
    return opcode == OP_ADD ? simplify_sum(ssa, a, b) : NULL;
}

static Value *simplify_choice(Ssa *ssa, Value *condition, Value *a, Value *b)
{
    int64_t number;
    if (ssa_is_uniform(condition, &number) || a == b)
        return a == b || number ? a : b;
    int64_t truth = condition->form.count > 1 ? -1 : 1;
    if (condition->opcode == OP_XOR && ssa_is(condition->inputs[1], truth) &&
        ssa_is_truth(condition->inputs[0]))
        return ssa_select(ssa, condition->inputs[0], b, a);
    if (condition->opcode == OP_LESS && (truth < 0 || form_is_float(a->form))) {
        Value **compared = condition->inputs;
        if ((compared[0] == a && compared[1] == b) || (compared[0] == b && compared[1] == a))
            return ssa_binary(ssa, compared[0] == a ? OP_MIN : OP_MAX, a, b);
    }
    if (truth < 0 && ssa_is(b, 0))
        return ssa_binary(ssa, OP_AND, ssa_bitcast(ssa, condition, a->form), a);
    if (truth < 0 || !forms_equal(a->form, truth_form) || !ssa_is_truth(condition))
        return NULL;
    if (ssa_is(b, 0) && ssa_is_truth(a))
        return ssa_is(a, 1) ? condition : ssa_binary(ssa, OP_AND, condition, a);
    return ssa_is(a, 1) && ssa_is_truth(b) ? ssa_binary(ssa, OP_OR, condition, b) : NULL;
}

static Value *simplify(Ssa *ssa, Opcode opcode, Form form, Value **inputs, size_t count)
{
    if (opcode == OP_SELECT)
        return simplify_choice(ssa, inputs[0], inputs[1], inputs[2]);
    if (opcode == OP_CONVERT || opcode == OP_CONVERT_UNSIGNED)
        return ssa_simplify_conversion(ssa, inputs[0], form.lane, opcode == OP_CONVERT);
    if (count != 2 || form_is_float(inputs[0]->form))
        return NULL;
    return simplify_integers(ssa, opcode, inputs[0], inputs[1]);
}

static Value *apply_to_halves(Ssa *ssa, Opcode opcode, Form form, Value **inputs, size_t count)
{
    Value *results[2];
    form.count /= 2;
    for (size_t which = 0; which < 2; which++) {
        Value *halves[3] = {0};
        for (size_t i = 0; i < count; i++)
            halves[i] = ssa_half(ssa, inputs[i], which);
        results[which] = ssa_apply(ssa, opcode, form, halves[0], halves[1], halves[2]);
    }
    return ssa_pair(ssa, results[0], results[1]);
}

Value *ssa_apply(Ssa *ssa, Opcode opcode, Form form, Value *a, Value *b, Value *c)
{
    Value *inputs[3] = {a, b, c};
    size_t count = c ? 3 : b ? 2 : 1;
    for (size_t i = 0; i < count; i++)
        inputs[i] = ssa_resolved(inputs[i]);
    if (form_bytes(form) > ssa->machine->vector_bytes || a->opcode == OP_PAIR)
        return apply_to_halves(ssa, opcode, form, inputs, count);
    bool commutes = opcode <= OP_XOR || opcode == OP_EQUAL || opcode == OP_UNEQUAL;
    if (commutes && inputs[0]->opcode == OP_CONSTANT) {
        Value *constant = inputs[0];
        inputs[0] = inputs[1];
        inputs[1] = constant;
    }
    bool is_foldable = opcode != OP_SELECT || form.count > 1;
    Value *result = is_foldable ? fold(ssa, opcode, form, inputs, count) : NULL;
    if (!result)
        result = simplify(ssa, opcode, form, inputs, count);
    if (!result && ssa->machine->rewrite)
        result = ssa->machine->rewrite(ssa, opcode, form, inputs);
    Value model = {opcode, form, (uint32_t)count, .inputs = inputs};
    return result ? result : ssa_intern(ssa, model, 0);
}

Value *ssa_unary(Ssa *ssa, Opcode opcode, Value *a)
{
    return ssa_apply(ssa, opcode, a->form, a, NULL, NULL);
}

Value *ssa_binary(Ssa *ssa, Opcode opcode, Value *a, Value *b)
{
    Form form = a->form;
    if (opcode_compares(opcode))
        form = form.count > 1 ? form_of_bits(form) : truth_form;
    return ssa_apply(ssa, opcode, form, a, b, NULL);
}

Value *ssa_with(Ssa *ssa, Opcode opcode, Value *a, int64_t number)
{
    return ssa_binary(ssa, opcode, a, ssa_integer(ssa, a->form, number));
}

Value *ssa_select(Ssa *ssa, Value *condition, Value *a, Value *b)
{
    if (condition->form.count < a->form.count) {
        Value *one = ssa_with(ssa, OP_UNEQUAL, condition, 0);
        Value *mask = ssa_binary(ssa, OP_SUBTRACT, ssa_integer(ssa, truth_form, 0), one);
        mask = ssa_convert(ssa, mask, form_of_bits(a->form).lane, true);
        condition = ssa_splat(ssa, mask, a->form.count);
    }
    return ssa_apply(ssa, OP_SELECT, a->form, condition, a, b);
}
