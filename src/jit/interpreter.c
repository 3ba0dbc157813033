#include "jit/interpreter.h"

#include "core/integer.h"
#include "jit/ssa/lanes.h"

#include <stdatomic.h>
#include <string.h>

typedef enum Action {
    DO_LANES,
    DO_TEST, /* the same, and makes 0 or 1 of the result */
    DO_COPY,
    DO_CHOOSE,
    DO_SIGNS,
    DO_LOAD,
    DO_STORE,
    DO_MASKED,
    DO_EXCHANGE,
    DO_FENCE,
    DO_CALL,
    DO_BRANCH,
    DO_JUMP,
    DO_RETURN,
} Action;

/* Twice an offset in the frame, or one more than twice an offset among the constants. */
typedef uint32_t Home;

typedef struct Step {
    Action action;
    uint32_t size; /* in lanes for a loop, otherwise in bytes */
    Home out, in[3];
    int32_t number; /* added to an address; the step to go to; or the bytes of a lane */
    union {
        LaneLoop *loop;
        const Routine *callee;
        struct {
            uint8_t lane_bytes;
            bool is_load;
        } masked;
    };
} Step;

typedef struct Script {
    const Step *steps;
    char *constants;
    size_t own_bytes;
    Home addresses; /* of the arguments, and then of the frame */
} Script;

static char *address_in(const char *home, int32_t offset)
{
    uint64_t address;
    memcpy(&address, home, sizeof address);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): in SSA form an address is a number. */
    return (char *)(uintptr_t)(address + (uint64_t)(int64_t)offset);
}

/* The usual sizes are single moves. */
static inline void copy(char *to, const char *from, size_t bytes)
{
    if (bytes == 4)
        memcpy(to, from, 4);
    else if (bytes == 8)
        memcpy(to, from, 8);
    else if (bytes == 64)
        memcpy(to, from, 64);
    else
        memcpy(to, from, bytes);
}

static uint32_t word_in(const char *home)
{
    uint32_t word;
    memcpy(&word, home, sizeof word);
    return word;
}

static uint32_t signs_of(const char *lanes, size_t bytes, size_t step)
{
    uint32_t signs = 0;
    for (size_t at = step - 1; at < bytes; at += step)
        signs += (uint8_t)lanes[at] >> 7;
    return signs;
}

static void move_masked(const Step *step, char *memory, const char *mask, char *value)
{
    size_t size = step->masked.lane_bytes;
    if (step->masked.is_load)
        memset(value, 0, step->size);
    for (size_t at = 0; at < step->size; at += size) {
        if (mask[at + size - 1] & 0x80)
            copy((step->masked.is_load ? value : memory) + at,
                 (step->masked.is_load ? memory : value) + at, size);
    }
}

static void interpret(void *arguments, void *frame, const Routine *self)
{
    const Script *script = self->code;
    char *const bases[] = {frame, script->constants};
#define AT(home) (bases[(home)&1] + (home) / 2)
    memcpy(AT(script->addresses), (uint64_t[]){(uintptr_t)arguments, (uintptr_t)frame}, 16);
    for (const Step *next = script->steps;;) {
        const Step *step = next++;
        char *out = AT(step->out), *a = AT(step->in[0]), *b = AT(step->in[1]);
        switch (step->action) {
        case DO_LANES:
            step->loop(out, a, b, AT(step->in[2]), step->size);
            break;
        case DO_TEST:
            step->loop(out, a, b, b, 1);
            memcpy(out, &(uint32_t){*out & 1}, 4);
            break;
        case DO_COPY:
            copy(out, a, step->size);
            break;
        case DO_CHOOSE:
            copy(out, word_in(a) ? b : AT(step->in[2]), step->size);
            break;
        case DO_SIGNS:
            memcpy(out, &(uint32_t){signs_of(a, step->size, (size_t)step->number)}, 4);
            break;
        case DO_LOAD:
            copy(out, address_in(a, step->number), step->size);
            break;
        case DO_STORE:
            copy(address_in(a, step->number), b, step->size);
            break;
        case DO_MASKED:
            move_masked(step, address_in(a, step->number), b,
                        step->masked.is_load ? out : AT(step->in[2]));
            break;
        case DO_EXCHANGE:
            atomic_compare_exchange_strong((atomic_uint *)(void *)address_in(a, step->number),
                                           (unsigned *)memcpy(out, b, 4), word_in(AT(step->in[2])));
            break;
        case DO_FENCE:
            atomic_thread_fence(memory_order_seq_cst);
            break;
        case DO_CALL:
            interpret(address_in(a, step->number), *bases + script->own_bytes, step->callee);
            break;
        case DO_BRANCH:
            next = word_in(a) ? next : script->steps + step->number;
            break;
        case DO_JUMP:
            next = script->steps + step->number;
            break;
        case DO_RETURN:
            return;
        }
    }
#undef AT
}

