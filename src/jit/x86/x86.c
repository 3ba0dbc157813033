/* Whole routines. One takes its arguments in RAX and its frame in RDX, and keeps every register but
 * the scratch ones, so that a call costs its caller none. A stub before it lets C call it. */
#include "jit/x86/x86.h"

#include "core/integer.h"
#include "core/system.h"
#include "jit/x86/emitter.h"

#include <string.h>

enum { PUSH = 0x50, POP = 0x58, RET = 0xC3, CALL = 0xE8, JMP = 0xE9, JCC = 0x800F };
enum { VZEROUPPER = 0x77F8C5 };
enum { SHORT_TEST = 4 }; /* instructions */

typedef struct Entry {
    Routine *routine;
    size_t stub;
} Entry;

typedef struct Module {
    Code code;
    LIST(Entry) entries;
} Module;

typedef LIST(Reference) Jumps; /* whose targets are blocks */

size_t x86_vector_bytes(void)
{
#if defined(__x86_64__) && defined(__GNUC__)
    /* Every processor with these three has F16C and LZCNT too. */
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
        !__builtin_cpu_supports("bmi2"))
        return 0;
    return __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vbmi") &&
                   __builtin_cpu_supports("avx512dq")
               ? 64
               : 32;
#else
    return 0;
#endif
}

static void push_or_pop(Emitter *e, unsigned opcode, unsigned reg)
{
    if (reg >= 8)
        code_bytes(e->code, 0x41, 1);
    code_bytes(e->code, opcode + reg % 8, 1);
}

/* They lie at the end of the routine's own frame. */
static void move_kept_vectors(Emitter *e, bool restores)
{
    size_t bytes = e->ssa->machine->vector_bytes, offset = e->frame_bytes;
    for (int reg = SCRATCH_REGISTERS; reg < WIDE_REGISTERS; reg++) {
        if (!(e->used[1] >> reg & 1))
            continue;
        Location slot = in_memory(RBP, (int64_t)(offset -= bytes));
        move_to(e, form_of(I8, bytes), restores ? in_register(reg) : slot,
                restores ? slot : in_register(reg));
    }
}

static void emit_prologue(Emitter *e, Location arguments)
{
    for (unsigned reg = 0; reg < REGISTERS; reg++) {
        if (e->used[0] >> reg & 1)
            push_or_pop(e, PUSH, reg);
    }
    move_to(e, form_of(I64, 1), in_register(RBP), in_register(RDX));
    move_to(e, form_of(I64, 1), arguments, in_register(RAX));
    move_kept_vectors(e, false);
}

static void emit_epilogue(Emitter *e)
{
    move_kept_vectors(e, true);
    for (unsigned reg = REGISTERS; reg-- > 0;) {
        if (e->used[0] >> reg & 1)
            push_or_pop(e, POP, reg);
    }
    code_bytes(e->code, RET, 1);
}

static void emit_stub(Emitter *e)
{
#ifdef _WIN32
    move_to(e, form_of(I64, 1), in_register(RAX), in_register(RCX));
#else
    move_to(e, form_of(I64, 1), in_register(RAX), in_register(RDI));
    move_to(e, form_of(I64, 1), in_register(RDX), in_register(RSI));
#endif
    code_bytes(e->code, CALL | 4 << 8, 5);
    code_bytes(e->code, VZEROUPPER | (uint32_t)RET << 24, 4);
}

static void emit_instruction(Emitter *e, const Instruction *instruction)
{
    const Value *value = instruction->value;
    if (value->opcode >= OP_LOAD || instruction->broadcasts)
        emit_effect(e, instruction);
    else if (value->opcode == OP_COMPOSE)
        emit_compose(e, value);
    else if (is_in_vector_register(value->form))
        emit_vector(e, instruction);
    else
        emit_scalar(e, instruction);
}

/* Where each block really leads, past those that only jump. */
static const Block **find_destinations(Emitter *e)
{
    const Block **destinations = ARENA_NEW(e->ssa->arena, const Block *, e->ssa->blocks.count);
    for (size_t i = e->ssa->blocks.count; i-- > 0;) {
        const Block *block = e->ssa->blocks.items[i], *next = block->successors[0];
        bool is_bare = i && next && next != block && !e->blocks[i].count &&
                       !has_phi_moves(e, block, next) && !next->is_loop_header;
        destinations[i] = is_bare && next->index > i ? destinations[next->index] : block;
    }
    return destinations;
}

static void add_jump(Emitter *e, Jumps *jumps, unsigned opcode, const Block *target)
{
    code_bytes(e->code, opcode, opcode == JMP ? 5 : 6);
    size_t end = e->code->bytes.count;
    LIST_PUSH(e->ssa->arena, *jumps, (Reference){end - 4, end, target->index});
}

static void emit_straight_part(Emitter *e, const Block *block)
{
    const Instructions *list = &e->blocks[block->index];
    e->in_rdx = NULL;
    for (size_t i = 0; i < list->count && list->items[i].value; i++) {
        e->at_hand = lacks_evex(&list->items[i]) ? NULL : e->held[block->index];
        emit_instruction(e, &list->items[i]);
    }
    e->at_hand = NULL;
}

