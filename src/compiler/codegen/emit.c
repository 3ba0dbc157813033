#include "compiler/codegen/emit.h"

#include "core/integer.h"

#include <inttypes.h>
#include <string.h>

bool emit_nest(ProgramText *program, Nest *nest, bool *ends_group)
{
    Schedule schedule = schedule_nest(nest, program->target);
    Emitter emitter = {nest->arena,
                       program,
                       program->target,
                       nest,
                       schedule,
                       type_info[nest->index_type].opencl,
                       nest_has(nest, INSTRUCTION_GATHER),
                       .interior = interior_find(nest, &schedule)};
    if (!schedule.spacing)
        emitter.schedule.spacing = emit_best_spacing(&emitter);
    size_t maths_calls = emit_maths_calls(&emitter, nest) * (nest->reduces ? 2 : 1);
    program_prepare(program, maths_calls * (emitter.interior ? 2 : 1), schedule.width);
    if (nest->reduces)
        return emit_reduce(&emitter, ends_group);
    (schedule.is_through_local ? emit_transpose : emit_map)(&emitter);
    return true;
}

/* ---- Kernels --------------------------------------------------------------------------------- */

size_t emit_maths_calls(const Emitter *emitter, const Nest *nest)
{
    size_t calls = 0;
    EACH_INSTRUCTION (instruction, nest) {
        if (instruction->code && program_has_own_maths(emitter->program, instruction->code))
            calls += (size_t)emit_copies(emitter, instruction);
    }
    return calls;
}

void emit_begin_kernel(Emitter *emitter, const char *kind, int64_t groups, int64_t group_size)
{
    ProgramText *program = emitter->program;
    emitter->launch = ARENA_NEW(emitter->arena, Launch, 1);
    *emitter->launch = (Launch){FORMAT(emitter, "%s_%zu", kind, ++program->kernel_count),
                                program->plan->programs.count, groups, group_size};
    emitter->body = (Text){.arena = emitter->arena};
    emitter->depth = 1;
}

const char *emit_declaration(const Emitter *emitter, const LaunchArgument *argument)
{
    const PlanBuffer *buffer = argument->buffer;
    if (!buffer)
        return FORMAT(emitter, "%s %s", type_info[argument->type].opencl, argument->name);
    bool is_constant = buffer->role == BUFFER_INPUT || buffer->role == BUFFER_TABLE;
    return FORMAT(emitter, "global %s%s *%s", is_constant ? "const " : "",
                  type_info[type_info[buffer->layout.type].stored_as].opencl, argument->name);
}

/* A kernel that the plan has already is launched again, and so built only once. */
void emit_end_kernel(Emitter *emitter, const char *summary)
{
    Launch *launch = emitter->launch;
    ProgramText *program = emitter->program;
    Text rest = {.arena = emitter->arena};
    for (size_t i = 0; i < launch->arguments.count; i++)
        text_add(&rest, "%s%s",
                 i == 0  ? ""
                 : i % 4 ? ", "
                         : ",\n    ",
                 emit_declaration(emitter, &launch->arguments.items[i]));
    text_add(&rest, ")\n{\n%s}\n\n", text_string(&emitter->body));
    void **known = map_place_of_name(&program->launches, rest.characters);
    const Launch *twin = *known;
    if (twin && twin->group_size == launch->group_size) {
        launch->name = twin->name;
        launch->program = twin->program;
        program->kernel_count--;
    } else {
        text_add(&program->kernels,
                 "kernel __attribute__((reqd_work_group_size(%d, 1, 1)))\nvoid %s(%s",
                 (int)launch->group_size, launch->name, rest.characters);
        *known = launch;
    }
    launch->summary = summary;
    nest_count_traffic(emitter->nest, 1, launch);
    plan_add_launch(program->plan, launch);
}

void emit_line(Emitter *emitter, const char *format, ...)
{
    Text *body = &emitter->body;
    emitter->depth -= format[0] == '}';
    text_add(body, "%*s", 4 * emitter->depth, "");
    va_list arguments;
    va_start(arguments, format);
    text_add_list(body, format, arguments);
    va_end(arguments);
    emitter->depth += body->characters[body->length - 1] == '{';
    text_append(body, "\n", 1);
}

/* ---- Arguments ------------------------------------------------------------------------------- */

/* Unnamed arguments are shared by value, and get names such as a_3 and k_4. */
static bool is_same_argument(const LaunchArgument *known, const LaunchArgument *wanted)
{
    if (wanted->name)
        return strcmp(known->name, wanted->name) == 0;
    bool is_unnamed = known->name[1] == '_';
    return is_unnamed && known->kind == wanted->kind && known->type == wanted->type &&
           known->buffer == wanted->buffer && known->integer == wanted->integer &&
           known->number == wanted->number;
}

