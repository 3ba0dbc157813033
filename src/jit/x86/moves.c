/* Getting values to where an instruction, or a phi, needs them. */
#include "jit/x86/emitter.h"

enum {
    MOV_LOAD = 0x8B | WIDE,
    MOV_STORE = 0x89 | WIDE,
    MOV_IMMEDIATE = 0xC7 | WIDE,
    VMOVUPS_LOAD = 0x10 | MAP_0F,
    VMOVUPS_STORE = 0x11 | MAP_0F,
};

Location location_of(Emitter *e, const Value *value)
{
    Location location = {IMMEDIATE, .number = (int64_t)(uintptr_t)value->data};
    for (int reg = 0; value->opcode == OP_CONSTANT && e->at_hand && reg < WIDE_REGISTERS; reg++) {
        if (e->at_hand->constants[reg] == value)
            return in_register(reg);
    }
    if (value->opcode == OP_CONSTANT && is_in_vector_register(value->form))
        return code_constant(e->code, value->data, form_bytes(value->form));
    if (value->opcode == OP_TABLE || ssa_is_uniform(value, &location.number))
        return location;
    return e->locations[value->id];
}

static bool are_same(Location a, Location b)
{
    return a.kind == b.kind && a.base == b.base && a.number == b.number;
}

static void move_immediate(Emitter *e, Location to, int64_t number)
{
    if (to.kind == IN_REGISTER && number == (uint32_t)number) {
        code_bytes(e->code, 0x41, to.base >> 3);
        code_bytes(e->code, 0xB8 | (to.base & 7U) | (uint64_t)number << 8, 5);
        return;
    }
    if (number == (int32_t)number) {
        code_scalar(e->code, MOV_IMMEDIATE, 0, to);
        code_bytes(e->code, (uint64_t)number, 4);
        return;
    }
    unsigned reg = to.kind == IN_REGISTER ? to.base : RAX;
    code_bytes(e->code, (0x48 | reg >> 3) | (0xB8 | (reg & 7)) << 8, 2);
    code_bytes(e->code, (uint64_t)number, 8);
    if (to.kind != IN_REGISTER)
        code_scalar(e->code, MOV_STORE, RAX, to);
}

/* It leaves the flags alone. Between two places in memory it goes through the first scratch. */
void move_to(Emitter *e, Form form, Location to, Location from)
{
    if (are_same(to, from))
        return;
    if (from.kind == IMMEDIATE) {
        move_immediate(e, to, from.number);
    } else if (to.kind != IN_REGISTER && from.kind != IN_REGISTER) {
        move_to(e, form, in_register(0), from);
        move_to(e, form, to, in_register(0));
    } else {
        bool is_load = to.kind == IN_REGISTER;
        int reg = is_load ? to.base : from.base;
        if (is_in_vector_register(form))
            code_vector(e->code, is_load ? VMOVUPS_LOAD : VMOVUPS_STORE, form_bytes(form), reg, 0,
                        is_load ? from : to);
        else
            code_scalar(e->code, is_load ? MOV_LOAD : MOV_STORE, reg, is_load ? from : to);
    }
}

int register_with(Emitter *e, const Value *value, int scratch)
{
    Location location = location_of(e, value);
    if (location.kind == IN_REGISTER)
        return location.base;
    move_to(e, value->form, in_register(scratch), location);
    return scratch;
}

Location operand_with(Emitter *e, const Value *value, int scratch)
{
    Location location = location_of(e, value);
    return location.kind == IMMEDIATE ? in_register(register_with(e, value, scratch)) : location;
}

int register_for(const Emitter *e, const Value *value, int scratch)
{
    Location location = e->locations[value->id];
    return location.kind == IN_REGISTER ? location.base : scratch;
}

void deliver(Emitter *e, const Value *value, int reg)
{
    move_to(e, value->form, e->locations[value->id], in_register(reg));
}

typedef struct Move {
    Form form;
    Location to, from;
} Move;

typedef LIST(Move) Moves;

static Moves phi_moves(Emitter *e, const Block *from, const Block *to)
{
    Moves moves = {0};
    size_t edge = ssa_edge(from, to);
    for (size_t i = 0; i < to->phis.count; i++) {
        const Value *phi = to->phis.items[i];
        Move move = {phi->form, e->locations[phi->id], location_of(e, phi->inputs[edge])};
        if (!are_same(move.to, move.from))
            LIST_PUSH(e->ssa->arena, moves, move);
    }
    return moves;
}

bool has_phi_moves(Emitter *e, const Block *from, const Block *to)
{
    return phi_moves(e, from, to).count > 0;
}

/* A move that reads what this one writes, or NULL. */
static Move *reader_of(const Moves *moves, const Move *move)
{
    for (Move *other = moves->items; other < moves->items + moves->count; other++) {
        if (are_same(other->from, move->to) &&
            is_in_vector_register(other->form) == is_in_vector_register(move->form))
            return other;
    }
    return NULL;
}

/* As if all at once. A circle is broken by setting one value aside. */
void emit_phi_moves(Emitter *e, const Block *from, const Block *to)
{
    Moves moves = phi_moves(e, from, to);
    while (moves.count) {
        size_t before = moves.count;
        for (size_t i = moves.count; i-- > 0;) {
            if (reader_of(&moves, &moves.items[i]))
                continue;
            move_to(e, moves.items[i].form, moves.items[i].to, moves.items[i].from);
            moves.items[i] = moves.items[--moves.count];
        }
        if (moves.count == before) {
            Location aside = is_in_vector_register(moves.items->form) ? e->spare : in_register(RCX);
            move_to(e, moves.items->form, aside, moves.items->from);
            moves.items->from = aside;
        }
    }
}
