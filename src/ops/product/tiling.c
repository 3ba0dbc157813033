#include "ops/product/tiling.h"

#include "core/integer.h"

#include <math.h>

enum {
    LINE_BYTES = 64,
    STRIPS = 8, /* that a CPU packs at a time */
    MAX_ROOM_BYTES = 24 << 20,
    LONGEST_BLOCK = 2048,
    LONGEST_ROW = 16384,
    SHORTEST_BLOCK = 32,
    FEWEST_SHARED_PRODUCTS = 1 << 20,
    PRODUCTS_FOR_A_LOAD = 4,

    SMALLEST_TILE = 8,
    SMALLEST_EFFICIENT_TILE = 64,
    ITEMS_FOR_EACH_UNIT = 512, /* to keep it busy */
    EDGE_PRODUCTS = 24,
    MERGERS = 16,

    MAX_PARTIAL_BYTES = 24 << 20,
    SHORTEST_PART = 128,
    LONGEST_PART = 1 << 13, /* which bounds the growth of rounding errors */
};

typedef struct Sharing {
    int64_t block_rows, block_columns, parts, part_terms;
} Sharing;

static int64_t element_bytes(const ProductTiling *tiling)
{
    return type_info[tiling->job->node->type].size;
}

static int64_t count_blocks(ProductSizes sizes, int64_t rows, int64_t columns)
{
    return divide_up(sizes.m, rows) * divide_up(sizes.n, columns);
}

/* ---- Tiles ----------------------------------------------------------------------------------- */

static void shape_for_runs(ProductTiling *tiling, ProductSizes sizes)
{
    const Target *target = tiling->job->target;
    tiling->rows = divide_up(sizes.m, divide_up(sizes.m, target->product_rows));
    tiling->columns = sizes.n > tiling->width ? 2 * (int64_t)tiling->width : tiling->width;
    tiling->tile_columns =
        round_up(target->product_tile * 4 / element_bytes(tiling), tiling->columns);
    tiling->depth = round_up(target->product_depth, tiling->width);
    tiling->teams = 1;
    bool is_small = sizes.m <= MAX_FIELDS && sizes.m == tiling->rows &&
                    sizes.n <= min_i64(MAX_FIELDS, tiling->width);
    tiling->schedule = is_small ? OF_SMALL_RESULTS : sizes.m == 1 ? OF_ONE_ROW : IN_RUNS;
}

static int64_t team_size(const ProductTiling *tiling)
{
    return tiling->tile_rows / tiling->rows * (tiling->tile_columns / tiling->columns);
}

static int64_t local_bytes(const ProductTiling *tiling)
{
    int64_t pitches = tiling->tile_rows + tiling->tile_columns + 2 * (int64_t)tiling->width;
    return 2 * tiling->depth * pitches * element_bytes(tiling);
}

/* A work-item's share shrinks with the tile, down to four by four. */
static int64_t share_of(int64_t side, int64_t largest, const Target *target)
{
    int64_t share = max_i64(4, largest * side / target->product_tile / 4 * 4);
    if (side > SMALLEST_EFFICIENT_TILE / 2 && side < SMALLEST_EFFICIENT_TILE)
        share = share_of(SMALLEST_EFFICIENT_TILE, largest, target);
    while (share > 4 && side % share)
        share -= 4;
    return share;
}

static void set_tile(ProductTiling *tiling, int64_t rows, int64_t columns)
{
    const Target *target = tiling->job->target;
    tiling->tile_rows = rows;
    tiling->tile_columns = columns;
    tiling->rows = share_of(rows, target->product_rows, target);
    tiling->columns = share_of(columns, target->product_columns, target);
}

static void shrink_tile(ProductTiling *tiling)
{
    int64_t sides[] = {tiling->tile_rows, tiling->tile_columns},
            *longer = &sides[sides[0] < sides[1]];
    *longer = power_of_two_within(*longer - 1);
    set_tile(tiling, sides[0], sides[1]);
}

/* The largest side that leaves under a quarter of its tiles unused, or the least that covers. */
static int64_t fit_side(int64_t side, int64_t length)
{
    while (side > SMALLEST_EFFICIENT_TILE && 3 * round_up(length, side) > 4 * length)
        side /= 2;
    return side > SMALLEST_EFFICIENT_TILE || 4 * length > 3 * side
               ? side
               : min_i64(side, round_up(length, SMALLEST_TILE));
}

/* How long the busiest unit takes, in products. It needs two large tiles at once to keep busy, and
 * a tile also pays for its edges. */
