#include "compiler/codegen/axis_order.h"

#include "core/integer.h"

static int64_t elements_touched(const Nest *nest, const Instruction *access)
{
    int64_t count = 1;
    for (int axis = 0; axis < nest->axis_count; axis++)
        count *= access->affine.strides[axis] ? nest->lengths[axis] : 1;
    return count;
}

/* The access whose order through memory the loops follow: the largest, a store if several are. */
static const Instruction *leading_access(const Nest *nest)
{
    const Instruction *leader = NULL;
    int64_t most = 0;
    EACH_INSTRUCTION (access, nest) {
        if (!instruction_accesses_memory(access) || access->section != SECTION_BODY)
            continue;
        int64_t score = 2 * elements_touched(nest, access) + (access->kind == INSTRUCTION_STORE);
        if (score > most) {
            leader = access;
            most = score;
        }
    }
    return leader;
}

int64_t nest_largest_access(const Nest *nest)
{
    const Instruction *leader = leading_access(nest);
    return leader ? elements_touched(nest, leader) : 0;
}

/* New axis i is old axis order[i]. */
static void rearrange_axes(Nest *nest, const int *order, int count)
{
    Nest old = *nest;
    nest->axis_count = count;
    nest->reduced_axes = 0;
    for (int axis = 0; axis < count; axis++) {
        nest->lengths[axis] = old.lengths[order[axis]];
        nest->reduced_axes |= (unsigned)has_axis(old.reduced_axes, order[axis]) << axis;
    }
    EACH_INSTRUCTION (instruction, nest) {
        Affine moved = {instruction->affine.offset};
        for (int axis = 0; axis < count; axis++)
            moved.strides[axis] = instruction->affine.strides[order[axis]];
        instruction->affine = moved;
    }
}

static int64_t outwardness(const Instruction *leader, int axis)
{
    int64_t stride = leader ? leader->affine.strides[axis] : 0;
    return stride ? magnitude(stride) : INT64_MAX;
}

static void sort_axes(Nest *nest)
{
    const Instruction *leader = leading_access(nest);
    int order[MAX_AXES] = {0}, count = 0;
    for (int axis = 0; axis < nest->axis_count; axis++) {
        if (nest->lengths[axis] == 1)
            continue;
        int place = count++;
        for (; place && outwardness(leader, order[place - 1]) < outwardness(leader, axis); place--)
            order[place] = order[place - 1];
        order[place] = axis;
    }
    rearrange_axes(nest, order, count);
}

static bool runs_on(const Nest *nest, int outer, int inner)
{
    if (has_axis(nest->reduced_axes, outer) != has_axis(nest->reduced_axes, inner))
        return false;
    EACH_INSTRUCTION (instruction, nest) {
        const int64_t *strides = instruction->affine.strides;
        if (strides[outer] != strides[inner] * nest->lengths[inner])
            return false;
    }
    return true;
}

static void merge_axes(Nest *nest)
{
    int order[MAX_AXES] = {0}, count = 0;
    for (int axis = 0; axis < nest->axis_count; axis++) {
        if (count && runs_on(nest, order[count - 1], axis))
            nest->lengths[axis] *= nest->lengths[order[--count]];
        order[count++] = axis;
    }
    rearrange_axes(nest, order, count);
    if (count == 0) {
        nest->lengths[nest->axis_count++] = 1;
        nest->reduced_axes = nest->reduces;
    }
}

void nest_order_axes(Nest *nest)
{
    sort_axes(nest);
    merge_axes(nest);
}

/* A loop varies with all that is in it, so it moves as one. Returns whether anything changed. */
static bool spread_variation(Nest *nest)
{
    bool has_grown = false;
    EACH_INSTRUCTION (instruction, nest) {
        Instruction *loop = instruction->loop;
        unsigned varies = instruction->kind == INSTRUCTION_LOOP ? instruction->varies : 0;
        varies |= (loop ? loop->varies : 0) | (instruction->next ? instruction->next->varies : 0);
        for (int axis = 0; axis < nest->axis_count; axis++)
            varies |= (unsigned)(instruction->affine.strides[axis] != 0) << axis;
        for (size_t i = 0; i < MAX_OPERANDS && instruction->operands[i]; i++)
            varies |= instruction->operands[i]->varies;
        if (instruction->kind == INSTRUCTION_GIVEN && nest->is_given_rows)
            varies |= (1u << (nest->axis_count - 1)) - 1;
        else if (instruction->kind == INSTRUCTION_ACCUMULATE ||
                 instruction->kind == INSTRUCTION_GIVEN)
            varies = (1u << nest->axis_count) - 1;
        else if (instruction->kind == INSTRUCTION_REDUCED)
            varies &= ~nest->reduced_axes;
        has_grown |= varies != instruction->varies;
        instruction->varies = varies;
        if (loop)
            loop->varies |= varies;
    }
    return has_grown;
}

void nest_find_variation(Nest *nest)
{
    while (spread_variation(nest))
        ;
}