/* ---- Writing the script ---------------------------------------------------------------------- */

typedef struct Writer {
    Ssa *ssa;
    Home *homes; /* a phi's is followed by room for its next value */
    LIST(Step) steps;
} Writer;

static size_t room_for(const Value *value)
{
    return (size_t)round_up((int64_t)form_bytes(value->form), 16);
}

static void place_values(const Writer *writer, Arena *lasting, Script *script)
{
    const Values *values = &writer->ssa->values;
    size_t used[2] = {(size_t)round_up((int64_t)writer->ssa->frame_bytes, 16) + 16, 0};
    script->addresses = 2 * (Home)(used[0] - 16);
    for (size_t i = 0; i < values->count; i++) {
        const Value *value = values->items[i];
        size_t is_constant = value->opcode <= OP_TABLE;
        if (value->opcode == OP_ARGUMENTS || value->opcode == OP_FRAME) {
            writer->homes[i] = script->addresses + (value->opcode == OP_FRAME ? 16 : 0);
        } else if (value->opcode == OP_BITCAST && value->inputs[0]->opcode != OP_PHI) {
            writer->homes[i] = writer->homes[value->inputs[0]->id];
        } else if (value->block) {
            writer->homes[i] = (Home)(2 * used[is_constant] + is_constant);
            used[is_constant] += room_for(value) * (value->opcode == OP_PHI ? 2 : 1);
        }
    }
    script->own_bytes = (size_t)round_up((int64_t)used[0], FRAME_ALIGNMENT);
    script->constants = arena_allocate(lasting, 1, used[1]);
    for (size_t i = 0; i < values->count; i++) {
        const Value *value = values->items[i];
        uint64_t address = (uintptr_t)value->data;
        if (value->block && value->opcode <= OP_TABLE)
            memcpy(script->constants + writer->homes[i] / 2,
                   value->opcode == OP_TABLE ? &address : value->data, form_bytes(value->form));
    }
}

static void add_step(Writer *writer, Step step)
{
    LIST_PUSH(writer->ssa->arena, writer->steps, step);
}

static void add_copy(Writer *writer, Home to, Home from, size_t bytes)
{
    if (to != from)
        add_step(writer, (Step){DO_COPY, (uint32_t)bytes, to, {from}});
}

static void add_shuffle(Writer *writer, const Value *value)
{
    const Pick *picks = value->data;
    size_t size = lane_bytes(value->form.lane);
    for (size_t first = 0, end = 1; first < value->form.count; first = end++) {
        while (end < value->form.count && picks[end].input == picks[first].input &&
               picks[end].lane == picks[end - 1].lane + 1)
            end++;
        Home from = writer->homes[value->inputs[picks[first].input]->id];
        add_copy(writer, writer->homes[value->id] + (Home)(2 * size * first),
                 from + (Home)(2 * size * picks[first].lane), size * (end - first));
    }
}

static Action action_of(const Value *value)
{
    static const Action actions[OPCODES] = {
        [OP_SIGNS] = DO_SIGNS,  [OP_LOAD] = DO_LOAD,          [OP_STORE] = DO_STORE,
        [OP_STREAM] = DO_STORE, [OP_FENCE] = DO_FENCE,        [OP_COMPARE_EXCHANGE] = DO_EXCHANGE,
        [OP_CALL] = DO_CALL,    [OP_MASKED_LOAD] = DO_MASKED, [OP_MASKED_STORE] = DO_MASKED};
    if (value->form.count == 1 && opcode_compares(value->opcode))
        return DO_TEST;
    return value->form.count == 1 && value->opcode == OP_SELECT ? DO_CHOOSE
                                                                : actions[value->opcode];
}

