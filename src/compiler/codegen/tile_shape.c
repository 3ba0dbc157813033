/* The shape of a chain's tiles, by a rough model of their cost. */
#include "compiler/codegen/tiles.h"

#include "compiler/codegen/schedule.h"
#include "core/integer.h"

#include <math.h>
#include <string.h>

/* An H100 and a desktop's CPU are both near these. */
enum { ACCESS_COST = 2, BYTE_COST = 10, LAUNCH_COST = 1 << 20 };
/* On a CPU: of each row's ends. */
enum { ROW_COST = 1000, NARROWEST_CPU_TILE = 256 };
/* On a GPU: of a byte that is copied, a cell that passes through local memory, and a step's
 * barriers. */
enum { COPY_COST = 4, EXCHANGE_COST = 3, BARRIER_COST = 30000 };
enum { GPU_WIDTH = 4, SECTOR_CELLS = 8, BLOCKS_IN_REGISTERS = 2, MAX_UNROLLED_OPERATIONS = 2048 };

/* Its unaligned loads from the second cache are slower than the count of operations says. */
static const double CPU_WORK_FACTOR = 1.5;

static double operations_in_memory(const Stencil *stencil)
{
    return (double)(stencil->operations + ACCESS_COST * stencil->accesses);
}

static double element_bytes(const PlanBuffer *buffer)
{
    return (double)type_info[buffer->layout.type].size;
}

double stencil_cost_alone(const Stencil *stencil, const Target *target)
{
    double bytes = 0;
    for (size_t i = 0; i < stencil->reads.count; i++)
        bytes += element_bytes(stencil->reads.items[i].buffer);
    for (size_t i = 0; i < stencil->stores.count; i++)
        bytes += element_bytes(stencil->stores.items[i]->buffer);
    return LAUNCH_COST + fmax(operations_in_memory(stencil), BYTE_COST * bytes) *
                             (double)nest_size(&stencil->nest, ~0u) / (double)target->compute_units;
}

typedef struct Search {
    const Chain *chain;
    const Target *target;
    int64_t rounds, block_cells;
    int64_t halos[MAX_STENCIL_RANK]; /* on both sides together */
    double bytes_in, bytes_out;
    TileShape next, best;
} Search;

/* The points of a tile, with a share of its halo. None lie past the ends of an axis. */
static double count_points(const Search *search, double share, int axis_count)
{
    double points = 1;
    for (int axis = 0; axis < axis_count; axis++) {
        double side = (double)search->next.inner[axis] + share * (double)search->halos[axis];
        bool wraps = search->chain->wraps >> axis & 1;
        points *= wraps ? side : fmin(side, (double)search->chain->lengths[axis]);
    }
    return points;
}

static double count_bytes(const Search *search)
{
    int rank = search->chain->rank;
    return search->bytes_in * count_points(search, 1, rank) +
           search->bytes_out * count_points(search, 0, rank);
}

static void consider(Search *search, double tile_cost)
{
    TileShape *shape = &search->next;
    shape->tiles = 1;
    for (int axis = 0; axis < search->chain->rank; axis++)
        shape->tiles *= divide_up(search->chain->lengths[axis], shape->inner[axis]);
    shape->cost =
        LAUNCH_COST + tile_cost * (double)divide_up(shape->tiles, search->target->compute_units);
    if (shape->cost < search->best.cost)
        search->best = *shape;
}

/* Gives the axis the evenest tiles that are at most `outer` long. What they copy out is a multiple
 * of `unit`, as their halos are if `aligns_halo`. False if there are none. */
static bool fit_axis(Search *search, int axis, int64_t outer, int64_t unit, bool aligns_halo)
{
    const Chain *chain = search->chain;
    TileShape *shape = &search->next;
    int64_t grain = aligns_halo ? unit : 1;
    int64_t margin = divide_up(search->rounds * chain->halo.before[axis], grain) * grain;
    int64_t tail = divide_up(search->rounds * chain->halo.after[axis], grain) * grain;
    int64_t most = (outer - margin - tail) / unit * unit, length = chain->lengths[axis];
    if (most < unit || (chain->wraps >> axis & 1 && max_i64(margin, tail) + unit > length))
        return false;
    shape->inner[axis] = divide_up(divide_up(length, divide_up(length, most)), unit) * unit;
    shape->margins[axis] = margin;
    shape->outer[axis] = margin + shape->inner[axis] + tail;
    return true;
}

static int64_t bytes_of(const int64_t *counts_by_type)
{
    int64_t bytes = 0;
    for (int type = 0; type < TYPE_COUNT; type++)
        bytes += counts_by_type[type] * type_info[type].size;
    return bytes;
}

/* ---- In a CPU's cache ------------------------------------------------------------------------ */

static double cost_in_cache(const Search *search)
{
    const Chain *chain = search->chain;
    double operations = 0, steps = (double)search->rounds * (double)chain->count;
    for (size_t step = 0; step < chain->count; step++)
        operations += (double)search->rounds * operations_in_memory(chain->steps[step]);
    double work = operations * count_points(search, 0.5, chain->rank) +
                  (steps + 2) * ROW_COST * count_points(search, 0.5, chain->rank - 1);
    return CPU_WORK_FACTOR * work + BYTE_COST * count_bytes(search);
}

