#include "compiler/codegen/phases.h"

#include "core/integer.h"

Phases phases_find(const Nest *nest)
{
    Phases phases = {nest, 1, ARENA_NEW(nest->arena, int, nest->id_count),
                     ARENA_NEW(nest->arena, bool, nest->id_count)};
    EACH_INSTRUCTION (instruction, nest) {
        int *number = &phases.numbers[instruction->id];
        if (instruction->section == SECTION_EPILOGUE)
            continue;
        EACH_OPERAND (operand, instruction)
            *number = (int)max_i64(*number, phases.numbers[operand->id]);
        *number += instruction->kind == INSTRUCTION_REDUCED;
        phases.count = (int)max_i64(phases.count, *number + 1);
    }
    return phases;
}

/* ---- What each phase needs ------------------------------------------------------------------- */

static bool is_staged(const Phases *phases, const Instruction *instruction)
{
    return phases->is_held[instruction->id] && instruction_accesses_memory(instruction);
}

static bool is_fetched(const Phases *phases, const Instruction *value, int phase)
{
    return phases->is_held[value->id] && !instruction_writes(value) &&
           (phases->numbers[value->id] < phase || is_staged(phases, value));
}

/* By id, whether the phase's body has it. A loop's variables may need what follows them. */
static bool *find_needs(const Phases *phases, int phase)
{
    const Nest *nest = phases->whole;
    bool *needs = ARENA_NEW(nest->arena, bool, nest->id_count);
    for (size_t i = nest->instructions.count; i--;) {
        const Instruction *instruction = nest->instructions.items[i];
        bool *own = &needs[instruction->id];
        *own |= phases->numbers[instruction->id] == phase &&
                (instruction_has_effect(instruction) || phases->is_held[instruction->id] ||
                 instruction->kind == INSTRUCTION_ACCUMULATE || phases->count == 1);
        *own &= instruction->section == SECTION_BODY;
        if (!*own || is_fetched(phases, instruction, phase))
            continue;
        EACH_OPERAND (operand, instruction)
            needs[operand->id] = true;
    }
    return needs;
}

static Instruction *add_copy(Nest *nest, Instruction instruction)
{
    Instruction *copy = ARENA_NEW(nest->arena, Instruction, 1);
    *copy = instruction;
    LIST_PUSH(nest->arena, nest->instructions, copy);
    return copy;
}

static void add_holding(Nest *nest, Instruction *value, const Instruction *held)
{
    add_copy(nest, (Instruction){INSTRUCTION_HOLD,
                                 value->type,
                                 {value},
                                 .instance = held->id,
                                 .varies = held->varies,
                                 .id = nest->id_count++});
}

static void add_to_body(const Phases *phases, Nest *nest, Instruction *instruction, int phase)
{
    if (phase != STAGING && is_fetched(phases, instruction, phase)) {
        add_copy(nest, (Instruction){INSTRUCTION_HELD, instruction->type,
                                     .varies = instruction->varies, .id = instruction->id});
    } else if (phase != STAGING && is_staged(phases, instruction)) {
        add_holding(nest, instruction->operands[0], instruction);
    } else {
        LIST_PUSH(nest->arena, nest->instructions, instruction);
        if (phases->is_held[instruction->id])
            add_holding(nest, instruction, instruction);
    }
}

Nest *phase_nest(const Phases *phases, int phase)
{
    Nest *nest = ARENA_NEW(phases->whole->arena, Nest, 1);
    *nest = *phases->whole;
    nest->instructions.items = NULL;
    nest->instructions.count = 0;
    const bool *needs = find_needs(phases, phase);
    EACH_INSTRUCTION (instruction, phases->whole) {
        int number = phases->numbers[instruction->id];
        if (phase == STAGING ? is_staged(phases, instruction) && !instruction_writes(instruction)
                             : needs[instruction->id])
            add_to_body(phases, nest, instruction, phase);
        else if (instruction->section == SECTION_HOISTED && number == phase)
            LIST_PUSH(nest->arena, nest->instructions, instruction);
        else if (instruction->section == SECTION_HOISTED && number < phase)
            add_copy(nest, *instruction)->section = SECTION_DONE;
    }
    return nest;
}

/* ---- What is held ---------------------------------------------------------------------------- */

static void hold(Phases *phases, const Instruction *instruction)
{
    Arena *arena = phases->whole->arena;
    phases->is_held[instruction->id] = true;
    LIST_PUSH(arena, phases->held, instruction);
    if (instruction_accesses_memory(instruction))
        LIST_PUSH(arena, phases->staged, instruction);
}

static void hold_costly_values(Phases *phases)
{
    const Nest *nest = phases->whole;
    bool *is_used_later = ARENA_NEW(nest->arena, bool, nest->id_count);
    EACH_INSTRUCTION (user, nest) {
        EACH_OPERAND (operand, user)
            is_used_later[operand->id] |= phases->numbers[operand->id] < phases->numbers[user->id];
    }
    int64_t *costs = ARENA_NEW(nest->arena, int64_t, nest->id_count);
    EACH_INSTRUCTION (value, nest) {
        if (value->section != SECTION_BODY || value->kind == INSTRUCTION_ACCUMULATE)
            continue;
        int64_t cost = instruction_operations(value);
        EACH_OPERAND (operand, value)
            cost += costs[operand->id];
        if (cost >= MATHS_OPERATIONS && is_used_later[value->id])
            hold(phases, value);
        else
            costs[value->id] = min_i64(cost, MATHS_OPERATIONS);
    }
}

/* What every row shares is in the cache anyway. */
static void stage_rows(Phases *phases)
{
    const Nest *nest = phases->whole;
    EACH_INSTRUCTION (load, nest) {
        if (load->kind == INSTRUCTION_LOAD && load->section == SECTION_BODY &&
            load->varies & ~nest->reduced_axes)
            hold(phases, load);
    }
}

void phases_hold(Phases *phases, const Schedule *schedule, unsigned what)
{
    if (schedule->copies > 1)
        return;
    if (what & HOLD_COSTLY)
        hold_costly_values(phases);
    if (what & HOLD_ROWS)
        stage_rows(phases);
    EACH_INSTRUCTION (access, phases->whole) {
        if (schedule->is_transposed && schedule_transposes(phases->whole, access))
            hold(phases, access);
    }
}