static void add_value(Writer *writer, const Value *value)
{
    const Value *last = value->input_count ? value->inputs[value->input_count - 1] : value;
    Step step = {action_of(value), (uint32_t)form_bytes(value->form), writer->homes[value->id],
                 .number = (int32_t)value->number, .callee = value->data};
    for (size_t i = 0; i < 3; i++)
        step.in[i] = writer->homes[(i < value->input_count ? value->inputs[i] : last)->id];
    if (step.action == DO_LANES || step.action == DO_TEST) {
        step.loop = lanes_loop(value->opcode, value->form, last->form);
        step.size = value->form.count;
    } else if (step.action == DO_STORE || step.action == DO_SIGNS) {
        step.size = (uint32_t)form_bytes(last->form);
    } else if (step.action == DO_MASKED) {
        step.size = (uint32_t)form_bytes(last->form);
        step.masked.lane_bytes = (uint8_t)lane_bytes(last->form.lane);
        step.masked.is_load = value->opcode == OP_MASKED_LOAD;
    }
    if (step.action == DO_SIGNS)
        step.number = (int32_t)lane_bytes(last->form.lane);

    if (value->opcode == OP_COMPOSE)
        add_shuffle(writer, value);
    else if (value->opcode == OP_BITCAST)
        add_copy(writer, step.out, step.in[0], form_bytes(value->form));
    else if (value->opcode != OP_PREFETCH)
        add_step(writer, step);
}

/* A phi that takes another's value gets it by way of its second home. */
static void add_phi_copies(Writer *writer, const Block *from, const Block *to)
{
    size_t edge = ssa_edge(from, to);
    for (int round = 0; round < 3; round++) {
        for (size_t i = 0; i < to->phis.count; i++) {
            const Value *phi = to->phis.items[i], *input = phi->inputs[edge];
            Home home = writer->homes[phi->id], second = home + 2 * (Home)room_for(phi);
            bool is_tangled = input->opcode == OP_PHI && input->block == to;
            if (is_tangled == (round != 1))
                add_copy(writer, round ? home : second,
                         round == 2 ? second : writer->homes[input->id], form_bytes(phi->form));
        }
    }
}

/* Jumps name blocks until all have been written. */
static void add_block(Writer *writer, const Block *block)
{
    for (size_t i = 0; i < block->schedule.count; i++)
        add_value(writer, block->schedule.items[i]);
    const Block *next = block->successors[0];
    if (!next) {
        add_step(writer, (Step){DO_RETURN});
        return;
    }
    if (block->condition)
        add_step(writer, (Step){DO_BRANCH, .in = {writer->homes[block->condition->id]},
                                .number = (int32_t)block->successors[1]->index});
    add_phi_copies(writer, block, next);
    if (next->index != block->index + 1)
        add_step(writer, (Step){DO_JUMP, .number = (int32_t)next->index});
}

static void translate(const Translator *self, Ssa *ssa, Routine *routine)
{
    Writer writer = {ssa, ARENA_NEW(ssa->arena, Home, ssa->values.count)};
    Script *script = ARENA_NEW(self->lasting, Script, 1);
    place_values(&writer, self->lasting, script);
    int32_t *starts = ARENA_NEW(ssa->arena, int32_t, ssa->blocks.count);
    for (size_t i = 0; i < ssa->blocks.count; i++) {
        starts[i] = (int32_t)writer.steps.count;
        add_block(&writer, ssa->blocks.items[i]);
    }
    Step *steps = ARENA_NEW(self->lasting, Step, writer.steps.count);
    for (size_t i = 0; i < writer.steps.count; i++) {
        steps[i] = writer.steps.items[i];
        if (steps[i].action == DO_BRANCH || steps[i].action == DO_JUMP)
            steps[i].number = starts[steps[i].number];
    }
    script->steps = steps;
    routine->run = interpret;
    routine->code = script;
    routine->frame_bytes = script->own_bytes + callees_frame_bytes(ssa);
}

Translator interpreter_translator(Arena *lasting)
{
    return (Translator){{WIDEST_VECTOR, HOST_MACROS MASKS_MACRO}, lasting, .translate = translate};
}