static bool enters_held_loop(const Emitter *e, const Block *from, const Block *to)
{
    return to->is_loop_header && to->index > from->index && e->held[to->index];
}

static void load_held_constants(Emitter *e, const Held *held)
{
    for (int reg = 0; reg < WIDE_REGISTERS; reg++) {
        const Value *constant = held->constants[reg];
        if (constant)
            move_to(e, constant->form, in_register(reg), location_of(e, constant));
    }
}

static void emit_block(Emitter *e, const Block *block, const Block *following,
                       const Block **destinations, Jumps *jumps)
{
    emit_straight_part(e, block);
    if (!block->successors[0]) {
        emit_epilogue(e);
        return;
    }
    const Block *next = destinations[block->successors[0]->index], *tester = block;
    if (!block->condition) {
        emit_phi_moves(e, block, block->successors[0]);
        if (enters_held_loop(e, block, block->successors[0]))
            load_held_constants(e, e->held[block->successors[0]->index]);
        /* A loop's short test is repeated at its end, which saves a jump in each turn. */
        if (next->index <= block->index && next->condition &&
            e->blocks[next->index].count <= SHORT_TEST)
            emit_straight_part(e, tester = next);
    }
    if (tester->condition) {
        const Instructions *list = &e->blocks[tester->index];
        const Block *other = destinations[tester->successors[1]->index];
        next = destinations[tester->successors[0]->index];
        unsigned code = emit_test(e, &list->items[list->count - 1]);
        bool is_reversed = other != following && tester == block && !next->is_rare;
        add_jump(e, jumps, JCC + ((code ^ is_reversed) << 8), is_reversed ? other : next);
        next = is_reversed ? next : other;
    }
    if (next != following)
        add_jump(e, jumps, JMP, next);
}

static void emit_blocks(Emitter *e)
{
    const Block **destinations = find_destinations(e);
    size_t *starts = ARENA_NEW(e->ssa->arena, size_t, e->ssa->blocks.count);
    Jumps jumps = {0};
    LIST(const Block *) order = {0};
    for (int rare = 0; rare < 2; rare++) {
        for (size_t i = 0; i < e->ssa->blocks.count; i++) {
            if (destinations[i]->index == i && destinations[i]->is_rare == rare)
                LIST_PUSH(e->ssa->arena, order, destinations[i]);
        }
    }
    for (size_t i = 0; i < order.count; i++) {
        starts[order.items[i]->index] = e->code->bytes.count;
        emit_block(e, order.items[i], i + 1 < order.count ? order.items[i + 1] : NULL, destinations,
                   &jumps);
    }
    for (size_t i = 0; i < jumps.count; i++) {
        jumps.items[i].target = starts[jumps.items[i].target];
        code_resolve(e->code, jumps.items[i]);
    }
}

static void translate(const Translator *self, Ssa *ssa, Routine *routine)
{
    Module *module = self->state;
    Emitter emitter = {ssa, &module->code, .used = {1U << RBP}, ssa->frame_bytes}, *e = &emitter;
    const Value *arguments = ssa_address(ssa, OP_ARGUMENTS, NULL, 0);
    ssa_mark_rare_blocks(ssa);
    ssa_sink_into_rare_blocks(ssa);
    select_instructions(e);
    allocate_locations(e);
    size_t kept_bytes = WIDE_REGISTERS * ssa->machine->vector_bytes;
    e->frame_bytes = (size_t)round_up((int64_t)(e->frame_bytes + kept_bytes), FRAME_ALIGNMENT);

    LIST_PUSH(ssa->arena, module->entries, (Entry){routine, e->code->bytes.count});
    emit_stub(e);
    size_t *start = ARENA_NEW(self->lasting, size_t, 1);
    *start = e->code->bytes.count;
    emit_prologue(e, e->locations[arguments->id]);
    emit_blocks(e);
    routine->code = start;
    routine->frame_bytes = e->frame_bytes + callees_frame_bytes(ssa);
}

Translator x86_translator(Arena *scratch, Arena *lasting, size_t vector_bytes)
{
    Module *module = ARENA_NEW(scratch, Module, 1);
    module->code = (Code){scratch, .known = {scratch}};
    const char *macros =
        vector_bytes > 32 ? HOST_MACROS MASKS_MACRO "#define __COMPRESSES 1\n" : HOST_MACROS;
    return (Translator){{vector_bytes, macros, x86_rewrite}, lasting, module, translate};
}

void *x86_install(const Translator *translator, size_t *bytes)
{
    Module *module = translator->state;
    code_finish(&module->code);
    *bytes = module->code.bytes.count;
    char *memory = system_install_code(module->code.bytes.items, *bytes);
    for (size_t i = 0; memory && i < module->entries.count; i++) {
        const Entry *entry = &module->entries.items[i];
        void *stub = memory + entry->stub;
        memcpy(&entry->routine->run, &stub, sizeof stub);
    }
    return memory;
}
