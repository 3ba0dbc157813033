/* AVX-512 compares into mask registers. Those last for one instruction, into which the comparisons
 * and their logic have been fused. */
#include "jit/x86/emitter.h"

enum {
    VCMPPS = 0xC2 | MAP_0F | ONLY_EVEX,
    VPCMPD = 0x1F | MAP_0F3A | PREFIX_66 | ONLY_EVEX,
    VPCMPB = 0x3F | MAP_0F3A | PREFIX_66 | ONLY_EVEX,
    VPMOVB2M = 0x29 | MAP_0F38 | PREFIX_F3 | ONLY_EVEX,
    VPMOVM2B = 0x28 | MAP_0F38 | PREFIX_F3 | ONLY_EVEX,
    VPBLENDMD = 0x64 | MAP_0F38 | PREFIX_66 | UNDER_MASK,
    VPBLENDMB = 0x66 | MAP_0F38 | PREFIX_66 | UNDER_MASK,
    VPCOMPRESSD = 0x8B | MAP_0F38 | PREFIX_66 | UNDER_MASK | ZEROING,
    KNOTQ = 0x44 | MAP_0F | WIDE,
    K1 = 1,
};

/* One opcode serves bytes and words, and another the two sizes above. */
static Encoding sized(Form form, Encoding narrow, Encoding wide)
{
    size_t size = lane_bytes(form.lane);
    return (size < 4 ? narrow : wide) | (size == 2 || size == 8 ? WIDE : 0);
}

void take_signs(Emitter *e, const Value *value, int k)
{
    code_vector(e->code, sized(value->form, VPMOVB2M, VPMOVB2M + 0x10), form_bytes(value->form), k,
                0, in_register(register_with(e, value, V0)));
}

static void compare(Emitter *e, const Value *value, int k)
{
    static const unsigned predicates[] = {0, 4, 1, 2, 1, 2};
    const Value *a = value->inputs[0], *b = value->inputs[1];
    Encoding encoding = form_is_float(a->form)
                            ? VCMPPS | (a->form.lane == F64 ? PREFIX_66 | WIDE : 0)
                            : sized(a->form, VPCMPB, VPCMPD) - (value->opcode >= OP_LESS_UNSIGNED);
    if (value->opcode == OP_LESS && !form_is_float(a->form) && ssa_is(b, 0))
        take_signs(e, a, k);
    else
        code_vector(e->code, with_byte(encoding, predicates[value->opcode - OP_EQUAL]),
                    form_bytes(a->form), k, register_with(e, a, V0), location_of(e, b));
}

/* The mask lists what is fused in the order of this walk. */
static void find_mask(Emitter *e, const Values *mask, size_t *next, const Value *value, int k)
{
    static const Encoding logic[] = {[OP_AND] = 0x41, [OP_OR] = 0x45, [OP_XOR] = 0x47};
    if (*next == mask->count || mask->items[*next] != value) {
        take_signs(e, value, k);
        return;
    }
    ++*next;
    if (opcode_compares(value->opcode)) {
        compare(e, value, k);
        return;
    }
    find_mask(e, mask, next, value->inputs[0], k);
    if (value->opcode == OP_XOR && ssa_is(value->inputs[1], -1)) {
        code_vector(e->code, KNOTQ, 16, k, 0, in_register(k));
    } else if (value->input_count > 1) {
        find_mask(e, mask, next, value->inputs[1], k + 1);
        code_vector(e->code, logic[value->opcode] | MAP_0F | WIDE, 32, k, k, in_register(k + 1));
    }
}

void emit_mask(Emitter *e, const Instruction *instruction)
{
    const Values *mask = &instruction->mask;
    find_mask(e, mask, &(size_t){0}, mask->count ? mask->items[0] : instruction->value->inputs[1],
              K1);
}

void emit_masked(Emitter *e, const Instruction *instruction)
{
    const Value *value = instruction->value;
    Form form = value->form;
    Encoding blend = sized(form, VPBLENDMB, VPBLENDMD);
    int out = register_for(e, value, V0);
    emit_mask(e, instruction);
    if (value->opcode == OP_COMPRESS)
        code_vector(e->code, sized(form, 0, VPCOMPRESSD), form_bytes(form),
                    register_with(e, value->inputs[0], V0), 0, in_register(out));
    else if (instruction->mask.items[0] == value)
        code_vector(e->code, sized(form, VPMOVM2B, VPMOVM2B + 0x10), form_bytes(form), out, 0,
                    in_register(K1));
    else if (value->opcode == OP_AND)
        code_vector(e->code, blend | ZEROING, form_bytes(form), out, V0,
                    location_of(e, instruction->inputs[0]));
    else
        code_vector(e->code, blend, form_bytes(form), out,
                    register_with(e, instruction->inputs[1], V0),
                    location_of(e, instruction->inputs[0]));
    deliver(e, value, out);
}
