#include "compiler/codegen/emit_accumulator.h"

#include "core/integer.h"

bool reduces_lanes(const Emitter *emitter)
{
    return has_axis(emitter->nest->reduced_axes, emitter->schedule.lane_axis);
}

/* A GPU gains nothing from an accumulator for each lane, and takes far longer to compile one. */
bool has_scalar_accumulators(const Emitter *emitter)
{
    return reduces_lanes(emitter) && !emitter->target->long_runs;
}

static Instance instance_of(const Emitter *emitter, const Instruction *accumulation)
{
    return (Instance){type_info[accumulation->node->operands[0]->type].computes_as,
                      accumulation->type,
                      has_scalar_accumulators(emitter) ? 1 : emitter->schedule.width,
                      accumulation->node->reducer->name};
}

static const char *suffix_of(Emitter *emitter, const Instruction *accumulation)
{
    return program_instantiate(emitter->program, accumulation->node->reducer->path,
                               instance_of(emitter, accumulation));
}

static bool keeps_copies(const Emitter *emitter)
{
    return !has_axis(emitter->nest->reduced_axes, emitter->schedule.unrolled_axis);
}

static const char *accumulator_name(const Emitter *emitter, const Instruction *accumulation,
                                    int copy)
{
    return FORMAT(emitter, "%zu_%d", accumulation->id, keeps_copies(emitter) ? copy : 0);
}

static int values_per_step(const Emitter *emitter)
{
    return (has_scalar_accumulators(emitter) ? emitter->schedule.width : 1) *
           (keeps_copies(emitter) ? 1 : emitter->schedule.copies);
}

/* Gives one copy's values to its Block: one lane of them, or all for a `lane` of -1. */
static void emit_step(Emitter *emitter, const Instruction *accumulation, int copy, int lane,
                      Fill fill)
{
    const char *operands[MAX_OPERANDS] = {"", "", "0"};
    for (size_t i = 0; i < MAX_OPERANDS && accumulation->operands[i]; i++) {
        operands[i] = emit_value(emitter, accumulation->operands[i], copy);
        if (lane >= 0)
            operands[i] = FORMAT(emitter, "%s.s%x", operands[i], lane);
    }
    if (fill != FILL_WHOLE && lane > 0)
        operands[1] = FORMAT(emitter, "%s && %d < lanes", operands[1], lane);
    else if (fill != FILL_WHOLE && lane < 0 && reduces_lanes(emitter))
        operands[1] = FORMAT(emitter, "%s & (LANE_NUMBERS(char, %d) < (char)lanes)", operands[1],
                             emitter->schedule.width);
    const char *name = accumulator_name(emitter, accumulation, copy);
    emit_line(emitter, "block%s = step_%s(block%s, %s, %s, %s);", name,
              suffix_of(emitter, accumulation), name, operands[0], operands[1], operands[2]);
}

void emit_accumulate(Emitter *emitter, const Instruction *accumulation, Fill fill)
{
    int lanes = has_scalar_accumulators(emitter) ? emitter->schedule.width : 1;
    bool overfills = values_per_step(emitter) > accumulation->node->reducer->block_values;
    for (int copy = 0; copy < emitter->schedule.copies; copy++) {
        for (int lane = 0; lane < lanes; lane++)
            emit_step(emitter, accumulation, copy, lanes > 1 ? lane : -1, fill);
        if (!overfills)
            continue;
        const char *name = accumulator_name(emitter, accumulation, copy),
                   *suffix = suffix_of(emitter, accumulation);
        emit_line(emitter, "state%s = absorb_%s(state%s, block%s);", name, suffix, name, name);
        emit_line(emitter, "block%s = start_%s(state%s);", name, suffix, name);
    }
}

const char *emit_reduced(Emitter *emitter, const Instruction *reduced, int copy)
{
    const Instruction *accumulation = reduced->operands[0];
    int variant = (int)reduced->node->variant;
    return FORMAT(emitter, "finish%.0d_%s(state%s)", variant, suffix_of(emitter, accumulation),
                  accumulator_name(emitter, accumulation, copy));
}

Accumulators accumulators_find(Emitter *emitter)
{
    Accumulators accumulators = {emitter, .steps_per_block = INT32_MAX};
    EACH_INSTRUCTION (accumulation, emitter->nest) {
        if (accumulation->kind != INSTRUCTION_ACCUMULATE)
            continue;
        Instance instance = instance_of(emitter, accumulation);
        int64_t bytes = accumulation->node->reducer->state_fields * instance.width *
                        max_i64(type_info[instance.element].size, type_info[instance.result].size);
        int64_t steps = accumulation->node->reducer->block_values / values_per_step(emitter);
        accumulators.steps_per_block = max_i64(1, min_i64(accumulators.steps_per_block, steps));
        for (int copy = 0; copy < (keeps_copies(emitter) ? emitter->schedule.copies : 1); copy++) {
            LIST_PUSH(emitter->arena, accumulators,
                      (Accumulator){accumulator_name(emitter, accumulation, copy),
                                    suffix_of(emitter, accumulation), accumulators.total_bytes,
                                    accumulation->node->reducer->may_retry});
            accumulators.total_bytes += bytes;
        }
    }
    return accumulators;
}

void emit_each(const Accumulators *accumulators, const char *pattern)
{
    Emitter *emitter = accumulators->emitter;
    for (size_t i = 0; i < accumulators->count; i++) {
        const Accumulator *accumulator = &accumulators->items[i];
        Text line = {.arena = emitter->arena};
        for (const char *next = pattern; *next; next++) {
            if (*next == '@' || *next == '$')
                text_add(&line, "%s", *next == '@' ? accumulator->name : accumulator->suffix);
            else
                text_append(&line, next, 1);
        }
        emit_line(emitter, "%s", line.characters);
    }
}

/* NULL if no accumulator may retry. */
static const char *retry_condition(const Accumulators *accumulators)
{
    Text condition = {.arena = accumulators->emitter->arena};
    for (size_t i = 0; i < accumulators->count; i++) {
        const Accumulator *accumulator = &accumulators->items[i];
        if (accumulator->may_retry)
            text_add(&condition, "%smust_retry_%s(state%s)", condition.length ? " || " : "",
                     accumulator->suffix, accumulator->name);
    }
    return condition.characters;
}

void emit_begin_retries(const Accumulators *accumulators)
{
    if (!retry_condition(accumulators))
        return;
    emit_line(accumulators->emitter, "#pragma unroll 1");
    emit_line(accumulators->emitter, "for (bool is_retry = false;; is_retry = true) {");
}

void emit_end_retries(const Accumulators *accumulators)
{
    Emitter *emitter = accumulators->emitter;
    const char *condition = retry_condition(accumulators);
    if (!condition)
        return;
    emit_line(emitter, "if (LIKELY(!(%s)) || is_retry) break;", condition);
    for (size_t i = 0; i < accumulators->count; i++) {
        const Accumulator *accumulator = &accumulators->items[i];
        if (accumulator->may_retry)
            emit_line(emitter, "state%s = retry_%s(state%s);", accumulator->name,
                      accumulator->suffix, accumulator->name);
        else
            emit_line(emitter, "state%s = empty_%s();", accumulator->name, accumulator->suffix);
    }
    emit_line(emitter, "}");
}
