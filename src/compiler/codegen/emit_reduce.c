/* The loops of a reducing pass.
 *
 * Where there are too few results to fill the device, one kernel leaves a State for each part of
 * the work, and a second merges those and runs the epilogue. */
#include "compiler/codegen/division.h"
#include "compiler/codegen/emit_tally.h"
#include "core/integer.h"

#include <inttypes.h>

enum { STATE_ALIGNMENT = 128 };

typedef struct Reduction {
    Emitter *emitter;
    Tallies tallies;
    Digits tasks, steps;
    Workload workload;
    PlanBuffer *partials;
} Reduction;

/* Each tally has an array of States among the partial results, aligned for any vector. */
static void emit_partials(const Reduction *reduction)
{
    Emitter *emitter = reduction->emitter;
    const char *buffer = emit_buffer(emitter, reduction->partials);
    const char *capacity =
        emit_named(emitter, "capacity",
                   plan_buffer_bytes(reduction->partials) / reduction->workload.state_bytes);
    for (size_t i = 0; i < reduction->tallies.count; i++) {
        const Tally *tally = &reduction->tallies.items[i];
        emit_line(emitter, "global State_%s *partial%s = (global State_%s *)(%s + %d * %s);",
                  tally->suffix, tally->name, tally->suffix, buffer, (int)tally->offset, capacity);
    }
}

static int64_t aligned_capacity(const Tallies *tallies, int64_t slots)
{
    int64_t offsets = STATE_ALIGNMENT;
    for (size_t i = 0; i < tallies->count; i++)
        offsets |= tallies->items[i].offset;
    int64_t multiple = STATE_ALIGNMENT / (offsets & -offsets);
    return divide_up(slots, multiple) * multiple;
}

/* ---- Who does what --------------------------------------------------------------------------- */

static bool has_teams(const Reduction *reduction)
{
    return reduction->workload.group_size > 1;
}

static void begin_long_runs(const Reduction *reduction, const char *kind, int64_t slots)
{
    Emitter *emitter = reduction->emitter;
    const char *index = emitter->index;
    int64_t share = divide_up(slots, emitter->target->compute_units * RUNS_PER_UNIT);
    emit_begin_kernel(emitter, kind, divide_up(slots, share), 1);
    emit_line(emitter, "const int member = 0, team_bits = 0;");
    emit_line(emitter, "const bool is_active = true;");
    emit_line(emitter, "const %s first = get_group_id(0) * %s;", index,
              emit_named(emitter, "share", share));
    emit_line(emitter, "const %s last = first + LESSER(share, %s - first);", index,
              emit_named(emitter, "slots", slots));
    emit_line(emitter, "for (%s slot = first; slot < last; slot++) {", index);
}

/* Work-items with nothing to do still reach the barriers, so they shadow the last slot. */
static void begin_teams(const Reduction *reduction, const char *kind, int64_t slots, int64_t team)
{
    Emitter *emitter = reduction->emitter;
    int64_t group_size = reduction->workload.group_size;
    emit_begin_kernel(emitter, kind, divide_up(slots, group_size / team), group_size);
    if (has_teams(reduction))
        emit_each(&reduction->tallies,
                  FORMAT(emitter, "local State_$ shared@[%d];", (int)group_size));
    emit_line(emitter, "const int item = get_local_id(0), teams = %d >> %s;", (int)group_size,
              emit_named(emitter, "team_bits", bits_to_count(team)));
    if (reduces_lanes(emitter))
        emit_line(emitter, "const int member = item & ((1 << team_bits) - 1), spacing = 1, "
                           "own_team = item >> team_bits;");
    else
        emit_line(emitter,
                  "const int member = item >> (%d - team_bits), spacing = teams, "
                  "own_team = item & (teams - 1);",
                  bits_to_count(group_size));
    emit_line(emitter, "const %s own_slot = (%s)get_group_id(0) * teams + own_team;",
              emitter->index, emitter->index);
    emit_line(emitter, "const bool is_active = own_slot < %s;",
              emit_named(emitter, "slots", slots));
    emit_line(emitter, "const %s slot = is_active ? own_slot : slots - 1;", emitter->index);
}

