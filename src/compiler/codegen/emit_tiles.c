/* The kernel of a chain of stencils. It follows a script, with a line for each step: which body to
 * run, and over what part of the tile. Steps that differ only in that share a
 * body, so the rounds of a loop take no longer to build than one does. */
#include "compiler/codegen/tile_writer.h"

#include "core/integer.h"

#include <inttypes.h>
#include <string.h>

typedef struct Body {
    const char *parts[MAX_STEP_PARTS];
} Body;

typedef struct Script {
    TileWriter *writer;
    LIST(int32_t) words;
    LIST(Body) bodies;
    int64_t steps;
} Script;

/* ---- What instructions need ------------------------------------------------------------------ */

const char *emit_tile_access(Emitter *emitter, const Instruction *access)
{
    const char *cells = emitter->tile->style->cells(emitter->tile, access);
    const char *suffix =
        program_instantiate(emitter->program, "compiler/codegen/kernels/tile.cl",
                            (Instance){access->type, access->type, emitter->schedule.width,
                                       emitter->target->long_runs ? NULL : "held"});
    if (access->kind == INSTRUCTION_NEIGHBOUR)
        return FORMAT(emitter, "get_cells_%s(%s)", suffix, cells);
    return FORMAT(emitter, "put_cells_%s(%s, %s)", suffix, cells,
                  emit_value(emitter, access->operands[0], 0));
}

/* A point outside the array wraps round, or else stands for the nearest one inside. */
static const char *coordinates(const TileWriter *writer, int axis)
{
    Emitter *emitter = writer->emitter;
    const Schedule *schedule = &emitter->schedule;
    const char *type = emit_vector_type(emitter, CLAVE_I32);
    const char *at = FORMAT(emitter, "(%s)(i%d)", type, axis);
    if (axis == schedule->lane_axis)
        at = FORMAT(emitter, "%s + LANE_NUMBERS(int, %d)", at, schedule->width);
    if (has_axis(writer->chain->wraps, axis))
        at = FORMAT(emitter, "WRAPPED(%s, length%d)", at, axis);
    if (nest_has(emitter->nest, INSTRUCTION_GATHER))
        at = FORMAT(emitter, "CLAMPED(%s, (%s)(length%d))", at, type, axis);
    return at;
}

const char *emit_tile_affine(Emitter *emitter, const Affine *affine)
{
    Text sum = {.arena = emitter->arena};
    text_add(&sum, "(%s)(%s)", emit_vector_type(emitter, CLAVE_I32),
             affine->offset ? emit_integer(emitter, affine->offset) : "0");
    for (int axis = 0; axis < emitter->nest->axis_count; axis++) {
        int64_t stride = affine->strides[axis];
        if (stride)
            text_add(&sum, " + (%s) * %s", coordinates(emitter->tile, axis),
                     stride == 1 ? "1" : emit_integer(emitter, stride));
    }
    return sum.characters;
}

/* ---- The script ------------------------------------------------------------------------------ */

static int count_parts(const TileStyle *style)
{
    return style->parts[1] ? 2 : 1;
}

static int64_t body_number(Script *script)
{
    TileWriter *writer = script->writer;
    Emitter *emitter = writer->emitter;
    Body body = {{"", ""}};
    for (int part = 0; part < count_parts(writer->style); part++) {
        emitter->body = (Text){.arena = emitter->arena};
        writer->style->parts[part](writer);
        body.parts[part] = text_string(&emitter->body);
    }
    for (size_t i = 0; i < script->bodies.count; i++) {
        const char *const *known = script->bodies.items[i].parts;
        if (strcmp(known[0], body.parts[0]) == 0 && strcmp(known[1], body.parts[1]) == 0)
            return (int64_t)i;
    }
    return (int64_t)LIST_PUSH(emitter->arena, script->bodies, body);
}

static void add_word(Script *script, int64_t word)
{
    LIST_PUSH(script->writer->emitter->arena, script->words, (int32_t)word);
}