static double time_for(const Target *target, ProductSizes sizes, int64_t rows, int64_t columns)
{
    int64_t turns =
        divide_up(sizes.matrices * count_blocks(sizes, rows, columns), target->compute_units);
    if (min_i64(rows, columns) > SMALLEST_EFFICIENT_TILE)
        turns = round_up(turns, 2);
    return (double)turns * (double)(rows * columns + EDGE_PRODUCTS * (rows + columns));
}

/* Of a few, the one that leaves the fewest units idle at the end. */
static void choose_tile(ProductTiling *tiling, ProductSizes sizes, int64_t rows, int64_t columns)
{
    const Target *target = tiling->job->target;
    /* Three quarters of a work-item's rows must be whole fours. */
    bool has_quarters = rows > SMALLEST_EFFICIENT_TILE && target->product_rows % 16 == 0;
    int64_t fewer_rows = has_quarters ? rows / 4 * 3 : rows,
            fewer_columns = min_i64(columns, SMALLEST_EFFICIENT_TILE);
    int64_t choices[][2] = {{fewer_rows, columns},
                            {fewer_rows, fewer_columns},
                            {min_i64(rows, SMALLEST_EFFICIENT_TILE), fewer_columns}};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        if (time_for(target, sizes, choices[i][0], choices[i][1]) <
            time_for(target, sizes, rows, columns)) {
            rows = choices[i][0];
            columns = choices[i][1];
        }
    }
    set_tile(tiling, rows, columns);
}

static void shape_for_tiles(ProductTiling *tiling, ProductSizes sizes)
{
    const Target *target = tiling->job->target;
    int64_t side = max_i64(SMALLEST_TILE,
                           power_of_two_within(target->product_tile * 4 / element_bytes(tiling)));
    choose_tile(tiling, sizes, fit_side(side, sizes.m), fit_side(side, sizes.n));
    /* A step should outlast the loads for the next. */
    bool is_brief = tiling->tile_columns <= SMALLEST_EFFICIENT_TILE &&
                    tiling->tile_rows >= SMALLEST_EFFICIENT_TILE && element_bytes(tiling) <= 4;
    tiling->depth = power_of_two_within(target->product_depth) << is_brief;
    while (max_i64(tiling->tile_rows, tiling->tile_columns) > 4 &&
           (team_size(tiling) > target->group_size || local_bytes(tiling) > target->held_bytes))
        shrink_tile(tiling);
    int64_t teams =
        min_i64(target->group_size / team_size(tiling), target->held_bytes / local_bytes(tiling));
    tiling->teams = max_i64(1, min_i64(teams, sizes.matrices));
}

/* ---- Sharing --------------------------------------------------------------------------------- */

static int64_t partial_size(const ProductTiling *tiling, ProductSizes sizes)
{
    return sizes.matrices * sizes.m * round_up(sizes.n, tiling->width);
}

/* Into a multiple of `wanted` parts, as far as memory and their length allow. */
static Sharing split(const ProductTiling *tiling, ProductSizes sizes, int64_t wanted)
{
    int64_t most = min_i64(sizes.k / SHORTEST_PART,
                           MAX_PARTIAL_BYTES / element_bytes(tiling) / partial_size(tiling, sizes));
    int64_t parts = round_up(divide_up(sizes.k, LONGEST_PART), wanted);
    if (parts > most)
        parts = most > wanted ? most - most % wanted : max_i64(1, most);
    int64_t terms = round_up(divide_up(sizes.k, parts), max_i64(tiling->width, 16));
    return (Sharing){.parts = divide_up(sizes.k, terms), .part_terms = terms};
}

static int64_t count_workers(const ProductTiling *tiling, ProductSizes sizes)
{
    double products = (double)(partial_size(tiling, sizes) +
                               PRODUCTS_FOR_A_LOAD * sizes.matrices * (sizes.m + sizes.n)) *
                      (double)sizes.k;
    return (int64_t)fmin((double)tiling->job->target->compute_units,
                         ceil(products / FEWEST_SHARED_PRODUCTS));
}

/* Each block packs its own operands, so they are as large and as square as lets all cores finish
 * together. */
