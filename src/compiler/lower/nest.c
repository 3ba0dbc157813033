#include "compiler/lower/nest.h"

#include "core/integer.h"

#include <string.h>

int64_t nest_size(const Nest *nest, unsigned axes)
{
    int64_t size = 1;
    for (int axis = 0; axis < nest->axis_count; axis++)
        size *= axes >> axis & 1 ? nest->lengths[axis] : 1;
    return size;
}

bool nest_has(const Nest *nest, InstructionKind kind)
{
    EACH_INSTRUCTION (instruction, nest) {
        if (instruction->kind == kind)
            return true;
    }
    return false;
}

bool nest_stores_points(const Nest *nest)
{
    EACH_INSTRUCTION (store, nest) {
        if (store->kind == INSTRUCTION_STORE && store->section == SECTION_BODY)
            return true;
    }
    return false;
}

int instruction_operations(const Instruction *instruction)
{
    switch (instruction->kind) {
    case INSTRUCTION_CODE:
        return code_operations(instruction->code);
    case INSTRUCTION_RANDOM:
        return MATHS_OPERATIONS;
    case INSTRUCTION_GATHER:
    case INSTRUCTION_ACCUMULATE:
        return HELPER_OPERATIONS;
    default:
        return instruction->buffer != NULL;
    }
}

int64_t nest_operations(const Nest *nest)
{
    int64_t operations = 0;
    EACH_INSTRUCTION (instruction, nest)
        operations +=
            instruction->section == SECTION_BODY ? instruction_operations(instruction) : 0;
    return operations;
}

static int64_t bytes_touched(const Nest *nests, size_t count, const PlanBuffer *buffer, bool stores)
{
    int64_t total = 0;
    for (const Nest *nest = nests; nest < nests + count; nest++) {
        EACH_INSTRUCTION (access, nest) {
            if (access->buffer == buffer && instruction_writes(access) == stores)
                total =
                    min_i64(plan_buffer_bytes(buffer),
                            total + type_info[access->type].size * nest_size(nest, access->varies));
        }
    }
    return total;
}

void nest_count_traffic(const Nest *nests, size_t count, Launch *launch)
{
    for (size_t i = 0; i < launch->arguments.count; i++) {
        const PlanBuffer *buffer = launch->arguments.items[i].buffer;
        if (!buffer)
            continue;
        launch->bytes_read += bytes_touched(nests, count, buffer, false);
        launch->bytes_written += bytes_touched(nests, count, buffer, true);
    }
}

/* An inner loop is always made after those around it. */
static Instruction *innermost_loop(const Instruction *instruction)
{
    if (instruction->kind == INSTRUCTION_LOOP)
        return instruction->loop;
    if (instruction->kind == INSTRUCTION_OUTCOME)
        return instruction->operands[0]->loop->loop;
    Instruction *innermost = NULL;
    for (size_t i = 0; i < MAX_OPERANDS && instruction->operands[i]; i++) {
        Instruction *operand = instruction->operands[i];
        Instruction *loop = operand->kind == INSTRUCTION_LOOP ? operand : operand->loop;
        if (loop && (!innermost || loop->id > innermost->id))
            innermost = loop;
    }
    return innermost;
}

Instruction *nest_add(Nest *nest, Instruction instruction)
{
    instruction.section = nest->section;
    void **known = map_place(&nest->known, &instruction, offsetof(Instruction, varies));
    if (!*known) {
        instruction.id = nest->id_count++;
        instruction.loop = innermost_loop(&instruction);
        *known = memcpy(ARENA_NEW(nest->arena, Instruction, 1), &instruction, sizeof instruction);
        LIST_PUSH(nest->arena, nest->instructions, *known);
    }
    return *known;
}

Instruction *nest_code(Nest *nest, const Code *code, clave_type type, Instruction *a,
                       Instruction *b)
{
    return nest_add(nest, (Instruction){INSTRUCTION_CODE, type, {a, b}, .code = code});
}

