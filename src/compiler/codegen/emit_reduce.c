/* The loops of a reducing fusion group.
 *
 * Where there are too few results to fill the device, one kernel leaves a State for each part of
 * the work, and a second merges those and runs the epilogue. */
#include "compiler/codegen/emit_memory.h"
#include "compiler/codegen/emit_team.h"
#include "compiler/codegen/phases.h"
#include "core/integer.h"

#include <inttypes.h>

enum { STATE_ALIGNMENT = 128, COALESCED_BYTES = 32 };
/* PoCL's build time doubles with each. */
enum { MAX_PHASES = 4 };

typedef struct Reduction {
    Emitter *emitter;
    Accumulators accumulators;
    Digits tasks, steps;
    Workload workload;
    Teams teams;
    PlanBuffer *partials;
    Phases phases;
    int64_t turns; /* how many steps of each member are kept */
} Reduction;

/* Each accumulator has an array of States among the partial results, aligned for any vector. */
static void emit_partials(const Reduction *reduction)
{
    Emitter *emitter = reduction->emitter;
    const char *buffer = emit_buffer(emitter, reduction->partials);
    const char *capacity =
        emit_named(emitter, "capacity",
                   plan_buffer_bytes(reduction->partials) / reduction->workload.state_bytes);
    for (size_t i = 0; i < reduction->accumulators.count; i++) {
        const Accumulator *accumulator = &reduction->accumulators.items[i];
        emit_line(emitter, "global State_%s *partial%s = (global State_%s *)(%s + %d * %s);",
                  accumulator->suffix, accumulator->name, accumulator->suffix, buffer,
                  (int)accumulator->offset, capacity);
    }
}

static int64_t aligned_capacity(const Accumulators *accumulators, int64_t slots)
{
    int64_t offsets = STATE_ALIGNMENT;
    for (size_t i = 0; i < accumulators->count; i++)
        offsets |= accumulators->items[i].offset;
    int64_t multiple = STATE_ALIGNMENT / (offsets & -offsets);
    return divide_up(slots, multiple) * multiple;
}

static void begin_slot(const Reduction *reduction, const char *kind, bool has_parts)
{
    Emitter *emitter = reduction->emitter;
    const char *index = emitter->index;
    emit_begin_slots(&reduction->teams, &reduction->accumulators, kind,
                     reduction->tasks.total * reduction->teams.division.parts);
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
    emit_each(&reduction->accumulators, "State_$ state@ = empty_$();");
}

static void end_slot(const Reduction *reduction, bool is_final)
{
    Emitter *emitter = reduction->emitter;
    emit_line(emitter, "if (is_active && member == 0) {");
    if (is_final)
        emit_section(emitter, SECTION_EPILOGUE, FILL_EITHER);
    else
        emit_each(&reduction->accumulators, "partial@[slot] = state@;");
    emit_line(emitter, "}");
    emit_end_slots(&reduction->teams);
}

/* ---- The steps ------------------------------------------------------------------------------- */