static Sharing share_runs(const ProductTiling *tiling, ProductSizes sizes)
{
    int64_t workers = count_workers(tiling, sizes);
    bool is_thin = sizes.matrices < 4 * workers && (tiling->adds_rows || sizes.is_symmetric ||
                                                    sizes.k >= 4 * max_i64(sizes.m, sizes.n));
    Sharing sharing = split(tiling, sizes, is_thin ? workers : 1);
    double room = (double)MAX_ROOM_BYTES / (double)(workers * element_bytes(tiling));
    int64_t side =
        tiling->schedule == OF_ONE_ROW ? LONGEST_ROW : min_i64(LONGEST_BLOCK, (int64_t)sqrt(room));
    for (int64_t down = divide_up(sizes.m, side), across = divide_up(sizes.n, side);;) {
        sharing.block_rows = round_up(divide_up(sizes.m, down), tiling->rows);
        sharing.block_columns = round_up(divide_up(sizes.n, across), tiling->columns);
        int64_t tasks = sizes.matrices * sharing.parts *
                        count_blocks(sizes, sharing.block_rows, sharing.block_columns);
        bool is_tall = sizes.m * across >= sizes.n * down;
        if (32 * tasks >= 31 * round_up(tasks, workers) ||
            (is_tall ? sizes.m / down : sizes.n / across) < SHORTEST_BLOCK)
            return sharing;
        *(is_tall ? &down : &across) += 1;
    }
}

static Sharing share_tiles(const ProductTiling *tiling, ProductSizes sizes)
{
    int64_t units = tiling->job->target->compute_units;
    int64_t items = sizes.matrices * team_size(tiling) *
                    count_blocks(sizes, tiling->tile_rows, tiling->tile_columns);
    int64_t wanted = units * ITEMS_FOR_EACH_UNIT / items;
    Sharing sharing = split(tiling, sizes, wanted >= 4 ? wanted : 1);
    sharing.block_rows = tiling->tile_rows;
    sharing.block_columns = tiling->tile_columns;
    return sharing;
}

static Sharing share(const ProductTiling *tiling, ProductSizes sizes)
{
    return (tiling->job->target->long_runs ? share_runs : share_tiles)(tiling, sizes);
}

ProductTiling product_tiling(Job *job, ProductSizes sizes, Orientation orientation)
{
    ProductTiling tiling = {job, stack_width(job), .sizes = sizes};
    (job->target->long_runs ? shape_for_runs : shape_for_tiles)(&tiling, sizes);
    tiling.adds_rows = tiling.schedule == OF_ONE_ROW && orientation == ROWS_BY_ROWS;
    tiling.may_split = share(&tiling, sizes).parts > 1;
    tiling.mirrors = tiling.may_split && sizes.is_symmetric;
    return tiling;
}

/* ---- Programs and launches ------------------------------------------------------------------- */

static const struct {
    const char *kernel, *macro;
} variants[ORIENTATION_COUNT] = {
    {"multiply", "READS_ROWS_BY_ROWS"},
    {"multiply_by_transpose", "READS_ROWS_BY_COLUMNS"},
    {"multiply_transpose", "READS_COLUMNS_BY_ROWS"},
    {"multiply_transposes", "READS_COLUMNS_BY_COLUMNS"},
};

static int64_t group_size(const ProductTiling *tiling)
{
    return tiling->job->target->long_runs ? 1 : tiling->teams * team_size(tiling);
}

static int64_t count_mergers(const Target *target)
{
    return min_i64(MERGERS, target->group_size);
}

void product_include(const ProductTiling *tiling, const char *operands, unsigned orientations)
{
    static const char *const paths[] = {"ops/product/tiles.cl", "ops/product/runs.cl",
                                        "ops/product/vector.cl", "ops/product/small.cl"};
    Job *job = tiling->job;
    job_define(job, "ROWS", tiling->rows);
    job_define(job, "COLUMNS", tiling->columns);
    job_define(job, "DEPTH", tiling->depth);
    job_define(job, "MAY_SPLIT", tiling->may_split);
    job_define(job, "MIRRORS", tiling->mirrors);
    job_define(job, "MERGERS", count_mergers(job->target));
    job_define(job, "PRODUCT_GROUP", group_size(tiling));
    if (job->target->long_runs) {
        job_define(job, "SLAB", tiling->tile_columns);
        job_define(job, "STRIPS", STRIPS);
    } else {
        job_define(job, "TILE_ROWS", tiling->tile_rows);
        job_define(job, "TILE_COLUMNS", tiling->tile_columns);
        job_define(job, "TEAMS", tiling->teams);
        job_define(job, "A_LANES", tiling->reads_elements[0] ? 1 : tiling->width);
        job_define(job, "B_LANES", tiling->reads_elements[1] ? 1 : tiling->width);
    }
    if (tiling->schedule == OF_SMALL_RESULTS) {
        job_define(job, "SMALL_COLUMNS", tiling->sizes.n);
        job_define(job, "SMALL_TERMS", tiling->sizes.k <= MAX_FIELDS ? tiling->sizes.k : 0);
    }
    for (int i = 0; i < ORIENTATION_COUNT; i++)
        job_define(job, variants[i].macro, orientations >> i & 1);
    job_include(job, operands);
    job_include(job, paths[tiling->schedule]);
    job_include(job, "ops/product/kernels.cl");
}