/* Returns whether it has marked an instruction that it had passed already. */
static bool mark_used(const Nest *nest, bool *is_used)
{
    bool has_more = false;
    for (size_t i = nest->instructions.count; i--;) {
        const Instruction *instruction = nest->instructions.items[i];
        bool *own = &is_used[instruction->id];
        *own |= instruction == nest->yield || instruction_has_effect(instruction);
        for (size_t j = 0; *own && j < MAX_OPERANDS && instruction->operands[j]; j++)
            is_used[instruction->operands[j]->id] = true;
        if (*own && instruction->next && !is_used[instruction->next->id])
            has_more = is_used[instruction->next->id] = true;
    }
    return has_more;
}

static void keep_used(Nest *nest, bool *is_used)
{
    while (mark_used(nest, is_used))
        ;
    size_t count = 0;
    EACH_INSTRUCTION (instruction, nest) {
        if (is_used[instruction->id])
            nest->instructions.items[count++] = instruction;
    }
    nest->instructions.count = count;
}

void nest_keep_used(Nest *nest)
{
    bool *is_used = ARENA_NEW(nest->arena, bool, nest->id_count);
    EACH_INSTRUCTION (instruction, nest)
        is_used[instruction->id] = instruction->kind == INSTRUCTION_ACCUMULATE;
    keep_used(nest, is_used);
}

void nest_drop_unused(Nest *nest)
{
    keep_used(nest, ARENA_NEW(nest->arena, bool, nest->id_count));
    nest->id_count = nest->instructions.count;
    for (size_t id = 0; id < nest->id_count; id++)
        nest->instructions.items[id]->id = id;
}

/* ---- Conversions ----------------------------------------------------------------------------- */

#define HALF_HELPERS "compiler/codegen/kernels/half.cl"

const Code plain_cast = {"CONVERT($R, $0)"};
static const Code from_bool = {"CONVERT($R, -$0)"};
static const Code to_bool = {"CONVERT($R, $0 != ($T)0)"};
static const Code saturate = {"saturate_$T_$R($0)", "compiler/codegen/kernels/saturate.cl"};
static const Code at_least_zero = {"AT_LEAST($0, ($T)0x1p23f)"};

/* Adding 2^23 rounds to a whole number, and leaves it in the low bits; NaN is raised to that zero.
 * For every byte, times 3 and then times 1/765 rounds as a division by 255 does, and costs less. */
static const struct {
    Code decode, encode, round;
} storage[TYPE_COUNT] = {
    [CLAVE_F16] = {{"from_half_$T_$R($0)", HALF_HELPERS}, {"to_half_$T_$R($0)", HALF_HELPERS}},
    [CLAVE_UNORM8] = {{"CONVERT($R, $0) * 3.0f * 0x1.56ac02p-10f"},
                      {"CONVERT($R, min(as_$M($0), ($M)0x4b0000ff) & 0xff)"},
                      {"$0 * 255.0f + 0x1p23f"}},
    [CLAVE_UNORM16] = {{"CONVERT($R, $0) / 65535.0f"},
                       {"CONVERT($R, min(as_$M($0), ($M)0x4b00ffff) & 0xffff)"},
                       {"$0 * 65535.0f + 0x1p23f"}},
};

Instruction *nest_decode(Nest *nest, Instruction *bits, clave_type type)
{
    if (type == CLAVE_BOOL)
        return nest_cast(nest, bits, CLAVE_BOOL);
    if (!storage[type].decode.text)
        return bits;
    return nest_code(nest, &storage[type].decode, CLAVE_F32, bits, NULL);
}

