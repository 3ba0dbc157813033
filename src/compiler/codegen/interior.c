#include "compiler/codegen/interior.h"

#include "core/integer.h"

#include <math.h>
#include <string.h>

typedef struct Analysis {
    const Nest *nest;
    const Schedule *schedule;
    Interior *interior;
    const Affine **known; /* by id, the value of an integer or a bool throughout the box, or NULL */
    bool may_shrink;      /* the box, to make a comparison known */
} Analysis;

/* ---- Affine values --------------------------------------------------------------------------- */

/* a + factor * b. NULL if that might overflow `type` anywhere in the nest. */
static const Affine *sum(const Analysis *analysis, clave_type type, const Affine *a, int64_t factor,
                         const Affine *b)
{
    const Nest *nest = analysis->nest;
    double scale = fabs((double)factor);
    double reach = fabs((double)a->offset) + scale * fabs((double)b->offset);
    for (int axis = 0; axis < nest->axis_count; axis++)
        reach += (fabs((double)a->strides[axis]) + scale * fabs((double)b->strides[axis])) *
                 (double)nest->lengths[axis];
    if (reach > (type == CLAVE_I32 ? INT32_MAX : 0x1p61))
        return NULL;
    Affine *result = ARENA_NEW(nest->arena, Affine, 1);
    result->offset = a->offset + factor * b->offset;
    for (int axis = 0; axis < nest->axis_count; axis++)
        result->strides[axis] = a->strides[axis] + factor * b->strides[axis];
    return result;
}

static const Affine zero, one = {1};

static const Affine *constant(const Analysis *analysis, clave_type type, int64_t value)
{
    return sum(analysis, type, &zero, value, &one);
}

static bool is_constant(const Affine *affine)
{
    return memcmp(affine->strides, zero.strides, sizeof zero.strides) == 0;
}

/* The only axis that it depends on, or NO_AXIS. */
static int sole_axis(const Affine *affine)
{
    int sole = NO_AXIS, count = 0;
    for (int axis = 0; axis < MAX_AXES; axis++) {
        sole = affine->strides[axis] ? axis : sole;
        count += affine->strides[axis] != 0;
    }
    return count == 1 ? sole : NO_AXIS;
}

/* ---- Comparisons ----------------------------------------------------------------------------- */

static bool is_negative_at(const Affine *affine, int axis, int64_t coordinate)
{
    return affine->offset + affine->strides[axis] * coordinate < 0;
}

/* The last coordinate from `from` towards `to` at which the sign is still the same. */
static int64_t last_alike(const Affine *affine, int axis, int64_t from, int64_t to)
{
    bool sign = is_negative_at(affine, axis, from);
    while (is_negative_at(affine, axis, to) != sign) {
        int64_t middle = from + (to - from) / 2;
        if (middle == from)
            return from;
        *(is_negative_at(affine, axis, middle) == sign ? &from : &to) = middle;
    }
    return to;
}

/* Whether a < b as at the centre, if that holds along three quarters of the axis. */
static const Affine *compare(Analysis *analysis, const Affine *a, const Affine *b)
{
    const Affine *difference = sum(analysis, CLAVE_I64, a, -1, b);
    if (difference && is_constant(difference))
        return difference->offset < 0 ? &one : &zero;
    int axis = difference ? sole_axis(difference) : NO_AXIS;
    if (axis == NO_AXIS || axis == analysis->schedule->unrolled_axis)
        return NULL;
    int64_t *starts = analysis->interior->starts, *ends = analysis->interior->ends;
    int64_t length = analysis->nest->lengths[axis], centre = length / 2;
    int64_t start = last_alike(difference, axis, centre, starts[axis]);
    int64_t end = last_alike(difference, axis, centre, ends[axis] - 1) + 1;
    if (end - start < (analysis->may_shrink ? length - length / 4 : ends[axis] - starts[axis]))
        return NULL;
    starts[axis] = start;
    ends[axis] = end;
    return is_negative_at(difference, axis, centre) ? &one : &zero;
}

/* ---- Instructions ---------------------------------------------------------------------------- */

static bool does(const Instruction *instruction, const Operation *operation)
{
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        if (instruction->code == &operation->code[kind])
            return true;
    }
    return false;
}

/* The operand that a `where` takes throughout the box, or NULL. */
static Instruction *chosen(const Analysis *analysis, const Instruction *instruction)
{
    if (!does(instruction, &operation_select) || !analysis->known[instruction->operands[0]->id])
        return NULL;
    return instruction->operands[analysis->known[instruction->operands[0]->id]->offset ? 1 : 2];
}

