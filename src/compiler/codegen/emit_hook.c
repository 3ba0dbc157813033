/* The program of a fusion group that runs an algorithm: its settings, its hooks, and then its own
 * files. */
#include "compiler/codegen/hooks.h"

#include "compiler/codegen/emit_memory.h"
#include "core/integer.h"

#include <inttypes.h>

/* About how many times kernels inline a hook. */
enum { COPIES_IN_A_RUN = 2, COPIES_IN_A_TILE = 8 };

void emit_algorithm(ProgramText *program, const FusionGroup *group, Nest *nests)
{
    const Node *node = group->algorithm;
    const Shape *shape = &node->operands[0]->shape;
    Arena *arena = nests->arena;
    Hooks hooks = {group, nests, nests + 1};
    hooks.emitter = (Emitter){arena,
                              program,
                              program->target,
                              nests,
                              .index = type_info[nests->index_type].opencl,
                              .body = {arena}};
    int64_t length = shape_row_length(shape);
    Job job = {node,
               program->target,
               arena,
               shape_size(shape) / length,
               length,
               nests->index_type,
               program->plan->is_fast_math,
               &hooks};
    node->algorithm->plan(&job);
    program_finish(program);
}

/* A program of its own, so that its names are its own. */
static void start_program(Job *job, int width, size_t maths_calls)
{
    Emitter *emitter = &job->hooks->emitter;
    program_finish(emitter->program);
    program_prepare(emitter->program, maths_calls, width);
    emitter->launch = ARENA_NEW(job->arena, Launch, 1);
    job->hooks->are_declared = false;
    emitter->program->kernel_count++;
    job->hooks->width = width;
    emit_named(emitter, "rows", job->rows);
    emit_named(emitter, "length", job->length);
    job_define(job, "WIDTH", width);
    job_define(job, "INLINE_PTX", job->target->inline_ptx);
    job_define_type(job, "Index", job->index_type);
    program_include(emitter->program, "compiler/codegen/kernels/algorithm.cl");
}

void job_start(Job *job, int width)
{
    size_t maths_calls = 0;
    for (size_t i = 0; i <= job->node->operand_count; i++) {
        EACH_INSTRUCTION (instruction, &job->hooks->store[i])
            maths_calls += instruction->code &&
                           program_has_own_maths(job->hooks->emitter.program, instruction->code);
    }
    start_program(job, width,
                  maths_calls * (job->target->long_runs ? COPIES_IN_A_RUN : COPIES_IN_A_TILE));
}

void job_start_unhooked(Job *job, int width)
{
    start_program(job, width, 0);
}

void job_instantiate(Job *job, const char *macro, const char *path, clave_type type, int width)
{
    const char *suffix =
        program_instantiate(job->hooks->emitter.program, path, (Instance){type, type, width});
    job_define_text(job, text_format(job->arena, "%s(name)", macro),
                    text_format(job->arena, "name##_%s", suffix));
}

void job_define(Job *job, const char *name, int64_t value)
{
    text_add(&job->hooks->emitter.program->kernels, "#define %s %" PRId64 "\n", name, value);
}

void job_define_text(Job *job, const char *name, const char *text)
{
    text_add(&job->hooks->emitter.program->kernels, "#define %s %s\n", name, text);
}

void job_define_type(Job *job, const char *name, clave_type type)
{
    job_define_text(job, name, type_info[type].opencl);
}

/* ---- Hooks ----------------------------------------------------------------------------------- */

static const char *position_parameters(const Nest *nest, HookKind kind)
{
    Text text = {.arena = nest->arena};
    if (kind.is_in_matrix)
        text_add(&text, "Index matrix, Index row, Index at");
    else if (kind.unit == UNIT_ELEMENT || kind.unit == UNIT_VECTOR)
        text_add(&text, "Index row, Index at");
    else
        for (int axis = 0; axis < nest->axis_count - 1; axis++)
            text_add(&text, "%sIndex i%d", axis ? ", " : "", axis);
    if (kind.unit == UNIT_VECTOR || kind.unit == UNIT_COLUMNS)
        text_add(&text, ", int lanes");
    return text_string(&text);
}