/* A slot is one part of one task. */
static void begin_slot(const Reduction *reduction, const char *kind, Division division,
                       bool has_parts)
{
    Emitter *emitter = reduction->emitter;
    const char *index = emitter->index;
    int64_t slots = reduction->tasks.total * division.parts;
    if (emitter->target->long_runs)
        begin_long_runs(reduction, kind, slots);
    else
        begin_teams(reduction, kind, slots, division.team);
    if (!has_parts)
        emit_line(emitter, "const %s part = 0, task = slot;", index);
    else if (reduction->tasks.count == 0)
        emit_line(emitter, "const %s part = slot, task = 0;", index);
    else
        emit_line(emitter, "const %s part = (u%s)slot / %s, task = slot - part * tasks;", index,
                  index, emit_named(emitter, "tasks", reduction->tasks.total));
    emit_coordinates(emitter, &reduction->tasks, "task");
    if (!reduces_lanes(emitter))
        emit_lanes(emitter);
    if (reduction->partials)
        emit_partials(reduction);
    emit_each(&reduction->tallies, "State_$ state@ = empty_$();");
}

/* Merges a team's States into its first member's, by halves. All the tallies share one loop, since
 * PoCL's build time doubles with each loop that has a barrier. */
static void emit_team_merge(const Reduction *reduction)
{
    Emitter *emitter = reduction->emitter;
    emit_line(emitter, "#pragma unroll 1");
    emit_line(emitter, "for (int keeping = (1 << team_bits) >> 1; keeping > 0; keeping >>= 1) {");
    emit_line(emitter, "if (member >= keeping && member < 2 * keeping) {");
    emit_each(&reduction->tallies, "shared@[item] = state@;");
    emit_line(emitter, "}");
    emit_line(emitter, "barrier(CLK_LOCAL_MEM_FENCE);");
    emit_line(emitter, "if (member < keeping) {");
    emit_each(&reduction->tallies, "state@ = merge_$(state@, shared@[item + keeping * spacing]);");
    emit_line(emitter, "}");
    emit_line(emitter, "}");
}

static void end_slot(const Reduction *reduction, bool is_final)
{
    Emitter *emitter = reduction->emitter;
    if (has_teams(reduction))
        emit_team_merge(reduction);
    emit_line(emitter, "if (is_active && member == 0) {");
    if (is_final)
        emit_section(emitter, SECTION_EPILOGUE, FILL_EITHER);
    else
        emit_each(&reduction->tallies, "partial@[slot] = state@;");
    emit_line(emitter, "}");
    if (emitter->target->long_runs)
        emit_line(emitter, "}");
}

/* ---- The steps ------------------------------------------------------------------------------- */

static void emit_steps_along_run(const Reduction *reduction, const char *stop, Fill fill)
{
    Emitter *emitter = reduction->emitter;
    const Digit *run = &reduction->steps.items[0];
    emit_line(emitter, "#pragma unroll 1");
    emit_line(emitter, "for (; at < %s; at += 1 << team_bits) {", stop);
    emit_line(emitter, "const %s i%d = at * %d;", emitter->index, run->axis, (int)run->step);
    if (reduces_lanes(emitter) && fill != FILL_WHOLE)
        emit_lanes(emitter);
    emit_body(emitter, fill, NULL);
    emit_line(emitter, "}");
}

/* A CPU's vector units have no time to spare for masks, so whole vectors get a loop to themselves.
 */
static void emit_block(const Reduction *reduction)
{
    Emitter *emitter = reduction->emitter;
    const Schedule *schedule = &emitter->schedule;
    emit_each(&reduction->tallies, "Block_$ block@ = start_$(state@);");
    if (emitter->target->long_runs) {
        if (reduces_lanes(emitter))
            emit_line(emitter, "const %s whole = LESSER(stop, %s / %d);", emitter->index,
                      emit_length(emitter, schedule->lane_axis), schedule->width);
        else
            emit_line(emitter, "const %s whole = lanes == %d ? stop : at;", emitter->index,
                      schedule->width);
        emit_steps_along_run(reduction, "whole", FILL_WHOLE);
    }
    emit_steps_along_run(reduction, "stop",
                         emitter->target->long_runs ? FILL_PARTIAL : FILL_EITHER);
    emit_each(&reduction->tallies, "state@ = absorb_$(state@, block@);");
}

/* Each round fills one Block from one run of the innermost reduced axis. */
static void emit_steps(const Reduction *reduction, Division division)
{
    Emitter *emitter = reduction->emitter;
    const char *index = emitter->index;
    const Digits *steps = &reduction->steps;
    emit_line(emitter, "const %s begin = part * %s;", index,
              emit_named(emitter, "part_steps", division.steps_per_part));
    emit_line(emitter, "const %s end = is_active ? begin + LESSER(part_steps, %s - begin) : 0;",
              index, emit_named(emitter, "steps", steps->total));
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
    emit_line(emitter, "const %s stop = LESSER(run, at + LESSER(end - next, %d << team_bits));",
              index, (int)reduction->tallies.steps_per_block);
    emit_block(reduction);
    emit_line(emitter, "next = outer * run + at;");
    emit_line(emitter, "}");
}

