/* A GPU's steps. Each work-item keeps a block of every slot in registers, from the first step to
 * the last, and only the rims of the blocks pass through local memory. A copy passes through it
 * whole, so that neighbouring work-items touch neighbouring elements of the array.
 *
 * Local memory has a plane for each cell of a block, with an element for each work-item. All loops
 * here are unrolled, which leaves the places in private arrays constant. */
#include "compiler/codegen/tile_writer.h"

#include <inttypes.h>

/* Lengths, with the last axis the fastest. */
typedef struct Grid {
    int rank;
    int64_t sides[MAX_STENCIL_RANK];
} Grid;

static int pitch_in(Grid grid, int axis)
{
    int64_t cells = 1;
    while (++axis < grid.rank)
        cells *= grid.sides[axis];
    return (int)cells;
}

static int size_of(Grid grid)
{
    return pitch_in(grid, -1);
}

static const char *coordinate_in(const TileWriter *writer, Grid grid, int axis, const char *number)
{
    return FORMAT(writer->emitter, "(int)((uint)(%s) / %d %% %d)", number, pitch_in(grid, axis),
                  (int)grid.sides[axis]);
}

static Grid block_with(const TileWriter *writer, const Halo *halo)
{
    Grid grid = {writer->chain->rank};
    for (int axis = 0; axis < grid.rank; axis++)
        grid.sides[axis] = halo->before[axis] + writer->shape->block[axis] + halo->after[axis];
    return grid;
}

static Grid block_of(const TileWriter *writer)
{
    return block_with(writer, &(Halo){0});
}

static Grid items_of(const TileWriter *writer)
{
    Grid grid = {writer->chain->rank};
    for (int axis = 0; axis < grid.rank; axis++)
        grid.sides[axis] = writer->shape->outer[axis] / writer->shape->block[axis];
    return grid;
}

static Grid tile_of(const TileWriter *writer)
{
    Grid grid = {writer->chain->rank};
    for (int axis = 0; axis < grid.rank; axis++)
        grid.sides[axis] = writer->shape->outer[axis];
    return grid;
}

static void begin_loop(const TileWriter *writer, Grid grid)
{
    emit_line(writer->emitter, "#pragma unroll");
    emit_line(writer->emitter, "for (int cell = 0; cell < %d; cell++) {", size_of(grid));
}

/* ---- Where cells are kept -------------------------------------------------------------------- */

static const char *type_of(const PlanBuffer *buffer)
{
    return type_info[type_info[buffer->layout.type].stored_as].opencl;
}

static const char *slot_of(const TileWriter *writer, const PlanBuffer *buffer)
{
    return FORMAT(writer->emitter, "%s_slot%" PRId64, type_of(buffer),
                  chain_array(writer->chain, buffer)->slot);
}

/* The element of local memory at `place`, in one of the exchanges of the buffer's type. */
static const char *exchanged(const TileWriter *writer, const PlanBuffer *buffer, int64_t exchange,
                             const char *place)
{
    return FORMAT(writer->emitter, "%s_planes[%" PRId64 " + %s]", type_of(buffer),
                  writer->shape->group_size + exchange * writer->shape->slot_cells, place);
}

static const char *own_place(const TileWriter *writer)
{
    return FORMAT(writer->emitter, "cell * %d + item", writer->shape->plane_cells);
}

static void declare(const TileWriter *writer)
{
    Emitter *emitter = writer->emitter;
    const TileShape *shape = writer->shape;
    for (int type = 0; type < TYPE_COUNT; type++) {
        const char *name = type_info[type].opencl;
        if (writer->chain->slots[type])
            emit_line(emitter, "local %s %s_planes[%" PRId64 "];", name, name,
                      writer->chain->exchanges[type] * shape->slot_cells + 2 * shape->group_size);
        for (int64_t slot = 0; slot < writer->chain->slots[type]; slot++)
            emit_line(emitter, "%s %s_slot%" PRId64 "[%d];", name, name, slot,
                      size_of(block_of(writer)));
    }
}

/* ---- Copies ---------------------------------------------------------------------------------- */

/* Of the tile's point with this number. As all sides are powers of two, it only moves bits about,
 * and so may be found for the parts of a number and added up. */
static const char *place_of_point(const TileWriter *writer, const char *number)
{
    Grid block = block_of(writer), items = items_of(writer);
    Text place = {.arena = writer->emitter->arena};
    for (int axis = 0; axis < block.rank; axis++) {
        const char *at = coordinate_in(writer, tile_of(writer), axis, number);
        int side = (int)block.sides[axis];
        text_add(&place, "%s%s %% %d * %d + %s / %d * %d", axis ? " + " : "", at, side,
                 pitch_in(block, axis) * writer->shape->plane_cells, at, side,
                 pitch_in(items, axis));
    }
    return place.characters;
}

/* In a copy the work-items take the tile's points in turn. This is the number of item 0's. */
static const char *first_point(const TileWriter *writer)
{
    return FORMAT(writer->emitter, "cell * %" PRId64, writer->shape->group_size);
}

