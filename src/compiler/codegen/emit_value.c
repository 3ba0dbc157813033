/* The instructions between a section's loads and its stores. */
#include "compiler/codegen/emit.h"

#include <inttypes.h>
#include <math.h>

enum { WORDS_PER_RANDOM_BLOCK = 4 };

int emit_copies(const Emitter *emitter, const Instruction *instruction)
{
    const Schedule *schedule = &emitter->schedule;
    return has_axis(instruction->varies, schedule->unrolled_axis) ? schedule->copies : 1;
}

static const char *literal(const Emitter *emitter, Number number, clave_type type)
{
    number = number_cast(number, type);
    if (type == CLAVE_BOOL)
        return number.magnitude ? "-1" : "0";
    if (isnan(number.real))
        return "NAN";
    if (isinf(number.real))
        return number.real < 0 ? "-INFINITY" : "INFINITY";
    if (number.is_negative && number.magnitude > INT64_MAX)
        return "LONG_MIN";
    const char *suffix = type == CLAVE_F32 ? "f" : type == CLAVE_U64 ? "UL" : "";
    return FORMAT(emitter, "%s%s", number_text(number).text, suffix);
}

static const char *scalar(Emitter *emitter, const Instruction *constant)
{
    if (constant->kind == INSTRUCTION_SIZE)
        return emit_integer(emitter, constant->affine.offset);
    if (!constant->node->is_variable)
        return literal(emitter, constant->node->number, constant->type);
    return emit_argument(emitter, (LaunchArgument){ARGUMENT_NUMBER, .type = constant->type,
                                                   .number = constant->node});
}

static bool is_constant(const Instruction *instruction)
{
    return instruction->kind == INSTRUCTION_CONSTANT || instruction->kind == INSTRUCTION_SIZE;
}

const char *emit_value(Emitter *emitter, const Instruction *instruction, int copy)
{
    if (is_constant(instruction))
        return FORMAT(emitter, "((%s)(%s))", emit_vector_type(emitter, instruction->type),
                      scalar(emitter, instruction));
    if (emit_copies(emitter, instruction) == 1)
        return FORMAT(emitter, "v%zu", instruction->id);
    return FORMAT(emitter, "v%zu_%d", instruction->id, copy);
}

static const char *instantiate(Emitter *emitter, const char *path, clave_type element,
                               clave_type result)
{
    return program_instantiate(emitter->program, path,
                               (Instance){element, result, emitter->schedule.width});
}

static const char *placeholder(Emitter *emitter, const Instruction *instruction, clave_type type,
                               char letter, int copy)
{
    switch (letter) {
    case 'T':
        return emit_vector_type(emitter, type);
    case 'M':
        return emit_vector_type(emitter, type_signed_of_size(type_info[type].size));
    case 'R':
        return emit_vector_type(emitter, instruction->type);
    case 'F':
        return program_has_own_maths(emitter->program, instruction->code)
                   ? FORMAT(emitter, "_%s", type_info[type].name)
                   : "";
    default:
        return emit_value(emitter, instruction->operands[letter - '0'], copy);
    }
}

static const char *code(Emitter *emitter, const Instruction *instruction, int copy)
{
    clave_type type = instruction->operands[0]->type;
    for (size_t i = 1; i < MAX_OPERANDS && instruction->operands[i]; i++)
        type = instruction->operands[i]->type;
    const char *text = instruction->code->text;
    const char *fast_text = instruction->node ? instruction->node->operation->fast_code : NULL;
    if (fast_text && emitter->program->plan->is_fast_math && type == CLAVE_F32 &&
        !emitter->target->own_maths)
        text = fast_text;
    program_include_maths(emitter->program, instruction->code, type);
    if (instruction->code->helper)
        instantiate(emitter, instruction->code->helper, type, instruction->type);
    Text expression = {.arena = emitter->arena};
    for (; *text; text++) {
        if (*text == '$')
            text_add(&expression, "%s", placeholder(emitter, instruction, type, *++text, copy));
        else
            text_append(&expression, text, 1);
    }
    return text_string(&expression);
}

