/* A stencil's taps are taken in patches, each small enough that a tile and the margin that the
 * patch needs fit in fast memory. */
#include "ops/image/filters/stencil.h"

#include "compiler/frontend/decomposition.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "compiler/partition/cut.h"
#include "core/integer.h"
#include "ops/fourier/overlap_save.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    LARGEST_PATCH = 16,
    OWN_TILE_WIDTH = 128,
    OWN_TILE_HEIGHT = 32,
    SHARED_TILE_WIDTH = 32,
    ROWS_EACH = 4, /* of a shared tile */
    PLANE_WIDTH = 16,
};

/* As stencil.cl has them. */
typedef struct Patch {
    int32_t top, left, height, width, first_tap, end_tap;
} Patch;

typedef struct Tap {
    int32_t down, right; /* from its patch's corner */
    int32_t weight;      /* which of them */
} Tap;

typedef struct Patches {
    LIST(Patch) all;
    Tap *taps;
} Patches;

typedef struct Ranked {
    int32_t patch_row, patch_column, index;
} Ranked;

static int compare_ranked(const void *first, const void *second)
{
    const Ranked *a = first, *b = second;
    return a->patch_row != b->patch_row         ? a->patch_row - b->patch_row
           : a->patch_column != b->patch_column ? a->patch_column - b->patch_column
                                                : a->index - b->index;
}

/* The box round some taps. */
static Patch bounds_of(const Offset *offsets, const Ranked *ranked, int32_t first, int32_t end)
{
    int64_t top = INT32_MAX, left = INT32_MAX, bottom = INT32_MIN, right = INT32_MIN;
    for (int32_t i = first; i < end; i++) {
        Offset offset = offsets[ranked[i].index];
        top = min_i64(top, offset.down);
        bottom = max_i64(bottom, offset.down);
        left = min_i64(left, offset.right);
        right = max_i64(right, offset.right);
    }
    return (Patch){(int32_t)top,
                   (int32_t)left,
                   (int32_t)(bottom - top + 1),
                   (int32_t)(right - left + 1),
                   first,
                   end};
}

static Patches find_patches(Arena *arena, const Offset *offsets, int32_t count, int32_t side)
{
    Ranked *ranked = ARENA_NEW(arena, Ranked, (size_t)count);
    for (int32_t i = 0; i < count; i++)
        ranked[i].index = i;
    Patch whole = bounds_of(offsets, ranked, 0, count);
    for (int32_t i = 0; i < count; i++)
        ranked[i] = (Ranked){(offsets[i].down - whole.top) / side,
                             (offsets[i].right - whole.left) / side, i};
    qsort(ranked, (size_t)count, sizeof *ranked, compare_ranked);

    Patches patches = {.taps = ARENA_NEW(arena, Tap, (size_t)count)};
    for (int32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && ranked[end].patch_row == ranked[first].patch_row &&
               ranked[end].patch_column == ranked[first].patch_column)
            end++;
        Patch patch = bounds_of(offsets, ranked, first, end);
        LIST_PUSH(arena, patches.all, patch);
        for (int32_t i = first; i < end; i++) {
            Offset offset = offsets[ranked[i].index];
            patches.taps[i] =
                (Tap){offset.down - patch.top, offset.right - patch.left, ranked[i].index};
        }
    }
    return patches;
}

typedef struct Tile {
    int64_t width, height, patch;
} Tile;

static Tile tile_for(const Target *target)
{
    if (target->long_runs)
        return (Tile){OWN_TILE_WIDTH, OWN_TILE_HEIGHT, LARGEST_PATCH};
    int64_t width = min_i64(SHARED_TILE_WIDTH, target->group_size);
    Tile tile = {width, min_i64(width, target->group_size / width * ROWS_EACH), LARGEST_PATCH};
    while ((tile.width + tile.patch) * (tile.height + tile.patch) * MAX_CHANNELS * 4 +
               tile.patch * tile.patch * 8 >
           target->tile_bytes) {
        if (tile.patch > LARGEST_PATCH / 2 || tile.height * tile.width <= target->group_size)
            tile.patch--;
        else
            tile.height /= 2;
    }
    return tile;
}