static const char *point_in_local(const TileWriter *writer)
{
    return exchanged(writer, writer->step.array->buffer, 0,
                     FORMAT(writer->emitter, "(%s) + (%s)", place_of_point(writer, "item"),
                            place_of_point(writer, first_point(writer))));
}

/* Declares `is_inside`, and returns the point's element of the array. */
static const char *point_in_array(const TileWriter *writer, const Affine *address, unsigned wraps)
{
    Emitter *emitter = writer->emitter;
    Text test = {.arena = emitter->arena}, place = {.arena = emitter->arena};
    text_add(&place, "%s", address->offset ? emit_integer(emitter, address->offset) : "0");
    for (int axis = 0; axis < writer->chain->rank; axis++) {
        emit_line(emitter, "const int i%d = origin%d + %s + %s;", axis, axis,
                  coordinate_in(writer, tile_of(writer), axis, "item"),
                  coordinate_in(writer, tile_of(writer), axis, first_point(writer)));
        text_add(&test, "%s((uint)(i%d - start%d) < (uint)max(stop%d - start%d, 0))",
                 axis ? " & " : "", axis, axis, axis, axis);
        int64_t stride = address->strides[axis];
        text_add(&place, " + %s * ", stride == 1 ? "1" : emit_integer(emitter, stride));
        if (has_axis(wraps, axis))
            text_add(&place, "WRAPPED_ONE(i%d, length%d)", axis, axis);
        else
            text_add(&place, "i%d", axis);
    }
    emit_line(emitter, "const bool is_inside = %s;", test.characters);
    return FORMAT(emitter, "%s[%s]", emit_buffer(emitter, writer->step.array->buffer),
                  place.characters);
}

static void emit_each_cell(const TileWriter *writer, const char *to, const char *from)
{
    begin_loop(writer, block_of(writer));
    emit_line(writer->emitter, "%s = %s;", to, from);
    emit_line(writer->emitter, "}");
}

/* Either way all the loads come first, so that their waits overlap. */
static void emit_loads(const TileWriter *writer, const char *own)
{
    const Layout *layout = &writer->step.array->buffer->layout;
    Affine address = {layout->offset};
    for (int axis = 0; axis < writer->chain->rank; axis++)
        address.strides[axis] = layout->strides[axis];
    begin_loop(writer, block_of(writer));
    const char *element = point_in_array(writer, &address, writer->chain->wraps);
    emit_line(writer->emitter, "%s = is_inside ? %s : 0;", own, element);
    emit_line(writer->emitter, "}");
    emit_each_cell(writer, point_in_local(writer), own);
}

static void emit_stores(const TileWriter *writer)
{
    const TileArray *array = writer->step.array;
    emit_line(writer->emitter, "%s points[%d];", type_of(array->buffer), size_of(block_of(writer)));
    emit_each_cell(writer, "points[cell]", point_in_local(writer));
    begin_loop(writer, block_of(writer));
    const char *element = point_in_array(writer, &array->store->affine, 0);
    emit_line(writer->emitter, "if (is_inside) %s = points[cell];", element);
    emit_line(writer->emitter, "}");
}

static void emit_copy(const TileWriter *writer, bool is_first_part)
{
    const TileArray *array = writer->step.array;
    const char *own = FORMAT(writer->emitter, "%s[cell]", slot_of(writer, array->buffer));
    const char *in_local = exchanged(writer, array->buffer, 0, own_place(writer));
    if (array->store && is_first_part)
        emit_each_cell(writer, in_local, own);
    else if (array->store)
        emit_stores(writer);
    else if (is_first_part)
        emit_loads(writer, own);
    else
        emit_each_cell(writer, own, in_local);
}

/* ---- Stencils -------------------------------------------------------------------------------- */

static void emit_rim(const TileWriter *writer, const StencilRead *read)
{
    Grid block = block_of(writer);
    Text test = {.arena = writer->emitter->arena};
    for (int axis = 0; axis < block.rank; axis++) {
        const char *at = coordinate_in(writer, block, axis, "cell");
        text_add(&test, "%s%s < %d || %s >= %d", axis ? " || " : "", at,
                 (int)read->halo.after[axis], at,
                 (int)(block.sides[axis] - read->halo.before[axis]));
    }
    begin_loop(writer, block);
    emit_line(writer->emitter, "if (%s) %s = %s[cell];", test.characters,
              exchanged(writer, read->buffer, read->exchange, own_place(writer)),
              slot_of(writer, read->buffer));
    emit_line(writer->emitter, "}");
}

/* Copies a block with its halo, so the step may overwrite the slot. At the tile's edge, the halo is
 * whatever lies beside a plane. */
