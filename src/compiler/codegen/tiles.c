/* Which groups share a tile. */
#include "compiler/codegen/tiles.h"

#include "core/integer.h"

#include <math.h>

enum { LONGEST_CHAIN = 48, NO_SLOT = -1 };
/* A tile must promise this much, since its costs are rough and its kernel takes longer to build. */
static const double GAIN_WANTED = 0.9;

typedef struct Tiler {
    FusionGroups *groups;
    const Target *target;
    Arena *arena;
    int64_t block_cells;
    Stencil **stencils;   /* for each group, or NULL */
    size_t *last_readers; /* by buffer id */
} Tiler;

/* ---- One chain ------------------------------------------------------------------------------- */

TileArray *chain_array(const Chain *chain, const PlanBuffer *buffer)
{
    for (size_t i = 0; i < chain->arrays.count; i++) {
        if (chain->arrays.items[i].buffer == buffer)
            return &chain->arrays.items[i];
    }
    return NULL;
}

static TileArray *find_or_add(Chain *chain, Arena *arena, PlanBuffer *buffer, size_t step)
{
    if (!chain_array(chain, buffer))
        LIST_PUSH(arena, chain->arrays, (TileArray){buffer, .last_step = step, .slot = NO_SLOT});
    TileArray *array = chain_array(chain, buffer);
    array->first_step = step;
    return array;
}

/* Steps are added from the last to the first, so each knows what the later ones need of it. */
static void add_step(const Tiler *tiler, Chain *chain, size_t step)
{
    const Stencil *stencil = chain->steps[step];
    Halo *halo = &chain->halos[step];
    for (size_t i = 0; i < stencil->stores.count; i++) {
        const Instruction *store = stencil->stores.items[i];
        TileArray *array = find_or_add(chain, tiler->arena, store->buffer, step);
        array->store = store;
        array->is_copied_out =
            store->buffer->role == BUFFER_OUTPUT ||
            tiler->last_readers[store->buffer->id] >= chain->first_group + chain->count;
        halo_include(halo, &array->halo, &(Halo){0});
        for (int axis = 0; array->is_copied_out && axis < chain->rank; axis++)
            chain->lengths[axis] = max_i64(chain->lengths[axis], stencil->nest.lengths[axis]);
    }
    for (size_t i = 0; i < stencil->reads.count; i++) {
        const StencilRead *read = &stencil->reads.items[i];
        halo_include(&find_or_add(chain, tiler->arena, read->buffer, step)->halo, halo,
                     &read->halo);
        halo_include(&chain->halo, halo, &read->halo);
        int64_t *exchanges = &chain->exchanges[type_info[read->buffer->layout.type].stored_as];
        *exchanges = max_i64(*exchanges, read->exchange + 1);
    }
    chain->wraps |= stencil->wraps;
}

/* In half steps. A GPU's step has read all that it needs before it writes. */
static bool ends_before(const Tiler *tiler, const TileArray *array, const TileArray *other)
{
    bool is_only_written = array->store && array->first_step == array->last_step;
    return 2 * array->last_step + (tiler->target->long_runs || is_only_written) <
           2 * other->first_step + (other->store != NULL);
}

static clave_type slot_type(const TileArray *array)
{
    return type_info[array->buffer->layout.type].stored_as;
}

/* The first slot of its type that no other holds during its life. */
static void assign_slot(const Tiler *tiler, Chain *chain, TileArray *array)
{
    int64_t *count = &chain->slots[slot_type(array)];
    bool *is_held = ARENA_NEW(tiler->arena, bool, (size_t)*count + 1);
    for (size_t i = 0; i < chain->arrays.count; i++) {
        const TileArray *other = &chain->arrays.items[i];
        if (other->slot != NO_SLOT && slot_type(other) == slot_type(array))
            is_held[other->slot] |=
                !ends_before(tiler, array, other) && !ends_before(tiler, other, array);
    }
    for (array->slot = 0; is_held[array->slot];)
        array->slot++;
    *count += array->slot == *count;
    chain->exchanges[slot_type(array)] = max_i64(chain->exchanges[slot_type(array)], 1);
}

/* Those that are copied in come last, so that the rounds of a loop all use the same slots. */
static void assign_slots(const Tiler *tiler, Chain *chain)
{
    for (int is_made = 1; is_made >= 0; is_made--) {
        for (size_t i = 0; i < chain->arrays.count; i++) {
            if ((chain->arrays.items[i].store != NULL) == is_made)
                assign_slot(tiler, chain, &chain->arrays.items[i]);
        }
    }
}

static bool has_period(const Chain *chain, const int64_t *lengths)
{
    for (int axis = 0; axis < chain->rank; axis++) {
        if (chain->wraps >> axis & 1 && lengths[axis] != chain->lengths[axis])
            return false;
    }
    return true;
}

