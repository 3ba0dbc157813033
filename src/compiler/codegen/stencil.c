#include "compiler/codegen/stencil.h"

#include "compiler/codegen/affine_region.h"
#include "core/integer.h"

#include <string.h>

enum { MAX_REGIONS = 32, MAX_CHOICES = 9, SMALLEST_STENCIL = 512, NARROWEST_STENCIL = 16 };

/* A neighbour is so far away on an axis, from the last stretch's end to this one's. */
typedef struct Stretch {
    int64_t end, distance;
} Stretch;

typedef LIST(Stretch) Stretches;

typedef struct Survey {
    const Nest *nest;
    Stretches *stretches; /* for each id, one for each axis */
    unsigned wraps;
} Survey;

static Stretches *stretches_of(const Survey *survey, const Instruction *neighbour, int axis)
{
    return &survey->stretches[neighbour->id * MAX_STENCIL_RANK + (size_t)axis];
}

/* ---- Distances ------------------------------------------------------------------------------- */

/* By id, whether any store depends on it within the region. */
static bool *find_live(const AffineRegion *region)
{
    const Nest *nest = region->nest;
    bool *is_live = ARENA_NEW(nest->arena, bool, nest->id_count);
    for (size_t i = nest->instructions.count; i--;) {
        const Instruction *instruction = nest->instructions.items[i];
        const Instruction *choice = affine_region_choice(region, instruction);
        if (!is_live[instruction->id] && !instruction_writes(instruction))
            continue;
        EACH_OPERAND (operand, instruction)
            is_live[operand->id] |= !choice || operand == choice;
    }
    return is_live;
}

/* Each of these returns false if the group is no stencil. */
static bool add_stretch(Survey *survey, const Instruction *neighbour, int axis, Stretch stretch)
{
    int64_t length = survey->nest->lengths[axis];
    if (magnitude(stretch.distance) > min_i64(MAX_STENCIL_REACH, length / 2)) {
        stretch.distance += stretch.distance < 0 ? length : -length;
        survey->wraps |= 1u << axis;
    }
    Stretches *known = stretches_of(survey, neighbour, axis);
    if (known->count && known->items[known->count - 1].distance == stretch.distance)
        known->items[known->count - 1].end = stretch.end;
    else
        LIST_PUSH(survey->nest->arena, *known, stretch);
    return magnitude(stretch.distance) <= MAX_STENCIL_REACH;
}

static bool add_region(Survey *survey, const AffineRegion *region, const Instruction *neighbour,
                       int axis)
{
    const Affine *coordinate = region->known[neighbour->operands[axis]->id];
    for (int other = 0; coordinate && other < MAX_AXES; other++) {
        if (other != axis && coordinate->strides[other])
            return false;
    }
    if (!coordinate)
        return false;
    int64_t drift = coordinate->strides[axis] - 1, end = region->ends[axis];
    if (drift && end - region->starts[axis] > 2 * (int64_t)MAX_STENCIL_REACH)
        return false;
    bool is_near = true;
    for (int64_t at = drift ? region->starts[axis] : end - 1; at < end; at++)
        is_near &= add_stretch(survey, neighbour, axis,
                               (Stretch){at + 1, coordinate->offset + drift * at});
    return is_near;
}

static bool survey_axis(Survey *survey, int axis)
{
    const Nest *nest = survey->nest;
    int64_t start = 0;
    for (int count = 0; start < nest->lengths[axis] && count < MAX_REGIONS; count++) {
        AffineRegion region = affine_region_of(nest);
        region.starts[axis] = region.probe[axis] = start;
        region.shortest[axis] = 1;
        EACH_INSTRUCTION (instruction, nest)
            affine_region_evaluate(&region, instruction);
        const bool *is_live = find_live(&region);
        EACH_INSTRUCTION (neighbour, nest) {
            if (neighbour->kind == INSTRUCTION_NEIGHBOUR && is_live[neighbour->id] &&
                !add_region(survey, &region, neighbour, axis))
                return false;
        }
        start = region.ends[axis];
    }
    return start == nest->lengths[axis];
}

static bool survey_nest(Survey *survey)
{
    const Nest *nest = survey->nest;
    for (int axis = 0; axis < nest->axis_count; axis++) {
        if (!survey_axis(survey, axis))
            return false;
    }
    EACH_INSTRUCTION (neighbour, nest) {
        size_t choices = 1;
        for (int axis = 0; axis < nest->axis_count; axis++)
            choices *= stretches_of(survey, neighbour, axis)->count;
        if (choices > MAX_CHOICES)
            return false;
    }
    return true;
}

