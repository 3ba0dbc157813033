/* Effects. PTX names the kind of memory in each, which is found from where the address came. */
#include "jit/ptx/writer.h"

#include <inttypes.h>

enum { MOST_FOLLOWED = 12 };

static const char *space_of(const Writer *w, const Value *address, int depth)
{
    if (address->opcode == OP_FRAME || address->opcode == OP_SHARED)
        return address->opcode == OP_FRAME ? "local" : "shared";
    if (address->opcode == OP_LOAD && address->inputs[0]->opcode == OP_ARGUMENTS)
        return "global";
    if (depth && (address->opcode == OP_ADD || address->opcode == OP_SUBTRACT ||
                  address->opcode == OP_ALIGNED))
        return space_of(w, address->inputs[0], depth - 1);
    if (!depth || (address->opcode != OP_PHI && address->opcode != OP_SELECT))
        give_up(w);
    /* OpenCL C does not let a pointer change its kind, so any input tells. */
    return space_of(w, address->inputs[address->opcode == OP_SELECT], depth - 1);
}

static const char *type_in_memory(const Writer *w, Lane lane)
{
    return text_format(w->ssa->arena, "%c%zu", lane < I32 ? 's' : 'b', 8 * lane_bytes(lane));
}

/* The driver numbers the groups of a large launch from %envreg0, and counts them in %envreg6. */
static Register read_work_item(Writer *w, int64_t offset)
{
    if (offset == -16)
        return compute(w, 64, "mov.b64", "%zu", w->routine->group_size);
    Register word = compute(w, 32, "mov.b32",
                            offset < 0 ? "%%tid.x"
                            : offset   ? "%%envreg6"
                                       : "%%envreg0");
    if (offset == 0)
        word = compute(w, 32, "add.s32", "%s, %s", word, compute(w, 32, "mov.u32", "%%ctaid.x"));
    return compute(w, 64, "cvt.u64.u32", "%s", word);
}

static Register read_argument(Writer *w, Lane lane, int64_t offset)
{
    const Routine *routine = w->routine;
    if (offset < (int64_t)sizeof(WorkItem))
        return read_work_item(w, offset);
    for (size_t i = 0; i < routine->parameter_count; i++) {
        if (routine->parameters[i].offset == (size_t)offset &&
            routine->parameters[i].bytes == lane_bytes(lane))
            return compute(w, bits_of(lane),
                           text_format(w->ssa->arena, "ld.param.%s", type_in_memory(w, lane)),
                           "[%s_param_%zu]", routine->name, i);
    }
    give_up(w);
}

static void move_lanes(Writer *w, const Value *effect, const char *space)
{
    bool is_load = effect->opcode == OP_LOAD;
    const Value *base = effect->inputs[0], *value = is_load ? effect : effect->inputs[1];
    Register *lanes = w->lanes[value->id];
    size_t count = value->form.count, size = lane_bytes(value->form.lane);
    bool is_whole =
        base->opcode == OP_ALIGNED && count <= 4 && effect->number % (int64_t)(count * size) == 0;
    for (size_t first = 0, step = is_whole ? count : 1; first < count; first += step) {
        Text registers = {w->ssa->arena};
        for (size_t i = first; i < first + step; i++) {
            lanes[i] = is_load ? new_register(w, bits_of(value->form.lane)) : lanes[i];
            text_add(&registers, "%s%s", i > first ? ", " : step > 1 ? "{" : "", lanes[i]);
        }
        text_add(&registers, "%s", step > 1 ? "}" : "");
        const char *place = text_format(w->ssa->arena, "[%s+%" PRId64 "]", w->lanes[base->id][0],
                                        effect->number + (int64_t)(first * size));
        instruction(w, "%s.%s%s.%s %s, %s", is_load ? "ld" : "st", space,
                    step == 4   ? ".v4"
                    : step == 2 ? ".v2"
                                : "",
                    type_in_memory(w, value->form.lane), is_load ? registers.characters : place,
                    is_load ? place : registers.characters);
    }
}

static Register update_atomically(Writer *w, const Value *value, const char *space)
{
    bool adds = value->opcode == OP_FETCH_ADD;
    const char *operation =
        text_format(w->ssa->arena, "atom.%s.%s", space, adds ? "add.u32" : "cas.b32");
    return compute(w, 32, operation, "[%s+%" PRId64 "], %s%s%s", w->lanes[value->inputs[0]->id][0],
                   value->number, w->lanes[value->inputs[1]->id][0], adds ? "" : ", ",
                   adds ? "" : w->lanes[value->inputs[2]->id][0]);
}

void write_effect(Writer *w, const Value *value)
{
    Opcode opcode = value->opcode;
    Register *lanes = w->lanes[value->id];
    if (opcode == OP_FENCE || opcode == OP_BARRIER) {
        instruction(w, opcode == OP_FENCE ? "membar.gl" : "bar.sync 0");
    } else if (opcode == OP_LOAD && value->inputs[0]->opcode == OP_ARGUMENTS) {
        for (size_t i = 0; i < value->form.count; i++)
            lanes[i] = read_argument(w, value->form.lane,
                                     value->number + (int64_t)(i * lane_bytes(value->form.lane)));
    } else if (opcode == OP_LOAD || opcode == OP_STORE) {
        move_lanes(w, value, space_of(w, value->inputs[0], MOST_FOLLOWED));
    } else if (opcode == OP_COMPARE_EXCHANGE || opcode == OP_FETCH_ADD) {
        *lanes = update_atomically(w, value, space_of(w, value->inputs[0], MOST_FOLLOWED));
    } else {
        give_up(w);
    }
}