static void plan_stencil(Job *job)
{
    const Target *target = job->target;
    Tile tile = tile_for(target);
    int64_t group = min_i64(target->group_size, tile.width * tile.height);
    job_start(job, target->long_runs ? PLANE_WIDTH : MAX_CHANNELS);
    job_define_channels(job);
    job_define(job, "GROUP", group);
    job_define(job, "TILE_WIDTH", tile.width);
    job_define(job, "TILE_HEIGHT", tile.height);
    job_define(job, "PATCH", tile.patch);
    job_load_hook(job, 0, "load", target->long_runs ? HOOK_PLANES : HOOK_PIXEL);
    job_load_hook(job, 1, "load_weight", HOOK_ELEMENT);
    job_load_hook(job, 2, "load_total", HOOK_ELEMENT);
    job_store_hook(job, "store", target->long_runs ? HOOK_STRIP_PLANES : HOOK_PIXEL);
    job_include(job, "ops/image/filters/stencil.cl");

    int64_t count = shape_size(&job->node->operands[1]->shape);
    Patches patches =
        find_patches(job->arena, job->node->settings, (int32_t)count, (int32_t)tile.patch);
    const int64_t *lengths = job->node->shape.lengths;
    int64_t tiles =
        divide_up(lengths[AXIS_Y], tile.height) * divide_up(lengths[AXIS_X], tile.width);
    const char *summary = text_format(
        job->arena, "%" PRId64 "x%" PRId64 " sums of %" PRId64 " pixels, in tiles of %" PRId64,
        lengths[AXIS_X], lengths[AXIS_Y], count, tile.width);
    Step step = {"sum_neighbours",
                 target->long_runs ? job_groups(job, tiles, 1) : tiles,
                 group,
                 summary,
                 .loads = true,
                 .stores = true};
    JOB_LAUNCH(job, step, WITH_SIZES(job),
               WITH_BUFFER("patches", JOB_RECORDS(job, patches.all.items, patches.all.count)),
               WITH_INDEX("patch_count", (int64_t)patches.all.count),
               WITH_BUFFER("taps", JOB_RECORDS(job, patches.taps, count)));
}

static Node *cut_stencil(Cutter *cutter, const Node *node, const Box *box)
{
    const Offset *offsets = node->settings;
    int64_t reach[IMAGE_RANK] = {[AXIS_CHANNEL] = MAX_CHANNELS};
    for (int64_t i = 0; i < shape_size(&node->operands[1]->shape); i++) {
        reach[AXIS_Y] = max_i64(reach[AXIS_Y], magnitude(offsets[i].down));
        reach[AXIS_X] = max_i64(reach[AXIS_X], magnitude(offsets[i].right));
    }
    return cut_with_halo(cutter, node, box, reach);
}

/* One colour throughout comes out as that colour times the weights' total, whatever the alpha. If
 * they total zero, as an edge detector's do, no alpha could be made of them: it stays, and scales
 * the differences from each pixel's own colour. A sum that is just the pixel's own weighted colour
 * gives that colour back, which dividing might not. */
static const char unweighting[] =
    "own = img[..., -1:]; summed = sums[..., -1:]\n"
    "alpha = where(total == 0, own, summed * f32(1 / total))\n"
    "is_own = alpha == own and own != 0 and sums == img * own\n"
    "color = where(is_own, img, sums * where(abs(alpha) > 1e-12, 1 / alpha, 0))\n"
    "where(is_color, where(total == 0, sums - img * summed, color), alpha)";

Node *stencil_filter(Builder *builder, Node *pixels, Node *weights, Node *total,
                     const Offset *offsets)
{
    static const Algorithm stencil = {plan_stencil, .stores_rows = true, .cut = cut_stencil};
    /* As an argument, so that one kernel serves all totals. */
    Node *argument = node_is_number(total) ? builder_changing(builder, total) : total;
    Node *operands[] = {pixels, builder_flatten(builder, weights),
                        builder_flatten(builder, builder_cast(builder, argument, CLAVE_F32))};
    Node *sums = image_algorithm(builder, &stencil, offsets,
                                 (size_t)shape_size(&weights->shape) * sizeof *offsets,
                                 &pixels->shape, operands, COUNT_OF(operands));
    bool is_weighted = has_alpha(pixels->shape.lengths[AXIS_CHANNEL]);
    if (weights->shape.rank == 2) {
        Node *weighted =
            !is_weighted
                ? pixels
                : DECOMPOSE(builder, "where(is_color, img * img[..., -1:], img)", {"img", pixels},
                            {"is_color", channel_is_color(builder, pixels)});
        sums = overlap_save_planes(builder, weighted, weights, total, sums);
    }
    if (!is_weighted)
        return sums;
    return DECOMPOSE(builder, unweighting, {"img", pixels}, {"total", total}, {"sums", sums},
                     {"is_color", channel_is_color(builder, pixels)});
}