/* A line ends where the next begins, which its first word tells. */
static void add_step(Script *script, TileStep step, const Halo *halo)
{
    TileWriter *writer = script->writer;
    const TileShape *shape = writer->shape;
    const Nest *nest = writer->emitter->nest = step.nest;
    const Interior *interior = writer->emitter->interior =
        interior_find(nest, &writer->emitter->schedule);
    writer->step = step;
    writer->own_words.count = 0;
    int64_t body = body_number(script);
    add_word(script,
             1 + nest->axis_count * AXIS_WORDS + (int64_t)writer->own_words.count + (body << 16));
    for (int axis = 0; axis < nest->axis_count; axis++) {
        int64_t wraps = has_axis(writer->chain->wraps, axis), length = nest->lengths[axis];
        int64_t reach = axis == shape->lane_axis ? shape->width - 1 : 0;
        int64_t words[AXIS_WORDS] = {[LOW] = shape->margins[axis] - halo->before[axis],
                                     [HIGH] = shape->margins[axis] + shape->inner[axis] +
                                              halo->after[axis],
                                     [FLOOR] = -wraps * halo->before[axis],
                                     [CEILING] = length + wraps * halo->after[axis],
                                     [LENGTH] = length,
                                     [FIRST] = interior ? interior->starts[axis] : 0,
                                     [LAST] = interior ? interior->ends[axis] - 1 - reach : 0};
        for (int i = 0; i < AXIS_WORDS; i++)
            add_word(script, words[i]);
    }
    for (size_t i = 0; i < writer->own_words.count; i++)
        add_word(script, writer->own_words.items[i]);
    script->steps++;
}

static void write_script(Script *script)
{
    const Chain *chain = script->writer->chain;
    const TileArray *end = chain->arrays.items + chain->arrays.count;
    for (size_t step = 0; step < chain->count; step++) {
        const Nest *nest = &chain->steps[step]->nest;
        for (const TileArray *array = chain->arrays.items; array < end; array++) {
            if (array->first_step == step && !array->store)
                add_step(script, (TileStep){stencil_copy_in(nest, array->buffer), .array = array},
                         &array->halo);
        }
        add_step(script, (TileStep){nest, chain->steps[step]}, &chain->halos[step]);
        for (const TileArray *array = chain->arrays.items; array < end; array++) {
            if (array->first_step == step && array->is_copied_out)
                add_step(script, (TileStep){stencil_copy_out(nest, array->store), .array = array},
                         &(Halo){0});
        }
    }
}

/* ---- The kernel ------------------------------------------------------------------------------ */

static void emit_origins(const TileWriter *writer)
{
    Emitter *emitter = writer->emitter;
    const TileShape *shape = writer->shape;
    emit_line(emitter, "int rest = get_group_id(0);");
    for (int axis = writer->chain->rank; axis--;) {
        int64_t count = divide_up(writer->chain->lengths[axis], shape->inner[axis]);
        const char *tiles = emit_named(emitter, FORMAT(emitter, "tiles%d", axis), count);
        const char *side = emit_named(emitter, FORMAT(emitter, "side%d", axis), shape->inner[axis]);
        emit_line(emitter, "const int origin%d = (uint)rest %% %s * %s - %s;", axis, tiles, side,
                  emit_named(emitter, FORMAT(emitter, "margin%d", axis), shape->margins[axis]));
        emit_line(emitter, "rest = (uint)rest / %s;", tiles);
    }
}

static void emit_bounds(Emitter *emitter, int axis)
{
    int at = 1 + axis * AXIS_WORDS;
    emit_line(emitter, "const int start%d = max(origin%d + line[%d], line[%d]);", axis, axis,
              at + LOW, at + FLOOR);
    emit_line(emitter, "const int stop%d = min(origin%d + line[%d], line[%d]);", axis, axis,
              at + HIGH, at + CEILING);
    emit_line(emitter, "const int length%d = line[%d], first%d = line[%d], last%d = line[%d];",
              axis, at + LENGTH, axis, at + FIRST, axis, at + LAST);
}