/* With no reduced axis to loop over, the body runs once. */
static void emit_only_step(const Reduction *reduction)
{
    emit_line(reduction->emitter, "if (is_active) {");
    emit_each(&reduction->tallies, "Block_$ block@ = start_$(state@);");
    emit_body(reduction->emitter, FILL_EITHER, NULL);
    emit_each(&reduction->tallies, "state@ = absorb_$(state@, block@);");
    emit_line(reduction->emitter, "}");
}

/* ---- The kernels ----------------------------------------------------------------------------- */

static const char *summary(const Reduction *reduction)
{
    const Nest *nest = reduction->emitter->nest;
    Text text = {.arena = nest->arena};
    EACH_INSTRUCTION (accumulation, nest) {
        if (accumulation->kind == INSTRUCTION_ACCUMULATE)
            text_add(&text, "%s%s", text.length ? ", " : "", accumulation->node->reducer->name);
    }
    text_add(&text, " of %" PRId64 " x %" PRId64 " elements", nest_size(nest, ~nest->reduced_axes),
             nest_size(nest, nest->reduced_axes));
    return text.characters;
}

static void emit_first_kernel(const Reduction *reduction, Division division)
{
    Emitter *emitter = reduction->emitter;
    begin_slot(reduction, "reduce", division, reduction->partials != NULL);
    emit_section(emitter, SECTION_HOISTED, FILL_EITHER);
    emit_begin_retries(&reduction->tallies);
    if (reduction->steps.count)
        emit_steps(reduction, division);
    else
        emit_only_step(reduction);
    emit_end_retries(&reduction->tallies);
    if (reduces_lanes(emitter) && !has_scalar_tallies(emitter))
        emit_each(&reduction->tallies, "state@ = fold_$(state@);");
    end_slot(reduction, !reduction->partials);
    emit_end_kernel(emitter, summary(reduction));
}

static void emit_merging_kernel(const Reduction *reduction, int64_t parts)
{
    Emitter *emitter = reduction->emitter;
    Workload workload = reduction->workload;
    workload.steps = parts;
    workload.steps_are_long = false;
    begin_slot(reduction, "merge", divide_work(&workload, emitter->target, false), false);
    emit_named(emitter, "tasks", workload.tasks);
    emit_line(emitter, "#pragma unroll 1");
    emit_line(emitter, "for (%s next = member; next < %s; next += 1 << team_bits) {",
              emitter->index, emit_named(emitter, "parts", parts));
    emit_each(&reduction->tallies, "state@ = merge_$(state@, partial@[next * tasks + task]);");
    emit_line(emitter, "}");
    end_slot(reduction, true);
    emit_end_kernel(emitter, FORMAT(emitter, "%" PRId64 " part%s of each result", parts,
                                    parts == 1 ? "" : "s"));
}

void emit_reduce(Emitter *emitter)
{
    const Target *target = emitter->target;
    unsigned reduced = emitter->nest->reduced_axes;
    Reduction reduction = {.emitter = emitter,
                           .tasks = digits_of(emitter, ~reduced, emitter->schedule.width),
                           .steps = digits_of(emitter, reduced, emitter->schedule.width),
                           .tallies = tallies_find(emitter)};
    Workload *workload = &reduction.workload;
    workload->tasks = reduction.tasks.total;
    workload->steps = reduction.steps.total;
    workload->state_bytes = reduction.tallies.total_bytes;
    workload->steps_are_adjacent = reduces_lanes(emitter);
    workload->steps_are_long = nest_has(emitter->nest, INSTRUCTION_LOOP);
    workload->group_size = power_of_two_within(
        lesser(target->group_size, target->local_bytes / workload->state_bytes));
    Division division = divide_work(workload, target, true);

    /* A whole array always takes both kernels, so that a new length needs no new program. */
    if (division.parts == 1 && reduction.tasks.count > 0) {
        emit_first_kernel(&reduction, division);
        return;
    }
    int64_t slots = workload->tasks * division.parts;
    Shape bytes = {1, {aligned_capacity(&reduction.tallies, slots) * workload->state_bytes}};
    reduction.partials = plan_add_buffer(emitter->program->plan, BUFFER_TEMPORARY, 0,
                                         layout_dense(CLAVE_U8, &bytes));
    emit_first_kernel(&reduction, division);
    emitter->launch->bytes_written += slots * workload->state_bytes;
    emit_merging_kernel(&reduction, division.parts);
    emitter->launch->bytes_read += slots * workload->state_bytes;
}
