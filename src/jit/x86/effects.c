/* Instructions that touch memory, and calls. */
#include "jit/x86/emitter.h"

enum {
    LEA = 0x8D | WIDE,
    ADD_IMMEDIATE = 0x81,
    LOCK = 0xF0,
    CMPXCHG = 0xB1 | MAP_0F,
    PREFETCH = 0x18 | MAP_0F,
    VMOVNTPS = 0x2B | MAP_0F,
    VPEXTRW = 0x15 | MAP_0F3A | PREFIX_66,
    VPMASKMOVD = 0x8C | MAP_0F38 | PREFIX_66,
    VMOVDQU_LOAD = 0x6F | MAP_0F,
    CALL = 0xE8,
    MFENCE = 0xF0AE0F,
};

static Location address_of(Emitter *e, const Instruction *instruction)
{
    const Value *base = instruction->inputs[0];
    Location address =
        in_memory(base == e->in_rdx ? RDX : register_with(e, base, RDX), instruction->displacement);
    e->in_rdx = address.base == RDX ? base : e->in_rdx;
    if (instruction->inputs[1]) {
        address.index = (uint8_t)register_with(e, instruction->inputs[1], RCX);
        address.shift = instruction->shift;
    }
    return address;
}

/* VMOVSS, VMOVSD or VMOVUPS. */
static Encoding vector_load(size_t bytes)
{
    return 0x10 | MAP_0F | (bytes == 4 ? PREFIX_F3 : bytes == 8 ? PREFIX_F2 | WIDE_IN_EVEX : 0);
}

static void load(Emitter *e, const Instruction *instruction, Location address)
{
    static const Encoding loads[] = {0xB6 | MAP_0F, 0xB7 | MAP_0F, 0x8B, 0x8B | WIDE};
    const Value *value = instruction->value;
    size_t bytes = form_bytes(value->form);
    int out = register_for(e, value, 0);
    if (!is_in_vector_register(value->form))
        code_scalar(e->code, loads[value->form.lane], out, address);
    else if (instruction->broadcasts)
        code_vector(e->code, broadcast_encoding(lane_bytes(value->form.lane)), bytes, out, 0,
                    address);
    else
        code_vector(e->code, bytes == 2 ? broadcast_encoding(2) : vector_load(bytes), bytes, out, 0,
                    address);
    deliver(e, value, out);
}

static void store(Emitter *e, const Value *value, Location address, bool streams)
{
    static const Encoding stores[] = {0x88 | BYTE_REGISTER, 0x89 | PREFIX_66, 0x89, 0x89 | WIDE};
    size_t bytes = form_bytes(value->form);
    int source = register_with(e, value, 0);
    if (!is_in_vector_register(value->form))
        code_scalar(e->code, stores[value->form.lane], source, address);
    else if (bytes == 2)
        code_vector(e->code, with_byte(VPEXTRW, 0), bytes, source, 0, address);
    else
        code_vector(e->code, streams && bytes >= 16 ? VMOVNTPS : vector_load(bytes) + 1, bytes,
                    source, 0, address);
}

static void add_to_memory(Emitter *e, Location address, const Value *constant)
{
    code_scalar(e->code, ADD_IMMEDIATE, 0, address);
    code_bytes(e->code, (uint64_t)location_of(e, constant).number, 4);
}

static void move_masked(Emitter *e, const Instruction *instruction, Location address)
{
    const Value *value = instruction->value, *mask = value->inputs[1];
    bool is_load = value->opcode == OP_MASKED_LOAD;
    size_t bytes = form_bytes(mask->form), size = lane_bytes(mask->form.lane);
    Encoding encoding = VPMASKMOVD | (size == 8 ? WIDE : 0);
    int second = 0;
    if (has_avx512(e->ssa)) {
        emit_mask(e, instruction);
        encoding = (is_load ? VMOVDQU_LOAD | ZEROING : VMOVDQU_LOAD + 0x10) | UNDER_MASK |
                   (size < 4 ? PREFIX_F2 : PREFIX_F3) | (size == 2 || size == 8 ? WIDE : 0);
    } else {
        second = register_with(e, mask, V0);
    }
    int reg = is_load ? register_for(e, value, V0) : register_with(e, value->inputs[2], V0);
    code_vector(e->code, encoding, bytes, reg, second, address);
    if (is_load)
        deliver(e, value, reg);
}

static void exchange(Emitter *e, const Instruction *instruction, Location address)
{
    const Value *value = instruction->value;
    code_scalar(e->code, LEA, RDX, address);
    move_to(e, value->form, in_register(RAX), location_of(e, instruction->inputs[2]));
    int desired = register_with(e, instruction->inputs[3], RCX);
    code_bytes(e->code, LOCK, 1);
    code_scalar(e->code, CMPXCHG, desired, in_memory(RDX, 0));
    deliver(e, value, RAX);
}

static void call(Emitter *e, const Routine *callee, Location arguments)
{
    code_scalar(e->code, LEA, RAX, arguments);
    code_scalar(e->code, LEA, RDX, in_memory(RBP, (int64_t)e->frame_bytes));
    code_bytes(e->code, CALL, 5);
    size_t end = e->code->bytes.count;
    code_resolve(e->code, (Reference){end - 4, end, *(const size_t *)callee->code});
}

void emit_effect(Emitter *e, const Instruction *instruction)
{
    Opcode opcode = instruction->value->opcode;
    if (opcode == OP_FENCE) {
        code_bytes(e->code, MFENCE, 3);
        return;
    }
    Location address = address_of(e, instruction);
    if (instruction->is_folded && opcode == OP_LOAD)
        e->locations[instruction->value->id] = address;
    else if (instruction->is_folded)
        add_to_memory(e, address, instruction->inputs[2]);
    else if (opcode == OP_STORE || opcode == OP_STREAM)
        store(e, instruction->inputs[2], address, opcode == OP_STREAM);
    else if (opcode == OP_MASKED_LOAD || opcode == OP_MASKED_STORE)
        move_masked(e, instruction, address);
    else if (opcode == OP_PREFETCH)
        code_scalar(e->code, PREFETCH, 1, address);
    else if (opcode == OP_COMPARE_EXCHANGE)
        exchange(e, instruction, address);
    else if (opcode == OP_CALL)
        call(e, instruction->value->data, address);
    else
        load(e, instruction, address);
    if (opcode == OP_COMPARE_EXCHANGE || opcode == OP_CALL)
        e->in_rdx = NULL;
}