static bool is_sound(const Chain *chain)
{
    for (size_t step = 0; step < chain->count; step++) {
        const Nest *nest = &chain->steps[step]->nest;
        EACH_INSTRUCTION (gather, nest) {
            const TileArray *array =
                gather->kind == INSTRUCTION_GATHER ? chain_array(chain, gather->buffer) : NULL;
            if (array && array->store)
                return false;
        }
        if (!has_period(chain, nest->lengths))
            return false;
    }
    for (size_t i = 0; i < chain->arrays.count; i++) {
        const TileArray *array = &chain->arrays.items[i];
        if (!array->store && !has_period(chain, array->buffer->layout.shape.lengths))
            return false;
    }
    return chain->lengths[0] > 0;
}

/* Of groups that are all stencils of one rank. Returns false if they cannot share a tile. */
static bool chain_make(const Tiler *tiler, size_t first, size_t count, Chain *chain)
{
    *chain = (Chain){first, count, &tiler->stencils[first], ARENA_NEW(tiler->arena, Halo, count),
                     .rank = tiler->stencils[first]->nest.axis_count};
    for (size_t step = count; step--;)
        add_step(tiler, chain, step);
    assign_slots(tiler, chain);
    return is_sound(chain);
}

/* ---- The chains ------------------------------------------------------------------------------ */

static size_t longest_chain_from(const Tiler *tiler, size_t first)
{
    size_t count = 0;
    for (Stencil *const *next = &tiler->stencils[first];
         count < LONGEST_CHAIN && first + count < tiler->groups->count && next[count] &&
         next[count]->nest.axis_count == next[0]->nest.axis_count;)
        count++;
    return count;
}

/* The chain with the greatest gain for each of its steps. If that would leave only a short rest,
 * the longest wins by gaining more in all. Its count is 0 if none gains. */
static TiledChain best_chain_from(const Tiler *tiler, size_t first)
{
    TiledChain best = {0}, next = {0};
    size_t longest = longest_chain_from(tiler, first);
    double alone = 0, best_gain = 0;
    for (size_t count = 1; count <= longest; count++) {
        alone += stencil_cost_alone(tiler->stencils[first + count - 1], tiler->target);
        if (count == 1 || !chain_make(tiler, first, count, &next.chain))
            continue;
        next.shape =
            tile_shape_choose(&next.chain, (Unrolling){1, tiler->block_cells}, tiler->target);
        double gain = GAIN_WANTED * alone - next.shape.cost;
        size_t steps =
            count == longest && best.chain.count * 3 >= count * 2 ? best.chain.count : count;
        if (gain > 0 && gain * (double)best.chain.count >= best_gain * (double)steps) {
            best = next;
            best_gain = gain;
        }
    }
    return best;
}

static Unrolling find_best_unrolling(const Tiler *tiler)
{
    size_t count = tiler->groups->count;
    Unrolling best = {1};
    Chain chain;
    if (!count || longest_chain_from(tiler, 0) < count || !chain_make(tiler, 0, count, &chain))
        return best;
    double least = 0;
    for (size_t i = 0; i < count; i++)
        least += GAIN_WANTED * stencil_cost_alone(tiler->stencils[i], tiler->target);
    for (int64_t rounds = 2; rounds * (int64_t)count <= LONGEST_CHAIN; rounds++) {
        TileShape shape = tile_shape_choose(&chain, (Unrolling){rounds}, tiler->target);
        double each = shape.cost / (double)rounds;
        best = each < least ? (Unrolling){rounds, shape.block_cells} : best;
        least = fmin(least, each);
    }
    return best;
}

static void find_readers(const Tiler *tiler, const Nest *nests)
{
    const FusionGroups *groups = tiler->groups;
    for (size_t i = 0, group = 0; i < groups->nest_count; i++) {
        group += group + 1 < groups->count && groups->items[group + 1].first_nest == i;
        EACH_INSTRUCTION (access, &nests[i]) {
            if (access->buffer && !instruction_writes(access))
                tiler->last_readers[access->buffer->id] = group;
        }
    }
}

Tiles tiles_find(FusionGroups *groups, Nest *nests, const Target *target, Unrolling unrolling)
{
    Plan *plan = groups->plan;
    Tiles tiles = {.best_unrolling = {1}};
    if (!target->fuse || (groups->count < 2 && !plan->graph.may_unroll))
        return tiles;
    Tiler tiler = {groups, target, &plan->arena, unrolling.block_cells,
                   ARENA_NEW(&plan->arena, Stencil *, groups->count)};
    for (size_t i = 0; i < groups->count; i++)
        tiler.stencils[i] = stencil_find(groups, i);
    tiler.last_readers = ARENA_NEW(tiler.arena, size_t, plan->buffers.count);
    find_readers(&tiler, nests);
    if (plan->graph.may_unroll)
        tiles.best_unrolling = find_best_unrolling(&tiler);
    for (size_t first = 0; first < groups->count;) {
        TiledChain best = best_chain_from(&tiler, first);
        for (size_t step = 0; step < best.chain.count; step++) {
            Nest *nest = &nests[groups->items[first + step].first_nest];
            nest->is_in_tile = true;
            nest->earlier_in_tile = step;
        }
        if (best.chain.count)
            LIST_PUSH(tiler.arena, tiles.list, best);
        first += best.chain.count ? best.chain.count : 1;
    }
    return tiles;
}
