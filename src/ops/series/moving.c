/* Statistics of a moving window, at a cost that does not grow with its length.
 *
 * A tile is loaded with the halo of values before it, and cut into chunks. Windows no longer than a
 * chunk are added up one by one; chunk.cl describes the others. A halo is never much longer than a
 * tile: what all of a tile's windows hold beyond that is its gap, which earlier launches summarize.
 * One program serves every length. */
#include "compiler/frontend/recipe.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "ops/order/key.h"
#include "ops/series/series.h"
#include "ops/series/tiling.h"

#include "compiler/partition/cut.h"
#include "core/integer.h"

#include <inttypes.h>

enum {
    OWN_CHUNK = 16,
    OWN_TILE_BYTES = 8192,
    NAN_BITS = -1, /* as a float, and as a key */
    GAPS_PER_RUN = 1024,
    SHORTEST_ROW_WITH_TILES = 512,
};

typedef struct Windows {
    int64_t length, kind;
} Windows;

/* ---- Launches -------------------------------------------------------------------------------- */

/* The last tile of a row is in no gap. */
static PlanBuffer *summarize_gaps(const Tiling *tiling, int64_t fields, int64_t gap)
{
    Job *job = tiling->job;
    int64_t count = job->rows * (tiling->count - 1), whole = (gap - 1) / tiling->length;
    LaunchArgument tail = WITH_INDEX("tail", gap - whole * tiling->length);
    PlanBuffer *gaps = job_scratch(job, job->node->type, count * fields), *spans[2];
    for (size_t i = 0; i < 2; i++)
        spans[i] = job_scratch(job, job->node->type, count * fields);
    Step summarize = tiling_step(tiling, "summarize_tiles", count, "summarizes each tile");
    summarize.stores = false;
    JOB_LAUNCH(job, summarize, WITH_BUFFER("tails", gaps), WITH_BUFFER("totals", spans[0]),
               WITH_INDEX("tiles", tiling->count - 1), tail);
    Step widen = {"widen_gaps",
                  divide_up(count, tiling->has_own_tile ? GAPS_PER_RUN : tiling->group),
                  tiling->group, "merges the summaries of tiles"};
    for (int64_t span = 1, turn = 0; span <= whole; span *= 2, turn ^= 1)
        JOB_LAUNCH(job, widen, WITH_BUFFER("gaps", gaps), WITH_BUFFER("spans", spans[turn]),
                   WITH_BUFFER("wider", spans[!turn]), WITH_INDEX("count", count), tail,
                   WITH_INDEX("covered", whole % span), WITH_INDEX("span", span),
                   WITH_INDEX("takes", whole & span));
    return gaps;
}

static void plan_windows(Job *job)
{
    const Windows *windows = job->node->settings;
    int64_t kind = windows->kind;
    int64_t fields = kind == WINDOW_SPREAD ? 4 : type_is_float(job->node->type) ? 2 : 1;
    Tiling tiling = tiling_start(job, OWN_CHUNK, OWN_TILE_BYTES, NAN_BITS);
    int64_t window = windows->length, chunk = tiling.chunk, width = tiling.width;
    int64_t staged_together = tiling.has_own_tile ? width * chunk : width;
    job_define(job, "FIELDS", fields);
    job_define(job, "TAKES_MEAN", kind == WINDOW_MEAN);
    if (type_is_float(job->node->type))
        job_instantiate(job, "SCALING", "ops/scaling/scaling.cl", job->node->type,
                        tiling.has_own_tile ? (int)width : 1);
    job_define(job, "GROUP_BITS", bits_to_count(tiling.group));
    job_define(job, "CHUNKS", tiling.length / chunk);
    job_define(job, "HALO",
               tiling.length + divide_up(2 * chunk, staged_together) * staged_together);
    if (!tiling.has_own_tile)
        job_load_hook(job, 0, "load_one", HOOK_ELEMENT);
    job_include(job,
                tiling.has_own_tile ? "ops/series/moving_runs.cl" : "ops/series/moving_tiles.cl");

    Step step = tiling_step(&tiling, window <= chunk ? "short_windows" : "long_windows",
                            job->rows * tiling.count,
                            text_format(job->arena, "%" PRId64 " windows, in tiles of %" PRId64,
                                        job->rows * job->length, tiling.length));
    LaunchArgument tiles = WITH_INDEX("tiles", tiling.count), size = WITH_INDEX("window", window);
    if (window <= chunk) {
        JOB_LAUNCH(job, step, tiles, size);
        return;
    }
    int64_t core = window - chunk;
    int64_t gap = divide_up(greater(0, core - (tiling.length + chunk)), width) * width;
    int64_t chunks = (core - gap - 1) / chunk;
    PlanBuffer *gaps =
        gap ? summarize_gaps(&tiling, fields, gap) : job_scratch(job, job->node->type, 1);
    JOB_LAUNCH(job, step, tiles, size, WITH_BUFFER("gaps", gaps), WITH_INDEX("gap", gap),
               WITH_INDEX("chunks", chunks), WITH_INDEX("head", core - gap - chunks * chunk));
}

/* ---- The graph ------------------------------------------------------------------------------- */

static Node *cut_windows(Cutter *cutter, const Node *node, const Box *box)
{
    int64_t reach[CLAVE_MAX_RANK] = {0};
    reach[box->shape.rank - 1] = ((const Windows *)node->settings)->length - 1;
    return cut_with_halo(cutter, node, box, reach);
}

static Node *slide(Graph *graph, WindowKind kind, Node *rows, int64_t window)
{
    static const Algorithm sliding = {plan_windows, .cut = cut_windows};
    bool is_extreme = kind == WINDOW_LEAST || kind == WINDOW_GREATEST;
    Node *values = is_extreme ? key_reversible(graph, rows, kind == WINDOW_LEAST) : rows;
    Node *found = graph_algorithm_with(graph, &sliding, &(Windows){window, kind}, sizeof(Windows),
                                       values->type, &values->shape, &values, 1);
    return is_extreme ? key_value(graph, found, rows->type, kind == WINDOW_LEAST) : found;
}

Node *moving_windows(Graph *graph, WindowKind kind, Node *rows, int64_t window)
{
    const Shape *shape = &rows->shape;
    int64_t length = shape_row_length(shape), size = shape_size(shape);
    if (size == 0)
        return rows;
    window = lesser(window, length + 1);
    if (length == size || length >= SHORTEST_ROW_WITH_TILES)
        return slide(graph, kind, rows, window);
    /* Short rows make one series, whose windows cross from row to row only where NaNs belong. */
    Node *joined = slide(graph, kind, graph_flatten(graph, rows), window);
    return RECIPE(graph, "where(at < n - 1, nan, a)", {"a", graph_reshape(graph, joined, shape)},
                  {"at", graph_coordinates(graph, shape, shape->rank - 1)},
                  {"n", graph_size(graph, window)});
}
