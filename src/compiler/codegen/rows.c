/* Reductions in which one team has a whole row: what it holds, and whether that is worth it. */
#include "compiler/codegen/reduction.h"

#include "core/integer.h"

/* PoCL's build time doubles with each. */
enum { MAX_PHASES = 4 };
enum { SMALLEST_UNCACHED_DOMAIN = 1 << 18 };
/* A GPU unrolls a member's steps, as far as this in all. */
enum { MAX_UNROLLED_OPERATIONS = 1000 };

static Phases holding(const Emitter *emitter, unsigned what)
{
    Phases phases = phases_find(emitter->nest);
    phases_hold(&phases, &emitter->schedule, what);
    return phases;
}

static int64_t bytes_of(const Emitter *emitter, const Instructions *values)
{
    int64_t bytes = 0;
    for (size_t i = 0; i < values->count; i++)
        bytes += type_info[values->items[i]->type].size * emitter->schedule.width;
    return bytes;
}

/* A CPU has the row itself in its cache. It takes all the room that there is for the rest, so that
 * its program serves other lengths too. */
static void hold_in_cache(Reduction *reduction)
{
    Emitter *emitter = reduction->emitter;
    Phases phases = holding(emitter, HOLD_COSTLY);
    int64_t bytes = bytes_of(emitter, &phases.held), steps = reduction->steps.total;
    int64_t room = bytes ? emitter->target->held_bytes / bytes : 0;
    reduction->teams = teams_for(emitter, (Division){1, steps, 1, 1, 1}, true);
    if (steps <= room || emitter->schedule.is_transposed) {
        reduction->phases = phases;
        reduction->turns = max_i64(steps, room);
    }
}

static int64_t most_turns(const Emitter *emitter, const Phases *phases)
{
    const Target *target = emitter->target;
    /* Costly values mostly take the place of the loads that they are made from. */
    int64_t staged = bytes_of(emitter, &phases->staged);
    int64_t bytes = max_i64(staged, bytes_of(emitter, &phases->held) - staged);
    int64_t vectors = max_i64(1, divide_up(bytes, target->load_bytes));
    return max_i64(1, min_i64(target->row_vectors / vectors,
                              MAX_UNROLLED_OPERATIONS / (1 + nest_operations(emitter->nest))));
}

/* Only loads can be made again for a later batch, and a large group has no registers to spare. */
static void hold_in_registers(Reduction *reduction)
{
    Emitter *emitter = reduction->emitter;
    Phases phases = holding(emitter, HOLD_COSTLY | HOLD_ROWS);
    int64_t most = most_turns(emitter, &phases);
    Division division = divide_rows(&reduction->workload, emitter->target, most);
    if (division.steps_per_part > most * division.team ||
        division.team > emitter->target->group_size) {
        phases = holding(emitter, HOLD_ROWS);
        most = most_turns(emitter, &phases);
        division = divide_rows(&reduction->workload, emitter->target, most);
    }
    reduction->teams = teams_for(emitter, division, true);
    if (!phases.held.count)
        return;
    /* Then each turn covers a block of its own, and only the last has vectors that are not whole.
     */
    if (emitter->schedule.spacing && reduces_lanes(emitter) && reduction->steps.count == 1) {
        emitter->schedule.spacing = (int)division.team;
        reduction->steps = digits_of(emitter, emitter->nest->reduced_axes, emitter->schedule.width);
    }
    int64_t turns = divide_up(reduction->steps.total, division.team);
    reduction->phases = phases;
    reduction->batches = divide_up(turns, most);
    reduction->turns = divide_up(turns, reduction->batches);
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

/* Then a GPU's kernels of their own could each follow the order of their accesses, or transpose
 * tiles. */
static bool has_crossing_access(const Emitter *emitter)
{
    const Nest *nest = emitter->nest;
    if (emitter->target->long_runs || emitter->schedule.is_all_pairs ||
        nest_size(nest, ~0u) < SMALLEST_UNCACHED_DOMAIN)
        return false;
    EACH_INSTRUCTION (access, nest) {
        if (instruction_accesses_memory(access) && access->varies + 1 == 1u << nest->axis_count &&
            magnitude(access->affine.strides[nest->axis_count - 1]) > MAX_FIELDS)
            return true;
    }
    return false;
}

bool reduction_plan_rows(Reduction *reduction, bool *ends_group)
{
    const Target *target = reduction->emitter->target;
    (target->long_runs ? hold_in_cache : hold_in_registers)(reduction);
    bool suffices = !reduction->workload.steps_are_long &&
                    !has_crossing_access(reduction->emitter) &&
                    division_suffices(&reduction->workload, target, reduction->teams.division);
    if (reduction->phases.count <= (suffices ? MAX_PHASES : 1))
        return true;
    end_group(&reduction->phases, suffices ? MAX_PHASES : 1, ends_group);
    return false;
}