static void emit_script_loop(const Script *script)
{
    const TileWriter *writer = script->writer;
    Emitter *emitter = writer->emitter;
    PlanBuffer *words = plan_add_table(emitter->program->plan, CLAVE_I32,
                                       (int64_t)script->words.count, script->words.items);
    emit_line(emitter, "global const int *line = %s;", emit_buffer(emitter, words));
    emit_line(emitter, "#pragma unroll 1");
    emit_line(emitter, "for (int step = 0; step < %s; step++) {",
              emit_named(emitter, "steps", script->steps));
    emit_line(emitter, "const int body = line[0] >> 16, words = line[0] & 0xffff;");
    for (int axis = 0; axis < writer->chain->rank; axis++)
        emit_bounds(emitter, axis);
    for (int part = 0; part < count_parts(writer->style); part++) {
        for (size_t i = 0; i < script->bodies.count; i++) {
            emit_line(emitter, "if (body == %zu) {", i);
            text_add(&emitter->body, "%s", script->bodies.items[i].parts[part]);
            emit_line(emitter, "}");
        }
        emit_line(emitter, "barrier(CLK_LOCAL_MEM_FENCE);");
    }
    emit_line(emitter, "line += words;");
    emit_line(emitter, "}");
}

static const char *summary(const TileWriter *writer)
{
    Shape inner = {writer->chain->rank}, outer = inner;
    memcpy(inner.lengths, writer->shape->inner, sizeof writer->shape->inner);
    memcpy(outer.lengths, writer->shape->outer, sizeof writer->shape->outer);
    return FORMAT(writer->emitter, "%zu stencils on tiles of %s, or %s with their halo",
                  writer->chain->count, shape_text(&inner).text, shape_text(&outer).text);
}

/* As a cache would have it, halos add nothing. */
static void count_traffic(Launch *launch, const Chain *chain)
{
    launch->bytes_read = launch->bytes_written = 0;
    for (size_t i = 0; i < launch->arguments.count; i++) {
        const PlanBuffer *buffer = launch->arguments.items[i].buffer;
        const TileArray *array = chain_array(chain, buffer);
        if (buffer)
            *(array && array->store ? &launch->bytes_written : &launch->bytes_read) +=
                shape_size(&buffer->layout.shape) * type_info[buffer->layout.type].size;
    }
}

void emit_tiles(ProgramText *program, const TiledChain *tiled)
{
    const Chain *chain = &tiled->chain;
    const TileShape *shape = &tiled->shape;
    bool is_cpu = program->target->long_runs;
    Schedule schedule = {shape->width, shape->lane_axis, NO_AXIS, 1, .starts_anywhere = !is_cpu};
    Emitter emitter = {&program->plan->arena, program,        program->target,
                       .schedule = schedule,  .index = "int", .has_gathers = true};
    TileWriter writer = {&emitter, chain, shape, is_cpu ? &tile_in_cache : &tile_in_registers};
    Script script = {&writer};
    emitter.tile = &writer;
    size_t maths_calls = 0;
    for (size_t step = 0; step < chain->count; step++)
        maths_calls = (size_t)max_i64(
            (int64_t)maths_calls, (int64_t)emit_maths_calls(&emitter, &chain->steps[step]->nest));
    size_t vectors = is_cpu ? 1 : (size_t)(shape->block_cells / shape->width);
    program_prepare(program, 2 * maths_calls * vectors, shape->width);
    emit_begin_kernel(&emitter, "tiles", shape->tiles, shape->group_size);
    emitter.depth = 3;
    write_script(&script);

    emitter.body = (Text){.arena = emitter.arena};
    emitter.depth = 1;
    writer.style->declare(&writer);
    emit_origins(&writer);
    emit_script_loop(&script);
    emit_end_kernel(&emitter, summary(&writer));
    count_traffic(emitter.launch, chain);
}