static int width_of(const Job *job, HookKind kind)
{
    return kind.unit == UNIT_ROW ? kind.row_width : job->hooks->width;
}

static const char *value_type_of(const Job *job, const Node *node, HookKind kind)
{
    const char *scalar = type_info[type_info[node->type].computes_as].opencl;
    if (kind.unit == UNIT_ELEMENT)
        return scalar;
    return text_format(job->arena, "%s%d", scalar, width_of(job, kind));
}

static void declare_row_coordinates(Emitter *emitter, HookKind kind)
{
    if (kind.unit == UNIT_ELEMENT)
        emit_line(emitter, "const int lanes = 1;");
    int last = emitter->nest->axis_count - 1;
    Digits leading = digits_of(emitter, (1u << (last - kind.is_in_matrix)) - 1, 1);
    emit_coordinates(emitter, &leading, kind.is_in_matrix ? "matrix" : "row");
    if (kind.is_in_matrix)
        emit_line(emitter, "const Index i%d = row;", last - 1);
    emit_line(emitter, "const Index i%d = at;", last);
}

/* Opens the function, and declares its coordinates. `last` is a further parameter, or "". */
static Emitter *begin_hook(Job *job, Nest *nest, const char *name, HookKind kind,
                           const char *result, const char *last)
{
    Emitter *emitter = &job->hooks->emitter;
    int width = width_of(job, kind), row_axis = nest->axis_count - 1;
    emitter->nest = nest;
    emitter->hook = name;
    emitter->schedule = kind.unit == UNIT_COLUMNS
                            ? schedule_columns_hook(nest, width, kind.is_aligned)
                            : schedule_hook(nest, width, kind.is_aligned);
    emitter->schedule.lane_axis -= kind.runs_down;
    emitter->jumps_about = kind.jumps_about;
    emitter->has_fixed_lanes = kind.unit == UNIT_ROW;
    emitter->has_gathers = nest_has(nest, INSTRUCTION_GATHER);
    emit_line(emitter, "INLINE %s %s(HOOKS, %s%s%s) {", result, name,
              position_parameters(nest, kind), *last ? ", " : "", last);
    if (kind.unit == UNIT_ROW)
        emit_line(emitter, "const int i%d = 0, lanes = %d;", row_axis,
                  (int)nest->lengths[row_axis]);
    else if (kind.unit != UNIT_COLUMNS)
        declare_row_coordinates(emitter, kind);
    return emitter;
}

static Fill fill_of(const Nest *nest, HookKind kind)
{
    if (kind.unit == UNIT_ROW)
        return nest->lengths[nest->axis_count - 1] == kind.row_width ? FILL_WHOLE : FILL_PARTIAL;
    return kind.unit == UNIT_ELEMENT ? FILL_SINGLE : FILL_EITHER;
}

void job_load_hook(Job *job, size_t operand, const char *name, HookKind kind)
{
    Nest *nest = &job->hooks->loads[operand];
    const char *type = value_type_of(job, job->node->operands[operand], kind);
    Emitter *emitter = kind.unit == UNIT_COLUMNS
                           ? begin_hook(job, nest, name, kind, "void",
                                        text_format(job->arena, "%s *vectors", type))
                           : begin_hook(job, nest, name, kind, type, "");
    emit_section(emitter, SECTION_BODY, fill_of(nest, kind));
    for (int copy = 0; kind.unit == UNIT_COLUMNS && copy < emitter->schedule.copies; copy++)
        emit_line(emitter, "vectors[%d] = %s;", copy, emit_value(emitter, nest->yield, copy));
    if (kind.unit != UNIT_COLUMNS)
        emit_line(emitter, "return %s%s;", emit_value(emitter, nest->yield, 0),
                  kind.unit == UNIT_ELEMENT ? ".s0" : "");
    emit_line(emitter, "}");
}