/* ---- The nest with fixed distances ----------------------------------------------------------- */

static Nest empty_nest(const Nest *like, const int64_t *lengths)
{
    Nest nest = {like->arena, like->axis_count, .is_in_tile = true, .index_type = like->index_type,
                 .known = {like->arena}};
    memcpy(nest.lengths, lengths, sizeof nest.lengths);
    return nest;
}

static Instruction *is_before(Nest *nest, int axis, int64_t end)
{
    Instruction coordinate = {INSTRUCTION_AFFINE, nest->index_type};
    coordinate.affine.strides[axis] = 1;
    Instruction *at = nest_add(nest, coordinate);
    return nest_code(nest, &operation_less.code[KIND_SIGNED], CLAVE_BOOL, at,
                     nest_add(nest, (Instruction){INSTRUCTION_SIZE, at->type, .affine = {end}}));
}

/* `fixed` has its distances on the axes before this one. */
static Instruction *choose_neighbour(const Survey *survey, Nest *nest, const Instruction *neighbour,
                                     Instruction fixed, int axis)
{
    if (axis == nest->axis_count)
        return nest_add(nest, fixed);
    const Stretches *stretches = stretches_of(survey, neighbour, axis);
    Instruction *chosen = NULL;
    for (size_t i = stretches->count; i--;) {
        fixed.affine.strides[axis] = stretches->items[i].distance;
        Instruction *own = choose_neighbour(survey, nest, neighbour, fixed, axis + 1);
        Instruction choice = {INSTRUCTION_CODE,
                              own->type,
                              {is_before(nest, axis, stretches->items[i].end), own, chosen},
                              .code = &operation_select.code[type_info[own->type].kind]};
        chosen = chosen ? nest_add(nest, choice) : own;
    }
    /* One that nothing ever takes can be anywhere. */
    return chosen ? chosen : choose_neighbour(survey, nest, neighbour, fixed, axis + 1);
}

/* It also leaves out the choices that go one way at every point. */
static void fix_distances(const Survey *survey, Stencil *stencil)
{
    Nest *nest = &stencil->nest;
    Instruction **copies = ARENA_NEW(nest->arena, Instruction *, survey->nest->id_count);
    AffineRegion whole = affine_region_of(survey->nest);
    EACH_INSTRUCTION (instruction, survey->nest) {
        affine_region_evaluate(&whole, instruction);
        const Instruction *choice = affine_region_choice(&whole, instruction);
        if (choice) {
            copies[instruction->id] = copies[choice->id];
            continue;
        }
        Instruction copy = {instruction->kind, instruction->type, .buffer = instruction->buffer};
        if (instruction->kind == INSTRUCTION_NEIGHBOUR) {
            copies[instruction->id] = choose_neighbour(survey, nest, instruction, copy, 0);
            continue;
        }
        if (instruction->kind == INSTRUCTION_STORE) {
            LIST_PUSH(nest->arena, stencil->stores, instruction);
            continue;
        }
        copy = *instruction;
        for (size_t i = 0; i < MAX_OPERANDS && instruction->operands[i]; i++)
            copy.operands[i] = copies[instruction->operands[i]->id];
        copies[instruction->id] = nest_add(nest, copy);
    }
    /* Last, so that no compiler need load a neighbour again. */
    for (size_t i = 0; i < stencil->stores.count; i++) {
        const Instruction *store = stencil->stores.items[i];
        nest_add(nest, (Instruction){INSTRUCTION_PUT,
                                     store->type,
                                     {copies[store->operands[0]->id]},
                                     .buffer = store->buffer});
    }
    nest_drop_unused(nest);
}

bool halo_reaches(const Halo *halo)
{
    return memcmp(halo, &(Halo){0}, sizeof *halo) != 0;
}

void halo_include(Halo *halo, const Halo *inner, const Halo *reach)
{
    for (int axis = 0; axis < MAX_STENCIL_RANK; axis++) {
        halo->before[axis] = max_i64(halo->before[axis], inner->before[axis] + reach->before[axis]);
        halo->after[axis] = max_i64(halo->after[axis], inner->after[axis] + reach->after[axis]);
    }
}