static const char *affine_vector(Emitter *emitter, const Instruction *instruction, int copy,
                                 Fill fill)
{
    if (emitter->tile && !emitter->is_in_interior)
        return emit_tile_affine(emitter, &instruction->affine);
    const char *type = emit_vector_type(emitter, instruction->type);
    const char *first = emit_affine(emitter, &instruction->affine, copy);
    int64_t stride = instruction->affine.strides[emitter->schedule.lane_axis];
    if (stride == 0)
        return FORMAT(emitter, "(%s)(%s)", type, first);
    const char *lanes =
        FORMAT(emitter, "LANE_NUMBERS(%s, %d)", emitter->index, emitter->schedule.width);
    if (fill != FILL_WHOLE)
        lanes = FORMAT(emitter, "MIN(%s, (%s)(lanes - 1))", lanes, type);
    if (emitter->schedule.spacing)
        lanes = FORMAT(emitter, "%s * %d", lanes, emitter->schedule.spacing);
    if (stride != 1)
        lanes = FORMAT(emitter, "%s * %s", lanes, emit_integer(emitter, stride));
    return FORMAT(emitter, "(%s)(%s) + %s", type, first, lanes);
}

/* Four neighbours share a block of the generator, if the lanes can be seen to hold them. */
static const char *random_bits(Emitter *emitter, const Instruction *instruction, int copy)
{
    const Instruction *position = instruction->operands[1];
    const Schedule *schedule = &emitter->schedule;
    bool is_in_blocks = position->kind == INSTRUCTION_AFFINE && !emitter->tile &&
                        !schedule->spacing && schedule->width >= WORDS_PER_RANDOM_BLOCK &&
                        position->affine.strides[schedule->lane_axis] == 1 &&
                        emit_is_multiple(emitter, &position->affine, WORDS_PER_RANDOM_BLOCK);
    const char *suffix =
        instantiate(emitter, "compiler/codegen/kernels/philox.cl", CLAVE_U32, CLAVE_U32);
    const char *place = emit_value(emitter, position, copy);
    return FORMAT(emitter, "random_%s_%s(%s.s0, %" PRId64 ", %s)", is_in_blocks ? "run" : "lanes",
                  suffix, emit_value(emitter, instruction->operands[0], copy),
                  instruction->node->stream,
                  is_in_blocks ? FORMAT(emitter, "%s.s0", place)
                               : FORMAT(emitter, "CONVERT(ulong%d, %s)", schedule->width, place));
}

static const char *requirement(Emitter *emitter, const Instruction *instruction, int copy,
                               Fill fill)
{
    Plan *plan = emitter->program->plan;
    size_t deferred_error =
        plan_add_deferred_error(plan, instruction->node->deferred_error, instruction->node->span);
    const char *suffix = instantiate(emitter, "compiler/codegen/kernels/fault.cl",
                                     instruction->type, instruction->type);
    bool has_spare_lanes =
        fill != FILL_WHOLE && has_axis(instruction->varies, emitter->schedule.lane_axis);
    const char *value = emit_value(emitter, instruction->operands[0], copy);
    const char *holds = emit_value(emitter, instruction->operands[1], copy);
    const char *faults = emit_buffer(emitter, plan->faults);
    const char *slot =
        emit_argument(emitter, (LaunchArgument){ARGUMENT_FAULT_SLOT, CLAVE_I32, "fault_slot"});
    return FORMAT(emitter, "require_%s(%s, %s, %s, %s, %s, %zu)", suffix, value, holds,
                  has_spare_lanes ? "lanes" : "16", faults, slot, deferred_error);
}

/* The suffix of a gather's or a scatter's function. */
static const char *instantiate_indirect(Emitter *emitter, const char *path,
                                        const Instruction *access, const Instruction *offsets)
{
    if (emitter->target->long_runs)
        instantiate(emitter, "compiler/codegen/kernels/memory.cl", access->type, access->type);
    return instantiate(emitter, path, access->type, offsets->type);
}

static const char *gather(Emitter *emitter, const Instruction *instruction, int copy)
{
    const Instruction *offsets = instruction->operands[0];
    const char *suffix =
        instantiate_indirect(emitter, "compiler/codegen/kernels/gather.cl", instruction, offsets);
    const char *buffer = emit_buffer(emitter, instruction->buffer);
    return FORMAT(emitter, "gather_%s(%s, %s)", suffix, buffer, emit_value(emitter, offsets, copy));
}

static void emit_scatter(Emitter *emitter, const Instruction *instruction)
{
    const Instruction *offsets = instruction->operands[1];
    const char *suffix =
        instantiate_indirect(emitter, "compiler/codegen/kernels/scatter.cl", instruction, offsets);
    const char *buffer = emit_buffer(emitter, instruction->buffer);
    for (int copy = 0; copy < emit_copies(emitter, instruction); copy++) {
        const char *places = emit_value(emitter, offsets, copy);
        emit_line(emitter, "scatter_%s(%s, %s, %s, lanes);", suffix, buffer, places,
                  emit_value(emitter, instruction->operands[0], copy));
    }
}