static void emit_surroundings(const TileWriter *writer, size_t number)
{
    Emitter *emitter = writer->emitter;
    const StencilRead *read = &writer->step.stencil->reads.items[number];
    Grid block = block_of(writer), wide = block_with(writer, &read->halo);
    emit_line(emitter, "%s near%zu[%d];", type_of(read->buffer), number, size_of(wide));
    begin_loop(writer, wide);
    emit_line(emitter, "int within = 0, away = 0;");
    for (int axis = 0; axis < block.rank; axis++) {
        int side = (int)block.sides[axis], blocks_before = MAX_STENCIL_REACH;
        emit_line(emitter, "const int j%d = %s + %d;", axis,
                  coordinate_in(writer, wide, axis, "cell"),
                  blocks_before * side - (int)read->halo.before[axis]);
        emit_line(emitter, "within += j%d %% %d * %d, away += (j%d / %d - %d) * %d;", axis, side,
                  pitch_in(block, axis), axis, side, blocks_before,
                  pitch_in(items_of(writer), axis));
    }
    const char *place = FORMAT(emitter, "within * %d + item + away", writer->shape->plane_cells);
    emit_line(emitter, "near%zu[cell] = away ? %s : %s[within];", number,
              exchanged(writer, read->buffer, read->exchange, place),
              slot_of(writer, read->buffer));
    emit_line(emitter, "}");
}

static const char *cells(TileWriter *writer, const Instruction *access)
{
    Emitter *emitter = writer->emitter;
    const StencilRead *reads = writer->step.stencil->reads.items, *read = reads;
    bool is_put = access->kind == INSTRUCTION_PUT;
    while (!is_put && read->buffer != access->buffer)
        read++;
    Halo halo = is_put ? (Halo){0} : read->halo;
    Grid grid = block_with(writer, &halo);
    Text place = {.arena = emitter->arena};
    text_add(&place, "%s",
             is_put ? slot_of(writer, access->buffer) : FORMAT(emitter, "near%td", read - reads));
    for (int axis = 0; axis < grid.rank; axis++)
        text_add(&place, " + (j%d + %" PRId64 ") * %d", axis,
                 halo.before[axis] + access->affine.strides[axis], pitch_in(grid, axis));
    text_add(&place, ", %d", pitch_in(grid, 0));
    return place.characters;
}

static void emit_vectors(const TileWriter *writer)
{
    Emitter *emitter = writer->emitter;
    Grid vectors = block_of(writer);
    vectors.sides[0] /= writer->shape->width;
    begin_loop(writer, vectors);
    for (int axis = 0; axis < vectors.rank; axis++) {
        emit_line(emitter, "const int j%d = %s * %d;", axis,
                  coordinate_in(writer, vectors, axis, "cell"), axis ? 1 : writer->shape->width);
        emit_line(emitter, "const int i%d = origin%d + %s * %" PRId64 " + j%d;", axis, axis,
                  coordinate_in(writer, items_of(writer), axis, "item"), writer->shape->block[axis],
                  axis);
    }
    emit_section(emitter, SECTION_BODY, FILL_WHOLE);
    emit_line(emitter, "}");
}

/* The whole tile goes one way, so that no warp has to go both. */
static void emit_interior_or_edge(const TileWriter *writer)
{
    Emitter *emitter = writer->emitter;
    Text test = {.arena = emitter->arena};
    for (int axis = 0; axis < writer->chain->rank; axis++)
        text_add(&test, "%sorigin%d >= first%d && origin%d + %" PRId64 " <= last%d",
                 axis ? " && " : "", axis, axis, axis,
                 writer->shape->outer[axis] - (axis ? 1 : writer->shape->width), axis);
    emit_line(emitter, "if (%s) {", test.characters);
    emitter->nest = &emitter->interior->nest;
    emitter->is_in_interior = true;
    emit_vectors(writer);
    emitter->nest = writer->step.nest;
    emitter->is_in_interior = false;
    emit_line(emitter, "} else {");
    emit_vectors(writer);
    emit_line(emitter, "}");
}

/* ---- Either ---------------------------------------------------------------------------------- */

/* No line has so many words. Not knowing that, a compiler cannot find every cell's address before
 * the first step, and fill the registers with them. */
static void emit_item(const TileWriter *writer)
{
    emit_line(writer->emitter, "const int item = get_local_id(0) + (words >> 15);");
}

static void emit_giving(TileWriter *writer)
{
    emit_item(writer);
    const Stencil *stencil = writer->step.stencil;
    if (!stencil)
        emit_copy(writer, true);
    for (size_t i = 0; stencil && i < stencil->reads.count; i++) {
        if (halo_reaches(&stencil->reads.items[i].halo))
            emit_rim(writer, &stencil->reads.items[i]);
    }
}

static void emit_taking(TileWriter *writer)
{
    emit_item(writer);
    if (!writer->step.stencil) {
        emit_copy(writer, false);
        return;
    }
    for (size_t i = 0; i < writer->step.stencil->reads.count; i++)
        emit_surroundings(writer, i);
    (writer->emitter->interior ? emit_interior_or_edge : emit_vectors)(writer);
}

const TileStyle tile_in_registers = {declare, {emit_giving, emit_taking}, cells};
