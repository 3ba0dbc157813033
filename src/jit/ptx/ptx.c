/* Whole kernels: their parameters, blocks and phis. */
#include "core/error.h"
#include "jit/ptx/writer.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

void give_up(const Writer *w)
{
    arena_abandon(w->ssa->arena,
                  FAIL(CLAVE_ERROR_DEVICE, "%s is not plain enough to be PTX", w->routine->name));
}

void instruction(Writer *w, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_add(&w->body, "\t");
    text_add_list(&w->body, format, arguments);
    va_end(arguments);
    text_add(&w->body, ";\n");
}

Register new_register(Writer *w, int bits)
{
    const char *letter = bits == 1 ? "p" : bits == 16 ? "h" : bits == 32 ? "r" : "d";
    return text_format(w->ssa->arena, "%%%s%zu", letter, w->register_count++);
}

Register compute(Writer *w, int bits, const char *operation, const char *operands, ...)
{
    Register result = new_register(w, bits);
    va_list arguments;
    va_start(arguments, operands);
    text_add(&w->body, "\t%s %s, ", operation, result);
    text_add_list(&w->body, operands, arguments);
    va_end(arguments);
    text_add(&w->body, ";\n");
    return result;
}

Register predicate_of(Writer *w, const Value *value, size_t lane)
{
    if (w->predicates[value->id])
        return w->predicates[value->id][lane];
    return compute(w, 1, bits_of(value->form.lane) == 64 ? "setp.ne.s64" : "setp.ne.s32", "%s, 0",
                   w->lanes[value->id][lane]);
}

static const char *move_of(Lane lane)
{
    return bits_of(lane) == 64 ? "mov.b64" : "mov.b32";
}

/* It would be extended at every step, which the driver's compiler avoids. */
static bool is_narrow_sum(const Value *value)
{
    if (value->opcode != OP_PHI || value->form.lane >= I32 || !value->block->is_loop_header)
        return false;
    Opcode last = value->inputs[value->input_count - 1]->opcode;
    return last == OP_ADD || last == OP_CONVERT;
}

/* For a value that no block computes, or a phi; otherwise NULL. */
static Register first_register(Writer *w, const Value *value, size_t lane)
{
    int bits = bits_of(value->form.lane);
    if (is_narrow_sum(value))
        give_up(w);
    if (value->opcode == OP_PHI)
        return new_register(w, bits);
    if (value->opcode == OP_FRAME || value->opcode == OP_SHARED)
        return compute(w, 64, "mov.u64", value->opcode == OP_FRAME ? "frame" : "together");
    if (value->opcode == OP_TABLE)
        give_up(w);
    if (value->opcode != OP_CONSTANT)
        return NULL;
    size_t size = lane_bytes(value->form.lane);
    const char *bytes = (const char *)value->data + lane * size;
    uint64_t number = bytes[size - 1] & 0x80 ? UINT64_MAX >> (64 - bits) : 0;
    memcpy(&number, bytes, size);
    return compute(w, bits, move_of(value->form.lane), "0x%" PRIX64, number);
}

static void write_value(Writer *w, const Value *value)
{
    Register *lanes = w->lanes[value->id];
    const Pick *picks = value->data;
    if (value->opcode >= OP_LOAD) {
        write_effect(w, value);
    } else if (value->opcode == OP_BITCAST || value->opcode == OP_ALIGNED) {
        write_bitcast(w, value);
    } else {
        for (size_t i = 0; i < value->form.count; i++)
            lanes[i] = value->opcode == OP_COMPOSE
                           ? w->lanes[value->inputs[picks[i].input]->id][picks[i].lane]
                           : write_operation(w, value, i);
    }
}