static void note_read(Stencil *stencil, const Instruction *neighbour)
{
    size_t i = 0;
    while (i < stencil->reads.count && stencil->reads.items[i].buffer != neighbour->buffer)
        i++;
    if (i == stencil->reads.count)
        LIST_PUSH(stencil->nest.arena, stencil->reads, (StencilRead){neighbour->buffer});
    Halo reach;
    for (int axis = 0; axis < MAX_STENCIL_RANK; axis++) {
        reach.after[axis] = neighbour->affine.strides[axis];
        reach.before[axis] = -reach.after[axis];
    }
    halo_include(&stencil->reads.items[i].halo, &(Halo){0}, &reach);
}

static void number_exchanges(Stencil *stencil)
{
    int64_t counts[TYPE_COUNT] = {0};
    for (size_t i = 0; i < stencil->reads.count; i++) {
        StencilRead *read = &stencil->reads.items[i];
        if (halo_reaches(&read->halo))
            read->exchange = counts[type_info[read->buffer->layout.type].stored_as]++;
    }
}

/* Arithmetic on coordinates matters only at the edges. */
static int64_t operations_of(const Instruction *instruction)
{
    bool is_at_edges =
        instruction->type == CLAVE_BOOL || instruction->code == &operation_select.code[KIND_FLOAT];
    return instruction->code && !is_at_edges ? code_operations(instruction->code) : 0;
}

/* ---- The whole ------------------------------------------------------------------------------- */

static bool has_shape_of_stencil(const FusionGroups *groups, const FusionGroup *group)
{
    const Shape *domain = &group->domain;
    return !group->reduces && !group->algorithm && !group->patch &&
           groups->index_type == CLAVE_I32 && domain->rank <= MAX_STENCIL_RANK &&
           shape_size(domain) >= SMALLEST_STENCIL &&
           shape_row_length(domain) >= NARROWEST_STENCIL &&
           shape_squeezed(domain).rank == domain->rank;
}

/* A tile also computes points that mean nothing, which must neither fault nor loop. */
Stencil *stencil_find(FusionGroups *groups, size_t index)
{
    if (!has_shape_of_stencil(groups, &groups->items[index]))
        return NULL;
    Nest nest;
    nest_lower_in_tile(&nest, groups, index);
    Survey survey = {&nest, ARENA_NEW(nest.arena, Stretches, nest.id_count * MAX_STENCIL_RANK)};
    if (nest_has(&nest, INSTRUCTION_REQUIRE) || nest_has(&nest, INSTRUCTION_LOOP) ||
        !survey_nest(&survey))
        return NULL;
    Stencil *stencil = ARENA_NEW(nest.arena, Stencil, 1);
    *stencil = (Stencil){empty_nest(&nest, nest.lengths), .wraps = survey.wraps};
    fix_distances(&survey, stencil);
    bool *is_data = ARENA_NEW(nest.arena, bool, stencil->nest.id_count);
    EACH_INSTRUCTION (instruction, &stencil->nest) {
        stencil->operations += operations_of(instruction);
        stencil->accesses += instruction->buffer != NULL;
        if (instruction->kind == INSTRUCTION_NEIGHBOUR)
            note_read(stencil, instruction);
        /* An index that comes from data might be anything at such a point. */
        bool *own = &is_data[instruction->id];
        EACH_OPERAND (operand, instruction)
            *own |= is_data[operand->id];
        if (*own && instruction->kind == INSTRUCTION_GATHER)
            return NULL;
        *own |= instruction->kind == INSTRUCTION_NEIGHBOUR;
    }
    number_exchanges(stencil);
    return stencil;
}

Nest *stencil_copy_in(const Nest *like, PlanBuffer *buffer)
{
    Nest *nest = ARENA_NEW(like->arena, Nest, 1);
    const Layout *layout = &buffer->layout;
    *nest = empty_nest(like, layout->shape.lengths);
    Instruction address = {INSTRUCTION_AFFINE, nest->index_type, .affine = {layout->offset}};
    memcpy(address.affine.strides, layout->strides, sizeof layout->strides);
    Instruction copy = {INSTRUCTION_GATHER,
                        type_info[layout->type].stored_as,
                        {nest_add(nest, address)},
                        .buffer = buffer};
    copy.operands[0] = nest_add(nest, copy);
    copy.kind = INSTRUCTION_PUT;
    nest_add(nest, copy);
    return nest;
}

Nest *stencil_copy_out(const Nest *like, const Instruction *store)
{
    Nest *nest = ARENA_NEW(like->arena, Nest, 1);
    *nest = empty_nest(like, like->lengths);
    Instruction copy = *store;
    copy.operands[0] =
        nest_add(nest, (Instruction){INSTRUCTION_NEIGHBOUR, store->type, .buffer = store->buffer});
    nest_add(nest, copy);
    return nest;
}