void job_store_hook(Job *job, const char *name, HookKind kind)
{
    const char *given =
        text_format(job->arena, kind.unit == UNIT_COLUMNS ? "const %s *given" : "%s given",
                    value_type_of(job, job->node, kind));
    Emitter *emitter = begin_hook(job, job->hooks->store, name, kind, "void", given);
    emit_section(emitter, SECTION_BODY, fill_of(emitter->nest, kind));
    emit_line(emitter, "}");
}

void job_prefetch_hook(Job *job, size_t operand, const char *name, HookKind kind)
{
    bool is_by_ptx = job->target->inline_ptx && kind.unit == UNIT_ROW;
    Emitter *emitter = begin_hook(job, &job->hooks->loads[operand], name, kind, "void", "");
    EACH_INSTRUCTION (load, emitter->nest) {
        if (load->kind != INSTRUCTION_LOAD || !(job->target->prefetch_bytes || is_by_ptx))
            continue;
        const char *buffer = emit_buffer(emitter, load->buffer);
        const char *place =
            FORMAT(emitter, "%s + (%s)", buffer, emit_affine(emitter, &load->affine, 0));
        if (is_by_ptx)
            emit_line(emitter, "asm volatile(\"prefetch.global.L1 [%%0];\" :: \"l\"(%s));", place);
        else
            emit_line(emitter, "PREFETCH(%s, 0);", place);
    }
    emit_line(emitter, "}");
}

size_t job_hook_length(const Job *job, size_t operand)
{
    return job->hooks->loads[operand].instructions.count;
}

bool job_runs_down(const Job *job, size_t operand)
{
    const Nest *nest = &job->hooks->loads[operand];
    int last = nest->axis_count - 1, balance = 0;
    EACH_INSTRUCTION (load, nest) {
        const int64_t *strides = load->affine.strides;
        if (load->kind == INSTRUCTION_LOAD && strides[last] && strides[last - 1])
            balance += magnitude(strides[last - 1]) < magnitude(strides[last]) ? 1 : -1;
    }
    return balance > 0;
}

bool job_has_aligned_vectors(const Job *job, size_t operand, bool runs_down, int width)
{
    Nest *nest = &job->hooks->loads[operand];
    Emitter emitter = {.nest = nest, .schedule = schedule_hook(nest, width, true)};
    emitter.schedule.lane_axis -= runs_down;
    bool are_aligned = true;
    EACH_INSTRUCTION (load, nest) {
        if (load->kind == INSTRUCTION_LOAD && lane_stride(&emitter, load) == 1)
            are_aligned &= emit_is_aligned(&emitter, load, width * type_info[load->type].size);
    }
    return are_aligned;
}

void job_define_fault(Job *job, const char *name, const char *message)
{
    Emitter *emitter = &job->hooks->emitter;
    Plan *plan = emitter->program->plan;
    size_t number = plan_add_deferred_error(plan, message, job->node->span);
    const char *faults = emit_buffer(emitter, plan->faults);
    const char *slot =
        emit_argument(emitter, (LaunchArgument){ARGUMENT_FAULT_SLOT, CLAVE_I32, "fault_slot"});
    job_define_text(job, FORMAT(emitter, "%s()", name),
                    FORMAT(emitter, "atomic_cmpxchg(%s + 4 * %s, 0, %zu)", faults, slot, number));
}

static void finish_hooks(Emitter *emitter)
{
    Text declared = {.arena = emitter->arena}, passed = {.arena = emitter->arena};
    for (size_t i = 0; i < emitter->launch->arguments.count; i++) {
        const LaunchArgument *argument = &emitter->launch->arguments.items[i];
        text_add(&declared, "%s%s", i ? ", " : "", emit_declaration(emitter, argument));
        text_add(&passed, "%s%s", i ? ", " : "", argument->name);
    }
    text_add(&emitter->program->kernels, "#define HOOKS %s\n#define HOOKED %s\n%s\n",
             text_string(&declared), text_string(&passed), text_string(&emitter->body));
    emitter->body = (Text){emitter->arena};
}

void job_include(Job *job, const char *path)
{
    if (!job->hooks->are_declared || job->hooks->emitter.body.length)
        finish_hooks(&job->hooks->emitter);
    job->hooks->are_declared = true;
    program_include_kernels(job->hooks->emitter.program, path);
}
