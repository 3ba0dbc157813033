/* A CPU's steps. One work-item loops over a tile in local memory, and the script names the slots.
 */
#include "compiler/codegen/tile_writer.h"

#include <inttypes.h>

static void declare(const TileWriter *writer)
{
    for (int type = 0; type < TYPE_COUNT; type++) {
        if (writer->chain->slots[type])
            emit_line(writer->emitter,
                      "local %s tile_%s[%" PRId64 "] __attribute__((aligned(%d)));",
                      type_info[type].opencl, type_info[type].opencl,
                      writer->chain->slots[type] * writer->shape->slot_cells + BOTH_TILE_GUARDS,
                      FULL_ALIGNMENT);
    }
}

/* Tiles follow the array's shape, so it is an argument. */
static const char *pitch(const TileWriter *writer, int axis)
{
    int64_t cells = 1;
    for (int inner = axis + 1; inner < writer->chain->rank; inner++)
        cells *= writer->shape->outer[inner];
    return axis + 1 < writer->chain->rank
               ? emit_named(writer->emitter, FORMAT(writer->emitter, "pitch%d", axis), cells)
               : "1";
}

static bool is_in_tile(const Instruction *access)
{
    return access->kind == INSTRUCTION_NEIGHBOUR || access->kind == INSTRUCTION_PUT;
}

/* It names the slot. */
static const Instruction *first_access(const Nest *nest, const PlanBuffer *buffer)
{
    EACH_INSTRUCTION (access, nest) {
        if (is_in_tile(access) && access->buffer == buffer)
            return access;
    }
    return NULL;
}

/* All accesses to a slot add constants to one pointer, so compilers see which are the same. */
static const char *cells(TileWriter *writer, const Instruction *access)
{
    Text place = {.arena = writer->emitter->arena};
    text_add(&place, "tile_%s + slot%zu", type_info[access->type].opencl,
             first_access(writer->step.nest, access->buffer)->id);
    for (int axis = 0; axis < writer->chain->rank; axis++)
        text_add(&place, " + (i%d - origin%d) * %s", axis, axis, pitch(writer, axis));
    for (int axis = 0; axis < writer->chain->rank; axis++) {
        if (access->affine.strides[axis])
            text_add(&place, " + %" PRId64 " * %s", access->affine.strides[axis],
                     pitch(writer, axis));
    }
    text_add(&place, ", 1");
    return place.characters;
}

static void emit_slots(TileWriter *writer)
{
    Emitter *emitter = writer->emitter;
    EACH_INSTRUCTION (access, emitter->nest) {
        if (access != first_access(emitter->nest, access->buffer))
            continue;
        int64_t slot = chain_array(writer->chain, access->buffer)->slot;
        size_t word = LIST_PUSH(emitter->arena, writer->own_words,
                                TILE_GUARD + slot * writer->shape->slot_cells);
        emit_line(emitter, "const int slot%zu = line[%zu];", access->id,
                  1 + (size_t)writer->chain->rank * AXIS_WORDS + word);
    }
}

static void emit_step(TileWriter *writer)
{
    Emitter *emitter = writer->emitter;
    int last = writer->chain->rank - 1, width = writer->shape->width;
    emit_slots(writer);
    for (int axis = 0; axis < last; axis++)
        emit_line(emitter, "for (int i%d = start%d; i%d < stop%d; i%d++) {", axis, axis, axis, axis,
                  axis);
    emit_line(emitter, "for (int i%d = start%d & -%d; i%d < stop%d; i%d += %d) {", last, last,
              width, last, last, last, width);
    bool copies_out = nest_has(emitter->nest, INSTRUCTION_STORE);
    if (copies_out)
        emit_line(emitter, "const int lanes = MIN(stop%d - i%d, %d);", last, last, width);
    emit_body(emitter, copies_out ? FILL_EITHER : FILL_WHOLE, FORMAT(emitter, "stop%d", last));
    for (int axis = 0; axis <= last; axis++)
        emit_line(emitter, "}");
}

const TileStyle tile_in_cache = {declare, {emit_step}, cells};
