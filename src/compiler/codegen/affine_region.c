#include "compiler/codegen/affine_region.h"

#include "core/integer.h"

#include <math.h>
#include <string.h>

AffineRegion affine_region_of(const Nest *nest)
{
    AffineRegion region = {nest, ARENA_NEW(nest->arena, const Affine *, nest->id_count)};
    for (int axis = 0; axis < nest->axis_count; axis++) {
        region.ends[axis] = region.shortest[axis] = nest->lengths[axis];
        region.probe[axis] = nest->lengths[axis] / 2;
    }
    return region;
}

/* ---- Affine values --------------------------------------------------------------------------- */

/* a + factor * b. NULL if that might overflow `type` anywhere in the nest. */
static const Affine *sum(const AffineRegion *region, clave_type type, const Affine *a,
                         int64_t factor, const Affine *b)
{
    const Nest *nest = region->nest;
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

static const Affine *constant(const AffineRegion *region, clave_type type, int64_t value)
{
    return sum(region, type, &zero, value, &one);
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

/* Whether a < b as at the probe, if that holds along enough of the axis. */
static const Affine *compare(AffineRegion *region, const Affine *a, const Affine *b)
{
    const Affine *difference = sum(region, CLAVE_I64, a, -1, b);
    if (difference && is_constant(difference))
        return difference->offset < 0 ? &one : &zero;
    int axis = difference ? sole_axis(difference) : NO_AXIS;
    if (axis == NO_AXIS)
        return NULL;
    int64_t probe = region->probe[axis];
    int64_t start = last_alike(difference, axis, probe, region->starts[axis]);
    int64_t end = last_alike(difference, axis, probe, region->ends[axis] - 1) + 1;
    if (end - start < min_i64(region->shortest[axis], region->ends[axis] - region->starts[axis]))
        return NULL;
    region->starts[axis] = start;
    region->ends[axis] = end;
    return is_negative_at(difference, axis, probe) ? &one : &zero;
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

Instruction *affine_region_choice(const AffineRegion *region, const Instruction *instruction)
{
    if (!does(instruction, &operation_select) || !region->known[instruction->operands[0]->id])
        return NULL;
    return instruction->operands[region->known[instruction->operands[0]->id]->offset ? 1 : 2];
}

static const Affine *evaluate_pair(AffineRegion *region, const Instruction *instruction,
                                   const Affine *a, const Affine *b)
{
    clave_type type = instruction->type;
    if (does(instruction, &operation_less))
        return compare(region, a, b);
    if (type == CLAVE_BOOL)
        return NULL;
    if (does(instruction, &operation_add) || does(instruction, &operation_subtract))
        return sum(region, type, a, does(instruction, &operation_add) ? 1 : -1, b);
    if (does(instruction, &operation_multiply))
        return is_constant(b) ? sum(region, type, &zero, b->offset, a) : NULL;
    if (!does(instruction, &operation_minimum) && !does(instruction, &operation_maximum))
        return NULL;
    const Affine *is_less = compare(region, a, b);
    return !is_less ? NULL : (is_less == &one) == does(instruction, &operation_minimum) ? a : b;
}

static const Affine *evaluate(AffineRegion *region, const Instruction *instruction)
{
    clave_type type = instruction->type;
    if (type != CLAVE_I32 && type != CLAVE_I64 && !does(instruction, &operation_less))
        return NULL;
    if (instruction->kind == INSTRUCTION_AFFINE || instruction->kind == INSTRUCTION_SIZE)
        return &instruction->affine;
    const Node *node = instruction->node;
    if (instruction->kind == INSTRUCTION_CONSTANT && !node->operation && node->input == NO_INPUT)
        return constant(region, type, (int64_t)number_bits(number_cast(node->number, type)));
    if (instruction->kind != INSTRUCTION_CODE || !region->known[instruction->operands[0]->id])
        return NULL;
    if (does(instruction, &operation_select))
        return region->known[affine_region_choice(region, instruction)->id];
    const Affine *first = region->known[instruction->operands[0]->id];
    if (instruction->code == &plain_cast)
        return sum(region, type, first, 0, &zero);
    const Affine *second =
        instruction->operands[1] ? region->known[instruction->operands[1]->id] : NULL;
    return second ? evaluate_pair(region, instruction, first, second) : NULL;
}

void affine_region_evaluate(AffineRegion *region, const Instruction *instruction)
{
    region->known[instruction->id] = evaluate(region, instruction);
}
