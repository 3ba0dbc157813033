/* The kernel of a chain of stencils. It follows a script, with a line for each step: which body to
 * run, over what part of the tile, and on which slots. Steps that differ only in those share a
 * body, so the rounds of a loop take no longer to build than one does. */
#include "compiler/codegen/emit.h"

#include "core/integer.h"

#include <inttypes.h>
#include <string.h>

/* A line of the script has the body's number, these for each axis, and then the slots' first cells.
 */
enum {
    LOW, /* where the step starts and ends in the tile */
    HIGH,
    FLOOR, /* and in the array */
    CEILING,
    LENGTH,
    FIRST, /* of its interior */
    LAST,
    AXIS_WORDS
};

struct TileWriter {
    Emitter *emitter;
    const Chain *chain;
    const TileShape *shape;
    LIST(int32_t) script;
    LIST(const char *) bodies;
    LIST(const PlanBuffer *) slots; /* of the step at hand */
    int64_t steps;
};

/* ---- What instructions need ------------------------------------------------------------------ */

/* A CPU's tiles follow the array's shape, so there it is an argument. */
static const char *pitch(const TileWriter *writer, int axis)
{
    Emitter *emitter = writer->emitter;
    int64_t cells = 1;
    for (int inner = axis + 1; inner < writer->chain->rank; inner++)
        cells *= writer->shape->outer[inner];
    return emitter->target->long_runs && axis + 1 < writer->chain->rank
               ? emit_named(emitter, FORMAT(emitter, "pitch%d", axis), cells)
               : FORMAT(emitter, "%" PRId64, cells);
}

static size_t slot_number(TileWriter *writer, const PlanBuffer *buffer)
{
    for (size_t i = 0; i < writer->slots.count; i++) {
        if (writer->slots.items[i] == buffer)
            return i;
    }
    return LIST_PUSH(writer->emitter->arena, writer->slots, buffer);
}