static const char *given(Emitter *emitter, const Instruction *instruction, int copy)
{
    const char *type = emit_vector_type(emitter, instruction->type);
    if (!emitter->nest->is_given_rows)
        return FORMAT(emitter, "(%s)(given)", type);
    int last = emitter->nest->axis_count - 1;
    int first = (int)instruction->affine.offset;
    int step = (int)instruction->affine.strides[last];
    if (emitter->schedule.lane_axis != last)
        return FORMAT(emitter, "given[%d]", first + copy * step);
    Text lanes = {.arena = emitter->arena};
    for (int lane = 0; lane < emitter->schedule.width; lane++)
        text_add(&lanes, "%d", first + (lane < emitter->nest->lengths[last]) * lane * step);
    return FORMAT(emitter, "given.s%s", text_string(&lanes));
}

static const char *expression(Emitter *emitter, const Instruction *instruction, int copy, Fill fill)
{
    switch (instruction->kind) {
    case INSTRUCTION_AFFINE:
        return affine_vector(emitter, instruction, copy, fill);
    case INSTRUCTION_GATHER:
        return gather(emitter, instruction, copy);
    case INSTRUCTION_RANDOM:
        return random_bits(emitter, instruction, copy);
    case INSTRUCTION_REQUIRE:
        return requirement(emitter, instruction, copy, fill);
    case INSTRUCTION_REDUCED:
        return emit_reduced(emitter, instruction, copy);
    case INSTRUCTION_ROUND:
        return FORMAT(emitter, "(%s)(round%zu)", emit_vector_type(emitter, instruction->type),
                      instruction->operands[0]->id);
    case INSTRUCTION_OUTCOME:
        return emit_value(emitter, instruction->operands[0], copy);
    case INSTRUCTION_NEIGHBOUR:
        return emit_tile_access(emitter, instruction);
    case INSTRUCTION_HELD:
        return FORMAT(emitter, "held%zu[turn]", instruction->id);
    case INSTRUCTION_GIVEN:
        return given(emitter, instruction, copy);
    default:
        return code(emitter, instruction, copy);
    }
}

static bool is_computed(const Instruction *instruction)
{
    return !is_constant(instruction) && !instruction_accesses_memory(instruction) &&
           instruction->kind != INSTRUCTION_LOOP && instruction->kind != INSTRUCTION_CARRIED;
}

/* Returns false, having done nothing, if the instruction has a value. */
static bool emit_statement(Emitter *emitter, const Instruction *instruction, Fill fill)
{
    if (instruction->kind == INSTRUCTION_ACCUMULATE)
        emit_accumulate(emitter, instruction, fill);
    else if (instruction->kind == INSTRUCTION_SCATTER)
        emit_scatter(emitter, instruction);
    else if (instruction->kind == INSTRUCTION_PUT)
        emit_line(emitter, "%s;", emit_tile_access(emitter, instruction));
    else if (instruction->kind == INSTRUCTION_HOLD)
        emit_line(emitter, "held%zu[turn] = %s;", instruction->instance,
                  emit_value(emitter, instruction->operands[0], 0));
    else
        return false;
    return true;
}

void emit_instructions(Emitter *emitter, Section section, const Instruction *loop, Fill fill)
{
    const Instruction *last_loop = NULL;
    EACH_INSTRUCTION (instruction, emitter->nest) {
        if (instruction->section != section || instruction->loop != loop ||
            !is_computed(instruction))
            continue;
        if (emit_statement(emitter, instruction, fill))
            continue;
        if (instruction->kind == INSTRUCTION_OUTCOME && instruction->operands[0]->loop != last_loop)
            emit_loop(emitter, last_loop = instruction->operands[0]->loop, fill);
        for (int copy = 0; copy < emit_copies(emitter, instruction); copy++) {
            const char *value = expression(emitter, instruction, copy, fill);
            emit_line(emitter, "const %s %s = %s;", emit_vector_type(emitter, instruction->type),
                      emit_value(emitter, instruction, copy), value);
        }
    }
}

void emit_section(Emitter *emitter, Section section, Fill fill)
{
    emit_accesses(emitter, INSTRUCTION_LOAD, section, fill);
    emit_instructions(emitter, section, NULL, fill);
    emit_accesses(emitter, INSTRUCTION_STORE, section, fill);
}