static PlanBuffer *grown(Job *job, PlanBuffer **buffer, int64_t count)
{
    if (!*buffer)
        *buffer = job_scratch(job, job->node->type, count);
    int64_t *length = (*buffer)->layout.shape.lengths;
    *length = max_i64(*length, count);
    return *buffer;
}

#define JOINED(job, first, ...) job_join(job, first, (LaunchArgument[]){__VA_ARGS__, {0}})

/* Each worker's room holds a slab, strips and totals, as runs.cl lays them out. */
static void launch_runs(ProductTiling *tiling, ProductSizes sizes, Sharing sharing, Step step,
                        const LaunchArgument *arguments)
{
    int64_t line = LINE_BYTES / element_bytes(tiling), slab = tiling->tile_columns;
    int64_t slabs = divide_up(sharing.block_columns, slab);
    int64_t strips = slabs > 1 ? round_up(sharing.block_rows / tiling->rows, STRIPS) : STRIPS;
    int64_t strips_size = strips * round_up(tiling->rows, tiling->width) * (tiling->depth + line);
    int64_t total_rows =
        sharing.part_terms > tiling->depth ? slabs * sharing.block_rows : tiling->rows;
    int64_t each = round_up(tiling->depth * slab + strips_size + total_rows * (slab + line), line);
    each = tiling->schedule == OF_ONE_ROW ? round_up(sharing.block_columns, line) : each;
    step.groups = count_workers(tiling, sizes);
    PlanBuffer *room = grown(tiling->job, &tiling->room, step.groups * each);
    job_launch(tiling->job, step,
               JOINED(tiling->job, arguments, WITH_BUFFER("room", room),
                      WITH_LONG("strips_size", strips_size), WITH_LONG("room_size", each)));
}

static void launch_merge(const ProductTiling *tiling, ProductSizes sizes, Step step,
                         const LaunchArgument *arguments)
{
    Job *job = tiling->job;
    int64_t vectors = partial_size(tiling, sizes) / tiling->width;
    Step merge = {"merge_parts", job_groups(job, vectors * count_mergers(job->target), 1024),
                  job->target->group_size, step.summary ? "the sums of its parts" : NULL,
                  .stores = step.stores};
    job_launch(job, merge, JOINED(job, arguments, WITH_INDEX("vectors", vectors)));
}

void product_launch(ProductTiling *tiling, ProductSizes sizes, Orientation orientation, Step step,
                    const LaunchArgument *operands)
{
    Job *job = tiling->job;
    Sharing sharing = share(tiling, sizes);
    int64_t partials = sharing.parts > 1 ? sharing.parts * partial_size(tiling, sizes) : 1;
    const LaunchArgument *arguments =
        JOINED(job, operands, WITH_INDEX("matrices", sizes.matrices), WITH_INDEX("m", sizes.m),
               WITH_INDEX("n", sizes.n), WITH_INDEX("k", sizes.k),
               WITH_INDEX("block_rows", sharing.block_rows),
               WITH_INDEX("block_columns", sharing.block_columns),
               WITH_INDEX("parts", sharing.parts), WITH_INDEX("part_terms", sharing.part_terms),
               WITH_BUFFER("partials", grown(job, &tiling->partials, partials)));
    Step first = step;
    first.kernel = variants[orientation].kernel;
    first.group_size = group_size(tiling);
    first.stores &= sharing.parts == 1;
    if (job->target->long_runs) {
        launch_runs(tiling, sizes, sharing, first, arguments);
    } else {
        int64_t blocks =
            sharing.parts * count_blocks(sizes, sharing.block_rows, sharing.block_columns);
        first.groups = divide_up(sizes.matrices, tiling->teams) * blocks;
        job_launch(job, first, JOINED(job, arguments, WITH_INDEX("blocks", blocks)));
    }
    if (sharing.parts > 1)
        launch_merge(tiling, sizes, step, arguments);
}