const char *emit_argument(Emitter *emitter, LaunchArgument argument)
{
    Launch *launch = emitter->launch;
    for (size_t i = 0; i < launch->arguments.count; i++) {
        if (is_same_argument(&launch->arguments.items[i], &argument))
            return launch->arguments.items[i].name;
    }
    if (!argument.name)
        argument.name =
            FORMAT(emitter, "%c_%zu", argument.buffer ? 'a' : 'k', launch->arguments.count);
    LIST_PUSH(emitter->arena, launch->arguments, argument);
    return argument.name;
}

const char *emit_named(Emitter *emitter, const char *name, int64_t value)
{
    return emit_argument(emitter, (LaunchArgument){ARGUMENT_INTEGER, emitter->nest->index_type,
                                                   name, .integer = value});
}

const char *emit_integer(Emitter *emitter, int64_t value)
{
    return emit_named(emitter, NULL, value);
}

const char *emit_length(Emitter *emitter, int axis)
{
    return emit_named(emitter, FORMAT(emitter, "n%d", axis), emitter->nest->lengths[axis]);
}

const char *emit_buffer(Emitter *emitter, PlanBuffer *buffer)
{
    const char *start = emit_argument(emitter, (LaunchArgument){ARGUMENT_BUFFER, .buffer = buffer});
    if (!buffer->layout.slides)
        return start;
    LaunchArgument slide = {ARGUMENT_SLIDE, CLAVE_I64, .integer = (int64_t)buffer->id};
    return FORMAT(emitter, "(%s + %s)", start, emit_argument(emitter, slide));
}

const char *emit_vector_type(const Emitter *emitter, clave_type type)
{
    return FORMAT(emitter, "%s%d", type_info[type].opencl, emitter->schedule.width);
}

/* ---- Coordinates ----------------------------------------------------------------------------- */

Digits digits_of(const Emitter *emitter, unsigned axes, int64_t lane_step)
{
    const Schedule *schedule = &emitter->schedule;
    Digits digits = {.total = 1};
    for (int axis = emitter->nest->axis_count - 1; axis >= 0; axis--) {
        bool is_unrolled = axis == schedule->unrolled_axis;
        if (!has_axis(axes, axis) || (is_unrolled && !schedule->is_tiled))
            continue;
        int64_t step = axis == schedule->lane_axis ? lane_step : is_unrolled ? schedule->copies : 1;
        int spacing = axis == schedule->lane_axis ? schedule->spacing : 0;
        int64_t length = emitter->nest->lengths[axis], count = divide_up(length, step);
        if (spacing)
            count =
                length / (spacing * step) * spacing + min_i64(spacing, length % (spacing * step));
        digits.items[digits.count++] = (Digit){axis, count, step, spacing};
        digits.total *= count;
    }
    return digits;
}

const char *emit_digit(Emitter *emitter, const Digit *digit, const char *value)
{
    if (digit->spacing)
        return FORMAT(emitter, "(%s + (%s)((u%s)%s / %d) * %" PRId64 ")", value, emitter->index,
                      emitter->index, value, digit->spacing, digit->spacing * (digit->step - 1));
    return digit->step > 1 ? FORMAT(emitter, "%s * %" PRId64, value, digit->step) : value;
}

void emit_coordinates(Emitter *emitter, const Digits *digits, const char *number)
{
    const char *rest = number;
    bool is_declared[MAX_AXES] = {false};
    for (int i = 0; i < digits->count; i++) {
        const Digit *digit = &digits->items[i];
        const char *value = rest;
        if (i + 1 < digits->count) {
            const char *count =
                emit_named(emitter, FORMAT(emitter, "%s_base%d", number, i), digit->count);
            const char *next = FORMAT(emitter, "%s_rest%d", number, i);
            emit_line(emitter, "const %s %s = (u%s)%s / %s;", emitter->index, next, emitter->index,
                      rest, count);
            value = FORMAT(emitter, "(%s - %s * %s)", rest, next, count);
            rest = next;
        }
        value = emit_digit(emitter, digit, value);
        if (is_declared[digit->axis])
            emit_line(emitter, "i%d += %s;", digit->axis, value);
        else
            emit_line(emitter, "%s i%d = %s;", emitter->index, digit->axis, value);
        is_declared[digit->axis] = true;
    }
}

const char *emit_lane_count(Emitter *emitter)
{
    int axis = emitter->schedule.lane_axis;
    const char *left = FORMAT(emitter, "%s - i%d", emit_length(emitter, axis), axis);
    if (emitter->schedule.spacing)
        left = FORMAT(emitter, "(u%s)(%s - 1) / %d + 1", emitter->index, left,
                      emitter->schedule.spacing);
    return FORMAT(emitter, "MIN(%s, %d)", left, emitter->schedule.width);
}

void emit_lanes(Emitter *emitter)
{
    emit_line(emitter, "const int lanes = %s;", emit_lane_count(emitter));
}