/* All are read before any is written. */
static void write_phi_moves(Writer *w, const Block *from, const Block *to)
{
    size_t edge = ssa_edge(from, to), count = 0;
    LIST(Register) kept = {0};
    for (size_t i = 0; i < to->phis.count; i++) {
        const Value *phi = to->phis.items[i];
        for (size_t lane = 0; lane < phi->form.count; lane++) {
            Register copy = compute(w, bits_of(phi->form.lane), move_of(phi->form.lane), "%s",
                                    w->lanes[phi->inputs[edge]->id][lane]);
            LIST_PUSH(w->ssa->arena, kept, copy);
        }
    }
    for (size_t i = 0; i < to->phis.count; i++) {
        const Value *phi = to->phis.items[i];
        for (size_t lane = 0; lane < phi->form.count && count < kept.count; lane++)
            instruction(w, "%s %s, %s", move_of(phi->form.lane), w->lanes[phi->id][lane],
                        kept.items[count++]);
    }
}

static void write_block(Writer *w, const Block *block)
{
    text_add(&w->body, "$L%" PRIu32 ":\n%s", block->index,
             block->stays_rolled ? "\t.pragma \"nounroll\";\n" : "");
    for (size_t i = 0; i < block->schedule.count; i++)
        write_value(w, block->schedule.items[i]);
    const Block *next = block->successors[0];
    if (!next) {
        instruction(w, "ret");
        return;
    }
    if (block->condition) {
        Register holds = predicate_of(w, block->condition, 0);
        instruction(w, "@!%s bra $L%" PRIu32, holds, block->successors[1]->index);
    }
    write_phi_moves(w, block, next);
    if (next->index != block->index + 1)
        instruction(w, "bra $L%" PRIu32, next->index);
}

static void write_entry(const Writer *w, Text *text)
{
    const Routine *routine = w->routine;
    text_add(text, "\n.entry %s(", routine->name);
    for (size_t i = 0; i < routine->parameter_count; i++) {
        const Slot *slot = &routine->parameters[i];
        text_add(text, "%s\n\t.param .%c%zu%s %s_param_%zu", i ? "," : "",
                 slot->is_float ? 'f' : 'u', 8 * slot->bytes,
                 slot->is_pointer ? " .ptr .global .align 1" : "", routine->name, i);
    }
    size_t count = w->register_count + 1;
    text_add(text,
             "\n)\n.reqntid %zu, 1, 1\n{\n\t.reg .pred %%p<%zu>;\n\t.reg .b16 %%h<%zu>;\n"
             "\t.reg .b32 %%r<%zu>;\n\t.reg .b64 %%d<%zu>;\n",
             routine->group_size, count, count, count, count);
    if (w->ssa->frame_bytes)
        text_add(text, "\t.local .align 16 .b8 frame[%zu];\n", w->ssa->frame_bytes);
    if (w->ssa->shared_bytes)
        text_add(text, "\t.shared .align 16 .b8 together[%zu];\n", w->ssa->shared_bytes);
    text_append(text, w->body.characters, w->body.length);
    text_add(text, "}\n");
}

static void translate(const Translator *self, Ssa *ssa, Routine *routine)
{
    size_t count = ssa->values.count;
    Writer writer = {ssa,
                     routine,
                     {ssa->arena},
                     ARENA_NEW(ssa->arena, Register *, count),
                     ARENA_NEW(ssa->arena, Register *, count)},
           *w = &writer;
    if (!routine->group_size)
        give_up(w);
    for (size_t i = 0; i < count; i++) {
        const Value *value = ssa->values.items[i];
        w->lanes[i] = value->block ? ARENA_NEW(ssa->arena, Register, value->form.count) : NULL;
        for (size_t lane = 0; value->block && lane < value->form.count; lane++)
            w->lanes[i][lane] = first_register(w, value, lane);
    }
    for (size_t i = 0; i < ssa->blocks.count; i++)
        write_block(w, ssa->blocks.items[i]);
    write_entry(w, self->state);
}

/* A driver builds for its own device from any older target. */
Translator ptx_translator(Text *text)
{
    text_add(text, ".version 6.0\n.target sm_50, texmode_independent\n.address_size 64\n");
    return (Translator){
        {16, "#define __CLAVE_PTX 1\n", .has_groups = true}, text->arena, text, translate};
}
