/* The rounds of a loop inside a kernel. */
#include "compiler/codegen/emit.h"

/* A body that does not read the round gives the same from the same. So once this many rounds have
 * changed nothing, as happens to a point that has escaped or converged, no more of them will. */
enum { ROUNDS_IN_A_BATCH = 8 };

/* How many rounds pass between looks at whether to halt. An inner loop may be too short to look. */
enum { ROUNDS_BETWEEN_LOOKS = 4096, OUTER_ROUNDS_BETWEEN_LOOKS = 64 };

/* One copy of one variable. */
typedef struct Register {
    const char *type, *bits, *name, *initial, *next;
} Register;

typedef LIST(Register) Registers;

static Registers find_registers(Emitter *emitter, const Instruction *loop)
{
    Registers registers = {0};
    EACH_INSTRUCTION (variable, emitter->nest) {
        if (variable->kind != INSTRUCTION_CARRIED || variable->loop != loop)
            continue;
        for (int copy = 0; copy < emit_copies(emitter, variable); copy++) {
            Register each = {
                emit_vector_type(emitter, variable->type),
                emit_vector_type(emitter, type_signed_of_size(type_info[variable->type].size)),
                emit_value(emitter, variable, copy),
                emit_value(emitter, variable->operands[1], copy),
                emit_value(emitter, variable->next, copy)};
            LIST_PUSH(emitter->arena, registers, each);
        }
    }
    return registers;
}

static bool reads_round(const Nest *nest, const Instruction *loop)
{
    EACH_INSTRUCTION (instruction, nest) {
        if (instruction->kind == INSTRUCTION_ROUND && instruction->loop == loop)
            return true;
    }
    return false;
}

static bool has_inner_loop(const Nest *nest, const Instruction *loop)
{
    EACH_INSTRUCTION (instruction, nest) {
        if (instruction->kind == INSTRUCTION_LOOP && instruction->loop == loop)
            return true;
    }
    return false;
}

static int rounds_between_looks(const Nest *nest, const Instruction *loop)
{
    return has_inner_loop(nest, loop) ? OUTER_ROUNDS_BETWEEN_LOOKS : ROUNDS_BETWEEN_LOOKS;
}

/* A look that is not fresh may be answered from a cache. */
static const char *is_halted(Emitter *emitter, bool is_fresh)
{
    Plan *plan = emitter->program->plan;
    if (!plan->halt)
        plan->halt = plan_add_buffer(plan, BUFFER_HALT, 0, (Layout){.type = CLAVE_U64});
    const char *word = emit_buffer(emitter, plan->halt);
    const char *token =
        emit_argument(emitter, (LaunchArgument){ARGUMENT_HALT_TOKEN, CLAVE_U64, "halt_token"});
    return FORMAT(emitter, "*%s%s == %s", is_fresh ? "(global volatile ulong *)" : "", word, token);
}

/* None, for a loop that begins after a halt. On a GPU a fresh look from every work-item would
 * cost as much as a short loop. */
static const char *count_rounds(Emitter *emitter, const Instruction *loop)
{
    const char *count = FORMAT(emitter, "%s.s0", emit_value(emitter, loop->operands[0], 0));
    bool is_outer = has_inner_loop(emitter->nest, loop);
    if (loop->loop && !is_outer)
        return count;
    const char *test = is_halted(emitter, true);
    if (!emitter->target->long_runs && !is_outer)
        test = FORMAT(emitter, "(%s > %d ? %s : %s)", count, ROUNDS_BETWEEN_LOOKS, test,
                      is_halted(emitter, false));
    return FORMAT(emitter, "%s ? 0 : %s", test, count);
}

#define EACH_REGISTER(each, registers)                                                             \
    for (const Register *each = (registers)->items;                                                \
         each < (registers)->items + (registers)->count; each++)

/* Every next value is taken before any is set, since variables may swap. */
static void emit_round(Emitter *emitter, const Instruction *loop, const Registers *registers,
                       Fill fill)
{
    emit_instructions(emitter, loop->section, loop, fill);
    EACH_REGISTER (each, registers)
        emit_line(emitter, "const %s %s_next = %s;", each->type, each->name, each->next);
    EACH_REGISTER (each, registers)
        emit_line(emitter, "%s = %s_next;", each->name, each->name);
}

static void emit_batches(Emitter *emitter, const Instruction *loop, const Registers *registers,
                         const char *count, Fill fill)
{
    const char *left = FORMAT(emitter, "left%zu", loop->id);
    emit_line(emitter, "for (long %s = %s; %s > 0;) {", left, count, left);
    EACH_REGISTER (each, registers)
        emit_line(emitter, "const %s %s_was = %s;", each->type, each->name, each->name);
    emit_line(emitter, "#pragma unroll 1");
    emit_line(emitter, "for (int batch = MIN(%s, %d); batch > 0; batch--) {", left,
              ROUNDS_IN_A_BATCH);
    emit_round(emitter, loop, registers, fill);
    emit_line(emitter, "}");
    Text differs = {.arena = emitter->arena};
    EACH_REGISTER (each, registers)
        text_add(&differs, "%sANY(as_%s(%s) != as_%s(%s_was))", differs.length ? " || " : "",
                 each->bits, each->name, each->bits, each->name);
    emit_line(emitter, "%s -= %d;", left, ROUNDS_IN_A_BATCH);
    emit_line(emitter, "if (!(%s)) %s %%= %d;", text_string(&differs), left, ROUNDS_IN_A_BATCH);
    int period = rounds_between_looks(emitter->nest, loop);
    emit_line(emitter, "if (!((int)%s & %d) && %s >= %d && %s) break;", left,
              period - ROUNDS_IN_A_BATCH, left, period, is_halted(emitter, true));
    emit_line(emitter, "}");
}

static void emit_counted(Emitter *emitter, const Instruction *loop, const Registers *registers,
                         const char *count, Fill fill)
{
    const char *round = FORMAT(emitter, "round%zu", loop->id);
    const char *end = FORMAT(emitter, "%s_end", round), *look = FORMAT(emitter, "%s_look", round);
    emit_line(emitter, "for (long %s = 0, %s = %s; %s < %s;) {", round, end, count, round, end);
    emit_line(emitter, "const long %s = MIN(%s, %s + %d);", look, end, round,
              rounds_between_looks(emitter->nest, loop));
    emit_line(emitter, "#pragma unroll 1");
    emit_line(emitter, "for (; %s < %s; %s++) {", round, look, round);
    emit_round(emitter, loop, registers, fill);
    emit_line(emitter, "}");
    emit_line(emitter, "if (%s < %s && %s) break;", round, end, is_halted(emitter, true));
    emit_line(emitter, "}");
}

void emit_loop(Emitter *emitter, const Instruction *loop, Fill fill)
{
    Registers registers = find_registers(emitter, loop);
    EACH_REGISTER (each, &registers)
        emit_line(emitter, "%s %s = %s;", each->type, each->name, each->initial);
    const char *count = count_rounds(emitter, loop);
    emit_line(emitter, "#pragma unroll 1");
    if (reads_round(emitter->nest, loop))
        emit_counted(emitter, loop, &registers, count, fill);
    else
        emit_batches(emitter, loop, &registers, count, fill);
}