/* Tries tiles of at most so many cells, on the axes up to this one. */
static void search_axes(Search *search, int axis, int64_t cells)
{
    TileShape *shape = &search->next;
    bool is_last = axis == search->chain->rank - 1;
    int64_t narrowest = is_last && axis > 0 ? min_i64(NARROWEST_CPU_TILE, cells) : 1;
    for (int64_t outer = cells;
         outer >= narrowest && fit_axis(search, axis, outer, is_last ? shape->width : 1, true);
         outer = shape->outer[axis] * 3 / 4) {
        if (axis > 0)
            search_axes(search, axis - 1, cells / shape->outer[axis]);
        else
            consider(search, cost_in_cache(search));
    }
}

static void search_cache(Search *search)
{
    const Chain *chain = search->chain;
    int64_t widest = 1, cells = search->target->held_bytes / bytes_of(chain->slots);
    for (size_t step = 0; step < chain->count; step++) {
        EACH_INSTRUCTION (instruction, &chain->steps[step]->nest)
            widest = max_i64(widest, type_info[instruction->type].size);
    }
    cells -= cells % WIDEST_VECTOR + BOTH_TILE_GUARDS;
    int width = (int)max_i64(2, min_i64(WIDEST_VECTOR, search->target->load_bytes / widest));
    search->next = (TileShape){width, chain->rank - 1, 1, cells};
    search_axes(search, chain->rank - 1, cells);
}

/* ---- In a GPU's registers -------------------------------------------------------------------- */

/* For each point. */
static double operations_in_registers(const Stencil *stencil, const int64_t *block, int rank)
{
    double rim = 0;
    for (size_t i = 0; i < stencil->reads.count; i++) {
        const Halo *halo = &stencil->reads.items[i].halo;
        for (int axis = 0; axis < rank; axis++)
            rim += (double)(halo->before[axis] + halo->after[axis]) / (double)block[axis];
    }
    return (double)stencil->operations + 2 * EXCHANGE_COST * rim;
}

/* A GPU has other tiles to work on while one waits for memory. */
static double cost_in_registers(const Search *search, int64_t points)
{
    const Chain *chain = search->chain;
    double work =
        2 * BARRIER_COST + COPY_COST * (search->bytes_in + search->bytes_out) * (double)points;
    for (size_t step = 0; step < chain->count; step++) {
        double each = operations_in_registers(chain->steps[step], search->next.block, chain->rank);
        work += (double)search->rounds * (each * (double)points + BARRIER_COST);
    }
    return hypot(work, BYTE_COST * count_bytes(search));
}

/* Doubles the shortest of the sides, until they have grown so many times in all. */
static void grow_evenly(int64_t *sides, int rank, int64_t times, bool prefers_last)
{
    for (; times > 1; times /= 2) {
        int shortest = 0;
        for (int axis = 1; axis < rank; axis++)
            shortest = sides[axis] < sides[shortest] + prefers_last ? axis : shortest;
        sides[shortest] *= 2;
    }
}

/* Lanes go down the first axis. A plane's padding puts a row's cells in different banks. */
static void try_block(Search *search, int64_t cells)
{
    const Chain *chain = search->chain;
    TileShape *shape = &search->next;
    int64_t group = search->target->group_size, outer[MAX_STENCIL_RANK];
    int last = chain->rank - 1;
    *shape = (TileShape){GPU_WIDTH, 0, group, .block = {GPU_WIDTH, 1, 1}, cells};
    grow_evenly(shape->block, chain->rank, cells / GPU_WIDTH, false);
    memcpy(outer, shape->block, sizeof outer);
    grow_evenly(outer, chain->rank, group, true);
    shape->plane_cells = (int)(group + WARP_SIZE / shape->block[last] % WARP_SIZE);
    shape->slot_cells = cells * shape->plane_cells;
    int64_t bytes = bytes_of(chain->exchanges);
    if (bytes * (shape->slot_cells + 2 * group) > search->target->held_bytes)
        return;
    for (int axis = 0; axis < chain->rank; axis++) {
        int64_t unit = axis == last && outer[axis] > WARP_SIZE ? SECTOR_CELLS : 1;
        if (!fit_axis(search, axis, outer[axis], unit, false))
            return;
    }
    memcpy(shape->outer, outer, sizeof outer);
    consider(search, cost_in_registers(search, cells * group));
}

static void search_registers(Search *search)
{
    const Chain *chain = search->chain;
    int64_t held = search->target->row_vectors * GPU_WIDTH, operations = 1;
    for (size_t step = 0; step < chain->count; step++)
        operations = max_i64(operations, chain->steps[step]->operations);
    int64_t registers = divide_up(bytes_of(chain->slots), sizeof(float));
    int64_t most = min_i64(held, max_i64(GPU_WIDTH, MAX_UNROLLED_OPERATIONS / operations));
    most = min_i64(most, BLOCKS_IN_REGISTERS * held / registers);
    if (search->block_cells && search->block_cells <= most)
        try_block(search, search->block_cells);
    if (search->best.cost < INFINITY)
        return;
    for (int64_t cells = GPU_WIDTH; cells <= most; cells *= 2)
        try_block(search, cells);
}

TileShape tile_shape_choose(const Chain *chain, Unrolling unrolling, const Target *target)
{
    int64_t rounds = unrolling.rounds;
    Search search = {chain, target, rounds, unrolling.block_cells, .best.cost = INFINITY};
    for (int axis = 0; axis < chain->rank; axis++)
        search.halos[axis] = rounds * (chain->halo.before[axis] + chain->halo.after[axis]);
    for (size_t i = 0; i < chain->arrays.count; i++) {
        const TileArray *array = &chain->arrays.items[i];
        search.bytes_in += array->store ? 0 : element_bytes(array->buffer);
        search.bytes_out += array->is_copied_out ? element_bytes(array->buffer) : 0;
    }
    (target->long_runs ? search_cache : search_registers)(&search);
    return search.best;
}
