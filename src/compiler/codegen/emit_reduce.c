/* The kernels of a reducing fusion group.
 *
 * Where there are too few results to fill the device, a State is left for each part of the work.
 * Then a second kernel, or the last work-group to finish, merges those and runs the epilogue. */
#include "compiler/codegen/reduction.h"
#include "core/integer.h"

#include <inttypes.h>

enum { STATE_ALIGNMENT = 128 };
/* How many neighbouring steps make a coalesced store, of whole vectors and of spaced lanes. */
enum { COALESCED_VECTORS = 4, COALESCED_LANES = 4 };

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
    emit_begin_slots(&reduction->teams, &reduction->accumulators, kind, reduction->tasks.total);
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

static void emit_epilogue(Emitter *emitter)
{
    emit_line(emitter, "if (is_active && member == 0) {");
    emit_section(emitter, SECTION_EPILOGUE, FILL_EITHER);
    emit_line(emitter, "}");
}

static void emit_phase(Reduction reduction, int phase)
{
    Emitter *emitter = reduction.emitter;
    emitter->phase = phase;
    emitter->nest = phase_nest(&reduction.phases, phase);
    emitter->interior = interior_find(emitter->nest, &emitter->schedule);
    reduction.accumulators = accumulators_find(emitter);
    const Accumulators *own = &reduction.accumulators;
    emit_section(emitter, SECTION_HOISTED, FILL_EITHER);
    emit_line(emitter, "{");
    emit_begin_retries(own);
    emit_steps(&reduction);
    emit_end_retries(own);
    emit_line(emitter, "}");
    emitter->nest = reduction.phases.whole;
    if (!own->count)
        return;
    if (reduces_lanes(emitter) && !has_scalar_accumulators(emitter))
        emit_each(own, "state@ = fold_$(state@);");
    emit_team_merge(&reduction.teams, own);
    if (phase + 1 < reduction.phases.count)
        emit_team_broadcast(&reduction.teams, own);
}

static void begin_first_kernel(const Reduction *reduction)
{
    begin_slot(reduction, "reduce", reduction->partials != NULL);
    emit_held_arrays(reduction);
    for (int phase = 0; phase < reduction->phases.count; phase++)
        emit_phase(*reduction, phase);
    emit_staged_stores(reduction);
}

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
                 reduction->phases.held.count ? " that hold the row" : "");
    return text.characters;
}

static void emit_whole(const Reduction *reduction)
{
    begin_first_kernel(reduction);
    emit_epilogue(reduction->emitter);
    emit_end_slots(&reduction->teams);
    emit_end_kernel(reduction->emitter, summary(reduction));
}

/* ---- In parts -------------------------------------------------------------------------------- */

static void emit_merging(const Reduction *reduction, int64_t parts)
{
    Emitter *emitter = reduction->emitter;
    emit_named(emitter, "tasks", reduction->tasks.total);
    emit_line(emitter, "#pragma unroll 1");
    emit_line(emitter, "for (%s next = member; next < %s; next += 1 << team_bits) {",
              emitter->index, emit_named(emitter, "parts", parts));
    emit_each(&reduction->accumulators, "state@ = merge_$(state@, partial@[next * tasks + task]);");
    emit_line(emitter, "}");
    emit_team_merge(&reduction->teams, &reduction->accumulators);
    emit_epilogue(emitter);
}

static void emit_merging_kernel(Reduction reduction, int64_t parts)
{
    Emitter *emitter = reduction.emitter;
    Workload workload = reduction.workload;
    workload.steps = parts;
    workload.steps_are_long = false;
    reduction.teams = teams_for(emitter, divide_work(&workload, emitter->target, false), false);
    begin_slot(&reduction, "merge", false);
    emit_merging(&reduction, parts);
    emit_end_slots(&reduction.teams);
    emit_end_kernel(emitter, FORMAT(emitter, "%" PRId64 " part%s of each result", parts,
                                    parts == 1 ? "" : "s"));
}

static void emit_partial_store(const Reduction *reduction)
{
    Emitter *emitter = reduction->emitter;
    if (reduction->teams.division.parts_merged == 1) {
        emit_each(&reduction->accumulators,
                  "if (is_active && member == 0) partial@[slot] = state@;");
        return;
    }
    emit_line(emitter, "const %s own = get_group_id(0) * tasks + task;", emitter->index);
    emit_each(&reduction->accumulators,
              "partial@[own] = slot - first < tasks ? state@ : merge_$(partial@[own], state@);");
}

static void emit_in_parts(Reduction *reduction)
{
    Emitter *emitter = reduction->emitter;
    int64_t parts = division_states(&reduction->teams.division);
    int64_t slots = reduction->tasks.total * parts;
    int64_t state_bytes = reduction->workload.state_bytes;
    Shape bytes = {1, {aligned_capacity(&reduction->accumulators, slots) * state_bytes}};
    reduction->partials = plan_add_buffer(emitter->program->plan, BUFFER_TEMPORARY, 0,
                                          layout_dense(CLAVE_U8, &bytes));
    reduction->partials->reason = "there are too few results to share out, so each has parts";
    bool merges_last = reduction->tasks.count == 0 && target_has_fences(emitter->target);
    begin_first_kernel(reduction);
    emit_partial_store(reduction);
    emit_end_slots(&reduction->teams);
    if (merges_last) {
        emit_begin_last_group(&reduction->teams);
        emit_line(emitter, "const %s task = 0;", emitter->index);
        emit_partials(reduction);
        emit_each(&reduction->accumulators, "State_$ state@ = empty_$();");
        emit_merging(reduction, parts);
        emit_line(emitter, "}");
    }
    emit_end_kernel(emitter, summary(reduction));
    emitter->launch->bytes_written += slots * state_bytes;
    if (!merges_last)
        emit_merging_kernel(*reduction, parts);
    emitter->launch->bytes_read += slots * state_bytes;
}

/* ---- Either ---------------------------------------------------------------------------------- */

static int64_t coalesced_steps(const Emitter *emitter, int64_t steps)
{
    bool stores = nest_stores_points(emitter->nest);
    if (emitter->schedule.spacing)
        return COALESCED_LANES / (stores ? 1 : 2);
    return stores ? min_i64(COALESCED_VECTORS, divide_up(steps, 2)) : 1;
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
    reduction.workload =
        (Workload){.tasks = reduction.tasks.total,
                   .steps = reduction.steps.total,
                   .steps_are_adjacent = reduces_lanes(emitter),
                   .run = reduces_lanes(emitter) ? reduction.steps.items[0].count : 1,
                   .steps_are_long = nest_has(emitter->nest, INSTRUCTION_LOOP),
                   .steps_are_cached = schedule->is_all_pairs || schedule->is_transposed,
                   .neighbours = coalesced_steps(emitter, reduction.steps.total),
                   .state_bytes = reduction.accumulators.total_bytes};
    return reduction;
}

bool emit_reduce(Emitter *emitter, bool *ends_group)
{
    Reduction reduction = reduction_of(emitter);
    if (reduction.phases.count > 1 || emitter->schedule.is_transposed) {
        if (!reduction_plan_rows(&reduction, ends_group))
            return false;
        emit_whole(&reduction);
        return true;
    }
    Division division = divide_work(&reduction.workload, emitter->target, true);
    reduction.teams = teams_for(emitter, division, reduction.steps.count == 0);
    /* A whole array always has parts, so that a new length needs no new program. */
    if (division.parts > 1 || reduction.tasks.count == 0)
        emit_in_parts(&reduction);
    else
        emit_whole(&reduction);
    return true;
}