static void emit_steps_along_run(const Reduction *reduction, const char *stop, Fill fill)
{
    Emitter *emitter = reduction->emitter;
    const Digit *run = &reduction->steps.items[0];
    emit_line(emitter, "#pragma unroll 1");
    emit_line(emitter, "for (; at < %s; at += 1 << team_bits) {", stop);
    emit_line(emitter, "const %s i%d = %s;", emitter->index, run->axis,
              emit_digit(emitter, run, "at"));
    if (reduction->phases.kept.count)
        emit_line(emitter, "const int turn = ((outer * run + at) >> team_bits) * %d + item;",
                  (int)reduction->teams.division.group_size);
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
static void emit_steps(const Reduction *reduction)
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

/* ---- The phases ------------------------------------------------------------------------------ */

static void emit_transposes(const Reduction *reduction, InstructionKind kind)
{
    const Instructions *staged = &reduction->phases.staged;
    for (size_t i = 0; i < staged->count; i++) {
        if (staged->items[i]->kind == kind)
            emit_columns(reduction->emitter, staged->items[i]);
    }
}

/* No branch stands between the loads, so all are in flight at once. */
static void emit_staging(const Reduction *reduction)
{
    Emitter *emitter = reduction->emitter;
    emit_line(emitter, "#pragma unroll");
    emit_line(emitter, "for (int held = 0; held < %d; held++) {", (int)reduction->turns);
    emit_line(emitter, "const int turn = held * %d + item;",
              (int)reduction->teams.division.group_size);
    emit_line(emitter, "const %s step = MIN(member + (held << team_bits), %s - 1);", emitter->index,
              emit_named(emitter, "steps", reduction->steps.total));
    emit_coordinates(emitter, &reduction->steps, "step");
    if (reduces_lanes(emitter))
        emit_lanes(emitter);
    emitter->nest = phase_nest(&reduction->phases, STAGING);
    emit_section(emitter, SECTION_BODY, FILL_PARTIAL);
    emit_line(emitter, "}");
}

static void emit_kept_arrays(const Reduction *reduction)
{
    Emitter *emitter = reduction->emitter;
    const Phases *phases = &reduction->phases;
    for (size_t i = 0; i < phases->kept.count; i++)
        emit_line(emitter, "%s%s kept%zu[%" PRId64 "];", emitter->target->long_runs ? "" : "local ",
                  emit_vector_type(emitter, phases->kept.items[i]->type), phases->kept.items[i]->id,
                  reduction->turns * reduction->teams.division.group_size);
    if (emitter->schedule.is_transposed)
        emit_transposes(reduction, INSTRUCTION_LOAD);
    else if (phases->staged.count)
        emit_staging(reduction);
}

static void emit_phase(Reduction reduction, int phase)
{
    Emitter *emitter = reduction.emitter;
    emitter->phase = phase;
    emitter->nest = phase_nest(&reduction.phases, phase);
    emitter->interior = interior_find(emitter->nest, &emitter->schedule);
    const Accumulators *own = &reduction.accumulators;
    reduction.accumulators = accumulators_find(emitter);
    emit_section(emitter, SECTION_HOISTED, FILL_EITHER);
    emit_line(emitter, "{");
    emit_begin_retries(own);
    if (reduction.steps.count)
        emit_steps(&reduction);
    else
        emit_only_step(&reduction);
    emit_end_retries(own);
    emit_line(emitter, "}");
    if (!own->count)
        return;
    if (reduces_lanes(emitter) && !has_scalar_accumulators(emitter))
        emit_each(own, "state@ = fold_$(state@);");
    emit_team_merge(&reduction.teams, own);
    if (phase + 1 < reduction.phases.count)
        emit_team_broadcast(&reduction.teams, own);
}

/* Gives each row to one team, and keeps what there is room for. */
static void plan_rows(Reduction *reduction)
{
    Emitter *emitter = reduction->emitter;
    const Target *target = emitter->target;
    Phases keeping = phases_find(emitter->nest);
    phases_keep(&keeping, &emitter->schedule, target);
    int64_t bytes = 0;
    for (size_t i = 0; i < keeping.kept.count; i++)
        bytes += type_info[keeping.kept.items[i]->type].size * emitter->schedule.width;
    Division division = divide_rows(&reduction->workload, target, bytes);
    reduction->teams = teams_for(emitter, division, true);
    int64_t room = target->kept_bytes / division.group_size;
    if (reduction->teams.ways & BY_LOCAL_MEMORY)
        room -= reduction->workload.state_bytes;
    int64_t turns = division.steps_per_part / division.team;
    if (!bytes || (turns > room / bytes && !emitter->schedule.is_transposed))
        return;
    reduction->phases = keeping;
    /* A CPU takes all the room, so that its program serves other lengths too. */
    reduction->turns = target->long_runs ? max_i64(turns, room / bytes) : turns;
}

/* Marks the reductions that later phases use, so that no kernel has more than so many phases. */
static void end_group(const Phases *phases, int most, bool *ends_group)
{
    EACH_INSTRUCTION (reduced, phases->whole) {
        if (reduced->kind == INSTRUCTION_REDUCED && reduced->section != SECTION_EPILOGUE &&
 phases->numbers[reduced->id] % most == 0)
            ends_group[reduced->operands[0]->node->id] = true;
    }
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
    if (reduction->phases.count > 1)
        text_add(&text, ", in %d phases%s", reduction->phases.count,
                 reduction->phases.kept.count ? " that keep the row" : "");
    return text.characters;
}

static void emit_first_kernel(const Reduction *reduction)
{
    Emitter *emitter = reduction->emitter;
    begin_slot(reduction, "reduce", reduction->partials != NULL);
    emit_kept_arrays(reduction);
    for (int phase = 0; phase < reduction->phases.count; phase++)
        emit_phase(*reduction, phase);
    emitter->nest = reduction->phases.whole;
    emit_transposes(reduction, INSTRUCTION_STORE);
    end_slot(reduction, !reduction->partials);
    emit_end_kernel(emitter, summary(reduction));
}

static void emit_merging_kernel(Reduction reduction)
{
    Emitter *emitter = reduction.emitter;
    Workload workload = reduction.workload;
    int64_t parts = workload.steps = reduction.teams.division.parts;
    workload.steps_are_long = false;
    reduction.teams = teams_for(emitter, divide_work(&workload, emitter->target, false), false);
    begin_slot(&reduction, "merge", false);
    emit_named(emitter, "tasks", workload.tasks);
    emit_line(emitter, "#pragma unroll 1");
    emit_line(emitter, "for (%s next = member; next < %s; next += 1 << team_bits) {",
              emitter->index, emit_named(emitter, "parts", parts));
    emit_each(&reduction.accumulators, "state@ = merge_$(state@, partial@[next * tasks + task]);");
    emit_line(emitter, "}");
    emit_team_merge(&reduction.teams, &reduction.accumulators);
    end_slot(&reduction, true);
    emit_end_kernel(emitter, FORMAT(emitter, "%" PRId64 " part%s of each result", parts,
                                    parts == 1 ? "" : "s"));
}

static void emit_in_parts(Reduction *reduction)
{
    Emitter *emitter = reduction->emitter;
    int64_t slots = reduction->tasks.total * reduction->teams.division.parts;
    int64_t state_bytes = reduction->workload.state_bytes;
    Shape bytes = {1, {aligned_capacity(&reduction->accumulators, slots) * state_bytes}};
    reduction->partials = plan_add_buffer(emitter->program->plan, BUFFER_TEMPORARY, 0,
                                          layout_dense(CLAVE_U8, &bytes));
    reduction->partials->reason = "there are too few results to share out, so each has parts";
    emit_first_kernel(reduction);
    emitter->launch->bytes_written += slots * state_bytes;
    emit_merging_kernel(*reduction);
    emitter->launch->bytes_read += slots * state_bytes;
}

static Reduction reduction_of(Emitter *emitter)
{
    const Schedule *schedule = &emitter->schedule;
    unsigned reduced = emitter->nest->reduced_axes;
    Reduction reduction = {.emitter = emitter,
                           .tasks = digits_of(emitter, ~reduced, schedule->width),
                           .steps = digits_of(emitter, reduced, schedule->width),
                           .accumulators = accumulators_find(emitter),
                           .phases = phases_find(emitter->nest)};
    reduction.workload = (Workload){
        .tasks = reduction.tasks.total,
        .steps = reduction.steps.total,
        .steps_are_adjacent = reduces_lanes(emitter),
        .steps_are_long = nest_has(emitter->nest, INSTRUCTION_LOOP),
        .steps_are_cached = schedule->is_all_pairs || schedule->is_transposed,
        .neighbours = COALESCED_BYTES / (schedule->spacing ? 4 : emitter->target->load_bytes),
        .state_bytes = reduction.accumulators.total_bytes};
    return reduction;
}

bool emit_reduce(Emitter *emitter, bool *ends_group)
{
    Reduction reduction = reduction_of(emitter);
    const Workload *workload = &reduction.workload;
    const Phases *phases = &reduction.phases;
    if (phases->count == 1 && !emitter->schedule.is_transposed) {
        reduction.teams = teams_for(emitter, divide_work(workload, emitter->target, true), false);
        /* A whole array always takes both kernels, so that a new length needs no new program. */
        if (reduction.teams.division.parts > 1 || reduction.tasks.count == 0)
            emit_in_parts(&reduction);
        else
            emit_first_kernel(&reduction);
        return true;
    }
    plan_rows(&reduction);
    bool suffices = !workload->steps_are_long &&
                    division_suffices(workload, emitter->target, reduction.teams.division);
    if (!suffices || phases->count > MAX_PHASES) {
        end_group(phases, suffices ? MAX_PHASES : 1, ends_group);
        return false;
    }
    emit_first_kernel(&reduction);
    return true;
}
