#include "compiler/codegen/interior.h"

#include "compiler/codegen/affine_region.h"

#include <string.h>

/* By id. In a tile, where there are no gathers to gain, any choice is worth an edge. */
static bool *find_positions(const Nest *nest)
{
    bool *is_position = ARENA_NEW(nest->arena, bool, nest->id_count);
    for (size_t i = nest->instructions.count; i--;) {
        const Instruction *instruction = nest->instructions.items[i];
        EACH_OPERAND (operand, instruction)
            is_position[operand->id] |= is_position[instruction->id] || nest->is_in_tile ||
                                        instruction->kind == INSTRUCTION_GATHER;
    }
    return is_position;
}

/* Only what positions are made from may shrink the box, and by a quarter at most. */
static AffineRegion find_region(const Nest *nest, const Schedule *schedule)
{
    const bool *is_position = find_positions(nest);
    AffineRegion region = affine_region_of(nest);
    for (int axis = 0; axis < nest->axis_count; axis++)
        region.shortest[axis] -= axis == schedule->unrolled_axis ? 0 : nest->lengths[axis] / 4;
    EACH_INSTRUCTION (instruction, nest) {
        if (is_position[instruction->id])
            affine_region_evaluate(&region, instruction);
    }
    memcpy(region.shortest, nest->lengths, sizeof region.shortest);
    EACH_INSTRUCTION (instruction, nest) {
        if (!is_position[instruction->id])
            affine_region_evaluate(&region, instruction);
    }
    return region;
}

/* Returns whether that has gained anything. */
static bool simplify(const AffineRegion *region, Nest *simpler)
{
    const Nest *nest = region->nest;
    Instruction **copies = ARENA_NEW(nest->arena, Instruction *, nest->id_count);
    bool has_gained = false;
    *simpler = *nest;
    simpler->instructions.items = NULL;
    simpler->instructions.count = 0;
    EACH_INSTRUCTION (instruction, nest) {
        const Instruction *choice = affine_region_choice(region, instruction);
        if (choice && instruction->section == SECTION_BODY) {
            copies[instruction->id] = copies[choice->id];
            has_gained |= nest->is_in_tile;
            continue;
        }
        Instruction *copy = copies[instruction->id] = ARENA_NEW(nest->arena, Instruction, 1);
        *copy = *instruction;
        for (size_t i = 0; i < MAX_OPERANDS && copy->operands[i]; i++)
            copy->operands[i] = copies[copy->operands[i]->id];
        const Affine *position = instruction->kind == INSTRUCTION_GATHER
                                     ? region->known[instruction->operands[0]->id]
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
    bool may_gain = nest_has(nest, INSTRUCTION_GATHER) && !nest_has(nest, INSTRUCTION_LOOP) &&
                    !nest_has(nest, INSTRUCTION_SCATTER) && !schedule->is_tiled &&
                    nest_size(nest, ~0u) >= SMALLEST_FITTED_DOMAIN;
    if (!may_gain && !nest->is_in_tile)
        return NULL;
    AffineRegion region = find_region(nest, schedule);
    Interior *interior = ARENA_NEW(nest->arena, Interior, 1);
    memcpy(interior->starts, region.starts, sizeof region.starts);
    memcpy(interior->ends, region.ends, sizeof region.ends);
    return simplify(&region, &interior->nest) ? interior : NULL;
}