Instruction *nest_encode(Nest *nest, Instruction *value, clave_type type)
{
    if (!storage[type].encode.text)
        return nest_cast(nest, value, type_info[type].stored_as);
    if (value->code == &storage[type].decode)
        return value->operands[0];
    /* Going from f64 to f16 by way of f32 would round twice. */
    if (type != CLAVE_F16 || value->type != CLAVE_F64)
        value = nest_cast(nest, value, CLAVE_F32);
    if (type != CLAVE_F16) {
        value = nest_code(nest, &storage[type].round, CLAVE_F32, value, NULL);
        value = nest_code(nest, &at_least_zero, CLAVE_F32, value, NULL);
    }
    return nest_code(nest, &storage[type].encode, type_info[type].stored_as, value, NULL);
}

const Instruction *nest_rounded_to_unorm8(const Instruction *bits)
{
    bool is_rounded = bits->code == &storage[CLAVE_UNORM8].encode;
    return is_rounded ? bits->operands[0]->operands[0]->operands[0] : NULL;
}

Instruction *nest_cast(Nest *nest, Instruction *value, clave_type to)
{
    if (value->type == to)
        return value;
    if (value->code == &plain_cast && value->type == CLAVE_I64 && to == CLAVE_I32 &&
        value->operands[0]->type == to)
        return value->operands[0];
    if (storage[to].encode.text)
        return nest_decode(nest, nest_encode(nest, value, to), to);
    const Code *code = to == CLAVE_BOOL                                    ? &to_bool
                       : value->type == CLAVE_BOOL                         ? &from_bool
                       : type_is_float(value->type) && type_is_integer(to) ? &saturate
                                                                           : &plain_cast;
    return nest_code(nest, code, to, value, NULL);
}

/* ---- Hazards --------------------------------------------------------------------------------- */

/* Within a section every load comes before any store, so an element may be written where it was
 * read, but nowhere else. */
static bool reads_in_place(const Instruction *load, const Instruction *store)
{
    return load->kind == INSTRUCTION_LOAD && load->section == store->section &&
           type_info[load->type].size == type_info[store->type].size &&
           memcmp(&load->affine, &store->affine, sizeof(Affine)) == 0;
}

static void add_hazards_of_store(Plan *plan, const Instruction *store, const Nest *own,
                                 const Nest *end)
{
    size_t first = plan->hazards.count;
    for (const Nest *nest = own - own->earlier_in_tile; nest < end; nest++) {
        EACH_INSTRUCTION (load, nest) {
            if (!load->buffer || load->buffer->role != BUFFER_INPUT)
                continue;
            size_t known = first;
            while (known < plan->hazards.count && plan->hazards.items[known].input != load->buffer)
                known++;
            if (known == plan->hazards.count)
                LIST_PUSH(&plan->arena, plan->hazards, (Hazard){store->buffer, load->buffer, true});
            bool is_in_step = own->is_hook ? own->works_in_place && nest == own + 1 : nest == own;
            /* A reduction may take its values twice, and tiles overlap. */
            bool runs_once =
                !own->is_in_tile && (!own->reduces || store->section == SECTION_EPILOGUE);
            plan->hazards.items[known].is_safe_in_place &=
                is_in_step && runs_once && reads_in_place(load, store);
        }
    }
}

void nest_find_hazards(const FusionGroups *groups, const Nest *nests)
{
    Plan *plan = groups->plan;
    size_t count = groups->nest_count;
    for (size_t index = 0; index < groups->count; index++) {
        const FusionGroup *group = &groups->items[index];
        for (size_t i = 0; i < MAX_BYPRODUCTS; i++) {
            Instruction store = {INSTRUCTION_STORE, .buffer = group->byproducts[i]
                                                                  ? group->byproducts[i]->buffer
                                                                  : NULL};
            if (store.buffer && store.buffer->role == BUFFER_OUTPUT)
                add_hazards_of_store(plan, &store, nests + group->first_nest, nests + count);
        }
    }
    for (const Nest *nest = nests; nest < nests + count; nest++) {
        EACH_INSTRUCTION (store, nest) {
            if (store->kind == INSTRUCTION_STORE && store->buffer->role == BUFFER_OUTPUT)
                add_hazards_of_store(plan, store, nest, nests + count);
        }
    }
}
