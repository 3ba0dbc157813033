/* A per-element fusion group that transposes square tiles in local memory. A work-group first goes
 * along the axis on which its crossing loads are contiguous, and then along the last. */
#include "compiler/codegen/emit.h"

#include "core/integer.h"

#include <inttypes.h>

enum { PITCH = WARP_SIZE + 1 /* so that a column lies in different banks */ };

static Nest *part_of(const Nest *whole, int across, bool crosses)
{
    Nest *part = ARENA_NEW(whole->arena, Nest, 1);
    *part = *whole;
    part->instructions.items = NULL;
    part->instructions.count = 0;
    EACH_INSTRUCTION (instruction, whole) {
        if (load_crosses(whole, instruction, across) == crosses)
            LIST_PUSH(whole->arena, part->instructions, instruction);
    }
    return part;
}

/* Opens a block in which a warp goes along one axis, and each work-item's lanes along the other. */
static void begin_half(Emitter *emitter, int warp_axis, int lane_axis)
{
    emitter->schedule.lane_axis = lane_axis;
    emit_line(emitter, "i%d += along, i%d += down;", warp_axis, lane_axis);
    const char *length = emit_length(emitter, warp_axis);
    emit_line(emitter, "if (i%d < %s && i%d < %s) {", warp_axis, length, lane_axis,
              emit_length(emitter, lane_axis));
    emit_lanes(emitter);
}

static const char *cells_suffix(Emitter *emitter, const Instruction *load)
{
    return program_instantiate(emitter->program, "compiler/codegen/kernels/tile.cl",
                               (Instance){load->type, load->type, TRANSPOSE_WIDTH});
}

void emit_transpose(Emitter *emitter)
{
    const Nest *whole = emitter->nest;
    int across = emitter->schedule.lane_axis, last = whole->axis_count - 1;
    int spacing = emitter->schedule.spacing;
    const Nest *crossing = part_of(whole, across, true);
    Digits digits = {.total = 1};
    for (int axis = last; axis >= 0; axis--) {
        int64_t step = axis == across || axis == last ? WARP_SIZE : 1;
        digits.items[digits.count] = (Digit){axis, divide_up(whole->lengths[axis], step), step};
        digits.total *= digits.items[digits.count++].count;
    }
    emit_begin_kernel(emitter, "map", digits.total, TRANSPOSE_GROUP);
    EACH_INSTRUCTION (load, crossing)
        emit_line(emitter, "local %s tile%zu[%d];", type_info[load->type].opencl, load->id,
                  WARP_SIZE * PITCH);
    emit_line(emitter, "const int along = get_local_id(0) %% %d, down = get_local_id(0) / %d;",
              WARP_SIZE, WARP_SIZE);
    emit_line(emitter, "const %s task = get_group_id(0);", emitter->index);
    emit_coordinates(emitter, &digits, "task");

    begin_half(emitter, across, last);
    emitter->nest = crossing;
    emit_section(emitter, SECTION_BODY, FILL_PARTIAL);
    EACH_INSTRUCTION (load, crossing)
        emit_line(emitter, "put_cells_%s(tile%zu + down * %d + along, %d, %s);",
                  cells_suffix(emitter, load), load->id, PITCH, spacing * PITCH,
                  emit_value(emitter, load, 0));
    emit_line(emitter, "}");
    emit_line(emitter, "barrier(CLK_LOCAL_MEM_FENCE);");
    emit_line(emitter, "i%d -= along, i%d -= down;", across, last);

    begin_half(emitter, last, across);
    EACH_INSTRUCTION (load, crossing)
        emit_line(emitter, "const %s %s = get_cells_%s(tile%zu + along * %d + down, %d);",
                  emit_vector_type(emitter, load->type), emit_value(emitter, load, 0),
                  cells_suffix(emitter, load), load->id, PITCH, spacing);
    emitter->nest = part_of(whole, across, false);
    emit_section(emitter, SECTION_BODY, FILL_EITHER);
    emit_line(emitter, "}");
    emitter->nest = whole;
    emit_end_kernel(emitter, FORMAT(emitter, "%" PRId64 " elements, transposed in local memory",
                                    nest_size(whole, ~0u)));
}