/* All accesses to a slot add constants to one pointer, so compilers see which are the same. */
const char *emit_tile_access(Emitter *emitter, const Instruction *access)
{
    TileWriter *writer = emitter->tile;
    Text cells = {.arena = emitter->arena};
    text_add(&cells, "tile_%s + slot%zu", type_info[access->type].opencl,
             slot_number(writer, access->buffer));
    for (int axis = 0; axis < writer->chain->rank; axis++)
        text_add(&cells, " + (i%d - origin%d) * %s", axis, axis, pitch(writer, axis));
    for (int axis = 0; axis < writer->chain->rank; axis++) {
        if (access->affine.strides[axis])
            text_add(&cells, " + %" PRId64 " * %s", access->affine.strides[axis],
                     pitch(writer, axis));
    }
    text_add(&cells, ", %d * %s", writer->shape->spacing, pitch(writer, writer->shape->lane_axis));
    const char *suffix =
        program_instantiate(emitter->program, "compiler/codegen/kernels/tile.cl",
                            (Instance){access->type, access->type, emitter->schedule.width});
    if (access->kind == INSTRUCTION_NEIGHBOUR)
        return FORMAT(emitter, "get_cells_%s(%s)", suffix, cells.characters);
    return FORMAT(emitter, "put_cells_%s(%s, %s)", suffix, cells.characters,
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
        at = FORMAT(emitter, "%s + LANE_NUMBERS(int, %d) * %d", at, schedule->width,
                    lane_spacing(schedule));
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

/* ---- One step -------------------------------------------------------------------------------- */

/* The lanes that are past the end of a step move back over those before, and so stay in the tile.
 */
static void begin_gpu_loops(const TileWriter *writer)
{
    Emitter *emitter = writer->emitter;
    const TileShape *shape = writer->shape;
    int spacing = shape->spacing, width = shape->width, items = (int)shape->group_size;
    if (writer->chain->rank == 1) {
        emit_line(emitter, "{");
        emit_line(emitter, "for (int at = start0 + item; at < stop0; at += %d) {", items * width);
    } else {
        int columns = (int)shape->outer[1];
        emit_line(emitter, "const int i1 = origin1 + (item & %d);", columns - 1);
        emit_line(emitter, "if (i1 >= start1 && i1 < stop1) {");
        emit_line(emitter, "#pragma unroll 1");
        emit_line(emitter, "for (int at = start0 + (item >> %d) * %d; at < stop0; at += %d) {",
                  bits_to_count(columns), width, items / columns * width);
    }
    emit_line(emitter, "const int excess = at + %d - (origin0 + line[%d]);", width * spacing,
              1 + HIGH);
    emit_line(emitter, "const int i0 = at - (excess > 0 ? excess / %d * %d : 0);", spacing,
              spacing);
}

static void begin_cpu_loops(const TileWriter *writer)
{
    int last = writer->chain->rank - 1, width = writer->shape->width;
    for (int axis = 0; axis < last; axis++)
        emit_line(writer->emitter, "for (int i%d = start%d; i%d < stop%d; i%d++) {", axis, axis,
                  axis, axis, axis);
    emit_line(writer->emitter, "for (int i%d = start%d & -%d; i%d < stop%d; i%d += %d) {", last,
              last, width, last, last, last, width);
}

static void emit_step(TileWriter *writer)
{
    Emitter *emitter = writer->emitter;
    const Schedule *schedule = &emitter->schedule;
    int rank = writer->chain->rank, lane_axis = schedule->lane_axis;
    bool is_cpu = emitter->target->long_runs;
    writer->slots.count = 0;
    EACH_INSTRUCTION (access, emitter->nest) {
        size_t known = writer->slots.count;
        bool is_in_tile = access->kind == INSTRUCTION_NEIGHBOUR || access->kind == INSTRUCTION_PUT;
        if (is_in_tile && slot_number(writer, access->buffer) == known)
            emit_line(emitter, "const int slot%zu = line[%zu];", known,
                      1 + (size_t)rank * AXIS_WORDS + known);
    }
    (is_cpu ? begin_cpu_loops : begin_gpu_loops)(writer);
    bool copies_out = nest_has(emitter->nest, INSTRUCTION_STORE);
    if (copies_out)
        emit_line(emitter, "const int lanes = MIN((stop%d - i%d - 1) / %d + 1, %d);", lane_axis,
                  lane_axis, lane_spacing(schedule), schedule->width);
    emit_body(emitter,
              !copies_out ? FILL_WHOLE
              : is_cpu    ? FILL_EITHER
                          : FILL_PARTIAL,
              is_cpu ? FORMAT(emitter, "stop%d", lane_axis) : NULL);
    for (int loop = is_cpu ? rank : 2; loop > 0; loop--)
        emit_line(emitter, "}");
}

/* A GPU waits for local memory in any case, so there an interior would only slow the build. */
static int64_t body_number(TileWriter *writer, const Nest *nest)
{
    Emitter *emitter = writer->emitter;
    emitter->nest = nest;
    emitter->interior = emitter->target->long_runs ? interior_find(nest, &emitter->schedule) : NULL;
    emitter->body = (Text){.arena = emitter->arena};
    emit_step(writer);
    for (size_t i = 0; i < writer->bodies.count; i++) {
        if (strcmp(writer->bodies.items[i], emitter->body.characters) == 0)
            return (int64_t)i;
    }
    return (int64_t)LIST_PUSH(emitter->arena, writer->bodies, emitter->body.characters);
}

static void add_word(TileWriter *writer, int64_t word)
{
    LIST_PUSH(writer->emitter->arena, writer->script, (int32_t)word);
}

/* A line ends where the next begins, which its first word tells. */
static void add_step(TileWriter *writer, const Nest *nest, const Halo *halo)
{
    const TileShape *shape = writer->shape;
    int64_t body = body_number(writer, nest);
    const Interior *interior = writer->emitter->interior;
    add_word(writer,
             1 + nest->axis_count * AXIS_WORDS + (int64_t)writer->slots.count + (body << 16));
    for (int axis = 0; axis < nest->axis_count; axis++) {
        int64_t wraps = has_axis(writer->chain->wraps, axis), length = nest->lengths[axis];
        int64_t reach = axis == shape->lane_axis ? (shape->width - 1) * shape->spacing : 0;
        int64_t words[AXIS_WORDS] = {[LOW] = shape->margins[axis] - halo->before[axis],
                                     [HIGH] = shape->margins[axis] + shape->inner[axis] +
                                              halo->after[axis],
                                     [FLOOR] = -wraps * halo->before[axis],
                                     [CEILING] = length + wraps * halo->after[axis],
                                     [LENGTH] = length,
                                     [FIRST] = interior ? interior->starts[axis] : 0,
                                     [LAST] = interior ? interior->ends[axis] - 1 - reach : 0};
        for (int i = 0; i < AXIS_WORDS; i++)
            add_word(writer, words[i]);
    }
    int64_t guard = writer->emitter->target->long_runs ? TILE_GUARD : 0;
    for (size_t i = 0; i < writer->slots.count; i++)
        add_word(writer, guard + chain_array(writer->chain, writer->slots.items[i])->slot *
                                     shape->slot_cells);
    writer->steps++;
}

static void write_script(TileWriter *writer)
{
    const Chain *chain = writer->chain;
    const TileArray *end = chain->arrays.items + chain->arrays.count;
    for (size_t step = 0; step < chain->count; step++) {
        const Nest *nest = &chain->steps[step]->nest;
        for (const TileArray *array = chain->arrays.items; array < end; array++) {
            if (array->first_step == step && !array->store)
                add_step(writer, stencil_copy_in(nest, array->buffer), &array->halo);
        }
        add_step(writer, nest, &chain->halos[step]);
        for (const TileArray *array = chain->arrays.items; array < end; array++) {
            if (array->first_step == step && array->is_copied_out)
                add_step(writer, stencil_copy_out(nest, array->store), &(Halo){0});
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

static void emit_script_loop(const TileWriter *writer)
{
    Emitter *emitter = writer->emitter;
    PlanBuffer *script = plan_add_table(emitter->program->plan, CLAVE_I32,
                                        (int64_t)writer->script.count, writer->script.items);
    emit_line(emitter, "global const int *line = %s;", emit_buffer(emitter, script));
    emit_line(emitter, "#pragma unroll 1");
    emit_line(emitter, "for (int step = 0; step < %s; step++, line += line[0] & 0xffff) {",
              emit_named(emitter, "steps", writer->steps));
    for (int axis = 0; axis < writer->chain->rank; axis++)
        emit_bounds(emitter, axis);
    for (size_t i = 0; i < writer->bodies.count; i++) {
        emit_line(emitter, "if (line[0] >> 16 == %zu) {", i);
        text_add(&emitter->body, "%s", writer->bodies.items[i]);
        emit_line(emitter, "}");
    }
    emit_line(emitter, "barrier(CLK_LOCAL_MEM_FENCE);");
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
    Schedule schedule = {shape->width,
                         shape->lane_axis,
                         NO_AXIS,
                         1,
                         .starts_anywhere = !is_cpu,
                         .spacing = shape->spacing > 1 ? shape->spacing : 0};
    Emitter emitter = {&program->plan->arena, program,        program->target,
                       .schedule = schedule,  .index = "int", .has_gathers = true};
    TileWriter writer = {&emitter, chain, shape};
    emitter.tile = &writer;
    size_t maths_calls = 0;
    for (size_t step = 0; step < chain->count; step++)
        maths_calls = (size_t)max_i64(
            (int64_t)maths_calls, (int64_t)emit_maths_calls(&emitter, &chain->steps[step]->nest));
    program_prepare(program, 2 * maths_calls, shape->width);
    emit_begin_kernel(&emitter, "tiles", shape->tiles, shape->group_size);
    emitter.depth = 3;
    write_script(&writer);

    emitter.body = (Text){.arena = emitter.arena};
    emitter.depth = 1;
    for (int type = 0; type < TYPE_COUNT; type++) {
        if (chain->slots[type])
            emit_line(&emitter, "local %s tile_%s[%" PRId64 "] __attribute__((aligned(%d)));",
                      type_info[type].opencl, type_info[type].opencl,
                      chain->slots[type] * shape->slot_cells + (is_cpu ? 2 * TILE_GUARD : 0),
                      is_cpu ? FULL_ALIGNMENT : (int)type_info[type].size);
    }
    emit_line(&emitter, "const int item = get_local_id(0);");
    emit_origins(&writer);
    emit_script_loop(&writer);
    emit_end_kernel(&emitter, summary(&writer));
    count_traffic(emitter.launch, chain);
}
