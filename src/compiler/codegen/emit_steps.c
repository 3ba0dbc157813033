/* A member's steps through the reduced axes: in loops, or unrolled where it holds them in
 * registers. */
#include "compiler/codegen/emit_memory.h"
#include "compiler/codegen/reduction.h"

#include <inttypes.h>

enum { COLUMN_STEPS_UNROLLED = 4, SHORT_BODY_OPERATIONS = 24, SMALLEST_UNROLLED_DOMAIN = 1 << 23 };

/* ---- In loops -------------------------------------------------------------------------------- */

/* Spaced lanes that go down columns need several steps' loads in flight, once they come from
 * memory. */
static bool goes_down_spaced_columns(const Emitter *emitter)
{
    return emitter->schedule.spacing && !reduces_lanes(emitter) && !emitter->interior &&
           !emitter->schedule.is_all_pairs &&
           nest_operations(emitter->nest) <= SHORT_BODY_OPERATIONS &&
           nest_size(emitter->nest, ~0u) >= SMALLEST_UNROLLED_DOMAIN;
}

static void emit_steps_along_run(const Reduction *reduction, const char *stop, Fill fill)
{
    Emitter *emitter = reduction->emitter;
    const Digit *run = &reduction->steps.items[0];
    emit_line(emitter, "#pragma unroll %d",
              goes_down_spaced_columns(emitter) ? COLUMN_STEPS_UNROLLED : 1);
    emit_line(emitter, "for (; at < %s; at += 1 << team_bits) {", stop);
    emit_line(emitter, "const %s i%d = %s;", emitter->index, run->axis,
              emit_digit(emitter, run, "at"));
    if (reduction->phases.held.count)
        emit_line(emitter, "const int turn = outer * run + at;");
    if (reduces_lanes(emitter) && fill != FILL_WHOLE)
        emit_lanes(emitter);
    emit_body(emitter, fill, NULL);
    emit_line(emitter, "}");
}

static bool steps_depend_on_fill(const Emitter *emitter)
{
    EACH_INSTRUCTION (access, emitter->nest) {
        if (access->section == SECTION_BODY && access->buffer &&
            has_axis(access->varies, emitter->schedule.lane_axis))
            return true;
    }
    return reduces_lanes(emitter);
}

/* A CPU's vector units have no time to spare for masks, so whole vectors get a loop to themselves.
 */
static void emit_block(const Reduction *reduction)
{
    Emitter *emitter = reduction->emitter;
    const Schedule *schedule = &emitter->schedule;
    emit_each(&reduction->accumulators, "Block_$ block@ = start_$(state@);");
    bool has_two_loops = emitter->target->long_runs && steps_depend_on_fill(emitter);
    if (has_two_loops) {
        if (reduces_lanes(emitter))
            emit_line(emitter, "const %s whole = MIN(stop, %s / %d);", emitter->index,
                      emit_length(emitter, schedule->lane_axis), schedule->width);
        else
            emit_line(emitter, "const %s whole = lanes == %d ? stop : at;", emitter->index,
                      schedule->width);
        emit_steps_along_run(reduction, "whole", FILL_WHOLE);
    }
    emit_steps_along_run(reduction, "stop", has_two_loops ? FILL_PARTIAL : FILL_EITHER);
    emit_each(&reduction->accumulators, "state@ = absorb_$(state@, block@);");
}

/* Each round fills one Block from one run of the innermost reduced axis. */
static void emit_runs(const Reduction *reduction)
{
    Emitter *emitter = reduction->emitter;
    const char *index = emitter->index;
    const Digits *steps = &reduction->steps;
    emit_line(emitter, "const %s begin = part * %s;", index,
              emit_named(emitter, "part_steps", reduction->teams.division.steps_per_part));
    emit_line(emitter, "const %s end = is_active ? begin + MIN(part_steps, %s - begin) : 0;", index,
              emit_named(emitter, "steps", steps->total));
    emit_line(emitter, "for (%s next = begin + member; next < end;) {", index);
    const char *run = emit_named(emitter, "run", steps->items[0].count);
    if (steps->count > 1) {
        Digits others = {.count = steps->count - 1};
        for (int i = 1; i < steps->count; i++)
            others.items[i - 1] = steps->items[i];
        emit_line(emitter, "const %s outer = (u%s)next / %s;", index, index, run);
        emit_coordinates(emitter, &others, "outer");
    } else {
        emit_line(emitter, "const %s outer = 0;", index);
    }
    emit_line(emitter, "%s at = next - outer * run;", index);
    if (reduction->accumulators.count)
        emit_line(emitter, "const %s stop = MIN(run, at + MIN(end - next, %d << team_bits));",
                  index, (int)reduction->accumulators.steps_per_block);
    else
        emit_line(emitter, "const %s stop = run;", index);
    emit_block(reduction);
    emit_line(emitter, "next = outer * run + at;");
    emit_line(emitter, "}");
}

/* With no reduced axis to loop over, the body runs once. */
static void emit_only_step(const Reduction *reduction)
{
    emit_line(reduction->emitter, "if (is_active) {");
    emit_each(&reduction->accumulators, "Block_$ block@ = start_$(state@);");
    emit_body(reduction->emitter, FILL_EITHER, NULL);
    emit_each(&reduction->accumulators, "state@ = absorb_$(state@, block@);");
    emit_line(reduction->emitter, "}");
}

