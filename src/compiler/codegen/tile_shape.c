/* The shape of a chain's tiles, by a rough model of their cost. */
#include "compiler/codegen/tiles.h"

#include "compiler/codegen/schedule.h"
#include "core/integer.h"

#include <math.h>

/* An H100 and a desktop's CPU are both near these. */
enum { BYTE_COST = 10, COPY_COST = 4, LAUNCH_COST = 1 << 20 };
/* What a step costs besides its points: a barrier on a GPU, and each row's ends on a CPU. */
enum { BARRIER_COST = 20000, ROW_COST = 1000 };
enum { GPU_WIDTH = 4, GPU_COLUMNS = 64, NARROWEST_CPU_TILE = 256 };

/* Its unaligned loads from the second cache are slower than the count of operations says. */
static const double CPU_WORK_FACTOR = 1.5;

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
    return LAUNCH_COST + fmax((double)stencil->operations, BYTE_COST * bytes) *
                             (double)nest_size(&stencil->nest, ~0u) / (double)target->compute_units;
}

typedef struct Search {
    const Chain *chain;
    const Target *target;
    int64_t rounds;
    int64_t halos[MAX_STENCIL_RANK]; /* on both sides together */
    double operations, bytes_in, bytes_out;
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

static void weigh(Search *search)
{
    TileShape *shape = &search->next;
    int rank = search->chain->rank;
    bool is_cpu = search->target->long_runs;
    shape->tiles = 1;
    for (int axis = 0; axis < rank; axis++)
        shape->tiles *= divide_up(search->chain->lengths[axis], shape->inner[axis]);
    double steps = (double)search->rounds * (double)search->chain->count;
    double rows = count_points(search, 0.5, rank - 1);
    double points =
        is_cpu ? count_points(search, 0.5, rank) : rows * (double)shape->outer[rank - 1];
    double work = (double)search->rounds * search->operations * points +
                  (steps + 2) * (is_cpu ? ROW_COST * rows : BARRIER_COST);
    double bytes = search->bytes_in * count_points(search, 1, rank) +
                   search->bytes_out * count_points(search, 0, rank);
    /* A GPU has other tiles to work on while one waits for memory. */
    double each = is_cpu ? CPU_WORK_FACTOR * work + BYTE_COST * bytes
                         : hypot(work + COPY_COST * bytes, BYTE_COST * bytes);
    shape->cost =
        LAUNCH_COST + each * (double)divide_up(shape->tiles, search->target->compute_units);
    if (shape->cost < search->best.cost)
        search->best = *shape;
}

/* What a tile copies out along an axis must be a multiple of this, on a CPU; on a GPU, no less. */
static int64_t vector_span(const Search *search, int axis)
{
    return axis == search->next.lane_axis ? (int64_t)search->next.width * search->next.spacing : 1;
}

/* Gives the axis the evenest tiles that are at most `outer` long. False if there are none. */
static bool fit_axis(Search *search, int axis, int64_t outer)
{
    const Chain *chain = search->chain;
    TileShape *shape = &search->next;
    int64_t span = vector_span(search, axis), unit = search->target->long_runs ? span : 1;
    int64_t margin = divide_up(search->rounds * chain->halo.before[axis], unit) * unit;
    int64_t tail = divide_up(search->rounds * chain->halo.after[axis], unit) * unit;
    int64_t most = (outer - margin - tail) / unit * unit, length = chain->lengths[axis];
    if (most < span || (chain->wraps >> axis & 1 && max_i64(margin, tail) + span > length))
        return false;
    int64_t even = divide_up(divide_up(length, divide_up(length, most)), unit) * unit;
    shape->inner[axis] = max_i64(span, even);
    shape->margins[axis] = margin;
    shape->outer[axis] = margin + shape->inner[axis] + tail;
    return true;
}

/* Tries tiles of at most so many cells, on the axes up to this one. */
static void search_axes(Search *search, int axis, int64_t cells)
{
    TileShape *shape = &search->next;
    bool is_row = axis > 0 && axis == search->chain->rank - 1;
    if (is_row && !search->target->long_runs) {
        int64_t columns = min_i64(GPU_COLUMNS, shape->group_size);
        bool fits = fit_axis(search, axis, columns);
        shape->outer[axis] = columns;
        if (fits)
            search_axes(search, axis - 1, cells / columns);
        return;
    }
    int64_t narrowest = is_row ? min_i64(NARROWEST_CPU_TILE, cells) : 1;
    for (int64_t outer = cells; outer >= narrowest && fit_axis(search, axis, outer);
         outer = shape->outer[axis] * 3 / 4) {
        if (axis > 0)
            search_axes(search, axis - 1, cells / shape->outer[axis]);
        else
            weigh(search);
    }
}

/* A GPU's lanes go down columns, where each shares its neighbours with the next. */
static TileShape first_shape(const Chain *chain, const Target *target)
{
    int64_t cell_bytes = 0, widest = 1;
    for (int type = 0; type < TYPE_COUNT; type++)
        cell_bytes += chain->slots[type] * type_info[type].size;
    for (size_t step = 0; step < chain->count; step++) {
        EACH_INSTRUCTION (instruction, &chain->steps[step]->nest)
            widest = max_i64(widest, type_info[instruction->type].size);
    }
    TileShape shape = {(int)max_i64(2, min_i64(WIDEST_VECTOR, target->load_bytes / widest)),
                       chain->rank - 1,
                       1,
                       1,
                       target->held_bytes / cell_bytes,
                       .cost = INFINITY};
    shape.slot_cells -= shape.slot_cells % WIDEST_VECTOR + (target->long_runs ? TILE_GUARD * 2 : 0);
    if (target->long_runs)
        return shape;
    shape.width = GPU_WIDTH;
    shape.group_size = target->group_size;
    shape.lane_axis = 0;
    shape.spacing = chain->rank > 1 ? 1 : (int)shape.group_size;
    return shape;
}

TileShape tile_shape_choose(const Chain *chain, int64_t rounds, const Target *target)
{
    TileShape first = first_shape(chain, target);
    Search search = {chain, target, rounds, .next = first, .best = first};
    for (int axis = 0; axis < chain->rank; axis++)
        search.halos[axis] = rounds * (chain->halo.before[axis] + chain->halo.after[axis]);
    for (size_t step = 0; step < chain->count; step++)
        search.operations += (double)chain->steps[step]->operations;
    for (size_t i = 0; i < chain->arrays.count; i++) {
        const TileArray *array = &chain->arrays.items[i];
        search.bytes_in += array->store ? 0 : element_bytes(array->buffer);
        search.bytes_out += array->is_copied_out ? element_bytes(array->buffer) : 0;
    }
    /* In three dimensions, a GPU's local memory would hold little but halo. */
    if (target->long_runs || chain->rank < MAX_STENCIL_RANK)
        search_axes(&search, chain->rank - 1, first.slot_cells);
    return search.best;
}
