/* The program of a pass that runs an algorithm: its settings, its hooks, and then its own files. */
#include "compiler/codegen/hooks.h"

#include <inttypes.h>

/* About how many times kernels inline a hook. */
enum { COPIES_IN_A_RUN = 2, COPIES_IN_A_TILE = 8 };

void emit_algorithm(ProgramText *program, const Pass *pass, Nest *nests)
{
    const Node *node = pass->algorithm;
    const Shape *shape = &node->operands[0]->shape;
    Arena *arena = nests->arena;
    Hooks hooks = {pass, nests, nests + 1};
    hooks.emitter = (Emitter){arena,
                              program,
                              program->target,
                              nests,
                              .index = type_info[nests->index_type].opencl,
                              .launch = ARENA_NEW(arena, Launch, 1),
                              .body = {arena}};
    int64_t length = shape_row_length(shape);
    Job job = {node,   program->target,   arena, shape_size(shape) / length,
               length, nests->index_type, &hooks};
    /* A program of its own, so that its names are its own. */
    program_finish(program);
    node->algorithm->plan(&job);
    program_finish(program);
}

void job_start(Job *job, int width)
{
    Emitter *emitter = &job->hooks->emitter;
    size_t maths_calls = 0;
    for (size_t i = 0; i <= job->node->operand_count; i++) {
        EACH_INSTRUCTION (instruction, &job->hooks->store[i])
            maths_calls +=
                instruction->code && program_has_own_maths(emitter->program, instruction->code);
    }
    maths_calls *= job->target->long_runs ? COPIES_IN_A_RUN : COPIES_IN_A_TILE;
    program_prepare(emitter->program, maths_calls, width);
    emitter->program->kernel_count++;
    job->hooks->width = width;
    emit_named(emitter, "rows", job->rows);
    emit_named(emitter, "length", job->length);
    job_define(job, "WIDTH", width);
    job_define(job, "INLINE_PTX", job->target->inline_ptx);
    job_define_type(job, "Index", job->index_type);
    program_include(emitter->program, "compiler/codegen/kernels/algorithm.cl");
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

#define VECTOR_PLACE "Index row, Index at, int lanes"
#define PLANES_PLACE "Index i0, Index i1, int lanes"

static const struct {
    const char *parameters;
    bool is_aligned, jumps_about, has_planes;
} kinds[] = {
    [HOOK_ELEMENT] = {"Index row, Index at"},
    [HOOK_VECTOR] = {VECTOR_PLACE},
    [HOOK_ALIGNED_VECTOR] = {VECTOR_PLACE, .is_aligned = true},
    [HOOK_LONE_VECTOR] = {VECTOR_PLACE, .is_aligned = true, .jumps_about = true},
    [HOOK_PIXEL] = {"Index i0, Index i1", .jumps_about = true},
    [HOOK_PLANES] = {PLANES_PLACE, .has_planes = true},
    [HOOK_STRIP_PLANES] = {PLANES_PLACE, .is_aligned = true, .jumps_about = true,
                           .has_planes = true},
};

static const char *value_type_of(const Job *job, const Node *node, HookKind kind)
{
    const char *scalar = type_info[type_info[node->type].computes_as].opencl;
    if (kind == HOOK_ELEMENT)
        return scalar;
    return text_format(job->arena, "%s%d", scalar,
                       kind == HOOK_PIXEL ? MOST_CHANNELS : job->hooks->width);
}

static void declare_row_coordinates(Emitter *emitter, HookKind kind)
{
    if (kind == HOOK_ELEMENT)
        emit_line(emitter, "const int lanes = 1;");
    int last = emitter->schedule.lane_axis;
    Digits leading = digits_of(emitter, ~(1u << last), 1);
    emit_coordinates(emitter, &leading, "row");
    emit_line(emitter, "const Index i%d = at;", last);
}

/* Opens the function, and declares its coordinates. `last` is a further parameter, or "". */
static Emitter *begin_hook(Job *job, Nest *nest, const char *name, HookKind kind,
                           const char *result, const char *last)
{
    Emitter *emitter = &job->hooks->emitter;
    int width = job->hooks->width;
    emitter->nest = nest;
    emitter->hook = name;
    emitter->schedule = kind == HOOK_PIXEL ? schedule_pixel_hook(nest)
                        : kinds[kind].has_planes
                            ? schedule_planes_hook(nest, width, kinds[kind].is_aligned)
                            : schedule_hook(nest, width, kinds[kind].is_aligned);
    emitter->jumps_about = kinds[kind].jumps_about;
    emitter->has_fixed_lanes = kind == HOOK_PIXEL;
    emitter->has_gathers = nest_has(nest, INSTRUCTION_GATHER);
    emit_line(emitter, "INLINE %s %s(HOOKS, %s%s%s) {", result, name, kinds[kind].parameters,
              *last ? ", " : "", last);
    if (kind == HOOK_PIXEL)
        emit_line(emitter, "const int i2 = 0, lanes = %d;", (int)nest->lengths[AXIS_CHANNEL]);
    else if (!kinds[kind].has_planes)
        declare_row_coordinates(emitter, kind);
    return emitter;
}

static Fill fill_of(const Nest *nest, HookKind kind)
{
    if (kind == HOOK_PIXEL)
        return nest->lengths[AXIS_CHANNEL] == MOST_CHANNELS ? FILL_WHOLE : FILL_PARTIAL;
    return kind == HOOK_ELEMENT ? FILL_SINGLE : FILL_EITHER;
}

void job_load_hook(Job *job, size_t operand, const char *name, HookKind kind)
{
    Nest *nest = &job->hooks->loads[operand];
    const char *type = value_type_of(job, job->node->operands[operand], kind);
    Emitter *emitter =
        kinds[kind].has_planes
            ? begin_hook(job, nest, name, kind, "void", text_format(job->arena, "%s *planes", type))
            : begin_hook(job, nest, name, kind, type, "");
    emit_section(emitter, SECTION_BODY, fill_of(nest, kind));
    for (int copy = 0; kinds[kind].has_planes && copy < emitter->schedule.copies; copy++)
        emit_line(emitter, "planes[%d] = %s;", copy, emit_value(emitter, nest->yield, copy));
    if (!kinds[kind].has_planes)
        emit_line(emitter, "return %s%s;", emit_value(emitter, nest->yield, 0),
                  kind == HOOK_ELEMENT ? ".s0" : "");
    emit_line(emitter, "}");
}

void job_store_hook(Job *job, const char *name, HookKind kind)
{
    const char *given =
        text_format(job->arena, kinds[kind].has_planes ? "const %s *given" : "%s given",
                    value_type_of(job, job->node, kind));
    Emitter *emitter = begin_hook(job, job->hooks->store, name, kind, "void", given);
    emit_section(emitter, SECTION_BODY, fill_of(emitter->nest, kind));
    emit_line(emitter, "}");
}

void job_prefetch_hook(Job *job, size_t operand, const char *name)
{
    HookKind kind = job->node->algorithm->makes_image ? HOOK_PIXEL : HOOK_ELEMENT;
    bool is_by_ptx = job->target->inline_ptx && kind == HOOK_PIXEL;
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
    emitter->body.length = 0;
}

void job_include(Job *job, const char *path)
{
    if (job->hooks->emitter.body.length)
        finish_hooks(&job->hooks->emitter);
    program_include_kernels(job->hooks->emitter.program, path);
}
