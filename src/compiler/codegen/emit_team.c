#include "compiler/codegen/emit_team.h"

#include "core/integer.h"

Teams teams_for(Emitter *emitter, Division division, bool is_fitted)
{
    /* They are worth their time in the build only where teams are many and soon done. */
    bool has_shuffles =
        is_fitted && emitter->target->inline_ptx && division.group_size >= WARP_SIZE;
    bool is_in_warp = reduces_lanes(emitter) && division.team <= WARP_SIZE;
    unsigned ways = !has_shuffles ? BY_LOCAL_MEMORY
                    : is_in_warp  ? BY_SHUFFLES
                                  : BY_LOCAL_MEMORY | BY_SHUFFLES;
    bool is_alone = division.group_size == 1 || (is_fitted && division.team == 1);
    return (Teams){emitter, division, is_alone ? 0 : ways, is_fitted};
}

static void begin_long_runs(const Teams *teams, const char *kind, int64_t tasks)
{
    Emitter *emitter = teams->emitter;
    int64_t slots = tasks * teams->division.parts, merged = teams->division.parts_merged;
    const char *index = emitter->index;
    int64_t share = merged > 1 ? merged * tasks
                               : divide_up(slots, emitter->target->compute_units * RUNS_PER_UNIT);
    emit_begin_kernel(emitter, kind, divide_up(slots, share), 1);
    emit_line(emitter, "const int item = 0, member = 0, team_bits = 0;");
    emit_line(emitter, "const bool is_active = true;");
    emit_line(emitter, "const %s first = get_group_id(0) * %s;", index,
              emit_named(emitter, "share", share));
    emit_line(emitter, "const %s last = first + MIN(share, %s - first);", index,
              emit_named(emitter, "slots", slots));
    emit_line(emitter, "for (%s slot = first; slot < last; slot++) {", index);
}

/* Work-items with nothing to do still reach the barriers, so they shadow the last slot. */
void emit_begin_slots(const Teams *teams, const Accumulators *accumulators, const char *kind,
                      int64_t tasks)
{
    Emitter *emitter = teams->emitter;
    if (emitter->target->long_runs) {
        begin_long_runs(teams, kind, tasks);
        return;
    }
    int64_t group_size = teams->division.group_size, team = teams->division.team;
    int64_t slots = tasks * teams->division.parts;
    emit_begin_kernel(emitter, kind, divide_up(slots, group_size / team), group_size);
    if (teams->ways & BY_SHUFFLES)
        program_include(emitter->program, "compiler/codegen/kernels/shuffles.cl");
    if (teams->ways & BY_LOCAL_MEMORY)
        emit_each(accumulators, FORMAT(emitter, "local State_$ shared@[%d];", (int)group_size));
    if (teams->is_fitted)
        emit_line(emitter, "const int team_bits = %d;", bits_to_count(team));
    else
        emit_named(emitter, "team_bits", bits_to_count(team));
    emit_line(emitter, "const int item = get_local_id(0), teams = %d >> team_bits;",
              (int)group_size);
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

void emit_end_slots(const Teams *teams)
{
    if (teams->emitter->target->long_runs)
        emit_line(teams->emitter, "}");
}

void emit_begin_last_group(const Teams *teams)
{
    Emitter *emitter = teams->emitter;
    Plan *plan = emitter->program->plan;
    if (!plan->arrivals)
        plan->arrivals = plan_add_buffer(plan, BUFFER_ARRIVALS, 0, (Layout){.type = CLAVE_U32});
    program_include(emitter->program, "compiler/codegen/kernels/arrivals.cl");
    emit_line(emitter, "local bool is_last;");
    emit_line(emitter, "barrier(CLK_GLOBAL_MEM_FENCE);");
    emit_line(emitter, "if (item == 0) is_last = arrives_last(%s, get_num_groups(0));",
              emit_buffer(emitter, plan->arrivals));
    emit_line(emitter, "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);");
    emit_line(emitter, "if (is_last) {");
    emit_line(emitter, "const int member = item, spacing = 1, team_bits = %d;",
              bits_to_count(teams->division.group_size));
    emit_line(emitter, "const bool is_active = true;");
}

/* Where `takes` holds, each `into` becomes the State of the work-item `from`, for which `gives`
 * holds. That is less than `reach` away. */
typedef struct Exchange {
    const char *into, *from, *gives, *takes, *reach;
} Exchange;

static void emit_exchange(const Teams *teams, const Accumulators *accumulators, Exchange exchange)
{
    Emitter *emitter = teams->emitter;
    bool has_both = teams->ways == (BY_LOCAL_MEMORY | BY_SHUFFLES);
    if (has_both)
        emit_line(emitter, "if (%s > %d) {", exchange.reach, WARP_SIZE);
    if (teams->ways & BY_LOCAL_MEMORY) {
        emit_each(accumulators, FORMAT(emitter, "if (%s) shared@[item] = state@;", exchange.gives));
        emit_line(emitter, "barrier(CLK_LOCAL_MEM_FENCE);");
        emit_each(accumulators, FORMAT(emitter, "if (%s) %s@ = shared@[%s];", exchange.takes,
                                       exchange.into, exchange.from));
    }
    if (has_both)
        emit_line(emitter, "} else {");
    if (teams->ways & BY_SHUFFLES)
        emit_each(accumulators,
                  FORMAT(emitter, "SHUFFLE(State_$, %s@, %s);", exchange.into, exchange.from));
    if (has_both)
        emit_line(emitter, "}");
}

/* By halves. All the accumulators share one loop, since PoCL's build time doubles with each loop
 * that has a barrier. */
void emit_team_merge(const Teams *teams, const Accumulators *accumulators)
{
    Emitter *emitter = teams->emitter;
    if (!teams->ways)
        return;
    emit_line(emitter, "#pragma unroll 1");
    emit_line(emitter, "for (int keeping = (1 << team_bits) >> 1; keeping > 0; keeping >>= 1) {");
    emit_each(accumulators, "State_$ other@ = state@;");
    emit_exchange(teams, accumulators,
                  (Exchange){"other", "item + keeping * spacing",
                             "member >= keeping && member < 2 * keeping", "member < keeping",
                             "2 * keeping * spacing"});
    emit_each(accumulators, "if (member < keeping) state@ = merge_$(state@, other@);");
    emit_line(emitter, "}");
}

void emit_team_broadcast(const Teams *teams, const Accumulators *accumulators)
{
    emit_exchange(teams, accumulators,
                  (Exchange){"state", "item - member * spacing", "member == 0", "member > 0",
                             "spacing << team_bits"});
}