/* ---- In batches ------------------------------------------------------------------------------ */

static void begin_turns(const Reduction *reduction, const char *batch)
{
    Emitter *emitter = reduction->emitter;
    emit_line(emitter, "#pragma unroll");
    emit_line(emitter, "for (int turn = 0; turn < %d; turn++) {", (int)reduction->turns);
    emit_line(emitter, "const %s own_step = member + ((%s * %d + turn) << team_bits);",
              emitter->index, batch, (int)reduction->turns);
    emit_named(emitter, "steps", reduction->steps.total);
}

/* With one batch, only the last turn can be past the end. */
static int sure_turns(const Reduction *reduction)
{
    return reduction->batches == 1 ? (int)reduction->turns - 1 : 0;
}

static void emit_turn(const Reduction *reduction, Fill fill)
{
    Emitter *emitter = reduction->emitter;
    int width = emitter->schedule.width;
    emit_coordinates(emitter, &reduction->steps, "step");
    bool is_whole = !emitter->schedule.spacing &&
                    emitter->nest->lengths[emitter->schedule.lane_axis] % width == 0;
    if (reduces_lanes(emitter) && !is_whole)
        emit_line(emitter, "const int lanes = turn < %d ? %d : %s;",
                  reduction->steps.count == 1 ? sure_turns(reduction) : 0, width,
                  emit_lane_count(emitter));
    emit_body(emitter, is_whole ? FILL_WHOLE : fill, NULL);
}

/* No branch stands between the loads, so all are in flight at once. */
static void emit_staging(const Reduction *reduction, const char *batch)
{
    Emitter *emitter = reduction->emitter, outer = *emitter;
    emitter->nest = phase_nest(&reduction->phases, STAGING);
    emitter->interior = NULL;
    begin_turns(reduction, batch);
    emit_line(emitter, "const %s step = turn < %d ? own_step : MIN(own_step, steps - 1);",
              emitter->index, sure_turns(reduction));
    emit_turn(reduction, FILL_PARTIAL);
    emit_line(emitter, "}");
    emitter->nest = outer.nest;
    emitter->interior = outer.interior;
}

static void emit_batch(const Reduction *reduction, const char *batch)
{
    Emitter *emitter = reduction->emitter;
    const Accumulators *accumulators = &reduction->accumulators;
    emit_each(accumulators, "Block_$ block@ = start_$(state@);");
    begin_turns(reduction, batch);
    emit_line(emitter, "if (turn < %d || own_step < steps) {", sure_turns(reduction));
    emit_line(emitter, "const %s step = own_step;", emitter->index);
    emit_turn(reduction, FILL_EITHER);
    emit_line(emitter, "}");
    emit_each(accumulators, FORMAT(emitter,
                                   "if ((turn + 1) %% %d == 0 || turn == %d) "
                                   "state@ = absorb_$(state@, block@), block@ = start_$(state@);",
                                   (int)accumulators->steps_per_block, (int)reduction->turns - 1));
    emit_line(emitter, "}");
}

/* Every other phase goes backwards, and so starts on the batch that is held, and then on those that
 * are still in the cache. */
static void emit_batches(const Reduction *reduction)
{
    Emitter *emitter = reduction->emitter;
    const char *batch = "0";
    if (reduction->batches == 1) {
        emit_line(emitter, "if (is_active) {");
    } else {
        const char *count = emit_named(emitter, "batches", reduction->batches);
        emit_line(emitter, "#pragma unroll 1");
        emit_line(emitter, "for (int done = 0; is_active && done < %s; done++) {", count);
        emit_line(emitter, "const int batch = %s;",
                  emitter->phase % 2 ? "batches - 1 - done" : "done");
        emit_line(emitter, "if (batch != loaded) {");
        emit_staging(reduction, batch = "batch");
        emit_line(emitter, "loaded = batch;");
        emit_line(emitter, "}");
    }
    emit_batch(reduction, batch);
    emit_line(emitter, "}");
}

/* ---- Either ---------------------------------------------------------------------------------- */

static void emit_transposes(const Reduction *reduction, InstructionKind kind)
{
    const Instructions *staged = &reduction->phases.staged;
    for (size_t i = 0; reduction->emitter->schedule.is_transposed && i < staged->count; i++) {
        if (staged->items[i]->kind == kind)
            emit_columns(reduction->emitter, staged->items[i]);
    }
}

void emit_held_arrays(const Reduction *reduction)
{
    Emitter *emitter = reduction->emitter;
    const Instructions *held = &reduction->phases.held;
    for (size_t i = 0; i < held->count; i++)
        emit_line(emitter, "%s held%zu[%" PRId64 "];",
                  emit_vector_type(emitter, held->items[i]->type), held->items[i]->id,
                  reduction->turns);
    emit_transposes(reduction, INSTRUCTION_LOAD);
    if (reduction->batches > 1)
        emit_line(emitter, "int loaded = -1;");
    else if (reduction->batches == 1)
        emit_staging(reduction, "0");
}

void emit_staged_stores(const Reduction *reduction)
{
    emit_transposes(reduction, INSTRUCTION_STORE);
}

void emit_steps(const Reduction *reduction)
{
    if (!reduction->steps.count)
        emit_only_step(reduction);
    else if (reduction->batches)
        emit_batches(reduction);
    else
        emit_runs(reduction);
}