static const Affine *evaluate_pair(Analysis *analysis, const Instruction *instruction,
                                   const Affine *a, const Affine *b)
{
    clave_type type = instruction->type;
    if (does(instruction, &operation_less))
        return compare(analysis, a, b);
    if (type == CLAVE_BOOL)
        return NULL;
    if (does(instruction, &operation_add) || does(instruction, &operation_subtract))
        return sum(analysis, type, a, does(instruction, &operation_add) ? 1 : -1, b);
    if (does(instruction, &operation_multiply))
        return is_constant(b) ? sum(analysis, type, &zero, b->offset, a) : NULL;
    if (!does(instruction, &operation_minimum) && !does(instruction, &operation_maximum))
        return NULL;
    const Affine *is_less = compare(analysis, a, b);
    return !is_less ? NULL : (is_less == &one) == does(instruction, &operation_minimum) ? a : b;
}

static const Affine *evaluate(Analysis *analysis, const Instruction *instruction)
{
    clave_type type = instruction->type;
    if (type != CLAVE_I32 && type != CLAVE_I64 && !does(instruction, &operation_less))
        return NULL;
    if (instruction->kind == INSTRUCTION_AFFINE || instruction->kind == INSTRUCTION_SIZE)
        return &instruction->affine;
    const Node *node = instruction->node;
    if (instruction->kind == INSTRUCTION_CONSTANT && !node->operation && node->input == NO_INPUT)
        return constant(analysis, type, (int64_t)number_bits(number_cast(node->number, type)));
    if (instruction->kind != INSTRUCTION_CODE || !analysis->known[instruction->operands[0]->id])
        return NULL;
    if (does(instruction, &operation_select))
        return analysis->known[chosen(analysis, instruction)->id];
    const Affine *first = analysis->known[instruction->operands[0]->id];
    if (instruction->code == &plain_cast)
        return sum(analysis, type, first, 0, &zero);
    const Affine *second =
        instruction->operands[1] ? analysis->known[instruction->operands[1]->id] : NULL;
    return second ? evaluate_pair(analysis, instruction, first, second) : NULL;
}

/* Only what positions are made from may shrink the box. */
static void evaluate_all(Analysis *analysis)
{
    const Nest *nest = analysis->nest;
    bool *is_position = ARENA_NEW(nest->arena, bool, nest->id_count);
    for (size_t i = nest->instructions.count; i--;) {
        const Instruction *instruction = nest->instructions.items[i];
        EACH_OPERAND (operand, instruction)
            is_position[operand->id] |=
                is_position[instruction->id] || instruction->kind == INSTRUCTION_GATHER;
    }
    for (int turn = 0; turn < 2; turn++) {
        analysis->may_shrink = turn == 0;
        EACH_INSTRUCTION (instruction, nest) {
            if (is_position[instruction->id] == analysis->may_shrink)
                analysis->known[instruction->id] = evaluate(analysis, instruction);
        }
    }
}

/* Returns whether any gather has become a load. */
static bool simplify(const Analysis *analysis, Nest *simpler)
{
    const Nest *nest = analysis->nest;
    Instruction **copies = ARENA_NEW(nest->arena, Instruction *, nest->id_count);
    bool has_gained = false;
    *simpler = *nest;
    simpler->instructions.items = NULL;
    simpler->instructions.count = 0;
    EACH_INSTRUCTION (instruction, nest) {
        const Instruction *choice = chosen(analysis, instruction);
        if (choice && instruction->section == SECTION_BODY) {
            copies[instruction->id] = copies[choice->id];
            continue;
        }
        Instruction *copy = copies[instruction->id] = ARENA_NEW(nest->arena, Instruction, 1);
        *copy = *instruction;
        for (size_t i = 0; i < MAX_OPERANDS && copy->operands[i]; i++)
            copy->operands[i] = copies[copy->operands[i]->id];
        const Affine *position = instruction->kind == INSTRUCTION_GATHER
                                     ? analysis->known[instruction->operands[0]->id]
                                     : NULL;
        if (position && instruction->section == SECTION_BODY) {
            copy->kind = INSTRUCTION_LOAD;
            copy->affine = *position;
            copy->operands[0] = NULL;
            has_gained = true;
        }
        LIST_PUSH(nest->arena, simpler->instructions, copy);
    }
    nest_keep_used(simpler);
    return has_gained;
}

const Interior *interior_find(const Nest *nest, const Schedule *schedule)
{
    if (!nest_has(nest, INSTRUCTION_GATHER) || nest_has(nest, INSTRUCTION_LOOP) ||
        nest_has(nest, INSTRUCTION_SCATTER) || schedule->is_tiled ||
        nest_size(nest, ~0u) < SMALLEST_FITTED_DOMAIN)
        return NULL;
    Interior *interior = ARENA_NEW(nest->arena, Interior, 1);
    memcpy(interior->ends, nest->lengths, sizeof interior->ends);
    Analysis analysis = {nest, schedule, interior,
                         ARENA_NEW(nest->arena, const Affine *, nest->id_count)};
    evaluate_all(&analysis);
    return simplify(&analysis, &interior->nest) ? interior : NULL;
}
